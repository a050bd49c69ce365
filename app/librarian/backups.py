"""A whole library in one zip file, to keep or to carry to another machine. The index is left to rebuild itself."""

import os
import shutil
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import literal, select

from bookwheel.app.librarian import books, holdings, notebook, runners
from bookwheel.app.librarian.library import Library
from bookwheel.ingest.sources import PARTIAL
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from bookwheel.shelves.records import Book, Catalogue, Draft, Gap, Job, NotebookRow, Offer, Shelf
from bookwheel.shelves.states import CatalogueKind


@dataclass(frozen=True)
class Archive:
    path: str
    books: int


def back_up(library: Library, target: Path) -> Archive:
    """The file is for its owner alone, since it holds catalogue logins. Logged prompts are not in it."""
    home, target = library.home, target.expanduser().resolve()
    if target.exists():
        raise BookwheelError(f"{target} exists already.", "Give another name, or remove it first.")
    # The lease keeps the originals from being swept away between the copy of the records and their own.
    with runners.lease(library), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        library.db.copy_to(records := os.path.join(scratch, home.database.name))
        with zipfile.ZipFile(partial := Path(scratch, "backup.zip"), "w", strict_timestamps=False) as archive:
            archive.write(records, home.database.name, zipfile.ZIP_DEFLATED, 1)
            kept = [*home.originals.iterdir(), *home.projects.glob("*/*.json"), *home.projects.glob("*/sessions.log")]
            for path in kept:
                if path.suffix != PARTIAL:
                    archive.write(path, path.relative_to(home.root))
        partial.chmod(0o600)
        partial.replace(target)
    return Archive(str(target), len(holdings.owned(library)))


def restore(home: Home, source: Path) -> Archive:
    """Into a library with no records of its own yet. It appears whole or not at all."""
    if home.database.exists():
        with Library(home) as existing:
            if _is_in_use(existing):
                raise BookwheelError(
                    f"There is a library at {home.root} already, and a restore would replace it.",
                    "Move that folder away, or set BOOKWHEEL_HOME to a new one.",
                )
    home.create()
    with tempfile.TemporaryDirectory(dir=home.root) as scratch:
        unpacked = Home(Path(scratch))
        _unpack(source, unpacked)
        with Library(unpacked):  # Refuses a newer format, and migrates an older.
            pass
        for folder in (unpacked.originals, unpacked.projects):
            shutil.copytree(folder, home.root / folder.name, dirs_exist_ok=True, copy_function=os.replace)
        unpacked.database.chmod(0o600)
        unpacked.database.replace(home.database)
    with Library(home) as library:
        books.publish_titles(library)
        notebook.publish_all(library)
        return Archive(str(home.root), len(holdings.owned(library)))


def _is_in_use(library: Library) -> bool:
    queries = [select(literal(1)).select_from(table) for table in (Book, Job, Shelf, Offer, Gap, NotebookRow, Draft)]
    queries.append(select(literal(1)).where(Catalogue.kind != CatalogueKind.STARTER))
    return any(library.db.rows(query.limit(1)) for query in queries)


def _unpack(source: Path, into: Home) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            archive.getinfo(into.database.name)
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(into.root).free:
                raise BookwheelError("The backup is too large for the free space on this disk.", "Free some space.")
            archive.extractall(into.root)
    except (zipfile.BadZipFile, KeyError, zlib.error):
        raise BookwheelError(
            f"{source} is damaged or not a Bookwheel backup.", "Make one with `bookwheel backup`."
        ) from None
