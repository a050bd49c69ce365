"""Where a library keeps its files."""

import os
from pathlib import Path

from platformdirs import user_data_path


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
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        for folder in (self.originals, self.indexes, self.inbox, self.runners, self.projects):
            folder.mkdir(0o700, exist_ok=True)
