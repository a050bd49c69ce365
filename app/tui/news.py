"""What has happened since the app last looked, as progress, badges and remarks."""

import os
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from bookwheel.app.librarian.imports import jobs
from bookwheel.app.librarian.imports.jobs import JobReport
from bookwheel.app.librarian.imports.progress import QueueState, QueueWatch
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import offers, publishing
from bookwheel.app.librarian.meaning import switch
from bookwheel.app.librarian.meaning.switch import State
from bookwheel.app.tui import text
from bookwheel.app.tui.messages import Destination, Remark
from bookwheel.shelves import activity_log
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.states import ENDED_WELL, JobState, OfferState
from bookwheel.shelves.text import counted


class Progress(NamedTuple):
    doing: str
    share: float
    step: str = ""


class News(NamedTuple):
    remark: Remark | None
    progress: Progress | None
    waiting: dict[str, int]
    """By pane, how many things wait there for an answer."""
    arrived: int
    """How many books are new."""


def name_of(job: JobReport) -> str:
    return job.title or job.expected or os.path.basename(job.source).strip("…") or job.source


class NewsWatch:
    def __init__(self, library: Library) -> None:
        self._library, self._queue = library, QueueWatch(library)
        self._offers: set[str] | None = None
        self._meaning = State.OFF
        self._looking = threading.Lock()

    def state(self) -> tuple[object, object]:
        """Of the records and of the activity feed. A library that cannot be reached is for a pane to explain."""
        with suppress(BookwheelError):
            return self._library.version(), activity_log.state(self._library.home)
        return None, None

    def look(self) -> News:
        """Each event is told once. Of several, the remark is the one that most needs the person."""
        with self._looking:
            queue = self._queue.look()
            pending = {card.offer: card for card in offers.cards(self._library) if card.state == OfferState.PENDING}
            new = [card for card in pending.values() if self._offers is not None and card.offer not in self._offers]
            self._offers = set(pending)
            meaning = switch.status(self._library)
            was_embedding, self._meaning = self._meaning == State.EMBEDDING, meaning.state
        is_over = queue.ended and not queue.unfinished
        ended = jobs.reports(self._library, queue.batch if is_over else queue.ended) if queue.ended else []
        ended = [job for job in ended if job.reason != jobs.CANCELLED]
        troubles = [_trouble(job) for job in ended if job.status not in ENDED_WELL]
        remarks = [_summary(ended, queue)] if is_over and len(ended) > len(troubles) else troubles[-1:]
        if new:
            offered = text.some([card.title for card in new])
            remarks.append(Remark(f"The librarian offers {offered}.", Destination("offers", new[0].offer)))
        if was_embedding and meaning.state == State.STOPPED:
            remarks.append(Remark(str(meaning), is_problem=True))
        embedding = Progress("Learning meaning", meaning.share) if meaning.state == State.EMBEDDING else None
        waiting = {
            "offers": len(pending),
            "imports": queue.waiting_for_you,
            "shelves": len(publishing.drafts(self._library)),
        }
        just_ended = set(map(str, queue.ended))
        arrived = sum(job.status == JobState.ADDED and job.job in just_ended for job in ended)
        return News(
            next(iter(remarks), None), self._progress(queue) or embedding, waiting, 0 if queue.is_rereading else arrived
        )

    def _progress(self, queue: QueueState) -> Progress | None:
        if not queue.unfinished:
            return None
        running = jobs.reports(self._library, [queue.running]) if queue.running else []
        verb, total = "Rereading" if queue.is_rereading else "Importing", len(queue.batch)
        doing = f"{verb} {total - queue.unfinished + 1:,} of {total:,}" if total > 1 else verb
        return Progress(doing, queue.share, "".join(map(name_of, running)))


def _trouble(job: JobReport) -> Remark:
    said = {
        JobState.REVIEW: f"{name_of(job)} needs a look: the file may be another book.",
        JobState.REJECTED: f"{name_of(job)} was rejected: the file is {job.found}.",
    }.get(job.status, f"{name_of(job)} was not added. {job.reason}")
    return Remark(said, Destination("imports", job.job), is_problem=True)


def _summary(batch: Sequence[JobReport], queue: QueueState) -> Remark:
    tally = Counter(job.status for job in batch)
    troubled = [job for job in batch if job.status not in ENDED_WELL]
    added = [job for job in batch if job.status == JobState.ADDED]
    titles = text.some([name_of(job) for job in added])
    parts = [
        (f"Read {titles} again." if queue.is_rereading else f"Added {titles}.") * bool(added),
        f"The library had {tally[JobState.DUPLICATE]} already." * (JobState.DUPLICATE in tally),
        f"Skipped {tally[JobState.SKIPPED]} that you had removed." * (JobState.SKIPPED in tally),
        f"{counted(len(troubled), 'file')} could not be added." * bool(troubled),
    ]
    job = (troubled or added or batch)[0]
    to = Destination("library", job.book) if job.book else Destination("imports", job.job)
    return Remark(" ".join(filter(None, parts)), to, is_problem=bool(troubled))
