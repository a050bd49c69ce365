"""A document's tree as pieces: the handler for each meaning, and those for headings, lists and terms.

No handler takes more than three calls to reach the next element, so the deepest tree fits Python's stack.
"""

from bookwheel.ingest.flow import Piece
from bookwheel.ingest.html import code, inlines, notes, tables
from bookwheel.ingest.html.meanings import Meaning
from bookwheel.ingest.html.parsing import Element, name_of
from bookwheel.ingest.html.terms import names_of
from bookwheel.ingest.html.walk import Handler, Surroundings, Walk
from bookwheel.ingest.html.writer import joined
from bookwheel.shelves.blocks import Block, Kind

_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408
_NUMBERINGS = {
    "a": ("lower-alpha", "lower-latin", "loweralpha"),
    "A": ("upper-alpha", "upper-latin", "upperalpha"),
    "i": ("lower-roman", "lowerroman"),
    "I": ("upper-roman", "upperroman"),
}


def pieces_of(root: Element, surroundings: Surroundings) -> list[Piece]:
    """The last is an empty paragraph if anchors or a printed page start after all the text. The tree is used up."""
    walk = Walk(_HANDLERS, surroundings)
    walk.visit(root)
    walk.end_block()
    if walk.anchors or walk.label:
        walk.add(Piece(Block(Kind.PARAGRAPH, "")))
    return walk.pieces


def _container(walk: Walk, element: Element) -> None:
    if name_of(element) == "ol":
        _number_items(walk, element)
    walk.within.append(walk.meaning_of(element))
    walk.as_block(element)
    walk.within.pop()


def _one_line(inside: list[Piece], block: Block) -> tuple[Piece, list[Piece]]:
    """An element's text as one piece, and its pictures. Where it has no text, their descriptions are the text."""
    figures = [piece._replace(anchors=(), label=None) for piece in inside if piece.block.kind == Kind.FIGURE]
    piece = joined(inside, block)
    if 0 < len(figures) < len(inside):
        words = joined([each for each in inside if each.block.kind != Kind.FIGURE], block)
        piece = piece.with_block(words.block)
    return piece, figures


def _add_line(walk: Walk, piece: Piece, figures: list[Piece]) -> None:
    if piece.text:
        walk.add(piece)
    else:
        walk.anchors[:0], walk.label = piece.anchors, walk.label or piece.label
    for figure in figures:
        walk.add(figure)


def _heading(walk: Walk, element: Element) -> None:
    """An admonition's "Note" heads no part of the book."""
    is_aside = Meaning.ADMONITION in walk.within
    block = Block(Kind.PARAGRAPH, "") if is_aside else Block(Kind.HEADING, "", int(name_of(element)[1]))
    _add_line(walk, *_one_line(walk.apart_inside(element), block))


def _term(walk: Walk, element: Element) -> None:
    """Terms that are links are a table of contents or an index."""
    depth = max(walk.within.count(Meaning.TERMS) - 1, 0)
    piece, figures = _one_line(walk.apart_inside(element), Block(Kind.DEFINITION, "", depth))
    parent = element.getparent()
    is_field = parent is not None and "field-list" in parent.get("class", "")
    is_signature = "sig" in element.get("class", "").split()
    if piece.is_link and not is_signature:
        piece = piece.with_block(piece.block._replace(kind=Kind.LIST))
    elif piece.text and not is_field:
        piece = piece._replace(names=names_of(element, piece.text), is_link=False)
    _add_line(walk, piece, figures)


def _number_items(walk: Walk, element: Element) -> None:
    items = [child for child in element if name_of(child) == "li"]
    looks = f"{element.get('class', '')} {element.get('style', '')}"
    styled = (numbering for numbering, words in _NUMBERINGS.items() if any(word in looks for word in words))
    numbering = element.get("type") or next(styled, "1")
    step = 1 if element.get("reversed") is None else -1
    number = _integer(element.get("start"), 1 if step == 1 else len(items))
    for item in items:
        number = _integer(item.get("value"), number)
        walk.markers[item] = f"{_numeral(number, numbering)}."
        number += step


def _item(walk: Walk, element: Element) -> None:
    walk.end_block()
    depth = max(walk.within.count(Meaning.LIST) - 1, 0)
    walk.start_item(Block(Kind.LIST, "", depth, walk.markers.pop(element, "")))
    walk.as_block(element)
    walk.item = None


def _integer(written: str | None, otherwise: int) -> int:
    return (
        int(written) if written and len(written) < 10 and written.strip().removeprefix("-").isdecimal() else otherwise
    )


def _numeral(number: int, numbering: str) -> str:
    if numbering not in _NUMBERINGS or not 0 < number < 4000:
        return str(number)
    letters = ""
    if numbering in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("a") + letter) + letters
    else:
        for numeral, value in _ROMAN.items():
            times, number = divmod(number, value)
            letters += numeral * times
    return letters.upper() if numbering.isupper() else letters


_HANDLERS: dict[Meaning, Handler] = {
    Meaning.INLINE: Walk.inside,
    Meaning.UNSEEN: lambda _walk, _element: None,
    Meaning.LINK: inlines.link,
    Meaning.LINE_BREAK: inlines.line_break,
    Meaning.RAISED: inlines.raised,
    Meaning.LOWERED: inlines.lowered,
    Meaning.STRUCK: inlines.struck,
    Meaning.PICTURE: inlines.picture,
    Meaning.DRAWING: inlines.drawing,
    Meaning.MATHML: inlines.math,
    Meaning.TEX: inlines.tex,
    Meaning.ALTERNATIVES: inlines.alternatives,
    Meaning.NOTE_CALL: inlines.note_call,
    Meaning.BLOCK: Walk.as_block,
    Meaning.CAPTION: Walk.as_block,
    Meaning.ADMONITION: _container,
    Meaning.HEADING: _heading,
    Meaning.CODE: code.preformatted,
    Meaning.CODE_LINE: code.code_line,
    Meaning.LIST: _container,
    Meaning.ITEM: _item,
    Meaning.TERMS: _container,
    Meaning.TERM: _term,
    Meaning.TABLE: tables.table,
    Meaning.FIGURE: notes.figure,
    Meaning.NOTE: notes.note,
}
