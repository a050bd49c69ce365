"""The walk over a document's tree."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from bookwheel.ingest.flow import Piece
from bookwheel.ingest.html.meanings import Meaning, Meanings
from bookwheel.ingest.html.parsing import Element
from bookwheel.ingest.html.writer import LINE_BREAK, Writer

_ROLES = frozenset(("{http://www.idpf.org/2007/ops}type", "epub:type", "role"))
_INLINE, _PAGE_BREAK, _BLOCK = Meaning.INLINE, Meaning.PAGE_BREAK, Meaning.BLOCK
"""Python 3.11 is slow to find the member of an enum, and these are wanted for every element."""
_LONGEST_PAGE_MARK = 16
_LONGEST_CARRIED = 500
_PAGE_NUMBER = re.compile(r"(?i)\W{0,20}(?:(?:page|pg|p)\b[. ]{0,20})?([\w-]{1,12})\W{0,20}")

Handler = Callable[["Walk", Element], None]


@dataclass(frozen=True)
class Surroundings:
    """What the rest of the book says about one of its files."""

    meanings: Meanings = field(default_factory=Meanings)
    labels: Mapping[str, str] = field(default_factory=dict)
    """The printed page that starts at an element, by its id."""
    find_picture: Callable[[str], tuple[str, int]] = lambda _link: ("", 0)
    """A picture's name and its size in bytes."""


class Walk(Writer):
    """Calls the handler for each element's meaning. Handlers write, and go on with `inside`."""

    def __init__(self, handlers: Mapping[Meaning, Handler], surroundings: Surroundings) -> None:
        super().__init__()
        self.surroundings = surroundings
        self.within: list[Meaning] = []
        """The lists, lists of terms and admonitions that are open."""
        self.markers: dict[Element, str] = {}
        """The number of each item of the lists so far."""
        self.last_code_line: Element | None = None
        self._handlers = handlers
        self._known = surroundings.meanings.known

    def inside(self, element: Element) -> None:
        write, known = self.runs.append, self._known
        if text := element.text:
            write(text)
        for child in element:
            tag, attributes = child.tag, child.items()
            if (meaning := known.get((tag, *attributes)) or self._enter(child, tag, attributes)) is not _INLINE:
                self._handlers[meaning](self, child)
            elif len(child):
                self.inside(child)
            elif text := child.text:
                write(text)
            if text := child.tail:
                write(text)

    def as_block(self, element: Element) -> None:
        """Inside code, a block is a line."""
        if self.language is None:
            self.end_block()
            self.inside(element)
            self.end_block()
            return
        self.inside(element)
        if self.runs and not self.runs[-1].endswith(("\n", LINE_BREAK)) and not (element.tail or "").startswith("\n"):
            self.runs.append("\n")

    def visit(self, element: Element) -> None:
        self._handlers[self.enter(element)](self, element)

    def apart_inside(self, element: Element) -> list[Piece]:
        """The pieces that an element holds, not yet added."""
        self.end_block()
        outer, item = self.pieces, self.item
        self.pieces, self.item = [], None
        self.inside(element)
        self.end_block()
        pieces, self.pieces, self.item = self.pieces, outer, item
        return pieces

    def text_inside(self, element: Element) -> str | None:
        """An element's text, not yet written. None if it held blocks, which are written as they are."""
        start, count = len(self.runs), len(self.pieces)
        self.inside(element)
        if len(self.pieces) > count:
            return None
        text = "".join(self.runs[start:])
        del self.runs[start:]
        return text

    def meaning_of(self, element: Element) -> Meaning:
        tag, attributes = element.tag, element.items()
        return self._known.get((tag, *attributes)) or self._meaning(tag, dict(attributes))

    def enter(self, element: Element) -> Meaning:
        """Note the anchor and the printed page that start at an element, and tell what is left of it to handle."""
        tag, attributes = element.tag, element.items()
        return self._known.get((tag, *attributes)) or self._enter(element, tag, attributes)

    def _enter(self, element: Element, tag: object, items: list[tuple[str, str]]) -> Meaning:
        attributes = dict(items)
        meaning, label = self._meaning(tag, attributes), None
        if anchor := attributes.get("id") or attributes.get("name"):
            if meaning >= _BLOCK and self.language is None:
                self.end_block()
            label = self.surroundings.labels.get(anchor)
        if label or meaning is _PAGE_BREAK:
            meaning = self._turn_page(element, label, meaning)
        elif not anchor:
            self._known[tag, *items] = meaning
        if anchor:
            self.anchors.append(anchor)
        return meaning

    def _meaning(self, tag: object, attributes: dict[str, str]) -> Meaning:
        get = attributes.get
        roles = (
            ""
            if _ROLES.isdisjoint(attributes)
            else " ".join(get(name, "") for name in sorted(_ROLES, key=len, reverse=True))
        )
        return self.surroundings.meanings.of(tag, get("class", ""), roles, get("style", ""))

    def _turn_page(self, marker: Element, label: str | None, meaning: Meaning) -> Meaning:
        """A marker's own text is the page's number, unless the marker wraps the text that follows it."""
        shown = " ".join("".join(marker.itertext()).split())
        is_number = len(shown) <= _LONGEST_PAGE_MARK and (
            meaning is Meaning.PAGE_BREAK or (bool(shown) and _page_number(shown) == label)
        )
        named = marker.get("title") or marker.get("aria-label") or (shown if is_number else "")
        if label := label or _page_number(named):
            carried = self._unfinished(marker, shown)
            self.end_block()
            self.runs.append(carried)
            self.label = label
        return Meaning.UNSEEN if is_number else Meaning.INLINE if meaning is Meaning.PAGE_BREAK else meaning

    def _unfinished(self, marker: Element, shown: str) -> str:
        """Take back the line of code, or the word, that a page break falls in."""
        text = "".join(self.runs)
        if self.language is not None:
            cut = text.rfind("\n") + 1
        elif not shown and text[-1:].isalpha() and (marker.tail or "")[:1].islower():
            cut = len(text) - len(text.rsplit(None, 1)[-1])
        else:
            return ""
        if len(text) - cut > _LONGEST_CARRIED:
            return ""
        self.runs[:] = [text[:cut]]
        return text[cut:]


def _page_number(text: str) -> str:
    return found[1] if (found := _PAGE_NUMBER.fullmatch(text)) else ""
