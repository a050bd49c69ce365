"""Full-text search, with passages and citations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import bindparam, select

from bookwheel.app.librarian import books, contracts, indexing, manuals, shelving
from bookwheel.app.librarian.books import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.index import ranking, snippets
from bookwheel.index.query import Query, parse
from bookwheel.index.ranking import Evidence, Ranked
from bookwheel.index.snippets import Span
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.records import Book, Page, Section
from bookwheel.shelves.text import quoted

_MOST_WORDINGS = 8
_books, _pages, _sections = Book.__table__, Page.__table__, Section.__table__
_IS_ON_PAGE = (_sections.c.book_id == _pages.c.book_id) & _sections.c.number.between(
    _pages.c.first_section, _pages.c.last_section
)
_PAGE_AND_SECTIONS = (
    select(_pages.c.book_id, _pages.c.number, _pages.c.label, _pages.c.text)
    .add_columns(_sections.c.name, _sections.c.title, _sections.c.page, _sections.c.offset)
    .select_from(_books.join(_pages).outerjoin(_sections, _IS_ON_PAGE))
    .where(_books.c.revision == bindparam("revision"), _pages.c.number == bindparam("number"))
    .order_by(_sections.c.number)
)


@dataclass(frozen=True)
class Hit:
    book: str
    title: str
    page: int
    label: str | None
    section: str | None
    snippet: str
    marks: tuple[Span, ...]
    citation: str
    is_manual: bool


@dataclass(frozen=True)
class Absent:
    word: str
    suggestion: str | None

    def __str__(self) -> str:
        return quoted(self.word, 40) + (f" (try {quoted(self.suggestion)})" if self.suggestion else "")


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    absent: list[Absent]
    """The query's words that no page of the library has."""
    notes: list[str]


def search(
    library: Library,
    wordings: Sequence[str],
    limit: int = 10,
    *,
    book: str | None = None,
    shelf: str | None = None,
    project: Project | None = None,
) -> Results:
    """Several wordings give one fused list."""
    if not 1 <= limit <= limits.HITS or not 1 <= len(wordings) <= _MOST_WORDINGS:
        raise BookwheelError(
            f"A search takes 1 to {_MOST_WORDINGS} wordings and gives 1 to {limits.HITS} hits.", "Ask within that."
        )
    queries = [parse(wording) for wording in wordings]
    manuals.refresh(library)
    stock = indexing.stock(library)
    within, trusted = _within(library, stock, book, shelf), contracts.trusted_revisions(library, project)
    evidence = [Evidence.gather(stock.snapshot, query, stock.titles) for query in queries]
    depth = limit if len(queries) == 1 else max(2 * limit, 20)
    fused = ranking.fuse([ranking.rank(each, depth, within, trusted) for each in evidence])[:limit]
    hits = hits_for(library, [(stock.by_revision[page.owner], page, queries[wording]) for page, wording in fused])
    notes = stock.notes + ([] if hits else [_why_nothing(stock, queries[0])])
    return Results(hits, absent_words(stock, [word for each in evidence for word in each.absent]), notes)


def hits_for(library: Library, pages: Sequence[tuple[OwnedBook, Ranked, Query]]) -> list[Hit]:
    """A page whose book has just been replaced is left out."""
    if not pages:
        return []
    rows = library.db.rows(
        _PAGE_AND_SECTIONS, *({"revision": page.owner, "number": page.number} for _, page, _ in pages)
    )
    by_page = {key: list(group) for key, group in groupby(rows, lambda row: (row[0], row[1]))}
    hits = []
    for book, page, query in pages:
        if found := by_page.get((book.book, page.number)):
            label, text = found[0][2:4]
            offset = snippets.offset_of(text, page.position)
            started = [row[4:6] for row in found if row[4] and (row[6], row[7]) <= (page.number, offset)]
            name, title = started[-1] if started else (None, None)
            passage, citation = snippets.snippet(text, offset, query), book.cite(page.number, label, title)
            hits.append(Hit(book.book, book.title, page.number, label, name, *passage, citation, book.is_manual))
    return hits


def absent_words(stock: indexing.Stock, words: Sequence[str]) -> list[Absent]:
    if not words or not stock.by_revision:
        return []
    from bookwheel.index.spelling import suggest

    return [Absent(word, suggest(stock.snapshot, word)) for word in list(dict.fromkeys(words))[:12]]


def matching_pages(library: Library, book: str, query: str) -> list[int]:
    """In the book's order: the pages that have the most of the query's words."""
    stock = indexing.stock(library)
    return ranking.fullest(Evidence.gather(stock.snapshot, parse(query), {}), books.find(library, book).revision)


def marks(text: str, query: str) -> tuple[Span, ...]:
    return snippets.marks(text, parse(query))


def _within(library: Library, stock: indexing.Stock, book: str | None, shelf: str | None) -> set[int] | None:
    """None for every book that is indexed."""
    within = None if stock.snapshot.group_of.keys() <= stock.by_revision.keys() else set(stock.by_revision)
    if book:
        within = {books.find(library, book).revision} & stock.by_revision.keys()
    if shelf:
        found = shelving.find(library, shelf)
        if not found.books:
            raise BookwheelError(f"The shelf {quoted(found.name)} is empty.", "Put books on it, or search without it.")
        on_shelf = {books.find(library, each).revision for each in found.books} & stock.by_revision.keys()
        within = on_shelf if within is None else within & on_shelf
    return within


def _why_nothing(stock: indexing.Stock, query: Query) -> str:
    if not stock.by_revision:
        return "The library is empty. Add books with `bookwheel add`, or scout the marketplace."
    if not query.typed:
        return "The query has no letters or digits. Search for the words around the symbol."
    if query.phrases:
        return "No page has that phrase. Try it without the quotes."
    return "No page matches. Try other words, or scout the marketplace."
