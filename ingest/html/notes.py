"""Footnotes and figures: the elements whose blocks are gathered first and given their kind after."""

import re

from bookwheel.ingest.html.meanings import Meaning
from bookwheel.ingest.html.parsing import Element, name_of
from bookwheel.ingest.html.walk import Walk
from bookwheel.ingest.html.writer import joined
from bookwheel.shelves.blocks import Block, Kind

_MARK = re.compile(r"(?:\[\^?([\w*†‡#-]{1,12})\]|\((\d{1,4})\)|\^?(\d{1,4}|[*†‡]+)(?!\S\w)[.)]?)[.:]?\s*")
_BACKLINK = re.compile(" ?[↩↵]\ufe0e?\ufe0f?")
_PROSE = (Kind.PARAGRAPH, Kind.DEFINITION)


def note(walk: Walk, element: Element) -> None:
    """Some generators wrap each note, and others all of them, each behind a mark that stands alone."""
    mark: str | None = walk.markers.pop(element, "").rstrip(".")
    for piece in walk.apart_inside(element):
        text = _BACKLINK.sub("", piece.text)
        found = _MARK.match(text) if piece.block.kind in (*_PROSE, Kind.HEADING, Kind.LIST) else None
        if found and found.end() == len(text):
            mark = found[found.lastindex or 0]
            walk.anchors += piece.anchors
            walk.label = piece.label or walk.label
        elif mark is not None and piece.block.kind in _PROSE:
            if found and mark in ("", found[found.lastindex or 0]):
                mark, text = found[found.lastindex or 0], text[found.end() :]
            walk.add(piece._replace(block=Block(Kind.FOOTNOTE, text, marker=mark), names=(), is_link=False))
            mark = None
        elif text or piece.block.kind == Kind.FIGURE:
            walk.add(piece.with_block(piece.block._replace(text=text)) if piece.block.kind in _PROSE else piece)


def figure(walk: Walk, element: Element) -> None:
    """The caption goes to the first picture, before its description. Without a picture it stays a paragraph."""
    caption = next((each for each in element if _is_caption(walk, each)), None)
    if caption is None or next(element.iter("{*}img", "{*}svg"), None) is None:
        for piece in walk.apart_inside(element):
            walk.add(piece)
        return
    walk.end_block()
    walk.enter(caption)
    said = walk.apart_inside(caption)
    caption.clear(keep_tail=True)
    pieces = [piece for piece in said if piece.block.kind == Kind.FIGURE] + walk.apart_inside(element)
    said = [piece for piece in said if piece.block.kind != Kind.FIGURE]
    for piece in pieces:
        if said and piece.block.kind == Kind.FIGURE:
            is_repeat = piece.text.casefold() in " ".join(each.text for each in said).casefold()
            description = "" if is_repeat else f"({piece.text})"
            piece = joined([*said, piece.with_block(Block(Kind.FIGURE, description))], piece.block)
            said = []
        walk.add(piece)
    for piece in said:
        walk.add(piece)


def _is_caption(walk: Walk, element: Element) -> bool:
    is_title = name_of(element) in ("h5", "h6") or "title" in element.get("class", "").split()
    return is_title or walk.meaning_of(element) is Meaning.CAPTION
