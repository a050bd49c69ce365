"""Which book a file belongs to, and what a new text changes about that book."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.ingest import sources
from bookwheel.ingest.extract import Extraction
from bookwheel.ingest.formats import FORMATS
from bookwheel.ingest.identity.people import share_a_name
from bookwheel.ingest.identity.titles import without_edition, work_of
from bookwheel.ingest.identity.verdict import Order, Verdict, check, names_another_book
from bookwheel.ingest.versions import editions_differ
from bookwheel.shelves import books, notebook, notes, offers, originals, texts
from bookwheel.shelves.books import IS_OWNED, Book
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.states import JobKind, PageSource
from bookwheel.shelves.text import one_line
from bookwheel.shelves.texts import Text

_EARLIER_FILES = 50


class Stored(NamedTuple):
    book: Book
    revision: int
    is_swap: bool


def holder(session: Session, job: Job, file: str) -> Book | None:
    """The book that has this file already and that the job is for. Manuals are their paths, however alike they are."""
    query = select(Book).join(Text).where(Text.file == file).order_by(Book.removed_at.is_not(None))
    if target := _target(session, job):
        query = query.where(Book.id == target.id)
    elif job.is_manual:
        query = query.where(~Book.is_manual | (Book.source == job.source))
    return session.scalar(query.limit(1))


def store(session: Session, job: Job, file: str, extraction: Extraction) -> Stored:
    """As the new text of the book that the job is for, or else as a new book."""
    job.found, job.warnings = str(extraction.identity), extraction.warnings
    if book := _target(session, job):
        _supersede(session, job, book, file, extraction)
    else:
        session.add(new := _new_book(session, job, file, extraction))
    kept = book or new
    session.flush()
    version = FORMATS[file.rpartition(".")[2]].reader_version
    revision = texts.store(session, kept.id, file, version, extraction.pages, extraction.sections)
    notes.place_again(session, kept.id, extraction.pages)
    return Stored(kept, revision, is_swap=book is not None)


def _target(session: Session, job: Job) -> Book | None:
    if job.replaces:
        return session.get(Book, job.replaces)
    # The files of one catalogue are all shown as its host, so there a source tells nothing.
    is_this_manual = Book.is_manual & (Book.source == job.source) & IS_OWNED
    return None if job.source.endswith("…") else session.scalar(select(Book).where(is_this_manual))


def _new_book(session: Session, job: Job, file: str, extraction: Extraction) -> Book:
    stem = one_line(Path(sources.name_of(job.source)).stem.strip("…"))
    if job.title is None:
        _match_to_an_offer(session, job, extraction)
    if job.title is None and names_another_book(extraction.opening, stem):
        _warn(job, f"The file is named “{stem}”, but it is “{extraction.identity.title}”, and shelved as that.")
    book = Book(title=stem or "Untitled", authors=[], given=[], source=job.source)
    # A title typed to check a file by is a poorer name than the book's own. A listing's or calibre's is not.
    is_named = job.offer_id is not None or not job.is_checked
    for name in ("title", "authors"):
        if getattr(job, name) and (is_named or not getattr(extraction.identity, name)):
            setattr(book, name, getattr(job, name))
            book.given.append(name)
    offer = _take_from_offer(session, job, book)
    _describe(book, extraction)
    book.id = books.new_id(session, _name_for_id(book, offer), file)
    twins = session.scalars(select(Book).where(Book.work == book.work, IS_OWNED))
    if twin := next((twin for twin in twins if _is_twin(twin, book)), None):
        _warn(job, f"The library has this work in another file, as {twin.id}.")
    return book


def _supersede(session: Session, job: Job, book: Book, file: str, extraction: Extraction) -> None:
    old = session.scalars(select(Text).where(Text.book_id == book.id)).one()
    unread = sum(page.source == PageSource.UNREAD for page in extraction.pages)
    if old.file == file and old.is_ocr and unread > len(old.unread):
        raise BookwheelError("Some of its pages were read by OCR, and now cannot be.", "Install Tesseract, and retry.")
    if old.file != file:
        originals.discard(session, old.file)
        book.earlier_files, book.source = [old.file, *book.earlier_files][:_EARLIER_FILES], job.source
        if job.kind == JobKind.NAMED:
            book.given = [name for name in book.given if name not in ("edition", "year")]
        _take_from_offer(session, job, book)
        if other := session.scalar(select(Book.id).join(Text).where(Text.file == file, IS_OWNED)):
            _warn(job, f"The library has the same file as {other} too.")
    if old.file != file or old.format != "pdf":
        notebook.forget_pages(session, book.id)
    _describe(book, extraction)


def _take_from_offer(session: Session, job: Job, book: Book) -> Offer | None:
    """The edition and year that the catalogue stated. Where it stated none, the new file's own count."""
    if offer := session.get(Offer, job.offer_id) if job.offer_id else None:
        stated = {name: value for name in ("edition", "year") if (value := getattr(offer, name))}
        book.given = sorted({*book.given} - {"edition", "year"} | {*stated})
        book.edition, book.year = offer.edition, offer.year
        if without_edition(book.title) != book.title:
            book.title = offer.title
    return offer


def _name_for_id(book: Book, offer: Offer | None) -> str:
    """One of a work's editions keeps its listing's id, which says which one it is."""
    return offer.listing_id if offer and offer.edition else book.title


def _is_twin(other: Book, book: Book) -> bool:
    return share_a_name(other.authors, book.authors) and not editions_differ(other.edition, book.edition)


def _describe(book: Book, extraction: Extraction) -> None:
    for name in books.FIELDS:
        found = getattr(extraction.identity, name)
        if name not in book.given and (found or name != "title"):
            setattr(book, name, found)
    book.work = work_of(book.title)


def _match_to_an_offer(session: Session, job: Job, extraction: Extraction) -> None:
    """The human may have bought an offered book, and now brought it."""
    for offer in offers.awaiting_a_file(session):
        if editions_differ(offer.edition, extraction.identity.edition):
            continue
        if check(extraction.opening, Order(offer.title, offer.authors)).verdict == Verdict.RIGHT:
            job.offer_id, job.title, job.authors = offer.id, offer.title, offer.authors
            return


def _warn(job: Job, warning: str) -> None:
    job.warnings = [*job.warnings, warning]
