"""Whether a folder of documentation has changed."""

import errno
import os
from pathlib import Path

from bookwheel.ingest import folders
from bookwheel.ingest.suffixes import PARTS
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import stamp
from bookwheel.shelves.text import fingerprint


class Watch:
    """A look costs one `stat` a file. The folder is walked again only when its names, or its ignore rules, change."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts: list[str] = []
        self._listings: dict[str, str] = {}
        """The stamp of each folder, and of its .gitignore, at the last walk."""

    def stamp(self) -> str:
        """As a file's, it ends in the size. Raises OSError if the folder cannot be read."""
        if not self._listings or any(_stamp(path) != known for path, known in self._listings.items()):
            self._walk()
        stamps = list(map(_stamp, self._parts))
        size = sum(int(each.partition(":")[2] or 0) for each in stamps)
        return f"{fingerprint(''.join(self._parts + stamps))}:{size}"

    def _walk(self) -> None:
        os.scandir(self._folder).close()
        walk = folders.Walk(self._folder)
        try:
            self._parts = [name for name in map(str, walk.files()) if name.lower().endswith(PARTS)]
        except BookwheelError as error:  # Its ignore rules cannot be read.
            raise OSError(errno.EFBIG, error.cause.rstrip(".")) from None
        listed = (str(path) for folder in walk.folders for path in (folder, folder / ".gitignore"))
        self._listings = {path: _stamp(path) for path in listed}


def _stamp(path: str) -> str:
    try:
        return stamp(os.stat(path))
    except OSError:
        return ""
