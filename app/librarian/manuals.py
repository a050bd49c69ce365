"""House manuals are read again when their files change."""

import os

from bookwheel.app import librarian
from bookwheel.app.librarian import holdings
from bookwheel.app.librarian.holdings import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.shelves.files import stamp
from bookwheel.shelves.states import SHELVED


def refresh(library: Library) -> None:
    """A manual whose file is gone or unreadable keeps its last text, and its failed job says why."""
    for manual in library.derived(_watched):
        try:
            current = stamp(os.stat(manual.source))
        except OSError:
            continue
        if current != manual.stamp:
            _read_again(library, manual, current)


def _watched(library: Library) -> list[OwnedBook]:
    return [book for book in holdings.owned(library).values() if book.is_manual and book.stamp]


def _read_again(library: Library, manual: OwnedBook, current: str) -> None:
    request = librarian.jobs.Request(is_manual=True, replaces=manual.book)
    [report] = librarian.importing.run(library, librarian.jobs.queue(library, [manual.source], request))
    if report.status not in SHELVED or report.book != manual.book:
        librarian.books.note_file_state(library, manual.book, current)
