"""What a person leaves in a book: notes on its passages, and the place where they stopped reading."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import JSON, ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bookwheel.shelves.anchoring import Anchor, Letters, Passage
from bookwheel.shelves.packing import PackedPage, unpacked
from bookwheel.shelves.record import Record, now


class Note(Record):
    __tablename__ = "notes"
    # A number that the user has seen must not come to mean another note.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    book_id: Mapped[str] = mapped_column(ForeignKey("books.id", ondelete="CASCADE"), index=True)
    text: Mapped[str]
    quote: Mapped[str]
    before: Mapped[str]
    after: Mapped[str]
    passage: Mapped[Passage | None] = mapped_column(JSON, doc="None while the book's text lacks the quotation.")
    written_at: Mapped[datetime] = mapped_column(default=now)


class Bookmark(Record):
    __tablename__ = "bookmarks"

    book_id: Mapped[str] = mapped_column(ForeignKey("books.id", ondelete="CASCADE"), primary_key=True)
    page: Mapped[int]
    block: Mapped[int]


def place_again(session: Session, book: str, pages: Sequence[PackedPage]) -> None:
    """Find the book's notes in its new text. One that is not there is kept, and sought again in the next."""
    if notes := session.scalars(select(Note).where(Note.book_id == book)).all():
        letters = Letters(enumerate((unpacked(page.blocks) for page in pages), 1))
        for note in notes:
            note.passage = letters.find(Anchor(note.quote, note.before, note.after))
