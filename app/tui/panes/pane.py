"""What the screens share: a list on the left, details on the right, a filter, marks, and loading on a thread."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from bookwheel.app.librarian.library import Library
from bookwheel.app.tui import text
from bookwheel.app.tui.filters import Filter
from bookwheel.app.tui.text import Text
from bookwheel.app.tui.widgets.details import Details
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.app.tui.work import attempt
from bookwheel.shelves.project.location import Project

Item = TypeVar("Item")
Conditions = Mapping[str, Callable[[Item], object]]
Fields = Mapping[str, Callable[[Item], str | None]]

MARKING: list[BindingType] = [
    Binding("space", "mark", "Mark", show=False, tooltip="Choose several rows"),
    Binding("asterisk", "mark_all", "Mark all", show=False, tooltip="That the filter shows"),
]


def always(_item: object) -> bool:
    return True


class Pane(Container, Generic[Item], inherit_bindings=False):
    BLANK = True
    HEADING: ClassVar[str]
    PLACEHOLDER: ClassVar[str] = "Filter"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Details", show=False, system=True),
        Binding("slash", "filter", "Filter", show=False),
        Binding("tab,right", "detail", "Details", show=False),
        Binding("down", "leave_filter", "To the list", system=True),
        Binding("escape", "back", "Back"),
    ]

    def __init__(self, library: Library, project: Project) -> None:
        super().__init__()
        self.library, self.project = library, project
        self.rows = self.make_rows()
        self.filter = Input(placeholder=self.PLACEHOLDER, compact=True, select_on_focus=False)
        self.left = Vertical(self.filter, self.rows, classes="list")
        self.detail = Details()
        self.right = self.make_right()
        self.is_outdated = True
        self._loaded: Filter[Item] | None = None
        self._wanted: str | None = None

    # What each screen says for itself. `load` and `describe` run on a thread.

    def make_rows(self) -> Rows[Item]:
        raise NotImplementedError

    def make_right(self) -> Widget:
        return self.detail.add_class("detail")

    def load(self) -> Sequence[Item]:
        raise NotImplementedError

    def describe(self, item: Item) -> Content:
        raise NotImplementedError

    def words_of(self, item: Item) -> str:
        return ""

    def fields(self) -> Fields[Item]:
        """What the filter knows by name, as in `author:marsh`."""
        return {}

    def conditions(self) -> Conditions[Item]:
        """The actions that are about the current row, and when each applies. Only then is its key listed."""
        return {}

    def id_of(self, item: Item) -> str:
        """What a `Destination` calls the row."""
        return str(self.rows.key(item))

    def when_empty(self) -> Text:
        return ""

    def caption(self) -> str:
        return ""

    @property
    def items(self) -> Sequence[Item]:
        return self._loaded.items if self._loaded else ()

    @property
    def row(self) -> Item:
        """The item under the cursor, for an action that is among the `conditions` and so never runs without one."""
        return self.rows.items[self.rows.cursor]

    @property
    def chosen(self) -> list[Item]:
        """The marked items, though a filter hide them, or else the one under the cursor."""
        marked = [item for item in self.items if self.rows.key(item) in self.rows.marked] if self.rows.marked else []
        return marked or list(self.rows.items[self.rows.cursor : self.rows.cursor + 1])

    def compose(self) -> ComposeResult:
        self.left.border_title = self.HEADING
        yield self.left
        yield self.right

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if applies := self.conditions().get(action):
            return self.rows.current is not None and bool(applies(self.rows.current))
        if action in ("filter", "leave_filter"):
            return bool(self.items) and self.filter.has_focus == (action == "leave_filter")
        return action != "back" or bool(self.rows.marked or self.classes & {"-detail", "-filtering"})

    def enter(self, row: str | None = None) -> None:
        """With `row`, the cursor goes there, whatever the filter was."""
        self.remove_class("-detail")
        self.screen.set_focus(self.rows, scroll_visible=False)  # At once, or the list would be drawn twice.
        if row is not None:
            self._wanted = row
            self._clear_filter()
        if self.is_outdated or row is not None:
            self.reload()

    def reload(self, *, keep_place: bool = True, wait: Callable[[], None] = lambda: None) -> None:
        """`wait` runs on the thread, between loading and showing."""
        known, self.is_outdated = self._loaded, False

        def load() -> Filter[Item]:
            items = self.load()
            is_same = known and (items is known.items or items == known.items)
            loaded = known if known and is_same else Filter(items, self.words_of, self.fields())
            wait()
            return loaded

        attempt(self, load, lambda loaded: self._show(loaded, keep_place=keep_place), latest="load")

    def show_matching(self, *, keep_place: bool) -> None:
        shown = self._loaded.matching(self.filter.value) if self._loaded else ()
        none = text.muted("Nothing matches. Esc clears the filter.") if self.items else self.when_empty()
        self.rows.show(shown, none, keep_place=keep_place)
        self.left.border_title = (
            f"{self.HEADING} · {f'{len(shown):,} of ' * (len(shown) < len(self.items))}{len(self.items):,}"
        )
        self.set_class(not self.items, "-empty")

    def show_current(self) -> None:
        item = self.rows.current
        attempt(self, lambda: Content("") if item is None else self.describe(item), self.detail.show, latest="detail")

    def unmark(self) -> None:
        self.rows.set_marks(set())

    def typed(self) -> None:
        self.show_matching(keep_place=False)

    def submitted(self) -> None:
        self.rows.focus()

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.rows:
            self.show_current()
            marked = f"{len(self.rows.marked):,} marked" * bool(self.rows.marked)
            caption = text.plain(" · ".join(filter(None, (marked, self.caption()))))
            if self.left.border_subtitle != caption.markup:
                self.left.border_subtitle = caption
        self.refresh_bindings()

    def on_descendant_focus(self) -> None:
        self.set_class(self.right.has_focus_within, "-detail")

    def on_input_changed(self) -> None:
        self.typed()

    def on_input_submitted(self) -> None:
        self.submitted()

    @on(Rows.Opened)
    async def open_clicked(self) -> None:
        await self.run_action("open")

    def action_open(self) -> None:
        self.action_detail()

    def action_filter(self) -> None:
        self.remove_class("-detail").add_class("-filtering")
        self.filter.focus()

    def action_leave_filter(self) -> None:
        self.rows.focus()

    def action_mark(self) -> None:
        self.rows.toggle_mark()

    def action_mark_all(self) -> None:
        """Or, if they are all marked, unmark them."""
        shown, marked = set(map(self.rows.key, self.rows.items)), self.rows.marked
        self.rows.set_marks(marked - shown if shown <= marked else marked | shown)

    def action_detail(self) -> None:
        self.toggle_class("-detail")
        inner = [widget for widget in self.right.walk_children(Widget, with_self=True) if widget.can_focus]
        (inner[0] if self.has_class("-detail") else self.rows).focus()

    def action_back(self) -> None:
        """One step at a time: from the details, out of the filter, and only then the marks."""
        if self.has_class("-detail"):
            self.remove_class("-detail")
        elif self.has_class("-filtering"):
            self._clear_filter()
        else:
            self.unmark()
        self.rows.focus()
        self.refresh_bindings()

    def _clear_filter(self) -> None:
        with self.filter.prevent(Input.Changed):
            self.filter.value = ""
        self.remove_class("-filtering")
        if self._loaded:
            self.show_matching(keep_place=True)

    def _show(self, loaded: Filter[Item], *, keep_place: bool) -> None:
        if loaded is not self._loaded or not loaded.items or not keep_place:
            self._loaded = loaded
            self.rows.fit_to(loaded.items)
            if self.rows.marked:
                self.rows.marked &= set(map(self.rows.key, loaded.items))
            self.show_matching(keep_place=keep_place)
        else:
            self.on_rows_moved(Rows.Moved(self.rows))  # The same rows may have other details.
        if (wanted := self._wanted) is not None:
            places = (at for at, item in enumerate(self.rows.items) if self.id_of(item) == wanted)
            self.rows.move_to(next(places, self.rows.cursor))
            self._wanted = None
