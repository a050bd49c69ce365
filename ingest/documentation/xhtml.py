"""A page's tree as a chapter of an EPUB: well formed, with nothing that runs and nothing that is fetched."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from lxml import etree

from bookwheel.ingest.documentation.files import Files, packed_name
from bookwheel.ingest.epub import marks
from bookwheel.ingest.html.meanings import Meaning, Meanings
from bookwheel.ingest.html.parsing import Element
from bookwheel.ingest.html.terms import NAME_CLASSES
from bookwheel.ingest.suffixes import PICTURE_TYPES
from bookwheel.shelves.text import printable

_NAMESPACES = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}
_is_plain = lru_cache(256)(re.compile(r"[a-z][a-z0-9-]*").fullmatch)
_SPAN_THAT_STAYS = "Span"
"""No tag of parsed HTML has a capital."""
_MEANINGS = Meanings()
_KEPT = frozenset(
    """alt alttext class close colspan data-code-language data-lang data-language dir display encoding href id lang
    language linethickness mathvariant name open reversed role rowspan separators src start style type value""".split()
)


def chapter(content: Element, title: str, address: str, names: Iterable[tuple[str, str]] = ()) -> bytes:
    """`names` are defined at anchors, each given as (name, anchor). The tree is used up."""
    _strip_styling(content)
    for element in content.iter():
        if not _is_plain(str(element.tag)):
            element.tag = "span"
        if not _KEPT.issuperset(element.keys()):
            # lxml cannot delete a name such as `{{more}}`, and takes `*` for all of them.
            kept = [(name, value) for name, value in element.items() if name in _KEPT]
            element.attrib.clear()
            element.attrib.update(kept)
    for element in content.iter(*_NAMESPACES):
        element.set("xmlns", _NAMESPACES[str(element.tag)])
    content.tag = "body"
    content.attrib.pop("class", None)
    head = etree.Element("head")
    etree.SubElement(head, "title").text = title
    etree.SubElement(head, "meta", name=marks.ADDRESS, content=printable(address))
    for name, anchor in names:
        etree.SubElement(head, "meta", name=marks.DEFINES, content=printable(f"#{anchor} {name}"))
    parts = (etree.tostring(part, encoding="utf-8", with_tail=False) for part in (head, content))
    return b'<html xmlns="http://www.w3.org/1999/xhtml">%b%b</html>' % tuple(parts)


def take_pictures(content: Element, page: str, files: Files) -> list[str]:
    """Point each picture at its copy in the EPUB, and return their files. One from elsewhere keeps its description."""
    taken = []
    for picture in content.iter("img"):
        name = files.target(page, picture.attrib.pop("src", "")) or ""
        if posixpath.splitext(name)[1].lower() in PICTURE_TYPES:
            picture.set("src", packed_picture(name))
            taken.append(name)
    return taken


def packed_picture(name: str) -> str:
    return packed_name(name, posixpath.splitext(name)[1].lower())


def _strip_styling(content: Element) -> None:
    """Spans that only a stylesheet gave a look, and none is left to. They can be most of a page's elements."""
    telling = [span for span in content.iterdescendants("span") if _tells(*span.items())]
    for span in telling:
        span.tag = _SPAN_THAT_STAYS
    etree.strip_tags(content, "span")
    for span in telling:
        span.tag = "span"


@lru_cache(1024)
def _tells(*attributes: tuple[str, str]) -> bool:
    """Whether a span is a place to link to, has a language, or means something to the reader."""
    said = dict(attributes)
    classes, role, style = (said.get(name, "") for name in ("class", "role", "style"))
    is_named = not said.keys().isdisjoint(("id", "name", "lang", "dir")) or not NAME_CLASSES.isdisjoint(classes.split())
    return is_named or _MEANINGS.of("span", classes, role, style) is not Meaning.INLINE
