"""Catalogues and their listings, the offers made from them, and the gaps that none could fill."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bookwheel.shelves.records.base import Record, new_revision, now
from bookwheel.shelves.states import Access, CatalogueKind, GapState, OfferState


class Catalogue(Record):
    __tablename__ = "catalogues"

    id: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str]
    kind: Mapped[CatalogueKind]
    location: Mapped[str] = mapped_column(unique=True, doc="A URL may hold a key, so it is never shown whole.")
    user: Mapped[str | None]
    password: Mapped[str | None]
    validators: Mapped[list[str]] = mapped_column(default=list, doc="ETag and Last-Modified of a one-page feed.")
    search_template: Mapped[str | None]
    is_whole: Mapped[bool] = mapped_column(default=True, doc="False when only searches reach all of it.")
    error: Mapped[str | None]
    refreshed_at: Mapped[datetime | None]
    revision: Mapped[int] = mapped_column(default=new_revision)


class Listing(Record):
    __tablename__ = "listings"

    number: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    catalogue_id: Mapped[str] = mapped_column(ForeignKey("catalogues.id", ondelete="CASCADE"), index=True)
    entry: Mapped[str] = mapped_column(doc="The catalogue's own id for it.")
    title: Mapped[str]
    authors: Mapped[list[str]]
    work: Mapped[str] = mapped_column(index=True)
    isbn: Mapped[str | None]
    summary: Mapped[str]
    subjects: Mapped[list[str]]
    licence: Mapped[str]
    access: Mapped[Access]
    price: Mapped[str | None]
    files: Mapped[list[str]]
    seller_page: Mapped[str | None]


class Offer(Record):
    """Keeps its own copy of the terms, which is what the human answered even if the listing changes."""

    __tablename__ = "offers"

    id: Mapped[int] = mapped_column(primary_key=True)
    listing_id: Mapped[str] = mapped_column(index=True)
    title: Mapped[str]
    authors: Mapped[list[str]]
    price: Mapped[str | None]
    seller_page: Mapped[str | None]
    project: Mapped[str | None]
    topic: Mapped[str]
    reason: Mapped[str]
    state: Mapped[OfferState] = mapped_column(default=OfferState.PENDING, index=True)
    note: Mapped[str] = mapped_column(default="")
    book_id: Mapped[str | None]
    changed_at: Mapped[datetime] = mapped_column(default=now)


class Gap(Record):
    __tablename__ = "gaps"

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    topic: Mapped[str]
    title: Mapped[str | None]
    state: Mapped[GapState] = mapped_column(default=GapState.OPEN)
    known: Mapped[list[str]] = mapped_column(default=list, doc="What matched when it was reported, and fell short.")
    covering_books: Mapped[list[str]] = mapped_column(default=list)
    covering_listings: Mapped[list[str]] = mapped_column(default=list)
    reported_at: Mapped[datetime] = mapped_column(default=now)


class Demand(Record):
    __tablename__ = "demands"

    gap_id: Mapped[int] = mapped_column(ForeignKey("gaps.id", ondelete="CASCADE"), primary_key=True)
    project: Mapped[str] = mapped_column(primary_key=True)
    reports: Mapped[int]


class Draft(Record):
    """One book in a catalogue that this user publishes. It is left out until approved."""

    __tablename__ = "drafts"

    id: Mapped[int] = mapped_column(primary_key=True)
    site: Mapped[str] = mapped_column(index=True)
    site_title: Mapped[str]
    path: Mapped[str]
    file: Mapped[str]
    title: Mapped[str]
    authors: Mapped[list[str]]
    summary: Mapped[str]
    is_approved: Mapped[bool] = mapped_column(default=False)
