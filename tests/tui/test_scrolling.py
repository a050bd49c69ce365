"""Lists and details, which draw their own scrollbars."""

from textual import events
from textual.app import App
from textual.content import Content

from bookwheel.app.tui.widgets.columns import Column
from bookwheel.app.tui.widgets.details import Details
from bookwheel.app.tui.widgets.rows import Rows
from tests.terminal import lines, press

NAMES = [f"line {number}" for number in range(100)]


class Holder(App):
    CSS = "Rows, Details { height: 100%; }"

    def __init__(self, widget):
        super().__init__()
        self.widget = widget

    def compose(self):
        yield self.widget


def seen(pilot):
    """The first line in view, and the rows that the bar's thumb is on."""
    return lines(pilot)[0][:-1].strip("▌ "), [y for y, line in enumerate(lines(pilot)) if line.endswith("█")]


async def test_a_list_follows_its_cursor_the_wheel_and_a_dragged_bar():
    async with Holder(rows := Rows([Column("", str)], str)).run_test(size=(30, 10)) as pilot:
        rows.show(NAMES)
        await press(pilot, *"j" * 10)
        assert seen(pilot) == ("line 1", [0])
        rows.post_message(events.MouseScrollDown(rows, 1, 1, 0, 1, 0, False, False, False))
        await press(pilot)
        assert seen(pilot) == ("line 4", [0])
        await pilot.mouse_down(offset=(29, 0))
        await pilot.hover(offset=(12, 9))
        await pilot.mouse_up(offset=(12, 9))
        await pilot.hover(offset=(29, 3))
        await press(pilot)
        assert seen(pilot) == ("line 90", [9])
        await pilot.click(offset=(29, 0))
        await press(pilot)
        assert (seen(pilot), rows.cursor) == (("line 0", [0]), 10)
        await press(pilot, "end")
        rows.show(NAMES[:3])
        await press(pilot)
        assert seen(pilot) == ("line 0", [])


async def test_details_wrap_scroll_by_key_and_can_be_selected():
    async with Holder(details := Details()).run_test(size=(30, 10)) as pilot:
        details.show(Content("\n".join([*NAMES[:18], "a last line that is too long for its pane"])))
        await press(pilot, "pagedown")
        assert seen(pilot) == ("line 9", [4, 5, 6, 7, 8])
        await press(pilot, "end", "j")
        assert lines(pilot)[-1].split() == ["for", "its", "pane", "█"]
        await pilot.mouse_down(offset=(0, 1))
        await pilot.hover(offset=(12, 1))
        await pilot.mouse_up(offset=(12, 1))
        assert pilot.app.screen.get_selected_text() == "line 11"
        for names, first in ((NAMES, "line 10"), (NAMES[1:], "line 1")):
            details.show(Content("\n".join(names)))
            await press(pilot)
            assert seen(pilot)[0] == first
