"""Gaps in a file, for whoever publishes a team's catalogue."""

import json
import platform
from collections import defaultdict
from pathlib import Path

from sqlalchemy import select

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market.gaps import GapReport, ranked, review
from bookwheel.shelves import gaps, limits, notebook
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text
from bookwheel.shelves.gaps import Demand
from bookwheel.shelves.text import fingerprint, one_line, slug

_FORMAT = "bookwheel-gaps-1"
_TEAM = "team-"


def export(library: Library, path: Path) -> list[GapReport]:
    """The open gaps with their counts. Projects go by a checksum, so that no path or name leaves this machine."""
    reports = ranked(library)[: limits.IMPORTED_GAPS]
    demands: dict[str, dict[str, int]] = defaultdict(dict)
    for row in library.db.rows(select(Demand.__table__)):
        demands[str(row.gap_id)][_exported_name(library, row.project)] = row.reports
    listed = [{"topic": each.topic, "title": each.title, "projects": demands[each.gap]} for each in reports]
    replace_text(path, json.dumps({"format": _FORMAT, "gaps": listed}, indent=2, ensure_ascii=False) + "\n", 0o644)
    return reports


def import_file(library: Library, path: Path) -> list[GapReport]:
    """Nothing counts twice: not the same file again, a newer one from the same person, or this library's own."""
    reports = _parse(path)
    with library.writing() as session:
        own = {_exported_name(library, root): root for root in session.scalars(select(Demand.project).distinct())}
        for topic, title, project, times in reports:
            found = gaps.demand_of(session, gaps.gap_for(session, [topic], title), own.get(project, project))
            found.reports = max(found.reports, times)
    review(library)
    return ranked(library)


def _exported_name(library: Library, project: str) -> str:
    is_imported = project.startswith(_TEAM)
    return project if is_imported else _TEAM + fingerprint(f"{platform.node()}{library.home.root}{project}")


def _parse(path: Path) -> list[tuple[str, str | None, str, int]]:
    if path.stat().st_size > limits.FEED_BYTES:
        raise BookwheelError(f"The file is too large: the limit is {limits.FEED_BYTES:,} bytes.", "Export it again.")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != _FORMAT:
            raise ValueError(f"its format is not {_FORMAT}")
        if len(stored["gaps"]) > limits.IMPORTED_GAPS:
            raise BookwheelError(f"The file has more than {limits.IMPORTED_GAPS:,} gaps.", "Export it again.")
        return [
            (
                notebook.clean_topic(gap["topic"]),
                one_line(gap.get("title") or "") or None,
                _TEAM + slug(project.removeprefix(_TEAM))[:60],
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
