"""The librarian's decision on a topic, which writes its own notebook row."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import listings
from bookwheel.app.librarian.market.offers import OfferCard, card
from bookwheel.shelves import funnel, gaps, notebook, offers, scoutings
from bookwheel.shelves.catalogues import listing_of
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.states import OfferState, Outcome

_MOST_BOOKS = 10


@dataclass(frozen=True)
class Recommendation:
    topic: str
    books: list[str]
    offers: list[OfferCard]
    notes: list[str]


def recommend(library: Library, project: Project, topic: str, ids: Sequence[str], reason: str = "") -> Recommendation:
    """Owned books are a hit, with the places that the scout showed. Listings become offers, which nobody waits for."""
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
    with library.writing() as session:
        places = scoutings.narrow(session, project.root, topic, owned)
        if owned:
            notebook.record_hit(session, project.root, topic, owned, places)
        raised = [offers.put(session, listing_of(session, each), project.root, topic, reason) for each in listed]
        if raised and not any(offer.state in offers.OPEN for offer in raised):
            _record_held_back(session, project, topic, raised)
        notes = funnel.take_invitation(session, project) if owned else []
        return Recommendation(topic, owned, list(map(card, raised)), notes)


def invite(library: Library, project: Project) -> list[str]:
    """For a call whose hit was recorded by another process, as an accepted offer's is."""
    with library.writing() as session:
        return funnel.take_invitation(session, project)


def _record_held_back(session: Session, project: Project, topic: str, held: Sequence[Offer]) -> None:
    """Every listing was lately declined or has failed, and that answer holds for this topic too."""
    if any(offer.state == OfferState.DECLINED for offer in held):
        notebook.record(session, project.root, topic, Outcome.DECLINED, [offer.listing_id for offer in held])
        return
    notebook.record(session, project.root, topic, Outcome.MISS)
    for offer in held:
        gaps.report(session, project.root, [topic], offer.title_and_edition, known=[offer.listing_id])
