"""A whole library in one zip file, to keep or to carry to another machine. The index is left to rebuild itself."""

import shutil
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, literal, select, text

from bookwheel.app.librarian.books import holdings, storage
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.upkeep import erasing
from bookwheel.shelves import hook_copies, schema
from bookwheel.shelves.books import Book
from bookwheel.shelves.catalogues import Catalogue
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import move_durably
from bookwheel.shelves.gaps import Gap
from bookwheel.shelves.home import Home
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.notebook import NotebookRow
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.originals import copies_in
from bookwheel.shelves.shelf import Shelf
from bookwheel.shelves.sites import Site
from bookwheel.shelves.states import CatalogueKind


@dataclass(frozen=True)
class Archive:
    path: str
    books: int


def back_up(library: Library, target: Path) -> Archive:
    """The file is for its owner alone, since it holds catalogue logins. Logged prompts are not in it."""
    home, target = library.home, target.expanduser().resolve()
    if target.is_dir():
        raise BookwheelError(f"{target} is a folder.", f"Name the file to write, such as {target / 'library.zip'}.")
    if not target.parent.is_dir():
        raise BookwheelError(f"There is no folder at {target.parent}.", "Check the path, or that its disk is mounted.")
    if target.exists():
        raise BookwheelError(f"{target} exists already.", "Give another name, or remove it first.")
    library.db.check()
    erasing.erase_expired(library)
    with storage.kept_whole(library), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        library.db.copy_to(records := Path(scratch, home.database.name))
        with zipfile.ZipFile(partial := Path(scratch, "backup.zip"), "w", strict_timestamps=False) as archive:
            archive.write(records, home.database.name, zipfile.ZIP_DEFLATED, 1)
            for path in [
                *copies_in(home.originals),
                *home.projects.glob("*/*.json"),
                *home.projects.glob("*/sessions.log"),
            ]:
                archive.write(path, path.relative_to(home.root))
        partial.chmod(0o600)
        move_durably(partial, target)
    return Archive(str(target), len(holdings.owned(library)))


def restore(home: Home, source: Path) -> Archive:
    """Into a library with no records of its own yet. It appears whole or not at all, to an open app or server too."""
    if not source.is_file():
        raise BookwheelError(f"There is no file at {source}.", "Give the zip file that `bookwheel backup` wrote.")
    home.create()
    with tempfile.TemporaryDirectory(dir=home.root) as scratch:
        unpacked = Home(Path(scratch))
        _unpack(source, unpacked)
        with Library(unpacked) as backed_up:  # Refuses a newer format, and migrates an older.
            backed_up.db.check()
        with Library(home, may_start_over=True) as library:
            _take_over(library, unpacked)
            with library.writing() as session:
                hook_copies.renew_all(session)
            return Archive(str(home.root), len(holdings.owned(library)))


def _take_over(library: Library, unpacked: Home) -> None:
    """Row by row in one transaction, since a process that has the database open would not see it swapped."""
    with library.db.engine.connect() as connection:
        connection.execute(text("ATTACH :path AS restored"), {"path": str(unpacked.database)})
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        _require_unused(connection, library.home)
        for folder in (unpacked.originals, unpacked.projects):
            shutil.copytree(folder, library.home.root / folder.name, dirs_exist_ok=True, copy_function=move_durably)
        for table in reversed(schema.TABLES.sorted_tables):
            connection.execute(table.delete())
        for table in schema.TABLES.sorted_tables:
            columns = ", ".join(f'"{column.name}"' for column in table.columns)
            connection.exec_driver_sql(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM restored.{table}")
        connection.commit()
        connection.exec_driver_sql("DETACH restored")


def _require_unused(connection: Connection, home: Home) -> None:
    queries = [select(literal(1)).select_from(table) for table in (Book, Job, Shelf, Offer, Gap, NotebookRow, Site)]
    queries.append(select(literal(1)).where(Catalogue.kind != CatalogueKind.STARTER))
    if any(connection.scalar(query.limit(1)) for query in queries):
        raise BookwheelError(
            f"There is a library at {home.root} already, and a restore would replace it.",
            "Move that folder away, or set BOOKWHEEL_HOME to a new one.",
        )


def _unpack(source: Path, into: Home) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            archive.getinfo(into.database.name)
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(into.root).free:
                raise BookwheelError("The backup is too large for the free space on this disk.", "Free some space.")
            archive.extractall(into.root)
    except (zipfile.BadZipFile, KeyError, zlib.error, EOFError, RuntimeError):  # The last, if it is encrypted.
        raise BookwheelError(
            f"{source} is damaged or not a Bookwheel backup.", "Make one with `bookwheel backup`."
        ) from None
