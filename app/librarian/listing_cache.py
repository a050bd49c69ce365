"""Writing what a catalogue lists into the records."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from bookwheel.app.librarian import offers
from bookwheel.ingest.opds.feed import Publication
from bookwheel.shelves.records import Book, Catalogue, Listing, new_revision
from bookwheel.shelves.text import free_id

_PUBLISHED = tuple(Publication.__dataclass_fields__)


def cached(session: Session, catalogue: str) -> dict[str, Publication]:
    rows = session.execute(
        select(*(getattr(Listing, name) for name in _PUBLISHED)).where(Listing.catalogue_id == catalogue)
    )
    return {row.entry: Publication(*row) for row in rows}


def replace(session: Session, catalogue: Catalogue, found: Sequence[Publication], *, is_whole: bool) -> None:
    """An entry keeps its id for as long as it is listed. What a partial reading did not see stays too."""
    from bookwheel.ingest.identity.people import share_a_name
    from bookwheel.ingest.identity.titles import work_of

    old, fresh = cached(session, catalogue.id), {each.entry: each for each in found}
    changed = [each for each in fresh.values() if old.get(each.entry) != each]
    gone = old.keys() - fresh.keys() if is_whole else set()
    if not changed and not gone:
        return
    is_here = Listing.catalogue_id == catalogue.id
    ids = {row.entry: row.id for row in session.execute(select(Listing.entry, Listing.id).where(is_here))}
    outdated = [{"old": ids[entry]} for entry in gone | {each.entry for each in changed} if entry in ids]
    if outdated:
        session.connection().execute(delete(Listing).where(Listing.id == bindparam("old")), outdated)
    taken = {*session.scalars(select(Listing.id)), *(ids[entry] for entry in ids.keys() - gone)}
    authors_of = {row.id: row.authors for row in session.execute(select(Book.id, Book.authors))}

    def id_for(new: Publication) -> str:
        def is_taken(candidate: str) -> bool:
            return candidate in taken or not share_a_name(authors_of.get(candidate, ()), new.authors)

        taken.add(chosen := ids.get(new.entry) or free_id(new.title, new.entry, is_taken))
        return chosen

    rows = [
        vars(each) | {"id": id_for(each), "catalogue_id": catalogue.id, "work": work_of(each.title)} for each in changed
    ]
    if rows:
        session.connection().execute(insert(Listing), rows)
    catalogue.revision = new_revision()
    offers.withdraw_outdated(session)
