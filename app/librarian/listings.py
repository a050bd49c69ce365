"""What the marketplace has, from the cache, so that it can be browsed offline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from bookwheel.app.librarian import catalogues, holdings, notebook, offers
from bookwheel.app.librarian.holdings import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.records import IS_OWNED, Book, Catalogue, Listing, Offer
from bookwheel.shelves.states import Access
from bookwheel.shelves.text import free_id, slug

_SHOWN = (Listing.id, Listing.title, Listing.authors, Listing.price, Listing.access, Listing.licence)
_CARDS = select(*_SHOWN, Listing.summary, Listing.subjects, Listing.catalogue_id, Listing.work, Listing.number)


@dataclass(frozen=True, slots=True)
class ListingCard:
    listing: str
    title: str
    authors: list[str]
    price: str | None
    access: Access
    licence: str
    summary: str
    subjects: list[str]
    catalogue: str
    owned_as: str | None

    @property
    def terms(self) -> str:
        return self.price or ("free" if self.access == Access.FREE else f"unavailable: {self.access}")


def cards(library: Library) -> list[ListingCard]:
    """The same list until a catalogue or its owned books change, since a large market is slow to load."""
    catalogues.ensure_starter(library)
    is_listed = Book.work.in_(select(Listing.work)) | Book.id.in_(select(Listing.id))
    state = (
        library.db.rows(select(Catalogue.revision)),
        library.db.rows(select(Book.id).where(IS_OWNED, is_listed)),
    )
    return library.derived(_all_cards, state)


def _all_cards(library: Library) -> list[ListingCard]:
    return list(_cards(library, _CARDS.order_by(Listing.title.collate("NOCASE"))).values())


def by_number(library: Library, numbers: Sequence[int]) -> list[ListingCard]:
    found = _cards(library, _CARDS.where(Listing.number.in_(numbers)))
    return [found[number] for number in numbers if number in found]


def of_work(library: Library, work: str) -> list[ListingCard]:
    return list(_cards(library, _CARDS.where(Listing.work == work)).values())


def get(library: Library, listing: str) -> ListingCard | None:
    catalogues.ensure_starter(library)
    return next(iter(_cards(library, _CARDS.where(Listing.id == slug(listing[:300]))).values()), None)


def find(library: Library, listing: str, *, or_book: bool = False) -> ListingCard:
    """With `or_book`, the caller would have taken a book's id too, and the error says so."""
    if found := get(library, listing):
        return found
    known = [*(holdings.owned(library) if or_book else ()), *(row.id for row in library.db.rows(select(Listing.id)))]
    raise unknown("book or listing" if or_book else "listing", listing, known, "`scout` finds both by topic.")


def record_of(session: Session, listing: str) -> Listing:
    if (found := session.scalar(select(Listing).where(Listing.id == listing))) is None:
        raise BookwheelError(f"{listing} is no longer listed.", "Look it up in the market again.")
    return found


def take(library: Library, listing: str, seen_price: str | None) -> offers.Acceptance:
    """The human's own choice from the market: an offer, accepted at once."""
    found = find(library, listing)
    if found.price != seen_price:
        raise BookwheelError(f"The price is now {found.terms}.", "Choose it again if you still want it.")
    if found.owned_as:
        raise BookwheelError(f"The library has this book already, as {found.owned_as}.", "Read it there.")
    with notebook.writing(library) as session:
        offer = offers.put(session, record_of(session, found.listing), None, "", "Chosen in the market.", insist=True)
        return offers.accept_in(session, offer, by_human=True)


def make_way_for(session: Session, book: Book) -> None:
    """A listing and its book share an id. One that only shares the title, by other authors, gets another id."""
    from bookwheel.ingest.identity.people import share_a_name

    listing = session.scalar(select(Listing).where(Listing.id == book.id))
    if listing and not share_a_name(listing.authors, book.authors):
        taken = {book.id, *session.scalars(select(Listing.id).where(Listing.id.startswith(book.id)))}
        listing.id = free_id(book.id, listing.entry, taken.__contains__)
        session.execute(update(Offer).where(Offer.listing_id == book.id).values(listing_id=listing.id))


def _cards(library: Library, query: Select[*tuple[Any, ...]]) -> dict[int, ListingCard]:
    owned, by_work = holdings.owned(library), library.derived(_books_by_work)

    def owned_as(row: Any) -> str | None:
        if row.id in owned or row.work not in by_work:
            return row.id if row.id in owned else None
        from bookwheel.ingest.identity.people import share_a_name

        return next((book.book for book in by_work[row.work] if share_a_name(row.authors, book.authors)), None)

    return {row.number: ListingCard(*row[:9], owned_as=owned_as(row)) for row in library.db.rows(query)}  # type: ignore[misc]


def _books_by_work(library: Library) -> dict[str, list[OwnedBook]]:
    by_work: dict[str, list[OwnedBook]] = {}
    for book in holdings.owned(library).values():
        by_work.setdefault(book.work, []).append(book)
    return by_work
