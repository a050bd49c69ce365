"""Telling a file's format by its content, and opening the reader for it."""

import os
import re
import shutil
from pathlib import Path

from bookwheel.ingest.document import Reader, too_large
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError

TEXT_SUFFIXES = {".md": "md", ".markdown": "md", ".mdown": "md", ".txt": "txt", ".text": "txt"}
BOOK_SUFFIXES = {".pdf", ".epub", *TEXT_SUFFIXES}
MEDIA_TYPES = {"epub": "application/epub+zip", "pdf": "application/pdf", "md": "text/markdown", "txt": "text/plain"}

_WEB_PAGE = re.compile(rb"\W*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE)


def format_of(path: Path, name: str) -> str:
    """A key of `MEDIA_TYPES`. Text has no signature, so there the `name` that the file came under decides."""
    if (size := path.stat().st_size) > limits.FILE_BYTES:
        raise too_large("bytes", limits.FILE_BYTES)
    if not size:
        raise BookwheelError("The file is empty.", "Download or save it again.")
    with path.open("rb") as file:
        start = file.read(1024)
    text_format = TEXT_SUFFIXES.get(Path(name).suffix.lower())
    if start.startswith(b"PK\x03\x04"):
        return "epub"
    if start.startswith(b"%PDF-") or (b"%PDF-" in start and not text_format):
        return "pdf"
    if _WEB_PAGE.match(start):
        raise BookwheelError(
            "The file is a web page, not a PDF or EPUB.", "It may be an error or login page: download the book again."
        )
    if not text_format:
        raise BookwheelError(
            "The file is not a PDF or EPUB.", "Convert it to one, or name it .md or .txt if it is Markdown or text."
        )
    return text_format


def open_reader(path: Path, format: str, *, ocr: bool = False) -> Reader:
    """Each reader's libraries load only when a file needs them."""
    if format == "pdf":
        from bookwheel.ingest.pdf.reader import PdfReader

        return PdfReader(path, ocr=ocr)
    if format == "epub":
        from bookwheel.ingest.epub.reader import EpubReader

        return EpubReader(path)
    from bookwheel.ingest.markdown import TextReader

    return TextReader(path, is_markdown=format == "md")


def can_ocr() -> bool:
    return shutil.which("tesseract") is not None


def books_in(folder: Path) -> list[Path]:
    """The files below a folder that are named as books. Hidden files and folders are left out."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if path.suffix.lower() in BOOK_SUFFIXES and path.is_file())
