"""The handle that every use case takes."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

from bookwheel.shelves.glance import SCHEMA_VERSION, Glance
from bookwheel.shelves.home import Home
from bookwheel.shelves.project.place import Project, locate

if TYPE_CHECKING:
    from bookwheel.index.store import TextIndex
    from bookwheel.shelves.database import Database

Value = TypeVar("Value")


class Library:
    def __init__(self, home: Home) -> None:
        home.create()
        self.home = home
        self.glance = Glance(home)
        self._derived: dict[object, tuple[object, Any]] = {}
        if self.glance.schema_version() != SCHEMA_VERSION:
            self.db.bring_up_to_date(self.glance.schema_version)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        if "db" in vars(self):
            self.db.close()
        self.glance.close()

    @cached_property
    def db(self) -> "Database":
        from bookwheel.shelves.database import Database

        return Database(self.home)

    def project(self, folder: str = ".") -> Project:
        return locate(str(self.home.root), folder)

    def project_at(self, root: str) -> Project:
        return Project.at(str(self.home.root), root)

    def derived(self, compute: Callable[["Library"], Value], state: object = None) -> Value:
        """`compute(self)`, kept until `state` differs or, without one, until any process next commits."""
        version = self.glance.version() if state is None else state
        if (kept := self._derived.get(compute)) is None or kept[0] != version:
            kept = self._derived[compute] = (version, compute(self))
        value: Value = kept[1]
        return value

    @cached_property
    def page_index(self) -> "TextIndex":
        return self._index("pages")

    @cached_property
    def listing_index(self) -> "TextIndex":
        return self._index("listings")

    def _index(self, name: str) -> "TextIndex":
        from bookwheel.index.store import TextIndex  # NumPy and Whoosh, which most commands never need.

        return TextIndex(self.home.indexes, name)
