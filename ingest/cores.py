"""Sharing one large book's files among the cores, from inside the worker that reads it."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from bookwheel.ingest.document import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_BYTES_FOR_A_CORE = 1_000_000
_MOST_CORES = 8
_BATCHES_FOR_A_CORE = 24

_work: Callable[[int], Any]
"""In a helper, what it does for the item at a place."""


def map_on_cores(
    function: Callable[[Item], Result], items: Sequence[Item], size: Callable[[Item], int], progress: Progress
) -> list[Result]:
    """`function` of each item, in order. It must change nothing that the caller needs, and use no file that is open.

    Helpers are forked, so they start at once with all that the caller has. Only Linux forks safely. Elsewhere, or if
    a helper cannot start or is killed, one core does it all.
    """

    def gathered(results: Iterable[Result]) -> list[Result]:
        done = []
        for result in results:
            done.append(result)
            progress(len(done) / len(items))
        return done

    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if (cores := min(cores, _MOST_CORES, len(items), sum(map(size, items)) // _BYTES_FOR_A_CORE)) > 1:
        with (
            suppress(OSError, NotImplementedError, BrokenExecutor),
            _helpers(cores, lambda at: function(items[at])) as pool,
        ):
            batch = len(items) // (cores * _BATCHES_FOR_A_CORE) + 1
            return gathered(pool.map(_do, range(len(items)), chunksize=batch))
    return gathered(map(function, items))


def end_with_parent() -> None:
    """Have this process end as soon as the one that started it does, however that ends."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _helpers(count: int, work: Callable[[int], Any]) -> ProcessPoolExecutor:
    # A daemon may start no process, lest it leave orphans. These end with it.
    multiprocessing.current_process().daemon = False
    return ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _take_up, (work,))


def _take_up(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    end_with_parent()


def _do(place: int) -> Any:
    return _work(place)
