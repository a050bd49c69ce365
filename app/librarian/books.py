"""The books that the library owns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from sqlalchemy import delete, select

from bookwheel.app.librarian import notebook
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import digest
from bookwheel.shelves.records import Book, NotebookRow, Page, Section, Shelf, ShelfEntry, now
from bookwheel.shelves.states import Outcome
from bookwheel.shelves.text import one_line, slug

UNDO_DAYS = 30
IS_OWNED = Book.removed_at.is_(None)
HIDDEN = {"hidden": True}
"""Field metadata for what the use cases pass among themselves, and no interface prints."""


@dataclass(frozen=True, slots=True)
class OwnedBook:
    book: str
    title: str
    authors: list[str]
    pages: int
    source: str
    format: str
    is_manual: bool
    is_ocr: bool
    added: str
    work: str = field(metadata=HIDDEN)
    file: str = field(metadata=HIDDEN)
    revision: int = field(metadata=HIDDEN)
    stamp: str | None = field(metadata=HIDDEN)

    def cite(self, page: int, label: str | None, section: str | None) -> str:
        """Only a number that the book prints is given as "p."."""
        if label:
            place = f"p. {label}"
        elif self.format == "pdf":
            place = f"PDF page {page}"
        else:
            place = f"§ {one_line(section, 80)}" if section else f"part {page}"
        names = " and ".join(self.authors) if len(self.authors) < 3 else f"{self.authors[0]} et al."
        return ", ".join(filter(None, (names, self.title, place))) + (" (OCR)" if self.is_ocr else "")


@dataclass(frozen=True)
class Details:
    shelves: list[str]
    projects: list[str]
    chapters: list[tuple[str, str | None]]
    """The title and printed page of each."""


def owned(library: Library) -> dict[str, OwnedBook]:
    """Every book by its id, in order of title."""
    return library.derived(_load)


def _load(library: Library) -> dict[str, OwnedBook]:
    rows = sorted(
        library.db.rows(select(Book.__table__).where(IS_OWNED)), key=lambda row: (row.title.casefold(), row.id)
    )
    return {
        row.id: OwnedBook(
            book=row.id,
            title=row.title,
            authors=row.authors,
            pages=row.pages,
            source=row.source,
            format=row.format,
            is_manual=row.is_manual,
            is_ocr=row.is_ocr,
            added=row.added_at.isoformat(timespec="seconds"),
            work=row.work,
            file=row.file,
            revision=row.revision,
            stamp=row.stamp,
        )
        for row in rows
    }


def get(library: Library, book: str) -> OwnedBook | None:
    """By id, or by the title that the id is made from."""
    books = owned(library)
    return books.get(book) or books.get(slug(book[:300]))


def find(library: Library, book: str) -> OwnedBook:
    if found := get(library, book):
        return found
    raise unknown("book", book, owned(library), "`list`, or the contents tool with no book, shows the ids.")


def details(library: Library, book: str) -> Details:
    on_its_page = (Page.book_id == Section.book_id) & (Page.number == Section.page)
    sections = select(Section.title, Page.label, Section.level).join(Page, on_its_page)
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
