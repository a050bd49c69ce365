"""Keeping the vectors up with the records, in a process of its own that ends when nothing is left to do."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from bookwheel.app.librarian import processes
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.meaning import choice, portions
from bookwheel.app.librarian.meaning.choice import Choice
from bookwheel.app.librarian.meaning.portions import Plan
from bookwheel.index.meaning import model
from bookwheel.index.meaning.store import Leftovers, Passage, in_bytes
from bookwheel.index.packed.batch import Array
from bookwheel.shelves.errors import BookwheelError, explain
from bookwheel.shelves.files import read_lines, replace_text
from bookwheel.shelves.text import fingerprint

_MOST_THREADS = 4
_SECONDS_TO_START, _SECONDS_AFTER_FAILURE = 15, 600


def missing(library: Library, chosen: Choice) -> Plan:
    made = choice.vectors(library, chosen).names()
    return {name: portion for name, portion in portions.wanted(library).items() if name not in made}


def keep_up(library: Library) -> bool:
    """Start the process if there is work and it is not running, and say whether that was so. Never waits."""
    if (chosen := choice.current(library)) is None:
        return False
    made, wanted = choice.vectors(library, chosen).names(), portions.wanted(library).keys()
    if made == wanted or _is_running(library):
        return False
    if not (work := sorted(wanted - made)):
        sweep(library)
        return False
    if _was_just_tried(library, attempt := fingerprint(" ".join(work))) or not model.is_installed():
        return False
    replace_text(_attempt(library), f"{attempt}\n")
    processes.start(library, "embed")
    return True


def run(library: Library) -> None:
    """Make all that is missing, unless another process is doing so. A failure is kept for `failure`, and raised."""
    # What comes just before the lock is let go starts no process, so it is looked for again afterwards.
    while (chosen := choice.current(library)) and missing(library, chosen):
        try:
            with FileLock(_lock(library), timeout=1):
                _catch_up(library, chosen)
        except Timeout:
            return
        except Exception as error:
            with suppress(OSError):
                _failure(library).write_text(f"{explain(error)}\n", encoding="utf-8", errors="replace")
            raise


def failure(library: Library) -> str | None:
    """Why the last attempt stopped, with the next step."""
    try:
        model.require_extra()
    except BookwheelError as error:
        return str(error)
    return " ".join(read_lines(str(_failure(library)))) or None


def forget_attempts(library: Library) -> None:
    for path in (_attempt(library), _failure(library)):
        path.unlink(missing_ok=True)


def sweep(library: Library) -> None:
    """Delete every vector that is not of an owned book or a listing, with meaning on or off. None can come back."""
    with _changing(library):
        chosen = choice.last(library)
        store = choice.vectors(library, chosen) if chosen else None
        for folder in library.home.indexes.glob("vectors-*"):
            if store and folder == store.folder:
                store.keep_only(portions.wanted(library))
            else:
                shutil.rmtree(folder)


def _catch_up(library: Library, chosen: Choice) -> None:
    store, loaded = choice.vectors(library, chosen), choice.model(library, chosen)
    leftovers, spare = Leftovers(store, ()), frozenset[str]()
    width = len(loaded.passage(""))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        while choice.current(library) == chosen and (work := missing(library, chosen)):
            if (unwanted := store.names().difference(portions.wanted(library))) != spare:
                leftovers, spare = Leftovers(store, unwanted), unwanted
            name, portion = next(iter(work.items()))
            passages = portions.passages(library, portion)
            vectors = np.array([*threads.map(partial(_vector, loaded, leftovers), passages)], np.int8)
            with _changing(library):  # A book that has been purged meanwhile must not get its vectors back.
                if name in portions.wanted(library) and choice.last(library) is not None:
                    store.write(name, passages, vectors.reshape(-1, width))
            _failure(library).unlink(missing_ok=True)
    forget_attempts(library)
    sweep(library)


def _vector(loaded: model.Model, leftovers: Leftovers, passage: Passage) -> Array:
    return in_bytes(loaded.passage(passage.text)) if (kept := leftovers.vector(passage)) is None else kept


def _is_running(library: Library) -> bool:
    try:
        with FileLock(_lock(library), timeout=0):
            return False
    except Timeout:
        return True


def _was_just_tried(library: Library, attempt: str) -> bool:
    """A process takes a moment to start, and one that failed would fail again."""
    if read_lines(str(_attempt(library))) != [attempt]:
        return False
    pause = _SECONDS_AFTER_FAILURE if _failure(library).exists() else _SECONDS_TO_START
    return abs(time.time() - _attempt(library).stat().st_mtime) < pause


def _changing(library: Library) -> FileLock:
    return FileLock(library.home.indexes / "vectors.lock")


def _lock(library: Library) -> Path:
    return library.home.root / "embedding.lock"


def _attempt(library: Library) -> Path:
    return choice.folder(library) / "attempt"


def _failure(library: Library) -> Path:
    return choice.folder(library) / "failure"
