from pathlib import Path

from bookwheel.app.librarian.imports.steps import FETCHING, OCR, READING, Step, Steps
from bookwheel.shelves.jobs import Job


def step(number, name, *, is_local=True):
    return Step(Job(id=number, stamp="1:1" if is_local else None), name, Path())


def test_a_fetched_file_waits_behind_local_copies_but_never_behind_a_download():
    steps = Steps()
    steps.waiting += [step(1, FETCHING), step(2, FETCHING, is_local=False)]
    steps.add_soon(step(3, READING))
    assert [each.job.id for each in iter(steps.start_next, None)] == [1, 3, 2]


def test_scans_come_last_and_one_at_a_time():
    steps = Steps()
    steps.scans += [step(1, OCR), step(2, OCR)]
    steps.waiting.append(step(3, READING))
    assert [each.job.id for each in iter(steps.start_next, None)] == [3]
    steps.keep_only({1, 2})
    assert [each.job.id for each in iter(steps.start_next, None)] == [1]
