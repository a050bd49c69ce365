"""The books of a calibre library, with the titles, authors and tags that its owner gave them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

_BEST_FIRST = ("PDF", "EPUB", "MD", "TXT")
_MOST_TAGS, _FEWEST_BOOKS = 12, 2
_NAMES = "SELECT book, name FROM books_{0}s_link AS link JOIN {0}s ON {0}s.id = link.{0} ORDER BY link.id"


class CalibreBook(NamedTuple):
    files: list[Path]
    """In the order to try them."""
    title: str
    authors: list[str]
    tags: list[str]


def is_library(folder: Path) -> bool:
    return (folder / "metadata.db").is_file()


def books_of(folder: Path) -> list[CalibreBook]:
    """A book's PDF comes first, since it has page numbers. calibre's database is only read."""
    try:
        with closing(sqlite3.connect(f"{(folder / 'metadata.db').resolve().as_uri()}?mode=ro", uri=True)) as db:
            return _with_common_tags(list(_books(db, folder)))
    except sqlite3.Error as error:
        raise BookwheelError(
            f"{folder} looks like a calibre library, but its metadata.db cannot be read: {error}.",
            "Close calibre and try again, or add the folders inside it.",
        ) from None


def _books(db: sqlite3.Connection, folder: Path) -> Iterator[CalibreBook]:
    if db.execute("SELECT count(*) FROM books").fetchone()[0] > limits.CALIBRE_BOOKS:
        raise BookwheelError(
            f"The calibre library is too large: the limit is {limits.CALIBRE_BOOKS:,} books.",
            "Add the folders inside it, or copy some of its books to a new library.",
        )
    stems: dict[object, dict[str, str]] = defaultdict(dict)
    for number, format, stem in db.execute("SELECT book, format, name FROM data"):
        stems[number][str(format)] = stem
    authors, tags = _names(db, "author"), _names(db, "tag")
    for number, title, path in db.execute("SELECT id, title, path FROM books ORDER BY id"):
        # A book with no readable format still gets a job, which says so.
        if formats := [format for format in _BEST_FIRST if format in stems[number]] or list(stems[number])[:1]:
            files = [folder / str(path) / f"{stems[number][format]}.{format.lower()}" for format in formats]
            known = [name for name in authors[number] if name != "Unknown"]
            yield CalibreBook(files, one_line(str(title or "")), known, tags[number])


def _names(db: sqlite3.Connection, kind: str) -> dict[object, list[str]]:
    """The authors or the tags of each book."""
    names = defaultdict(list)
    for number, name in db.execute(_NAMES.format(kind)):
        if name := one_line(str(name or "").replace("|", ",")):
            names[number].append(name)
    return names


def _with_common_tags(books: list[CalibreBook]) -> list[CalibreBook]:
    """Tags become shelves, and a downloaded book brings a dozen. Of many, only those that group books are kept."""
    counts = Counter(tag.casefold() for book in books for tag in book.tags)
    kept = {tag for tag, times in counts.most_common(_MOST_TAGS) if times >= _FEWEST_BOOKS or len(counts) <= _MOST_TAGS}
    return [book._replace(tags=[tag for tag in book.tags if tag.casefold() in kept]) for book in books]
