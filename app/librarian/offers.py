"""Offers: a listing put to the human. Every move happens under the write lock, so two answers cannot both win."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.app.librarian import demand, notebook
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import numbered
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.records import Book, Catalogue, Job, Listing, Offer, now
from bookwheel.shelves.states import (
    OBTAINABLE,
    OFFER_MOVES,
    UNFINISHED,
    CatalogueKind,
    JobState,
    OfferState,
    Outcome,
)
from bookwheel.shelves.text import one_line

PENDING_FOR = timedelta(30)
OPEN = (OfferState.PENDING, OfferState.ACCEPTED)
_HELD_BACK = {
    OfferState.DECLINED: notebook.LIFETIMES[Outcome.DECLINED],
    OfferState.FAILED: notebook.LIFETIMES[Outcome.MISS],
}
_OUTCOMES = {
    OfferState.ACCEPTED: Outcome.SUBSCRIBED,
    OfferState.DECLINED: Outcome.DECLINED,
    OfferState.FULFILLED: Outcome.HIT,
    OfferState.FAILED: Outcome.MISS,
}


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
    book: str | None
    note: str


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
    )


def cards(library: Library, *, include_closed: bool = False) -> list[OfferCard]:
    """The pending ones first, the oldest on top; then the rest, the newest on top."""
    is_stale = (Offer.state == OfferState.PENDING) & (Offer.changed_at < now() - PENDING_FOR)
    if library.db.rows(select(Offer.id).where(is_stale)):
        with notebook.writing(library) as session:
            for offer in session.scalars(select(Offer).where(is_stale)).all():
                _move(session, offer, OfferState.EXPIRED, "Nobody answered it.")
    with library.db.read() as session:
        found = session.scalars(select(Offer) if include_closed else select(Offer).where(Offer.state.in_(OPEN))).all()
    return [
        card(offer) for offer in sorted(found, key=lambda o: (0, o.id) if o.state == OfferState.PENDING else (1, -o.id))
    ]


def find(library: Library, offer: str) -> OfferCard:
    with library.db.read() as session:
        return card(numbered(session, Offer, offer))


def latest_for(session: Session, listing: str) -> Offer | None:
    return session.scalar(select(Offer).where(Offer.listing_id == listing).order_by(Offer.id.desc()).limit(1))


def put(
    session: Session, listing: Listing, root: str | None, topic: str, reason: str, *, insist: bool = False
) -> Offer:
    """The listing's open offer, or a new one. Unless the human insists, a recent no or failure stands in its place."""
    if listing.access not in OBTAINABLE:
        raise BookwheelError(f"{listing.id} cannot be had as a readable book ({listing.access}).", "Choose another.")
    latest = latest_for(session, listing.id)
    if latest and latest.state in _HELD_BACK and not insist and now() < latest.changed_at + _HELD_BACK[latest.state]:
        return latest
    if latest is None or latest.state not in OPEN:
        terms = {name: getattr(listing, name) for name in ("title", "authors", "price", "seller_page")}
        latest = Offer(listing_id=listing.id, project=root, topic=topic, reason=one_line(reason, 400), **terms)
        session.add(latest)
        session.flush()
        if root:
            notebook.count(session, root, "offers")
    outcome = Outcome.OFFERED if latest.state == OfferState.PENDING else Outcome.SUBSCRIBED
    notebook.record(session, root, topic, outcome, [listing.id])
    return latest


def accept(library: Library, offer: str, *, by_human: bool) -> Acceptance:
    with notebook.writing(library) as session:
        return accept_in(session, numbered(session, Offer, offer), by_human=by_human)


def accept_in(session: Session, offer: Offer, *, by_human: bool) -> Acceptance:
    if offer.price and not by_human:
        raise BookwheelError(
            f"Offer {offer.id} costs {offer.price}, and only the user can accept a paid offer.",
            f"Tell them: they can in the Bookwheel app, or with `bookwheel offer accept {offer.id}`.",
        )
    under_way = session.scalars(select(Job.id).where(Job.offer_id == offer.id, Job.state.in_(UNFINISHED))).all()
    if offer.state == OfferState.ACCEPTED and (under_way or offer.price):
        return Acceptance(card(offer), list(under_way))
    _require(session, offer, OfferState.ACCEPTED)
    listing = session.scalar(select(Listing).where(Listing.id == offer.listing_id))
    if listing is None or not _has_same_terms(offer, listing):
        raise BookwheelError(f"The terms of offer {offer.id} no longer hold.", "Look the book up in the market again.")
    if offer.price:
        return Acceptance(card(offer), [])
    return Acceptance(card(offer), [order_download(session, offer.id, listing.files, listing.isbn).id])


