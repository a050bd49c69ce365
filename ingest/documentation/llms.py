"""An llms.txt and the pages that it lists, as a manuscript."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

from bookwheel.ingest.documentation import culling, naming, site
from bookwheel.ingest.documentation.article import Article, Entry
from bookwheel.ingest.documentation.files import Files, too_much
from bookwheel.ingest.documentation.markdown import reading
from bookwheel.ingest.documentation.markdown.order import LINK
from bookwheel.ingest.documentation.packing import Manuscript, left_out
from bookwheel.ingest.documentation.web.reading import template_of
from bookwheel.ingest.formats import is_web_page
from bookwheel.ingest.html.parsing import is_binary
from bookwheel.ingest.text.lines import as_lines
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.secret import without_login

_BASE = re.compile(r"(?im)^[> *]*Base URL:[* <`]*(https?://[^\s>`]+)")
_HEADING = re.compile(r"(#{2,6}) +(.+)")
_ITEM = re.compile(r"\s*+(?:[-*+]|\d++\.)? *+\**+\[")


class Listing(NamedTuple):
    url: str
    introduction: str
    """Its own Markdown, without the lines that list its pages."""
    contents: list[Entry]
    """Each page is a URL on its own host."""
    elsewhere: list[str]
    """The hosts of the links that are not followed."""

    @property
    def pages(self) -> list[str]:
        return [entry.page for entry in self.contents if entry.page]


def listing(text: str, url: str) -> Listing:
    url = without_login(urldefrag(url).url)
    base = f"{found[1].rstrip('/')}/" if (found := _BASE.search(text)) else url
    kept, contents, elsewhere, seen, level = [], [], [], {url}, 0
    for line in as_lines(text).splitlines():
        link = LINK.search(line) if _ITEM.match(line) else None
        if heading := _HEADING.match(line):
            contents.append(Entry(level := len(heading[1]) - 1, None, heading[2]))
        if link is None or (page := _joined(base, link[2])) is None:
            kept.append(line)
        elif _site_of(page) != _site_of(url):
            kept.append(line)
            elsewhere.append(urlsplit(page).hostname or page)
        elif page not in seen:
            seen.add(page)
            contents.append(Entry(level + 1, page, link[1]))
        if len(seen) - 1 > limits.LISTED_PAGES:
            raise too_much(limits.LISTED_PAGES, "pages in an llms.txt")
    return Listing(url, "\n".join(_without_bare_headings(kept)), contents, elsewhere)


def manuscript(listed: Listing, fetched: Mapping[str, bytes]) -> Manuscript:
    """`fetched` holds the pages that could be had, by their URLs."""
    files = Files.held(fetched)
    titles = {entry.page: entry.title for entry in listed.contents}
    web_pages = {url: None for url in files.pages() if is_web_page(fetched[url])}
    template = template_of(files, list(web_pages))

    def read(url: str) -> Article | None:
        if url in web_pages:
            return site.read(files, url, template)
        text = None if is_binary(data := fetched[url]) or data.startswith(b"%PDF-") else files.text(url)
        return None if text is None else reading.read(text, url, files, title=titles[url])

    articles = {url: article for url in fetched if (article := read(url)) and article.characters}
    if listed.pages and not articles:
        raise BookwheelError("None of the pages that the llms.txt lists could be read.", "Check one in a browser.")
    home = reading.read(listed.introduction, listed.url, files, title=urlsplit(listed.url).hostname or "")
    kept = {article.name for article in culling.worth_reading([home, *articles.values()], home.name)}
    contents = [Entry(1, home.name), *(entry for entry in listed.contents if entry.page is None or entry.page in kept)]
    warnings = [
        *left_out(
            [urlsplit(url).path for url in listed.pages if url not in articles], "page", "that could not be read"
        ),
        *left_out(list(dict.fromkeys(listed.elsewhere)), "other host", "that it links to"),
    ]
    imprint = naming.imprint(home.title, listed.introduction, files)
    return Manuscript(imprint, contents, [home, *articles.values()], files, warnings)


def _joined(base: str, link: str) -> str | None:
    try:
        _site_of(url := without_login(urldefrag(urljoin(base, link)).url))
    except ValueError:
        return None
    return url


def _site_of(url: str) -> tuple[bool, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme in ("http", "https"), parts.hostname, None if parts.port in (80, 443) else parts.port


def _without_bare_headings(lines: list[str]) -> Iterator[str]:
    heading: list[str] = []
    for line in lines:
        if _HEADING.match(line):
            heading = [line]
        else:
            if line.strip():
                yield from heading
                heading = []
            yield line
