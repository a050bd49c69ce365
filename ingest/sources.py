"""Bringing a file or URL onto this machine, under its hash."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from bookwheel.ingest.document import Progress
from bookwheel.ingest.documentation.recognising import Arrival, pack_if_documentation
from bookwheel.ingest.documentation.watching import Watch
from bookwheel.ingest.epub import unpacked
from bookwheel.ingest.formats import BOOK_SUFFIXES, FORMATS, format_of
from bookwheel.ingest.trust import Trust
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import stamp


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def name_of(source: str) -> str:
    return Path(unquote(re.split("[?#]", source)[0]) if is_url(source) else source).name


def format_of_file(source: str) -> str:
    if unpacked.is_epub(Path(source)):
        return "epub"
    if not Path(source).is_file():
        raise BookwheelError("There is no such file.", "Check the path.")
    return format_of(Path(source), source)


@contextmanager
def as_file(path: Path) -> Iterator[Path]:
    """The file itself or, for as long as it is needed, an unpacked EPUB packed."""
    if not unpacked.is_epub(path):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        with (packed := Path(folder, "book.epub")).open("wb") as file:
            unpacked.pack(path, file)
        yield packed


def status_of(path: Path) -> os.stat_result:
    """For an unpacked EPUB, that of whatever in it changed last."""
    parts = [path, *path.rglob("*")] if unpacked.is_epub(path) else []
    return max(map(os.lstat, parts), key=lambda status: status.st_mtime_ns) if parts else path.stat()


def stamp_of(path: Path) -> str:
    """Changes whenever the file, or the book that the folder is, does."""
    return Watch(path).stamp() if path.is_dir() and not unpacked.is_epub(path) else stamp(status_of(path))


def store(source: str, trust: Trust, folder: Path, progress: Progress, *, may_be_page: bool = True) -> str:
    """Copy, download or pack a book into `folder`, and return its name there. The caller syncs it to disk."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        copy, packed = Path(scratch, "copy"), Path(scratch, "packed")
        arrival = _download(source, trust, copy, progress) if is_url(source) else Arrival(Path(source), name_of(source))
        if pack_if_documentation(arrival._replace(may_be_page=may_be_page), packed, progress):
            copy, format = packed, "epub"
        elif is_url(source):
            format = format_of(copy, arrival.name)
        else:
            format = format_of_file(source)
            with as_file(Path(source)) as path:
                shutil.copyfile(path, copy)
        copy.chmod(0o600)
        with copy.open("rb") as file:
            stored = f"{hashlib.file_digest(file, 'sha256').hexdigest()}.{format}"
        os.replace(copy, folder / stored)
    return stored


def _download(url: str, trust: Trust, target: Path, progress: Progress) -> Arrival:
    """Under a name that fits what the server sent. httpx loads only for a URL."""
    from bookwheel.ingest import download

    with target.open("wb") as copy:
        sink = download.Sink(
            copy.write, lambda: copy.truncate(copy.seek(0)), limits.FILE_BYTES, limits.DOWNLOAD_SECONDS, progress
        )
        fetched = download.fetch(url, trust, sink)
    if fetched.status != 200:
        raise BookwheelError(f"{download.host_of(url)} has no such file ({fetched.status}).", "Check the link.")
    name, media_type = fetched.file_name or name_of(url), fetched.headers.get("content-type", "").partition(";")[0]
    text_format = next((format for format in ("md", "txt") if FORMATS[format].media_type == media_type), None)
    if name == "llms-full.txt":
        name = "llms-full.md"
    # Plain text at a link that ends in .pdf is an error message.
    elif text_format and Path(name).suffix.lower() not in BOOK_SUFFIXES and name != "db.json":
        name = f"book.{text_format}"
    return Arrival(target, name, url, fetched.url, trust)
