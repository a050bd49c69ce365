"""Pages of HTML as articles."""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from bookwheel.ingest.documentation import xhtml
from bookwheel.ingest.documentation.article import Article, Entry, Signposts
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.web import furniture, genres, links, signposts, titles
from bookwheel.ingest.documentation.web.trees import words_of
from bookwheel.ingest.html.parsing import Element, parse_html, text_of
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

_COMPARED_PAGES = 20
_LARGEST_COMPARED = 4_000_000
_SHORTEST_PARAGRAPH = 30


class Template(NamedTuple):
    """What the pages of one site have in common."""

    site_name: str = ""
    repeats: furniture.Repeats = furniture.Repeats()


class _Opened(NamedTuple):
    content: Element
    shown: Element | None
    """What shows its title."""
    window_title: str


def parse(files: Files, page: str) -> Element | None:
    """None for a page that is empty or is not text. One past a limit of the parser is refused."""
    return parse_html(files.text(page) or "")


def template_of(files: Files, pages: Sequence[str]) -> Template:
    """From a few pages, taken evenly. Copies would make all of their text seem to be the site's."""
    sample = [page for page in pages[:: len(pages) // _COMPARED_PAGES + 1] if files.sizes[page] < _LARGEST_COMPARED]
    roots = []
    for text in filter(None, dict.fromkeys(map(files.text, sample))):
        with suppress(BookwheelError):
            roots += [root] if (root := parse_html(text)) is not None else []
    site_name = titles.site_name([titles.window_title(root) for root in roots])
    opened = (_opened(root, site_name, list(signposts.pointers(root))) for root in roots)
    return Template(site_name, furniture.repeats((each.content, each.shown) for each in opened))


def read(
    root: Element, name: str, files: Files, template: Template, *, address: str = "", is_home: bool = False
) -> Article:
    """The page's address is the one that it declares, or else `address`, or else its name. The tree is used up."""
    pointers = list(signposts.pointers(root))
    targets = [(way, files.target(name, link.get("href", ""))) for way, link in reversed(pointers)]
    toward = {way: page for way, page in targets if page and page != name}
    menu = signposts.menu(root, name, files) if is_home else []
    declared = (link.get("href", "") for link in root.iterfind("head/link[@rel='canonical']"))
    address = next((link for link in declared if re.match("https?://[^/]+/.", link)), address or name)
    opened = _opened(root, template.site_name, pointers)
    furniture.strip(opened.content, opened.shown, template.repeats, keeps_words=is_home)
    article = _article(opened, name, files, address)
    aids = [page for way, page in targets if way in signposts.AIDS and page and page != name]
    posts = article.signposts._replace(next=toward.get("next"), up=toward.get("up"), menu=menu, aids=aids)
    return article._replace(signposts=posts)


def read_bare(root: Element, name: str, files: Files, address: str, names: Sequence[tuple[str, str]] = ()) -> Article:
    """A page that has no site around it. `names` are defined at anchors, each given as (name, anchor)."""
    return _article(_opened(root, "", ()), name, files, address, names)


def _article(opened: _Opened, name: str, files: Files, address: str, names: Sequence[tuple[str, str]] = ()) -> Article:
    content, shown, window_title = opened
    title = one_line(window_title if shown is None else words_of(shown), 200) or one_line(name, 200)
    items, linked = links.follow(content, name, files)
    listed = [Entry(len(item.lists), item.page) for item in items if not item.link.get("href", "").partition("#")[2]]
    signposts.remove_contents(content, items)
    titles.put_first(content, shown, title)
    text = text_of(content).strip()
    characters = len(text) - len(title)
    entries = sum(item.page != name and "#" in item.link.attrib["href"] for item in items)
    starts = (paragraph.text or "" for paragraph in content.iter("p"))
    return Article(
        name,
        title,
        characters=characters,
        pictures=xhtml.take_pictures(content, name, files),
        signposts=Signposts(listed=listed, linked=list(dict.fromkeys(linked))),
        digest=zlib.crc32(text.encode()),
        paragraphs=frozenset(zlib.crc32(start.encode()) for start in starts if len(start) > _SHORTEST_PARAGRAPH),
        genre=genres.genre_of(content, characters, len(linked), entries),
        xhtml=xhtml.chapter(content, title, address, names),
    )


def _opened(root: Element, site_name: str, pointers: Sequence[tuple[str, Element]]) -> _Opened:
    title = titles.without_site(titles.window_title(root), site_name)
    signposts.remove_pagers(root, pointers)
    content = furniture.content_of(root)
    titles.mend_headings(content)
    return _Opened(content, titles.title_element(content, title), title)
