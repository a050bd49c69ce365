"""The steps that a runner has in hand, and the order in which they go to the workers."""

from collections import deque
from collections.abc import Set
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from bookwheel.shelves.jobs import Job

FETCHING, READING, OCR = "fetching", "reading", "OCR"
_COPIED_AHEAD = 12


@dataclass
class Step:
    job: Job
    name: str
    path: Path
    """The folder to fetch into, and then the file to read."""
    has_text: bool = False
    """Whether a file that goes to OCR has pages that need none."""
    ocr_failure: str = ""
    progress: float = 0.0


class Steps:
    """One for each unfinished job."""

    def __init__(self) -> None:
        self.waiting: deque[Step] = deque()
        self.scans: deque[Step] = deque()
        self.active: dict[int, Step] = {}

    def __len__(self) -> int:
        return len(self.waiting) + len(self.scans) + len(self.active)

    def add_soon(self, reading: Step) -> None:
        """Behind a few more local copies, so that a worker goes from book to book while the runner writes."""
        local = takewhile(lambda step: step.job.stamp, islice(self.waiting, _COPIED_AHEAD))
        self.waiting.insert(len(list(local)), reading)

    def start_next(self) -> Step | None:
        """Scans wait until the text books are in, and then take turns, since each uses every core."""
        if not (line := self.waiting or (None if self.active else self.scans)):
            return None
        step = line.popleft()
        self.active[step.job.id] = step
        return step

    def keep_only(self, job_ids: Set[int]) -> None:
        self.waiting = deque(step for step in self.waiting if step.job.id in job_ids)
        self.scans = deque(step for step in self.scans if step.job.id in job_ids)
        self.active = {job_id: step for job_id, step in self.active.items() if job_id in job_ids}
