"""What an OPDS feed says, in either version."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urljoin

from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.states import Access

ACQUISITION = "http://opds-spec.org/acquisition"
FEED_NAME = "catalogue.xml"
SHELVES = "urn:bookwheel:shelves"
"""The XML namespace in which a published site lists its shelves. Other readers pass over it."""


class Pointer(NamedTuple):
    """An entry that leads to another feed: a section, a series or one book."""

    href: str
    title: str = ""
    authors: Sequence[str] = ()
    summary: str = ""
    subjects: Sequence[str] = ()


class SharedShelf(NamedTuple):
    key: str
    name: str
    description: str
    entries: list[str]


@dataclass(frozen=True)
class Publication:
    entry: str
    title: str
    authors: list[str]
    summary: str = ""
    subjects: list[str] = field(default_factory=list)
    licence: str = ""
    isbn: str | None = None
    access: Access = Access.FREE
    price: str | None = None
    files: list[str] = field(default_factory=list, repr=False)
    seller_page: str | None = field(default=None, repr=False)
    digest: str | None = None
    """The SHA-256 of its file, where the catalogue says."""
    edition: str | None = None
    year: str | None = None
    size: int | None = None
    """Of its first file, in bytes."""
    attribution: str = ""


@dataclass
class Feed:
    title: str
    publications: list[Publication] = field(default_factory=list)
    next: str | None = None
    pointers: list[Pointer] = field(default_factory=list)
    shelves: list[SharedShelf] = field(default_factory=list)
    search: str | None = None
    """A URL with {searchTerms} in it, or one that leads to an OpenSearch document."""


@dataclass(frozen=True)
class Contents:
    """What one reading of a whole catalogue found."""

    title: str
    publications: list[Publication]
    search_template: str | None = None
    is_whole: bool = True
    validators: tuple[str, ...] = ()
    shelves: Sequence[SharedShelf] = ()
    problem: str | None = None
    """Why part of it is missing, where that is a fault and not its size."""
    location: str | None = field(default=None, repr=False)
    """Where it was found, if that is below the address that was given."""


class NoFeedError(BookwheelError):
    """The server has answered, but not with a feed."""


def malformed(detail: str) -> BookwheelError:
    return NoFeedError(f"This is not an OPDS feed: {detail}.", "Check the address; it often ends in /opds.")


def too_large(limit: int, what: str) -> BookwheelError:
    return BookwheelError(f"The feed is too large: the limit is {limit:,} {what}.", "Split it into pages.")


def limit_listings(count: int) -> None:
    if count > limits.LISTINGS:
        raise BookwheelError(
            f"The catalogue is too large: the limit is {limits.LISTINGS:,} listings.", "Add one of its sections."
        )


def absolute(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return ""
