"""The links in a page's text."""

import re

from bookwheel.ingest.documentation.files import Files, packed_name
from bookwheel.ingest.documentation.web import signposts
from bookwheel.ingest.documentation.web.trees import has
from bookwheel.ingest.html.parsing import Element, text_of

_SAFE = re.compile(r"(?i)https?:|mailto:")
_SIGN = re.compile(r"[\s#¶§◆🔗⚓︎\u200b\ue000-\uf8ff]*|\[(?:src|source|edit)\]")
_LETTER = re.compile(r"\w")
_SIGNS = ("#", "¶", "§")


def empty_buttons(element: Element) -> None:
    """The links in a heading that are a sign, for the heading's own address or for its source."""
    for link in list(element.iter("a")):
        if link.get("href") and _SIGN.fullmatch(text_of(link)) and not has(link, "img"):
            _empty(link)


def follow(content: Element, name: str, files: Files) -> tuple[list[signposts.Item], list[str]]:
    """Point links at the packed pages. Returns those that lead the items of lists, and the page of every one."""
    items, linked = [], []
    for link in list(content.iter("a")):
        if (href := link.get("href")) is None:
            continue
        if _is_button(link, href):
            _empty(link)
        elif page := files.target(name, href):
            linked.append(page)
            link.set("href", packed_name(page) + "".join(href.partition("#")[1:]))
            if item := signposts.item_led_by(link, page):
                items.append(item)
        elif not _SAFE.match(href):
            del link.attrib["href"]
    return items, linked


def _is_button(link: Element, href: str) -> bool:
    """A sign or an arrow to the top that leads to this very page, or the word "source" outside a sentence."""
    if (text := link.text) in ("source", "Source"):
        before, parent = link.getprevious(), link.getparent()
        lead = before.tail if before is not None else parent.text if parent is not None else ""
        return not _LETTER.search(f"{(lead or '')[-2:]}{(link.tail or '')[:2]}")
    is_arrow = not text and len(link) == 1 and link[0].tag == "img" and not link[0].tail
    return href.startswith("#") and (text in _SIGNS or (is_arrow and "top" in link[0].get("alt", "").lower().split()))


def _empty(link: Element) -> None:
    """It may be an anchor too."""
    anchor = link.get("id") or link.get("name")
    link.clear(keep_tail=True)
    link.attrib.update({"id": anchor} if anchor else {})
