"""The terminal app on a real pseudo-terminal, timed by what it writes there."""

import os
import pty
import random
import select
import sys
import termios
import time
from contextlib import contextmanager
from statistics import median, quantiles

from tests.benchmarks.bench import megabytes, report
from tests.doing import BOOKWHEEL

EMPTY_APP = """
import sqlalchemy.orm
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("Leaflet")
Empty().run()
"""
QUIET_SECONDS = 0.1


@contextmanager
def running(user, first_words, *command):
    """Yields `press`, the process id, and the seconds until `first_words` were drawn."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (36, 120))
    start, seen = time.perf_counter(), b""
    with user.start(*command, stdin=theirs, stdout=theirs, stderr=theirs) as process:

        def press(key):
            """Seconds until the screen is first repainted, and until the drawing pauses."""
            while select.select([ours], [], [], 0.05)[0]:
                os.read(ours, 1 << 16)
            sent, drawn = time.perf_counter(), []
            os.write(ours, key.encode())
            while select.select([ours], [], [], QUIET_SECONDS if drawn else 2)[0]:
                os.read(ours, 1 << 16)
                drawn.append(time.perf_counter() - sent)
            return drawn[0], drawn[-1]

        try:
            while first_words not in seen:
                assert select.select([ours], [], [], 30)[0], seen[-2000:]
                seen += os.read(ours, 1 << 16)
            yield press, process.pid, time.perf_counter() - start
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def first_screen(user, *command):
    with running(user, b"Leaflet", *command) as (_, _, taken):
        return taken


def report_presses(what, taken):
    first, settled = (quantiles(each, n=20)[-1] for each in zip(*taken, strict=True))
    report(f"app {what}, 95th percentile", first, note=f"settled in {1000 * settled:.0f}")


def time_keys(press, when):
    def filtering(screen, word):
        press(screen)
        press("/")
        taken = [press(key) for _ in range(3) for key in word + "\x7f" * len(word)]
        press("\r")
        return taken

    switches = [press(key) for key in "23456781" * 4]
    moves = [press(key) for screen in "21" for key in screen + "j" * 15 + "k" * 5]
    filters = filtering("2", "the")
    for name, taken in {"screen switch": switches, "key press": moves, "filter": filters}.items():
        report_presses(name + when, taken)


def app(bench):
    user = bench.user()
    (leaflets := bench.scratch / "leaflets").mkdir()
    for number, (_, _, text) in enumerate(random.choices(bench.owner("small")[0].pages, k=2000)):
        (leaflets / f"{number}.md").write_text(f"# Leaflet {number}\n\n{text}", encoding="utf-8")
    user.do("add", leaflets)
    user.do("market", "add", bench.catalogue(10_000))
    report(
        "app's first screen, 2,000 books and 10,000 listings", median(first_screen(user, BOOKWHEEL) for _ in range(7))
    )
    report(
        "  an empty Textual app and SQLAlchemy",
        median(first_screen(user, sys.executable, "-c", EMPTY_APP) for _ in range(7)),
    )
    with running(user, b"Leaflet", BOOKWHEEL) as (press, _, _):
        time.sleep(2)
        time_keys(press, "")
    with running(user, b"Leaflet", BOOKWHEEL) as (press, _, _):
        press(f"\x1b[200~{bench.copies('meanwhile', 400)}\x1b[201~")
        time.sleep(3)
        time_keys(press, " during an import")
    assert b"running" in user.do("job", "list").stdout, "the import ended too soon to count"
    while b"running" in user.do("job", "list").stdout:
        time.sleep(2)


def app_search(bench):
    for size in ("small", "large"):
        with running(bench.owner(size)[0], b"Pages", BOOKWHEEL) as (press, pid, _):
            press("f")
            time.sleep(1)
            taken = [press(key) for topic in bench.topics[:6] for key in topic[:20] + "\x15"]
            report_presses(f"search as you type, {size}", taken)
            report(f"app's memory, {size}", megabytes(pid), "MB")
