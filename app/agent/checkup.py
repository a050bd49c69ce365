"""Whether what was registered with a client reaches its model in one project."""

import os
from dataclasses import dataclass

from bookwheel.app.agent import clients, commands, directive, probes, wiring
from bookwheel.app.agent.clients import Client
from bookwheel.app.agent.obstacles import claude_code, codex, gemini
from bookwheel.app.agent.obstacles.obstacle import Obstacle
from bookwheel.app.agent.settings.registration import Registration
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import last_runs
from bookwheel.shelves.project.consent import consent_of
from bookwheel.shelves.project.location import Project

_OBSTACLES = {"claude-code": claude_code.find, "codex": codex.find, "gemini": gemini.find}


@dataclass(frozen=True)
class Checkup:
    tools: list[str]
    obstacles: list[Obstacle]
    last_runs: dict[str, float | None]
    """When the client itself last ran each part here, which no probe can show. Empty while Auto Mode is off."""


def may_be_set_up(client: Client) -> bool:
    """Whether its settings name Bookwheel at all. If not, they need not even be well formed."""
    paths = {client.hooks_file, client.servers_file}
    return any(path.is_file() and clients.SERVER_NAME.encode() in path.read_bytes() for path in paths)


def examine(client: Client, project: Project) -> Checkup | None:
    """None if the client was never set up. A registration that does not work is an error."""
    if not may_be_set_up(client):
        return None
    found = wiring.registration(client)
    if not found.hooks and not found.server:
        return None
    tools = _probe(client, found, project)
    obstacles = list(find(client, found, project)) if (find := _OBSTACLES.get(client.name)) else []
    parts = {f"{hook} hook": hook for hook in client.events}
    if commands.CLIENT_VARIABLE in (found.server or {})["env"]:
        parts["server"] = "server"
    runs = {name: last_runs.latest(project, client.name, part) for name, part in parts.items()}
    return Checkup(tools, obstacles, runs if consent_of(project) else {})


def _probe(client: Client, found: Registration, project: Project) -> list[str]:
    fix = f"Run `bookwheel setup {client.name}`."
    if found.server is None or len(found.hooks) < len(client.events) or not all(map(os.path.exists, client.texts)):
        raise BookwheelError("Part of the wiring is missing.", fix)
    if found.server.get("env", {}).get("BOOKWHEEL_HOME") != project.home:
        raise BookwheelError("It is wired to another library.", fix)
    if not all(argument in found.server.get("args", ()) for argument in client.server_arguments):
        raise BookwheelError("The server is not told which project is open.", fix)
    shown = [probes.hook(hook.handler, event, project.checkout, fix) for event, hook in found.hooks.items()]
    if consent_of(project) and not any(directive.MARKER in each for each in shown):
        raise BookwheelError("The session hook ran but showed no notebook.", fix)
    return probes.server(found.server, project.checkout, fix)
