"""Is this quotation really in that book?"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bookwheel.app.librarian.books import indexing, pages
from bookwheel.app.librarian.books.pages import StoredPage
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.search import access
from bookwheel.index import quotations
from bookwheel.index.query import parse
from bookwheel.index.ranking import PageRanking
from bookwheel.shelves.blocks import Kind, block_at, markdown, plain
from bookwheel.shelves.errors import BookwheelError

_CANDIDATES = 8
_FOOTNOTE_CALL = re.compile(r"\[\^(?:\d+|\S)\]")


@dataclass(frozen=True)
class Quotation:
    found: bool
    book: str
    page: int | None = None
    label: str | None = None
    citation: str | None = None
    text: str | None = None
    """As the book has it or, if it is not there, the nearest that is."""


def quote(library: Library, book: str, quotation: str) -> Quotation:
    found = access.owned_or_offered(library, book, None)
    bare = quotation.translate(dict.fromkeys(map(ord, '"“”'), " "))
    loose = parse(bare)
    if not loose.typed:
        raise BookwheelError("The quotation has no words.", "Give a sentence or so.")
    now = indexing.searchable(library)
    if found.revision not in now.snapshot.group_of:
        raise BookwheelError(f"{found.book} is still being indexed.", "Try again in a moment.")
    snapshot = now.snapshot.around(found.revision)
    candidates = dict.fromkeys(
        page.number
        for query in (parse(f'"{max(quotations.pieces(bare), key=len)[:1900]}"'), loose)
        for page in PageRanking(snapshot, now.titles, query, _CANDIDATES, {found.revision}).pages
    )
    around = (pages.between(library, found, number - 1, number + 1) for number in candidates)
    stored = {page.number: page for neighbours in around for page in neighbours}

    def locate(wording: Callable[[StoredPage], str], among: list[int]) -> quotations.Match | None:
        return quotations.locate(quotation, {number: wording(page) for number, page in stored.items()}, among)

    if (match := locate(lambda page: plain(page.blocks), list(candidates))) is None:
        return Quotation(False, found.book)
    page = stored[match.page]
    citation = page.cite(block_at(page.blocks, match.offset))
    for wording in (_as_read, _without_footnote_calls):
        if not match.is_exact and (other := locate(wording, [page.number])) and other.is_exact:
            match = other if other.page == page.number else match
    return Quotation(match.is_exact, found.book, page.number, page.label, citation, match.text)


def _as_read(page: StoredPage) -> str:
    """A quotation may have been copied with a table's bars or a list's numbers."""
    return markdown(page.blocks, page.number)


def _without_footnote_calls(page: StoredPage) -> str:
    return plain(
        block if block.kind == Kind.CODE else block._replace(text=_FOOTNOTE_CALL.sub("", block.text))
        for block in page.blocks
    )
