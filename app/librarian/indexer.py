"""Indexing during an import: in batches, on a thread, so that no worker waits for it."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from bookwheel.app.librarian import indexing
from bookwheel.app.librarian.library import Library
from bookwheel.index.packed.batch import Batch
from bookwheel.index.store import SEGMENT_WORDS

_SECONDS_UNSEARCHABLE = 5.0


class Indexer:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[None] | None = None
        self._ready: dict[int, Batch] = {}
        self._flushed = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self._thread.shutdown()

    def take(self, revision: int, words: Batch, *, is_ending: bool) -> None:
        """Near the end of an import, the batch so far is indexed while the workers still have something to do."""
        self._ready[revision] = words
        if sum(len(batch.wording.stream) for batch in self._ready.values()) > SEGMENT_WORDS / (8 if is_ending else 1):
            self.flush()

    def flush_if_due(self) -> None:
        if self._ready and time.monotonic() - self._flushed > _SECONDS_UNSEARCHABLE:
            self.flush()

    def flush(self) -> None:
        self._await()
        self._running = self._thread.submit(indexing.add_pages, self._library, self._ready)
        self._ready, self._flushed = {}, time.monotonic()

    def finish(self) -> None:
        """Also takes in whatever an earlier, killed import left unindexed."""
        self.flush()
        self._await()
        indexing.catch_up_pages(self._library)

    def _await(self) -> None:
        if self._running:
            self._running.result()
