"""Topics and titles that nobody could supply."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import Everything, group, library, project, tended
from bookwheel.app.cli.output import Json
from bookwheel.shelves.states import GapState
from bookwheel.shelves.text import counted

if TYPE_CHECKING:
    from bookwheel.app.librarian.market.gaps import GapReport

commands = typer.Typer()
wanted = group(commands, "gap", "Topics and titles that nobody could supply.")


def _show_gaps(reports: list["GapReport"], as_json: bool) -> None:
    rows = (
        (
            each.gap,
            each.title or each.topic,
            each.state,
            each.demand,
            len(each.projects),
            ", ".join(each.books + each.listings),
            ", ".join(each.twins),
        )
        for each in reports
    )
    output.table(
        as_json, reports, "Gap,Wanted,State,Asked,Projects,Now covered by,Same as", rows, "There are no open gaps."
    )


@wanted.command("list")
def list_gaps(everything: Everything = False, as_json: Json = False) -> None:
    """List the gaps, the most wanted first."""
    from bookwheel.app.librarian.meaning import twins

    _show_gaps(twins.ranked(tended(), include_closed=everything), as_json)


@wanted.command()
def report(
    words: Annotated[list[str], typer.Argument(metavar="TOPIC")],
    title: Annotated[str, typer.Option(help="A particular book.")] = "",
    as_json: Json = False,
) -> None:
    """Record a gap for this project."""
    from bookwheel.app.librarian.market import gaps

    _show_gaps([gaps.report(library(), project(), " ".join(words), title)], as_json)


@wanted.command()
def dismiss(gap: str, as_json: Json = False) -> None:
    """Close a gap that is not worth filling."""
    from bookwheel.app.librarian.market import gaps

    _show_gaps([gaps.close(library(), gap, GapState.DISMISSED)], as_json)


@wanted.command()
def resolve(gap: str, as_json: Json = False) -> None:
    """Close a gap that has been filled."""
    from bookwheel.app.librarian.market import gaps

    _show_gaps([gaps.close(library(), gap, GapState.RESOLVED)], as_json)


@wanted.command()
def reopen(gap: str, as_json: Json = False) -> None:
    """Open a closed gap again."""
    from bookwheel.app.librarian.market import gaps

    _show_gaps([gaps.reopen(library(), gap)], as_json)


@wanted.command()
def merge(gap: str, twins: Annotated[list[str], typer.Argument(metavar="TWIN...")], as_json: Json = False) -> None:
    """Count gaps that say the same thing as one."""
    from bookwheel.app.librarian.market import gaps

    _show_gaps([gaps.merge(library(), gap, twins)], as_json)


@wanted.command()
def export(file: Path, as_json: Json = False) -> None:
    """Write the open gaps to a file, for whoever publishes your team's catalogue."""
    from bookwheel.app.librarian.market import gap_files

    exported = gap_files.export(library(), file)
    output.show(as_json, exported, f"Wrote {counted(len(exported), 'gap')} to {file}.")


@wanted.command("import")
def import_file(file: Path, as_json: Json = False) -> None:
    """Count a teammate's exported gaps with your own."""
    from bookwheel.app.librarian.market import gap_files

    _show_gaps(gap_files.import_file(library(), file), as_json)
