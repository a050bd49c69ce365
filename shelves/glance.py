"""The few reads that a search makes, straight from SQLite and read-only.

Loading SQLAlchemy takes longer than all the rest of a command-line search. Every other read, and every write,
goes through it.
"""

import json
import os
import sqlite3
import threading
from typing import Any, NamedTuple

from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home

SCHEMA_VERSION = "0001"
BUSY_SECONDS = 60

_NEXT_STEPS = {
    sqlite3.SQLITE_FULL: "Free some disk space and try again; nothing was lost.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, then try again.",
    sqlite3.SQLITE_BUSY: "Another Bookwheel process is holding it; try again when that ends.",
    **dict.fromkeys(
        (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN), "Check its folder's permissions and free space."
    ),
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), "Restore a backup into a new folder."),
}
_BOOKS = """
SELECT id, title, authors, pages, source, format, is_manual, is_ocr, added_at, work, file, revision, stamp
FROM books WHERE removed_at IS NULL"""
_PAGE = """
SELECT label, text, name, sections.title, page, offset
FROM books JOIN pages ON pages.book_id = id
LEFT JOIN sections ON sections.book_id = id AND sections.number BETWEEN first_section AND last_section
WHERE revision = ? AND pages.number = ? ORDER BY sections.number"""


class SectionStart(NamedTuple):
    name: str
    title: str
    page: int
    offset: int


class PageText(NamedTuple):
    label: str | None
    text: str
    sections: list[SectionStart]
    """The one in force at the top of the page, and those that start on it."""


class Glance:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def schema_version(self) -> str | None:
        """None for a library that has not been made yet."""
        if not self._home.database.exists() or not self._rows(
            "SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"
        ):
            return None
        return str(self._rows("SELECT version_num FROM alembic_version")[0][0])

    def version(self) -> int:
        """Changes whenever anyone commits, in this process or another."""
        return int(self._rows("PRAGMA data_version")[0][0])

    def books(self) -> list[tuple[Any, ...]]:
        return [
            (
                id,
                title,
                json.loads(authors),
                pages,
                os.fsdecode(source),
                format,
                bool(is_manual),
                bool(is_ocr),
                added[:19].replace(" ", "T"),
                *rest,
            )
            for id, title, authors, pages, source, format, is_manual, is_ocr, added, *rest in self._rows(_BOOKS)
        ]

    def page(self, revision: int, number: int) -> PageText | None:
        """None if the book has just been replaced."""
        rows = self._rows(_PAGE, revision, number)
        return PageText(rows[0][0], rows[0][1], [SectionStart(*row[2:]) for row in rows if row[2]]) if rows else None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._lock:
            try:
                if self._connection is None:
                    self._connection = sqlite3.connect(
                        self._home.database, timeout=BUSY_SECONDS, check_same_thread=False
                    )
                    self._connection.execute("PRAGMA query_only = ON")
                return self._connection.execute(query, parameters).fetchall()
            except sqlite3.Error as error:
                raise (explained(error, self._home) or error) from None


def explained(error: BaseException, home: Home) -> BookwheelError | None:
    """For the failures of SQLite that a user can do something about."""
    next_step = _NEXT_STEPS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return BookwheelError(f"The library at {home.root} cannot be used: {error}.", next_step) if next_step else None
