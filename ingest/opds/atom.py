"""OPDS 1.2, which is Atom."""

from collections import defaultdict

from lxml import etree

from bookwheel.ingest.opds.feed import Feed, Link, absolute, is_acquisition, malformed, publication
from bookwheel.shelves.text import one_line

Element = etree._Element


def parse(data: bytes, base: str) -> Feed:
    root = _root(data)
    kind = etree.QName(root).localname
    if kind not in ("feed", "entry"):
        raise malformed("it is a web page" if kind == "html" else "it has no feed element")
    feed = Feed(one_line(root.findtext("{*}title") or ""))
    for link in root.iterfind("{*}link"):
        rel, href = link.get("rel"), absolute(base, link.get("href", ""))
        if rel == "next":
            feed.next = href
        elif rel == "search" and "html" not in link.get("type", "") and "{searchTerms}" not in (feed.search or ""):
            feed.search = href
    for entry in [root] if kind == "entry" else root.iterfind("{*}entry"):
        _add_entry(feed, entry, base)
    return feed


def search_template(data: bytes, base: str) -> str | None:
    """From an OpenSearch document."""
    urls = [url for url in _root(data).iterfind("{*}Url") if "html" not in url.get("type", "")]
    return absolute(base, urls[0].get("template", "")) if urls else None


def _root(data: bytes) -> Element:
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise malformed(f"its XML is broken or nested too deep at line {error.lineno}") from None
    if next(root.iter(etree.Entity), None) is not None:
        raise malformed("it defines XML entities")
    return root


def _add_entry(feed: Feed, entry: Element, base: str) -> None:
    children: dict[str, list[Element]] = defaultdict(list)
    for child in entry.iterchildren(etree.Element):
        children[str(child.tag).rpartition("}")[2]].append(child)

    def text(*names: str) -> str:
        return next((" ".join(child.itertext()).strip() for name in names for child in children[name]), "")

    links = [_link(link, base) for link in children["link"] if is_acquisition(link.get("rel", ""))]
    if not links:
        onward = (link for link in children["link"] if "atom+xml" in link.get("type", ""))
        feed.navigation += [absolute(base, link.get("href", "")) for link in onward][:1]
        return
    feed.publications.append(
        publication(
            identifiers=[(child.text or "").strip() for child in children["id"] + children["identifier"]],
            title=text("title"),
            authors=[author.findtext("{*}name") or "" for author in children["author"]],
            summary=text("summary", "content"),
            subjects=[category.get("label") or category.get("term", "") for category in children["category"]],
            licence=text("rights"),
            links=links,
        )
    )


def _link(link: Element, base: str) -> Link:
    return Link(
        rel=link.get("rel", ""),
        href=absolute(base, link.get("href", "")),
        types=[link.get("type", ""), *(step.get("type", "") for step in link.iter("{*}indirectAcquisition"))],
        prices=[(price.text, price.get("currencycode", "")) for price in link.iter("{*}price")],
    )
