"""Running a marketplace for a team: a folder of static files, in which only approved listings appear."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.app.librarian.books import shelving
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import drafting, site_files
from bookwheel.ingest.opds.feed import FEED_NAME
from bookwheel.ingest.sources import as_file
from bookwheel.shelves import shelf as shelves
from bookwheel.shelves.books import IS_OWNED, Book
from bookwheel.shelves.errors import BookwheelError, explain
from bookwheel.shelves.lookup import numbered
from bookwheel.shelves.shelf import ShelfEntry
from bookwheel.shelves.sites import Draft, Site, SiteShelf
from bookwheel.shelves.text import one_line
from bookwheel.shelves.texts import Text


@dataclass(frozen=True)
class DraftListing:
    draft: str
    title: str
    authors: list[str]
    site: str


@dataclass(frozen=True)
class Published:
    feed: str
    listings: int
    drafts: list[DraftListing]
    notes: list[str] = field(default_factory=list)
    """What was left out, and why."""


def publish(
    library: Library, site: Path, *, shelf: str | None = None, folder: Path | None = None, title: str | None = None
) -> Published:
    """A new or changed book becomes a draft, and one that has left this shelf or folder leaves the site."""
    site = site.expanduser().resolve()
    if (shelf is None) == (folder is None):
        raise BookwheelError("A catalogue is published from a shelf or from a folder.", "Give --shelf or --folder.")
    source = Path(folder or "").expanduser().resolve()
    name, wanted, notes = drafting.from_folder(source, site) if shelf is None else drafting.from_shelf(library, shelf)
    site.mkdir(parents=True, exist_ok=True)
    with library.writing() as session:
        record = session.get(Site, str(site)) or Site(path=str(site), title=name, feed_id=uuid4().urn)
        record.title = one_line(title or record.title)
        site_files.require_ours(record)
        session.add(record)
    with library.writing() as session:
        number = _describe_shelf(session, str(site), shelf) if shelf else None

        def is_from_here(draft: Draft) -> bool:
            return draft.shelf == number if shelf else bool(draft.path and Path(draft.path).is_relative_to(source))

        known = _drafts_of(session, str(site))
        approved = {draft.digest: draft.file for draft in known if draft.is_approved}
        before = {draft.digest: draft for draft in known if is_from_here(draft)}
        for new in {draft.digest: draft for draft in wanted}.values():
            new.site, new.shelf, new.is_approved = str(site), number, new.digest in approved
            new.file = approved.get(new.digest, new.file)
            if old := before.pop(new.digest, None):
                new.id = old.id
            session.merge(new)
        of_deleted_shelves = [draft for draft in known if draft.book_id and draft.shelf is None]
        site_files.write(session, str(site), without=[*before.values(), *of_deleted_shelves])
        remaining = _drafts_of(session, str(site))
    lost = [draft for draft in remaining if draft.is_approved and not site_files.is_copied(draft)]
    if lost:  # Deleted from the site by hand. Their bytes are still approved.
        notes += _approve(library, str(site), lost).notes
    return _published(library, str(site), notes)


def _describe_shelf(session: Session, site: str, name: str) -> int:
    shelf = shelves.get_or_create(session, name)
    published = session.get(SiteShelf, (site, shelf.number)) or SiteShelf(
        site=site, shelf=shelf.number, key=uuid4().urn
    )
    published.name, published.description = shelf.name, shelf.description
    session.add(published)
    return shelf.number


def unpublish(library: Library, site: Path, shelf: str | None = None) -> Published:
    """Take one shelf's books off a site, or all of them."""
    path = str(site.expanduser().resolve())
    name = shelving.find(library, shelf).shelf if shelf is not None else None
    with library.writing() as session:
        if session.get(Site, path) is None:
            raise BookwheelError(f"This library has published nothing at {path}.", "Check the path.")
        number = shelves.get_or_create(session, name).number if name else None
        site_files.write(session, path, [draft for draft in _drafts_of(session, path) if number in (None, draft.shelf)])
    return _published(library, path)


def withdraw(session: Session, is_unwanted: Callable[[Draft], bool]) -> None:
    """Take books off every site."""
    unwanted = [draft for draft in session.scalars(select(Draft)) if is_unwanted(draft)]
    for site in {draft.site for draft in unwanted if draft.is_approved}:
        if not Path(site).is_dir():
            raise BookwheelError(
                f"It is published at {site}, which is not there now.",
                "Mount its disk or, if that site is gone for good, `bookwheel market unpublish` it first.",
            )
    for site in {draft.site for draft in unwanted}:
        site_files.write(session, site, [draft for draft in unwanted if draft.site == site])


def drafts(library: Library) -> list[DraftListing]:
    waiting = select(Draft.id, Draft.title, Draft.authors, Draft.site).where(~Draft.is_approved).order_by(Draft.id)
    return [DraftListing(str(row.id), row.title, row.authors, row.site) for row in library.db.rows(waiting)]


def approve(library: Library, ids: Sequence[str]) -> list[Published]:
    """Publish these drafts' very bytes. One whose book has since changed or gone is dropped, and the notes say so."""
    with library.db.read() as session:
        chosen = [numbered(session, Draft, each) for each in ids]
    return [
        _approve(library, site, [draft for draft in chosen if draft.site == site and not draft.is_approved])
        for site in dict.fromkeys(draft.site for draft in chosen)
    ]


def _approve(library: Library, site: str, chosen: Sequence[Draft]) -> Published:
    """The files go first, then the feed, and the records last: whatever stops it, approving again completes it."""
    with library.db.read() as session:
        site_files.require_ours(session.get_one(Site, site))
        sources = {draft.id: _source_of(library, session, draft) for draft in chosen}
    copied, outdated, notes = set(), set(), []
    for draft in chosen:
        try:
            if (source := sources[draft.id]) and _copy(source, draft):
                copied.add(draft.digest)
            else:
                outdated.add(draft.id)
                notes.append(f"{draft.title} has changed or gone since it was drafted. Publish again for a new draft.")
        except OSError as error:
            notes.append(f"{draft.title} could not be copied, and is still a draft: {explain(error)}")
    with library.writing() as session:
        known = _drafts_of(session, site)
        for draft in known:
            draft.is_approved |= draft.digest in copied and draft.id in sources
        site_files.write(session, site, without=[draft for draft in known if draft.id in outdated])
    return _published(library, site, notes)


def _copy(source: Path, draft: Draft) -> bool:
    with as_file(source) as file:
        return site_files.copy(file, draft)


def _source_of(library: Library, session: Session, draft: Draft) -> Path | None:
    if draft.path:
        return Path(draft.path)
    on_shelf = (ShelfEntry.shelf == draft.shelf) & (Book.id == draft.book_id) & IS_OWNED
    file = session.scalar(select(Text.file).join(Book).join(ShelfEntry).where(on_shelf))
    return library.home.originals / file if file else None


def _drafts_of(session: Session, site: str) -> Sequence[Draft]:
    return session.scalars(select(Draft).where(Draft.site == site).order_by(Draft.id)).all()


def _published(library: Library, site: str, notes: Sequence[str] = ()) -> Published:
    approved = library.db.rows(select(Draft.digest).where(Draft.site == site, Draft.is_approved).distinct())
    waiting = [draft for draft in drafts(library) if draft.site == site]
    return Published(str(Path(site, FEED_NAME)), len(approved), waiting, list(notes))
