"""Books, their text, the shelves they stand on and the jobs that brought them."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bookwheel.shelves.records.base import FilePath, Record, now
from bookwheel.shelves.states import JobState, Role


class Book(Record):
    __tablename__ = "books"

    id: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str]
    authors: Mapped[list[str]]
    work: Mapped[str] = mapped_column(index=True, doc="The title without edition or subtitle, to find twins.")
    format: Mapped[str]
    pages: Mapped[int]
    source: Mapped[str] = mapped_column(FilePath, index=True)
    file: Mapped[str] = mapped_column(unique=True, doc="The copy among the originals, named by its hash.")
    revision: Mapped[int] = mapped_column(unique=True)
    is_ocr: Mapped[bool]
    is_manual: Mapped[bool]
    stamp: Mapped[str | None] = mapped_column(doc="The state of a manual's file when it was last read.")
    added_at: Mapped[datetime] = mapped_column(default=now)
    removed_at: Mapped[datetime | None]


class Page(Record):
    __tablename__ = "pages"

    book_id: Mapped[str] = mapped_column(ForeignKey("books.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    label: Mapped[str | None]
    role: Mapped[Role]
    first_section: Mapped[int] = mapped_column(doc="The section in force at the top of the page, or 0.")
    last_section: Mapped[int]
    text: Mapped[str]


class Section(Record):
    __tablename__ = "sections"

    book_id: Mapped[str] = mapped_column(ForeignKey("books.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    level: Mapped[int]
    name: Mapped[str] = mapped_column(doc="Its id: the title, with a count after it if an earlier one has the same.")
    title: Mapped[str]
    page: Mapped[int]
    offset: Mapped[int] = mapped_column(doc="Where in the page's text the section starts.")


IS_OWNED = Book.removed_at.is_(None)
STARTS_ON_PAGE = (Page.book_id == Section.book_id) & (Page.number == Section.page)


class Shelf(Record):
    __tablename__ = "shelves"

    number: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    description: Mapped[str] = mapped_column(default="")


class ShelfEntry(Record):
    __tablename__ = "shelf_entries"

    shelf: Mapped[int] = mapped_column(ForeignKey("shelves.number", ondelete="CASCADE"), primary_key=True)
    book_id: Mapped[str] = mapped_column(ForeignKey("books.id", ondelete="CASCADE"), primary_key=True, index=True)
    position: Mapped[int]


class Job(Record):
    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    source: Mapped[str] = mapped_column(FilePath)
    stamp: Mapped[str | None]
    state: Mapped[JobState] = mapped_column(default=JobState.QUEUED, index=True)
    runner: Mapped[str | None] = mapped_column(doc="Holds the job for as long as it holds its lock file.")
    step: Mapped[str] = mapped_column(default="")
    progress: Mapped[float] = mapped_column(default=0.0)
    created_at: Mapped[datetime] = mapped_column(default=now)

    title: Mapped[str | None] = mapped_column(doc="The title that was ordered, or that calibre gave.")
    authors: Mapped[list[str]] = mapped_column(default=list)
    isbn: Mapped[str | None]
    is_checked: Mapped[bool] = mapped_column(default=False, doc="Whether the first pages must bear the title out.")
    is_manual: Mapped[bool] = mapped_column(default=False)
    may_ocr: Mapped[bool] = mapped_column(default=True)
    shelves: Mapped[list[str]] = mapped_column(default=list)
    replaces: Mapped[str | None]
    offer_id: Mapped[int | None] = mapped_column(ForeignKey("offers.id"))
    fallbacks: Mapped[list[str]] = mapped_column(default=list, doc="The listing's files that are still untried.")

    file: Mapped[str | None]
    book_id: Mapped[str | None]
    found: Mapped[str | None] = mapped_column(doc="What the first pages say that the book is.")
    reason: Mapped[str | None]
    warnings: Mapped[list[str]] = mapped_column(default=list)
    is_dismissed: Mapped[bool] = mapped_column(default=False)
