"""Erasing books for good: when their time to be brought back is over, or at once and without a trace."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bookwheel.app.librarian.books import holdings, indexing, storage
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import publishing
from bookwheel.app.librarian.meaning import embedding
from bookwheel.shelves import activity_log, books, gaps, log, notebook, offers, originals
from bookwheel.shelves.books import Book
from bookwheel.shelves.catalogues import ListedShelf
from bookwheel.shelves.gaps import Gap
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.record import now
from bookwheel.shelves.scoutings import Scouting
from bookwheel.shelves.sites import Draft
from bookwheel.shelves.texts import Text


def erase_expired(library: Library) -> None:
    with library.writing() as session:
        for book in session.scalars(select(Book).where(Book.removed_at < now() - books.UNDO_FOR)).all():
            _erase(session, book)
    storage.delete_discarded(library)
    embedding.sweep(library)


def purge(library: Library, unwanted: Sequence[str]) -> list[str]:
    """Owned or removed books. Nothing of them stays in the library's files, or on a site that it publishes."""
    known = {row.id for row in library.db.rows(select(Book.id))}
    ids = list(dict.fromkeys(book if book in known else holdings.find(library, book).book for book in unwanted))
    with library.writing() as session:
        publishing.withdraw(session, lambda draft: draft.book_id in ids)
        # First, so that whatever stops this leaves the book for the next attempt to find.
        for copy in library.home.backups.glob("format-*.db"):
            if _has_any(copy, ids):
                copy.unlink()
        for book in ids:
            _erase(session, session.get_one(Book, book))
        session.execute(delete(Scouting))
    storage.delete_discarded(library, may_wait=True)
    activity_log.forget(library.home, lambda call: any(book in ids for book, _ in call.shown))
    log.clear(library.home.root)
    indexing.scrub(library)
    embedding.sweep(library)
    library.db.scrub()
    return ids


def _erase(session: Session, book: Book) -> None:
    file = session.scalars(select(Text.file).where(Text.book_id == book.id)).one()
    is_its_job = (Job.book_id == book.id) | (Job.replaces == book.id) | (Job.file == file)
    if not book.source.endswith("…"):  # All that is known of a catalogue's file is its host.
        is_its_job |= (Job.source == book.source) & Job.book_id.is_(None)
    for copy in {file, *session.scalars(select(Job.file).where(is_its_job))}:
        originals.discard(session, copy)
    session.execute(delete(Job).where(is_its_job))
    session.execute(update(Offer).where(Offer.book_id == book.id).values(book_id=None, summary=""))
    for offer in session.scalars(select(Offer).where(Offer.replaces == book.id)).all():
        offer.summary = offer.reason = ""
        if not offer.price:  # Its download went with the book's jobs.
            offers.fail(session, offer, "The book that it was to replace has been erased.")
    for listed in session.scalars(select(ListedShelf)):
        listed.placed = [each for each in listed.placed if each != book.id]
    session.execute(delete(Draft).where(Draft.book_id == book.id, ~Draft.is_approved))
    for gap in session.scalars(select(Gap)):
        gap.known = [each for each in gap.known if each != gaps.mark_of(book.id)]
        gap.covering_books = [each for each in gap.covering_books if each != book.id]
    notebook.forget_book(session, book.id)
    books.erase(session, book, file)
    books.note_change(session)


def _has_any(copy: Path, ids: Sequence[str]) -> bool:
    """Whether the database as it was before a migration has one of these books. One that cannot be read may."""
    try:
        with closing(sqlite3.connect(f"{copy.as_uri()}?immutable=1", uri=True)) as db:
            return any(book in ids for (book,) in db.execute("SELECT id FROM books"))
    except sqlite3.Error:
        return True
