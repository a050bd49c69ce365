"""House manuals are read again when their files change."""

import os

from bookwheel.app.librarian import books
from bookwheel.app.librarian.books import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.shelves.files import stamp
from bookwheel.shelves.records import Book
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
    return [book for book in books.owned(library).values() if book.is_manual and book.stamp]


def _read_again(library: Library, manual: OwnedBook, current: str) -> None:
    from bookwheel.app.librarian import importing, jobs

    request = jobs.Request(is_manual=True, replaces=manual.book)
    [report] = importing.run(library, jobs.queue(library, [manual.source], request))
    if report.status not in SHELVED or report.book != manual.book:
        with library.db.write() as session:
            session.get_one(Book, manual.book).stamp = current
