"""Library."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from bookwheel.app.librarian.books import holdings, notes, shelving
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.imports import queue, rereading
from bookwheel.app.librarian.projects import activity
from bookwheel.app.librarian.upkeep import erasing
from bookwheel.app.tui import text
from bookwheel.app.tui.dialogs.dialog import Confirm
from bookwheel.app.tui.dialogs.form import Field, Form
from bookwheel.app.tui.filters import flags, folded
from bookwheel.app.tui.flows import adding, outside
from bookwheel.app.tui.flows.shelving import shelve
from bookwheel.app.tui.panes.book_details import book_details
from bookwheel.app.tui.panes.pane import MARKING, Conditions, Fields, Pane, always
from bookwheel.app.tui.reader.screen import Reader
from bookwheel.app.tui.widgets.columns import Column
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.app.tui.widgets.welcome import Welcome
from bookwheel.app.tui.work import act
from bookwheel.shelves.books import FIELDS
from bookwheel.shelves.text import split_names


class Shelved(NamedTuple):
    book: OwnedBook
    shelves: Sequence[str]
    uses: int
    has_notes: bool


_ORDERS: dict[str, tuple[Callable[[Shelved], Any], bool]] = {
    "title": (lambda row: folded(row.book.title), False),
    "use": (lambda row: row.uses, True),
    "author": (lambda row: folded((row.book.authors or ["~"])[0].split()[-1]), False),
    "newest": (lambda row: row.book.added, True),
    "length": (lambda row: row.book.pages, True),
}


def _title(row: Shelved) -> Content:
    manual = text.chip("manual", " manual") if row.book.is_manual else ""
    return text.row(row.book.title, manual, text.plain(" ✎" * row.has_notes, text.NOTE))


class LibraryPane(Pane[Shelved]):
    HEADING = BINDING_GROUP_TITLE = "Library"
    PLACEHOLDER = "Words, shelf: author: year: format: is: or unused"
    HELP = "Filters: `shelf:craft` `author:marsh` `year:2018-` `unused` `is:noted`; `-` before one means not."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Read"),
        Binding("slash", "filter", "Filter"),
        Binding("f", "app.search", "Search text"),
        Binding("a", "app.add", "Add", tooltip="Files, a folder or a URL"),
        Binding("u", "undo", "Undo remove"),
        Binding("b", "shelve", "Shelve"),
        Binding("s", "sort", "Sort", tooltip="By title, use, author, newest or length"),
        Binding("e", "edit", "Edit"),
        Binding("x,delete", "remove", "Remove", tooltip="Your own file is left alone"),
        Binding("X", "purge", "Purge", show=False, tooltip="Erase every trace, for good"),
        Binding("o", "original", "Open the original", show=False),
        Binding("r", "replace", "Replace", show=False, tooltip="With another edition"),
        Binding("R", "reread", "Reread", show=False, tooltip="With today's reader"),
        Binding("c", "app.connect", "Connect an agent", show=False),
        *MARKING,
    ]
    _order = 0
    _removed: tuple[list[str], ...] = ()

    def make_rows(self) -> Rows[Shelved]:
        columns = [
            Column[Shelved]("Title", _title, share=5),
            Column[Shelved]("Authors", lambda row: text.muted(", ".join(row.book.authors)), share=3, needs=56),
            Column[Shelved]("Edition", lambda row: text.edition(row.book.edition), 10, needs=64),
            Column[Shelved]("Year", lambda row: text.muted(row.book.year or ""), 4, needs=90),
            Column[Shelved]("Shelves", lambda row: text.muted(", ".join(row.shelves)), share=2, needs=110),
            Column[Shelved]("Pages", lambda row: f"{row.book.pages:,}", 5, is_number=True),
            Column[Shelved]("Used", lambda row: text.plain(row.uses or "", text.ACCENT), 4, is_number=True),
        ]
        return Rows(columns, lambda row: row.book.book)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield Welcome()

    def load(self) -> Sequence[Shelved]:
        on_shelves = defaultdict(list)
        for shelf in shelving.shelves(self.library):
            for book in shelf.books:
                on_shelves[book].append(shelf.name)
        uses, noted = activity.uses(self.library), {note.book for note in notes.listed(self.library)}
        rows = (
            Shelved(book, on_shelves.get(name, ()), uses[name].times if name in uses else 0, name in noted)
            for name, book in holdings.owned(self.library).items()
        )
        key, is_reversed = list(_ORDERS.values())[self._order]
        return sorted(rows, key=key, reverse=is_reversed)

    def caption(self) -> str:
        return f"by {list(_ORDERS)[self._order]}"

    def words_of(self, row: Shelved) -> str:
        return f"{row.book.title_and_edition} {' '.join(row.book.authors)} {row.book.book}"

    def fields(self) -> Fields[Shelved]:
        return {
            "title": lambda row: row.book.title,
            "author": lambda row: " ".join(row.book.authors),
            "shelf": lambda row: " ".join(row.shelves),
            "year": lambda row: row.book.year,
            "edition": lambda row: row.book.edition,
            "language": lambda row: row.book.language,
            "format": lambda row: row.book.format,
            "is": lambda row: flags(
                unused=not row.uses,
                unshelved=not row.shelves,
                noted=row.has_notes,
                manual=row.book.is_manual,
                ocr=row.book.is_ocr,
            ),
        }

    def conditions(self) -> Conditions[Shelved]:
        return dict.fromkeys(("open", "shelve", "edit", "remove", "purge", "original", "replace", "reread"), always)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("undo", "sort"):
            return bool(self._removed if action == "undo" else self.items)
        return super().check_action(action, parameters)

    def describe(self, row: Shelved) -> Content:
        return book_details(self.library, row.book)

    def action_open(self) -> None:
        self.app.push_screen(Reader(self.library, self.row.book.book))

    def action_sort(self) -> None:
        self._order = (self._order + 1) % len(_ORDERS)
        self.reload(keep_place=False)

    def action_shelve(self) -> None:
        shelve(self, self.library, self._chosen_ids, self.unmark)

    def action_edit(self) -> None:
        def save(typed: list[str]) -> OwnedBook:
            """Only what was changed, since no later reading corrects a field that a person has set."""
            changes = {name: new for name, new in zip(FIELDS, typed, strict=True) if new != old[name]}
            authors = {"authors": split_names(changes["authors"])} if "authors" in changes else {}
            return holdings.edit(self.library, book.book, {**changes, **authors})

        book = self.row.book
        old = {name: getattr(book, name) or "" for name in FIELDS} | {"authors": "; ".join(book.authors)}
        fields = (Field(name.title() + ", separated by ;" * (name == "authors"), old[name]) for name in FIELDS)
        Form("Edit", *fields).act(self, save, lambda saved: f"Saved {saved.title}.")

    def action_original(self) -> None:
        outside.open_original(self, self.library, self.row.book)

    def action_replace(self) -> None:
        row = self.row
        adding.pick_file(
            self,
            self.library,
            f"Another edition of {row.book.title}",
            lambda sources: queue.add_replacement(self.library, row.book.book, sources[0]),
        )

    def action_reread(self) -> None:
        ids = self._chosen_ids
        adding.run_jobs(self, self.library, lambda: rereading.queue(self.library, ids), f"Rereading {self._named}.")
        self.unmark()

    def action_remove(self) -> None:
        self._removed = (*self._removed, ids := self._chosen_ids)
        act(self, lambda: holdings.remove(self.library, ids), f"Removed {self._named}. u undoes it.")

    def action_undo(self) -> None:
        ids, self._removed = self._removed[-1], self._removed[:-1]
        act(
            self,
            lambda: holdings.bring_back(self.library, ids),
            lambda books: f"Brought back {text.some([book.title for book in books])}.",
        )

    def action_purge(self) -> None:
        ids = self._chosen_ids
        question = "The library's copy, its text and your notes on it are erased. This cannot be undone."
        Confirm(f"Purge {self._named}?", question, "Purge").act(
            self, lambda _: erasing.purge(self.library, ids), f"Purged {self._named}."
        )

    @property
    def _chosen_ids(self) -> list[str]:
        return [row.book.book for row in self.chosen]

    @property
    def _named(self) -> str:
        return text.some([row.book.title for row in self.chosen])
