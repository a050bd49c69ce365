"""Offers: a listing put to the human. Every move happens under the write lock, so two answers cannot both win."""

import os
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bookwheel.shelves import funnel, gaps, notebook
from bookwheel.shelves.catalogues import Catalogue, Listing
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.notebook import NotebookRow
from bookwheel.shelves.record import Record, now
from bookwheel.shelves.secret import Secret, shown, shown_unless_keyed
from bookwheel.shelves.states import OBTAINABLE, OFFER_MOVES, CatalogueKind, JobKind, JobState, OfferState, Outcome
from bookwheel.shelves.text import one_line, quoted, with_edition

PENDING_FOR = timedelta(30)
OPEN = (OfferState.PENDING, OfferState.ACCEPTED)
_COPIED = ("title", "authors", "price", "summary", "licence", "attribution", "edition", "year", "size")
_HELD_BACK = {
    OfferState.DECLINED: notebook.LIFETIMES[Outcome.DECLINED],
    OfferState.FAILED: notebook.LIFETIMES[Outcome.MISS],
}
_OUTCOMES = {
    OfferState.ACCEPTED: Outcome.SUBSCRIBED,
    OfferState.DECLINED: Outcome.DECLINED,
    OfferState.FAILED: Outcome.MISS,
}


class Offer(Record):
    """Keeps its own copy of the terms, which is what the human answered even if the listing changes."""

    __tablename__ = "offers"

    id: Mapped[int] = mapped_column(primary_key=True)
    listing_id: Mapped[str] = mapped_column(index=True)
    title: Mapped[str]
    authors: Mapped[list[str]]
    price: Mapped[str | None]
    seller_page: Mapped[str | None] = mapped_column(doc="In a form that may be shown.")
    seller_link: Mapped[Secret | None]
    project: Mapped[str | None]
    topic: Mapped[str]
    reason: Mapped[str]
    state: Mapped[OfferState] = mapped_column(default=OfferState.PENDING, index=True)
    note: Mapped[str] = mapped_column(default="")
    book_id: Mapped[str | None]
    changed_at: Mapped[datetime] = mapped_column(default=now)
    catalogue: Mapped[str] = mapped_column(default="")
    summary: Mapped[str] = mapped_column(default="")
    licence: Mapped[str] = mapped_column(default="")
    attribution: Mapped[str] = mapped_column(default="")
    edition: Mapped[str | None]
    year: Mapped[str | None]
    size: Mapped[int | None]
    replaces: Mapped[str | None] = mapped_column(doc="The owned book whose place it is to take.")

    @property
    def title_and_edition(self) -> str:
        return with_edition(self.title, self.edition)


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
        latest = _new(session, listing, root, topic, reason)
    outcome = Outcome.OFFERED if latest.state == OfferState.PENDING else Outcome.SUBSCRIBED
    notebook.record(session, root, topic, outcome, [listing.id])
    return latest


def move(session: Session, offer: Offer, state: OfferState, note: str = "") -> bool:
    """Returns whether that is a lawful move. The notebook rows that wait on the offer follow it."""
    # A yes to a paid book only showed the seller's page, so it can be taken back.
    is_taken_back = offer.price and (offer.state, state) == (OfferState.ACCEPTED, OfferState.DECLINED)
    if offer.state not in OFFER_MOVES[state] and not is_taken_back:
        return False
    offer.state, offer.note, offer.changed_at = state, note, now()
    for row in _waiting_on(session, offer):
        _follow(session, row, offer)
    return True


def require(session: Session, offer: Offer, state: OfferState) -> None:
    if not move(session, offer, state):
        raise BookwheelError(
            f"Offer {offer.id} is already {offer.state}."
            + (f" Its note is {quoted(offer.note)}." if offer.note else ""),
            "`bookwheel offer list` shows the open ones.",
        )


def fulfil(session: Session, offer: Offer, book: str) -> None:
    """The book has arrived. An offer that was not even answered is withdrawn."""
    offer.book_id = book
    for root, topic in [(row.project, row.topic) for row in _waiting_on(session, offer)]:
        notebook.record_hit(session, root, topic, [book])
    notebook.record_hit(session, offer.project, offer.topic, [book])
    if not move(session, offer, OfferState.FULFILLED):
        move(session, offer, OfferState.WITHDRAWN, "The library has this book now.")


def fail(session: Session, offer: Offer, why: str, *, is_gap: bool = True) -> None:
    topics = [offer.topic or offer.title, *(row.topic for row in _waiting_on(session, offer))]
    if move(session, offer, OfferState.FAILED, why) and is_gap and not offer.replaces:
        gaps.report(session, offer.project or "", topics, offer.title_and_edition, known=[offer.listing_id])


