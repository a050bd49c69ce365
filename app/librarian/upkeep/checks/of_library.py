"""Checks of the library itself."""

import os
import time
from collections.abc import Iterator

from bookwheel.app.librarian.books import holdings, indexing, storage
from bookwheel.app.librarian.imports import jobs, rereading
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogues, publishing
from bookwheel.app.librarian.meaning import switch
from bookwheel.app.librarian.upkeep import resuming, routine
from bookwheel.app.librarian.upkeep.checks.result import Health, Result
from bookwheel.shelves import log
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.states import SET_ASIDE, JobState
from bookwheel.shelves.text import counted

_RECENT_SECONDS = 7 * 86400


def check_records(library: Library, project: Project) -> Iterator[Result]:
    library.db.check()
    routine.tend(library)
    resuming.mend_hook_copies(library, project)
    owned = holdings.owned(library).values()
    yield Health.OK, f"{counted(len(owned), 'book')} in {library.home.root}", ""
    if unrecorded := storage.unrecorded(library):
        yield Health.NOTE, f"No record knows of {counted(len(unrecorded), 'original')}.", "`bookwheel doctor --mend`"
    if outdated := rereading.count_outdated(library):
        yield Health.NOTE, f"A better reader has come for {counted(outdated, 'book')}.", "`bookwheel reread`"
    for book in owned:
        if not holdings.original(library, book).exists():
            yield Health.NOTE, f"The copy of {book.book} is gone; its text is still here.", "Add its file again."
        if book.problem:
            yield (
                Health.NOTE,
                f"{book.book} may be out of date. {book.problem}",
                f"`bookwheel replace {book.book} FILE`",
            )


def check_index(library: Library, _project: Project) -> Iterator[Result]:
    """Looking at it mends it."""
    notes = indexing.searchable(library).notes
    yield from ((Health.NOTE, note, "Wait for the import to end.") for note in notes)
    if not notes:
        yield (
            Health.OK,
            f"{counted(sum(book.pages for book in holdings.owned(library).values()), 'page')} searchable",
            "",
        )


def check_meaning(library: Library, _project: Project) -> Iterator[Result]:
    if (status := switch.check(library)).state != switch.State.OFF:
        health = {switch.State.READY: Health.OK, switch.State.EMBEDDING: Health.NOTE}.get(status.state, Health.BROKEN)
        yield health, str(status), "Once that is mended: `bookwheel meaning on`" if status.problem else ""


def check_log(library: Library, _project: Project) -> Iterator[Result]:
    path = log.path_in(library.home.root)
    if os.path.exists(path) and os.path.getsize(path) and time.time() - os.path.getmtime(path) < _RECENT_SECONDS:
        yield (
            Health.NOTE,
            f"Something has failed this week: {log.latest(library.home.root) or 'a runner'}",
            f"See {path}",
        )
    else:
        yield Health.OK, f"no failure this week in {path}", ""


def check_jobs(library: Library, _project: Project) -> Iterator[Result]:
    states = [report.status for report in jobs.reports(library)]
    if stalled := jobs.count_unclaimed(library):
        yield Health.BROKEN, f"{counted(stalled, 'job')} left unfinished.", "`bookwheel job resume`"
    if troubled := sum(state in (JobState.FAILED, *SET_ASIDE) for state in states):
        yield Health.NOTE, f"{counted(troubled, 'job')} failed or set aside.", "`bookwheel job list`"
    if not stalled and not troubled:
        yield Health.OK, "none stalled or failed", ""


def check_catalogues(library: Library, _project: Project) -> Iterator[Result]:
    for status in catalogues.statuses(library):
        if status.error:
            yield Health.BROKEN, f"{status.catalogue}: {status.error}", f"`bookwheel market refresh {status.catalogue}`"
        else:
            yield Health.OK, f"{status.catalogue}: {counted(status.listings, 'listing')}", ""
    if waiting := publishing.drafts(library):
        yield (
            Health.NOTE,
            f"{counted(len(waiting), 'draft listing')} that nobody can see yet.",
            "`bookwheel market approve`",
        )
