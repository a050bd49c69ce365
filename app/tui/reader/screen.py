"""The reader: a book's contents beside its text."""

import asyncio
from bisect import bisect_left, bisect_right
from contextlib import suppress
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen

from bookwheel.app.librarian.books import bookmarks
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.search import outline, reading, searching, viewing
from bookwheel.app.librarian.search.outline import ContentsEntry
from bookwheel.app.tui.dialogs.choose import Choose
from bookwheel.app.tui.dialogs.form import Field, Form
from bookwheel.app.tui.dialogs.printed import Printed
from bookwheel.app.tui.flows import outside
from bookwheel.app.tui.messages import Remark, say
from bookwheel.app.tui.reader.contents import Contents, numbered_title
from bookwheel.app.tui.reader.marking import MarkablePages
from bookwheel.app.tui.reader.pages import Opening, Pages
from bookwheel.app.tui.reader.ribbon import Spot
from bookwheel.app.tui.widgets import picture
from bookwheel.app.tui.widgets.bars import KeyBar, StatusLine
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.app.tui.work import attempt
from bookwheel.shelves.anchoring import Position
from bookwheel.shelves.errors import BookwheelError


class Reader(Screen[None]):
    AUTO_FOCUS = "Pages"
    BLANK = True
    BINDING_GROUP_TITLE = "Reader"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back"),
        Binding("enter", "open_section", "Open"),
        Binding("enter", "follow", "Follow", tooltip="A reference in view, like “see 3.7.6”"),
        Binding("backspace", "return", "Return", tooltip="To where you jumped from"),
        Binding("n", "match(1)", "Next match"),
        Binding("N", "match(-1)", "Previous match", show=False),
        Binding("slash", "find", "Find", tooltip="Search inside this book"),
        Binding("tab", "contents", "Contents"),
        Binding("p", "picture", "Picture", show=picture.CAN_DRAW, tooltip="The page as it is printed"),
        Binding("o", "original", "Original", tooltip="Open it at this page"),
        Binding("g", "go_to", "Go to", tooltip="A printed page, a section or a name"),
        Binding("c", "cite", "Cite", tooltip="Copy the citation"),
        Binding("right,l", "turn(1)", "Next page", show=False),
        Binding("left,h", "turn(-1)", "Previous page", show=False),
        Binding("right_square_bracket", "section(1)", "Next section", show=False),
        Binding("left_square_bracket", "section(-1)", "Previous section", show=False),
        Binding("home", "turn(-1000000)", "First page", show=False, system=True),
        Binding("end", "turn(1000000)", "Last page", show=False, system=True),
    ]

    def __init__(self, library: Library, book: str, at: Position | None = None, query: str = "") -> None:
        """Without `at`, it opens where the person stopped reading."""
        super().__init__()
        self._library, self._book, self._at, self._query = library, book, at, query
        self._opening: Opening | None = None
        self._contents, self.pages = Contents(), MarkablePages(library, classes="detail")
        self._numbered: dict[str, ContentsEntry] = {}
        self._jumped_from: list[Position] = []
        self._match: Spot | None = None

    def again(self) -> "Reader":
        return Reader(self._library, self._book, self.pages.position)

    def compose(self) -> ComposeResult:
        yield Horizontal(self._contents, self.pages)
        yield StatusLine()
        yield KeyBar()

    def on_mount(self) -> None:
        self.reload()

    async def on_unmount(self) -> None:
        if self._opening and self.pages.ribbon:
            with suppress(BookwheelError):
                await asyncio.to_thread(bookmarks.keep, self._library, self._opening.book, self.pages.position)

    def reload(self) -> None:
        def load() -> tuple[Opening, list[ContentsEntry]]:
            opening = Opening.load(self._library, self._book, (1, 0))
            at = self._at or bookmarks.place_in(self._library, opening.book)
            return opening._replace(at=at), outline.contents(self._library, self._book)

        def failed(problem: str) -> None:
            say(self, Remark(problem, is_problem=True))
            if self.is_active:
                self.dismiss()

        attempt(self, load, lambda found: self._show(*found), failed=failed, latest="load")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in ("focus_next", "focus_previous", "copy_text", "back") and self.pages.ribbon is None:
            return False
        applies = {
            "open_section": self._contents.has_focus,
            "follow": self.pages.has_focus and self._references,
            "return": self._jumped_from,
            "match": self._query,
        }
        return bool(applies.get(action, True)) and not self.pages.marking

    @on(Pages.Moved)
    def follow_the_text(self) -> None:
        self._contents.follow(self.pages.position)
        self.refresh_bindings()

    def on_click(self, event: events.Click) -> None:
        if (number := self.pages.link_at(event.screen_offset)) in self._numbered:
            self._open(self._numbered[number])

    def action_back(self) -> None:
        self.action_contents() if self._contents.has_focus else self.dismiss()

    def action_turn(self, step: int) -> None:
        top = self.pages.top
        self._move((top.page if step == -1 and top.line else top.page + step, 0))

    def action_section(self, step: int) -> None:
        starts, here = [(entry.page, entry.block) for entry in self._contents.entries], self.pages.position
        if 0 <= (place := bisect_right(starts, here) if step > 0 else bisect_left(starts, here) - 1) < len(starts):
            self._move(starts[place])

    def action_contents(self) -> None:
        self.set_class(not self._contents.has_focus, "-contents")
        (self.pages if self._contents.has_focus else self._contents).focus()

    @on(Rows.Opened)
    def action_open_section(self) -> None:
        if (place := self._contents.current) is not None:
            self.remove_class("-contents")
            self.pages.focus()
            self._open(self._contents.entries[place])

    def action_follow(self) -> None:
        if len(references := self._references) == 1:
            self._open(references[0])
        else:
            Choose("Follow", references, numbered_title).ask(self, lambda chosen: self._open(chosen[0]))

    def action_return(self) -> None:
        self._move(self._jumped_from.pop())

    def action_go_to(self) -> None:
        form = Form("Go to", Field("A printed page number, a section like 3.7.6, or a name"))
        form.attempt(self, lambda typed: self._position_of(typed[0]), self._jump)

    def action_find(self) -> None:
        def find(typed: list[str]) -> str:
            if typed[0] and not searching.matching_pages(self._library, self._book, typed[0]):
                raise BookwheelError("Nothing in this book matches.", "Try other words.")
            return typed[0]

        def show(query: str) -> None:
            self._query, self._match = query, None
            if self._opening:
                self.pages.renew(self._opening._replace(query=query))
            if query:
                self._jumped_from.append(self.pages.position)
                self.action_match(1)

        Form("Find in this book", Field('Words, or a "phrase"', self._query)).attempt(self, find, show)

    def action_match(self, step: int) -> None:
        def go(numbers: list[int]) -> None:
            if not (numbers and (ribbon := self.pages.ribbon)):
                return say(self, "Nothing in this book matches.")
            is_unmoved = self._match and ribbon.with_context(self._match) == self.pages.top
            here = self._match if self._match and is_unmoved else self.pages.top
            self._match = ribbon.match_beside(here, numbers, step)
            return self.pages.go_to(ribbon.with_context(self._match))

        attempt(self, lambda: searching.matching_pages(self._library, self._book, self._query), go)

    def action_cite(self) -> None:
        self.app.copy_to_clipboard(self.pages.citation)
        say(self, f"Copied: {self.pages.citation}")

    def action_picture(self) -> None:
        def show(drawn: viewing.Picture) -> None:
            say(self, "")
            self.app.push_screen(Printed(drawn.citation, drawn.png))

        if picture.CAN_DRAW:
            say(self, "Drawing the page…")
            page, figure = self.pages.figure_in_view
            attempt(self, lambda: viewing.view(self._library, self._book, str(page), figure), show, latest="picture")
        else:
            say(self, "This terminal cannot show pictures, which need Sixel or Kitty graphics. o opens the file.")

    def action_original(self) -> None:
        if self.pages.ribbon and (page := self.pages.ribbon.page(self.pages.top.page)):
            section = page.section_at(self.pages.position[1])
            outside.open_original(self, self._library, page.book, page.number, section.address if section else "")

    @property
    def _references(self) -> list[ContentsEntry]:
        return [self._numbered[number] for number in self.pages.links if number in self._numbered]

    def _show(self, opening: Opening, entries: list[ContentsEntry]) -> None:
        if self._opening is None or entries != self._contents.entries:
            self._contents.fill(entries)
            self._numbered = {entry.number: entry for entry in reversed(entries) if entry.number}
        before, self._opening = self._opening, opening._replace(query=self._query, numbers=self._numbered.keys())
        if before is None:
            self.pages.show(self._opening)
        elif (before.book, before.notes) != (opening.book, opening.notes):
            self.pages.renew(self._opening)

    def _position_of(self, typed: str) -> Position:
        with suppress(BookwheelError):
            return reading.position_of(self._library, self._book, typed), 0
        if typed.isdecimal() or not typed:
            raise BookwheelError(f"No page is numbered “{typed}”.", "Give the number as the book prints it.")
        [entry, *_] = outline.contents(self._library, self._book, typed)
        return entry.page, entry.block

    def _open(self, entry: ContentsEntry) -> None:
        self._jump((entry.page, entry.block))

    def _jump(self, position: Position) -> None:
        self._jumped_from.append(self.pages.position)
        self._move(position)

    def _move(self, position: Position) -> None:
        if self.pages.ribbon:
            self.pages.go_to(self.pages.ribbon.spot_of(position))
