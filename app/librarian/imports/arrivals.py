"""What the end of a job does to the records, all in one transaction."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bookwheel.app.librarian.imports import accession
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import listing_cache
from bookwheel.app.librarian.market.sameness import Traits, is_same_book
from bookwheel.ingest.extract import Extraction
from bookwheel.ingest.identity.verdict import Judgement, Verdict
from bookwheel.shelves import books, offers, shelf
from bookwheel.shelves.books import Book
from bookwheel.shelves.catalogues import Listing
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import move_durably
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.states import UNFINISHED, JobKind, JobState, OfferState
from bookwheel.shelves.text import one_line
from bookwheel.shelves.texts import Text


class Recorded(NamedTuple):
    revision: int | None = None
    """Of the text that was stored, if any was."""
    is_swap: bool = False
    """Whether that text took another's place."""
    next_job: Job | None = None
    """For the book's next file, after a wrong or failed one."""
    needs_reading: bool = False


def record(library: Library, claimed: Job, copy: Path, result: Extraction | Judgement | None) -> Recorded:
    """`copy` is the fetched file. With no `result` it has not been read, which a file that is known does not need."""
    with library.writing() as session:
        if (job := _still_held(session, claimed)) is None:
            return Recorded()
        if isinstance(result, Judgement):
            move_durably(copy, library.home.originals / copy.name)
            job.file = copy.name
            return _set_aside(session, job, result)
        if why := _why_skipped(session, job, copy.name):
            job.state, job.reason = JobState.SKIPPED, why
            return Recorded()
        recorded, book = Recorded(), None if job.kind == JobKind.REREAD else accession.holder(session, job, copy.name)
        if book:
            job.state = JobState.ADDED if book.removed_at else JobState.DUPLICATE
        elif result is None:
            return Recorded(needs_reading=True)
        else:
            book, revision, is_swap = accession.store(session, job, copy.name, result)
            job.state, recorded = JobState.ADDED, Recorded(revision, is_swap)
        if recorded.revision or not (library.home.originals / copy.name).exists():
            move_durably(copy, library.home.originals / copy.name)
        _shelve(session, job, book, copy.name)
        return recorded


def record_failure(library: Library, claimed: Job, error: BookwheelError) -> Recorded:
    with library.writing() as session:
        if (job := _still_held(session, claimed)) is None:
            return Recorded()
        if job.fallbacks and job.kind != JobKind.LISTED:
            job.source, job.fallbacks = job.fallbacks[0].reveal(), job.fallbacks[1:]
            return Recorded(next_job=job)
        job.state, job.reason = JobState.FAILED, one_line(str(error), 600)
        if job.kind == JobKind.REREAD:
            job.reason += " Its earlier text is kept."
        return _try_next_file(session, job)


def _still_held(session: Session, claimed: Job) -> Job | None:
    job = session.get(Job, claimed.id)
    if job is None or job.state not in UNFINISHED or job.runner != claimed.runner:
        return None
    job.step = ""
    return job


def _set_aside(session: Session, job: Job, checked: Judgement) -> Recorded:
    is_wrong = checked.verdict == Verdict.WRONG
    job.state, job.found = JobState.REJECTED if is_wrong else JobState.REVIEW, checked.found
    job.reason = f"{'This is another book.' if is_wrong else 'This may be another book.'} {' '.join(checked.reasons)}"
    return _try_next_file(session, job)


def _try_next_file(session: Session, job: Job) -> Recorded:
    if job.kind != JobKind.LISTED or job.offer_id is None:
        return Recorded()
    offer = session.get_one(Offer, job.offer_id)
    if job.fallbacks:
        return Recorded(next_job=offers.order_download(session, offer, job.fallbacks, job.isbn, job.runner))
    offers.fail_unless_in_review(session, offer, job.reason or "")
    return Recorded()


def _why_skipped(session: Session, job: Job, file: str) -> str | None:
    """Only a file that the user names brings back what they have removed."""
    if job.kind == JobKind.REREAD:
        is_current = session.scalar(select(Text.revision).where(Text.book_id == job.replaces, Text.file == file))
        return None if is_current else "The book has been replaced or erased meanwhile."
    if job.kind != JobKind.FOUND:
        return None
    same = session.scalars(select(Book).join(Text).where((Text.file == file) | (Book.source == job.source))).all()
    if same and all(book.removed_at for book in same):
        return f"It was removed. To bring it back: bookwheel remove --undo {same[0].id}"
    if not same and books.was_erased(session, file, job.source):
        return "It was removed. To bring it back, add the file itself."
    return None


def _shelve(session: Session, job: Job, book: Book, file: str) -> None:
    job.book_id, job.file = book.id, None
    if job.kind == JobKind.REREAD:
        job.is_dismissed = not job.warnings
    else:
        book.removed_at = None
    if job.is_manual:
        book.is_manual, book.source = True, job.source
    if book.is_manual and book.source == job.source and job.kind != JobKind.REREAD:
        book.stamp, book.problem = job.stamp, None
    for name in job.shelves:
        shelf.put_on(session, shelf.get_or_create(session, name), [book.id])
    if book.removed_at is None:
        _answer_offers(session, job, book, Traits.of_book(book, file))
    # This settles whatever went wrong with the same source before.
    earlier = (Job.source == job.source) & (Job.link == job.link) & (Job.id < job.id) & (Job.state == JobState.FAILED)
    session.execute(update(Job).where(earlier).values(is_dismissed=True))


def _answer_offers(session: Session, job: Job, book: Book, traits: Traits) -> None:
    """Fulfil the offer that brought the book, and close any other that asks for the same."""
    unsettled = select(Offer, Listing).outerjoin(Listing, Listing.id == Offer.listing_id)
    for offer, listing in session.execute(unsettled.where(Offer.state.in_((*offers.OPEN, OfferState.FAILED)))).all():
        is_listed = listing and is_same_book(Traits.of_listing(listing), traits)
        # Reading a book again does not answer the offer of its newer file.
        if offer.id == job.offer_id or (is_listed and not (offer.replaces and job.kind == JobKind.REREAD)):
            offers.fulfil(session, offer, book.id)
    if job.offer_id is None or job.replaces:
        listing_cache.make_way_for(session, book.id, traits)
