"""The steps that a group's table is made of. Each is timed on the small library, and then on the large one.

A word in capitals, such as BOOK, stands for the attribute of a `Trial` that has that name.
"""

import shlex
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from statistics import median
from typing import NamedTuple

from tests.benchmarks.bench import SIZES
from tests.benchmarks.timing import compare, megabytes, seconds, surviving
from tests.benchmarks.trial import Trial


class Step(NamedTuple):
    what: str
    measure: Callable[[Trial], float]
    times: int = 1
    unit: str | None = "ms"
    """None if the step only prepares for others."""


def command(line, note="", *, times=1, by="owner", statuses=(0,)):
    """The whole process. `by` is the library's "owner", or a "teammate" who starts with none."""

    def run(user, words):
        done = user.do(*words, check=False)
        if done.returncode not in statuses:
            done.check_returncode()
            raise AssertionError(f"It should have been refused: {done.stdout}")

    def measure(trial):
        return seconds(run, getattr(trial, by), trial.filled(shlex.split(line)))

    return Step(_named(f"`{line}`", note), measure, times)


def given(line, **options):
    return command(line, **options)._replace(unit=None)


def tool(name, note="", *, times=100, **arguments):
    """The whole round trip to a server that has answered before."""

    def measure(trial):
        call, _ = trial.server
        return seconds(call, name, **{key: trial.filled(value) for key, value in arguments.items()})

    return Step(_named(f"MCP `{name}`", note), measure, times)


def hook(event, note="", *, prompt="QUESTION", times=20):
    def measure(trial):
        return seconds(trial.owner.hook, event, trial.filled(prompt))

    return Step(_named(f"The {event} hook", note), measure, times)


def server_memory(note=""):
    return Step(_named("The server's memory", note), lambda trial: megabytes(trial.server[1]), unit="MB")


def take(steps, bench):
    with ExitStack() as stack:
        trials = [Trial(bench, size, stack) for size in SIZES]
        for step in steps:
            with surviving(step.what):
                figures = [median(map(partial(_once, step), [trial] * step.times)) for trial in trials]
                if step.unit is not None:
                    compare(step.what, *figures, step.unit)


def _once(step, trial):
    trial.move_on()
    return step.measure(trial)


def _named(what, note):
    return f"{what}, {note}" if note else what
