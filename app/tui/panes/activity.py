"""Activity: what agents search and read, as they do it."""

import os
import time
from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.projects import activity
from bookwheel.app.tui import text
from bookwheel.app.tui.dialogs.choose import Choose
from bookwheel.app.tui.dialogs.dialog import Confirm
from bookwheel.app.tui.messages import Search
from bookwheel.app.tui.panes.pane import Conditions, Fields, always
from bookwheel.app.tui.panes.preview import Pointer, PreviewPane
from bookwheel.app.tui.widgets.columns import Column
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.shelves.activity_log import Call, Verb

_QUESTIONS = (Verb.SCOUTED, Verb.SEARCHED)
_EVERY_PROJECT = "Every project"


def _when(call: Call) -> Content:
    is_today = time.localtime(call.at)[:3] == time.localtime()[:3]
    return text.muted(time.strftime("%H:%M" if is_today else "%d %b", time.localtime(call.at)))


def _project(call: Call) -> str:
    return os.path.basename(call.project)


class ActivityPane(PreviewPane[Call]):
    HEADING = BINDING_GROUP_TITLE = "Activity"
    PLACEHOLDER = "Words, project: book: or did:read"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "next_place", "Next hit", tooltip="That the agent was shown"),
        Binding("f", "search", "Search for it"),
        Binding("p", "project", "Project"),
        Binding("slash", "filter", "Filter"),
        Binding("X", "clear", "Clear", tooltip="The feed, and the counts of use"),
    ]
    _owned: Mapping[str, OwnedBook] = {}
    _stepped: tuple[Call, int] | None = None

    def make_rows(self) -> Rows[Call]:
        columns = [
            Column[Call]("When", _when, 6),
            Column[Call]("Project", lambda call: text.muted(_project(call)), 14, needs=56),
            Column[Call](
                "Did", lambda call: text.plain(call.verb, "$secondary" if call.verb in _QUESTIONS else text.ACCENT), 8
            ),
            Column[Call]("What", self._what),
        ]
        return Rows(columns, lambda call: call)

    def load(self) -> Sequence[Call]:
        self._owned = holdings.owned(self.library)
        return activity.feed(self.library)

    def words_of(self, call: Call) -> str:
        return f"{call.asked} {self._title(call)} {_project(call)}"

    def fields(self) -> Fields[Call]:
        return {"project": _project, "book": self._title, "did": lambda call: call.verb}

    def conditions(self) -> Conditions[Call]:
        return {
            "open": lambda call: call.shown,
            "next_place": lambda call: call.verb in _QUESTIONS and len(call.shown) > 1,
            "search": lambda call: call.verb in _QUESTIONS,
            "clear": always,
        }

    def caption(self) -> str:
        return "kept on this machine only"

    def when_empty(self) -> Content:
        what = "Nothing yet. What a connected agent searches and reads shows here as it happens."
        return text.lines(what, "", text.keys(("1", "Library, then c to connect one")))

    def show_matching(self, *, keep_place: bool) -> None:
        """At the top, the cursor follows the newest call."""
        super().show_matching(keep_place=keep_place and self.rows.cursor > 0)

    def pointer_of(self, call: Call) -> Pointer | None:
        if not call.shown:
            return None
        book, page = call.shown[self._place_in(call)]
        block = activity.block_read(self.library, call) if call.verb == Verb.READ else 0
        return Pointer(book, (page, block), "" if call.verb == Verb.VIEWED else call.asked.replace('"', " "))

    def describe(self, call: Call) -> Content:
        outcome = "That book is no longer in the library." if call.shown else "The library had nothing."
        return text.lines(text.title(call.asked), text.muted(f"{_project(call)}, {text.ago(call.at)}"), "", outcome)

    def action_next_place(self) -> None:
        call = self.row
        self._stepped = (call, (self._place_in(call) + 1) % len(call.shown))
        self.show_current()

    def action_search(self) -> None:
        self.post_message(Search(self.row.asked))

    def action_project(self) -> None:
        def narrow(names: list[str]) -> None:
            self.filter.value = "" if names[0] == _EVERY_PROJECT else f'project:"{names[0]}"'
            self.set_class(bool(self.filter.value), "-filtering")

        Choose("Project", [_EVERY_PROJECT, *dict.fromkeys(map(_project, self.items))]).ask(self, narrow)

    def action_clear(self) -> None:
        question = "What agents have searched and read is forgotten, and with it how often each book was used."
        Confirm("Clear the activity?", question, "Clear").act(
            self, lambda _: activity.clear(self.library), "Cleared the activity."
        )

    def _place_in(self, call: Call) -> int:
        return self._stepped[1] if self._stepped and self._stepped[0] == call else 0

    def _title(self, call: Call) -> str:
        book = call.shown[0][0] if call.shown else ""
        return self._owned[book].title if book in self._owned else book

    def _what(self, call: Call) -> Content:
        if call.verb not in _QUESTIONS:
            return text.row(self._title(call), text.muted(f"  {call.asked}"))
        return text.row(
            call.asked, text.muted(f"  {self._title(call)}") if call.shown else text.chip("miss", "  nothing")
        )
