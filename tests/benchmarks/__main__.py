"""Runs the groups, and prints a Markdown table for each."""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks import documentation, features, ingest, meaning, readers, search, starts, terminal
from tests.benchmarks.bench import Bench
from tests.benchmarks.steps import take
from tests.benchmarks.timing import failures, row, surviving

_COMPARED, _SINGLE = ("Small", "Large", "Ratio"), ("Bookwheel or its peer", "")
GROUPS = {
    "ingest": (ingest.ingest, _COMPARED),
    "search": (search.search, _COMPARED),
    "reading": (partial(take, features.READING), _COMPARED),
    "app": (terminal.app, _SINGLE),
    "app_search": (terminal.app_search, _SINGLE),
    "books": (partial(take, features.BOOKS), _COMPARED),
    "shelves": (partial(take, features.SHELVES), _COMPARED),
    "offers": (partial(take, features.OFFERS), _COMPARED),
    "market": (partial(take, features.MARKET), _COMPARED),
    "agents": (partial(take, features.AGENTS), _COMPARED),
    "backups": (partial(take, features.BACKUPS), _COMPARED),
    "meaning": (meaning.meaning, _COMPARED),
    "starts": (starts.starts, _SINGLE),
    "extremes": (ingest.extremes, _SINGLE),
    "readers": (readers.readers, _SINGLE),
    "documentation": (documentation.documentation, _SINGLE),
    "recoll": (ingest.recoll, _SINGLE),
    "calibre": (ingest.calibre, _SINGLE),
}
_ONLY_IF_NAMED = ("calibre",)


def main():
    given = _arguments()
    if given.keep:
        given.keep.mkdir(parents=True, exist_ok=True)
    # Beside what is kept, so that a library can be moved there, and its originals linked.
    with tempfile.TemporaryDirectory(prefix="bookwheel-bench-", dir=given.keep, ignore_cleanup_errors=True) as scratch:
        bench = Bench(given.books, given.large, given.keep or Path(scratch), Path(scratch))
        for name in given.only or [name for name in GROUPS if name not in _ONLY_IF_NAMED]:
            _run(name, bench)
    if failures:
        sys.exit(f"Failed: {'; '.join(failures)}")


def _run(name, bench):
    (group, columns), start = GROUPS[name], time.perf_counter()
    row(name, *columns)
    print("|---" * (1 + len(columns)) + "|")
    with surviving(f"The rest of {name}"):
        group(bench)
    print(f"\n{name} took {time.perf_counter() - start:.0f} s.\n")


def _arguments():
    parser = argparse.ArgumentParser("make bench")
    parser.add_argument("--books", type=_path, help="a few dozen PDFs and EPUBs")
    parser.add_argument("--large", type=_path, help="the documents of the large library")
    parser.add_argument("--keep", type=_path, help="where to keep the libraries for the next run")
    parser.add_argument("only", nargs="*", help=f"some of: {', '.join(GROUPS)}")
    given = parser.parse_args()
    if not given.books or not all(folder.is_dir() for folder in (given.books, given.large) if folder):
        parser.error("Give folders of books: make bench BOOKS=folder LARGE=folder")
    if unknown := set(given.only) - set(GROUPS):
        parser.error(f"There is no group {min(unknown)}. The groups are: {', '.join(GROUPS)}.")
    return given


def _path(text):
    return Path(text).expanduser().resolve() if text else None


if __name__ == "__main__":
    main()
