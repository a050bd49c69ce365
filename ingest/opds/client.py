"""Reading a catalogue, on a server or on disk."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from bookwheel.ingest.formats import BOOK_SUFFIXES
from bookwheel.ingest.opds import atom
from bookwheel.ingest.opds.feed import FEED_NAME, Contents, Feed, NoFeedError
from bookwheel.ingest.opds.pages import OnDisk, Page, Pages, Served, conditions, served
from bookwheel.ingest.opds.walk import Walk
from bookwheel.ingest.sources import is_url
from bookwheel.ingest.trust import Trust
from bookwheel.shelves.errors import BookwheelError

_USUAL_PLACES = ("opds", FEED_NAME, "opds/v1.2/catalog")
"""Of calibre and Calibre-Web, of a published site, and of Komga."""


def read_file(path: Path) -> Contents:
    if path.suffix.lower() in BOOK_SUFFIXES:
        raise BookwheelError("That is a book, not a catalogue.", "Add it with `bookwheel add`, or give its folder.")
    pages = OnDisk(path.parent)
    page = pages.get(path.as_uri())
    return _contents(pages, page.url, page, pages.feed(page))


def read(url: str, trust: Trust, validators: list[str]) -> Contents | None:
    """None if the server says that nothing has changed since `validators`."""
    with served(trust) as pages:
        page = pages.get(url, headers=conditions(validators))
        if page.status == 304:
            return None
        root = pages.feed(page)
        pages.include(page.url)
        return replace(_contents(pages, url, page, root), search_template=_template(pages, root))


def discover(url: str, trust: Trust) -> Contents | None:
    """Read the feed at an address or else, as people give a server's front page, at the usual places below it."""
    try:
        return read(url, trust, [])
    except NoFeedError:
        parts = urlsplit(url)
        for place in () if parts.query or parts.path.rstrip("/").endswith(_USUAL_PLACES) else _USUAL_PLACES:
            below = parts._replace(path=f"{parts.path.rstrip('/')}/{place}", fragment="").geturl()
            try:
                if contents := read(below, trust, []):
                    return replace(contents, location=below)
            except NoFeedError:
                continue
        raise


def _contents(pages: Pages, url: str, page: Page, root: Feed) -> Contents:
    walked = Walk(pages, is_on_disk=isinstance(pages, OnDisk)).run(root, {url, page.url})
    return Contents(
        root.title,
        walked.publications,
        is_whole=walked.is_whole,
        validators=page.validators if walked.pages == 1 else (),  # One page's say nothing of the others.
        shelves=root.shelves,
        problem=walked.problem,
    )


def _template(pages: Served, root: Feed) -> str | None:
    if not root.search or not is_url(root.search):
        return None
    if "{searchTerms}" in root.search:
        return root.search
    try:
        page = pages.get(root.search)
        return atom.search_template(page.body, page.url)
    except BookwheelError:  # The listings are worth having without it.
        return None
