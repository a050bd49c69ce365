"""A book's text, which scrolls through its page ends."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bookwheel.app.librarian.books import holdings, notes
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.books.notes import UserNote
from bookwheel.app.librarian.library import Library
from bookwheel.app.tui import text
from bookwheel.app.tui.reader.layout import LINK, Line, Setting
from bookwheel.app.tui.reader.ribbon import Ribbon, Spot
from bookwheel.app.tui.widgets.scroller import WHEEL_LINES
from bookwheel.shelves.anchoring import Passage, Position
from bookwheel.shelves.blocks import Kind

_WIDEST, _GUTTER = 88, 2


class Opening(NamedTuple):
    """A book, and where to open it. With a `query`, at the best match there."""

    book: OwnedBook
    notes: Sequence[UserNote]
    at: Position
    query: str = ""
    numbers: Collection[str] = ()

    @classmethod
    def load(cls, library: Library, book: str, at: Position, query: str = "") -> "Opening":
        return cls(holdings.find(library, book), notes.listed(library, book), at, query)


class Pages(Widget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "scroll(1)", "Down", show=False, system=True),
        Binding("k,up", "scroll(-1)", "Up", show=False, system=True),
        Binding("space,pagedown", "screenful(1)", "Read on"),
        Binding("b,pageup", "screenful(-1)", "Back a screen", show=False),
    ]

    class Moved(Message):
        """Other lines are in view."""

    def __init__(self, library: Library, **options: Any) -> None:
        super().__init__(**options)
        self.ribbon: Ribbon | None = None
        self.top = Spot(1, 0)
        self.in_view: list[Line] = []
        self.marking: Passage | None = None
        self._library = library
        self._shown: Opening | Content = Content()
        self._is_as_opened = True

    @property
    def position(self) -> Position:
        """Of the first words in view."""
        return self.in_view[0].position if self.in_view else (self.top.page, 0)

    @property
    def margin(self) -> int:
        return max((self.size.width - _WIDEST) // 2, _GUTTER)

    @property
    def citation(self) -> str:
        number, block = self.marking.first if self.marking else self.position
        page = self.ribbon.page(number) if self.ribbon else None
        return page.cite(block) if page else ""

    @property
    def figure_in_view(self) -> tuple[int, int]:
        """The page and number of an EPUB's first figure in view, or else the top page and 1."""
        for number, block in dict.fromkeys(line.position for line in self.in_view):
            if self.ribbon and self.ribbon.book.format != "pdf" and (page := self.ribbon.page(number)):
                figures = [at for at, each in enumerate(page.blocks) if each.kind == Kind.FIGURE and each.marker]
                if block in figures:
                    return number, figures.index(block) + 1
        return self.top.page, 1

    @property
    def links(self) -> list[str]:
        """The section numbers that the text in view refers to."""
        spans = ((line, link) for line in self.in_view for link in line.parts_styled(LINK))
        return list(dict.fromkeys(line.content.plain[link.start : link.end] for line, link in spans))

    def link_at(self, on_screen: Offset) -> str:
        x, y = on_screen - self.content_region.offset - (self.margin, 0)
        for line in self.in_view[y : y + 1] if y >= 0 else ():
            for start, end, _ in line.parts_styled(LINK):
                if 0 <= x - line.content[:start].cell_length < end - start:
                    return line.content.plain[start:end]
        return ""

    def show(self, shown: Opening | Content) -> None:
        """A book, or some words in place of one."""
        if shown != self._shown:
            self._shown, self._is_as_opened = shown, True
            self._set_anew()

    def renew(self, opening: Opening) -> None:
        """The same place, with other notes, another query or a new text."""
        self._shown = opening
        self._set_anew()

    def go_to(self, top: Spot) -> None:
        self._is_as_opened = False
        self._look_from(top)

    def action_scroll(self, lines: int) -> None:
        """Down, it stops once the last line is in view."""
        if self.ribbon:
            if lines > 0:
                ahead = sum(1 for _ in islice(self.ribbon.walk(self.top), self.size.height + lines))
                lines = max(ahead - self.size.height, 0)
            self.go_to(self.ribbon.moved(self.top, lines))

    def action_screenful(self, step: int) -> None:
        self.action_scroll(step * max(self.size.height - 2, 1))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.action_scroll(WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.action_scroll(-WHEEL_LINES)

    def on_resize(self) -> None:
        if self.ribbon and self.ribbon.setting.width == self._width:
            self._look_from(self.top)
        else:
            self._set_anew()

    def render_line(self, y: int) -> Strip:
        if y >= len(self.in_view):
            return Strip.blank(self.size.width, self.visual_style.rich_style)
        line = self.in_view[y]
        content = (self._gutter(line) + line.content).pad_left(self.margin - _GUTTER)
        return text.strip(content, self.size.width, self.visual_style)

    @property
    def _width(self) -> int:
        return max(self.size.width - 2 * self.margin + 1, 20)

    def _set_anew(self) -> None:
        shown, place = self._shown, self.position
        if isinstance(shown, Content):
            self.ribbon, self.in_view = None, [Line(line, (0, 0), False) for line in shown.wrap(self._width)]
            self.border_title = self.border_subtitle = None
            self.refresh()
        elif self.size.width:
            old, setting = self.ribbon, Setting(self._width, shown.query, shown.numbers, shown.notes)
            self.ribbon = ribbon = Ribbon(self._library, shown.book, setting)
            if self._is_as_opened:
                top = ribbon.with_context(ribbon.best_match(shown.at)) if shown.query else ribbon.spot_of(shown.at)
            elif old and (old.book, old.setting.width) == (shown.book, setting.width):
                top = Spot(self.top.page, min(self.top.line, len(ribbon.lines_of(self.top.page)) - 1))
            else:
                top = ribbon.spot_of(place)
            self._look_from(top)

    def _look_from(self, top: Spot) -> None:
        if self.ribbon:
            self.top, self.in_view = top, [line for _, line in islice(self.ribbon.walk(top), self.size.height)]
            self.refresh()
            book, page = self.ribbon.book, self.ribbon.page(top.page)
            self.border_title = text.plain(book.title_and_edition)
            self.border_subtitle = text.plain(
                f"{f'p. {page.label} · ' if page and page.label else ''}{top.page} of {book.pages}"
            )
            self.post_message(self.Moved())

    def _gutter(self, line: Line) -> Content:
        def covers(passage: Passage | None) -> bool:
            is_space_before = passage and line.position == passage.first and not (line.is_text or line.content)
            return passage is not None and passage.first <= line.position <= passage.last and not is_space_before

        if covers(self.marking):
            return text.plain("█ ", text.ACCENT)
        is_noted = self.ribbon and any(covers(note.passage) for note in self.ribbon.setting.notes)
        return text.plain("▎ ", text.NOTE) if is_noted else Content("  ")
