"""Gathering runs of text into blocks, each with the anchors and the printed page that start at it."""

import re
import unicodedata
from typing import NamedTuple

from bookwheel.ingest.flow import Piece
from bookwheel.shelves.blocks import Block, Kind
from bookwheel.shelves.text import printable

LINE_BREAK = "\ufdd0"
"""Stands for a break on purpose while white space is collapsed. Unicode keeps it for such use."""

_PICTURE = "\ufdd1"
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
_WIDE = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_BREAK_BETWEEN_WIDE = re.compile(rf"\n(?<={_WIDE}\n)[ \t]*(?={_WIDE})")


class Picture(NamedTuple):
    name: str
    description: str
    is_glyph: bool
    """So small that, amid text, it is a letter or an icon."""


class Writer:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.runs: list[str] = []
        """The text of the block that is being gathered. It is always the same list."""
        self.anchors: list[str] = []
        self.label: str | None = None
        self.item: Block | None = None
        """A list item that waits for its first paragraph."""
        self.language: str | None = None
        """Not None inside code."""
        self.linked_characters = 0
        self._pictures: list[Picture] = []

    def add(self, piece: Piece) -> None:
        """Give a piece whatever waits for one."""
        if item := self.item:
            self.item = None
            if piece.block.kind == Kind.PARAGRAPH:
                piece = piece.with_block(Block(item.kind, piece.text, item.level, item.marker))
            elif item.marker and piece.block.kind != Kind.HEADING:
                self.add(Piece(item))
        if self.anchors or self.label is not None:
            piece = piece._replace(anchors=(*self.anchors, *piece.anchors), label=piece.label or self.label)
            self.anchors, self.label = [], None
        self.pieces.append(piece)

    def start_item(self, item: Block | None) -> None:
        """The item before keeps its number, even if it got no text."""
        if self.item and self.item.marker:
            self.add(Piece(Block(Kind.PARAGRAPH, "")))
        self.item = item

    def add_picture(self, picture: Picture) -> None:
        self._pictures.append(picture)
        self.runs.append(_PICTURE)

    def end_block(self) -> None:
        if not self.runs:
            return
        text = "".join(self.runs)
        self.runs.clear()
        if not text or text.isspace():
            return
        figures: list[Picture] = []
        if self._pictures:
            text, figures = self._without_pictures(text)
        if self.language is not None:
            if text := as_code(text):
                self.add(Piece(Block(Kind.CODE, text, marker=self.language)))
        elif text := as_prose(text):
            self.add(Piece(Block(Kind.PARAGRAPH, text), is_link=self.linked_characters > 0.8 * len(text)))
        for name, description, _ in figures:
            self.add(Piece(Block(Kind.FIGURE, description, marker=name)))
        self.linked_characters = 0

    def _without_pictures(self, text: str) -> tuple[str, list[Picture]]:
        """A glyph amid text gives way to its description. Any other picture follows the text, as a figure."""
        pictures, self._pictures = self._pictures, []
        first, *rest = text.split(_PICTURE)
        is_amid_text = bool(as_prose(first + "".join(rest)))
        figures, runs = [], [first]
        for picture, after in zip(pictures, rest, strict=False):
            if is_amid_text and (picture.is_glyph or len(picture.description) == 1):
                runs.append(picture.description)
            else:
                figures.append(picture)
            runs.append(after)
        return "".join(runs), figures


def as_prose(text: str) -> str:
    """One line, but for the breaks on purpose. In Chinese and Japanese a wrapped line is joined without a space."""
    if LINE_BREAK in text:
        return "\n".join(filter(None, map(as_prose, text.split(LINE_BREAK))))
    if not text.isascii() and "\n" in text:
        text = _BREAK_BETWEEN_WIDE.sub("", text)
    text = " ".join(text.split())
    return unicodedata.normalize("NFC", text) if text.isprintable() else " ".join(_cleaned(text).split())


def as_code(text: str) -> str:
    lines = _cleaned(text.replace(LINE_BREAK, "\n").replace("\xa0", " ")).split("\n")
    return "\n".join(map(str.rstrip, lines)).strip("\n")


def joined(pieces: list[Piece], block: Block, separator: str = " ") -> Piece:
    """Several pieces as one like `block`, with all their anchors."""
    anchors: list[str] = []
    texts, label = [], None
    for piece in pieces:
        texts.append(piece.block.text)
        anchors += piece.anchors
        label = piece.label or label
    whole = Block(block.kind, separator.join(filter(None, texts)).replace("\n", separator), block.level, block.marker)
    return Piece(whole, label=label, anchors=tuple(anchors), is_link=bool(pieces) and pieces[0].is_link)


def _cleaned(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", printable(text)))
