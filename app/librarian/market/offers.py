"""Answering offers."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import listings
from bookwheel.app.librarian.market.listings import ListingCard
from bookwheel.ingest.sources import is_url
from bookwheel.ingest.versions import is_newer
from bookwheel.shelves import offers
from bookwheel.shelves.catalogues import Listing, listing_of
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.lookup import numbered
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.secret import Secret
from bookwheel.shelves.states import OBTAINABLE, UNFINISHED, OfferState
from bookwheel.shelves.text import with_edition


@dataclass(frozen=True)
class OfferCard:
    offer: str
    listing: str
    title: str
    authors: list[str]
    price: str | None
    """None for a free book."""
    state: OfferState
    project: str | None
    topic: str
    reason: str
    seller_page: str | None
    """Cut to its host if it may hold the catalogue's key."""
    book: str | None
    note: str
    catalogue: str
    summary: str
    licence: str
    attribution: str
    edition: str | None
    year: str | None
    size: int | None
    """Of the download, in bytes."""
    replaces: str | None
    """The owned book that it is a newer edition of, and whose id, shelves and notebook rows it would take over."""

    @property
    def title_and_edition(self) -> str:
        return with_edition(self.title, self.edition)


@dataclass(frozen=True)
class Acceptance:
    offer: OfferCard
    jobs: list[int]
    """To be run by the caller. A paid book has none: it waits for the human to bring the file."""


def card(offer: Offer) -> OfferCard:
    return OfferCard(
        offer=str(offer.id),
        listing=offer.listing_id,
        title=offer.title,
        authors=offer.authors,
        price=offer.price,
        state=offer.state,
        project=offer.project,
        topic=offer.topic,
        reason=offer.reason,
        seller_page=offer.seller_page,
        book=offer.book_id,
        note=offer.note,
        catalogue=offer.catalogue,
        summary=offer.summary,
        licence=offer.licence,
        attribution=offer.attribution,
        edition=offer.edition,
        year=offer.year,
        size=offer.size,
        replaces=offer.replaces,
    )


def cards(library: Library, *, include_closed: bool = False) -> list[OfferCard]:
    """The pending ones first, the oldest on top; then the rest, the newest on top."""
    query = select(Offer) if include_closed else select(Offer).where(Offer.state.in_(offers.OPEN))
    with library.db.read() as session:
        found = session.scalars(query).all()
    return [
        card(offer) for offer in sorted(found, key=lambda o: (0, o.id) if o.state == OfferState.PENDING else (1, -o.id))
    ]


def find(library: Library, offer: str) -> OfferCard:
    with library.db.read() as session:
        return card(numbered(session, Offer, offer))


def seller_link(library: Library, offer: str) -> Secret:
    with library.db.read() as session:
        link = numbered(session, Offer, offer).seller_link
    if link is None or not is_url(link.reveal()):
        raise BookwheelError("This offer has no seller's page on the web.", "Ask whoever keeps its catalogue.")
    return link


def accept(library: Library, offer: str, *, by_human: bool) -> Acceptance:
    with library.writing() as session:
        return _accept(session, numbered(session, Offer, offer), by_human=by_human)


def decline(library: Library, offer: str) -> OfferCard:
    with library.writing() as session:
        record = numbered(session, Offer, offer)
        offers.require(session, record, OfferState.DECLINED)
        return card(record)


def take(library: Library, listing: str, seen_price: str | None, replaces: str | None = None) -> Acceptance:
    """The human's own choice from the market: an offer, accepted at once. It may take an owned book's place."""
    found = listings.find(library, listing)
    if found.price != seen_price:
        raise BookwheelError(f"The price is now {found.terms}.", "Choose it again if you still want it.")
    old = holdings.find(library, replaces).book if replaces else _earlier_release(library, found)
    if found.owned_as and found.owned_as != old:
        raise BookwheelError(f"The library has this book already, as {found.owned_as}.", "Read it there.")
    with library.writing() as session:
        return accept_listing(session, found.listing, "Chosen in the market.", old)


def _earlier_release(library: Library, listing: ListingCard) -> str | None:
    """A listing that shares its id with an older edition has moved on since it brought that book."""
    book = holdings.owned(library).get(listing.listing)
    return book.book if book and is_newer(listing.edition, book.edition) else None


def accept_listing(session: Session, listing: str, reason: str, replaces: str | None = None) -> Acceptance:
    """On the human's word. It replaces a book only if they say so, though it may have been offered as one."""
    offer = offers.put(session, listing_of(session, listing), None, "", reason, insist=True)
    if offer.state == OfferState.PENDING:
        offer.replaces = replaces
    return _accept(session, offer, by_human=True)


def _accept(session: Session, offer: Offer, *, by_human: bool) -> Acceptance:
    if offer.price and not by_human:
        raise BookwheelError(
            f"Offer {offer.id} costs {offer.price}, and only the user can accept a paid offer.",
            f"Tell them: they can in the Bookwheel app, or with `bookwheel offer accept {offer.id}`.",
        )
    under_way = session.scalars(select(Job.id).where(Job.offer_id == offer.id, Job.state.in_(UNFINISHED))).all()
    if offer.state == OfferState.ACCEPTED and (under_way or offer.price):
        return Acceptance(card(offer), list(under_way))
    offers.require(session, offer, OfferState.ACCEPTED)
    listing = session.scalar(select(Listing).where(Listing.id == offer.listing_id))
    if listing is None or listing.price != offer.price or listing.access not in OBTAINABLE:
        raise BookwheelError(f"The terms of offer {offer.id} no longer hold.", "Look the book up in the market again.")
    if offer.price:
        return Acceptance(card(offer), [])
    return Acceptance(card(offer), [offers.order_download(session, offer, listing.files, listing.isbn).id])
