"""A keyword index of a memory folder, which follows edits and remembers what each file said before them."""

import os
import re
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from bookwheel.index.memory.terms import keywords
from bookwheel.shelves import limits
from bookwheel.shelves.files import owner_only, stamp
from bookwheel.shelves.text import decode

_INDEX_NAME = "memory.md"
_FILE_MENTIONED = r"(?i)(?<=\])\(<?([^)>]+\.(?:md|txt|markdown))[^)]*\)?|([\w./-]+\.(?:md|txt|markdown))\b"
_VERSION = 3
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, name, stamp, summary, since, until, heading, stems, body);
CREATE INDEX IF NOT EXISTS current ON files (until, name, stamp, summary);
CREATE TABLE IF NOT EXISTS postings (stem, file, PRIMARY KEY (stem, file)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS state (signature, size);
UPDATE files SET stamp = '' WHERE until IS NULL;
UPDATE state SET signature = 0;
PRAGMA user_version = {_VERSION};
"""
"""Run on an older index, it has each file read again, and keeps their earlier versions."""


class MemoryFile(NamedTuple):
    name: str
    summary: str
    """Its line in MEMORY.md."""
    body: str


class Stems(NamedTuple):
    """A file's keywords in order, with a space on both sides of each."""

    name: str
    title: str
    """Those of its name, and of the link to it in MEMORY.md."""
    heading: str
    """Those of its name, and of its whole line there."""
    all: str


class MemoryIndex:
    def __init__(self, path: str = ":memory:") -> None:
        if path != ":memory:" and not os.path.exists(path):
            os.close(owner_only(path, os.O_CREAT | os.O_WRONLY))
        self._db = sqlite3.connect(path, timeout=0.05, isolation_level=None)
        self._db.execute("PRAGMA synchronous = OFF")
        if self._db.execute("PRAGMA user_version").fetchone()[0] < _VERSION:
            self._db.executescript(_SCHEMA)

    @classmethod
    def of(cls, files: Iterable[MemoryFile]) -> "MemoryIndex":
        index = cls()
        for file in files:
            index._add(file, "")
        index._set_state(0)
        return index

    def close(self) -> None:
        self._db.close()

    @property
    def size(self) -> int:
        return int((self._db.execute("SELECT size FROM state").fetchone() or [0])[0])

    def files_with(self, stem: str, most: int) -> list[int]:
        return [row[0] for row in self._db.execute("SELECT file FROM postings WHERE stem = ? LIMIT ?", (stem, most))]

    def stems(self, file: int) -> Stems:
        query = "SELECT name, heading, stems FROM files WHERE id = ?"
        name, heading, stems = self._db.execute(query, (file,)).fetchone()
        return Stems(name, heading.partition("\n")[0], heading, stems)

    def as_it_was(self, moment: float) -> list[MemoryFile]:
        query = (
            "SELECT name, summary, body FROM files WHERE since <= ?1 AND (until IS NULL OR until > ?1) ORDER BY name"
        )
        return [MemoryFile(*row) for row in self._db.execute(query, (moment,))]

    def forget_before(self, moment: float) -> None:
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute("DELETE FROM files WHERE until < ?", (moment,))

    def refresh(self, folder: str, seconds: float) -> None:
        """Read what has changed. What time or another session's lock leaves undone waits for the next call."""
        stamps = dict(_scan(folder))
        signature = zlib.crc32("\n".join([folder, *stamps, *stamps.values()]).encode(errors="replace"))
        if self._db.execute("SELECT signature FROM state").fetchone() == (signature,):
            return
        with suppress(sqlite3.OperationalError), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            is_done = self._update(folder, stamps, time.monotonic() + seconds)
            self._set_state(signature if is_done else 0)

    def _update(self, folder: str, stamps: dict[str, str], deadline: float) -> bool:
        index_name = next((name for name in stamps if name.lower() == _INDEX_NAME), None)
        summaries = _summaries(_text(folder, index_name)) if index_name else {}
        wanted = {
            name: (state, summaries.get(os.path.basename(name).lower(), ""))
            for name, state in stamps.items()
            if name != index_name
        }
        rows = self._db.execute("SELECT name, stamp, summary, id FROM files WHERE until IS NULL").fetchall()
        known = {name: (file, (state, summary)) for name, state, summary, file in rows}
        for name in known.keys() - wanted.keys():
            self._retire(known[name][0])
        changed = [name for name in wanted if name not in known or known[name][1] != wanted[name]]
        for name in sorted(changed, key=stamps.__getitem__, reverse=True):
            if time.monotonic() > deadline:
                return False
            if name in known:
                self._retire(known[name][0])
            self._add(MemoryFile(name, wanted[name][1], _text(folder, name)), stamps[name])
        return True

    def _add(self, file: MemoryFile, state: str) -> None:
        link, _, rest = file.summary.partition("]") if "]" in file.summary else ("", "", file.summary)
        heading = f"{_spaced_stems(f'{os.path.splitext(file.name)[0]} {link}')}\n{_spaced_stems(rest)}"
        stems = heading + _spaced_stems(file.body)
        row = (file.name, state, file.summary, time.time(), heading, stems, file.body)
        number = self._db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, NULL, ?, ?, ?)", row).lastrowid
        self._db.executemany("INSERT INTO postings VALUES (?, ?)", ((stem, number) for stem in set(stems.split())))

    def _retire(self, file: int) -> None:
        postings = ((stem, file) for stem in set(self.stems(file).all.split()))
        self._db.executemany("DELETE FROM postings WHERE stem = ? AND file = ?", postings)
        self._db.execute("UPDATE files SET until = ?, heading = '', stems = '' WHERE id = ?", (time.time(), file))

    def _set_state(self, signature: int) -> None:
        self._db.execute("DELETE FROM state")
        self._db.execute("INSERT INTO state SELECT ?, count(*) FROM files WHERE until IS NULL", (signature,))


def _spaced_stems(text: str) -> str:
    return f" {' '.join(keyword.stem for keyword in keywords(text))} "


def _scan(folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each memory file's path below the folder, and its stamp."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if name[0] == "." or not name.isprintable():
                continue
            if name.lower().endswith((".md", ".txt", ".markdown")):
                try:
                    if entry.is_file():
                        yield prefix + name, stamp(entry.stat())
                except OSError:
                    continue
            elif prefix.count("/") < 2 and entry.is_dir(follow_symlinks=False):
                yield from _scan(entry.path, f"{prefix}{name}/")


def _text(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return decode(file.read(limits.MEMORY_FILE_BYTES)).encode(errors="replace").decode()
    except OSError:
        return ""


def _summaries(index: str) -> dict[str, str]:
    """By the name of the file that each line links to or mentions, the rest of the line."""
    summaries = {}
    for line in index.splitlines():
        line = line[:1000].replace("%20", " ")
        if found := re.search(_FILE_MENTIONED, line):
            summaries[os.path.basename(found[1] or found[2]).lower()] = " ".join(line.replace(found[0], " ", 1).split())
    return summaries
