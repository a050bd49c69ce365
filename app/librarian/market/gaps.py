"""Gaps: topics and titles that nobody could supply."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select, true

from bookwheel.app.librarian.books import holdings, indexing
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import listing_index, listings
from bookwheel.app.librarian.market.fitting import Fit
from bookwheel.app.librarian.market.sameness import is_named, readings_of
from bookwheel.shelves import funnel, gaps, notebook, scoutings
from bookwheel.shelves.catalogues import Catalogue
from bookwheel.shelves.gaps import Demand, Gap
from bookwheel.shelves.lookup import numbered
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.states import OBTAINABLE, GapState, Outcome
from bookwheel.shelves.text import fingerprint, one_line


@dataclass(frozen=True)
class GapReport:
    gap: str
    topic: str
    title: str | None
    state: GapState
    demand: int
    projects: list[str]
    books: list[str]
    """What has arrived since and covers it."""
    listings: list[str]
    twins: list[str] = field(default_factory=list)
    """Open gaps that say the same thing, the nearest first. `meaning.twins.ranked` finds them."""


class _Cover(NamedTuple):
    """What has come since a gap was reported, and may fill it."""

    books: list[str]
    listings: list[str]
    topics: list[str]
    """Those that are worth asking about again."""
    has_title: bool
    """Whether the very book that was wanted is among them."""


def report(library: Library, project: Project, topic: str, title: str | None = None) -> GapReport:
    """What covers it already has been found wanting, so only what comes later can fill it."""
    topic, title = notebook.clean_topic(topic), one_line(title or "") or None
    owned = [book.book for book in indexing.covering(library, topic)] + _owned_as_titled(library, title)
    known = [*map(gaps.mark_of, owned), *_listed(library, topic, title)]
    with library.writing() as session:
        gap = gaps.report(session, project.root, [topic], title, known)
        notebook.record(session, project.root, topic, Outcome.MISS)
        scoutings.narrow(session, project.root, topic, ())
        funnel.count(session, project.root, "gaps")
    return _one(library, gap.id)


def ranked(library: Library, *, include_closed: bool = False) -> list[GapReport]:
    """By how many projects want each, then by how often."""
    reports = _reports(library, true() if include_closed else Gap.state == GapState.OPEN)
    return sorted(reports, key=lambda report: (-len(report.projects), -report.demand))


def _reports(library: Library, is_wanted: ColumnElement[bool]) -> list[GapReport]:
    with library.db.read() as session:
        demands = defaultdict(list)
        for found in session.scalars(select(Demand).join(Gap).where(is_wanted)):
            demands[found.gap_id].append(found)
        return [
            GapReport(
                gap=str(gap.id),
                topic=gap.topics[0],
                title=gap.title,
                state=gap.state,
                demand=sum(found.reports for found in demands[gap.id]),
                projects=sorted(os.path.basename(found.project) for found in demands[gap.id] if found.project),
                books=gap.covering_books,
                listings=gap.covering_listings,
            )
            for gap in session.scalars(select(Gap).where(is_wanted).order_by(Gap.id.desc()))
        ]


def _one(library: Library, gap_id: int) -> GapReport:
    return _reports(library, Gap.id == gap_id)[0]


def close(library: Library, gap: str, state: GapState) -> GapReport:
    with library.writing() as session:
        record = numbered(session, Gap, gap)
        record.state = state
        if state == GapState.RESOLVED:
            notebook.expire_misses(session, record.topics)
    return _one(library, record.id)


def reopen(library: Library, gap: str) -> GapReport:
    with library.writing() as session:
        record = numbered(session, Gap, gap)
        record.state, record.reviewed = GapState.OPEN, ""
        # Or else the book that resolved it would do so again at the next review.
        record.known = sorted({*record.known, *map(gaps.mark_of, record.covering_books)})
        record.covering_books = []
    return _one(library, record.id)


def merge(library: Library, gap: str, twins: Sequence[str]) -> GapReport:
    """The gap takes over the twins' wordings and demand, and their later reports."""
    with library.writing() as session:
        kept = numbered(session, Gap, gap)
        for twin in dict.fromkeys(numbered(session, Gap, each) for each in twins):
            if twin is not kept:
                gaps.absorb(session, kept, twin)
    return _one(library, kept.id)


def review(library: Library) -> None:
    """Hold each gap against the books and listings that have come since, and let the agent ask about it again."""
    if not (unresolved := library.db.rows(select(Gap.__table__).where(Gap.state != GapState.RESOLVED))):
        return
    supply = _supply(library)
    due = [gap for gap in unresolved if gap.reviewed != supply]
    if not due or indexing.searchable(library).notes:
        return
    # All are looked up before any is written, since a commit has the books and listings loaded anew.
    found = [(gap, _cover_of(library, gap)) for gap in due]
    with library.writing() as session:
        for gap, cover in found:
            record = session.get(Gap, gap.id)
            if record and (record.reported_at, record.known) == (gap.reported_at, gap.known):  # Else it is due again.
                record.covering_books, record.covering_listings, record.reviewed = cover.books, cover.listings, supply
                if cover.has_title and record.state == GapState.OPEN:
                    record.state = GapState.RESOLVED
                if cover.topics:
                    notebook.expire_misses(session, cover.topics)


def _cover_of(library: Library, gap: Any) -> _Cover:
    wanted = [book for book in _owned_as_titled(library, gap.title) if gaps.mark_of(book) not in gap.known]
    on_topic = {topic: _new_books(library, gap, topic) for topic in gap.topics}
    listed = [listing for listing in _listed(library, gap.topics[0], gap.title) if listing not in gap.known]
    books = list(dict.fromkeys(wanted + [book for found in on_topic.values() for book in found]))
    return _Cover(
        books, listed, [topic for topic, found in on_topic.items() if found or wanted or listed], bool(wanted)
    )


def _supply(library: Library) -> str:
    """Changes with anything that could fill a gap."""
    books = [(book.revision, book.title) for book in holdings.owned(library).values()]
    return fingerprint(f"{books}{sorted(row.revision for row in library.db.rows(select(Catalogue.revision)))}")


def _new_books(library: Library, gap: Any, topic: str) -> list[str]:
    # An offer that fails reports its gap without looking at the library, so there the date has to tell.
    since = gap.reported_at.isoformat(timespec="seconds") if gap.title else ""
    found = (book.book for book in indexing.covering(library, topic) if book.added >= since)
    return [book for book in found if gaps.mark_of(book) not in gap.known]


def _owned_as_titled(library: Library, title: str | None) -> list[str]:
    if title is None:
        return []
    readings, as_listed = readings_of(title), [card.owned_as for card in listings.titled(library, title)]
    owned = holdings.owned(library).values()
    return [book.book for book in owned if is_named(readings, book.work, book.edition) or book.book in as_listed]


def _listed(library: Library, topic: str, title: str | None) -> list[str]:
    if title:
        cards = listings.titled(library, title)
    else:
        cards = Fit(library, None).listings_for(topic, listing_index.covering(library, topic))
    return [card.listing for card in cards if not card.owned_as and card.access in OBTAINABLE]
