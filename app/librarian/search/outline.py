"""A book's sections and definitions: listing them, and finding one by what a reader would call it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import NamedTuple

from sqlalchemy import ColumnElement, select, tuple_

from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.library import HIDDEN, Library
from bookwheel.app.librarian.search import access
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.lookup import unknown
from bookwheel.shelves.text import one_line, quoted
from bookwheel.shelves.texts import STARTS_ON_PAGE, PageRecord, SectionRecord

_KIND_OF_PART = r"(?:chapter|section|appendix|part|§) ?"
_IS_HEADING = ~SectionRecord.is_definition


@dataclass(frozen=True, slots=True)
class ContentsEntry:
    section: str
    title: str
    number: str
    level: int
    page: int
    label: str | None
    block: int = field(metadata=HIDDEN)
    is_definition: bool = field(metadata=HIDDEN)
    place: int = field(metadata=HIDDEN)

    @property
    def numbered_section(self) -> str:
        return self.section if self.number in self.section else f"{self.number} {self.section}"


class Extent(NamedTuple):
    """From one page and block up to, but without, another."""

    name: str | None
    start: tuple[int, int]
    end: tuple[int, int]


def contents(library: Library, book: str, section: str | None = None) -> list[ContentsEntry]:
    """All of a book's sections, or one with the sections and definitions inside it."""
    found = access.owned_or_offered(library, book, None)
    if not section:
        return _entries(library, found, _IS_HEADING)
    first = _named(library, found, section)
    after = _entries(library, found, SectionRecord.place > first.place, SectionRecord.level <= first.level, limit=1)
    end = [SectionRecord.place < entry.place for entry in after]
    return _entries(library, found, SectionRecord.place >= first.place, *end)


def extent(library: Library, book: OwnedBook, section: str | None) -> Extent:
    """Of a section with its subsections or, without one, of the whole book."""
    whole = Extent(None, (1, 0), (book.pages + 1, 0))
    if not section:
        return whole
    entry = _named(library, book, section)
    start = (entry.page, entry.block)
    is_later = (SectionRecord.place > entry.place) & (tuple_(SectionRecord.page, SectionRecord.block) > start)
    after = _entries(library, book, is_later, SectionRecord.level <= entry.level, limit=1)
    return Extent(entry.section, start, (after[0].page, after[0].block) if after else whole.end)


def _entries(
    library: Library, book: OwnedBook, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[ContentsEntry]:
    columns = select(
        *(SectionRecord.name, SectionRecord.title, SectionRecord.number, SectionRecord.level, SectionRecord.page),
        *(PageRecord.label, SectionRecord.block, SectionRecord.is_definition, SectionRecord.place),
    )
    query = columns.join(PageRecord, STARTS_ON_PAGE).where(SectionRecord.revision == book.revision, *conditions)
    return list(starmap(ContentsEntry, library.db.rows(query.order_by(SectionRecord.place).limit(limit))))


def _named(library: Library, book: OwnedBook, wanted: str) -> ContentsEntry:
    """A reference can define a hundred thousand names, so only those that have what was typed are fetched."""
    typed = one_line(wanted, limits.QUERY_CHARACTERS)
    has_it = SectionRecord.name.icontains(typed.removesuffix("()")[:200], autoescape=True)
    if found := _find(_entries(library, book, _IS_HEADING | has_it), typed):
        return found
    names = library.db.rows(select(SectionRecord.name).where(SectionRecord.revision == book.revision))
    raise unknown("section", wanted, (row.name for row in names), "`contents` lists the book's sections.")


def _find(entries: Sequence[ContentsEntry], typed: str) -> ContentsEntry | None:
    key = typed.casefold().lstrip("§# ").rstrip(".")
    number, name = re.sub(f"^{_KIND_OF_PART}", "", key), typed.removesuffix("()")
    starts = re.compile(rf"(?:{_KIND_OF_PART})?{re.escape(key)}[.:)]?(?: |$)")
    has_letters = re.search(r"[^\W\d]", key) is not None
    surest_first: tuple[Callable[[ContentsEntry], object], ...] = (
        lambda entry: entry.section == typed,
        lambda entry: entry.is_definition and entry.title == name,
        lambda entry: typed.casefold() in (entry.section.casefold(), entry.numbered_section.casefold()),
        lambda entry: number and entry.number.casefold() == number,
        lambda entry: not entry.is_definition and starts.match(entry.section.casefold()),
        lambda entry: entry.is_definition and entry.title.endswith((f".{name}", f"::{name}")),
        lambda entry: has_letters and not entry.is_definition and key in entry.section.casefold(),
    )
    for is_meant in surest_first:
        matches = list(filter(is_meant, entries))
        if len(matches) > 1:
            choices = ", ".join(quoted(entry.section, 60) for entry in matches[:6])
            raise BookwheelError(f"Several sections match {quoted(typed, 60)}.", f"Name one of {choices}.")
        if matches:
            return matches[0]
    return None
