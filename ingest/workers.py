"""Worker processes that can be killed one at a time: PDFium is not thread-safe, and a file can hang or crash it."""

import importlib
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, NamedTuple, Self, TypeVar

from bookwheel.ingest.cores import end_with_parent
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError, BugError, explain

Key = TypeVar("Key", bound=Hashable)
_REPORT_SECONDS = 0.25


class Task(NamedTuple):
    function: Callable[..., object]
    """Called with the arguments and then a `Progress`."""
    arguments: tuple[object, ...]
    seconds: float


class Advance(NamedTuple):
    share: float


@dataclass
class _Worker:
    process: Any
    pipe: Connection
    deadline: float = 0.0

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers(Generic[Key]):
    def __init__(self, size: int | None = None) -> None:
        self.size = size or os.cpu_count() or 1
        self._idle: list[_Worker] = []
        self._busy: dict[Key, _Worker] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        for worker in [*self._idle, *self._busy.values()]:
            worker.stop()

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self.size

    def warm_up(self, count: int, modules: Sequence[str]) -> None:
        """Start workers ahead of their tasks, so that they load these modules while the caller loads its own."""
        while len(self._idle) + len(self._busy) < min(count, self.size):
            self._idle.append(_start(modules))

    def submit(self, key: Key, task: Task) -> None:
        worker = self._idle.pop() if self._idle else _start()
        worker.deadline = time.monotonic() + task.seconds
        self._busy[key] = worker
        with suppress(OSError):  # A worker that has died is reported by `events`.
            worker.pipe.send((task.function, task.arguments))

    def cancel(self, key: Key) -> None:
        if worker := self._busy.pop(key, None):
            worker.stop()

    def events(self, timeout: float) -> list[tuple[Key, object]]:
        """What has happened to the tasks: an `Advance`, a result, or a `BookwheelError`."""
        ready = wait([worker.pipe for worker in self._busy.values()], timeout)
        happened: list[tuple[Key, object]] = []
        for key, worker in list(self._busy.items()):
            message = _receive(worker) if worker.pipe in ready else None
            if message is not None and not isinstance(message, Advance):
                del self._busy[key]
                if worker.process.is_alive():
                    self._idle.append(worker)
            elif time.monotonic() > worker.deadline:
                self.cancel(key)
                message = BookwheelError("Reading the file timed out.", "Retry, or replace it with another edition.")
            if message is not None:
                happened.append((key, message))
        return happened

    def run_all(self, tasks: Mapping[Key, Task]) -> dict[Key, object]:
        """Each task's result or error."""
        waiting, outcomes = list(tasks), {}
        while waiting or self._busy:
            while waiting and self.has_room:
                self.submit(key := waiting.pop(), tasks[key])
            outcomes.update({key: message for key, message in self.events(1) if not isinstance(message, Advance)})
        return outcomes


def _receive(worker: _Worker) -> object:
    try:
        return worker.pipe.recv()
    except (EOFError, OSError):
        worker.stop()
        return BookwheelError(
            f"The reader crashed on this file, with status {worker.process.exitcode}.",
            "The file may be damaged, or need more memory than a reader is given. Retry, or try another edition.",
        )


def _start(modules: Sequence[str] = ()) -> _Worker:
    # Otherwise a random.py in the user's working folder would be imported in place of Python's.
    os.environ["PYTHONSAFEPATH"] = "1"
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, modules), daemon=True)
    with _interrupts_held():
        process.start()
    theirs.close()
    return _Worker(process, ours)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the mask, so Ctrl-C cannot draw a traceback from it while Python is still starting."""
    with ExitStack() as restore:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # Its first start lifts the mask.
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _serve(pipe: Connection, modules: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    _cap_memory()
    for module in modules:
        importlib.import_module(module)
    last_report = 0.0

    def progress(share: float) -> None:
        nonlocal last_report
        if (now := time.monotonic()) - last_report > _REPORT_SECONDS:
            last_report = now
            pipe.send(Advance(share))

    with suppress(EOFError, OSError):
        while True:
            function, arguments = pipe.recv()
            last_report = time.monotonic()
            pipe.send(_outcome(function, *arguments, progress))


def _outcome(function: Callable[..., object], *arguments: object) -> object:
    try:
        return function(*arguments)
    except MemoryError:
        return BookwheelError("The file is too large to read in memory.", "Use a smaller edition.")
    except Exception as error:
        if isinstance(problem := explain(error), BugError):
            problem.trace = traceback.format_exc()
        return problem


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # The user's own cap is lower, or the system has none.
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_BYTES, limits.WORKER_BYTES))
