"""The librarian's offers."""

import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import Everything, group, library, run_jobs, tended
from bookwheel.app.cli.output import Json
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.states import OfferState

if TYPE_CHECKING:
    from bookwheel.app.librarian.market.offers import Acceptance, OfferCard

commands = typer.Typer()
answers = group(commands, "offer", "The librarian's questions: shall it get this book?")


def _show_offers(cards: list["OfferCard"], as_json: bool) -> None:
    rows = (
        (card.offer, card.title_and_edition, card.price or "free", card.state, card.topic, card.reason)
        for card in cards
    )
    output.table(as_json, cards, "Offer,Title,Price,State,Topic,Reason", rows, "There are no open offers.")


def finish(accepted: "Acceptance", as_json: bool) -> None:
    from bookwheel.app.librarian.market import offers

    if accepted.jobs:
        run_jobs(accepted.jobs)
    card = offers.find(library(), accepted.offer.offer)
    _show_offers([card], as_json)
    if card.state == OfferState.FULFILLED:
        output.warn(f"It is in the library as {card.book}.")
    elif card.price:
        output.warn(
            f"Bookwheel moves no money. Buy it for {card.price} at {card.seller_page or 'the seller'}",
            f"`bookwheel offer open {card.offer}` opens that page.",
            f"Then `bookwheel add FILE --offer {card.offer}`, or put it in {library().home.inbox}.",
            f"If you would rather not: `bookwheel offer decline {card.offer}`.",
        )
    else:
        again = f" To try again: bookwheel offer accept {card.offer}" if card.state == OfferState.FAILED else ""
        output.warn(card.note + again)
        raise typer.Exit(1)


@answers.command("list")
def list_offers(everything: Everything = False, as_json: Json = False) -> None:
    """List the open offers."""
    from bookwheel.app.librarian.market import offers

    _show_offers(offers.cards(tended(), include_closed=everything), as_json)


@answers.command()
def accept(offer: str, as_json: Json = False) -> None:
    """Say yes. A free book is fetched, checked and indexed; for a paid one you get the seller's page."""
    from bookwheel.app.librarian.market import offers

    finish(offers.accept(tended(), offer, by_human=True), as_json)


@answers.command()
def decline(offer: str, as_json: Json = False) -> None:
    """Say no. The book is not offered again for 90 days."""
    from bookwheel.app.librarian.market import offers

    _show_offers([offers.decline(library(), offer)], as_json)


@answers.command("open")
def open_page(
    offer: str,
    prints: Annotated[bool, typer.Option("--print", help="Print its whole address, with any key in it.")] = False,
    as_json: Json = False,
) -> None:
    """Open the seller's page in your browser."""
    from bookwheel.app.librarian.market import offers

    link = offers.seller_link(library(), offer)
    if prints:
        output.show(as_json, {"seller_page": link.reveal()}, link.reveal())
    elif webbrowser.open(link.reveal()):
        output.show(as_json, {"seller_page": str(link)}, f"Opened {link}")
    else:
        raise BookwheelError("No browser could be opened.", "Give --print to see the address.")
