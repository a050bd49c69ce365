"""House manuals are read again when their files, or the files in their folders, change."""

import os
from functools import cache
from pathlib import Path

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.ingest.documentation.watching import Watch
from bookwheel.ingest.epub import unpacked
from bookwheel.ingest.sources import stamp_of
from bookwheel.shelves.books import Book
from bookwheel.shelves.files import stamp
from bookwheel.shelves.states import JobKind, JobState

_UNREACHABLE = "unreachable"
"""In place of a stamp, so that the file is read when it is back, even unchanged."""

_watch = cache(Watch)


def refresh(library: Library) -> None:
    """A manual whose file is gone or unreadable keeps its last text, and says so wherever it is cited."""
    for manual in library.derived(_watched):
        try:
            current = _stamp(manual.source)
        except OSError as error:
            if manual.stamp != _UNREACHABLE:
                _note_problem(library, manual, _UNREACHABLE, f"Its file cannot be opened: {error.strerror}.")
        else:
            if current != manual.stamp:
                _read_again(library, manual, current)


def _stamp(source: str) -> str:
    if os.path.isdir(source):
        return stamp_of(Path(source)) if unpacked.is_epub(Path(source)) else _watch(Path(source)).stamp()
    with open(source, "rb") as file:
        return stamp(os.fstat(file.fileno()))


def _watched(library: Library) -> list[OwnedBook]:
    return [book for book in holdings.owned(library).values() if book.is_manual and book.stamp]


def _read_again(library: Library, manual: OwnedBook, current: str) -> None:
    from bookwheel.app.librarian.imports import queue, runner  # The formats' edge: every question looks at manuals.

    request = queue.Request(is_manual=True, as_book=True, replaces=manual.book, kind=JobKind.FOUND)
    [report] = runner.run(library, queue.add(library, [manual.source], request))
    if report.status == JobState.FAILED:
        _note_problem(library, manual, current, f"Its file has changed and cannot be read. {report.reason}")


def _note_problem(library: Library, manual: OwnedBook, state: str, problem: str) -> None:
    with library.writing() as session:
        book = session.get_one(Book, manual.book)
        book.stamp, book.problem = state, problem
