import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from bookwheel.app.librarian.library import Library
from bookwheel.shelves.home import Home
from tests.serving import Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(program): skipped without it, unless NO_SKIPS is set")


NO_SKIPS = bool(os.environ.get("NO_SKIPS"))


def pytest_runtest_setup(item):
    for program in (name for mark in item.iter_markers("needs") for name in mark.args):
        if not shutil.which(program):
            (pytest.fail if NO_SKIPS else pytest.skip)(f"{program} is not installed")


@pytest.fixture(autouse=True)
def scratch_user(tmp_path, monkeypatch):
    """Every test is a new user in a new repository, with nothing of the real user's environment."""
    for name in set(os.environ) - {"PATH", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    (tmp_path / "shop" / ".git").mkdir(parents=True)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BOOKWHEEL_HOME", str(tmp_path / "library"))
    monkeypatch.chdir(tmp_path / "shop")


@pytest.fixture
def library():
    with Library(Home.of_user()) as opened:
        yield opened


@pytest.fixture
def project(library):
    return library.project()


@pytest.fixture
def server():
    with Server() as running:
        yield running
