"""Documentation on a server: an llms.txt with the pages that it lists, a DevDocs set, or one page."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, unquote, urldefrag, urlsplit

from bookwheel.ingest import download
from bookwheel.ingest.document import Progress
from bookwheel.ingest.documentation import devdocs, llms, site
from bookwheel.ingest.documentation.files import Files, too_much
from bookwheel.ingest.documentation.packing import Manuscript
from bookwheel.ingest.trust import Trust
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.secret import without_login

_AT_ONCE = 4
_MOST_FAULTS_IN_A_ROW = 20


def from_page(data: bytes, url: str) -> Manuscript:
    address = without_login(urldefrag(url).url)
    (files := Files.held({address: data})).pages()
    return site.single_page(files, address, address)


def from_devdocs(database: bytes, url: str, trust: Trust, progress: Progress) -> Manuscript:
    """`url` is that of `db.json`. A catalogue says what it knows of the set in the fragment, which is never sent."""
    parts = urlsplit(url)
    folder = parts.path.rpartition("/")[0]
    with download.Session(trust) as session:
        index = _get(session, parts._replace(path=f"{folder}/index.json", fragment="").geturl(), limits.FEED_BYTES)
    if index is None:
        raise BookwheelError("The DevDocs set has no index.json.", "Refresh the catalogue, and try again.")
    name, _, version = unquote(folder.rpartition("/")[2]).partition("~")
    said = {"title": name or "Documentation", "version": version} if not parts.fragment else {"title": "Documentation"}
    return devdocs.manuscript(database, index, said | dict(parse_qsl(parts.fragment)), progress)


def from_llms(data: bytes, link: str, url: str, progress: Progress) -> Manuscript:
    """`url` is where the user's `link` led. No request leaves that host, not even by a redirect."""
    (own := Files.held({url: data})).pages()
    listed = llms.listing(own.text(url) or "", url)
    deadline = time.monotonic() + limits.LISTED_SECONDS
    fetched: dict[str, bytes] = {}
    size = faults = 0
    given = urlsplit(link)
    is_same_host = given.hostname == urlsplit(url).hostname
    login = (unquote(given.username), unquote(given.password or "")) if given.username and is_same_host else None
    with download.Session(Trust(url, login, stays_on_origin=True)) as session:

        def attempt(page: str) -> bytes | BookwheelError | None:
            try:
                return _get(session, page, limits.WEB_PAGE_BYTES)
            except BookwheelError as error:
                return error

        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            for number, (page, outcome) in enumerate(
                zip(listed.pages, pool.map(attempt, listed.pages), strict=True), 1
            ):
                faults = faults + 1 if isinstance(outcome, BookwheelError) else 0
                if isinstance(outcome, BookwheelError) and faults in (_MOST_FAULTS_IN_A_ROW, len(listed.pages)):
                    raise outcome
                if isinstance(outcome, bytes):
                    fetched[page], size = outcome, size + len(outcome)
                if size > limits.DOCUMENTATION_BYTES:
                    raise too_much(limits.DOCUMENTATION_BYTES, "bytes of pages")
                if time.monotonic() > deadline:
                    raise too_much(limits.LISTED_SECONDS, "seconds to fetch its pages")
                progress(number / len(listed.pages))
        finally:
            pool.shutdown(cancel_futures=True)
    return llms.manuscript(listed, fetched)


def _get(session: download.Session, url: str, most_bytes: int) -> bytes | None:
    """None if the server has no such file."""
    fetched, body = session.read(url, most_bytes, limits.FEED_SECONDS)
    return body if fetched.status == 200 else None
