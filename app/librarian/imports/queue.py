"""Putting files in the queue of imports."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlalchemy import select

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.imports import jobs
from bookwheel.app.librarian.library import Library
from bookwheel.ingest import calibre, folders
from bookwheel.ingest.documentation.finding import books_and_sites
from bookwheel.ingest.epub import unpacked
from bookwheel.ingest.sources import is_url, stamp_of, status_of
from bookwheel.shelves import offers
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import stamp
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.lookup import numbered
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.secret import Secret, without_login
from bookwheel.shelves.states import JobKind, OfferState
from bookwheel.shelves.text import one_line

_SETTLE_SECONDS = 2


@dataclass(frozen=True)
class Request:
    """How to take the sources of one `add`."""

    title: str | None = None
    authors: Sequence[str] = ()
    isbn: str | None = None
    name: str | None = None
    """The title to shelve it under. `title` is the one that its first pages must show."""
    as_book: bool = False
    """A folder of Markdown is one book. One of HTML always is."""
    is_manual: bool = False
    may_ocr: bool = True
    shelves: Sequence[str] = ()
    replaces: str | None = None
    offer: int | None = None
    kind: JobKind = JobKind.NAMED


def add(
    library: Library, sources: Sequence[str], request: Request, tell: Callable[[str], object] = lambda _note: None
) -> list[int]:
    """One job for each file, URL, or book in a folder. `tell` is given a sentence on what a folder's walk left out.

    A job that a dead runner left for the same request is reused.
    """
    if "" in sources:  # As an unset variable gives. As a path it would be the whole working folder.
        raise BookwheelError("The path is empty.", "Give a file, a folder or an address.")
    wanted = {(job["source"], job["link"]): job for source in sources for job in _expand(source, request, tell)}
    if (request.replaces or request.offer) and len(wanted) > 1:
        raise BookwheelError("A book is one file.", "Give one file, not a folder or several.")
    if request.name and (len(wanted) > 1 or request.title):
        raise BookwheelError("--title names one book.", "Give one source, a folder with --as-book, and no other title.")
    if (request.authors or request.isbn) and not request.title:
        raise BookwheelError("An expected author or ISBN needs an expected title.", "Add --expect-title.")
    with library.writing() as session:
        left = {(job.source, job.link): job for job in jobs.unclaimed(library, session)}
        queued = [
            left[key] if key in left and _is_as_asked(left[key], job) else Job(**job) for key, job in wanted.items()
        ]
        session.add_all(queued)
        session.flush()
        return [job.id for job in queued]


def add_replacement(library: Library, book: str, source: str, *, as_book: bool = False) -> list[int]:
    """Another edition under the same id, so that its shelves and notebook rows stay."""
    old = holdings.find(library, book)
    return add(library, [source], Request(title=old.title, as_book=as_book, is_manual=old.is_manual, replaces=old.book))


def add_for_offer(library: Library, offer: str, sources: Sequence[str], request: Request) -> list[int]:
    """The file that the human has bought or found for an offer, which must be that book."""
    with library.db.read() as session:
        wanted = numbered(session, Offer, offer)
    if wanted.state not in (*offers.OPEN, OfferState.FAILED):
        raise BookwheelError(f"Offer {wanted.id} is already {wanted.state}.", "Add the file without it.")
    return add(
        library,
        sources,
        replace(request, title=wanted.title, authors=wanted.authors, offer=wanted.id, replaces=wanted.replaces),
    )


def add_inbox(library: Library) -> list[int]:
    """The inbox's files that are new or changed, and that nothing is still writing."""
    files = {path: status_of(path) for path in folders.inbox_books(library.home.inbox)}
    if not files:
        return []
    seen = library.derived(_files_seen)
    new = [
        str(path)
        for path, status in files.items()
        if (str(path), stamp(status)) not in seen and abs(time.time() - status.st_mtime) > _SETTLE_SECONDS
    ]
    return add(library, new, Request(kind=JobKind.FOUND)) if new else []


def _is_as_asked(job: Job, asked: dict[str, Any]) -> bool:
    return all(getattr(job, name) == asked[name] for name in asked)


def _expand(source: str, request: Request, tell: Callable[[str], object]) -> Iterator[dict[str, Any]]:
    common = {
        "kind": request.kind,
        "link": None,
        "title": one_line(request.title or request.name or "") or None,
        "authors": list(request.authors),
        "isbn": request.isbn,
        "is_checked": bool(request.title),
        "is_manual": request.is_manual,
        "may_ocr": request.may_ocr,
        "shelves": list(request.shelves),
        "replaces": request.replaces,
        "offer_id": request.offer,
    }
    if is_url(source):
        yield common | {"source": without_login(source), "link": Secret(source)}
        return
    path = Path(os.path.abspath(os.path.expanduser(source)))
    if not path.is_dir() or unpacked.is_epub(path):
        yield common | _file(path)
    elif calibre.is_library(path):
        for book in calibre.books_of(path):
            given = {"title": book.title, "authors": book.authors, "shelves": [*request.shelves, *book.tags]}
            others = {"fallbacks": [Secret(str(file)) for file in book.files[1:]]}
            yield common | _file(book.files[0]) | others | given | {"is_checked": False, "kind": JobKind.FOUND}
    else:
        found = books_and_sites(path, as_book=request.as_book)
        if found.notes:
            tell(f"{one_line(str(path))}: {' '.join(found.notes)} To add such a file, name it.")
        for each in found.books or [path]:
            yield common | _file(each) | ({} if each == path else {"kind": JobKind.FOUND})


def _file(path: Path) -> dict[str, Any]:
    """One that cannot be read has a stamp too, or the inbox would queue it at every look."""
    try:
        return {"source": str(path), "stamp": stamp_of(path)}
    except OSError:  # Its job says why.
        return {"source": str(path), "stamp": None}


def _files_seen(library: Library) -> set[tuple[str, str | None]]:
    return {(row.source, row.stamp) for row in library.db.rows(select(Job.source, Job.stamp))}
