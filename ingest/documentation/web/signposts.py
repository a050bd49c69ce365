"""What a page's links say of the site's order. The links that say nothing else are then removed."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from lxml import etree

from bookwheel.ingest.documentation.article import Entry
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.web.trees import HEADINGS, LISTS, has, measure, remove, words_of
from bookwheel.ingest.html.parsing import Element

AIDS = ("index", "search")

_ITEMS = ("li", "dt")
_AROUND_A_LINK = ("span", "p", "div", "code", "tt", "b", "strong", "em", "summary")
_CELLS = ("td", "th")
_BLOCKS = ("p", "div", "li", "nav", *_CELLS)
_KEYS = {"n": "next", "p": "prev", "u": "up"}
_WAYS = ("next", "prev", "previous", "up", "alternate", *AIDS)
_CONTENTS = re.compile(r"(?i)(?<![a-z])(?:(?:mini)?toc(?:tree)?|(?:short)?contents|menu)(?![a-z])")
_LONGEST_CAPTION = 25
_POINTERS = etree.XPath("head/link[@rel]|descendant::a[@rel or @accesskey or contains(@class, 'next')]")


class Item(NamedTuple):
    """A link that leads an item of a list."""

    link: Element
    page: str
    lists: list[Element]
    """From the innermost."""


def pointers(root: Element) -> Iterator[tuple[str, Element]]:
    """The links marked as leading to the "next", "prev", "up", "index", "search" or "alternate" page."""
    for link in _POINTERS(root):
        if way := _way(link.get("rel", ""), link.get("accesskey", ""), link.get("class", "")):
            yield way, link


@lru_cache(256)
def _way(relations: str, key: str, classes: str) -> str:
    said = [*relations.lower().split(), _KEYS.get(key.lower()), "next" * ("next" in re.findall("[a-z]+", classes))]
    return next((word for word in said if word in _WAYS), "")


def remove_pagers(root: Element, pointers: Iterable[tuple[str, Element]]) -> None:
    """The bars of "Previous", "Up" and "Next", or of languages. A sentence with such a link stays."""
    blocks = (next(link.iterancestors(*_BLOCKS), None) for way, link in pointers if way not in AIDS and link.tag == "a")
    bars = (
        next(each.iterancestors("table"), each) if each.tag in _CELLS else each for each in blocks if each is not None
    )
    remove(root, filter(_is_pager, dict.fromkeys(bars)))


def _is_pager(bar: Element) -> bool:
    if has(bar, "pre", *HEADINGS):
        return False
    linked, unlinked = measure(bar)
    return unlinked <= (300 if bar.tag == "table" else min(60, 15 + 2 * linked))


def item_led_by(link: Element, page: str) -> Item | None:
    inner = link
    while (outer := inner.getparent()) is not None and not (outer.text or "").strip():
        if (before := inner.getprevious()) is not None and ((before.tail or "").strip() or words_of(before)):
            break
        if outer.tag in _ITEMS:
            return Item(link, page, lists) if (lists := list(outer.iterancestors(*LISTS))) else None
        if outer.tag not in _AROUND_A_LINK:
            break
        inner = outer
    return None


def menu(root: Element, page: str, files: Files) -> list[Entry]:
    """Every list on a page as contents, with the items that have no link of their own and head others."""
    entries = []
    for item in root.iter(*_ITEMS):
        level = sum(1 for _ in item.iterancestors(*LISTS))
        own = list(takewhile(lambda each: each.tag not in LISTS, item.iterdescendants()))
        href = next((each.get("href", "#") for each in own if each.tag == "a"), "#")
        if not href.startswith("#"):
            if target := files.target(page, href):
                entries.append(Entry(level, target))
        elif has(item, *LISTS) and (label := " ".join("".join(each.text or "" for each in (item, *own)).split())):
            entries.append(Entry(level, None, label))
    return entries


def remove_contents(content: Element, items: list[Item]) -> None:
    """What holds links alone, and is named as contents or is a nested list. The book has contents of its own."""
    named = (each for each in content.iterdescendants("div", *LISTS) if _is_contents(each.get("class"), each.get("id")))
    nested = (item.lists[-1] for item in items if len(item.lists) > 1)
    remove(content, filter(_has_links_alone, dict.fromkeys((*named, *nested))))


def _has_links_alone(element: Element) -> bool:
    linked, unlinked = measure(element)
    return linked > max(0, 4 * (unlinked - _LONGEST_CAPTION)) and not has(element, "h1", "pre")


@lru_cache(1024)
def _is_contents(classes: str | None, name: str | None) -> bool:
    return _CONTENTS.search(f"{classes} {name}") is not None
