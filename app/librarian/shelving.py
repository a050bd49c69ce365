"""Shelves: named, ordered sets of books."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from bookwheel.app.librarian import holdings
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.records import IS_OWNED, Book, Shelf, ShelfEntry
from bookwheel.shelves.text import one_line, quoted, slug


@dataclass(frozen=True)
class ShelfView:
    shelf: str
    name: str
    description: str
    books: list[str]


def shelves(library: Library) -> list[ShelfView]:
    with library.db.read() as session:
        held: dict[int, list[str]] = {}
        entries = select(ShelfEntry.shelf, ShelfEntry.book_id).join(Book).where(IS_OWNED)
        for shelf, book in session.execute(entries.order_by(ShelfEntry.position)):
            held.setdefault(shelf, []).append(book)
        found = session.scalars(select(Shelf).order_by(Shelf.id))
        return [ShelfView(each.id, each.name, each.description, held.get(each.number, [])) for each in found]


def find(library: Library, shelf: str) -> ShelfView:
    """By id or by name."""
    known = {each.shelf: each for each in library.derived(shelves)}
    if (key := _id_of(shelf)) not in known:
        raise unknown("shelf", shelf, known, "`bookwheel shelf list` shows the shelves.")
    return known[key]


def create(library: Library, name: str, description: str = "") -> ShelfView:
    with library.db.write() as session:
        _refuse_twin(session, name)
        find_or_create(session, name).description = one_line(description)
    return find(library, name)


def edit(library: Library, shelf: str, name: str | None = None, description: str | None = None) -> ShelfView:
    found = find(library, shelf)
    with library.db.write() as session:
        record = find_or_create(session, found.shelf)
        if name is not None:
            if _id_of(name) != record.id:
                _refuse_twin(session, name)
            record.id, record.name = _id_of(name), one_line(name, 80)
        if description is not None:
            record.description = one_line(description)
    return find(library, record.id)


def remove(library: Library, shelf: str) -> ShelfView:
    """Its books stay in the library."""
    found = find(library, shelf)
    with library.db.write() as session:
        session.execute(delete(Shelf).where(Shelf.id == found.shelf))
    return found


def add_books(library: Library, shelf: str, wanted: Sequence[str], *, may_create: bool = False) -> ShelfView:
    ids = [holdings.find(library, book).book for book in wanted]
    name = shelf if may_create else find(library, shelf).shelf
    with library.db.write() as session:
        put_on(session, find_or_create(session, name), ids)
    return find(library, name)


def take_books(library: Library, shelf: str, unwanted: Sequence[str]) -> ShelfView:
    found = find(library, shelf)
    ids = [_on_shelf(library, found, book) for book in unwanted]
    with library.db.write() as session:
        number = find_or_create(session, found.shelf).number
        session.execute(delete(ShelfEntry).where(ShelfEntry.shelf == number, ShelfEntry.book_id.in_(ids)))
    return find(library, found.shelf)


def move_book(library: Library, shelf: str, book: str, position: int) -> ShelfView:
    """Positions count from 1."""
    found = find(library, shelf)
    moved = _on_shelf(library, found, book)
    order = [other for other in found.books if other != moved]
    order.insert(max(position - 1, 0), moved)
    positions = {book: position for position, book in enumerate(order)}
    with library.db.write() as session:
        for entry in _entries(session, find_or_create(session, found.shelf)):
            entry.position = positions.get(entry.book_id, len(order))
    return find(library, found.shelf)


def find_or_create(session: Session, name: str) -> Shelf:
    if (shelf := session.scalar(select(Shelf).where(Shelf.id == _id_of(name)))) is None:
        session.add(shelf := Shelf(id=_id_of(name), name=one_line(name, 80)))
        session.flush()
    return shelf


def put_on(session: Session, shelf: Shelf, ids: Sequence[str]) -> None:
    is_here = ShelfEntry.shelf == shelf.number
    last = session.scalar(select(func.max(ShelfEntry.position)).where(is_here)) or 0
    for position, book in enumerate(dict.fromkeys(ids), last + 1):
        if session.get(ShelfEntry, (shelf.number, book)) is None:
            session.add(ShelfEntry(shelf=shelf.number, book_id=book, position=position))


def _entries(session: Session, shelf: Shelf) -> Sequence[ShelfEntry]:
    return session.scalars(select(ShelfEntry).where(ShelfEntry.shelf == shelf.number)).all()


def _id_of(name: str) -> str:
    if not (shown := one_line(name, 80)):
        raise BookwheelError("A shelf needs a name.", "Give one.")
    return slug(shown) or shown


def _refuse_twin(session: Session, name: str) -> None:
    if session.scalar(select(Shelf).where(Shelf.id == _id_of(name))):
        raise BookwheelError(f"There is a shelf {quoted(name)} already.", "Choose another name.")


def _on_shelf(library: Library, shelf: ShelfView, book: str) -> str:
    if (found := holdings.find(library, book).book) not in shelf.books:
        raise BookwheelError(
            f"{found} is not on the shelf {quoted(shelf.name)}.", "`bookwheel shelf list` shows what is."
        )
    return found
