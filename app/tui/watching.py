"""The part of the app that notices what other processes do, and keeps the person told."""

import time
from collections.abc import Callable

from textual import events
from textual.app import App
from textual.reactive import var
from textual.timer import Timer

from bookwheel.app.librarian.imports import queue
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.upkeep import resuming, routine
from bookwheel.app.tui.messages import Remark, Said
from bookwheel.app.tui.news import News, NewsWatch, Progress
from bookwheel.app.tui.work import attempt

KEYS_FIRST_SECONDS = 0.25
"""For this long after a key, nothing is redrawn but what the key has changed."""
_POLL_SECONDS, _BUSY_POLL_SECONDS, _LONGEST_WAIT_SECONDS, _UPKEEP_SECONDS = 0.2, 0.8, 3.0, 2.0
_REMARK_SECONDS, _LASTING_REMARK_SECONDS = 8, 30


class WatchingApp(App[None]):
    remark = var[Remark | None](None)
    progress = var[Progress | None](None)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        self._watch = NewsWatch(library)
        self._state = self._watch.state()
        self._key_at = self._looked_at = 0.0
        self._expiry: Timer | None = None

    def show_changes(self, wait: Callable[[], None], *, has_activity: bool) -> None:
        raise NotImplementedError

    def show_news(self, news: News) -> None:
        raise NotImplementedError

    async def prepare(self) -> None:
        """Called whenever there is nothing else to do."""

    def start_watching(self) -> None:
        self._look(lambda: None)
        self.set_interval(_POLL_SECONDS, self._poll)
        self.set_interval(_UPKEEP_SECONDS, self._keep_up)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._key_at = time.monotonic()
        await super().on_event(event)

    def on_said(self, event: Said) -> None:
        self.remark = event.remark if event.remark.text else None

    def watch_remark(self, remark: Remark | None) -> None:
        if self._expiry:
            self._expiry.stop()
        if remark:
            is_lasting = remark.to or remark.is_problem or remark.text.endswith("…")
            seconds = _LASTING_REMARK_SECONDS if is_lasting else _REMARK_SECONDS
            self._expiry = self.set_timer(seconds, lambda: setattr(self, "remark", None))

    def on_changed(self) -> None:
        self._catch_up(lambda: None)

    def _poll(self) -> None:
        if self._has_to_wait() or self._is_running("load"):
            return
        is_due = self.progress is None or time.monotonic() - self._looked_at >= _BUSY_POLL_SECONDS
        if is_due and self._watch.state() != self._state:
            self._catch_up(self._wait_for_keys)
        elif is_due and self.progress:  # Embedding writes no records.
            self._look(self._wait_for_keys)
        else:
            self.call_later(self.prepare)

    def _catch_up(self, wait: Callable[[], None]) -> None:
        before, self._state = self._state, self._watch.state()
        self.show_changes(wait, has_activity=before[1] != self._state[1])
        self._look(wait)

    def _look(self, wait: Callable[[], None]) -> None:
        def look() -> News:
            news = self._watch.look()
            wait()
            return news

        self._looked_at = time.monotonic()
        attempt(self, look, self._tell)

    def _tell(self, news: News) -> None:
        self.remark, self.progress = news.remark or self.remark, news.progress
        self.show_news(news)

    def _has_to_wait(self) -> bool:
        now = time.monotonic()
        return now - self._key_at < KEYS_FIRST_SECONDS and now - self._looked_at < _LONGEST_WAIT_SECONDS

    def _wait_for_keys(self) -> None:
        while self._has_to_wait():
            time.sleep(KEYS_FIRST_SECONDS / 5)

    def _keep_up(self) -> None:
        def keep_up() -> None:
            queue.add_inbox(self.library)
            routine.tend(self.library)
            resuming.start_waiting_work(self.library)

        if not (self._is_running("upkeep") or self._has_to_wait()):
            attempt(self, keep_up, latest="upkeep")

    def _is_running(self, group: str) -> bool:
        return any(worker.group == group and not worker.is_finished for worker in self.workers)
