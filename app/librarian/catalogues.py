"""The catalogues that make up the marketplace, and their cached listings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bookwheel.app.librarian import gaps, listing_cache, notebook, offers, starter
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.ingest.opds.feed import FEED_NAME, Contents
from bookwheel.ingest.sources import Trust, is_url, shown
from bookwheel.shelves.errors import BookwheelError, explain
from bookwheel.shelves.records import Catalogue, Event, Job, Listing, Offer, now
from bookwheel.shelves.states import CatalogueKind
from bookwheel.shelves.text import free_id, slug


@dataclass(frozen=True)
class CatalogueStatus:
    catalogue: str
    title: str
    kind: CatalogueKind
    location: str
    listings: int
    is_whole: bool
    refreshed: str | None
    error: str | None


def statuses(library: Library) -> list[CatalogueStatus]:
    ensure_starter(library)
    query = select(Catalogue, func.count(Listing.number)).outerjoin(Listing).group_by(Catalogue.id)
    with library.db.read() as session:
        return [
            CatalogueStatus(
                catalogue=found.id,
                title=found.title,
                kind=found.kind,
                location=shown(found.location, is_own=False),
                listings=listings,
                is_whole=found.is_whole,
                refreshed=found.refreshed_at.isoformat(timespec="seconds") if found.refreshed_at else None,
                error=found.error,
            )
            for found, listings in session.execute(query)
        ]


def add(library: Library, location: str, user: str | None = None, password: str | None = None) -> str:
    """An OPDS feed by URL or file, or a folder. Adding one again refreshes it and takes the new login."""
    ensure_starter(library)
    wanted = _described(location.strip(), user, password)
    with library.db.read() as session:
        known = session.scalar(select(Catalogue).where(Catalogue.location == wanted.location))
    if known:
        wanted.id, wanted.user, wanted.password = known.id, wanted.user or known.user, wanted.password or known.password
    catalogue = _store(library, wanted, _read(library, wanted))
    _settle(library)
    return catalogue


def refresh(library: Library, names: Sequence[str] = ()) -> list[CatalogueStatus]:
    """One that cannot be read keeps its listings, and the reason."""
    ensure_starter(library)
    with library.db.read() as session:
        chosen = [_find(session, name) for name in names] or session.scalars(select(Catalogue)).all()
    for catalogue in chosen:
        try:
            _store(library, catalogue, _read(library, catalogue))
        except (BookwheelError, OSError) as error:
            _set_error(library, catalogue.id, str(explain(error)))
    _settle(library)
    return [status for status in statuses(library) if status.catalogue in {catalogue.id for catalogue in chosen}]


def remove(library: Library, name: str) -> None:
    ensure_starter(library)
    with notebook.writing(library) as session:
        session.delete(_find(session, name))
        session.flush()
        offers.withdraw_outdated(session)
    gaps.review(library)


def search_large(library: Library, text: str) -> list[str]:
    """Ask the catalogues that are too large to cache, and cache their answers. Returns what could not be looked at."""
    ensure_starter(library)
    notes = []
    for catalogue in library.derived(_worth_a_look):
        error = catalogue.error
        if catalogue.search_template and not catalogue.is_whole:
            from bookwheel.ingest.opds import client

            try:
                found, error = client.search(catalogue.search_template, text, _trust(catalogue)), None
                with notebook.writing(library) as session:
                    listing_cache.replace(session, session.get_one(Catalogue, catalogue.id), found, is_whole=False)
            except BookwheelError as failure:
                error = failure.cause
        if error:
            notes.append(f"Catalogue {catalogue.id} could not be reached, so it may have more than is cached: {error}")
        elif not catalogue.search_template:
            notes.append(f"Catalogue {catalogue.id} has no search and could not be read whole, so it may have more.")
    return notes


def trust_for(library: Library, job: Job) -> Trust:
    """Where a job's download may go: anywhere for the user's own link, else where its catalogue may."""
    if job.offer_id is None:
        return Trust(is_local=True)
    query = select(Catalogue).join(Listing).join(Offer, Offer.listing_id == Listing.id).where(Offer.id == job.offer_id)
    with library.db.read() as session:
        catalogue = session.scalar(query)
    return _trust(catalogue) if catalogue else Trust()


def ensure_starter(library: Library) -> None:
    """Install it on first use and after an upgrade changes it. Once the user removes it, it stays away."""
    if library.derived(_is_starter_due):
        _store(library, _described(starter.LOCATION, None, None), starter.contents())


def _is_starter_due(library: Library) -> bool:
    if found := library.db.rows(select(Catalogue.validators).where(Catalogue.location == starter.LOCATION)):
        return bool(found[0].validators != [starter.version()])
    return not library.db.rows(select(Event.times).where(Event.kind == starter.LOCATION))


def _worth_a_look(library: Library) -> Sequence[Catalogue]:
    with library.db.read() as session:
        return session.scalars(select(Catalogue).where(~Catalogue.is_whole | Catalogue.error.is_not(None))).all()


def _described(location: str, user: str | None, password: str | None) -> Catalogue:
    if location == starter.LOCATION:
        kind = CatalogueKind.STARTER
    elif is_url(location):
        kind = CatalogueKind.REMOTE
        try:
            parts = urlsplit(location)
        except ValueError:
            raise BookwheelError("That is not a valid address.", "Check it for typing mistakes.") from None
        if parts.username:
            user, password = unquote(parts.username), unquote(parts.password or "")
        location = shown(location, is_own=True)
    else:
        path = Path(os.path.abspath(os.path.expanduser(location)))
        path = path / FEED_NAME if (path / FEED_NAME).is_file() else path
        if not path.exists():
            raise BookwheelError(f"There is no file or folder at {path}.", "Give a path, or an http or https address.")
        kind, location = CatalogueKind.FOLDER if path.is_dir() else CatalogueKind.FILE, str(path)
    return Catalogue(kind=kind, location=location, user=user, password=password, validators=[])


def _trust(catalogue: Catalogue) -> Trust:
    if catalogue.kind == CatalogueKind.REMOTE:
        return Trust(catalogue.location, (catalogue.user, catalogue.password or "") if catalogue.user else None)
    return Trust(is_local=catalogue.kind != CatalogueKind.STARTER)


def _read(library: Library, catalogue: Catalogue) -> Contents | None:
    if catalogue.kind == CatalogueKind.STARTER:
        return starter.contents()
    if catalogue.kind == CatalogueKind.FOLDER:
        from bookwheel.ingest.opds import folder

        with library.db.read() as session:
            known = listing_cache.cached(session, catalogue.id)
        return Contents(Path(catalogue.location).name, folder.publications(Path(catalogue.location), known))
    from bookwheel.ingest.opds import client

    return client.read(catalogue.location, _trust(catalogue), catalogue.validators)


def _store(library: Library, wanted: Catalogue, contents: Contents | None) -> str:
    with notebook.writing(library) as session:
        catalogue = session.scalar(select(Catalogue).where(Catalogue.location == wanted.location))
        if catalogue is None:
            assert contents
            title = contents.title or "Catalogue"
            name = starter.LOCATION if wanted.kind == CatalogueKind.STARTER else title
            wanted.id = free_id(name, wanted.location, lambda candidate: bool(session.get(Catalogue, candidate)))
            wanted.title = title
            session.add(catalogue := wanted)
        catalogue.user, catalogue.password = wanted.user, wanted.password
        catalogue.error, catalogue.refreshed_at = None, now()
        if contents:
            catalogue.search_template, catalogue.is_whole = contents.search_template, contents.is_whole
            catalogue.validators = list(contents.validators)
            listing_cache.replace(session, catalogue, contents.publications, is_whole=contents.is_whole)
        if catalogue.kind == CatalogueKind.STARTER:
            notebook.count(session, "", starter.LOCATION)
        return catalogue.id


def _set_error(library: Library, catalogue: str, error: str) -> None:
    with library.db.write() as session:
        session.get_one(Catalogue, catalogue).error = error


def _settle(library: Library) -> None:
    from bookwheel.app.librarian import indexing

    indexing.listings(library)
    gaps.review(library)


def _find(session: Session, name: str) -> Catalogue:
    if found := session.get(Catalogue, slug(name)):
        return found
    raise unknown("catalogue", name, session.scalars(select(Catalogue.id)), "`bookwheel market catalogues` lists them.")
