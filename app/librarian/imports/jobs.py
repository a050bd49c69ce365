"""The state of each import, and what a person can do about one that did not end well."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.app.librarian import leases
from bookwheel.app.librarian.library import Library
from bookwheel.ingest.sources import is_url
from bookwheel.shelves import offers, originals
from bookwheel.shelves.books import Book
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.lookup import numbered
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.states import ENDED_WELL, SET_ASIDE, UNFINISHED, JobKind, JobState, OfferState

CANCELLED = "Cancelled. Retry it when you like."
_MOST_SHOWN = 500
_UNFINISHED = select(Job).where(Job.state.in_(UNFINISHED)).order_by(Job.id)


@dataclass(frozen=True)
class JobReport:
    job: str
    source: str
    status: JobState
    book: str | None
    title: str | None
    reason: str | None
    expected: str | None
    found: str | None
    warnings: list[str] = field(default_factory=list)
    step: str = ""
    progress: float = 0.0


def unclaimed(library: Library, session: Session) -> list[Job]:
    """The unfinished jobs that no living process holds."""
    unfinished = session.scalars(_UNFINISHED).all()
    alive = leases.alive(library) if unfinished else set()
    return [job for job in unfinished if job.runner not in alive]


def count_unclaimed(library: Library) -> int:
    with library.db.read() as session:
        return len(unclaimed(library, session))


def unclaimed_downloads(library: Library) -> list[int]:
    """Of offers that have been accepted."""
    with library.db.read() as session:
        return [job.id for job in unclaimed(library, session) if job.kind == JobKind.LISTED]


def reports(library: Library, ids: Collection[int] | None = None) -> list[JobReport]:
    """These jobs in order, or else the recent ones: first those that need the user, then those under way."""
    query = select(Job, Book.title).outerjoin(Book, Book.id == Job.book_id)
    if ids is None:
        order = (Job.state.in_(ENDED_WELL), Job.state == JobState.QUEUED, Job.id.desc())
        query = query.where(~Job.is_dismissed).order_by(*order).limit(_MOST_SHOWN)
    else:
        query = query.where(Job.id.between(min(ids, default=0), max(ids, default=0))).order_by(Job.id)
    wanted = set(ids or ())
    with library.db.read() as session:
        return [_report(job, title) for job, title in session.execute(query) if ids is None or job.id in wanted]


def _report(job: Job, title: str | None) -> JobReport:
    by = f", by {', '.join(job.authors)}" if job.authors else ""
    return JobReport(
        job=str(job.id),
        source=job.source,
        status=job.state,
        book=job.book_id,
        title=title,
        reason=job.reason,
        expected=f"{job.title}{by}" if job.is_checked else None,
        found=job.found,
        warnings=job.warnings,
        step=job.step,
        progress=job.progress,
    )


def retry(library: Library, job: str) -> int:
    with library.writing() as session:
        record = _in_state(session, job, (JobState.FAILED, *SET_ASIDE), "Only a failed or rejected job can be retried")
        # Where the source has gone, the copy that was set aside is all there is.
        if record.kind != JobKind.REREAD and (is_url(record.location) or os.path.exists(record.location)):
            _let_go_of_file(session, record)
        record.may_ocr = True
        return _requeue(session, record)


def overrule(library: Library, job: str, *, as_ordered: bool = True) -> int:
    """Shelve a file that the first-page check set aside: as the ordered book, or else under its own title."""
    with library.writing() as session:
        record = _in_state(session, job, SET_ASIDE, "Only a rejected or unsure job can be overruled")
        if record.file is None:  # Its source may hold another file by now, which nobody has looked at.
            raise BookwheelError(
                f"Job {record.id} was dismissed, and its copy deleted.",
                f"`bookwheel job retry {record.id}` checks it anew.",
            )
        record.is_checked, record.fallbacks = False, []
        if not as_ordered:
            if offer := _offer_downloaded(session, record):
                offers.fail(session, offer, "The download was another book.")
            record.title, record.authors, record.offer_id, record.replaces = None, [], None, None
        return _requeue(session, record)


def cancel(library: Library, job: str) -> int:
    """Its runner sees this within a moment and kills the worker."""
    with library.writing() as session:
        record = _in_state(session, job, UNFINISHED, "Only a queued or running job can be cancelled")
        _cancel(session, record)
        return record.id


def cancel_all(library: Library) -> list[int]:
    """Every job that is queued or running, in any process. They leave the list, which hundreds would flood."""
    with library.writing() as session:
        unfinished = session.scalars(_UNFINISHED).all()
        for job in unfinished:
            _abandon(session, job)
        return [job.id for job in unfinished]


def cancel_unclaimed(library: Library, ids: Collection[int]) -> None:
    """For a runner that the user has interrupted. An accepted book is still to arrive."""
    interrupted = set(ids)
    with library.writing() as session:
        for job in unclaimed(library, session):
            if job.id in interrupted and job.kind != JobKind.LISTED:
                _abandon(session, job)


def _abandon(session: Session, job: Job) -> None:
    _cancel(session, job)
    _dismiss_unless_needed(session, job)


def _dismiss_unless_needed(session: Session, job: Job) -> None:
    """A file that was set aside may be the only copy, so its job stays in sight."""
    if job.kind == JobKind.REREAD or not job.file:
        job.is_dismissed = True
        _let_go_of_file(session, job)


def _cancel(session: Session, job: Job) -> None:
    job.state, job.reason = JobState.FAILED, CANCELLED
    if offer := _offer_downloaded(session, job):
        offers.fail(session, offer, CANCELLED, is_gap=False)


def dismiss(library: Library, job: str) -> int:
    """Take a finished job off the list, and let go of the file that it set aside."""
    with library.writing() as session:
        record = _in_state(session, job, set(JobState) - set(UNFINISHED), "Only a finished job can be dismissed")
        record.is_dismissed = True
        _let_go_of_file(session, record)
        if record.state == JobState.REVIEW and (offer := _offer_downloaded(session, record)):
            offers.fail(session, offer, "The download was not confirmed as this book.")
        return record.id


def dismiss_failed(library: Library) -> list[int]:
    """Every failed job, but for any that holds the only copy of a file."""
    with library.writing() as session:
        failed = session.scalars(select(Job).where(Job.state == JobState.FAILED, ~Job.is_dismissed)).all()
        for job in failed:
            _dismiss_unless_needed(session, job)
        return [job.id for job in failed if job.is_dismissed]


def _in_state(session: Session, job: str, states: Collection[JobState], rule: str) -> Job:
    record = numbered(session, Job, job)
    if record.state not in states:
        raise BookwheelError(f"{rule}, and job {record.id} is {record.state}.", "See `bookwheel job list`.")
    return record


def _requeue(session: Session, job: Job) -> int:
    job.state, job.runner, job.reason, job.is_dismissed = JobState.QUEUED, None, None, False
    if offer := _offer_downloaded(session, job):
        offers.move(session, offer, OfferState.ACCEPTED)
    return job.id


def _let_go_of_file(session: Session, job: Job) -> None:
    originals.discard(session, job.file)
    job.file = None


def _offer_downloaded(session: Session, job: Job) -> Offer | None:
    """A file that the human brings for an offer may be wrong without that being the offer's failure."""
    return session.get(Offer, job.offer_id) if job.offer_id and job.kind == JobKind.LISTED else None
