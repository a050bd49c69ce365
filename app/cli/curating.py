"""Shelves, contracts and gaps."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app import librarian
from bookwheel.app.cli import output
from bookwheel.app.cli.common import BookId, BookIds, Everything, group, library, project
from bookwheel.app.cli.output import Json
from bookwheel.shelves.states import GapState
from bookwheel.shelves.text import counted

if TYPE_CHECKING:
    from bookwheel.app.librarian.contracts import ContractBook
    from bookwheel.app.librarian.gaps import GapReport
    from bookwheel.app.librarian.shelving import ShelfView

commands = typer.Typer()
shelves = group(commands, "shelf", "Named, ordered sets of books.")
contract = group(commands, "contract", "This project's checked-in list of trusted books.")
gaps = group(commands, "gap", "Topics and titles that nobody could supply.")


def _show_shelf(shelf: "ShelfView", as_json: bool) -> None:
    books = (f"{position:>3} {book}" for position, book in enumerate(shelf.books, 1))
    output.show(
        as_json, shelf, [f"{shelf.name}: {counted(len(shelf.books), 'book')}. {shelf.description}".strip(), *books]
    )


@shelves.command("list")
def list_shelves(as_json: Json = False) -> None:
    """List the shelves and their books."""
    found = librarian.shelving.shelves(library())
    rows = ((each.shelf, each.name, each.description, ", ".join(each.books)) for each in found)
    output.table(as_json, found, "Shelf,Name,Description,Books", rows, "No shelves. Try `bookwheel shelf create NAME`.")


@shelves.command()
def create(name: str, description: str = "", as_json: Json = False) -> None:
    """Make an empty shelf."""
    _show_shelf(librarian.shelving.create(library(), name, description), as_json)


@shelves.command()
def rename(shelf: str, name: str, as_json: Json = False) -> None:
    """Give a shelf another name."""
    _show_shelf(librarian.shelving.edit(library(), shelf, name=name), as_json)


@shelves.command()
def describe(shelf: str, description: str, as_json: Json = False) -> None:
    """Say what a shelf is for."""
    _show_shelf(librarian.shelving.edit(library(), shelf, description=description), as_json)


@shelves.command()
def add(shelf: str, books: BookIds, as_json: Json = False) -> None:
    """Put books at the end of a shelf."""
    _show_shelf(librarian.shelving.add_books(library(), shelf, books), as_json)


@shelves.command()
def remove(shelf: str, books: BookIds, as_json: Json = False) -> None:
    """Take books off a shelf."""
    _show_shelf(librarian.shelving.take_books(library(), shelf, books), as_json)


@shelves.command()
def move(shelf: str, book: BookId, position: int, as_json: Json = False) -> None:
    """Move a book along its shelf. The first position is 1."""
    _show_shelf(librarian.shelving.move_book(library(), shelf, book, position), as_json)


@shelves.command()
def delete(shelf: str, as_json: Json = False) -> None:
    """Delete a shelf. Its books stay in the library."""
    deleted = librarian.shelving.remove(library(), shelf)
    output.show(as_json, deleted, f"Deleted {deleted.name}.")


def _show_contract(listed: list["ContractBook"], as_json: bool) -> None:
    rows = ((each.book, each.status, each.offer, each.note) for each in listed)
    output.table(as_json, listed, "Book,Status,Offer,Note", rows, "The contract lists no book.")


@contract.command()
def make(
    shelf: Annotated[str, typer.Option(help="From this shelf, and not the notebook's hits.")] = "",
    as_json: Json = False,
) -> None:
    """Write bookwheel.shelf at the top of this project, or add to it."""
    _show_contract(librarian.contracts.make(library(), project(), shelf), as_json)
    output.warn("They are in bookwheel.shelf. Commit it to share it.")


@contract.command()
def check(as_json: Json = False) -> None:
    """Show which of its books you lack, and raise offers for them. Downloads nothing."""
    _show_contract(librarian.contracts.check(library(), project()), as_json)


def _show_gaps(reports: list["GapReport"], as_json: bool) -> None:
    rows = (
        (
            each.gap,
            each.title or each.topic,
            each.state,
            each.demand,
            len(each.projects),
            ", ".join(each.books + each.listings),
        )
        for each in reports
    )
    output.table(as_json, reports, "Gap,Wanted,State,Asked,Projects,Now covered by", rows, "There are no open gaps.")


@gaps.command("list")
def list_gaps(everything: Everything = False, as_json: Json = False) -> None:
    """List the gaps, the most wanted first."""
    _show_gaps(librarian.gaps.ranked(library(), include_closed=everything), as_json)


@gaps.command()
def report(
    topic: str, title: Annotated[str, typer.Option(help="A particular book.")] = "", as_json: Json = False
) -> None:
    """Record a gap for this project."""
    _show_gaps([librarian.gaps.report(library(), project(), topic, title)], as_json)


@gaps.command()
def dismiss(gap: str, as_json: Json = False) -> None:
    """Close a gap that is not worth filling."""
    _show_gaps([librarian.gaps.close(library(), gap, GapState.DISMISSED)], as_json)


@gaps.command()
def resolve(gap: str, as_json: Json = False) -> None:
    """Close a gap that has been filled."""
    _show_gaps([librarian.gaps.close(library(), gap, GapState.RESOLVED)], as_json)


@gaps.command()
def export(file: Path, as_json: Json = False) -> None:
    """Write the open gaps to a file, for whoever publishes your team's catalogue."""
    _show_gaps(librarian.gaps.export(library(), file), as_json)


@gaps.command("import")
def import_file(file: Path, as_json: Json = False) -> None:
    """Count a teammate's exported gaps with your own."""
    _show_gaps(librarian.gaps.import_file(library(), file), as_json)
