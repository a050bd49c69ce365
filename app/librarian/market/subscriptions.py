"""Team shelves: a shelf that a catalogue publishes, followed by a shelf of this library."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import listings
from bookwheel.app.librarian.market.listings import ListingCard
from bookwheel.app.librarian.market.offers import accept_listing
from bookwheel.shelves import offers
from bookwheel.shelves import shelf as shelves
from bookwheel.shelves.catalogues import ListedShelf, listing_of
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.lookup import unknown
from bookwheel.shelves.shelf import Shelf, ShelfEntry
from bookwheel.shelves.states import OBTAINABLE
from bookwheel.shelves.text import free_id, id_for, quoted


@dataclass(frozen=True)
class TeamShelf:
    shelf: str
    name: str
    description: str
    catalogue: str
    listings: list[str]
    subscribed_as: str | None
    """The shelf of this library that follows it."""


@dataclass(frozen=True)
class Subscription:
    shelf: str
    """Its id in this library."""
    jobs: list[int]
    """To be run by the caller."""


def available(library: Library) -> list[TeamShelf]:
    with library.db.read() as session:
        return [_view(library, session, name, listed) for name, listed in _by_name(session).items()]


def subscribe(library: Library, shelf: str) -> Subscription:
    """Make the shelf and order its free books. A paid one becomes an offer, as every later addition will."""
    with library.writing() as session:
        listed = _find(session, shelf)
        cards = _cards(library, listed)
        if listed.shelf is None:
            listed.shelf, listed.placed = _shelf_for(session, listed, list(cards.values())).number, []
        listed.offered, jobs = list(listed.entries), []
        for card in _wanted(cards.values()):
            latest = offers.latest_for(session, card.listing)
            if card.price or (latest and latest.replaces and latest.state in offers.OPEN):
                _offer(session, listed, card)
            else:
                jobs += accept_listing(session, card.listing, _reason(listed)).jobs
        _arrange(session, listed, cards)
        return Subscription(session.get_one(Shelf, listed.shelf).id, jobs)


def unsubscribe(library: Library, shelf: str) -> None:
    """The shelf and its books stay, as the user's own."""
    with library.writing() as session:
        if (listed := _find(session, shelf)).shelf is None:
            raise BookwheelError(f"You have not subscribed to {shelf}.", "`bookwheel market shelves` shows which.")
        listed.shelf = None


def follow(library: Library, session: Session) -> None:
    """Offer what has been added to each subscribed shelf, and shelve what has arrived."""
    for listed in session.scalars(select(ListedShelf).where(ListedShelf.shelf.is_not(None))).all():
        cards, offered = _cards(library, listed), set(listed.offered)
        for card in _wanted(card for entry, card in cards.items() if entry not in offered):
            _offer(session, listed, card)
        listed.offered = list(dict.fromkeys([*listed.offered, *cards]))
        _arrange(session, listed, cards)


def _wanted(cards: Iterable[ListingCard]) -> list[ListingCard]:
    return [card for card in cards if not card.owned_as and card.access in OBTAINABLE]


def _offer(session: Session, listed: ListedShelf, card: ListingCard) -> None:
    offers.put(session, listing_of(session, card.listing), None, "", _reason(listed))


def _reason(listed: ListedShelf) -> str:
    return f"It is on the team shelf {quoted(listed.name)}."


def _arrange(session: Session, listed: ListedShelf, cards: dict[str, ListingCard]) -> None:
    """The team's books take the team's order. What the user has put on the shelf, or taken off it, stays so."""
    in_order = list(dict.fromkeys(card.owned_as for card in cards.values() if card.owned_as))
    placed, before = list(dict.fromkeys([*in_order, *listed.placed])), set(listed.placed)
    if placed == listed.placed:
        return
    shelves.put_on(session, session.get_one(Shelf, listed.shelf), [book for book in in_order if book not in before])
    listed.placed = placed
    entries = session.scalars(select(ShelfEntry).where(ShelfEntry.shelf == listed.shelf)).all()
    rank = {book: place for place, book in enumerate(in_order)}
    ours = sorted((entry for entry in entries if entry.book_id in rank), key=lambda entry: rank[entry.book_id])
    for entry, position in zip(ours, sorted(entry.position for entry in ours), strict=True):
        entry.position = position


def _shelf_for(session: Session, listed: ListedShelf, cards: Sequence[ListingCard]) -> Shelf:
    """A shelf of that name is taken over only if it holds nothing else, as after an earlier subscription."""
    team_books = {card.owned_as for card in cards}

    def is_taken(name: str) -> bool:
        if (namesake := shelves.get(session, name)) is None:
            return False
        held = session.scalars(select(ShelfEntry.book_id).where(ShelfEntry.shelf == namesake.number))
        follows_another = session.scalar(select(ListedShelf.key).where(ListedShelf.shelf == namesake.number))
        return bool(follows_another) or not team_books.issuperset(held)

    names = (listed.name, f"{listed.name[:50]} (team)", free_id(listed.name, listed.key, is_taken))
    shelf = shelves.get_or_create(session, next(name for name in names if not is_taken(name)))
    shelf.description = listed.description or shelf.description
    return shelf


def _cards(library: Library, listed: ListedShelf) -> dict[str, ListingCard]:
    """By entry, in the shelf's order."""
    found = listings.by_entry(library, listed.catalogue_id)
    return {entry: found[entry] for entry in listed.entries if entry in found}


def _by_name(session: Session) -> dict[str, ListedShelf]:
    """Shelves of one name are told apart by their catalogues."""
    found = session.scalars(select(ListedShelf).order_by(ListedShelf.catalogue_id, ListedShelf.name)).all()
    uses, named = Counter(id_for(each.name) for each in found), dict[str, ListedShelf]()
    for each in found:
        name = each.name if uses[id_for(each.name)] == 1 else f"{each.catalogue_id} {each.name}"
        named[free_id(name, each.key, named.__contains__)] = each
    return named


def _find(session: Session, shelf: str) -> ListedShelf:
    if found := (known := _by_name(session)).get(id_for(shelf)):
        return found
    raise unknown("team shelf", shelf, known, "`bookwheel market shelves` lists them.")


def _view(library: Library, session: Session, name: str, listed: ListedShelf) -> TeamShelf:
    own = session.get(Shelf, listed.shelf) if listed.shelf else None
    ids = [card.listing for card in _cards(library, listed).values()]
    return TeamShelf(name, listed.name, listed.description, listed.catalogue_id, ids, own.id if own else None)
