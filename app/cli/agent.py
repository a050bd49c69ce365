"""Connecting an agent, and proving that it consults the library."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import group, library, project, tended
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import decode

if TYPE_CHECKING:
    from bookwheel.app.librarian.projects.auto_mode import AutoMode

commands = typer.Typer()
auto = group(commands, "auto", "Auto Mode: your consent for the hooks to speak in this project.")
audit = group(commands, "audit", "Check on tool calls and files whether the agent consults the library.")


@commands.command()
def setup(
    client: Annotated[str, typer.Argument(help="claude-code, codex, gemini or cursor.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take out what setup put in.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes and make none.")] = False,
    as_json: Json = False,
) -> None:
    """Register the hooks and tools with an agent client. Your other settings are kept."""
    from bookwheel.app.agent import clients, wiring

    changes = wiring.set_up(client, library().home.root, undo=undo, dry_run=dry_run)
    lines = [f"{'would be ' * dry_run}{each.action}: {each.path}\n{each.diff}".strip() for each in changes]
    steps = [clients.client(client).trust_step, "Run `bookwheel auto on` in each project that should use the library."]
    steps = [] if undo or dry_run else list(filter(None, steps))
    output.show(as_json, changes, (lines or ["Nothing needed changing."]) + steps)
    if as_json:
        output.warn(*steps)


def _show_mode(mode: "AutoMode", as_json: bool) -> None:
    memory = f" Memory files are read from {mode.memory}." if mode.memory else ""
    output.show(as_json, mode, f"Auto Mode is {'on' if mode.is_on else 'off'} for {mode.project}.{memory}")


@auto.command()
def on(
    memory: Annotated[str | None, typer.Option(metavar="DIR", help="The memory folder, if not Claude Code's.")] = None,
    was: Annotated[str, typer.Option(metavar="DIR", help="Its former path: the notebook and manuals come along.")] = "",
    as_json: Json = False,
) -> None:
    """Show the notebook when a session starts here, and point at memory files that a prompt needs."""
    from bookwheel.app.agent import checkup, clients
    from bookwheel.app.librarian.projects import auto_mode

    _show_mode(auto_mode.turn_on(library(), project(), memory, was), as_json)
    if not any(checkup.may_be_set_up(clients.client(name)) for name in clients.NAMES):
        output.warn(f"No agent is connected yet: run `bookwheel setup` with one of {', '.join(clients.NAMES)}.")


@auto.command()
def off(as_json: Json = False) -> None:
    """Silence the hooks in this project."""
    from bookwheel.app.librarian.projects import auto_mode

    _show_mode(auto_mode.turn_off(project()), as_json)


@commands.command()
def notebook(
    forget: Annotated[str, typer.Option(metavar="TOPIC", help="Forget this row first.")] = "", as_json: Json = False
) -> None:
    """Show what this project has asked the library, and what came of it."""
    from bookwheel.app.librarian.projects import notebooks

    if forget:
        notebooks.forget(library(), project(), forget)
    found = notebooks.rows(tended(), project())
    rows = ((row.topic, row.outcome, ", ".join(row.books), (row.expires or "")[:10]) for row in found)
    output.table(
        as_json, found, "Topic,Outcome,Books,Expires", rows, "The notebook is empty. It fills as the agent asks."
    )


@commands.command()
def stats(
    here: Annotated[bool, typer.Option("--here", help="This project only.")] = False, as_json: Json = False
) -> None:
    """Show the funnel from sessions to contracts, from local records."""
    from bookwheel.app.librarian.projects import auto_mode

    funnel = auto_mode.funnel(library(), [project()] if here else auto_mode.known(library()))
    output.table(as_json, funnel, "Step,Count", funnel.items(), "")


@audit.command()
def grade(transcript: Path, as_json: Json = False) -> None:
    """Grade one Claude Code transcript against this project's notebook."""
    from bookwheel.app.librarian.projects import audits

    graded = audits.grade(project(), transcript)
    facts = {
        "hook text arrived": graded.hook_arrived,
        "library consulted": graded.consulted,
        "row written": graded.row_written,
    }
    lines = [f"{name}: {'yes' if is_so else 'no'}" for name, is_so in facts.items()]
    output.show(as_json, graded, [*lines, f"calls: {', '.join(graded.calls) or 'none'}"])


@audit.command()
def trials(
    qualifying: Annotated[Path | None, typer.Option(help="Tasks that should consult the library, one a line.")] = None,
    trivial: Annotated[Path | None, typer.Option(help="Tasks that should not.")] = None,
    as_json: Json = False,
) -> None:
    """Run tasks through headless Claude Code and report the trigger rate. This spends your tokens."""
    from bookwheel.app.librarian.projects import audits

    def tasks(file: Path | None, default: tuple[str, ...]) -> list[str]:
        return [line.strip() for line in (decode(file.read_bytes()).splitlines() if file else default) if line.strip()]

    result = audits.trials(library(), tasks(qualifying, audits.QUALIFYING), tasks(trivial, audits.TRIVIAL), output.warn)
    lines = [f"consulted on qualifying tasks: {result.qualifying}", f"consulted on trivial tasks: {result.trivial}"]
    output.show(as_json, result, [*lines, f"row written when consulted: {result.rows_written}"])
