"""Getting one page of a catalogue, from a server or from disk."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bookwheel.ingest.opds import atom, manifest
from bookwheel.ingest.opds.feed import Feed, NoFeedError, Publication, malformed, too_large
from bookwheel.ingest.sources import is_url
from bookwheel.ingest.trust import Trust
from bookwheel.shelves import limits
from bookwheel.shelves.states import Access

if TYPE_CHECKING:
    from bookwheel.ingest.download import Session

_ACCEPT = {"Accept": "application/atom+xml, application/opds+json;q=0.9, */*;q=0.5"}
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Page(NamedTuple):
    status: int
    url: str
    body: bytes = b""
    validators: tuple[str, ...] = ()


def parse(data: bytes, base: str) -> Feed:
    if not data.strip():
        raise malformed("it is empty")
    is_json = data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"["))
    return manifest.parse(data, base) if is_json else atom.parse(data, base)


def conditions(validators: list[str]) -> dict[str, str]:
    """The headers that ask for a page only if it has changed."""
    return {name: value for name, value in zip(_VALIDATORS.values(), validators, strict=False) if value}


class Pages(ABC):
    """The pages that belong to one catalogue. It may point at others, which the user has not added."""

    def feed(self, page: Page) -> Feed:
        if page.status != 200:
            raise NoFeedError("There is no feed at that address.", "Check it; an OPDS address often ends in /opds.")
        found = parse(page.body, page.url)
        return replace(found, publications=[self._located(each) for each in found.publications])

    @abstractmethod
    def get(self, url: str) -> Page: ...

    @abstractmethod
    def includes(self, url: str) -> bool: ...

    def _file_at(self, link: str) -> str | None:
        """The URL or path to fetch, if this catalogue may link there."""
        return link if is_url(link) else None

    def _located(self, publication: Publication) -> Publication:
        files = [file for link in publication.files if (file := self._file_at(link))]
        seller_page = publication.seller_page and self._file_at(publication.seller_page)
        access = Access.UNREADABLE if publication.files and not files else publication.access
        return replace(publication, files=files, seller_page=seller_page or None, access=access)


class Served(Pages):
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._hosts = {_host(session.trust.origin)}

    def include(self, url: str) -> None:
        """Another name of the same server, to which its front page or its search has led."""
        self._hosts.add(_host(url))

    def includes(self, url: str) -> bool:
        return is_url(url) and _host(url) in self._hosts

    def get(self, url: str, seconds: float = limits.FEED_SECONDS, headers: Mapping[str, str] | None = None) -> Page:
        fetched, body = self._session.read(url, limits.FEED_BYTES, seconds, {**_ACCEPT, **(headers or {})})
        validators = tuple(fetched.headers.get(name, "") for name in _VALIDATORS)
        return Page(fetched.status, fetched.url, body, validators)


class OnDisk(Pages):
    """Whoever can write to a shared disk must not get a reader's own files shelved, so links stay below the feed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    def includes(self, url: str) -> bool:
        try:
            return url.startswith("file:") and _path_of(url).resolve().is_relative_to(self._folder)
        except (ValueError, OSError, RuntimeError):
            return False

    def get(self, url: str) -> Page:
        if not (path := _path_of(url)).is_file():
            return Page(404, url)
        if path.stat().st_size > limits.FEED_BYTES:
            raise too_large(limits.FEED_BYTES, "bytes")
        return Page(200, url, path.read_bytes())

    def _file_at(self, link: str) -> str | None:
        return str(_path_of(link)) if self.includes(link) else super()._file_at(link)


@contextmanager
def served(trust: Trust) -> Iterator[Served]:
    """httpx loads only for a server."""
    from bookwheel.ingest.download import Session

    with Session(trust) as session:
        yield Served(session)


def _host(url: str) -> str:
    try:
        return urlsplit(url).netloc.lower()
    except ValueError:
        return ""


def _path_of(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))
