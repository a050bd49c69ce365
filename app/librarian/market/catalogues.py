"""The catalogues that make up the marketplace, and their cached listings."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogue_sources, following, gaps, listing_cache, listing_index, starter
from bookwheel.ingest.opds import search
from bookwheel.ingest.trust import Trust
from bookwheel.shelves import offers
from bookwheel.shelves.catalogues import Catalogue, ListedShelf, Listing
from bookwheel.shelves.errors import BookwheelError, explain
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.lookup import unknown
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.originals import digest_of
from bookwheel.shelves.secret import Secret, shown
from bookwheel.shelves.states import CatalogueKind, JobKind
from bookwheel.shelves.text import quoted, slug

_UNSEARCHABLE = "has no search and could not be read whole, so it may have more."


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
    starter.ensure(library)
    query = select(Catalogue, func.count(Listing.number)).outerjoin(Listing).group_by(Catalogue.id)
    with library.db.read() as session:
        return [
            CatalogueStatus(
                catalogue=found.id,
                title=found.title,
                kind=found.kind,
                location=shown(found.location),
                listings=listings,
                is_whole=found.is_whole,
                refreshed=found.refreshed_at.isoformat(timespec="seconds") if found.refreshed_at else None,
                error=found.error,
            )
            for found, listings in session.execute(query)
        ]


def add(library: Library, location: str, user: str | None = None, password: str | None = None) -> str:
    """An OPDS feed, a DevDocs server or a folder. Adding one again refreshes it and takes the new login."""
    starter.ensure(library)
    wanted = catalogue_sources.described(location.strip(), user, password)
    with library.db.read() as session:
        known = session.scalar(select(Catalogue).where(Catalogue.location == wanted.location))
    if known:
        wanted.id = known.id
        if not wanted.user:
            wanted.user, wanted.password = known.user, known.password
    contents = catalogue_sources.read(library, wanted, is_new=known is None)
    if contents and contents.location:
        wanted.location = Secret(contents.location)
    with library.writing() as session:
        catalogue = listing_cache.store(session, wanted, contents)
    _take_in(library)
    return catalogue


def refresh(library: Library, names: Sequence[str] = ()) -> list[CatalogueStatus]:
    """One that cannot be read keeps its listings, and the reason."""
    starter.ensure(library)
    with library.db.read() as session:
        chosen = [_find(session, name) for name in names] or session.scalars(select(Catalogue)).all()
    for catalogue in chosen:
        _refresh(library, catalogue)
    _take_in(library)
    ids = {catalogue.id for catalogue in chosen}
    return [status for status in statuses(library) if status.catalogue in ids]


def remove(library: Library, name: str) -> None:
    starter.ensure(library)
    with library.writing() as session:
        session.delete(_find(session, name))
        session.flush()
        offers.withdraw_outdated(session)
    gaps.review(library)


def search_large(library: Library, text: str) -> list[str]:
    """Ask the catalogues that are too large to cache, and cache their answers. Returns what could not be looked at."""
    starter.ensure(library)
    doubts = ((catalogue.id, _search(library, catalogue, text)) for catalogue in library.derived(_worth_a_look))
    return [f"Catalogue {name} {doubt}" for name, doubt in doubts if doubt]


def _search(library: Library, catalogue: Catalogue, text: str) -> str | None:
    """Returns why the catalogue may have more than is now cached."""
    if catalogue.is_whole or not catalogue.search_template:
        return _unreached(catalogue.error) if catalogue.error else _UNSEARCHABLE
    known = library.db.rows(select(Listing.title).where(Listing.catalogue_id == catalogue.id).limit(1))
    try:
        template, trust = catalogue.search_template.reveal(), catalogue_sources.trust(catalogue)
        answer = search.search(template, text, trust, known[0].title if known else "")
        with library.writing() as session:
            if record := session.get(Catalogue, catalogue.id):
                listing_cache.replace(session, record, answer.publications, is_whole=False)
    except BookwheelError as failure:
        return _unreached(failure.cause)
    return answer.doubt and f"may have more: {quoted(answer.doubt)}"


def _unreached(cause: str) -> str:
    """A cause can repeat what a server sent, and an agent reads this."""
    return f"could not be reached, so it may have more than is cached: {quoted(cause)}"


def trust_for(library: Library, job: Job) -> Trust:
    """Where a job's download may go: anywhere for the user's own link, else where its catalogue may."""
    if job.kind != JobKind.LISTED:
        return Trust(is_local=True)
    query = select(Catalogue).join(Listing).join(Offer, Offer.listing_id == Listing.id).where(Offer.id == job.offer_id)
    with library.db.read() as session:
        catalogue = session.scalar(query)
    return catalogue_sources.trust(catalogue) if catalogue else Trust()


def vouches_for(library: Library, job: Job, file: str) -> bool:
    """Whether this is the very file that a team's curator approved for a shelf, under whatever title they chose."""
    listed = select(Listing.id).join(Offer, Offer.listing_id == Listing.id).where(Offer.id == job.offer_id)
    has_shelves = Listing.catalogue_id.in_(select(ListedShelf.catalogue_id))
    return bool(job.offer_id and library.db.rows(listed.where(Listing.digest == digest_of(file), has_shelves)))


def _worth_a_look(library: Library) -> Sequence[Catalogue]:
    with library.db.read() as session:
        return session.scalars(select(Catalogue).where(~Catalogue.is_whole | Catalogue.error.is_not(None))).all()


def _refresh(library: Library, catalogue: Catalogue) -> None:
    """While it is being read, the user may remove it or give it another login, and that stands."""
    is_same = Catalogue.location == catalogue.location
    try:
        contents = catalogue_sources.read(library, catalogue)
    except (BookwheelError, OSError) as error:
        with library.writing() as session:
            session.execute(update(Catalogue).where(is_same).values(error=str(explain(error))))
        return
    with library.writing() as session:
        if record := session.scalar(select(Catalogue).where(is_same)):
            listing_cache.record_reading(session, record, contents)


def _take_in(library: Library) -> None:
    listing_index.current(library)
    following.catch_up(library)


def _find(session: Session, name: str) -> Catalogue:
    if found := session.get(Catalogue, slug(name)):
        return found
    raise unknown("catalogue", name, session.scalars(select(Catalogue.id)), "`bookwheel market catalogues` lists them.")
