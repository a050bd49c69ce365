"""The marketplace's catalogues and listings."""

import os
import sys
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app.cli import output, publishing, subscribing
from bookwheel.app.cli.common import group, library, project
from bookwheel.app.cli.offers import finish
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import counted, sized, with_edition

if TYPE_CHECKING:
    from bookwheel.app.librarian.market.catalogues import CatalogueStatus
    from bookwheel.app.librarian.market.listings import ListingCard
    from bookwheel.app.librarian.projects.suggestions import Suggestion

commands = typer.Typer()
market = group(commands, "market", "Catalogues: browse them, get books from them, publish your own.")
market.add_typer(subscribing.commands)
market.add_typer(publishing.commands)


def _show_listings(cards: list["ListingCard"], as_json: bool) -> None:
    rows = (
        (
            *(card.listing, card.title_and_edition, ", ".join(card.authors)),
            *("owned" if card.owned_as else card.terms, sized(card.size), card.attribution or card.licence),
        )
        for card in cards
    )
    output.table(as_json, cards, "Listing,Title,Authors,Price,Size,Rights", rows, "No listings.")


def _show_catalogues(statuses: list["CatalogueStatus"], as_json: bool) -> None:
    rows = (
        (each.catalogue, each.location, f"{each.listings}{'' if each.is_whole else '+'}", each.error)
        for each in statuses
    )
    output.table(
        as_json,
        statuses,
        "Catalogue,Location,Listings,Problem",
        rows,
        "No catalogues. See `bookwheel market add --help`.",
    )


@commands.command()
def suggest(as_json: Json = False) -> None:
    """List the books and listings for this project's dependencies, in its versions.

    It reads pyproject.toml, requirements.txt, package.json, Cargo.toml and go.mod.
    """
    from bookwheel.app.librarian.projects import suggestions

    found = suggestions.for_project(library(), project())
    rows = (
        (
            *(each.book or (each.listing and each.listing.listing), with_edition(each.title, each.edition)),
            *(each.dependency, each.listing.terms if each.listing and not each.book else "owned", each.note),
        )
        for each in found
    )
    nothing = "Nothing in the library or the market is for this project. `bookwheel market add devdocs` adds much."
    output.warn(*suggestions.notes(library(), project()))
    output.table(as_json, list(map(_as_listing, found)), "Id,Title,Dependency,Price,Note", rows, nothing)


def _as_listing(suggestion: "Suggestion") -> dict[str, object]:
    """With the fields of `market list`, which are null for a book that no catalogue lists."""
    from bookwheel.app.librarian.market.listings import ListingCard

    listed = {field.name: getattr(suggestion.listing, field.name, None) for field in fields(ListingCard)}
    return listed | vars(suggestion) | {"listing": listed["listing"], "owned_as": suggestion.book}


@market.command()
def add(
    location: Annotated[str, typer.Argument(metavar="PATH_OR_URL")],
    user: Annotated[str, typer.Option(help="The password is asked for, or taken from BOOKWHEEL_PASSWORD.")] = "",
    as_json: Json = False,
) -> None:
    """Add an OPDS 1.2 or 2.0 feed, DevDocs, a team's site, or a folder of books.

    \b
    Examples:
      bookwheel market add devdocs
      bookwheel market add http://localhost:8080/opds --user me
      bookwheel market add /mnt/team/books
    """
    from bookwheel.app.librarian.market import catalogues, listings, subscriptions

    catalogue = catalogues.add(library(), location, user or None, _password() if user else None)
    cards = [card for card in listings.cards(library()) if card.catalogue == catalogue]
    [status] = [each for each in catalogues.statuses(library()) if each.catalogue == catalogue]
    step = (
        "See `bookwheel market list`." if status.is_whole else "It has more, which `bookwheel market search` asks for."
    )
    output.show(as_json, cards, f"Added {catalogue}, with {counted(len(cards), 'listing')}. {step}")
    output.warn(*filter(None, [status.error]))
    for shelf in subscriptions.available(library()):
        if shelf.catalogue == catalogue and not shelf.subscribed_as:
            output.warn(f"To get and follow its shelf {shelf.name}: bookwheel market subscribe {shelf.shelf}")


def _password() -> str:
    if (given := os.environ.get("BOOKWHEEL_PASSWORD")) is not None:
        return given
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", "", hide_input=True, show_default=False, err=True))


@market.command("list")
def list_listings(as_json: Json = False) -> None:
    """List every catalogue's listings, from the cache."""
    from bookwheel.app.librarian.market import listings

    _show_listings(listings.cards(library()), as_json)


@market.command()
def search(words: Annotated[list[str], typer.Argument(metavar="TEXT")], as_json: Json = False) -> None:
    """Search the listings, asking the catalogues that are too large to cache."""
    from bookwheel.app.librarian.search import scouting

    cards, notes = scouting.search_market(library(), " ".join(words))
    _show_listings(cards, as_json)
    output.warn(*notes)


@market.command()
def get(
    listing: str,
    replace: Annotated[str | None, typer.Option(metavar="BOOK", help="Put it in this book's place.")] = None,
    as_json: Json = False,
) -> None:
    """Get a free book, or see where to buy a paid one."""
    from bookwheel.app.librarian.market import listings, offers

    finish(offers.take(library(), listing, listings.find(library(), listing).price, replace), as_json)


@market.command()
def catalogues(as_json: Json = False) -> None:
    """List the catalogues."""
    from bookwheel.app.librarian.market import catalogues

    _show_catalogues(catalogues.statuses(library()), as_json)


@market.command()
def refresh(
    names: Annotated[list[str] | None, typer.Argument(metavar="CATALOGUE...")] = None, as_json: Json = False
) -> None:
    """Read catalogues again, all of them unless some are named."""
    from bookwheel.app.librarian.market import catalogues

    statuses = catalogues.refresh(library(), names or ())
    _show_catalogues(statuses, as_json)
    if problems := [f"{each.catalogue}: {each.error} Its cached listings are kept." for each in statuses if each.error]:
        output.warn(*problems)
        raise typer.Exit(1)


@market.command()
def remove(catalogue: str, as_json: Json = False) -> None:
    """Forget a catalogue. Books that came from it stay."""
    from bookwheel.app.librarian.market import catalogues

    catalogues.remove(library(), catalogue)
    output.show(as_json, catalogues.statuses(library()), f"Removed {catalogue}. Books that came from it stay.")