def fail_unless_in_review(session: Session, offer: Offer, why: str) -> None:
    """For when the listing has no file left to try: one that was tried may yet be the book."""
    is_unsure = (Job.offer_id == offer.id) & (Job.state == JobState.REVIEW) & ~Job.is_dismissed
    if review := session.scalar(select(Job.id).where(is_unsure)):
        offer.note = f"The download may be another book: job {review} awaits your review."
    else:
        fail(session, offer, why)


def order_download(
    session: Session, offer: Offer, files: Sequence[Secret], isbn: str | None, runner: str | None = None
) -> Job:
    kind = session.scalar(select(Catalogue.kind).join(Listing).where(Listing.id == offer.listing_id))
    job = Job(
        kind=JobKind.LISTED,
        source=shown(files[0]),
        link=files[0],
        fallbacks=list(files[1:]),
        title=offer.title,
        authors=offer.authors,
        isbn=isbn,
        # A folder's listings were read off these very files, and a DevDocs set gets its title from its listing.
        is_checked=kind not in (CatalogueKind.FOLDER, CatalogueKind.DEVDOCS),
        # The starter catalogue's only files on disk are Bookwheel's own manuals.
        is_manual=kind == CatalogueKind.STARTER and os.path.isabs(files[0].reveal()),
        offer_id=offer.id,
        replaces=offer.replaces,
        runner=runner,
    )
    session.add(job)
    session.flush()
    return job


def awaiting_a_file(session: Session) -> Sequence[Offer]:
    """Paid offers that the human has accepted, and offers whose download failed."""
    is_bought = (Offer.state == OfferState.ACCEPTED) & Offer.price.is_not(None)
    return session.scalars(select(Offer).where(is_bought | (Offer.state == OfferState.FAILED))).all()


def withdraw_outdated(session: Session) -> None:
    """After a catalogue has changed."""
    pending = select(Offer, Listing).outerjoin(Listing, Listing.id == Offer.listing_id)
    for offer, listing in session.execute(pending.where(Offer.state == OfferState.PENDING)).all():
        if listing and listing.price != offer.price:
            move(session, offer, OfferState.WITHDRAWN, f"The price is now {listing.price or 'nothing'}.")
        elif listing and offer.edition and listing.edition != offer.edition:
            move(session, offer, OfferState.WITHDRAWN, "The catalogue has another edition now.")
        elif listing is None or listing.access not in OBTAINABLE:
            move(session, offer, OfferState.WITHDRAWN, "It is no longer listed.")


def follow_listing(session: Session, old: str, new: str) -> None:
    """A listing has been given another id."""
    for offer in session.scalars(select(Offer).where(Offer.listing_id == old)).all():
        for row in _waiting_on(session, offer):
            notebook.rewrite(session, row, row.outcome, [new if each == old else each for each in row.books])
        offer.listing_id = new


def expire_unanswered(session: Session) -> None:
    is_stale = (Offer.state == OfferState.PENDING) & (Offer.changed_at < now() - PENDING_FOR)
    for offer in session.scalars(select(Offer).where(is_stale)).all():
        move(session, offer, OfferState.EXPIRED, "Nobody answered it.")


def _new(session: Session, listing: Listing, root: str | None, topic: str, reason: str) -> Offer:
    link, catalogue = listing.seller_page, session.get_one(Catalogue, listing.catalogue_id)
    offer = Offer(
        listing_id=listing.id,
        catalogue=catalogue.id,
        **{name: getattr(listing, name) for name in _COPIED},
        seller_page=shown_unless_keyed(link, catalogue.location) if link else None,
        seller_link=link,
        project=root,
        topic=topic,
        reason=one_line(reason, 400),
    )
    session.add(offer)
    session.flush()
    if root:
        funnel.count(session, root, "offers")
    return offer


def _waiting_on(session: Session, offer: Offer) -> list[NotebookRow]:
    waiting = session.scalars(select(NotebookRow).where(NotebookRow.outcome.in_(notebook.WAITING)))
    return [row for row in waiting if offer.listing_id in row.books]


def _follow(session: Session, row: NotebookRow, offer: Offer) -> None:
    outcome = _OUTCOMES.get(offer.state)
    others = [listing for listing in row.books if listing != offer.listing_id]
    if outcome == Outcome.SUBSCRIBED:
        notebook.rewrite(session, row, outcome, row.books)
    elif others:
        notebook.rewrite(session, row, row.outcome, others)
    elif outcome:
        notebook.rewrite(session, row, outcome, row.books if outcome == Outcome.DECLINED else [])
    else:
        notebook.delete(session, row)
