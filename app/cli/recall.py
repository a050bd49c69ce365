"""Auditing the memory hook."""

from pathlib import Path
from typing import Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import group, project
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import counted

commands = typer.Typer()
recall = group(commands, "recall", "Measure this project's memory hook, on its silences too.")
Size = Annotated[int, typer.Option(min=1, help="How many decisions.")]


@recall.command()
def sample(size: Size = 40, as_json: Json = False) -> None:
    """Draw unlabelled activations and silences, equally from first and later prompts."""
    from bookwheel.app.librarian.projects import recall

    cases = recall.sample(project(), size)
    rows = ((case.decision, case.position, ", ".join(case.all_named) or "(silent)", case.prompt) for case in cases)
    output.table(as_json, cases, "Decision,Position,Named,Prompt", rows, "No decision is waiting for a label.")


@recall.command()
def label(
    decision: str, needs: Annotated[list[str] | None, typer.Argument(metavar="FILE...")] = None, as_json: Json = False
) -> None:
    """Say which memory files a prompt needed. Name none if it needed none."""
    from bookwheel.app.librarian.projects import recall

    recall.label(project(), {decision: needs or []})
    output.show(as_json, {"labelled": 1}, "Labelled.")


@recall.command()
def export(file: Path, size: Size = 40, as_json: Json = False) -> None:
    """Write a sample, with the memory as it then was, for a model to judge. It holds your prompts."""
    from bookwheel.app.librarian.projects import recall

    count = recall.export(project(), file, size)
    output.show(
        as_json, {"exported": count}, f"Wrote {counted(count, 'case')}. Have them judged, then `recall import`."
    )


@recall.command("import")
def import_labels(file: Path, as_json: Json = False) -> None:
    """Take the labels from a judged export."""
    from bookwheel.app.librarian.projects import recall

    count = recall.import_labels(project(), file)
    output.show(as_json, {"labelled": count}, f"Took {counted(count, 'label')}.")


@recall.command()
def report(as_json: Json = False) -> None:
    """Report precision and missed needs by position, with 95% intervals, and each regime's share."""
    from bookwheel.app.librarian.projects import recall_rates

    found = recall_rates.report(project())
    output.show(as_json, found, found.lines())


@recall.command()
def replay(as_json: Json = False) -> None:
    """Compare the matcher's settings on the labelled prompts."""
    from bookwheel.app.librarian.projects import recall_rates

    found = recall_rates.replay(project())
    if not any(each.needs_named.total for each in found):
        return output.show(as_json, found, "No prompt is labelled as needing a file. Start with `recall sample`.")
    rows = ((each.setting + " (in use)" * each.is_in_use, *each.precision.values(), each.needs_named) for each in found)
    return output.table(as_json, found, "Setting,Precision first,Precision later,Needs named", rows, "")


@recall.command()
def use(setting: str, as_json: Json = False) -> None:
    """Adopt one of the settings that replay compares."""
    from bookwheel.app.librarian.projects import recall_rates

    recall_rates.adopt(project(), setting)
    output.show(as_json, {"setting": setting}, f"This project now uses {setting}.")


@recall.command()
def clear(as_json: Json = False) -> None:
    """Delete this project's logged prompts and their labels."""
    from bookwheel.app.librarian.projects import recall

    recall.clear(project())
    output.show(as_json, {"cleared": True}, "Cleared.")
