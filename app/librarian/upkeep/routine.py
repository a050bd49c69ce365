"""What a face does before it asks, so that no question has to. With nothing due, it reads no table."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import func, select

from bookwheel.app.librarian import leases
from bookwheel.app.librarian.books import storage
from bookwheel.app.librarian.imports import manuals
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import gaps
from bookwheel.app.librarian.meaning import embedding
from bookwheel.shelves import books, log, offers, schema
from bookwheel.shelves.books import Book
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.record import now
from bookwheel.shelves.states import OfferState


def tend(library: Library) -> None:
    """Read changed manuals, expire what is due, review gaps, and resume embedding. No failure costs the question."""
    library.derived(_require_our_format)
    steps: tuple[Callable[[Library], object], ...] = (manuals.refresh, _expire, _follow_changes, embedding.keep_up)
    for step in steps:
        try:
            step(library)
        except (BookwheelError, OSError) as error:
            log.write(library.home.root, "upkeep", error)


def _require_our_format(library: Library) -> None:
    """A newer Bookwheel may have migrated the library since this process opened it."""
    schema.bring_up_to_date(library.db, library.home)


def _expire(library: Library) -> None:
    if library.derived(_next_expiry) < now():
        from bookwheel.app.librarian.upkeep import erasing  # It rewrites published sites, and so loads the readers.

        with library.writing() as session:
            offers.expire_unanswered(session)
        erasing.erase_expired(library)


def _next_expiry(library: Library) -> datetime:
    oldest_offer = select(func.min(Offer.changed_at)).where(Offer.state == OfferState.PENDING).scalar_subquery()
    [(offered, removed)] = library.db.rows(select(oldest_offer, select(func.min(Book.removed_at)).scalar_subquery()))
    spans = ((offered, offers.PENDING_FOR), (removed, books.UNDO_FOR))
    return min((since + span for since, span in spans if since), default=datetime.max)


def _follow_changes(library: Library) -> None:
    library.derived(_after_a_commit)


def _after_a_commit(library: Library) -> None:
    if not leases.any_alive(library):  # A runner does both when it ends.
        gaps.review(library)
        storage.delete_discarded(library)
