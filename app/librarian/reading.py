"""A book's contents, and its pages with their citations."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.app.librarian import holdings, listings, manuals, page_ranges, recommending
from bookwheel.app.librarian.holdings import HIDDEN, OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.app.librarian.page_ranges import Range
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.records import STARTS_ON_PAGE, Page, Section
from bookwheel.shelves.text import quoted


@dataclass(frozen=True, slots=True)
class ContentsEntry:
    section: str
    title: str
    level: int
    page: int
    label: str | None
    offset: int = field(metadata=HIDDEN)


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


def owned_or_offered(library: Library, book: str, project: Project | None) -> OwnedBook:
    """A book that is only on the marketplace leads to its offer, by way of the error."""
    manuals.refresh(library)
    if found := holdings.get(library, book):
        return found
    listing = listings.find(library, book, or_book=True)
    if listing.owned_as:
        return holdings.find(library, listing.owned_as)
    raise recommending.offer_instead(library, project, listing)


def contents(library: Library, book: str, section: str | None = None) -> list[ContentsEntry]:
    """All of a book's sections, or one with those inside it."""
    found = owned_or_offered(library, book, None)
    with library.db.read() as session:
        entries = _contents(session, found.book)
    if not section:
        return entries
    first, *later = entries[_find_section(entries, section) :]
    return [first, *takewhile(lambda entry: entry.level > first.level, later)]


def read(
    library: Library, book: str, pages: str | None = None, section: str | None = None, project: Project | None = None
) -> Reading:
    """With both `pages` and `section`, those pages of that section. With a `project`, the read can count as a hit."""
    found = owned_or_offered(library, book, project)
    with library.db.read() as session:
        labels = _labels(session, found.book)
        entries = _contents(session, found.book)
        ranges = page_ranges.parse(pages, labels) if pages else [Range(1, len(labels))]
        start, end, name = (1, 0), (len(labels) + 1, 0), None
        if section:
            name, start, end = _extent(entries, section, end)
            ranges = _clipped(ranges, start, end)
        read_pages, rest = _collect(session, found, entries, ranges, end)
    reading = Reading(found.book, found.title, found.is_manual, read_pages, ",".join(map(str, rest)) or None, name)
    if project is None:
        return reading
    text = "\n".join(page.text for page in read_pages)
    return replace(reading, notes=recommending.credit_read(library, project, found.book, text))


def page(library: Library, book: str, number: int) -> ReadPage:
    """One whole page, for a person to look at."""
    found = holdings.find(library, book)
    with library.db.read() as session:
        stored = session.get_one(Page, (found.book, min(number, found.pages)))
        section = session.get(Section, (found.book, max(stored.first_section, min(stored.last_section, 1))))
    return ReadPage(
        stored.number, stored.label, stored.text, found.cite(number, stored.label, section.title if section else None)
    )


def position_of(library: Library, book: str, typed: str) -> int:
    """Of the page with this printed number or, in a book that prints none, with this position."""
    with library.db.read() as session:
        labels = _labels(session, book)
    return page_ranges.parse(f"p.{typed}" if any(labels) and typed.isdecimal() else typed, labels)[0].first


def _labels(session: Session, book: str) -> Sequence[str | None]:
    return session.scalars(select(Page.label).where(Page.book_id == book).order_by(Page.number)).all()


def _contents(session: Session, book: str) -> list[ContentsEntry]:
    columns = select(Section.name, Section.title, Section.level, Section.page, Page.label, Section.offset)
    query = columns.join(Page, STARTS_ON_PAGE)
    return [
        ContentsEntry(*row) for row in session.execute(query.where(Section.book_id == book).order_by(Section.number))
    ]


Place = tuple[int, int]
"""A page, and an offset in its text."""


def _extent(entries: Sequence[ContentsEntry], wanted: str, book_end: Place) -> tuple[str, Place, Place]:
    """A section's id, start and end. It runs through its subsections."""
    entry = entries[at := _find_section(entries, wanted)]
    start = (entry.page, entry.offset)
    later = ((other.page, other.offset) for other in entries[at + 1 :] if other.level <= entry.level)
    return entry.section, start, next((place for place in later if place > start), book_end)


def _find_section(entries: Sequence[ContentsEntry], wanted: str) -> int:
    """By its id; else by its number, as in "3.2" or "§5"; else by the only title that has these words."""
    key = " ".join(wanted.casefold().split())
    names = [entry.section.casefold() for entry in entries]
    if key in names:
        return names.index(key)
    key = key.lstrip("§# ").rstrip(".")
    starts = re.compile(rf"(?:(?:chapter|section|appendix|§) ?)?{re.escape(key)}[.:)]?(?: |$)")
    matches = [at for at, name in enumerate(names) if starts.match(name)]
    if not matches and re.search(r"[^\W\d]", key):
        matches = [at for at, name in enumerate(names) if key in name]
    if len(matches) > 1:
        choices = ", ".join(quoted(entries[at].section, 60) for at in matches[:6])
        raise BookwheelError(f"Several sections match {quoted(wanted, 60)}.", f"Name one of {choices}.")
    if not matches:
        raise unknown("section", wanted, (entry.section for entry in entries), "`contents` lists the book's sections.")
    return matches[0]


def _clipped(ranges: Sequence[Range], start: Place, end: Place) -> list[Range]:
    last_page = end[0] if end[1] else end[0] - 1
    clipped = []
    for found in ranges:
        first, offset = max((found.first, found.offset), start)
        if first <= min(found.last, last_page):
            clipped.append(Range(first, min(found.last, last_page), offset))
    if not clipped:
        raise BookwheelError(
            f"That section is on pages {start[0]} to {last_page}.", "Leave the pages out, or give those."
        )
    return clipped


def _collect(
    session: Session, book: OwnedBook, entries: Sequence[ContentsEntry], ranges: list[Range], end: Place
) -> tuple[list[ReadPage], list[Range]]:
    """Whole pages up to the cap, and the ranges that are left. Only a first page that is over the cap is cut."""
    places = [(entry.page, entry.offset) for entry in entries]
    pages: list[ReadPage] = []
    room = limits.READ_CHARACTERS
    for done, wanted in enumerate(ranges):
        for number in range(wanted.first, wanted.last + 1):
            page = session.get_one(Page, (book.book, number))
            offset = wanted.offset if number == wanted.first else 0
            text = page.text[offset : end[1] if number == end[0] else None].rstrip()
            if len(text) > room and pages:
                return pages, [Range(number, wanted.last, offset), *ranges[done + 1 :]]
            section = entries[at - 1].title if (at := bisect(places, (number, offset))) else None
            pages.append(ReadPage(number, page.label, text[:room], book.cite(number, page.label, section)))
            if len(text) > room:
                return pages, [Range(number, wanted.last, offset + room), *ranges[done + 1 :]]
            room -= len(text) + 100  # The citation takes room too, and so ends a run of blank pages.
    return pages, []
