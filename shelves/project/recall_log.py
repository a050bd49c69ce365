"""What the prompt hook has decided, and what each session has seen. Only ever appended to, so it needs no locks."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from bookwheel.shelves import limits
from bookwheel.shelves.files import append_line, read_lines
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.text import fingerprint

CACHE, SETTING = "memory.db", "recall-setting.json"
_LOG, _OLDER_LOG, _LABELS = "recall.jsonl", "recall.jsonl.1", "recall-labels.jsonl"
_SESSION_SECONDS = 30 * 86400


class Decision(NamedTuple):
    id: str
    at: float
    session: str
    """Changes with each compaction."""
    position: int
    regime: str
    """Eager, conservative, or skipped for text that no person typed."""
    prompt: str
    scores: list[tuple[str, float, list[str]]]
    named: str | None
    known: list[str]
    """The files that the session had been shown or had read."""
    also_named: str | None = None


def log(project: Project, decision: Decision) -> None:
    append_line(project.path(_LOG), json.dumps(decision._asdict()), limits.RECALL_LOG_BYTES)


def decisions(project: Project) -> list[Decision]:
    """The oldest first."""
    return [Decision(**record) for record in _records(project, _OLDER_LOG, _LOG)]


def oldest_moment(project: Project) -> float:
    """Of the decisions that are still logged."""
    return next((float(record["at"]) for record in _records(project, _OLDER_LOG, _LOG)), time.time())


def label(project: Project, decision: str, needs: list[str]) -> None:
    append_line(project.path(_LABELS), json.dumps([decision, needs]))


def labels(project: Project) -> dict[str, list[str]]:
    """By its id, the files that a decision was last said to need."""
    return dict(_records(project, _LABELS))


def clear(project: Project) -> None:
    for name in (_LOG, _OLDER_LOG, _LABELS):
        with suppress(FileNotFoundError):
            os.remove(project.path(name))


def _records(project: Project, *names: str) -> Iterator[Any]:
    """A line that a kill or a full disk cut short is passed over."""
    for name in names:
        with suppress(FileNotFoundError), open(project.path(name), "rb") as file:
            for line in file:
                with suppress(ValueError):
                    yield json.loads(line)


class Session:
    """One conversation since its last compaction."""

    def __init__(self, project: Project, client_id: str) -> None:
        os.makedirs(project.path("sessions"), 0o700, exist_ok=True)
        self.id = fingerprint(client_id)
        self._path = project.path("sessions", self.id)
        self.prompts, self.transcript_offset = 0, 0
        self.named: list[str] = []
        for line in read_lines(self._path):
            self._apply(line)

    def count_prompt(self) -> None:
        self._record("prompt")

    def name(self, file: str) -> None:
        self._record(f"named {file}")

    def start_afresh(self, transcript_offset: int) -> None:
        self._record(f"afresh {transcript_offset}")

    def _record(self, line: str) -> None:
        append_line(self._path, line)
        self._apply(line)

    def _apply(self, line: str) -> None:
        kind, _, value = line.partition(" ")
        if kind == "prompt":
            self.prompts += 1
        elif kind == "named":
            self.named.append(value)
        elif kind == "afresh" and value.isdecimal():
            self.id, self.prompts, self.named, self.transcript_offset = fingerprint(self.id), 0, [], int(value)


def forget_old_sessions(project: Project) -> None:
    with suppress(OSError), os.scandir(project.path("sessions")) as entries:
        for entry in entries:
            if entry.stat().st_mtime < time.time() - _SESSION_SECONDS:
                os.remove(entry.path)
