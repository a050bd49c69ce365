"""The terminal app on a real pseudo-terminal, timed from a key to the last repaint that the key caused.

For KEYS_FIRST_SECONDS after a key the app draws nothing of its own accord, though its background work goes on.
So all that it writes in that time is the key's doing, even during an import.
"""

import os
import pty
import random
import select
import sys
import termios
import time
from contextlib import contextmanager
from statistics import median, quantiles

from bookwheel.app.tui.watching import KEYS_FIRST_SECONDS
from tests.benchmarks.timing import megabytes, report
from tests.doing import BOOKWHEEL

EMPTY_APP = """
import sqlalchemy.orm
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("Leaflet")
Empty().run()
"""
WINDOW_SECONDS = KEYS_FIRST_SECONDS - 0.01
PAUSE_SECONDS = (0.05, 0.4)
"""Between keys, so that they fall anywhere in the app's own round of work."""
ESCAPE, ERASE = "\x1b[27u", "\x7f"


@contextmanager
def running(user, first_words, *command):
    """Yields `press`, the process id, and the seconds until `first_words` were drawn."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (36, 120))
    start, seen = time.perf_counter(), b""
    with user.start(*command, stdin=theirs, stdout=theirs, stderr=theirs) as process:

        def drawn_within(seconds):
            """When, from now, the screen was written to."""
            begun, times = time.perf_counter(), []
            while (left := begun + seconds - time.perf_counter()) > 0 and select.select([ours], [], [], left)[0]:
                os.read(ours, 1 << 16)
                times.append(time.perf_counter() - begun)
            return times

        def press(key):
            """Seconds until its last repaint. One that has not come to rest by the end of the window counts as that."""
            drawn_within(random.uniform(*PAUSE_SECONDS))
            os.write(ours, key.encode())
            return max(drawn_within(WINDOW_SECONDS), default=WINDOW_SECONDS)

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
    report(f"app {what}: settled, p95", quantiles(taken, n=20)[-1], note=f"median {1000 * median(taken):.0f}")


def time_keys(press, when):
    """Every key here changes the screen. First visits to a screen count too."""

    def timed(before, keys, after=()):
        for key in before:
            press(key)
        taken = list(map(press, keys))
        for key in after:
            press(key)
        return taken

    typing = [*"the", *ERASE * 3] * 2
    groups = {
        "screen switch": timed("", "234567891" * 2),
        "list move": timed("", "j" * 12 + "k" * 3) + timed("2", "j" * 12 + "k" * 3),
        "filter": timed("/", typing, [ESCAPE]) + timed("1/", typing, [ESCAPE]),
        "reader": timed([*"/long read", "\r"], ["\r", *" " * 8, *"j" * 8, *"ll", ESCAPE], [ESCAPE]),
    }
    for name, taken in groups.items():
        report_presses(name + when, taken)
    report_presses(f"all keys{when}", [each for taken in groups.values() for each in taken])


def app(bench):
    user = bench.user()
    (leaflets := bench.scratch / "leaflets").mkdir()
    texts = random.choices(bench.texts, k=1999)
    (leaflets / "long.md").write_text("\n\n".join(["# Long Read", *texts[:200]]), encoding="utf-8")
    for number, text in enumerate(texts):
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
        time.sleep(4)
        time_keys(press, "")
    with running(user, b"Leaflet", BOOKWHEEL) as (press, _, _):
        time.sleep(4)
        press(f"\x1b[200~{bench.copies('meanwhile', 600)}\x1b[201~")
        time.sleep(3)
        time_keys(press, " during an import")
    assert b"running" in user.do("job", "list").stdout, "the import ended too soon to count"
    user.do("job", "cancel", "--all")


def app_search(bench):
    for size in ("small", "large"):
        with running(bench.owner(size), b"Pages", BOOKWHEEL) as (press, pid, _):
            press("f")
            time.sleep(1)
            taken = [press(key) for topic in bench.topics[:6] for key in topic[:20].strip() + "\x15"]
            report_presses(f"search as you type, {size}", taken)
            report(f"app's memory, {size}", megabytes(pid), "MB")
