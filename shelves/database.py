"""One SQLite file, shared by several processes with no daemon between them."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Executable, create_engine, event, text
from sqlalchemy.orm import Session

from bookwheel.shelves import packing
from bookwheel.shelves.errors import BookwheelError

_BUSY_SECONDS = 60
IF_DAMAGED = "Move it away, then `bookwheel restore` a backup or read the books again with `bookwheel doctor --mend`."
_NEXT_STEPS = {
    sqlite3.SQLITE_FULL: "Free some disk space and try again; nothing was lost.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, then try again.",
    sqlite3.SQLITE_BUSY: "Another Bookwheel process is holding it; try again when that ends.",
    **dict.fromkeys(
        (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN), "Check its folder's permissions and free space."
    ),
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), IF_DAMAGED),
}


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
            json_serializer=lambda value: packing.as_json(value).decode(),
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "handle_error", lambda context: _explain(path, context.original_exception))
        self._watcher: Connection | None = None
        self._watching = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A consistent view that blocks no writer."""
        with self._transaction("BEGIN") as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Takes the write lock first: SQLite will not wait for a transaction that reads and then writes."""
        with self._transaction("BEGIN IMMEDIATE") as session:
            yield session

    def rows(self, query: Executable, parameters: Mapping[str, object] | None = None) -> Sequence[Any]:
        """One query's rows, without the cost of a session."""
        with self.engine.connect() as connection:
            return connection.execute(query, parameters).all()

    def version(self) -> int:
        """Changes whenever anyone commits. SQLite counts only other connections' commits, so one is kept for this."""
        with self._watching:
            self._watcher = self._watcher or self.engine.connect()
            try:  # Every cached value asks, and through SQLAlchemy that was 6% of a search.
                return int(self._watcher.connection.execute("PRAGMA data_version").fetchone()[0])
            except sqlite3.Error as error:
                _explain(self.path, error)
                raise

    def check(self) -> None:
        """Raises if the file is damaged. SQLite has no checksums, but each page's blocks have one."""
        verdict = self.rows(text("PRAGMA integrity_check(1)"))[0][0]
        if verdict == "ok" and self.rows(text("SELECT 1 FROM pages WHERE NOT is_whole(blocks) LIMIT 1")):
            verdict = "a page's text is garbled"
        if verdict != "ok":
            raise BookwheelError(f"The database {self.path} is damaged: {' '.join(verdict.split())}.", IF_DAMAGED)

    def copy_to(self, path: Path) -> None:
        """A consistent copy, without what deleted rows have left in the file."""
        with self.engine.connect() as connection:
            connection.execute(text("VACUUM INTO :path"), {"path": str(path)})

    def compact(self) -> None:
        """Rewrite the file, which from then on gives back the room of whatever is deleted."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
            connection.exec_driver_sql("VACUUM")

    def scrub(self) -> None:
        """Rewrite the file and empty its journal, so that nothing deleted can be found in either."""
        self.compact()
        with self.engine.connect() as connection:
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
                raise BookwheelError("The database's journal could not be emptied.", _NEXT_STEPS[sqlite3.SQLITE_BUSY])

    def close(self) -> None:
        with self._watching:
            if self._watcher:
                self._watcher.close()
                self._watcher = None
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            session.connection().exec_driver_sql(begin)
            yield session


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
    connection.create_function("is_whole", 1, packing.is_whole)


def _explain(path: Path, error: BaseException) -> None:
    if next_step := _NEXT_STEPS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
        raise BookwheelError(f"The database {path} cannot be used: {error}.", next_step)
