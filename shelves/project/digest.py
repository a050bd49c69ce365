"""Copies of the few records that the session hook shows, which it can read without loading the ORM."""

import json
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from bookwheel.shelves.files import append_line, read_lines, replace_text
from bookwheel.shelves.project.place import Project, load_json

_NOTEBOOK, _TITLES, _SESSIONS = "notebook.json", "titles.json", "sessions.log"


class Row(NamedTuple):
    topic: str
    outcome: str
    books: list[str]
    expires: str | None
    """In UTC, as ISO 8601."""


class Titles(NamedTuple):
    books: dict[str, str]
    manuals: list[str]


def save_notebook(project: Project, rows: Iterable[Row]) -> None:
    project.save(_NOTEBOOK, [row._asdict() for row in rows])


def load_notebook(project: Project) -> list[Row]:
    """The rows that have not expired, the newest first."""
    now = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime())
    rows = (Row(**stored) for stored in project.load(_NOTEBOOK) or ())
    return [row for row in rows if row.expires is None or row.expires > now]


def save_titles(home: str, titles: Titles) -> None:
    replace_text(os.path.join(home, _TITLES), json.dumps(titles._asdict()))


def load_titles(home: str) -> Titles:
    return Titles(**(load_json(os.path.join(home, _TITLES)) or {"books": {}, "manuals": []}))


def count_session(project: Project) -> None:
    append_line(project.path(_SESSIONS), time.strftime("%Y-%m-%d"))


def sessions(project: Project) -> int:
    return len(read_lines(project.path(_SESSIONS)))
