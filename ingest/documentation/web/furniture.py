"""What a site puts around a page's text: as its markup declares, and as comparing its pages shows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from lxml import etree

from bookwheel.ingest.documentation.web.trees import HEADINGS, has, is_mostly_links, remove, words_of
from bookwheel.ingest.html.parsing import Element, detach

_NEVER_TEXT = "script style noscript template link meta input select textarea iframe embed audio video dialog".split()
_ROLES = etree.XPath(".//@role")
_AROUND = ("navigation", "search", "banner", "contentinfo", "menu", "menubar", "toolbar")
_NAMED_AS_FURNITURE = re.compile(r"(?i)(?<![a-z])(?:nav|footer|breadcrumb)")
_EDGE = 6
_LONGEST_REPEAT = 1500
_FEWEST_PAGES = 3


class Mark(NamedTuple):
    """How an element at the edge of a page is known again on another."""

    tag: str
    id: str
    classes: str
    text: str | None
    """Without its digits, which may be a date. None for any text, where it is mostly links or is named as a bar."""


def content_of(root: Element) -> Element:
    """The part of a page that holds its text, rid of all that is declared to be something else."""
    body = next(root.iter("body"), root)
    detach(body.iterdescendants(*_NEVER_TEXT))
    roles = [(role, role.getparent()) for role in _ROLES(body)]
    mains = (*(element for role, element in roles if role == "main"), *body.iter("main"))
    content = next((each for each in mains if len(each) or each.text), body)
    if len(articles := list(islice(content.iter("article"), 2))) == 1 and has(articles[0], "h1"):
        content = articles[0]
    declared = [element for role, element in roles if role in _AROUND and element is not content]
    suspects = content.iterdescendants("nav", "header", "footer", "aside", "button", "svg")
    remove(content, (*declared, *(each for each in suspects if _is_around(each, content))))
    return content


def _is_around(element: Element, content: Element) -> bool:
    match element.tag:
        case "header":
            return element.getparent() is content and content.tag == "body" and not has(element, *HEADINGS)
        case "footer":
            return next(element.iterancestors("blockquote", "figure", "section"), None) is None
        case "aside":
            return "footnote" not in element.get("class", "") and is_mostly_links(element)
        case "button":
            return next(element.iterancestors(*HEADINGS, "dt"), None) is None
        case "svg":
            return not has(element, "text")
    return True


class Repeats(NamedTuple):
    """What most of a site's pages have above the title, and at the end."""

    above: frozenset[Mark] = frozenset()
    below: frozenset[Mark] = frozenset()


def repeats(pages: Iterable[tuple[Element, Element | None]]) -> Repeats:
    """Each page is given as its content and its title."""
    edges = [_edges(content, title) for content, title in pages]

    def common(runs: Iterable[Iterable[Element]]) -> frozenset[Mark]:
        counts = Counter(mark for run in runs for mark in {mark for each in run for mark in _marks(each)})
        return frozenset(mark for mark, count in counts.items() if count >= max(_FEWEST_PAGES, 0.6 * len(edges)))

    return Repeats(common(above for above, *_ in edges), common(chain(*ends) for _, *ends in edges))


def strip(content: Element, title: Element | None, repeats: Repeats, *, keeps_words: bool) -> None:
    """Remove what is repeated, and any links above the title. One page `keeps_words`, so a notice is kept once."""
    marks = repeats.above | repeats.below
    known = {mark[:3] for mark in marks}

    def is_repeated(element: Element) -> bool:
        found = marks.intersection(_marks(element)) if _mark(element)[:3] in known else ()
        return bool(found) and (not keeps_words or is_mostly_links(element))

    above, *ends = _edges(content, title)
    unwanted = [each for each in above if is_repeated(each) or (title is not None and is_mostly_links(each))]
    for end in ends:
        unwanted += filter(is_repeated, takewhile(lambda each: is_repeated(each) or not _has_words(each), end))
    # The bar that heads each page may head each section too.
    for bar in (mark for mark in repeats.above if mark.text is None and mark.classes):
        alike = (each for each in content.iterdescendants(bar.tag) if each.get("class") == bar.classes)
        unwanted += (each for each in alike if is_mostly_links(each) and not has(each, *HEADINGS))
    remove(content, unwanted)


def _has_words(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))


def _edges(content: Element, title: Element | None) -> list[list[Element]]:
    """The elements above the title, and then the last ones in each element that holds it, from the end."""
    if title is None:
        return [content[:_EDGE], content[: -_EDGE - 1 : -1]]
    holders = [title]
    while (parent := holders[-1].getparent()) is not None and parent is not content:
        holders.append(parent)
    above = [each for holder in holders for each in islice(holder.itersiblings(preceding=True), 2 * _EDGE)]
    return [above, *(list(holder.itersiblings())[: -_EDGE - 1 : -1] for holder in holders)]


def _mark(element: Element) -> Mark:
    return Mark(str(element.tag), element.get("id", ""), element.get("class", ""), None)


def _marks(element: Element) -> Iterator[Mark]:
    mark, text = _mark(element), words_of(element)
    if text and len(text) <= _LONGEST_REPEAT and not has(element, "pre"):
        yield mark._replace(text=re.sub(r"\d+", "", text))
    is_named = len(text) <= _LONGEST_REPEAT and _NAMED_AS_FURNITURE.search(f"{mark.id} {mark.classes}")
    if (mark.id or mark.classes) and (is_named or is_mostly_links(element)) and not _is_a_section(element):
        yield mark


def _is_a_section(element: Element) -> bool:
    """Like the one before it, as "See also" is."""
    before = element.getprevious()
    return before is not None and _mark(before) == _mark(element) and has(element, *HEADINGS)
