"""Small questions about a tree of HTML, and removal that spares the text after an element."""

import re
from collections.abc import Iterable

from bookwheel.ingest.html.parsing import Element, detach, text_of

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LISTS = ("ul", "ol", "dl")

_UNWANTED = "Unwanted"
"""No tag of parsed HTML has a capital."""

_NOT_LETTERS = re.compile(r"\W+")


def words_of(element: Element) -> str:
    return " ".join(text_of(element).split())


def measure(element: Element) -> tuple[int, int]:
    """How many characters of its text are in links, and how many are not. White space does not count."""
    linked = sum(len("".join(text_of(link).split())) for link in element.iter("a") if link.get("href"))
    return linked, len("".join(text_of(element).split())) - linked


def is_mostly_links(element: Element) -> bool:
    """Bars and brackets between links do not count against it, and a link that is a picture counts for it."""
    links = [link for link in element.iter("a") if link.get("href")]
    linked = sum(len(_NOT_LETTERS.sub("", text_of(link))) for link in links)
    return bool(links) and 2 * linked >= len(_NOT_LETTERS.sub("", text_of(element)))


def has(element: Element, *tags: str) -> bool:
    return next(element.iter(*tags), None) is not None


def remove(root: Element, elements: Iterable[Element]) -> None:
    """Those that are below `root`, in any order."""
    if unwanted := list(elements):
        for element in unwanted:
            element.tag = _UNWANTED
        detach(root.iterdescendants(_UNWANTED))
