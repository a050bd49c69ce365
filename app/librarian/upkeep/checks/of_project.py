"""Checks of one project, and of whether the library reaches its agents."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bookwheel.app.agent import checkup, clients
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.projects import auto_mode, contracts
from bookwheel.app.librarian.upkeep.checks.result import Health, Result
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.text import counted


def check_consent(_library: Library, project: Project) -> Iterator[Result]:
    if not (mode := auto_mode.state_of(project)).is_on:
        yield Health.NOTE, f"Auto Mode is off for {project.root}, so the hooks say nothing.", "`bookwheel auto on`"
        return
    yield Health.OK, f"Auto Mode on for {project.root} since {mode.since}", ""
    if mode.memory is None:
        yield Health.NOTE, "Claude Code's memory is off, so nothing is recalled.", "`bookwheel auto on --memory DIR`"
    elif not os.path.isdir(mode.memory):
        yield Health.NOTE, f"No memory folder yet at {mode.memory}.", "`bookwheel auto on --memory DIR` names another."


def check_contract(library: Library, project: Project) -> Iterator[Result]:
    listed = contracts.status(library, project)
    if lacking := sum(book.status != "owned" for book in listed):
        yield (
            Health.NOTE,
            f"The library lacks {counted(lacking, 'book')} of the contract.",
            "`bookwheel contract check`",
        )
    elif listed:
        yield Health.OK, f"all {counted(len(listed), 'book')} owned", ""


def check_clients(_library: Library, project: Project) -> Iterator[Result]:
    is_on = auto_mode.state_of(project).is_on
    with ThreadPoolExecutor() as threads:  # Each waits for a server of its own to start.
        results = [result for some in threads.map(partial(_check_client, project), clients.NAMES) for result in some]
    yield from results or [
        (Health.BROKEN if is_on else Health.NOTE, "No agent is connected.", "`bookwheel setup claude-code`")
    ]


def _check_client(project: Project, name: str) -> list[Result]:
    try:
        found = checkup.examine(clients.client(name), project)
    except BookwheelError as error:
        return [(Health.BROKEN, f"{name}: {error.cause}", error.next_step)]
    return list(_results_of(name, found)) if found else []


def _results_of(name: str, found: checkup.Checkup) -> Iterator[Result]:
    for obstacle in found.obstacles:
        yield Health.BROKEN if obstacle.is_silent else Health.NOTE, f"{name}: {obstacle.cause}", obstacle.fix
    if not found.obstacles:
        yield Health.OK, f"{name}: the hooks run, and the server offers {counted(len(found.tools), 'tool')}", ""
    if found.last_runs:
        runs = ", ".join(f"{part} {_when(moment)}" for part, moment in found.last_runs.items())
        if all(found.last_runs.values()):
            yield Health.OK, f"{name} last ran here: {runs}", ""
        else:
            yield Health.NOTE, f"{name} last ran here: {runs}.", "Send it a prompt in this project, and look again."


def _when(moment: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "never"
