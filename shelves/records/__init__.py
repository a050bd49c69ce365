"""The tables. A change here needs a migration; a test holds the two together."""

from bookwheel.shelves.records.base import Record, new_revision, now
from bookwheel.shelves.records.books import IS_OWNED, STARTS_ON_PAGE, Book, Job, Page, Section, Shelf, ShelfEntry
from bookwheel.shelves.records.market import Catalogue, Demand, Draft, Gap, Listing, Offer
from bookwheel.shelves.records.projects import Event, NotebookRow, Scouting

__all__ = [
    "IS_OWNED",
    "STARTS_ON_PAGE",
    "Book",
    "Catalogue",
    "Demand",
    "Draft",
    "Event",
    "Gap",
    "Job",
    "Listing",
    "NotebookRow",
    "Offer",
    "Page",
    "Record",
    "Scouting",
    "Section",
    "Shelf",
    "ShelfEntry",
    "new_revision",
    "now",
]
