"""Shelves, and the contract that a project makes of its books."""

from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import BookId, BookIds, group, library, project, tended
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import counted

if TYPE_CHECKING:
    from bookwheel.app.librarian.books.shelving import ShelfView
    from bookwheel.app.librarian.projects.contracts import ContractBook

commands = typer.Typer()
shelves = group(commands, "shelf", "Named, ordered sets of books.")
contract = group(commands, "contract", "This project's checked-in list of trusted books.")


def _show_shelf(shelf: "ShelfView", as_json: bool) -> None:
    books = (f"{position:>3} {book}" for position, book in enumerate(shelf.books, 1))
    output.show(
        as_json, shelf, [f"{shelf.name}: {counted(len(shelf.books), 'book')}. {shelf.description}".strip(), *books]
    )


@shelves.command("list")
def list_shelves(as_json: Json = False) -> None:
    """List the shelves and their books."""
    from bookwheel.app.librarian.books import shelving

    found = shelving.shelves(library())
    rows = ((each.shelf, each.name, each.description, ", ".join(each.books)) for each in found)
    output.table(as_json, found, "Shelf,Name,Description,Books", rows, "No shelves. Try `bookwheel shelf create NAME`.")


@shelves.command()
def create(name: str, description: str = "", as_json: Json = False) -> None:
    """Make an empty shelf."""
    from bookwheel.app.librarian.books import shelving

    _show_shelf(shelving.create(library(), name, description), as_json)


@shelves.command()
def rename(shelf: str, name: str, as_json: Json = False) -> None:
    """Give a shelf another name."""
    from bookwheel.app.librarian.books import shelving

    _show_shelf(shelving.edit(library(), shelf, name=name), as_json)


@shelves.command()
def describe(shelf: str, description: str, as_json: Json = False) -> None:
    """Say what a shelf is for."""
    from bookwheel.app.librarian.books import shelving

    _show_shelf(shelving.edit(library(), shelf, description=description), as_json)


@shelves.command()
def add(shelf: str, books: BookIds, as_json: Json = False) -> None:
    """Put books at the end of a shelf."""
    from bookwheel.app.librarian.books import shelving

    _show_shelf(shelving.add_books(library(), shelf, books), as_json)


@shelves.command()
def remove(shelf: str, books: BookIds, as_json: Json = False) -> None:
    """Take books off a shelf."""
    from bookwheel.app.librarian.books import shelving

    _show_shelf(shelving.take_books(library(), shelf, books), as_json)


@shelves.command()
def move(shelf: str, book: BookId, position: int, as_json: Json = False) -> None:
    """Move a book along its shelf. The first position is 1."""
    from bookwheel.app.librarian.books import shelving

    _show_shelf(shelving.move_book(library(), shelf, book, position), as_json)


@shelves.command()
def delete(shelf: str, as_json: Json = False) -> None:
    """Delete a shelf. Its books stay in the library."""
    from bookwheel.app.librarian.books import shelving

    deleted = shelving.remove(library(), shelf)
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
    from bookwheel.app.librarian.projects import contracts

    _show_contract(contracts.make(tended(), project(), shelf), as_json)
    output.warn("They are in bookwheel.shelf. Commit it to share it.")


@contract.command()
def check(as_json: Json = False) -> None:
    """Show which of its books you lack, and raise offers for them. Downloads nothing."""
    from bookwheel.app.librarian.projects import contracts

    _show_contract(contracts.check(tended(), project()), as_json)
