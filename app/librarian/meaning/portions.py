"""All that should have vectors, in portions of a few seconds' work, and the text that the model is given for each."""

from bisect import bisect
from typing import NamedTuple

from sqlalchemy import func, select

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.library import Library
from bookwheel.index.meaning.pieces import pieces
from bookwheel.index.meaning.store import Passage
from bookwheel.shelves.blocks import plain
from bookwheel.shelves.catalogues import Catalogue, Listing
from bookwheel.shelves.states import Role
from bookwheel.shelves.text import fingerprint, one_line
from bookwheel.shelves.texts import PageRecord, SectionRecord

_PAGES, _LISTINGS = 100, 1000
_TITLE_CHARACTERS = 80


class Portion(NamedTuple):
    revision: int
    """Of a book's text or of a catalogue."""
    skip: int
    size: int
    title: str | None = None
    """The book's. Listings have none."""


Plan = dict[str, Portion]
"""By the name of the part that holds its vectors. The name changes with anything that would change them."""


def of_books(library: Library) -> Plan:
    return library.derived(_of_books)


def of_listings(library: Library) -> Plan:
    return library.derived(_of_listings)


def wanted(library: Library) -> Plan:
    """The short books first, so that as many as possible are ready early, and the long catalogues last."""
    return library.derived(_wanted)


def passages(library: Library, portion: Portion) -> list[Passage]:
    return _listings(library, portion) if portion.title is None else _pages(library, portion, portion.title)


def _wanted(library: Library) -> Plan:
    return of_books(library) | of_listings(library)


def _of_books(library: Library) -> Plan:
    plan: Plan = {}
    for book in sorted(holdings.owned(library).values(), key=lambda book: book.pages):
        plan |= _cut(Portion(book.revision, 0, book.pages, book.title), fingerprint(book.title), _PAGES)
    return plan


def _of_listings(library: Library) -> Plan:
    plan: Plan = {}
    sizes = select(Catalogue.revision, func.count(Listing.number)).join(Listing).group_by(Catalogue.id)
    for revision, size in library.db.rows(sizes):
        plan |= _cut(Portion(revision, 0, size), "listings", _LISTINGS)
    return plan


def _cut(whole: Portion, mark: str, most: int) -> Plan:
    return {
        f"{whole.revision:x}-{mark}-{skip}": Portion(whole.revision, skip, min(most, whole.size - skip), whole.title)
        for skip in range(0, whole.size, most)
    }


def _pages(library: Library, portion: Portion, title: str) -> list[Passage]:
    """A piece seldom says what it is about, so it stands behind its book's title and its section's."""
    last = portion.skip + portion.size
    pages = select(PageRecord.number, PageRecord.blocks).where(
        PageRecord.revision == portion.revision,
        PageRecord.number.between(portion.skip + 1, last),
        PageRecord.role == Role.BODY,
    )
    sections = library.db.rows(
        select(SectionRecord.page, SectionRecord.block, SectionRecord.title)
        .where(SectionRecord.revision == portion.revision, SectionRecord.page <= last)
        .order_by(SectionRecord.place)
    )
    starts, found = [(section.page, section.block) for section in sections], []
    for number, blocks in library.db.rows(pages.order_by(PageRecord.number)):
        text = plain(blocks)
        for block, start, end, _ in pieces(blocks):
            before = bisect(starts, (number, block))
            names = [title, sections[before - 1].title] if before else [title]
            subject = ": ".join(one_line(name, _TITLE_CHARACTERS) for name in names)
            found.append(Passage(number, start, end, f"{subject}. {text[start:end]}"))
    return found


def _listings(library: Library, portion: Portion) -> list[Passage]:
    listed = (
        select(Listing.number, Listing.title, Listing.subjects, Listing.summary)
        .join(Catalogue)
        .where(Catalogue.revision == portion.revision)
        .order_by(Listing.number)
    )
    return [
        Passage(row.number, 0, 0, ". ".join(filter(None, [row.title, row.summary[:600], ", ".join(row.subjects)])))
        for row in library.db.rows(listed.offset(portion.skip).limit(portion.size))
    ]
