"""OPDS 1.2, which is Atom."""

import re
from collections import defaultdict
from contextlib import suppress
from html.entities import name2codepoint

from lxml import etree

from bookwheel.ingest.opds.entries import Link, is_acquisition, pointer, publication
from bookwheel.ingest.opds.feed import SHELVES, Feed, SharedShelf, absolute, limit_listings, malformed, too_large
from bookwheel.shelves import limits
from bookwheel.shelves.text import one_line

Element = etree._Element

_CONTROL = re.compile(
    rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]|&#(?:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));",
    re.IGNORECASE,
)
_AMPERSAND = re.compile(rb"&(?!#\d+;|#x[\da-fA-F]+;|apos;)(?:(\w{1,32});)?")
_BREAK = "\u2029"
_EXTENT = re.compile(r"(\d{1,6}(?:[.,]\d+)?) ?([KMG])i?B", re.IGNORECASE)


def parse(data: bytes, base: str) -> Feed:
    root = _root(data)
    kind = etree.QName(root).localname
    if kind not in ("feed", "entry"):
        raise malformed("it is a web page" if kind == "html" else "it has no feed element")
    feed = Feed(one_line(root.findtext("{*}title") or ""), shelves=list(map(_shelf, root.iterfind(f"{{{SHELVES}}}*"))))
    for link in root.iterfind("{*}link"):
        rel, href = link.get("rel"), absolute(base, link.get("href", ""))
        if rel == "next":
            feed.next = href
        elif rel == "search" and "html" not in link.get("type", "") and "{searchTerms}" not in (feed.search or ""):
            feed.search = href
    # Elsewhere `published` is when the server got the book.
    is_calibre_web = "calibre-web" in (root.findtext("{*}author/{*}uri") or "")
    dates = ("issued", "date", "published") if is_calibre_web else ("issued", "date")
    limit_listings(len(entries := [root] if kind == "entry" else root.findall("{*}entry")))
    for entry in entries:
        _add_entry(feed, entry, base, dates)
    return feed


def search_template(data: bytes, base: str) -> str | None:
    """From an OpenSearch document, which may also have templates for web pages and for suggestions."""
    urls = [url for url in _root(data).iterfind("{*}Url") if not re.search("html|suggest", url.get("type", ""))]
    return absolute(base, urls[0].get("template", "")) if urls else None


def _root(data: bytes) -> Element:
    if data.count(b"<") > limits.TAGS_IN_A_FILE:
        raise too_large(limits.TAGS_IN_A_FILE, "tags")
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    with suppress(etree.XMLSyntaxError):
        return _without_entities(etree.fromstring(data.lstrip(), parser))
    # Servers copy descriptions into their feeds as they are.
    mended = _AMPERSAND.sub(_character_reference, _CONTROL.sub(b" ", data))
    try:
        return etree.fromstring(mended.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        is_web_page = b"<html" in data[:1000].lower()
        detail = "it is a web page" if is_web_page else f"its XML is broken or nested too deep at line {error.lineno}"
        raise malformed(detail) from None


def _without_entities(root: Element) -> Element:
    if next(root.iter(etree.Entity), None) is not None:
        raise malformed("it defines XML entities")
    return root


def _character_reference(ampersand: re.Match[bytes]) -> bytes:
    known = name2codepoint.get((ampersand[1] or b"").decode())
    return b"&#%d;" % known if known else b"&amp;" + ampersand[0][1:]


def _shelf(shelf: Element) -> SharedShelf:
    name = one_line(shelf.get("name", ""), 80) or "Shelf"
    entries = dict.fromkeys(book.get("id", "") for book in shelf.iterchildren(etree.Element))
    return SharedShelf(shelf.get("id") or name, name, one_line(shelf.get("description", "")), list(entries))


def _add_entry(feed: Feed, entry: Element, base: str, dates: tuple[str, ...]) -> None:
    children: dict[str, list[Element]] = defaultdict(list)
    for child in entry.iterchildren(etree.Element):
        children[str(child.tag).rpartition("}")[2]].append(child)

    def text(*names: str) -> str:
        return next((found for name in names for child in children[name] if (found := _text_of(child))), "")

    authors = [author.findtext("{*}name") or "" for author in children["author"]]
    subjects = [category.get("label") or category.get("term", "") for category in children["category"]]
    extent = text("extent")
    links = [_link(link, base, extent) for link in children["link"] if is_acquisition(link.get("rel", ""))]
    described = (text("title"), authors, text("summary", "content"), subjects)
    if links:
        identifiers = [(child.text or "").strip() for child in children["id"] + children["identifier"]]
        feed.publications.append(
            publication(identifiers, *described, text("rights"), links, text("bookEdition", "edition"), text(*dates))
        )
    elif onward := [link for link in children["link"] if _leads_on(link)]:
        feed.pointers.append(pointer(absolute(base, onward[0].get("href", "")), *described))


def _leads_on(link: Element) -> bool:
    return "atom+xml" in link.get("type", "") and link.get("rel") != "related"


def _text_of(element: Element) -> str:
    """XHTML gives a line for each paragraph and break, however its source is wrapped."""
    if not len(element):
        return (element.text or "").strip()
    for part in element.iter("{*}p", "{*}br", "{*}li", "{*}div"):
        part.text, part.tail = _BREAK + (part.text or ""), _BREAK + (part.tail or "")
    return "\n".join(" ".join(line.split()) for line in "".join(element.itertext()).split(_BREAK)).strip()


def _link(link: Element, base: str, extent: str) -> Link:
    length: object = link.get("length")
    if not length and (found := _EXTENT.fullmatch(extent)):
        length = int(float(found[1].replace(",", ".")) * 1024 ** ("KMG".index(found[2].upper()) + 1))
    return Link(
        rel=link.get("rel", ""),
        href=absolute(base, link.get("href", "")),
        types=[link.get("type", ""), *(step.get("type", "") for step in link.iter("{*}indirectAcquisition"))],
        prices=[(price.text, price.get("currencycode", "")) for price in link.iter("{*}price")],
        length=length,
    )
