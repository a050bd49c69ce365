"""A page or a figure as a PNG, drawn in a worker: PDFium is not thread-safe, and a file can hang it."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bookwheel.ingest.document import Progress, Reader
from bookwheel.ingest.formats import open_reader
from bookwheel.ingest.tesseract import can_ocr
from bookwheel.ingest.workers import Task, Workers
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError


def draw(original: Path, page: int, figure: str, longest_side: int) -> bytes:
    """`figure` is a figure block's marker, for a format whose pages have no look of their own."""
    return _in_a_worker(_draw, original, page, figure, longest_side)


def draw_front(original: Path) -> bytes | None:
    """The first page or the cover, if the file has one."""
    return _in_a_worker(_front, original) or None


def front_text(original: Path) -> str:
    """The lines of the first page that has any, for where no picture can be shown."""
    return _in_a_worker(_front_text, original).decode()


def _in_a_worker(function: Callable[..., bytes], original: Path, *arguments: object) -> bytes:
    if not original.exists():
        raise BookwheelError("The library's copy of the file is gone.", "Add the file again.")
    task = Task(function, (original, *arguments), limits.DRAWING_SECONDS)
    with Workers[Path](1) as workers:
        outcome = workers.run_all({original: task})[original]
    if isinstance(outcome, BookwheelError):
        raise outcome
    assert isinstance(outcome, bytes)
    return outcome


def _front(original: Path, progress: Progress) -> bytes:
    with _opened(original) as reader:
        return reader.cover() or b""


def _front_text(original: Path, progress: Progress) -> bytes:
    with _opened(original) as reader:
        lines = next(filter(None, reader.opening().pages), [])
    return "\n".join(line.text for line in lines).encode(errors="replace")


def _draw(original: Path, page: int, figure: str, longest_side: int, progress: Progress) -> bytes:
    with _opened(original) as reader:
        return reader.picture(page, figure, longest_side)


def _opened(original: Path) -> closing[Reader]:
    return closing(open_reader(original, original.suffix[1:], ocr=can_ocr()))
