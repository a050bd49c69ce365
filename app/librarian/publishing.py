"""Running a marketplace for a team: a folder of static files, in which only approved listings appear."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from bookwheel.app.librarian import books, holdings, shelving
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import numbered
from bookwheel.ingest.opds.feed import FEED_NAME, Publication
from bookwheel.ingest.sources import format_of_file
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text
from bookwheel.shelves.records import Draft, Section
from bookwheel.shelves.text import fingerprint, one_line, slug


@dataclass(frozen=True)
class DraftListing:
    draft: str
    title: str
    authors: list[str]
    site: str


@dataclass(frozen=True)
class Site:
    feed: str
    listings: int
    drafts: list[DraftListing]


def publish(
    library: Library, site: Path, *, shelf: str | None = None, folder: Path | None = None, title: str | None = None
) -> Site:
    """A new or changed book becomes a draft. One that has left the shelf or folder leaves the catalogue."""
    site = site.expanduser().resolve()
    if (shelf is None) == (folder is None):
        raise BookwheelError("A catalogue is published from a shelf or from a folder.", "Give --shelf or --folder.")
    name, found = _from_shelf(library, shelf) if shelf else _from_folder(Path(str(folder)), site)
    wanted = {_file_name(each): each for each in found}
    with library.db.write() as session:
        known = {draft.file: draft for draft in session.scalars(select(Draft).where(Draft.site == str(site)))}
        site_title = one_line(title or next((draft.site_title for draft in known.values()), name))
        for file, book in wanted.items():
            draft = known.get(file) or Draft(site=str(site), file=file)
            draft.site_title, draft.path, draft.summary = site_title, book.files[0], book.summary
            draft.title, draft.authors = book.title, book.authors
            session.add(draft)
        for file in known.keys() - wanted.keys():
            (site / file).unlink(missing_ok=True)
            session.delete(known[file])
    return _write(library, str(site), site_title)


def drafts(library: Library) -> list[DraftListing]:
    waiting = select(Draft.id, Draft.title, Draft.authors, Draft.site).where(~Draft.is_approved).order_by(Draft.id)
    return [DraftListing(str(row.id), row.title, row.authors, row.site) for row in library.db.rows(waiting)]


def approve(library: Library, ids: Sequence[str]) -> list[Site]:
    """Approve these drafts, and write their catalogues anew."""
    with library.db.write() as session:
        chosen = [numbered(session, Draft, each) for each in ids]
        for draft in chosen:
            draft.is_approved = True
    return [_write(library, site, title) for site, title in {draft.site: draft.site_title for draft in chosen}.items()]


def _from_shelf(library: Library, shelf: str) -> tuple[str, list[Publication]]:
    found = shelving.find(library, shelf)
    publications = []
    for book in (holdings.find(library, each) for each in found.books):
        chapters = select(Section.title).where(Section.book_id == book.book).order_by(Section.level, Section.number)
        summary = one_line("; ".join(row.title for row in library.db.rows(chapters.limit(40))), 1000)
        publications.append(
            Publication(book.file, book.title, book.authors, summary, files=[str(books.original(library, book))])
        )
    return found.name, publications


def _from_folder(source: Path, site: Path) -> tuple[str, list[Publication]]:
    from bookwheel.ingest.opds import folder

    found = folder.publications(source := source.expanduser().resolve(), {})
    return source.name, [each for each in found if not Path(each.files[0]).is_relative_to(site / "books")]


def _file_name(book: Publication) -> str:
    """Named for the file's state too, so that what was approved is what is served."""
    return f"books/{slug(book.title)}-{fingerprint(book.entry)}.{format_of_file(book.files[0])}"


def _write(library: Library, site: str, title: str) -> Site:
    from bookwheel.ingest.opds import writer

    with library.db.read() as session:
        approved = session.scalars(select(Draft).where(Draft.site == site, Draft.is_approved).order_by(Draft.id)).all()
    Path(site, "books").mkdir(parents=True, exist_ok=True)
    for draft in approved:
        if not (target := Path(site, draft.file)).exists():
            os.replace(shutil.copyfile(draft.path, f"{target}.tmp"), target)
    listed = [
        Publication(draft.file, draft.title, draft.authors, draft.summary, files=[draft.file]) for draft in approved
    ]
    replace_text(feed := Path(site, FEED_NAME), writer.feed(title, listed), mode=0o644)
    return Site(str(feed), len(listed), [draft for draft in drafts(library) if draft.site == site])
