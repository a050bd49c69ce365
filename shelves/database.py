"""One SQLite file, shared by several processes with no daemon between them."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Session

from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from bookwheel.shelves.records import Record, now

SCHEMA_VERSION = "0001"
_BUSY_SECONDS = 60
_NEXT_STEPS = {
    sqlite3.SQLITE_FULL: "Free some disk space and try again; nothing was lost.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, then try again.",
    sqlite3.SQLITE_BUSY: "Another Bookwheel process is holding it; try again when that ends.",
    sqlite3.SQLITE_READONLY: "Check the permissions of the library's folder.",
    sqlite3.SQLITE_CANTOPEN: "Check the permissions of the library's folder.",
    sqlite3.SQLITE_CORRUPT: "Restore a backup into a new folder with `bookwheel restore`.",
    sqlite3.SQLITE_NOTADB: "Restore a backup into a new folder with `bookwheel restore`.",
}


class Database:
    def __init__(self, home: Home) -> None:
        self._home = home
        if not home.database.exists():
            home.database.touch(0o600)
        self.engine = _engine(home)
        self._watcher = self.engine.connect()
        self._watching = threading.Lock()
        if self._stored_version() != SCHEMA_VERSION:
            with FileLock(home.root / "schema.lock"):
                self._bring_up_to_date()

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

    def rows(self, query: Executable, *parameter_sets: Mapping[str, object]) -> list[Any]:
        """A query's rows for each set of parameters in turn, without the cost of a session."""
        with self.engine.connect() as connection:
            return [row for parameters in parameter_sets or [{}] for row in connection.execute(query, parameters).all()]

    def version(self) -> int:
        """Changes whenever anyone commits, in this process or another."""
        with self._watching:
            driver: Any = self._watcher.connection.driver_connection
            return int(driver.execute("PRAGMA data_version").fetchone()[0])

    def copy_to(self, path: str) -> None:
        with self.engine.connect() as source, closing(sqlite3.connect(path)) as target:
            driver: Any = source.connection.driver_connection
            driver.backup(target)

    def close(self) -> None:
        self._watcher.close()
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            session.connection().exec_driver_sql(begin)
            yield session

    def _stored_version(self) -> str | None:
        if not self._watcher.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").scalar():
            return None
        return self._watcher.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _bring_up_to_date(self) -> None:
        stored = self._stored_version()
        if stored is None:
            self._watcher.exec_driver_sql("PRAGMA journal_mode = WAL").close()
            with self.write() as session:
                _create_schema(session.connection())
        elif stored > SCHEMA_VERSION:
            raise BookwheelError(
                f"This library has format {stored}, from a newer Bookwheel; this one reads up to {SCHEMA_VERSION}.",
                "Upgrade Bookwheel. The library was not changed.",
            )
        elif stored < SCHEMA_VERSION:
            from bookwheel.shelves.migrations.runner import upgrade

            self._home.backups.mkdir(0o700, exist_ok=True)
            self.copy_to(str(self._home.backups / f"format-{stored}-{now():%Y%m%d-%H%M%S}.db"))
            upgrade(self.engine)


def _create_schema(connection: Connection) -> None:
    """What the migrations add up to, without the time that Alembic takes to load."""
    Record.metadata.create_all(connection)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (SCHEMA_VERSION,))


def _engine(home: Home) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(home.database)),
        connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA page_size = 16384")

    @event.listens_for(engine, "handle_error")
    def explain(context: ExceptionContext) -> None:
        error = context.original_exception
        if next_step := _NEXT_STEPS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise BookwheelError(f"The library at {home.root} cannot be used: {error}.", next_step)

    return engine
