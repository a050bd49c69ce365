"""A screen whose rows are places in books, with the page at the right."""

from typing import ClassVar, NamedTuple, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from bookwheel.app.librarian.books import holdings
from bookwheel.app.tui.panes.pane import Conditions, Pane
from bookwheel.app.tui.reader.pages import Opening, Pages
from bookwheel.app.tui.reader.screen import Reader
from bookwheel.app.tui.work import attempt
from bookwheel.shelves.anchoring import Position

Item = TypeVar("Item")


class Pointer(NamedTuple):
    book: str
    at: Position
    query: str = ""


class PreviewPane(Pane[Item]):
    """`describe` is for a row that points to no page."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "Read")]

    def pointer_of(self, item: Item) -> Pointer | None:
        raise NotImplementedError

    def make_right(self) -> Widget:
        self.pages = Pages(self.library, classes="detail")
        return self.pages

    def conditions(self) -> Conditions[Item]:
        return {"open": self.pointer_of}

    def show_current(self) -> None:
        item = self.rows.current

        def load() -> Opening | Content:
            pointer = None if item is None else self.pointer_of(item)
            if pointer and holdings.get(self.library, pointer.book):
                return Opening.load(self.library, *pointer)
            return Content() if item is None else self.describe(item)

        attempt(self, load, self.pages.show, latest="detail")

    def action_open(self) -> None:
        if self.rows.items and (pointer := self.pointer_of(self.row)):
            self.app.push_screen(Reader(self.library, *pointer))
