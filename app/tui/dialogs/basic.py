"""Yes or no, a few fields, a choice from a list, and a page to read."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from bookwheel.app.tui import text
from bookwheel.app.tui.text import Text
from bookwheel.app.tui.widgets.rows import Column, Rows, folded, matching

Answer = TypeVar("Answer")
Item = TypeVar("Item")


class Dialog(ModalScreen[Answer]):
    """Esc answers None. The buttons show their keys."""

    AUTO_FOCUS = "Input, VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, heading: str, buttons: dict[str, str]) -> None:
        """`buttons` maps labels to actions."""
        super().__init__()
        self._heading, self._buttons = heading, buttons

    def body(self) -> Sequence[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = text.plain(self._heading)
            yield from self.body()
            with Horizontal(classes="buttons"):
                yield from (
                    Button(text.plain(label), action=f"screen.{action}", compact=True)
                    for label, action in self._buttons.items()
                )

    def ask(self, asker: Widget, then: Callable[[Answer], object]) -> None:
        """Open it, and call `then` unless it is cancelled."""
        asker.app.push_screen(self, lambda answer: None if answer is None else then(answer))  # type: ignore[arg-type]


class Confirm(Dialog[bool]):
    """Enter, like Esc, answers no."""

    AUTO_FOCUS = "Button"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)", "Yes"), Binding("n", "dismiss", "No")]

    def __init__(self, heading: str, question: Text, yes: str) -> None:
        super().__init__(heading, {"n  No": "dismiss", f"y  {yes}": "dismiss(True)"})
        self._question = question

    def body(self) -> Sequence[Widget]:
        return [VerticalScroll(Static(text.plain(self._question)))]


class Notice(Dialog[None]):
    def __init__(self, heading: str, content: Text) -> None:
        super().__init__(heading, {"Esc  Close": "dismiss"})
        self._content = content

    def body(self) -> Sequence[Widget]:
        return [VerticalScroll(Static(text.plain(self._content)))]


class Field(NamedTuple):
    label: str
    value: str = ""
    is_secret: bool = False


class Form(Dialog[list[str]]):
    def __init__(self, heading: str, *fields: Field) -> None:
        super().__init__(heading, {"Esc  Cancel": "dismiss", "Enter  OK": "submit"})
        self._fields = fields

    def body(self) -> Sequence[Widget]:
        pairs = (
            (Label(text.muted(each.label)), Input(each.value, password=each.is_secret, compact=True))
            for each in self._fields
        )
        return [widget for pair in pairs for widget in pair]

    @on(Input.Submitted)
    def action_submit(self) -> None:
        self.dismiss([box.value.strip() for box in self.query(Input)])


class Choose(Dialog[list[Item]], Generic[Item]):
    """Type to narrow the list. With `new`, what is typed is itself a choice; with `several`, Tab marks."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "Down"),
        Binding("up", "move(-1)", "Up"),
        Binding("tab", "mark", "Mark"),
    ]

    def __init__(
        self,
        heading: str,
        items: Sequence[Item],
        label: Callable[[Item], str] = str,
        *,
        several: bool = False,
        new: Callable[[str], Item] | None = None,
    ) -> None:
        super().__init__(
            heading, {"Esc  Cancel": "dismiss", **({"Tab  Mark": "mark"} if several else {}), "Enter  Choose": "choose"}
        )
        self._items, self._several, self._new = items, several, new
        self._texts = [folded(label(item)) for item in items]
        known = set(map(id, items))
        self._rows = Rows[Item]([Column("", lambda item: label(item) + " (new)" * (id(item) not in known))], key=id)

    def body(self) -> Sequence[Widget]:
        self._rows.can_focus = False
        return [
            Input(placeholder="Type to narrow the list" + ", or a new name" * bool(self._new), compact=True),
            self._rows,
        ]

    def on_mount(self) -> None:
        self._show("")

    @on(Input.Changed)
    def narrow(self, event: Input.Changed) -> None:
        self._show(event.value.strip())

    def _show(self, typed: str) -> None:
        fresh = [self._new(typed)] if self._new and typed and folded(typed) not in self._texts else []
        self._rows.show(
            [*matching(self._items, self._texts, typed), *fresh], text.muted("Nothing to choose."), keep_place=False
        )

    def action_move(self, step: int) -> None:
        self._rows.action_move(step)

    def action_mark(self) -> None:
        if self._several:
            self._rows.toggle_mark()

    @on(Input.Submitted)
    @on(Rows.Opened)
    def action_choose(self) -> None:
        self.dismiss([item for item in self._items if id(item) in self._rows.marked] or self._rows.chosen or None)
