"""The handle that every use case takes."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from sqlalchemy.orm import Session

from bookwheel.shelves import hook_copies, log, schema
from bookwheel.shelves.database import Database
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from bookwheel.shelves.project.location import Project, locate

Value = TypeVar("Value")

HIDDEN = {"hidden": True}
"""Field metadata for what the use cases pass among themselves, and no interface prints."""


class Library:
    def __init__(self, home: Home, *, may_start_over: bool = False) -> None:
        """With `may_start_over`, a database that has been lost is made anew and empty."""
        self.home = home
        self._derived: dict[object, tuple[object, Any]] = {}
        self._reopening = threading.Lock()
        self._open(may_start_over=may_start_over)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @property
    def db(self) -> Database:
        """The database that is at the library's path now, which a long-lived process may find replaced."""
        if self._file_now() != self._file:
            with self._reopening:
                if self._file_now() != self._file:
                    self._db.close()
                    self._open()
        return self._db

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction. Once it commits, the hook's copies of what it changed are written anew."""
        with self.db.write() as session:
            yield session
        if hook_copies.are_due(session):
            try:
                with self.db.write() as later:
                    hook_copies.write_due(later, str(self.home.root), session)
            except (OSError, BookwheelError) as error:
                # The change itself stands, and the next server or doctor mends the copies.
                log.write(self.home.root, "copying records for the hook", error)

    def version(self) -> object:
        """Changes whenever any process commits."""
        return self.db.version(), self._file

    def derived(self, compute: Callable[["Library"], Value], state: object = None) -> Value:
        """`compute(self)`, kept until `state` differs or, without one, until any process next commits."""
        version = self.version() if state is None else state
        if (kept := self._derived.get(compute)) is None or kept[0] != version:
            kept = self._derived[compute] = (version, compute(self))
        value: Value = kept[1]
        return value

    def project(self, folder: str = ".") -> Project:
        return locate(str(self.home.root), folder)

    def project_at(self, root: str) -> Project:
        return Project.at(str(self.home.root), root)

    def _open(self, *, may_start_over: bool = False) -> None:
        self.home.create()
        self._db = Database(self.home.database)
        try:
            schema.bring_up_to_date(self._db, self.home, may_start_over=may_start_over)
        except BaseException:
            self._db.close()
            raise
        self._file = self._file_now()
        self._derived.clear()

    def _file_now(self) -> tuple[int, int]:
        try:
            status = os.stat(self.home.database)
        except FileNotFoundError:
            raise BookwheelError(
                f"The library at {self.home.root} has been moved or deleted while it was open.",
                "Put it back, or start Bookwheel again with BOOKWHEEL_HOME set to its new place.",
            ) from None
        return status.st_dev, status.st_ino
