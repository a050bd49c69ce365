"""Running jobs: each is fetched, then read, in worker processes, while this process alone writes the records."""

import os
import shutil
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from sqlalchemy import select, update

from bookwheel.app.librarian import leases
from bookwheel.app.librarian.books import storage
from bookwheel.app.librarian.books.indexing import Indexer
from bookwheel.app.librarian.imports import arrivals, jobs
from bookwheel.app.librarian.imports.arrivals import Recorded
from bookwheel.app.librarian.imports.jobs import JobReport
from bookwheel.app.librarian.imports.steps import FETCHING, OCR, READING, Step, Steps
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogues, following
from bookwheel.app.librarian.meaning import embedding
from bookwheel.ingest import sources
from bookwheel.ingest.document import ScanError
from bookwheel.ingest.extract import Extraction, extract
from bookwheel.ingest.identity.verdict import Judgement, Order
from bookwheel.ingest.tesseract import can_ocr
from bookwheel.ingest.workers import Advance, Task, Workers
from bookwheel.shelves import books, limits, log
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.states import UNFINISHED, JobKind, JobState, PageSource

_TICK_SECONDS = 0.25
_SHARING_SECONDS = 0.75
_HOOK_SECONDS = 5

Watcher = Callable[[float, str], None]
"""Told the share of the work that is done, and what is being worked on."""


def run(
    library: Library,
    ids: Collection[int] | None = None,
    watcher: Watcher | None = None,
    workers: Workers[int] | None = None,
) -> list[JobReport]:
    """Run these jobs, or all that are unclaimed. Returns when they have ended and their books are searchable."""
    with ExitStack() as stack:
        folder = stack.enter_context(leases.lease(library))
        indexer = stack.enter_context(Indexer(library))
        runner = _Runner(library, folder, workers or stack.enter_context(Workers()), indexer, watcher)
        runner.work(ids)
        while ids is not None and _await_others(library, ids):
            runner.work(ids)
        indexer.finish()
    following.catch_up(library)
    storage.delete_discarded(library)
    leases.remove_dead_folders(library)
    embedding.keep_up(library)
    return jobs.reports(library, sorted({*runner.claimed, *(ids or ())}))


def _await_others(library: Library, ids: Collection[int]) -> bool:
    """Whether another process has taken some of these jobs, which are then given a moment."""
    if is_waiting := any(row.id in ids for row in library.db.rows(select(Job.id).where(Job.state.in_(UNFINISHED)))):
        time.sleep(_TICK_SECONDS)
    return is_waiting


