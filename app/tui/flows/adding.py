"""Adding files, and starting other jobs."""

import os
from collections.abc import Callable, Sequence

from textual.dom import DOMNode

from bookwheel.app.librarian.imports import background, queue
from bookwheel.app.librarian.library import Library
from bookwheel.app.tui.dialogs.picker import Picked, Picker
from bookwheel.app.tui.messages import Destination, Remark
from bookwheel.app.tui.work import act
from bookwheel.ingest.sources import is_url
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import counted


def add(node: DOMNode, library: Library, sources: Sequence[str]) -> None:
    act(node, lambda: _add(library, Picked(list(sources))))


def pick_and_add(node: DOMNode, library: Library) -> None:
    Picker("Add books", has_options=True).act(node, lambda picked: _add(library, picked))


def pick_file(node: DOMNode, library: Library, heading: str, enqueue: Callable[[list[str]], list[int]]) -> None:
    """For a file that must be a certain book."""
    Picker(heading).act(
        node, lambda picked: started(library, enqueue(_existing(picked.sources)), "Checking that it is this book.")
    )


def run_jobs(node: DOMNode, library: Library, enqueue: Callable[[], Sequence[int]], said: str) -> None:
    act(node, lambda: started(library, enqueue(), said))


def started(library: Library, jobs: Sequence[int], said: str) -> Remark:
    if jobs:
        background.start(library)
    return Remark(said, Destination("imports", str(jobs[0])) if jobs else None)


def _add(library: Library, picked: Picked) -> Remark:
    left_out: list[str] = []
    request = queue.Request(is_manual=picked.is_manual, as_book=picked.as_book, name=picked.title or None)
    jobs = queue.add(library, _existing(picked.sources), request, left_out.append)
    return started(library, jobs, " ".join([f"Adding {counted(len(jobs), 'file')}.", *left_out]))


def _existing(sources: list[str]) -> list[str]:
    """A mistyped path is better mended where it was typed than found among the failed imports."""
    for source in sources:
        if not is_url(source) and not os.path.exists(os.path.expanduser(source)):
            raise BookwheelError(f"There is no file or folder at {source}.", "Check the path.")
    return sources
