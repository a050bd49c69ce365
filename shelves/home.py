"""Where a library keeps its files."""

import os
import shutil
from pathlib import Path

from platformdirs import user_data_path

from bookwheel.shelves.errors import BookwheelError

_RESERVE_BYTES = 256 * 1024


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self.database = self.root / "library.db"
        self.originals = self.root / "originals"
        self.indexes = self.root / "index"
        self.inbox = self.root / "inbox"
        self.runners = self.root / "runners"
        self.backups = self.root / "backups"
        self.projects = self.root / "projects"

    @classmethod
    def of_user(cls) -> "Home":
        return cls(Path(os.environ.get("BOOKWHEEL_HOME") or user_data_path("bookwheel", appauthor=False)))

    def create(self) -> None:
        if self.root.is_file():
            raise BookwheelError(f"The library's place, {self.root}, is a file.", "Set BOOKWHEEL_HOME to a folder.")
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        for folder in (self.originals, self.indexes, self.inbox, self.runners, self.projects):
            folder.mkdir(0o700, exist_ok=True)
        self._keep_reserve()

    def _keep_reserve(self) -> None:
        """SQLite needs a little room even to read, so some is held back, and given up when the disk is full."""
        reserve, free = self.root / "reserve", shutil.disk_usage(self.root).free
        if free < _RESERVE_BYTES:
            reserve.unlink(missing_ok=True)
        elif free > 16 * _RESERVE_BYTES and not reserve.exists():
            reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # Zeros would take no room on a disk that compresses.
