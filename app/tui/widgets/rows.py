"""A list that draws only the rows in view, so that ten thousand cost no more than ten."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from bookwheel.app.tui import text
from bookwheel.app.tui.text import Text
from bookwheel.app.tui.widgets.columns import Column, cells, fitted
from bookwheel.app.tui.widgets.scroller import Scroller

Item = TypeVar("Item")

_LINES_BELOW = 2


class Rows(Scroller, Generic[Item]):
    """A filter refills it at each key. For 10,000 rows that takes 16 ms, OptionList 230 and DataTable 1,260."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}

    @dataclass
    class Moved(Message):
        """The cursor is on another item, or its item has changed."""

        rows: "Rows[Any]"

    class Opened(Message):
        """An item was double-clicked."""

    def __init__(
        self,
        columns: Sequence[Column[Item]],
        key: Callable[[Item], Hashable],
        below: Callable[[Item], Content] | None = None,
        **options: Any,
    ) -> None:
        """`below` gives each row two more lines of wrapped text."""
        super().__init__(**options)
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self.key = key
        self.marked: set[Hashable] = set()
        self._possible_columns, self._columns, self._below = columns, columns, below
        self._lines_each = _LINES_BELOW + 2 if below else 1
        self._header_lines = int(any(column.name for column in columns))
        self._empty: Text = text.muted("Loading…")
        self._drawn: LRUCache[Hashable, list[Strip]] = LRUCache(200)

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    @property
    def length(self) -> int:
        return len(self.items) * self._lines_each + self._header_lines

    def fit_to(self, items: Sequence[Item]) -> None:
        """Size the columns for the whole list, so that they stand still while it is filtered."""
        self._columns = fitted(self._possible_columns, items)

    def show(self, items: Sequence[Item], empty: Text = "", *, keep_place: bool = True) -> None:
        """The cursor stays on its item if that is still there."""
        current, place = self.current, self.cursor if keep_place else 0
        if keep_place and current is not None:
            key = self.key(current)
            place = next((at for at, item in enumerate(items) if self.key(item) == key), place)
        self.items, self._empty = items, empty
        self._drawn.clear()
        self.look_from(self.top)
        self.refresh()
        self.move_to(place, follow=place != self.cursor or not keep_place)

    def move_to(self, place: int, *, follow: bool = True) -> None:
        self._refresh_cursor()
        self.cursor = max(min(place, len(self.items) - 1), 0)
        if follow:
            self._follow()
        self._refresh_cursor()
        self.post_message(self.Moved(self))

    def toggle_mark(self) -> None:
        if (item := self.current) is not None:
            self.marked ^= {self.key(item)}
            self.action_move(1)

    def set_marks(self, keys: set[Hashable]) -> None:
        self.marked = keys
        self.refresh()
        self.post_message(self.Moved(self))

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(self.size.height // self._lines_each - 1, 1))

    def on_resize(self) -> None:
        self._follow()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None or offset.y < self._header_lines or self.is_on_bar(event):
            return
        place = (offset.y + self.top - self._header_lines) // self._lines_each
        if place == self.cursor and event.chain > 1:
            self.post_message(self.Opened())
        elif place < len(self.items):
            self.move_to(place)

    def line_at(self, y: int, width: int) -> Strip:
        place, part = divmod(y + self.top - self._header_lines, self._lines_each)
        if not self.items:
            lines = text.plain(self._empty).wrap(max(width - 4, 1))
            return text.strip(lines[y - 1].pad_left(2) if 0 < y <= len(lines) else Content(), width, self.visual_style)
        if y < self._header_lines:
            names = cells(self._columns, lambda column: text.muted(column.name), width - 3)
            return text.strip(names.pad_left(2), width, self.visual_style)
        if place >= len(self.items) or part > _LINES_BELOW:
            return Strip.blank(width, self.visual_style.rich_style)
        is_marked = self.key(self.items[place]) in self.marked
        key = (place, width, is_marked, place == self.cursor and ("cursor", self.has_focus), self.app.theme)
        if key not in self._drawn:
            self._drawn[key] = self._draw(place, width, is_marked)
        return self._drawn[key][part]

    def _draw(self, place: int, width: int, is_marked: bool) -> list[Strip]:
        item, is_current = self.items[place], place == self.cursor
        gutter = text.plain("● " if is_marked else "▌ " if is_current else "  ", text.ACCENT)
        lines = [gutter + cells(self._columns, lambda column: column.cell(item), width - 3)]
        if self._below:
            wrapped = [*self._below(item).wrap(max(width - 3, 1)), Content(), Content()]
            lines += [line.pad_left(2) for line in wrapped[:_LINES_BELOW]]
        style = self.get_visual_style("rows--cursor") if is_current else self.visual_style
        return [text.strip(line, width, style) for line in lines]

    def _follow(self) -> None:
        first = self.cursor * self._lines_each
        self.look_from(min(max(self.top, first + self._lines_each + self._header_lines - self.size.height), first))

    def _refresh_cursor(self) -> None:
        top = self.cursor * self._lines_each + self._header_lines - self.top
        self.refresh(Region(0, top, self.size.width, self._lines_each))
