"""An EPUB, from its chapters and navigation to a `Body`."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from bookwheel.ingest import flow
from bookwheel.ingest.document import Body, NoTextError, Progress, damaged, too_large
from bookwheel.ingest.epub import contents, marks
from bookwheel.ingest.epub.chapters import Chapters, run_together
from bookwheel.ingest.epub.opening import opening_of
from bookwheel.ingest.epub.package import Package, resolve
from bookwheel.ingest.epub.pictures import as_png
from bookwheel.ingest.html.parsing import source_of
from bookwheel.ingest.identity.opening import COVER_PIXELS, Opening
from bookwheel.shelves import limits
from bookwheel.shelves.blocks import Kind
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import counted, one_line

FEWEST_LETTERS = 20
_NOT_TEXT = (Kind.HEADING, Kind.FIGURE)


class EpubReader:
    def __init__(self, path: Path) -> None:
        self._package = Package(path)
        self._chapters = Chapters(self._package)

    def opening(self) -> Opening:
        return opening_of(self._package, self._chapters)

    def body(self, progress: Progress) -> Body:
        chapters = self._chapters.all(progress)
        pieces = list(run_together(chapters))
        if sum(len(piece.block.text) for piece in pieces) > limits.TEXT_CHARACTERS:
            raise too_large("characters of text", limits.TEXT_CHARACTERS)
        unread = self._chapters.unread
        prose = (piece for piece in pieces if piece.text and piece.block.kind not in _NOT_TEXT)
        loss = f"{len(unread)} of the EPUB's {counted(len(chapters), 'chapter file')} could not be read"
        if sum(len(piece.text) for piece in islice(prose, FEWEST_LETTERS)) < FEWEST_LETTERS:
            if unread:
                raise damaged(loss)
            raise NoTextError("The EPUB has no text, only pictures.", "Replace it with a text edition.")
        warnings = [f"{loss}: {one_line(', '.join(unread), 200)}."] if unread else []
        warnings += filter(None, [self._package.property(marks.WARNING)])
        return flow.paginate(contents.with_headings(pieces), warnings)

    def picture(self, page: int, name: str, longest_side: int) -> bytes:
        """`name` is a figure's marker. A page has no look of its own."""
        if not name:
            raise BookwheelError(f"Page {page} of this EPUB has no picture to show.", "Read the page instead.")
        return as_png(self._package.archive.read(name), longest_side)

    def cover(self) -> bytes | None:
        """The cover that the package names, or else the picture that the book opens with, as a PNG."""
        first = self._package.tree(self._package.chapters[0]) if self._package.chapters else None
        shown = [] if first is None else [each for each in map(source_of, first.iter("{*}img", "{*}image")) if each]
        data = self._package.cover()
        if not data and len(shown) == 1:
            data = self._package.archive.read(resolve(self._package.chapters[0], shown[0])[0])
        with suppress(BookwheelError):
            return as_png(data, COVER_PIXELS)
        return None

    def close(self) -> None:
        self._package.archive.close()
