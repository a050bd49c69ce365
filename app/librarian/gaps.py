"""Gaps: topics and titles that nobody could supply."""

import json
import os
import platform
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import ColumnElement, select, true

from bookwheel.app.librarian import demand, notebook
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import numbered
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.records import Demand, Gap
from bookwheel.shelves.states import GapState, Outcome
from bookwheel.shelves.text import fingerprint, one_line, slug

_FORMAT = "bookwheel-gaps-1"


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


def report(library: Library, project: Project, topic: str, title: str | None = None) -> GapReport:
    from bookwheel.app.librarian.scouting import covering

    topic, title = notebook.clean_topic(topic), one_line(title or "") or None
    books, listings = covering(library, topic, title)
    with notebook.writing(library) as session:
        gap = demand.report(session, project.root, topic, title, known=[*(f"book:{book}" for book in books), *listings])
        notebook.record(session, project.root, topic, Outcome.MISS)
        notebook.count(session, project.root, "gaps")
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
                topic=gap.topic,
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
    with notebook.writing(library) as session:
        record = numbered(session, Gap, gap)
        record.state = state
        if state == GapState.RESOLVED:
            notebook.expire_misses(session, record.topic)
    return _one(library, record.id)


def review(library: Library) -> None:
    """Flag the open gaps that a new book or listing covers, and let the agent ask about them again."""
    for row in library.db.rows(select(Gap.__table__).where(Gap.state == GapState.OPEN)):
        from bookwheel.app.librarian.scouting import covering

        found_books, found_listings = covering(library, row.topic, row.title)
        books = [book for book in found_books if f"book:{book}" not in row.known]
        listings = [listing for listing in found_listings if listing not in row.known]
        if (books, listings) != (row.covering_books, row.covering_listings):
            with notebook.writing(library) as session:
                gap = session.get_one(Gap, row.id)
                gap.covering_books, gap.covering_listings = books, listings
                if books or listings:
                    notebook.expire_misses(session, gap.topic)


def export(library: Library, path: Path) -> list[GapReport]:
    """The open gaps with their counts. Projects go by a checksum, so that no path or name leaves this machine."""
    reports = ranked(library)
    demands: dict[str, dict[str, int]] = defaultdict(dict)
    for row in library.db.rows(select(Demand.__table__)):
        is_imported = row.project.startswith("team-")
        name = (
            row.project if is_imported else f"team-{fingerprint(f'{platform.node()}{library.home.root}{row.project}')}"
        )
        demands[str(row.gap_id)][name] = row.reports
    listed = [{"topic": each.topic, "title": each.title, "projects": demands[each.gap]} for each in reports]
    replace_text(path, json.dumps({"format": _FORMAT, "gaps": listed}, indent=2, ensure_ascii=False) + "\n", 0o644)
    return reports


def import_file(library: Library, path: Path) -> list[GapReport]:
    """Importing a file twice, or a newer one from the same person, counts nothing twice."""
    reports = _parse(path)
    with library.db.write() as session:
        for topic, title, project, times in reports:
            found = demand.demand_of(session, demand.gap_for(session, topic, title), project)
            found.reports = max(found.reports, times)
    review(library)
    return ranked(library)


def _parse(path: Path) -> list[tuple[str, str | None, str, int]]:
    if path.stat().st_size > limits.FEED_BYTES:
        raise BookwheelError(f"The file is too large: the limit is {limits.FEED_BYTES:,} bytes.", "Export it again.")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != _FORMAT:
            raise ValueError(f"its format is not {_FORMAT}")
        return [
            (
                notebook.clean_topic(gap["topic"]),
                one_line(gap.get("title") or "") or None,
                "team-" + slug(project.removeprefix("team-")),
                min(max(int(times), 1), 1_000_000),
            )
            for gap in stored["gaps"]
            for project, times in gap["projects"].items()
        ]
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise BookwheelError(
            f"{path.name} is not a gap report ({type(error).__name__}: {error}).",
            "Make one with `bookwheel gap export`.",
        ) from None
