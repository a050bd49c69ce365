"""Driving the terminal app with real key presses, and reading what it shows."""

import html
import re
import time


async def settle(pilot):
    """Until no background work is left, including what finished work has started."""
    for _ in range(400):
        await pilot.pause()
        if all(worker.is_finished for worker in pilot.app.workers if worker.group != "_loader"):
            await pilot.pause()
            if all(worker.is_finished for worker in pilot.app.workers if worker.group != "_loader"):
                return
        await pilot.pause(0.02)
    raise AssertionError("the app never came to rest")


async def press(pilot, *keys):
    await settle(pilot)
    for key in keys:
        await pilot.press(key)
        await settle(pilot)


def shown(pilot):
    picture = pilot.app.export_screenshot(simplify=True)
    runs = re.findall(r"<text class=\"terminal-\d+-r\d+\"[^>]*>(.*?)</text>", picture, flags=re.DOTALL)
    return " ".join(html.unescape("".join(runs)).split())


async def until(pilot, condition, seconds=30):
    """`condition` is text to appear on screen, or a function to come true."""
    deadline = time.monotonic() + seconds
    while not (condition in shown(pilot) if isinstance(condition, str) else condition()):
        assert time.monotonic() < deadline, f"{condition} never came; the screen has: {shown(pilot)}"
        await pilot.pause(0.05)
