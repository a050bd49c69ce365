"""Bytes as a tree that has only elements and text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from bookwheel.ingest.decoding import decoded
from bookwheel.ingest.document import too_large
from bookwheel.shelves import limits

Element: TypeAlias = etree._Element

_DEEPEST = 256
_IS_TOO_DEEP = etree.XPath(f"boolean({'/*' * (_DEEPEST + 1)})")
_HUGE_BYTES = 9_000_000
"""libxml2 stops at a text or an attribute a little longer, unless it is told to give up its limit on depth too."""
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_NOT_IN_XML = bytes({*range(32)} - {*b"\t\n\r"})
_REFERENCE_NOT_IN_XML = re.compile(
    r"&#(?:0*+(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0*+(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)


def parse(data: bytes) -> Element | None:
    """As XML where it is well formed, and otherwise as the HTML that it usually is. None if it is not text."""
    limit_tags(data)
    with suppress(etree.XMLSyntaxError):
        # Not with `collect_ids=False`, which has libxml2 try to load the DTD that a DOCTYPE names, and fail.
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return _with_entities_as_text(etree.fromstring(data, parser))
    with suppress(UnicodeDecodeError):
        return None if is_binary(data) else parse_html(decoded(data))
    return None


def parse_html(text: str) -> Element | None:
    """None if it holds nothing."""
    text = _REFERENCE_NOT_IN_XML.sub("\ufffd", text).replace("\ufffe", "").replace("\uffff", "")
    limit_tags(data := text.encode().translate(None, _NOT_IN_XML) or b" ")
    is_huge = len(data) > _HUGE_BYTES
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=is_huge
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:  # It recovers from all else.
        raise MemoryError from None
    if any("depth" in error.message for error in parser.error_log) or (
        is_huge and root is not None and _IS_TOO_DEEP(root)
    ):
        raise too_large("levels of nested markup", _DEEPEST)
    return root


def limit_tags(data: bytes) -> None:
    """Refuse markup whose tree, at some hundred bytes a tag, would fill the memory."""
    if len(data) > limits.TAGS_IN_A_FILE and data.count(b"<") > limits.TAGS_IN_A_FILE:
        raise too_large("tags in one file", limits.TAGS_IN_A_FILE)


def detach(elements: Iterable[Element]) -> None:
    """Take elements, given in the order of the document, out of their tree. The text after each stays.

    lxml's own `strip_elements` leaves that text in pieces, which it joins in time that grows with their square.
    """
    tails = defaultdict(list)
    for element in list(elements):
        parent, before = element.getparent(), element.getprevious()
        assert parent is not None
        tails[(parent, "text") if before is None else (before, "tail")].append(element.tail or "")
        parent.remove(element)
    for (holder, part), texts in tails.items():
        setattr(holder, part, "".join([getattr(holder, part) or "", *texts]) or None)


def is_binary(data: bytes) -> bool:
    """A tenth of encrypted bytes are control characters, which markup has only as halves of UTF-16."""
    start = data[:2048]
    return 25 * len(_CONTROLS.findall(start)) > len(start) and b"\0<\0" not in start


def name_of(element: Element) -> str:
    """The tag, in lower case and without its namespace or prefix."""
    return bare_name(str(element.tag))


def text_of(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def source_of(picture: Element) -> str:
    """The link to a picture's file, in HTML or in SVG."""
    links = ("src", "data", "{http://www.w3.org/1999/xlink}href", "xlink:href", "href")
    return next(filter(None, map(picture.get, links)), "")


@lru_cache(1024)
def bare_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2].lower()


def _with_entities_as_text(root: Element) -> Element:
    """HTML's entities, and the document's own short ones. None is expanded twice, or fetched."""
    if entities := list(root.iter(etree.Entity)):
        declared = root.getroottree().docinfo.internalDTD
        own = {each.name: (each.content or "")[:200] for each in declared.iterentities()} if declared else {}
        for entity in entities:
            name = (written := entity.text or "").strip("&;")
            entity.tail = (own.get(name) or html5.get(f"{name};", written)) + (entity.tail or "")
        detach(entities)
    return root
