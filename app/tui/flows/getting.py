"""Getting books from the market: a free one at once, and a paid one after a question whose default is no."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.dom import DOMNode

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import offers
from bookwheel.app.librarian.market.listings import ListingCard
from bookwheel.app.librarian.market.offers import Acceptance, OfferCard
from bookwheel.app.tui import text
from bookwheel.app.tui.dialogs.dialog import Confirm
from bookwheel.app.tui.flows import adding
from bookwheel.app.tui.messages import Destination, Remark, say
from bookwheel.app.tui.work import act
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.states import OBTAINABLE
from bookwheel.shelves.text import counted, one_line, sized

_MOST_UNASKED = 5


def can_get(card: ListingCard) -> bool:
    return card.access in OBTAINABLE and not card.owned_as


def facts(card: ListingCard | OfferCard) -> Content:
    """What a person wants to know of a book before they pay for it or download it."""
    edition = card.edition and (card.edition if "edition" in card.edition.lower() else f"edition {card.edition}")
    known = (edition, card.year, card.size and sized(card.size), card.licence, f"from {card.catalogue}")
    terms = text.price(card.price) if isinstance(card, OfferCard) or card.access in OBTAINABLE else card.terms
    return text.row(terms, text.muted("".join(f" · {each}" for each in known if each)))


def get_listings(node: DOMNode, library: Library, cards: Sequence[ListingCard]) -> None:
    """Of several, only the free ones: each payment deserves a question of its own."""
    if len(cards) == 1:
        [card] = cards
        return get_one(node, library, card, lambda: offers.take(library, card.listing, card.price))
    free = [card for card in cards if can_get(card) and not card.price]
    left_out = f" Left out {len(cards) - len(free)}: paid, owned or unavailable." * (len(free) < len(cards))
    if not free:
        return say(node, Remark(f"None of these is a free book that you lack.{left_out}", is_problem=True))

    def get_all(_yes: bool = True) -> None:
        act(node, lambda: _take_all(library, free, left_out))

    if len(free) <= _MOST_UNASKED:
        return get_all()
    return Confirm("Get several books", f"Download {counted(len(free), 'free book')}?{left_out}", "Get them").ask(
        node, get_all
    )


def get_one(node: DOMNode, library: Library, card: ListingCard | OfferCard, accept: Callable[[], Acceptance]) -> None:
    if card.price is None:
        return adding.run_jobs(node, library, lambda: accept().jobs, f"Getting {card.title}.")
    question = text.lines(
        text.title(card.title),
        facts(card),
        f"\n{one_line(card.summary, 300)}" if card.summary else None,
        "\nBookwheel moves no money. You buy the book from its seller. Add the file, and it is matched to this offer.",
    )
    return Confirm("A paid book", question, "I will buy it").act(
        node,
        lambda _: accept(),
        lambda made: Remark("Accepted. The offer has the seller's page.", Destination("offers", made.offer.offer)),
    )


def _take_all(library: Library, cards: Sequence[ListingCard], left_out: str) -> Remark:
    """One listing that has changed meanwhile does not stop the others."""
    jobs, refusals = [], []
    for card in cards:
        try:
            jobs += offers.take(library, card.listing, None).jobs
        except BookwheelError as error:
            refusals.append(f" {card.title}: {error.cause}")
    return adding.started(library, jobs, f"Getting {counted(len(jobs), 'book')}.{left_out}{''.join(refusals)}")
