"""Which books the library owns. A search needs this and not the ORM, so it stands apart from `books`."""

from dataclasses import dataclass, field

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import contract
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.text import one_line, slug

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


def owned(library: Library) -> dict[str, OwnedBook]:
    """Every book by its id, in order of title."""
    return library.derived(_load)


def _load(library: Library) -> dict[str, OwnedBook]:
    found = (OwnedBook(*row) for row in library.glance.books())
    return {book.book: book for book in sorted(found, key=lambda book: (book.title.casefold(), book.book))}


def get(library: Library, book: str) -> OwnedBook | None:
    """By id, or by the title that the id is made from."""
    books = owned(library)
    return books.get(book) or books.get(slug(book[:300]))


def find(library: Library, book: str) -> OwnedBook:
    if found := get(library, book):
        return found
    raise unknown("book", book, owned(library), "`list`, or the contents tool with no book, shows the ids.")


def trusted_revisions(library: Library, project: Project | None) -> list[int]:
    """A contract that cannot be read trusts nothing. The session hook and `doctor` say why."""
    try:
        listed = (project and contract.read(project)) or []
    except (BookwheelError, OSError):
        return []
    books = owned(library)
    return [books[book].revision for book in listed if book in books]
