"""Tables of data as table blocks, and tables that only lay text out as that text."""

from collections.abc import Iterator

from bookwheel.ingest.flow import Piece
from bookwheel.ingest.html.meanings import Meaning
from bookwheel.ingest.html.parsing import Element, name_of
from bookwheel.ingest.html.walk import Walk
from bookwheel.ingest.html.writer import joined
from bookwheel.shelves.blocks import Block, Kind

_WIDEST = 100
_LONGEST_REPEATED = 100
_MOST_REPEATED = 1000
"""Characters of a head, or of the cells that span down into a row."""
_CELLS = ("td", "th")

Row = tuple[Element, list[Element]]


def table(walk: Walk, element: Element) -> None:
    walk.end_block()
    rows = [(row, [cell for cell in row if name_of(cell) in _CELLS]) for row in _rows(element)]
    if not _holds_data(walk, element, rows):
        _laid_out(walk, element)
        return
    for caption in element.iterchildren("{*}caption"):
        walk.enter(caption)
        walk.inside(caption)
        walk.end_block()
    head, held = "", list[Piece]()

    def end_table() -> None:
        if held:
            walk.add(joined(held, Block(Kind.TABLE, ""), "\n")._replace(label=held[0].label, is_link=False))
            held.clear()

    for line, apart in _lines(walk, rows):
        if line.label:
            end_table()
        if 0 < len(head) <= _MOST_REPEATED and not held:
            line = line.with_block(line.block._replace(text=f"{head}\n{line.text}"))
        head = head or line.text
        held.append(line)
        if apart:
            end_table()
            for piece in apart:
                walk.add(piece)
    end_table()


def _rows(table: Element) -> list[Element]:
    groups = sorted(table, key=lambda part: {"thead": 0, "tfoot": 2}.get(name_of(part), 1))
    return [row for part in groups for row in (part, *part) if name_of(row) == "tr"]


def _holds_data(walk: Walk, table: Element, rows: list[Row]) -> bool:
    widths = [len(cells) for _, cells in rows]
    if len(rows) < 2 or not 1 < max(widths) <= _WIDEST or table.get("role") == "presentation":
        return False
    if any(element.text and element.text.strip() for element in (table, *(row for row, _ in rows))):
        return False
    if sum(1 for _ in table.iter("{*}tr")) > len(rows) or sum(1 for _ in table.iter("{*}td", "{*}th")) > sum(widths):
        return False
    if all(name_of(cell) == "th" for cell in rows[0][1]):
        return True
    is_frame = walk.within[-1:] == [Meaning.ADMONITION] and table.find(".//{*}img") is not None
    return not is_frame and next(table.iter("{*}pre", "{*}h1", "{*}h2", "{*}h3"), None) is None


def _laid_out(walk: Walk, part: Element) -> None:
    """A row's cells run on as one paragraph, as far as what they hold allows."""
    walk.runs.append(part.text or "")
    for child in part:
        if (name := name_of(child)) in ("thead", "tbody", "tfoot", "tr"):
            walk.enter(child)
            _laid_out(walk, child)
        elif name not in _CELLS:
            walk.visit(child)
        elif walk.enter(child) is not Meaning.UNSEEN:
            walk.inside(child)
        walk.runs.append(f" {child.tail or ''}")
    walk.end_block()


def _lines(walk: Walk, rows: list[Row]) -> Iterator[tuple[Piece, list[Piece]]]:
    """Each row, and the listings and pictures from its cells, which no cell can hold.

    A cell that spans columns is followed by empty ones. One that spans rows is repeated, so that each row reads alone.
    """
    spanning: dict[int, tuple[int, str]] = {}
    for number, (row, cells) in enumerate(rows):
        walk.enter(row)
        texts = {column: text for column, (end, text) in spanning.items() if end > number}
        inside, apart, column, room = [], list[Piece](), 0, _MOST_REPEATED - sum(map(len, texts.values()))
        for cell in cells:
            pieces = [] if walk.enter(cell) is Meaning.UNSEEN else walk.apart_inside(cell)
            inside += pieces
            words = []
            for piece in pieces:
                if _stands_apart(piece):
                    apart.append(piece._replace(anchors=(), label=None))
                else:
                    words += _words(piece).split()
            text = " ".join(words)
            while column in texts:
                column += 1
            height = _span(cell, "rowspan", len(rows))
            for _ in range(max(1, min(_span(cell, "colspan", 1), _WIDEST - column))):
                texts[column] = text
                if height > 1 and column < _WIDEST:
                    repeated = text if len(text) <= min(_LONGEST_REPEATED, room) else ""
                    spanning[column], room = (number + height, repeated), room - len(repeated)
                column, text = column + 1, ""
        if any(texts.values()) or inside:
            line = "\t".join(texts.get(column, "") for column in range(max(2, max(texts) + 1)))
            yield joined(inside, Block(Kind.TABLE, "")).with_block(Block(Kind.TABLE, line)), apart


def _stands_apart(piece: Piece) -> bool:
    """A picture that a word or two describe, such as a tick, is those words."""
    kind, text = piece.block[:2]
    return (kind == Kind.CODE and "\n" in text) or (kind == Kind.FIGURE and not 0 < len(text.split()) <= 2)


def _words(piece: Piece) -> str:
    kind, text, _, marker = piece.block
    return f"{marker or '•'} {text}" if kind == Kind.LIST else f"${text}$" if kind == Kind.FORMULA else text


def _span(cell: Element, attribute: str, for_zero: int) -> int:
    if (written := cell.get(attribute)) is None:
        return 1
    return (int(written) or for_zero) if written.strip().isdecimal() and len(written) < 6 else 1
