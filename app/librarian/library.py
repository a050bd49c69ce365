"""The handle that every use case takes."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

from bookwheel.shelves.database import Database
from bookwheel.shelves.home import Home
from bookwheel.shelves.project.place import Project, locate

if TYPE_CHECKING:
    from bookwheel.index.store import TextIndex

Value = TypeVar("Value")


class Library:
    def __init__(self, home: Home) -> None:
        home.create()
        self.home = home
        self.db = Database(home)
        self._derived: dict[object, tuple[object, Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.db.close()

    def project(self, folder: str = ".") -> Project:
        return locate(str(self.home.root), folder)

    def project_at(self, root: str) -> Project:
        return Project.at(str(self.home.root), root)

    def derived(self, compute: Callable[["Library"], Value], state: object = None) -> Value:
        """`compute(self)`, kept until `state` differs or, without one, until any process next commits."""
        version = self.db.version() if state is None else state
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
