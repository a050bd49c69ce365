"""Writing what a catalogue lists into the records."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from bookwheel.app.librarian.market.sameness import Traits, is_same_book
from bookwheel.ingest.identity.titles import work_of
from bookwheel.ingest.opds.feed import Contents, Publication, SharedShelf
from bookwheel.shelves import offers
from bookwheel.shelves.books import Book
from bookwheel.shelves.catalogues import Catalogue, ListedShelf, Listing
from bookwheel.shelves.record import new_revision, now
from bookwheel.shelves.secret import Secret
from bookwheel.shelves.shelf import Shelf
from bookwheel.shelves.states import CatalogueKind
from bookwheel.shelves.text import free_id, id_for
from bookwheel.shelves.texts import Text

_PUBLISHED = tuple(Publication.__dataclass_fields__)


def store(session: Session, wanted: Catalogue, contents: Contents | None) -> str:
    """Add a catalogue or take its new login, and record this reading of it."""
    catalogue = session.scalar(select(Catalogue).where(Catalogue.location == wanted.location))
    if catalogue is None:
        assert contents
        wanted.title = contents.title or "Catalogue"
        wanted.id = free_id(
            wanted.id or wanted.title, wanted.location.reveal(), lambda name: bool(session.get(Catalogue, name))
        )
        session.add(catalogue := wanted)
    catalogue.user, catalogue.password = wanted.user, wanted.password
    record_reading(session, catalogue, contents)
    return catalogue.id


def record_reading(session: Session, catalogue: Catalogue, contents: Contents | None) -> None:
    """None means that nothing has changed."""
    catalogue.error, catalogue.refreshed_at = contents.problem if contents else None, now()
    if contents:
        catalogue.search_template = Secret(contents.search_template) if contents.search_template else None
        catalogue.is_whole, catalogue.validators = contents.is_whole, list(contents.validators)
        replace(session, catalogue, contents.publications, is_whole=contents.is_whole)
        _store_shelves(session, catalogue.id, contents.shelves)


def _store_shelves(session: Session, catalogue: str, published: Sequence[SharedShelf]) -> None:
    """A subscription outlasts its shelf's absence, which may only be while the shelf's books await approval."""
    known = {each.key: each for each in session.scalars(select(ListedShelf).filter_by(catalogue_id=catalogue))}
    for key, shared in {each.key: each for each in published}.items():
        if (listed := known.pop(key, None)) is None:
            session.add(listed := ListedShelf(catalogue_id=catalogue, key=key))
        elif listed.shelf and (own := session.get_one(Shelf, listed.shelf)).description == listed.description:
            own.description = shared.description
        listed.name, listed.description, listed.entries = shared.name, shared.description, shared.entries
    for listed in known.values():
        if listed.shelf:
            listed.entries = []
        else:
            session.delete(listed)


def cached(session: Session, catalogue: str) -> dict[str, Publication]:
    columns = select(*(getattr(Listing, name) for name in _PUBLISHED))
    return {row.entry: _publication(row) for row in session.execute(columns.where(Listing.catalogue_id == catalogue))}


def replace(session: Session, catalogue: Catalogue, found: Sequence[Publication], *, is_whole: bool) -> None:
    """An entry keeps its id for as long as it is listed. What a partial reading did not see stays too."""
    old, fresh = cached(session, catalogue.id), {each.entry: each for each in found}
    changed = [each for each in fresh.values() if old.get(each.entry) != each]
    gone = old.keys() - fresh.keys() if is_whole else set()
    if not changed and not gone:
        return
    is_here = Listing.catalogue_id == catalogue.id
    rows = session.execute(select(Listing.entry, Listing.id, Listing.listed_at).where(is_here)).all()
    ids, dates, today = {row.entry: row.id for row in rows}, {row.entry: row.listed_at for row in rows}, now()
    outdated = [{"old": ids[entry]} for entry in gone | {each.entry for each in changed} if entry in ids]
    if outdated:
        session.connection().execute(delete(Listing).where(Listing.id == bindparam("old")), outdated)
    taken = {*session.scalars(select(Listing.id)), *(ids[entry] for entry in ids.keys() - gone)}
    known = session.execute(select(Book.id, Book.work, Book.authors, Book.edition, Text.file).join(Text))
    books = {row.id: Traits.of_book(row, row.file) for row in known}

    def row_for(new: Publication) -> dict[str, object]:
        traits = Traits(work_of(new.title), new.authors, new.digest, new.edition)

        def is_taken(candidate: str) -> bool:
            return candidate in taken or (candidate in books and not is_same_book(traits, books[candidate]))

        # DevDocs' own name for a set says which version it is, and outlasts a new release of that.
        names = [new.entry] if catalogue.kind == CatalogueKind.DEVDOCS else [new.title]
        names += [f"{new.title} {new.edition}"] if new.edition else []
        name = next((name for name in names if not is_taken(id_for(name))), names[-1])
        taken.add(chosen := ids.get(new.entry) or free_id(name, new.entry, is_taken))
        was = old.get(new.entry)
        listed_at = dates[new.entry] if was and (was.edition, was.digest) == (new.edition, new.digest) else today
        links = {"files": list(map(Secret, new.files)), "seller_page": new.seller_page and Secret(new.seller_page)}
        return (
            vars(new)
            | links
            | {"id": chosen, "catalogue_id": catalogue.id, "work": traits.work, "listed_at": listed_at}
        )

    if changed:
        session.connection().execute(insert(Listing), list(map(row_for, changed)))
    catalogue.revision = new_revision()
    offers.withdraw_outdated(session)


def make_way_for(session: Session, book: str, traits: Traits) -> None:
    """A listing and its book share an id. One that is another book of that title gets another id."""
    listing = session.scalar(select(Listing).where(Listing.id == book))
    if listing and not is_same_book(Traits.of_listing(listing), traits):
        taken = {book, *session.scalars(select(Listing.id)), *session.scalars(select(Book.id))}
        listing.id = free_id(listing.title, listing.entry, taken.__contains__)
        offers.follow_listing(session, book, listing.id)
        session.get_one(Catalogue, listing.catalogue_id).revision = new_revision()


def _publication(row: Any) -> Publication:
    links = {
        "files": [file.reveal() for file in row.files],
        "seller_page": row.seller_page and row.seller_page.reveal(),
    }
    return Publication(**row._asdict() | links)
