"""Lines that scroll beside a bar, and never ask for the screen to be laid out again."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widget import Widget

from bookwheel.app.tui import text

WHEEL_LINES = 3


class Scroller(Widget, can_focus=True):
    """With Textual's scrollbars, each change of length costs up to three layouts, which doubles the time of a key."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)", "Down", show=False, system=True),
        Binding("k,up", "move(-1)", "Up", show=False, system=True),
        Binding("pagedown", "page(1)", "Page down", show=False, system=True),
        Binding("pageup", "page(-1)", "Page up", show=False, system=True),
        Binding("home", "page(-1000000)", "First", show=False, system=True),
        Binding("end", "page(1000000)", "Last", show=False, system=True),
    ]
    top = 0
    """How many lines have scrolled out of view."""

    @property
    def length(self) -> int:
        raise NotImplementedError

    def line_at(self, y: int, width: int) -> Strip:
        """The `y`th line in view."""
        raise NotImplementedError

    def look_from(self, top: int) -> None:
        if (top := max(min(top, self._hidden), 0)) != self.top:
            self.top = top
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        thumb = max(height * height // self.length, 1) if self._hidden else 0
        start = round(self.top * (height - thumb) / max(self._hidden, 1))
        line = self.line_at(y, width - 1)
        if start <= y < start + thumb:
            return Strip.join([line, text.strip(text.plain("█", "$panel"), 1, self.visual_style)])
        return line.adjust_cell_length(width, self.visual_style.rich_style)

    def is_on_bar(self, event: events.MouseEvent) -> bool:
        return bool(self._hidden) and event.screen_x == self.content_region.right - 1

    def action_move(self, step: int) -> None:
        self.look_from(self.top + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(self.size.height - 1, 1))

    def on_resize(self) -> None:
        self.look_from(self.top)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.look_from(self.top + WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.look_from(self.top - WHEEL_LINES)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.is_on_bar(event):
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            self.screen.clear_selection()
            share = (event.screen_y - self.content_region.y) / max(self.size.height - 1, 1)
            self.look_from(round(share * self._hidden))

    def on_mouse_up(self) -> None:
        self.release_mouse()

    @property
    def _hidden(self) -> int:
        return max(self.length - self.size.height, 0)
