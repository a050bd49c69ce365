"""Making a project's shelf contract, and meeting it on another machine."""

from dataclasses import dataclass, replace

from bookwheel.app.librarian import holdings, listings, notebook, offers, shelving
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import contract
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.states import OBTAINABLE, Outcome


@dataclass(frozen=True)
class ContractBook:
    book: str
    title: str | None
    status: str
    """One of owned, listed (on the marketplace) and missing (from both)."""
    offer: str | None = None
    note: str = ""


def make(library: Library, project: Project, shelf: str | None = None) -> list[ContractBook]:
    """From a shelf, or else from the notebook's hits. An existing contract is added to."""
    hits = (book for row in notebook.rows(library, project) if row.outcome == Outcome.HIT for book in row.books)
    chosen = shelving.find(library, shelf).books if shelf else list(dict.fromkeys(hits))
    if not chosen:
        raise BookwheelError(
            "The shelf is empty." if shelf else "This project's notebook has no hits yet.",
            "Make the contract from a shelf with books on it: `bookwheel contract make --shelf NAME`.",
        )
    is_new = contract.read(project) is None
    contract.write(project, [(book, holdings.find(library, book).title) for book in chosen])
    if is_new:
        with library.db.write() as session:
            notebook.count(session, project.root, "contracts")
    return status(library, project)


def status(library: Library, project: Project) -> list[ContractBook]:
    return [_status(library, book) for book in contract.read(project) or ()]


def check(library: Library, project: Project) -> list[ContractBook]:
    """Raise an offer for each book that is missing and listed. Nothing is downloaded until the user accepts."""
    if contract.read(project) is None:
        raise BookwheelError(f"This project has no {contract.FILE_NAME}.", "Make one with `bookwheel contract make`.")
    found = []
    for book in status(library, project):
        if book.status == "listed":
            with notebook.writing(library) as session:
                listing = listings.record_of(session, book.book)
                offer = offers.put(session, listing, project.root, "", "The project's contract lists it.")
                book = replace(book, offer=str(offer.id), note=f"{offer.price or 'free'}, {offer.state}")
        found.append(book)
    return found


def _status(library: Library, book: str) -> ContractBook:
    if owned := holdings.get(library, book):
        return ContractBook(book, owned.title, "owned")
    if (listing := listings.get(library, book)) is None:
        return ContractBook(
            book,
            None,
            "missing",
            note=unknown("book", book, holdings.owned(library), "No catalogue lists it.").next_step,
        )
    if listing.owned_as or listing.access not in OBTAINABLE:
        return ContractBook(
            book, listing.title, "owned" if listing.owned_as else "missing", note=listing.owned_as or listing.terms
        )
    return ContractBook(book, listing.title, "listed", note=listing.terms)
