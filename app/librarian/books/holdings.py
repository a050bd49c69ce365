"""The books that the library owns: finding, describing, correcting and removing them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import starmap
from pathlib import Path

from sqlalchemy import func, select

from bookwheel.app.librarian.library import HIDDEN, Library
from bookwheel.ingest.identity.titles import work_of
from bookwheel.shelves import books, hook_copies, notebook
from bookwheel.shelves.books import IS_OWNED, Book
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.lookup import unknown
from bookwheel.shelves.project import contract
from bookwheel.shelves.project.contract import Held
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.record import now
from bookwheel.shelves.shelf import Shelf, ShelfEntry
from bookwheel.shelves.text import one_line, quoted, slug, with_edition
from bookwheel.shelves.texts import STARTS_ON_PAGE, PageRecord, SectionRecord, Text


@dataclass(frozen=True, slots=True)
class OwnedBook:
    book: str
    title: str
    authors: list[str]
    edition: str | None
    year: str | None
    language: str | None
    pages: int
    source: str
    format: str
    is_manual: bool
    is_ocr: bool
    unread: list[int]
    """The pages that need OCR and have had none."""
    problem: str | None
    """Why a manual's text is behind its file."""
    added: str
    work: str = field(metadata=HIDDEN)
    file: str = field(metadata=HIDDEN)
    revision: int = field(metadata=HIDDEN)
    stamp: str | None = field(metadata=HIDDEN)

    @property
    def title_and_edition(self) -> str:
        return with_edition(self.title, self.edition)


@dataclass(frozen=True)
class Details:
    shelves: list[str]
    projects: list[str]
    chapters: list[tuple[str, str | None]]
    """The title and printed page of each."""


_COLUMNS = {
    **{name: getattr(Book, name) for name in (*books.FIELDS, "source", "is_manual", "problem", "work", "stamp")},
    **{name: getattr(Text, name) for name in ("pages", "format", "is_ocr", "unread", "file", "revision")},
    "book": Book.id,
    "added": func.strftime("%Y-%m-%dT%H:%M:%S", Book.added_at),
}
_OWNED = select(*(_COLUMNS[each.name] for each in fields(OwnedBook))).join_from(Book, Text).where(IS_OWNED)


def owned(library: Library) -> dict[str, OwnedBook]:
    """Every book by its id, in order of title."""
    return library.derived(_load)


def get(library: Library, book: str) -> OwnedBook | None:
    """By id or by title."""
    known = owned(library)
    return known.get(_named(known, book) or "")


def find(library: Library, book: str) -> OwnedBook:
    if found := get(library, book):
        return found
    raise unknown("book", book, owned(library), "`list`, or the contents tool with no book, shows the ids.")


def as_held(library: Library) -> list[Held]:
    """Every book as a contract is matched against it."""
    return library.derived(_load_held)


def trusted_revisions(library: Library, project: Project | None) -> list[int]:
    """A contract that cannot be read trusts nothing. The session hook and `doctor` say why."""
    try:
        if project is None or not (lines := contract.read(project)):
            return []
    except (BookwheelError, OSError):
        return []
    known, held = owned(library), as_held(library)
    meant = (contract.find(line, held, project) for line in lines)
    return [known[book.id].revision for book in meant if book and book.id in known]


def details(library: Library, book: str) -> Details:
    sections = (
        select(SectionRecord.title, PageRecord.label, SectionRecord.level)
        .join(PageRecord, STARTS_ON_PAGE)
        .join(Text, Text.revision == SectionRecord.revision)
        .where(Text.book_id == book, SectionRecord.level <= 2, ~SectionRecord.is_definition)
    )
    with library.db.read() as session:
        shelves = session.scalars(select(Shelf.name).join(ShelfEntry).where(ShelfEntry.book_id == book)).all()
        projects = sorted({Path(row.project).name for row in notebook.hits_with(session, book)})
        found = session.execute(sections.order_by(SectionRecord.place)).all()
    top = [row for row in found if row.level == 1]
    return Details(list(shelves), projects, [(row.title, row.label) for row in (top if len(top) > 2 else found)])


def original(library: Library, book: OwnedBook) -> Path:
    return library.home.originals / book.file


def edit(library: Library, book: str, changes: Mapping[str, str | Sequence[str]]) -> OwnedBook:
    """Set some of `books.FIELDS`, which no later reading then changes. The id stays, as notebooks hold it."""
    found = find(library, book)
    values = {name: one_line(new) or None if isinstance(new, str) else list(new) for name, new in changes.items()}
    if not values.get("title", found.title):
        raise BookwheelError("A title cannot be empty.", "Give at least one word.")
    if (year := values.get("year")) and not re.fullmatch("[0-9]{4}", str(year)):
        raise BookwheelError(f"{quoted(str(year), 40)} is not a year.", "Give four digits, or nothing to clear it.")
    with library.writing() as session:
        record = session.get_one(Book, found.book)
        for name in books.FIELDS:
            if name in values:
                setattr(record, name, values[name])
        record.given, record.work = sorted({*record.given, *values}), work_of(record.title)
        books.note_change(session)
    return find(library, found.book)


def remove(library: Library, unwanted: Sequence[str]) -> list[OwnedBook]:
    """`bring_back` undoes this for `books.UNDO_FOR`. The user's own file is never touched."""
    found = [find(library, book) for book in unwanted]
    with library.writing() as session:
        for book in found:
            session.get_one(Book, book.book).removed_at = now()
        books.note_change(session)
    return found


def bring_back(library: Library, wanted: Sequence[str]) -> list[OwnedBook]:
    """A book that has not been removed stays as it is."""
    with library.writing() as session:
        removed = {record.id: record for record in session.scalars(select(Book).where(~IS_OWNED))}
        ids = []
        for book in wanted:
            if named := _named(removed, book):
                removed[named].removed_at = None
            elif not (named := _named(owned(library), book)):
                raise unknown("removed book", book, removed, "Add its file again.")
            ids.append(named)
        books.note_change(session)
    return [find(library, book) for book in ids]


def _named(known: Mapping[str, OwnedBook | Book], book: str) -> str | None:
    """What has the form of an id never leads to a namesake, as when its own book is removed."""
    if book in known or (wanted := slug(book)) == book:
        return book if book in known else None
    titled = [wanted] if wanted in known else [each for each in known if slug(known[each].title) == wanted]
    return titled[0] if len(titled) == 1 else None


def _load(library: Library) -> dict[str, OwnedBook]:
    found = starmap(OwnedBook, library.db.rows(_OWNED))
    return {book.book: book for book in sorted(found, key=lambda book: (book.title.casefold(), book.book))}


def _load_held(library: Library) -> list[Held]:
    with library.db.read() as session:
        return hook_copies.shelved(session).books
