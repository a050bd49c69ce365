"""What many commands share."""

import atexit
from collections.abc import Collection, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.shelves.home import Home
from bookwheel.shelves.states import ENDED_WELL, SET_ASIDE
from bookwheel.shelves.text import counted

if TYPE_CHECKING:
    from bookwheel.app.librarian.imports.jobs import JobReport
    from bookwheel.app.librarian.library import Library
    from bookwheel.ingest.workers import Workers
    from bookwheel.shelves.project.location import Project


def _complete_book(incomplete: str) -> list[str]:
    from bookwheel.app.librarian.books import holdings

    return [book for book in holdings.owned(library()) if book.startswith(incomplete)]


BookId = Annotated[str, typer.Argument(metavar="BOOK", autocompletion=_complete_book)]
BookIds = Annotated[list[str], typer.Argument(metavar="BOOK...", autocompletion=_complete_book)]
Everything = Annotated[bool, typer.Option("--all", help="The closed ones too.")]


def group(parent: typer.Typer, name: str, help: str) -> typer.Typer:
    def explain(context: typer.Context) -> None:
        if context.invoked_subcommand is None:
            output.warn(context.get_help())
            raise typer.Exit(2)

    commands = typer.Typer(help=help, rich_markup_mode=None, callback=explain, invoke_without_command=True)
    parent.add_typer(commands, name=name)
    return commands


@cache
def library() -> "Library":
    from bookwheel.app.librarian.library import Library

    opened = Library(Home.of_user())
    atexit.register(opened.close)
    return opened


def tended() -> "Library":
    """The library after its upkeep, for a command whose answer depends on manuals, expiries or gaps."""
    from bookwheel.app.librarian.upkeep import routine

    routine.tend(library())
    return library()


def project() -> "Project":
    return library().project()


def run_jobs(ids: Collection[int] | None, workers: "Workers[int] | None" = None) -> list["JobReport"]:
    """Ctrl-C cancels them, so that they are not taken up later as if a crash had stopped them."""
    from bookwheel.app.librarian.imports import jobs, runner

    try:
        with output.progress_bar() as watcher:
            return runner.run(library(), ids, watcher, workers)
    except KeyboardInterrupt:
        jobs.cancel_unclaimed(library(), ids or ())
        output.warn("Stopped. The books that were finished are kept.")
        raise


def report_jobs(reports: Sequence["JobReport"], as_json: bool) -> None:
    """Exits with status 1 unless every book is in the library."""
    from bookwheel.app.librarian.imports.jobs import CANCELLED

    told = [each for each in reports if each.reason != CANCELLED]
    rows = [(each.status, each.book, each.title or each.source) for each in told]
    if_none = "Nothing was added." if reports else "There was nothing to do."
    output.table(as_json, reports, "Status,Book,Title", rows, if_none)
    if cancelled := len(reports) - len(told):
        output.warn(f"Cancelled: {counted(cancelled, 'file')}.")
    for each in told:
        output.warn(*(f"{each.source}: {line}" for line in [*each.warnings, each.reason] if line))
        if each.status in SET_ASIDE:
            output.warn(
                f"  ordered: {each.expected}",
                f"  found:   {each.found}",
                f"  If it is right: bookwheel job overrule {each.job}",
            )
    if failed := sum(each.status not in ENDED_WELL for each in reports):
        if len(reports) > 1:
            output.warn(f"{failed} of {counted(len(reports), 'file')} could not be added.")
        raise typer.Exit(1)
