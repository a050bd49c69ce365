PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := PYTHONWARNINGS=ignore $(BIN)/pip install -q --disable-pip-version-check --prefer-binary -e
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PACKAGES := app ingest index shelves

.PHONY: run test lint bench screenshots reference

run: $(VENV)/.run
	@$(BIN)/bookwheel

test: lint
	$(BIN)/pytest -n auto

lint: $(VENV)/.dev build/types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks --books "$(BOOKS)" --large "$(LARGE)" --keep "$(KEEP)" $(ONLY)

screenshots: $(VENV)/.dev
	$(BIN)/python -m tests.screenshots

reference: $(VENV)/.dev
	$(BIN)/python -m tests.reference

# An environment is made anew unless its Python is new enough and has pip.
# Debian's Python comes without ensurepip, but then the system's pip can fill the environment.
$(VENV)/.python:
	@$(BIN)/python $(IS_NEW_ENOUGH) && test -x $(BIN)/pip || { \
		$(PYTHON) $(IS_NEW_ENOUGH) || { \
			echo "Bookwheel needs Python 3.11 or later, and $(PYTHON) is: $$($(PYTHON) -V 2>&1)." >&2; \
			echo "Name a newer one, as in: make run PYTHON=python3.13" >&2; exit 1; }; \
		test ! -f $(VENV)/pyvenv.cfg || rm -r $(VENV); \
		$(PYTHON) -m venv $(VENV) || \
		{ $(PYTHON) -m venv --without-pip $(VENV) && $(PYTHON) -m pip --python $(BIN)/python install -q pip; }; }
	@touch $@

$(VENV)/.run: pyproject.toml | $(VENV)/.python
	@echo "Installing into $(VENV), which takes a minute."
	@$(INSTALL) '.[meaning]' || ($(INSTALL) . && echo "Installed without search by meaning, which has no packages for this Python here.")
	@touch $@

$(VENV)/.dev: pyproject.toml | $(VENV)/.python
	$(INSTALL) '.[dev,meaning]'
	@touch $@ $(VENV)/.run

# mypy cannot follow the package-dir mapping, so it is shown the folders under their installed name.
build/types:
	mkdir -p $@/bookwheel
	touch $@/bookwheel/__init__.py
	$(foreach package,$(PACKAGES),ln -s ../../../$(package) $@/bookwheel/$(package);)
