"""Stopwatches, and the rows of the Markdown tables that they fill."""

import subprocess
import time
from contextlib import contextmanager
from statistics import median

import psutil

failures = []


def seconds(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def typical(action, inputs):
    return median(seconds(action, each) for each in inputs)


def megabytes(pid):
    return psutil.Process(pid).memory_info().rss / 2**20


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def report(what, value, unit="ms", note=""):
    row(what, figure(value, unit), note)


def compare(what, small, large, unit="ms"):
    row(what, figure(small, unit), figure(large, unit), f"{large / small:.2f}")


def figure(value, unit="ms"):
    """Times are given in seconds. Those that are too long to read as milliseconds are shown as seconds."""
    if unit == "ms":
        value, unit = (value * 1000, "ms") if value < 10 else (value, "s")
    decimals = 0 if value >= 100 or isinstance(value, int) else 1 if value >= 10 else 2
    return f"{value:,.{decimals}f} {unit}".strip()


@contextmanager
def surviving(what):
    """A failure takes the place of its row, and the run goes on."""
    try:
        yield
    except Exception as error:
        said = (error.stderr or error.stdout) if isinstance(error, subprocess.CalledProcessError) else None
        cause = said.decode(errors="replace") if said else repr(error)
        failures.append(what)
        row(what, f"FAILED: {' '.join(cause.split())[-400:]}")
