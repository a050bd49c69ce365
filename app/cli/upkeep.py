"""Checking the library, and keeping it safe."""

from pathlib import Path

import typer

from bookwheel.app import librarian
from bookwheel.app.cli import output
from bookwheel.app.cli.common import library, project
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import counted

commands = typer.Typer()


@commands.command()
def doctor(as_json: Json = False) -> None:
    """Check the library, and run the hooks and server as the client would. Exits 1 if anything is broken."""
    findings = librarian.doctor.examine(library(), project())
    rows = ((each.check, each.health, f"{each.detail} {each.fix}") for each in findings)
    output.table(as_json, findings, "Check,Health,Detail", rows, "")
    raise typer.Exit(any(each.health == librarian.doctor.Health.BROKEN for each in findings))


@commands.command()
def backup(file: Path, as_json: Json = False) -> None:
    """Write the whole library to one zip file."""
    archive = librarian.backups.back_up(library(), file)
    output.show(as_json, archive, f"Wrote {counted(archive.books, 'book')} and all records to {archive.path}.")


@commands.command()
def restore(file: Path, as_json: Json = False) -> None:
    """Unpack a backup into a library that is still empty."""
    from bookwheel.shelves.home import Home

    archive = librarian.backups.restore(Home.of_user(), file)
    output.show(as_json, archive, f"Restored {counted(archive.books, 'book')} to {archive.path}.")