def decline(library: Library, offer: str) -> OfferCard:
    with notebook.writing(library) as session:
        record = numbered(session, Offer, offer)
        _require(session, record, OfferState.DECLINED)
        return card(record)


def order_download(
    session: Session, offer_id: int, files: Sequence[str], isbn: str | None, runner: str | None = None
) -> Job:
    offer = session.get_one(Offer, offer_id)
    kind = session.scalar(select(Catalogue.kind).join(Listing).where(Listing.id == offer.listing_id))
    job = Job(
        source=files[0],
        fallbacks=list(files[1:]),
        title=offer.title,
        authors=offer.authors,
        isbn=isbn,
        # A folder's listings were read off these very files.
        is_checked=kind != CatalogueKind.FOLDER,
        # The starter catalogue's only files on disk are Bookwheel's own manuals.
        is_manual=kind == CatalogueKind.STARTER and os.path.isabs(files[0]),
        offer_id=offer_id,
        runner=runner,
    )
    session.add(job)
    session.flush()
    return job


def awaiting_a_file(session: Session) -> Sequence[Offer]:
    """Paid offers that the human has accepted, and offers whose download failed."""
    is_bought = (Offer.state == OfferState.ACCEPTED) & Offer.price.is_not(None)
    return session.scalars(select(Offer).where(is_bought | (Offer.state == OfferState.FAILED))).all()


def settle_arrival(session: Session, book: Book, offer_id: int | None) -> None:
    """Fulfil the offer that brought the book, and close any other that asks for the same."""
    from bookwheel.ingest.identity.people import share_a_name

    same_work = select(Listing.id).where(Listing.work == book.work)
    for offer in session.scalars(select(Offer).where((Offer.id == offer_id) | Offer.listing_id.in_(same_work))).all():
        if offer.state in (*OPEN, OfferState.FAILED) and (
            offer.id == offer_id or share_a_name(offer.authors, book.authors)
        ):
            offer.book_id = book.id
            if not _move(session, offer, OfferState.FULFILLED):
                notebook.follow_offer(session, offer, Outcome.HIT)
                _move(session, offer, OfferState.WITHDRAWN, "The library has this book now.")


def settle_unlucky(session: Session, job: Job) -> None:
    """The listing has no file left to try. The offer fails, unless one of them still awaits the human's review."""
    assert job.offer_id
    is_unsure = (Job.offer_id == job.offer_id) & (Job.state == JobState.REVIEW) & ~Job.is_dismissed
    if review := session.scalar(select(Job.id).where(is_unsure)):
        session.get_one(
            Offer, job.offer_id
        ).note = f"The download may be another book: job {review} awaits your review."
    else:
        fail(session, job.offer_id, job.reason or "")


def fail(session: Session, offer_id: int, why: str, *, is_gap: bool = True) -> None:
    offer = session.get_one(Offer, offer_id)
    if _move(session, offer, OfferState.FAILED, why) and is_gap:
        demand.report(session, offer.project or "", offer.topic or offer.title, offer.title, known=[offer.listing_id])


def reopen(session: Session, offer_id: int) -> None:
    _move(session, session.get_one(Offer, offer_id), OfferState.ACCEPTED)


def withdraw_outdated(session: Session) -> None:
    """After a catalogue has changed."""
    pending = select(Offer, Listing).outerjoin(Listing, Listing.id == Offer.listing_id)
    for offer, listing in session.execute(pending.where(Offer.state == OfferState.PENDING)).all():
        if listing is None or not _has_same_terms(offer, listing):
            why = (
                f"The price is now {listing.price or 'nothing'}."
                if listing and listing.price != offer.price
                else "It is no longer listed."
            )
            _move(session, offer, OfferState.WITHDRAWN, why)


def _has_same_terms(offer: Offer, listing: Listing) -> bool:
    return listing.price == offer.price and listing.access in OBTAINABLE


def _move(session: Session, offer: Offer, state: OfferState, note: str = "") -> bool:
    if offer.state not in OFFER_MOVES[state]:
        return False
    offer.state, offer.note, offer.changed_at = state, note, now()
    notebook.follow_offer(session, offer, _OUTCOMES.get(state))
    return True


def _require(session: Session, offer: Offer, state: OfferState) -> None:
    if not _move(session, offer, state):
        raise BookwheelError(
            f"Offer {offer.id} is already {offer.state}. {offer.note}".strip(),
            "`bookwheel offer list` shows the open ones.",
        )
