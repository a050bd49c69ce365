"""Keeping the two indexes up with the records. Any reader that finds one behind does the catching up."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

from sqlalchemy import exists, select

from bookwheel.app.librarian import books, runners
from bookwheel.app.librarian.books import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.index import words
from bookwheel.index.packed.batch import Batch
from bookwheel.index.packed.counting import Counter, Entry
from bookwheel.index.ranking import Titles
from bookwheel.index.snapshot import Snapshot
from bookwheel.ingest import document
from bookwheel.ingest.entries import entries
from bookwheel.shelves.records import Book, Catalogue, Listing, Page, Section
from bookwheel.shelves.states import CatalogueKind
from bookwheel.shelves.text import counted

_STARTER_PRIOR = 0.8
"""A catalogue that the user chose wins over the starter's link to the same book."""


@dataclass(frozen=True)
class Stock:
    """The searchable books at one moment."""

    snapshot: Snapshot
    by_revision: dict[int, OwnedBook]
    titles: Titles
    notes: list[str]
    """Says so if some books are not searchable yet."""


def stock(library: Library) -> Stock:
    by_revision, titles = library.derived(_by_revision_and_title)
    snapshot = library.page_index.snapshot()
    # An import in progress has the words at hand, and will index its own books in a moment.
    if snapshot.group_of.keys() != by_revision.keys() and not runners.any_alive(library):
        catch_up_pages(library)
        by_revision, titles = library.derived(_by_revision_and_title)
        snapshot = library.page_index.snapshot()
    behind = len(by_revision.keys() - snapshot.group_of.keys())
    notes = [f"The index is behind: {counted(behind, 'book')} being added cannot be searched yet."] if behind else []
    return Stock(snapshot, by_revision, titles, notes)


def catch_up_pages(library: Library) -> None:
    counter = Counter()
    library.page_index.catch_up(
        partial(_page_revisions, library), lambda revision: counter.count(_page_entries(library, revision), revision)
    )


def add_pages(library: Library, ready: Mapping[int, Batch]) -> None:
    """Index just the books whose words workers have counted, by revision."""
    library.page_index.catch_up(
        partial(_page_revisions, library),
        lambda revision: ready[revision].owned_by(revision) if revision in ready else None,
    )


def _page_revisions(library: Library) -> list[int]:
    return [book.revision for book in books.owned(library).values()]


def listings(library: Library) -> Snapshot:
    if library.listing_index.snapshot().group_of.keys() != library.derived(_catalogue_revisions):
        library.listing_index.catch_up(
            lambda: library.derived(_catalogue_revisions),
            lambda revision: Counter().count(_listing_entries(library, revision), revision),
        )
    return library.listing_index.snapshot()


def _by_revision_and_title(library: Library) -> tuple[dict[int, OwnedBook], Titles]:
    by_revision = {book.revision: book for book in books.owned(library).values()}
    titles: dict[bytes, list[int]] = defaultdict(list)
    for revision, book in by_revision.items():
        for term in _terms_of_title(book.title):
            titles[term].append(revision)
    return by_revision, titles


@lru_cache(maxsize=20_000)
def _terms_of_title(title: str) -> frozenset[bytes]:
    return frozenset(words.terms(title))


def _page_entries(library: Library, revision: int) -> list[Entry]:
    pages = select(Page.text, Page.label, Page.role).join(Book).order_by(Page.number)
    sections = select(Section.title, Section.level, Section.page, Section.offset).join(Book).order_by(Section.number)
    with library.db.read() as session:
        return entries(
            [document.Page(*row) for row in session.execute(pages.where(Book.revision == revision))],
            [document.Section(*row) for row in session.execute(sections.where(Book.revision == revision))],
        )


def _catalogue_revisions(library: Library) -> set[int]:
    has_listings = exists().where(Listing.catalogue_id == Catalogue.id)
    return {row.revision for row in library.db.rows(select(Catalogue.revision).where(has_listings))}


def _listing_entries(library: Library, revision: int) -> list[Entry]:
    columns = (Listing.number, Listing.title, Listing.authors, Listing.subjects, Listing.summary, Catalogue.kind)
    return [
        Entry(
            row.number,
            "\n".join([row.title, *row.authors, *row.subjects, row.summary]),
            row.title,
            _STARTER_PRIOR if row.kind == CatalogueKind.STARTER else 1.0,
        )
        for row in library.db.rows(select(*columns).join(Catalogue).where(Catalogue.revision == revision))
    ]
