"""The marketplace and its offers."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app import librarian
from bookwheel.app.cli import output
from bookwheel.app.cli.common import Everything, group, library, run_jobs
from bookwheel.app.cli.output import Json
from bookwheel.shelves.states import OfferState
from bookwheel.shelves.text import counted

if TYPE_CHECKING:
    from bookwheel.app.librarian.catalogues import CatalogueStatus
    from bookwheel.app.librarian.listings import ListingCard
    from bookwheel.app.librarian.offers import Acceptance, OfferCard
    from bookwheel.app.librarian.publishing import Site

commands = typer.Typer()
market = group(commands, "market", "OPDS catalogues: browse them, get books from them, publish your own.")
offers = group(commands, "offer", "The librarian's questions: shall it get this book?")


def _show_listings(cards: list["ListingCard"], as_json: bool) -> None:
    rows = (
        (card.listing, card.title, ", ".join(card.authors), "owned" if card.owned_as else card.terms) for card in cards
    )
    output.table(as_json, cards, "Listing,Title,Authors,Price", rows, "No listings.")


def _show_catalogues(statuses: list["CatalogueStatus"], as_json: bool) -> None:
    rows = (
        (each.catalogue, each.location, f"{each.listings}{'' if each.is_whole else '+'}", each.error)
        for each in statuses
    )
    output.table(as_json, statuses, "Catalogue,Location,Listings,Problem", rows, "No catalogues.")


@market.command()
def add(
    location: Annotated[str, typer.Argument(metavar="PATH_OR_URL")],
    user: Annotated[str, typer.Option(help="The password is asked for, or taken from BOOKWHEEL_PASSWORD.")] = "",
    as_json: Json = False,
) -> None:
    """Add an OPDS 1.2 or 2.0 feed, or a folder of books.

    \b
    Examples:
      bookwheel market add http://localhost:8080/opds --user me
      bookwheel market add /mnt/team/books
    """
    password = os.environ.get("BOOKWHEEL_PASSWORD") or (user and typer.prompt("Password", hide_input=True, err=True))
    catalogue = librarian.catalogues.add(library(), location, user or None, password if user else None)
    cards = [card for card in librarian.listings.cards(library()) if card.catalogue == catalogue]
    output.show(
        as_json, cards, f"Added {catalogue}, with {counted(len(cards), 'listing')}. See `bookwheel market list`."
    )


@market.command("list")
def list_listings(as_json: Json = False) -> None:
    """List every catalogue's listings, from the cache."""
    _show_listings(librarian.listings.cards(library()), as_json)


@market.command()
def search(text: str, as_json: Json = False) -> None:
    """Search the listings, asking the catalogues that are too large to cache."""
    cards, notes = librarian.scouting.search_market(library(), text)
    _show_listings(cards, as_json)
    output.warn(*notes)


@market.command()
def get(listing: str, as_json: Json = False) -> None:
    """Get a free book, or see where to buy a paid one."""
    _finish(librarian.listings.take(library(), listing, librarian.listings.find(library(), listing).price), as_json)


@market.command()
def catalogues(as_json: Json = False) -> None:
    """List the catalogues."""
    _show_catalogues(librarian.catalogues.statuses(library()), as_json)


@market.command()
def refresh(
    names: Annotated[list[str] | None, typer.Argument(metavar="CATALOGUE...")] = None, as_json: Json = False
) -> None:
    """Read catalogues again, all of them unless some are named."""
    statuses = librarian.catalogues.refresh(library(), names or ())
    _show_catalogues(statuses, as_json)
    if problems := [f"{each.catalogue}: {each.error} Its cached listings are kept." for each in statuses if each.error]:
        output.warn(*problems)
        raise typer.Exit(1)


@market.command()
def remove(catalogue: str, as_json: Json = False) -> None:
    """Forget a catalogue. Books that came from it stay."""
    librarian.catalogues.remove(library(), catalogue)
    _show_catalogues(librarian.catalogues.statuses(library()), as_json)


def _described(site: "Site") -> str:
    waiting = (
        f"{counted(len(site.drafts), 'draft')} left out until `bookwheel market approve`"
        if site.drafts
        else "no drafts"
    )
    return f"{site.feed} has {counted(site.listings, 'listing')}; {waiting}."


@market.command()
def publish(
    site: Annotated[Path, typer.Argument(help="The folder to write, which any web server can serve.")],
    shelf: Annotated[str | None, typer.Option(help="Publish this shelf.")] = None,
    folder: Annotated[Path | None, typer.Option(help="Publish the books in this folder.")] = None,
    title: str | None = None,
    as_json: Json = False,
) -> None:
    """Write a static catalogue. New books are drafts until approved."""
    written = librarian.publishing.publish(library(), site, shelf=shelf, folder=folder, title=title)
    output.show(as_json, written, _described(written))


@market.command()
def drafts(as_json: Json = False) -> None:
    """List the drafts, which no one else can see yet."""
    found = librarian.publishing.drafts(library())
    output.table(
        as_json, found, "Draft,Title,Site", ((each.draft, each.title, each.site) for each in found), "No drafts."
    )


@market.command()
def approve(
    ids: Annotated[list[str] | None, typer.Argument(metavar="DRAFT...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every draft.")] = False,
    as_json: Json = False,
) -> None:
    """Approve drafts, and write their catalogues anew."""
    if not ids and not everything:
        raise typer.BadParameter("Name the drafts, or give --all.")
    sites = librarian.publishing.approve(
        library(), ids or [each.draft for each in librarian.publishing.drafts(library())]
    )
    output.show(as_json, sites, list(map(_described, sites)) or "There were no drafts.")


def _show_offers(cards: list["OfferCard"], as_json: bool) -> None:
    rows = ((card.offer, card.title, card.price or "free", card.state, card.topic, card.reason) for card in cards)
    output.table(as_json, cards, "Offer,Title,Price,State,Topic,Reason", rows, "There are no open offers.")


def _finish(accepted: "Acceptance", as_json: bool) -> None:
    if accepted.jobs:
        run_jobs(accepted.jobs)
    card = librarian.offers.find(library(), accepted.offer.offer)
    _show_offers([card], as_json)
    if card.state == OfferState.FULFILLED:
        output.warn(f"It is in the library as {card.book}.")
    elif card.price:
        output.warn(
            f"Bookwheel moves no money. Buy it for {card.price} at {card.seller_page or 'the seller'}",
            f"Then `bookwheel add` the file, or put it in {library().home.inbox}.",
        )
    else:
        output.warn(card.note)
        raise typer.Exit(1)


@offers.command("list")
def list_offers(everything: Everything = False, as_json: Json = False) -> None:
    """List the open offers."""
    _show_offers(librarian.offers.cards(library(), include_closed=everything), as_json)


@offers.command()
def accept(offer: str, as_json: Json = False) -> None:
    """Say yes. A free book is fetched, checked and indexed; for a paid one you get the seller's page."""
    _finish(librarian.offers.accept(library(), offer, by_human=True), as_json)


@offers.command()
def decline(offer: str, as_json: Json = False) -> None:
    """Say no. The book is not offered again for 90 days."""
    _show_offers([librarian.offers.decline(library(), offer)], as_json)