class _Runner:
    def __init__(
        self, library: Library, folder: Path, workers: Workers[int], indexer: Indexer, watcher: Watcher | None
    ) -> None:
        self._library, self._folder, self._workers, self._watcher = library, folder, workers, watcher
        self._steps = Steps()
        self.claimed: set[int] = set()
        self._indexer = indexer
        self._ticked = self._shared = self._copied = time.monotonic()
        self._has_arrivals = False

    def work(self, ids: Collection[int] | None) -> None:
        self._claim(ids)
        try:
            while self._steps:
                self._dispatch()
                for job_id, message in self._workers.events(_TICK_SECONDS):
                    if isinstance(message, Advance):
                        self._steps.active[job_id].progress = message.share
                    else:
                        self._advance(self._steps.active.pop(job_id), message)
                if time.monotonic() - self._ticked > _TICK_SECONDS:
                    self._tick()
        finally:
            self._copy_for_hook()

    def _claim(self, ids: Collection[int] | None) -> None:
        with self._library.writing() as session:
            claimed = [job for job in jobs.unclaimed(self._library, session) if ids is None or job.id in ids]
            for job in claimed:
                job.runner, job.state = self._folder.name, JobState.QUEUED
        # The largest first, so that no core is left alone with one at the end.
        for job in sorted(claimed, key=lambda job: -int((job.stamp or ":0").partition(":")[2])):
            self._enqueue(job)

    def _enqueue(self, job: Job) -> None:
        self.claimed.add(job.id)
        if job.file and (copy := self._library.home.originals / job.file).exists():
            self._steps.waiting.append(Step(job, READING, copy))
        elif job.kind == JobKind.REREAD:
            self._fail(job, BookwheelError("The library's copy of its file is gone.", "Add the file, and reread it."))
        else:
            self._steps.waiting.append(Step(job, FETCHING, self._folder / str(job.id)))

    def _dispatch(self) -> None:
        while self._workers.has_room and (step := self._steps.start_next()):
            if step.name == OCR:
                self._indexer.flush()
            self._workers.submit(step.job.id, self._task(step))

    def _task(self, step: Step) -> Task:
        job = step.job
        if step.name == FETCHING:
            step.path.mkdir(exist_ok=True)
            arguments = (job.location, catalogues.trust_for(self._library, job), step.path)
            is_ordered = job.kind == JobKind.LISTED or (job.is_checked and job.link is not None)
            return Task(partial(sources.store, may_be_page=not is_ordered), arguments, limits.DOWNLOAD_SECONDS + 60)
        order = Order(job.title, job.authors, job.isbn) if job.is_checked and job.title else None
        with_ocr = step.name == OCR
        return Task(extract, (step.path, order, with_ocr), limits.OCR_SECONDS if with_ocr else limits.READ_SECONDS)

    def _advance(self, step: Step, result: object) -> None:
        job = step.job
        if isinstance(result, str):
            reading = Step(job, READING, step.path / result)
            job.is_checked &= not catalogues.vouches_for(self._library, job, result)
            if (
                job.is_checked
                or not storage.has_file(self._library, result)
                or self._record(reading, None).needs_reading
            ):
                self._steps.add_soon(reading)
        elif _wants_ocr(step, result):
            self._steps.scans.append(Step(job, OCR, step.path, has_text=isinstance(result, Extraction)))
        elif isinstance(result, BookwheelError) and step.has_text:
            # Its text pages are worth having without the scanned ones.
            self._steps.waiting.append(Step(job, READING, step.path, ocr_failure=result.cause))
        elif isinstance(result, BookwheelError):
            self._fail(job, result)
        else:
            assert isinstance(result, Extraction | Judgement)
            if self._steps.waiting:
                self._dispatch()  # Keeps the workers fed while this process writes.
            self._record(step, result)

    def _record(self, step: Step, result: Extraction | Judgement | None) -> Recorded:
        if step.ocr_failure and isinstance(result, Extraction):
            result.warnings.append(step.ocr_failure)
        self._has_arrivals = True
        try:
            recorded = arrivals.record(self._library, step.job, step.path, result)
        except Exception as error:  # It costs this job alone. If the records cannot be written at all, `_fail` raises.
            self._fail(step.job, error)
            return Recorded()
        if not recorded.needs_reading:
            self._follow(step.job, recorded)
        if recorded.revision and isinstance(result, Extraction):
            is_ending = 0 < len(self._steps.waiting) <= 3 * self._workers.size
            self._indexer.take(recorded.revision, result.words, is_ending=is_ending)
            if recorded.is_swap:
                self._indexer.flush()  # Its earlier text is gone, so it must not wait for a batch.
        return recorded

    def _fail(self, job: Job, error: Exception) -> None:
        problem = log.explained(self._library.home.root, f"job {job.id}", error)
        self._follow(job, arrivals.record_failure(self._library, job, problem))

    def _follow(self, job: Job, recorded: Recorded) -> None:
        shutil.rmtree(self._folder / str(job.id), ignore_errors=True)
        if recorded.next_job:
            self._enqueue(recorded.next_job)

    def _tick(self) -> None:
        self._ticked = now = time.monotonic()
        if now - self._shared > _SHARING_SECONDS:
            self._share()
        if now - self._copied > _HOOK_SECONDS:
            self._copy_for_hook()
        self._indexer.flush_if_due()
        if self._watcher:
            active = self._steps.active.values()
            done = len(self.claimed) - len(self._steps) + sum(step.progress for step in active)
            names = (f"{step.name} {os.path.basename(step.job.source)}" for step in active)
            self._watcher(done / len(self.claimed), ", ".join(names))

    def _share(self) -> None:
        """Tell other processes of the progress, and learn which jobs they have cancelled."""
        self._shared = time.monotonic()
        is_mine = (Job.runner == self._folder.name) & Job.state.in_(UNFINISHED)
        with self._library.writing() as session:
            for job_id, step in self._steps.active.items():
                progress = {"state": JobState.RUNNING, "step": step.name, "progress": step.progress}
                session.connection().execute(update(Job).where(is_mine, Job.id == job_id).values(progress))
            wanted = set(session.scalars(select(Job.id).where(is_mine)))
        for job_id in self._steps.active.keys() - wanted:
            self._workers.cancel(job_id)
        self._steps.keep_only(wanted)

    def _copy_for_hook(self) -> None:
        """That copy lists every book, so writing it for each arrival would take quadratic time."""
        if self._has_arrivals:
            with self._library.writing() as session:
                books.note_change(session)
        self._copied, self._has_arrivals = time.monotonic(), False


def _wants_ocr(step: Step, result: object) -> bool:
    """Not a scan that has another file to try: calibre's EPUB is better than OCR of its PDF."""
    if isinstance(result, Extraction):
        is_needed = any(page.source == PageSource.UNREAD for page in result.pages)
    else:
        is_needed = isinstance(result, ScanError) and not (step.job.fallbacks and step.job.kind != JobKind.LISTED)
    return is_needed and step.name == READING and not step.ocr_failure and step.job.may_ocr and can_ocr()
