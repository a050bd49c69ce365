import os
import sys
import time

import psutil
import pytest

from bookwheel.ingest.cores import map_on_cores
from bookwheel.ingest.workers import Task, Workers
from bookwheel.shelves.limits import MB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks helpers")


def on_cores(function):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "sched_getaffinity", lambda _: range(3))
        return map_on_cores(function, range(9), lambda _number: MB, lambda _share: None)


def test_results_come_in_order_from_other_processes():
    numbers, processes = zip(*on_cores(lambda number: (number, os.getpid())), strict=True)
    assert numbers == tuple(range(9)) and os.getpid() not in processes


def test_the_work_is_done_again_if_a_helper_dies():
    own = os.getpid()
    assert on_cores(lambda number: number if os.getpid() == own else os._exit(1)) == list(range(9))


def test_a_helpers_error_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        on_cores(lambda number: 1 / (number - 7))


def stall(folder, _progress):
    on_cores(lambda _number: ((folder / str(os.getpid())).touch(), time.sleep(600)))


def test_helpers_end_with_a_worker_that_is_killed(tmp_path):
    with Workers() as workers:
        workers.submit("book", Task(stall, (tmp_path,), 600))
        while len(started := list(tmp_path.glob("[0-9]*"))) < 3:
            assert not workers.events(0.05)
        helpers = [psutil.Process(int(path.name)) for path in started]
    for _ in range(600):
        if all(map(has_ended, helpers)):
            break
        time.sleep(0.1)
    assert all(map(has_ended, helpers))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
