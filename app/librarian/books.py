"""Looking after the books that the library owns."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from sqlalchemy import delete, select

from bookwheel.app.librarian import notebook
from bookwheel.app.librarian.holdings import OwnedBook, find
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import digest
from bookwheel.shelves.records import IS_OWNED, STARTS_ON_PAGE, Book, NotebookRow, Page, Section, Shelf, ShelfEntry, now
from bookwheel.shelves.states import Outcome
from bookwheel.shelves.text import one_line

UNDO_DAYS = 30


@dataclass(frozen=True)
class Details:
    shelves: list[str]
    projects: list[str]
    chapters: list[tuple[str, str | None]]
    """The title and printed page of each."""


def details(library: Library, book: str) -> Details:
    sections = select(Section.title, Page.label, Section.level).join(Page, STARTS_ON_PAGE)
    with library.db.read() as session:
        shelves = session.scalars(select(Shelf.name).join(ShelfEntry).where(ShelfEntry.book_id == book)).all()
        rows = session.scalars(select(NotebookRow).where(NotebookRow.outcome == Outcome.HIT))
        projects = sorted({Path(row.project).name for row in rows if book in row.books})
        found = session.execute(
            sections.where(Section.book_id == book, Section.level <= 2).order_by(Section.number)
        ).all()
    top = [row for row in found if row.level == 1]
    return Details(list(shelves), projects, [(row.title, row.label) for row in (top if len(top) > 2 else found)])


def original(library: Library, book: OwnedBook) -> Path:
    return library.home.originals / book.file


def edit(library: Library, book: str, title: str | None = None, authors: Sequence[str] | None = None) -> OwnedBook:
    """The id stays, since contracts and notebooks hold it."""
    from bookwheel.ingest.identity.titles import work_of

    found = find(library, book)
    if title is not None and not one_line(title):
        raise BookwheelError("A title cannot be empty.", "Give at least one word.")
    with library.db.write() as session:
        record = session.get_one(Book, found.book)
        if title is not None:
            record.title, record.work = one_line(title), work_of(title)
        if authors is not None:
            record.authors = list(authors)
    publish_titles(library)
    return find(library, found.book)


def note_file_state(library: Library, book: str, stamp: str) -> None:
    """So that a manual's file is not tried again until it changes once more."""
    with library.db.write() as session:
        session.get_one(Book, book).stamp = stamp


def remove(library: Library, books: Sequence[str]) -> list[OwnedBook]:
    """`bring_back` undoes this for `UNDO_DAYS`. The user's own file is never touched."""
    found = [find(library, book) for book in books]
    with library.db.write() as session:
        for book in found:
            session.get_one(Book, book.book).removed_at = now()
        session.execute(delete(Book).where(Book.removed_at < now() - timedelta(UNDO_DAYS)))
    publish_titles(library)
    notebook.publish_all(library)
    return found


def bring_back(library: Library, books: Sequence[str]) -> list[OwnedBook]:
    with library.db.write() as session:
        removed = {record.id: record for record in session.scalars(select(Book).where(~IS_OWNED))}
        for book in books:
            if book not in removed:
                raise unknown("removed book", book, removed, "Add its file again.")
            removed[book].removed_at = None
    publish_titles(library)
    notebook.publish_all(library)
    return [find(library, book) for book in books]


def publish_titles(library: Library) -> None:
    """For the session hook. Under the write lock, so that the last to write has read last."""
    with library.db.write() as session:
        rows = session.execute(select(Book.id, Book.title, Book.is_manual).where(IS_OWNED)).all()
        titles = digest.Titles({row.id: row.title for row in rows}, [row.id for row in rows if row.is_manual])
        digest.save_titles(str(library.home.root), titles)
