"""The files of a published site. Only those that the records name are ever replaced or deleted."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.ingest.opds import writer
from bookwheel.ingest.opds.feed import FEED_NAME, Publication, SharedShelf
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text, sync
from bookwheel.shelves.sites import Draft, Site, SiteShelf


def require_ours(site: Site) -> None:
    if (feed := Path(site.path, FEED_NAME)).exists() and writer.id_of(feed.read_bytes()) != site.feed_id:
        raise BookwheelError(
            f"{feed} was not written by this library.", "Publish to another folder, or move that file away first."
        )


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_copied(draft: Draft) -> bool:
    return Path(draft.site, draft.file).is_file()


def copy(source: Path, draft: Draft) -> bool:
    """Returns whether the source still has the draft's bytes. If not, none of it stays on the site."""
    if not source.is_file() or digest(source) != draft.digest:
        return False
    (target := Path(draft.site, draft.file)).parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.tmp")
    try:
        sync(shutil.copyfile(source, scratch))
        if is_same := digest(scratch) == draft.digest:  # It may have changed during the copy.
            os.replace(scratch, target)
        return is_same
    finally:
        scratch.unlink(missing_ok=True)


def write(session: Session, path: str, without: Sequence[Draft]) -> None:
    """Drop some drafts, and write the feed of the approved ones that remain. The feed never names a missing file.

    A site whose folder has gone is not made again.
    """
    require_ours(site := session.get_one(Site, path))
    for draft in without:
        session.delete(draft)
    if not os.path.isdir(path):
        return
    is_approved = (Draft.site == path) & Draft.is_approved
    approved = list(filter(is_copied, session.scalars(select(Draft).where(is_approved).order_by(Draft.id))))
    shelves = _shelves(session, path, approved)
    shelved = {shelf.key: set(shelf.entries) for shelf in shelves}
    listed = {
        draft.digest: _publication(draft, [shelf.name for shelf in shelves if draft.file in shelved[shelf.key]])
        for draft in approved
    }
    Path(path, "books").mkdir(exist_ok=True)
    feed = writer.feed(site.feed_id, site.title, list(listed.values()), shelves)
    replace_text(Path(path, FEED_NAME), feed, mode=0o644)
    for file in {draft.file for draft in without} - {draft.file for draft in approved}:
        Path(path, file).unlink(missing_ok=True)


def _shelves(session: Session, site: str, approved: Sequence[Draft]) -> list[SharedShelf]:
    """Not even a shelf's name is published before one of its books is approved."""
    files = {draft.digest: draft.file for draft in approved}
    in_order = sorted(approved, key=lambda draft: draft.position)
    return [
        SharedShelf(each.key, each.name, each.description, entries)
        for each in session.scalars(select(SiteShelf).where(SiteShelf.site == site).order_by(SiteShelf.name))
        if (entries := [files[draft.digest] for draft in in_order if draft.shelf == each.shelf])
    ]


def _publication(draft: Draft, shelves: list[str]) -> Publication:
    return Publication(
        entry=draft.file,
        title=draft.title,
        authors=draft.authors,
        summary=draft.summary,
        subjects=shelves,
        files=[draft.file],
        digest=draft.digest,
        edition=draft.edition,
        year=draft.year,
        size=Path(draft.site, draft.file).stat().st_size,
    )
