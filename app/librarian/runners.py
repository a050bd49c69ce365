"""Who is running jobs. A runner's lease is a lock on a file, so it ends the instant that its process does."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from bookwheel.app.librarian.library import Library


@contextmanager
def lease(library: Library) -> Iterator[str]:
    """Yields the name to put on claimed jobs."""
    name = os.urandom(8).hex()
    path = library.home.runners / f"{name}.lock"
    with FileLock(path):
        yield name
    path.unlink(missing_ok=True)


def alive(library: Library) -> set[str]:
    names = set()
    for path in library.home.runners.glob("*.lock"):
        try:
            with FileLock(path, timeout=0), suppress(OSError):
                if time.time() - path.stat().st_mtime > 60:  # A younger file may be about to be locked.
                    path.unlink()
        except Timeout:
            names.add(path.stem)
    return names


def any_alive(library: Library) -> bool:
    return bool(alive(library))


def start_in_background(library: Library) -> None:
    """Run every unclaimed job in a process that outlives this one, and ends when they do."""
    process = subprocess.Popen(
        [sys.executable, "-I", "-m", "bookwheel.app.librarian.background", str(library.home.root)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,  # Not a new session: Linux shares time between sessions evenly, however nice they are.
    )
    threading.Thread(target=process.wait, daemon=True).start()
