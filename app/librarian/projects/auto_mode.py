"""The projects that use the library: Auto Mode, and how far along the funnel each has come."""

import getpass
import os
import shutil
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import delete, select, update

from bookwheel.app.agent import memory, memory_folder
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.projects import activity
from bookwheel.shelves import hook_copies
from bookwheel.shelves.books import Book
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.funnel import Event
from bookwheel.shelves.gaps import Demand, Gap
from bookwheel.shelves.lookup import unknown
from bookwheel.shelves.notebook import NotebookRow
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.project import consent, digest
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.scoutings import Scouting
from bookwheel.shelves.states import OfferState

FUNNEL = ("sessions", "scouts", "hits", "offers", "gaps", "invitations", "contracts")


@dataclass(frozen=True)
class AutoMode:
    project: str
    is_on: bool
    since: str | None = None
    memory: str | None = None


def state_of(project: Project) -> AutoMode:
    if (given := consent.consent_of(project)) is None:
        return AutoMode(project.root, False)
    return AutoMode(project.root, True, given.since, memory_folder.of(project, given))


def turn_on(library: Library, project: Project, named_memory: str | None = None, was: str = "") -> AutoMode:
    """`was` is the project's former path, whose records it takes over."""
    if named_memory is not None:
        named_memory = os.path.abspath(os.path.expanduser(named_memory))
        if not os.path.isdir(named_memory):
            raise BookwheelError(f"There is no folder at {named_memory}.", "Give the folder that holds MEMORY.md.")
    if was:
        _take_over(library, project, was)
    before = consent.consent_of(project)
    consent.grant(project, _user(), named_memory or (before.memory if before else None))
    with library.writing() as session:
        hook_copies.renew_all(session, project.root)
    if (mode := state_of(project)).memory:
        with memory.opened(project) as index:
            index.refresh(mode.memory, seconds=60)
    return mode


def turn_off(project: Project) -> AutoMode:
    consent.revoke(project)
    return state_of(project)


def around(library: Library, typed: str) -> Project:
    """The project of a folder that the user has named."""
    if not os.path.isdir(folder := os.path.expanduser(typed)):
        raise BookwheelError(f"There is no folder at {folder}.", "Give the project's folder.")
    return library.project(folder)


def known(library: Library) -> list[Project]:
    roots = {row.project for row in library.db.rows(select(Event.project).where(Event.project != "").distinct())}
    return [library.project_at(root) for root in sorted(roots.union(consent.consenting_roots(str(library.home.root))))]


def funnel(library: Library, projects: list[Project]) -> dict[str, int]:
    times = Counter(sessions=sum(map(digest.sessions, projects)))
    for row in library.db.rows(
        select(Event.kind, Event.times).where(Event.project.in_([each.root for each in projects]))
    ):
        times[row.kind] += row.times
    return {step: times[step] for step in FUNNEL}


def _take_over(library: Library, project: Project, was: str) -> None:
    """After a move, or on another machine, bring along the records and manuals of the path that it had."""
    old = os.path.abspath(os.path.expanduser(was))
    if old not in (others := [each.root for each in known(library) if each.root != project.root]):
        raise unknown("other project at", old, others, "Give its full former path.")
    with library.writing() as session:
        # What the project has recorded under its new path is newer, and stands.
        for table in (NotebookRow, Scouting, Event, Demand, Offer):
            session.execute(
                update(table).prefix_with("OR IGNORE").where(table.project == old).values(project=project.root)
            )
            session.execute(delete(table).where(table.project == old))
        for manual in session.scalars(select(Book).where(Book.is_manual)):
            if manual.source.startswith(old + os.sep):
                manual.source = project.root + manual.source.removeprefix(old)
        hook_copies.renew_all(session, project.root, old)
    consent.revoke(library.project_at(old))


def erase(library: Library, project: Project) -> None:
    """Everything that a throwaway project has left in the library."""
    with library.writing() as session:
        asked = session.scalars(select(Demand.gap_id).where(Demand.project == project.root)).all()
        for table in (NotebookRow, Scouting, Event, Demand):
            session.execute(delete(table).where(table.project == project.root))
        session.execute(delete(Offer).where(Offer.project == project.root, Offer.state == OfferState.PENDING))
        session.execute(delete(Gap).where(Gap.id.in_(asked), Gap.id.not_in(select(Demand.gap_id))))
    activity.clear(library, project)
    shutil.rmtree(project.path(), ignore_errors=True)


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return "unnamed"
