"""The one-row header and footer. Each is a single widget, since Textual's footer mounts one for every key."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.dom import DOMNode
from textual.reactive import reactive
from textual.widget import Widget

from bookwheel.app.tui import text

_ROOMY = 100


class _Bar(Widget):
    def parts(self) -> list[tuple[str, DOMNode, Content]]:
        """What to show, each with the action that a click on it runs and whose action that is."""
        raise NotImplementedError

    def render(self) -> Content:
        return text.row(*(content for *_, content in self.parts()))

    def on_click(self, event: events.Click) -> None:
        start = 0
        for action, owner, content in self.parts():
            if action and start <= event.x < start + content.cell_length:
                self.app.call_next(self.app.run_action, action, owner)
            start += content.cell_length


class TopBar(_Bar):
    """The screens, and how many offers are waiting."""

    current = reactive("")
    pending = reactive(0)

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._names = names

    def parts(self) -> list[tuple[str, DOMNode, Content]]:
        gap = " " * (self.size.width >= _ROOMY + 4)
        parts: list[tuple[str, DOMNode, Content]] = (
            [("", self, text.title(" Bookwheel "))] if self.size.width >= _ROOMY else []
        )
        for digit, name in enumerate(self._names, 1):
            label = text.plain(name.title(), f"bold underline {text.ACCENT}" if name == self.current else "")
            badge = text.plain(f" ({self.pending})" if name == "offers" and self.pending else "", "bold $warning")
            parts.append((f"go('{name}')", self.app, text.row(text.muted(f" {digit} "), label, badge, gap)))
        return parts


class KeyBar(_Bar):
    """The main keys of whatever has the focus."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _screen: self.refresh(), immediate=True)

    def parts(self) -> list[tuple[str, DOMNode, Content]]:
        parts = {}
        for owner, binding, *_ in self.screen.active_bindings.values():
            if binding.show and binding.action not in parts:
                key = text.title(f" {self.app.get_key_display(binding)} ")
                parts[binding.action] = (binding.action, owner, text.row(key, f"{binding.description} "))
        return list(parts.values())
