"""Named checks of the library and of the agent's wiring, each with its fix."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import text

from bookwheel.app.agent import clients, directive, probes, wiring
from bookwheel.app.librarian import (
    books,
    catalogues,
    contracts,
    holdings,
    jobs,
    notebook,
    projects,
    publishing,
    searchable,
)
from bookwheel.app.librarian.library import Library
from bookwheel.shelves.errors import BookwheelError, explain
from bookwheel.shelves.files import read_lines
from bookwheel.shelves.project.place import HOOK_LOG, Project
from bookwheel.shelves.states import SET_ASIDE, JobState
from bookwheel.shelves.text import counted


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"
    BROKEN = "broken"


@dataclass(frozen=True)
class Finding:
    check: str
    health: Health
    detail: str
    fix: str = ""


Result = tuple[Health, str, str]
Check = Callable[[Library, Project], Iterator[Result]]


def examine(library: Library, project: Project) -> list[Finding]:
    checks: dict[str, Check] = {
        "records": _records,
        "index": _index,
        "jobs": _jobs,
        "catalogues": _catalogues,
        "consent": _consent,
        "contract": _contract,
        "clients": _clients,
    }
    findings = []
    for name, check in checks.items():
        try:
            findings += [Finding(name, *result) for result in check(library, project)]
        except (BookwheelError, OSError) as error:
            findings.append(Finding(name, Health.BROKEN, explain(error).cause, explain(error).next_step))
    return findings


def _records(library: Library, _project: Project) -> Iterator[Result]:
    if (verdict := library.db.rows(text("PRAGMA quick_check(1)"))[0][0]) != "ok":
        raise BookwheelError(f"The database is damaged: {verdict}.", "Restore a backup with `bookwheel restore`.")
    owned = holdings.owned(library).values()
    yield Health.OK, f"{counted(len(owned), 'book')} in {library.home.root}", ""
    for book in owned:
        if not books.original(library, book).exists():
            yield Health.NOTE, f"The copy of {book.book} is gone; its text is still here.", "Add its file again."
        if book.stamp and not os.path.exists(book.source):
            yield Health.NOTE, f"The file of the manual {book.book} is gone.", f"`bookwheel replace {book.book} FILE`"


def _index(library: Library, _project: Project) -> Iterator[Result]:
    """Looking at it mends it."""
    stock = searchable.stock(library)
    yield Health.OK, f"{counted(stock.snapshot.size, 'page')} searchable", ""
    yield from ((Health.NOTE, note, "Wait for the import to end.") for note in stock.notes)


def _jobs(library: Library, _project: Project) -> Iterator[Result]:
    states = [report.status for report in jobs.reports(library)]
    if stalled := jobs.count_unclaimed(library):
        yield Health.BROKEN, f"{counted(stalled, 'job')} left unfinished.", "`bookwheel job resume`"
    if troubled := sum(state in (JobState.FAILED, *SET_ASIDE) for state in states):
        yield Health.NOTE, f"{counted(troubled, 'job')} failed or set aside.", "`bookwheel job list`"
    if not stalled and not troubled:
        yield Health.OK, "none stalled or failed", ""


def _catalogues(library: Library, _project: Project) -> Iterator[Result]:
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


def _consent(library: Library, project: Project) -> Iterator[Result]:
    if not (mode := projects.auto_mode(project)).is_on:
        yield Health.NOTE, f"Auto Mode is off for {project.root}, so the hooks say nothing.", "`bookwheel auto on`"
        return
    notebook.publish(library, project)
    yield Health.OK, f"Auto Mode on for {project.root} since {mode.since}", ""
    if not os.path.isdir(mode.memory or ""):
        yield Health.NOTE, f"No memory folder yet at {mode.memory}.", "`bookwheel auto on --memory DIR` names another."


def _contract(library: Library, project: Project) -> Iterator[Result]:
    listed = contracts.status(library, project)
    if lacking := sum(book.status != "owned" for book in listed):
        yield (
            Health.NOTE,
            f"The library lacks {counted(lacking, 'book')} of the contract.",
            "`bookwheel contract check`",
        )
    elif listed:
        yield Health.OK, f"all {counted(len(listed), 'book')} owned", ""


def _clients(library: Library, project: Project) -> Iterator[Result]:
    is_on, results = projects.auto_mode(project).is_on, []
    for name in clients.NAMES:
        try:
            results += _client(clients.client(name), project, is_on=is_on)
        except BookwheelError as error:
            results.append((Health.BROKEN, f"{name}: {error.cause}", error.next_step))
    yield from results or [
        (Health.BROKEN if is_on else Health.NOTE, "No agent is connected.", "`bookwheel setup claude-code`")
    ]
    log = str(library.home.root / HOOK_LOG)
    if (failures := read_lines(log)) and time.time() - os.path.getmtime(log) < 7 * 86400:
        yield Health.NOTE, f"A hook failed at {failures[-1]}", f"See {log}."


def _client(client: clients.Client, project: Project, *, is_on: bool) -> list[Result]:
    paths = {client.hooks_file, client.servers_file}
    if not any(path.is_file() and clients.SERVER_NAME.encode() in path.read_bytes() for path in paths):
        return []
    found, fix = wiring.registration(client), f"Run `bookwheel setup {client.name}`."
    if not found.hooks and not found.server:
        return []
    if found.server is None or len(found.hooks) < len(client.events) or not all(map(os.path.exists, client.texts)):
        raise BookwheelError("Part of the wiring is missing.", fix)
    if found.are_hooks_disabled:
        raise BookwheelError("All hooks are turned off.", f"Remove disableAllHooks from {client.hooks_file}.")
    if found.server.get("env", {}).get("BOOKWHEEL_HOME") != project.home:
        raise BookwheelError("It is wired to another library.", fix)
    shown = [probes.hook(command, event, project.checkout, fix) for event, command in found.hooks.items()]
    if is_on and not any(directive.MARKER in each for each in shown):
        raise BookwheelError("The session hook ran but showed no notebook.", fix)
    tools = probes.server(found.server, project.checkout, fix)
    return [(Health.OK, f"{client.name}: the hooks run, and the server offers {counted(len(tools), 'tool')}", "")]
