"""The librarian's decisions, each of which writes its own notebook row."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Select, select, update

from bookwheel.app.librarian import holdings, listings, notebook, offers
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.listings import ListingCard
from bookwheel.app.librarian.offers import OfferCard
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.records import Scouting, now
from bookwheel.shelves.states import OfferState, Outcome
from bookwheel.shelves.text import quoted

_SCOUT_LASTS = timedelta(hours=4)
_MOST_BOOKS = 10


@dataclass(frozen=True)
class Recommendation:
    topic: str
    books: list[str]
    offers: list[OfferCard]
    notes: list[str]


def recommend(library: Library, project: Project, topic: str, ids: Sequence[str], reason: str = "") -> Recommendation:
    """Owned books are a hit. Listings become offers, which the agent does not wait for."""
    topic = notebook.clean_topic(topic)
    if not 1 <= len(ids) <= _MOST_BOOKS:
        raise BookwheelError(f"Recommend 1 to {_MOST_BOOKS} books.", "If none fits, report a gap.")
    owned, listed = [], []
    for wanted in dict.fromkeys(ids):
        if book := holdings.get(library, wanted):
            owned.append(book.book)
        elif (listing := listings.find(library, wanted, or_book=True)).owned_as:
            owned.append(listing.owned_as)
        else:
            listed.append(listing.listing)
    with notebook.writing(library) as session:
        if owned:
            notebook.record(session, project.root, topic, Outcome.HIT, owned)
        raised = [
            offers.put(session, listings.record_of(session, each), project.root, topic, reason) for each in listed
        ]
        states = {offer.state for offer in raised}
        if raised and states <= {OfferState.DECLINED, OfferState.FAILED}:
            outcome = Outcome.DECLINED if OfferState.DECLINED in states else Outcome.MISS
            notebook.record(session, project.root, topic, outcome, listed if outcome == Outcome.DECLINED else [])
        # The librarian has chosen, so a read of a book that it passed over is no hit for this topic.
        for scouting in session.scalars(_recent(project)):
            if notebook.key_of(scouting.topic) == notebook.key_of(topic):
                session.delete(scouting)
        notes = notebook.take_invitation(session, project) if owned else []
        return Recommendation(topic, owned, [offers.card(offer) for offer in raised], notes)


def credit_read(library: Library, project: Project, book: str, text: str) -> list[str]:
    """A read after a scout is a hit for its topic: if the scout named the book, or else if the pages fit the topic."""
    with library.db.read() as session:
        recent = session.scalars(_recent(project)).all()
    named = [scouting for scouting in recent if book in scouting.unread]
    credited = [each for each in named if _fits(each.topic, text)] or named[:1]
    if not credited:
        credited = [each for each in recent[:1] if book not in each.read and _fits(each.topic, text)]
    if not credited:
        return []
    with notebook.writing(library) as session:
        for scouting in credited:
            notebook.record(session, project.root, scouting.topic, Outcome.HIT, [book])
            changes = {"unread": [other for other in scouting.unread if other != book], "read": [*scouting.read, book]}
            session.execute(update(Scouting).where(Scouting.id == scouting.id).values(changes))
        return notebook.take_invitation(session, project)


def invite(library: Library, project: Project) -> list[str]:
    """For a call whose hit was recorded by another process, as an accepted offer's is."""
    with library.db.write() as session:
        return notebook.take_invitation(session, project)


def offer_instead(library: Library, project: Project | None, listing: ListingCard) -> BookwheelError:
    """What a reader of an unowned book is told. The offer is raised if there is none yet."""
    with notebook.writing(library) as session:
        latest = session.scalar(_recent(project).limit(1)) if project else None
        described = " ".join([listing.title, listing.summary, *listing.subjects])
        topic = latest.topic if latest and _fits(latest.topic, described, 0.3) else listing.title[:200]
        record = listings.record_of(session, listing.listing)
        is_open = (earlier := offers.latest_for(session, record.id)) and earlier.state in offers.OPEN
        root = project.root if project and not is_open else None
        offer = offers.card(offers.put(session, record, root, topic, "A reader tried to open it."))
    steps = {
        OfferState.PENDING: f"Ask the user. They can answer in chat, or run `bookwheel offer accept {offer.offer}`.",
        OfferState.ACCEPTED: "It can be read once its file has arrived.",
    }
    return BookwheelError(
        f"{quoted(listing.title)} is on the marketplace and not in the library. "
        f"Its offer is {offer.offer}: {listing.terms}, {offer.state}.",
        steps.get(offer.state, "Go on without it."),
    )


def _recent(project: Project) -> Select[Scouting]:
    is_recent = (Scouting.project == project.root) & (Scouting.at > now() - _SCOUT_LASTS)
    return select(Scouting).where(is_recent).order_by(Scouting.id.desc())


def _fits(topic: str, text: str, share: float = 0.6) -> bool:
    from bookwheel.index import query, words

    wanted = (parsed := query.parse(topic)).terms.tolist()[: len(parsed.typed)]
    return bool(wanted) and len(set(words.terms(text)).intersection(wanted)) >= share * len(wanted)
