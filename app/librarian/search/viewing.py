"""A printed page, or one of an EPUB's figures, as a picture."""

from dataclasses import dataclass, field
from pathlib import Path

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.library import HIDDEN, Library
from bookwheel.app.librarian.search import access, reading
from bookwheel.ingest.drawing import draw, draw_front, front_text
from bookwheel.shelves.blocks import Kind
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.lookup import numbered
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.text import counted

LONGEST_SIDE = 1568
"""Ten-point type is clear at this size, and models shrink a larger picture to about that."""


@dataclass(frozen=True)
class Picture:
    book: str
    page: int
    citation: str
    figures: int
    """How many pictures this page has to choose from. A printed page is one."""
    png: bytes = field(metadata=HIDDEN, repr=False)


def view(library: Library, book: str, page: str, figure: int = 1, project: Project | None = None) -> Picture:
    """`page` is as for a read. `figure` counts from 1 among the pictures on a page of flowing text."""
    found = access.owned_or_offered(library, book, project)
    stored = reading.page(library, found.book, reading.position_given(library, found, page))
    choices = [(0, "")]
    if found.format != "pdf":
        choices = [
            (at, each.marker) for at, each in enumerate(stored.blocks) if each.kind == Kind.FIGURE and each.marker
        ]
    if not 1 <= figure <= len(choices):
        pictures = counted(len(choices), "picture") if choices else "no picture"
        raise BookwheelError(
            f"Page {stored.number} of {found.book} has {pictures}.",
            "Choose a figure within that." if choices else "Read the page instead.",
        )
    block, marker = choices[figure - 1]
    png = draw(holdings.original(library, found), stored.number, marker, LONGEST_SIDE)
    return Picture(found.book, stored.number, stored.cite(block), len(choices), png)


def first_page(library: Library, job: str) -> bytes | None:
    """Of a file that the first-page check has set aside: a PDF's first page or an EPUB's cover, if there is one."""
    return draw_front(path) if (path := _set_aside(library, job)) else None


def first_page_text(library: Library, job: str) -> str:
    return front_text(path) if (path := _set_aside(library, job)) else ""


def _set_aside(library: Library, job: str) -> Path | None:
    with library.db.read() as session:
        file = numbered(session, Job, job).file
    return library.home.originals / file if file else None
