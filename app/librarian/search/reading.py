"""A book's pages as Markdown, with their citations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select

from bookwheel.app.librarian.books import holdings, notes, pages
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.books.notes import UserNote
from bookwheel.app.librarian.books.pages import StoredPage
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.search import access, outline, page_ranges
from bookwheel.app.librarian.search.outline import Extent
from bookwheel.app.librarian.search.page_ranges import Range
from bookwheel.shelves import funnel, limits, notebook, scoutings
from bookwheel.shelves.blocks import markdown
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.texts import PageRecord

_PAGES_AT_ONCE = 8
_CITATION_CHARACTERS = 100


@dataclass(frozen=True)
class ReadPage:
    page: int
    label: str | None
    text: str
    citation: str


@dataclass(frozen=True)
class Reading:
    book: str
    title: str
    is_manual: bool
    pages: list[ReadPage]
    next: str | None
    """The `pages` that continue a read which was cut at the cap."""
    section: str | None = None
    notes: list[str] = field(default_factory=list)
    user_notes: list[UserNote] = field(default_factory=list)


def read(
    library: Library, book: str, pages: str | None = None, section: str | None = None, project: Project | None = None
) -> Reading:
    """With both `pages` and `section`, those pages of that section. With a `project`, the read can count as a hit."""
    found = access.owned_or_offered(library, book, project)
    extent = outline.extent(library, found, section)
    ranges = _ranges(library, found, pages) if pages else [Range(1, found.pages)]
    shown, rest = _collect(library, found, _clipped(ranges, extent), extent)
    numbers = [page.page for page in shown]
    own = notes.on_pages(library, ((found.book, number) for number in numbers))
    remarks = _cautions(found, numbers) + (_credit(library, project, found, numbers) if project else [])
    return Reading(
        found.book, found.title, found.is_manual, shown, ",".join(map(str, rest)) or None, extent.name, remarks, own
    )


def page(library: Library, book: str, number: int) -> StoredPage:
    """One whole page, for a person to look at."""
    found = holdings.find(library, book)
    return next(_stored(library, found, Range(last := min(number, found.pages), last)))


def position_of(library: Library, book: str, typed: str) -> int:
    """Of the page with this printed number or, in a book that prints none, with this position."""
    found = holdings.find(library, book)
    labels = _labels(library, found)
    wanted = f"p.{typed}" if typed.isdecimal() and any(labels) else typed
    return page_ranges.parse(wanted, found.pages, lambda: labels)[0].first


def position_given(library: Library, book: OwnedBook, typed: str) -> int:
    """Of the first page that a read of these `pages` would give."""
    return _ranges(library, book, typed)[0].first


def _ranges(library: Library, book: OwnedBook, typed: str) -> list[Range]:
    return page_ranges.parse(typed, book.pages, lambda: _labels(library, book))


def _labels(library: Library, book: OwnedBook) -> list[str | None]:
    query = select(PageRecord.label).where(PageRecord.revision == book.revision).order_by(PageRecord.number)
    if not (rows := library.db.rows(query)):
        raise _just_replaced(book)
    return [row.label for row in rows]


def _clipped(ranges: Sequence[Range], extent: Extent) -> list[Range]:
    first, last = extent.start[0], extent.end[0] if extent.end[1] else extent.end[0] - 1
    clipped = [
        Range(max(each.first, first), min(each.last, last), each.offset if each.first >= first else 0)
        for each in ranges
        if each.first <= last and each.last >= first
    ]
    if not clipped:
        raise BookwheelError(f"That section is on pages {first} to {last}.", "Leave the pages out, or give those.")
    return clipped


def _collect(
    library: Library, book: OwnedBook, ranges: list[Range], extent: Extent
) -> tuple[list[ReadPage], list[Range]]:
    """Whole pages up to the cap, and the ranges that are left. Only a first page that is over the cap is cut."""
    shown: list[ReadPage] = []
    room = limits.READ_CHARACTERS
    for done, wanted in enumerate(ranges):
        for stored in _stored(library, book, wanted):
            number = stored.number
            first = extent.start[1] if number == extent.start[0] else 0
            offset = wanted.offset if number == wanted.first else 0
            text = markdown(stored.blocks[first : extent.end[1] if number == extent.end[0] else None], number)[offset:]
            if len(text) > room and shown:
                return shown, [Range(number, wanted.last, offset), *ranges[done + 1 :]]
            shown.append(ReadPage(number, stored.label, text[:room], stored.cite(first)))
            if len(text) > room:
                return shown, [Range(number, wanted.last, offset + room), *ranges[done + 1 :]]
            room -= len(text) + _CITATION_CHARACTERS  # Which also ends a run of blank pages.
    return shown, []


def _stored(library: Library, book: OwnedBook, wanted: Range) -> Iterator[StoredPage]:
    for first in range(wanted.first, wanted.last + 1, _PAGES_AT_ONCE):
        if not (found := pages.between(library, book, first, min(first + _PAGES_AT_ONCE - 1, wanted.last))):
            raise _just_replaced(book)
        yield from found


def _just_replaced(book: OwnedBook) -> BookwheelError:
    return BookwheelError(f"The text of {book.book} has just been replaced.", "Ask again.")


def _cautions(book: OwnedBook, numbers: Sequence[int]) -> list[str]:
    notes = [f"This manual may be out of date. {book.problem}"] if book.problem else []
    if unread := [str(number) for number in numbers if number in book.unread]:
        notes.append(
            f"Unread, for want of OCR: page {', '.join(unread)}. `view` shows a page as a picture, "
            "and with Tesseract installed `bookwheel reread` reads them."
        )
    return notes


def _credit(library: Library, project: Project, book: OwnedBook, numbers: Sequence[int]) -> list[str]:
    """A read of pages that a scout showed for a topic is a hit for it, until a gap report takes that back."""
    with library.db.read() as session:
        if not scoutings.leading_to(session, project.root, book.book, numbers):
            return []
    with library.writing() as session:
        for topic, places in scoutings.leading_to(session, project.root, book.book, numbers).items():
            notebook.record_hit(session, project.root, topic, [book.book], places, is_tentative=True)
        return funnel.take_invitation(session, project)
