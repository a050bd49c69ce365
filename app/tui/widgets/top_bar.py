"""The one-row header: the screens, and how many offers are waiting."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget

from bookwheel.app.tui import text

_ROOMY = 100


class TopBar(Widget):
    current = reactive("")
    pending = reactive(0)

    class Chosen(Message):
        def __init__(self, name: str) -> None:
            super().__init__()
            self.name = name

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._names = names

    def render(self) -> Content:
        return text.row(*(content for _, content in self._parts()))

    def on_click(self, event: events.Click) -> None:
        end = 0
        for name, content in self._parts():
            if name and end <= event.x < end + content.cell_length:
                self.post_message(self.Chosen(name))
            end += content.cell_length

    def _parts(self) -> list[tuple[str, Content]]:
        gap = " " * (self.size.width >= _ROOMY + 4)
        parts = [("", text.title(" Bookwheel "))] if self.size.width >= _ROOMY else []
        for digit, name in enumerate(self._names, 1):
            label = text.plain(name.title(), f"bold underline {text.ACCENT}" if name == self.current else "")
            badge = text.plain(f" ({self.pending})" if name == "offers" and self.pending else "", "bold $warning")
            parts.append((name, text.row(text.muted(f" {digit} "), label, badge, gap)))
        return parts
