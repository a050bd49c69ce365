"""One SQLite file, shared by several processes with no daemon between them."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Engine, Executable, create_engine, event, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Session

from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.glance import BUSY_SECONDS, SCHEMA_VERSION, explained
from bookwheel.shelves.home import Home
from bookwheel.shelves.records import Record, now


class Database:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.engine = _engine(home)

    def bring_up_to_date(self, stored_version: Callable[[], str | None]) -> None:
        """Make the library, or back it up and migrate it. One from a newer Bookwheel is refused."""
        with FileLock(self._home.root / "schema.lock"):
            stored = stored_version()
            if stored is None:
                self._create()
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

    def rows(self, query: Executable) -> Sequence[Any]:
        """One query's rows, without the cost of a session."""
        with self.engine.connect() as connection:
            return connection.execute(query).all()

    def copy_to(self, path: str) -> None:
        with self.engine.connect() as source, closing(sqlite3.connect(path)) as target:
            driver: Any = source.connection.driver_connection
            driver.backup(target)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            session.connection().exec_driver_sql(begin)
            yield session

    def _create(self) -> None:
        """What the migrations add up to, without the time that Alembic takes to load."""
        self._home.database.touch(0o600)
        self.rows(text("PRAGMA journal_mode = WAL"))
        with self.write() as session:
            Record.metadata.create_all(session.connection())
            session.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
            session.execute(text("INSERT INTO alembic_version VALUES (:version)"), {"version": SCHEMA_VERSION})


def _engine(home: Home) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(home.database)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA page_size = 16384")

    @event.listens_for(engine, "handle_error")
    def explain(context: ExceptionContext) -> None:
        if problem := explained(context.original_exception, home):
            raise problem

    return engine
