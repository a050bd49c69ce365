"""Getting at a book by name. One that is only on the marketplace leads to its offer."""

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import listings
from bookwheel.app.librarian.market.listings import ListingCard
from bookwheel.index import words
from bookwheel.index.small_words import SMALL_WORDS
from bookwheel.shelves import limits, offers, scoutings
from bookwheel.shelves.catalogues import listing_of
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.states import OfferState
from bookwheel.shelves.text import quoted


def owned_or_offered(library: Library, book: str, project: Project | None) -> OwnedBook:
    """For a listing, raises an error that names its offer, which is made if there is none yet."""
    if found := holdings.get(library, book):
        return found
    listing = listings.find(library, book, or_book=True)
    if listing.owned_as:
        return holdings.find(library, listing.owned_as)
    raise _offer_instead(library, project, listing)


def _offer_instead(library: Library, project: Project | None, listing: ListingCard) -> BookwheelError:
    with library.writing() as session:
        scouted = [scouting.topic for scouting in scoutings.recent(session, project.root)[:1]] if project else []
        topic = next(
            (topic for topic in scouted if _is_about(listing, topic)), listing.title[: limits.TOPIC_CHARACTERS]
        )
        is_open = (earlier := offers.latest_for(session, listing.listing)) and earlier.state in offers.OPEN
        root = project.root if project and not is_open else None
        offer = offers.put(session, listing_of(session, listing.listing), root, topic, "A reader tried to open it.")
    steps = {
        OfferState.PENDING: f"It waits for the user's answer, in chat or by `bookwheel offer accept {offer.id}`.",
        OfferState.ACCEPTED: "It can be read once its file has arrived.",
    }
    return BookwheelError(
        f"{quoted(listing.title)} is on the marketplace and not in the library. "
        f"Its offer is {offer.id}: {listing.terms}, {offer.state}.",
        steps.get(offer.state, "Go on without it."),
    )


def _is_about(listing: ListingCard, topic: str) -> bool:
    telling = " ".join(word for word in words.words(topic) if word not in SMALL_WORDS)
    return not set(words.terms(telling)).isdisjoint(
        words.terms(" ".join([listing.title, listing.summary, *listing.subjects]))
    )
