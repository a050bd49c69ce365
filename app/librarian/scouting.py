"""The scout: one cheap look at the library and the marketplace. It gives evidence and records no outcome."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import delete

from bookwheel.app.librarian import (
    catalogues,
    holdings,
    indexing,
    listings,
    manuals,
    notebook,
    searchable,
    searching,
)
from bookwheel.app.librarian.holdings import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.listings import ListingCard
from bookwheel.app.librarian.page_ranges import Range
from bookwheel.app.librarian.searching import Absent
from bookwheel.index import scent
from bookwheel.index.query import Query, parse
from bookwheel.index.ranking import Evidence, Ranked
from bookwheel.index.scent import Scent, Trail
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.records import Scouting, now
from bookwheel.shelves.states import OBTAINABLE

_BOOKS, _PLACES, _LISTINGS = 4, 3, 5
_COVERING_SHARE = 0.6
_MOST_FOUND = 200


@dataclass(frozen=True)
class Place:
    section: str | None
    pages: str


@dataclass(frozen=True)
class Lead:
    book: str
    title: str
    scent: Scent
    is_manual: bool
    places: list[Place]


@dataclass(frozen=True)
class ScoutReport:
    topic: str
    scent: Scent
    """Grades the library alone."""
    library: list[Lead]
    marketplace: list[ListingCard]
    uncovered: list[Absent]
    """The topic's words that neither a book nor a listing has."""
    notes: list[str]
    """What could not be looked at, so that it is not taken for a gap."""


def scout(library: Library, topic: str, project: Project | None = None) -> ScoutReport:
    topic = notebook.clean_topic(topic)
    query = _query(topic)
    manuals.refresh(library)
    notes = catalogues.search_large(library, topic)
    stock = searchable.stock(library)
    evidence = Evidence.gather(stock.snapshot, query, stock.titles)
    trails = _trails(stock, evidence, holdings.trusted_revisions(library, project))[:_BOOKS]
    leads = [_lead(library, stock, trail, query) for trail in trails]
    listed = indexing.listings(library).text(query.terms).frequencies
    unlisted = {word for word, found in zip(query.typed, listed, strict=False) if not found}
    if project:
        with library.db.write() as session:
            session.execute(delete(Scouting).where(Scouting.at < now() - timedelta(1)))
            session.add(Scouting(project=project.root, topic=topic, unread=[lead.book for lead in leads]))
            notebook.count(session, project.root, "scouts")
    return ScoutReport(
        topic=topic,
        scent=leads[0].scent if leads else Scent.NONE,
        library=leads,
        marketplace=[card for card in _listings(library, query, 0, 4 * _LISTINGS) if not card.owned_as][:_LISTINGS],
        uncovered=searching.absent_words(stock, [word for word in evidence.absent if word in unlisted]),
        notes=stock.notes + notes,
    )


def search_market(library: Library, text: str) -> tuple[list[ListingCard], list[str]]:
    """Matching listings, owned ones too, and notes on the catalogues that could not be asked."""
    notes = catalogues.search_large(library, text)
    return _listings(library, _query(text), 0, _MOST_FOUND), notes


def covering(library: Library, topic: str, title: str | None) -> tuple[list[str], list[str]]:
    """The books and the obtainable listings that fill a gap. Asks no server."""
    catalogues.ensure_starter(library)
    if title:
        from bookwheel.ingest.identity.titles import work_of

        work = work_of(title)
        found, cards = (
            [book.book for book in holdings.owned(library).values() if book.work == work],
            listings.of_work(library, work),
        )
    else:
        stock, query = searchable.stock(library), _query(topic)
        trails = _trails(stock, Evidence.gather(stock.snapshot, query, stock.titles), ())
        found = [stock.by_revision[trail.owner].book for trail in trails if trail.scent == Scent.STRONG]
        cards = _listings(library, query, _COVERING_SHARE, _LISTINGS)
    return found, [card.listing for card in cards if not card.owned_as and card.access in OBTAINABLE]


def _query(topic: str) -> Query:
    return replace(parse(topic), phrases=())


def _trails(stock: searchable.Stock, evidence: Evidence, trusted: Collection[int]) -> list[Trail]:
    return [trail for trail in scent.trails(evidence, trusted) if trail.owner in stock.by_revision]


def _listings(library: Library, query: Query, least_share: float, most: int) -> list[ListingCard]:
    found = scent.matching_listings(indexing.listings(library), query, most)
    return listings.by_number(library, [number for number, share in found if share >= least_share])


def _lead(library: Library, stock: searchable.Stock, trail: Trail, query: Query) -> Lead:
    """The best few places in a book. Good pages that lie close together make one range."""
    book, numbers = stock.by_revision[trail.owner], {page.number for page in trail.pages}
    starts: list[tuple[OwnedBook, Ranked, Query]] = []
    spans = []
    for page in trail.pages:
        if page.number in numbers and len(starts) < _PLACES:
            near = [number for number in numbers if abs(number - page.number) <= 2]
            numbers.difference_update(near)
            starts.append((book, page, query))
            spans.append(str(Range(min(near), max(near))))
    places = [Place(hit.section, span) for hit, span in zip(searching.hits_for(library, starts), spans, strict=False)]
    return Lead(book.book, book.title, trail.scent, book.is_manual, places)
