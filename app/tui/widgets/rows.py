"""A list that draws only the rows in view, so that ten thousand cost no more than ten."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from bookwheel.app.tui import text
from bookwheel.app.tui.text import Text

Item = TypeVar("Item")


@dataclass(frozen=True)
class Column(Generic[Item]):
    name: str
    cell: Callable[[Item], Text]
    width: int = 0
    """Zero takes what the others leave."""
    is_number: bool = False
    needs: int = 0
    """The column is left out of a list narrower than this."""


class Rows(ScrollView, Generic[Item], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)", "Down", show=False),
        Binding("k,up", "move(-1)", "Up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("home", "page(-1000000)", "First", show=False),
        Binding("end", "page(1000000)", "Last", show=False),
    ]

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
        self.marked: set[Hashable] = set()
        self._columns, self._key, self._below = columns, key, below
        self._lines_each = 4 if below else 1
        self._header_lines = int(any(column.name for column in columns))
        self._empty: Text = text.muted("Loading…")
        self._drawn: LRUCache[Hashable, Strip] = LRUCache(400)

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    @property
    def chosen(self) -> list[Item]:
        """The marked items in view or, if there are none, the one under the cursor."""
        marked = [item for item in self.items if self._key(item) in self.marked] if self.marked else []
        return marked or list(self.items[self.cursor : self.cursor + 1])

    def show(self, items: Sequence[Item], empty: Text = "", *, keep_place: bool = True) -> None:
        """The cursor stays on its item if that is still there."""
        current, place = self.current, self.cursor if keep_place else 0
        if keep_place and current is not None:
            key = self._key(current)
            place = next((at for at, item in enumerate(items) if self._key(item) == key), place)
        self.items, self._empty = items, empty
        self._drawn.clear()
        self.virtual_size = Size(0, len(items) * self._lines_each + self._header_lines)
        self.move_to(place, follow=place != self.cursor or not keep_place)

    def move_to(self, place: int, *, follow: bool = True) -> None:
        self.cursor = max(min(place, len(self.items) - 1), 0)
        if follow:
            region = Region(0, self.cursor * self._lines_each, 1, self._lines_each + self._header_lines)
            self.scroll_to_region(region, animate=False, force=True, immediate=True)
        self.refresh()
        self.post_message(self.Moved(self))

    def toggle_mark(self) -> None:
        if (item := self.current) is not None:
            self.marked ^= {self._key(item)}
            self.action_move(1)

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(self.size.height // self._lines_each - 1, 1))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None or offset.y < self._header_lines:
            return
        place = (offset.y + self.scroll_offset.y - self._header_lines) // self._lines_each
        if place == self.cursor and event.chain > 1:
            self.post_message(self.Opened())
        elif place < len(self.items):
            self.move_to(place)

    def render_line(self, y: int) -> Strip:
        width = self.scrollable_content_region.width
        place, part = divmod(y + self.scroll_offset.y - self._header_lines, self._lines_each)
        if y < self._header_lines or place >= len(self.items) or place == self.cursor:
            return self._draw(y, place, part, width)
        key = (place, part, width, self._key(self.items[place]) in self.marked, self.app.theme)
        if key not in self._drawn:
            self._drawn[key] = self._draw(y, place, part, width)
        return self._drawn[key]

    def _draw(self, y: int, place: int, part: int, width: int) -> Strip:
        style = self.visual_style
        if not self.items:
            content = _nth(text.plain(self._empty).wrap(max(width - 4, 1)), y - 1).pad_left(2)
        elif y < self._header_lines:
            content = self._cells(" ", lambda column: text.muted(column.name), width)
        elif place >= len(self.items) or part == 3:
            return Strip.blank(width, style.rich_style)
        else:
            item = self.items[place]
            style = self.get_visual_style("rows--cursor") if place == self.cursor else style
            if part and self._below:
                content = _nth(self._below(item).wrap(max(width - 3, 1)), part - 1).pad_left(2)
            else:
                gutter = "●" if self._key(item) in self.marked else "▌" if place == self.cursor else " "
                content = self._cells(gutter, lambda column: column.cell(item), width)
        [strip] = Visual.to_strips(
            self, content.truncate(width, pad=True), max(width, 1), 1, style, apply_selection=False
        )
        return strip

    def _cells(self, gutter: str, cell: Callable[[Column[Item]], Text], width: int) -> Content:
        columns = [column for column in self._columns if width >= column.needs]
        spare = max(width - sum(column.width + 2 for column in columns) - 1, 4)
        cells = [
            content.right(column.width, ellipsis=True)
            if column.is_number
            else content.truncate(column.width or spare, ellipsis=True, pad=True)
            for column in columns
            for content in [text.plain(cell(column))]
        ]
        return text.row(text.plain(f"{gutter} ", text.ACCENT), Content("  ").join(cells))


def _nth(lines: Sequence[Content], place: int) -> Content:
    return lines[place] if 0 <= place < len(lines) else Content("")


def matching(items: Sequence[Item], texts: Sequence[str], typed: str) -> Sequence[Item]:
    """The items whose text, already folded, has every typed word."""
    places: Sequence[int] = range(len(items))
    for word in folded(typed).split():
        places = [place for place in places if word in texts[place]]
    return [items[place] for place in places]


def folded(text: str) -> str:
    return (
        text.lower()
        if text.isascii()
        else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    )
