"""What one `bookwheel add` costs, with its workers."""

import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import psutil

from bookwheel.app.librarian.books import holdings
from tests.doing import BOOKWHEEL

_LOOK_SECONDS = 0.1


class Cost(NamedTuple):
    books: int
    pages: int
    seconds: float
    cpu_seconds: float
    runner_megabytes: float
    worker_megabytes: float
    """The largest that any one worker was seen to be."""


def add(user, *sources):
    """A book that is refused is left out. So is OCR, since a few scans would outweigh all the rest."""
    before, used, peaks = _page_counts(user), Counter(), Counter()
    start = time.perf_counter()
    with (
        tempfile.TemporaryFile() as said,
        user.start(BOOKWHEEL, "add", "--no-ocr", *sources, stdout=said, stderr=subprocess.STDOUT) as runner,
    ):
        while runner.poll() is None:
            _look_at(runner.pid, used, peaks)
            with suppress(subprocess.TimeoutExpired):
                runner.wait(_LOOK_SECONDS)
        taken = time.perf_counter() - start
        said.seek(0)
        added = [pages for book, pages in _page_counts(user).items() if book not in before]
        assert added, said.read()
    runner_peak = peaks.pop(runner.pid)
    return Cost(len(added), sum(added), taken, used.total(), runner_peak, max(peaks.values(), default=0))


def _look_at(pid, used, peaks):
    with suppress(psutil.Error):
        runner = psutil.Process(pid)
        for process in (runner, *runner.children(recursive=True)):
            times = process.cpu_times()
            used[process.pid] = times.user + times.system
            peaks[process.pid] = max(peaks[process.pid], process.memory_info().rss / 2**20)


def _page_counts(user):
    with user.library() as library:
        return {name: book.pages for name, book in holdings.owned(library).items()}
