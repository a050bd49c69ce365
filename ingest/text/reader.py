"""A Markdown or plain text file, from its bytes to a `Body`."""

import re
from pathlib import Path

from bookwheel.ingest import flow
from bookwheel.ingest.decoding import decoded
from bookwheel.ingest.document import Body, Progress, too_large
from bookwheel.ingest.epub.opening import opening_of_text
from bookwheel.ingest.flow import Piece
from bookwheel.ingest.identity.opening import Opening
from bookwheel.ingest.text import front_matter
from bookwheel.ingest.text.lines import as_lines
from bookwheel.ingest.text.markdown import Markdown
from bookwheel.ingest.text.plain import PlainText
from bookwheel.shelves import limits
from bookwheel.shelves.blocks import Block, Kind
from bookwheel.shelves.errors import BookwheelError

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class TextReader:
    def __init__(self, path: Path, *, is_markdown: bool) -> None:
        self._front_matter, text = front_matter.split(_text_of(path))
        self._pieces = (Markdown if is_markdown else PlainText)(text).write()
        if not self._pieces and not self._front_matter.source:
            raise BookwheelError("The file has no words in it.", "Write in it, then add it again.")

    def opening(self) -> Opening:
        return opening_of_text(self._pieces, self._front_matter.fields)

    def body(self, progress: Progress) -> Body:
        """The front matter is part of the text, since its description and keywords may be said nowhere else."""
        source, language = self._front_matter
        return flow.paginate([Piece(Block(Kind.CODE, source, marker=language))] * bool(source) + self._pieces)

    def picture(self, page: int, name: str, longest_side: int) -> bytes:
        raise BookwheelError("A Markdown or text file holds no pictures.", "Follow the figure's link instead.")

    def cover(self) -> None:
        return None

    def close(self) -> None:
        self._pieces = []


def _text_of(path: Path) -> str:
    if path.stat().st_size > limits.TEXT_CHARACTERS:
        raise too_large("bytes of text", limits.TEXT_CHARACTERS)
    try:
        text = decoded(path.read_bytes())
    except UnicodeDecodeError:
        raise BookwheelError("The file is not a text in any encoding.", "Save it as UTF-8, and add it again.") from None
    return as_lines(_COLOUR_CODE.sub("", text))
