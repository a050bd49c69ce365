"""Shelves."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from bookwheel.app.librarian.books import holdings, shelving
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.books.shelving import ShelfView
from bookwheel.app.librarian.market import published_shelves, publishing, subscriptions
from bookwheel.app.librarian.market.published_shelves import PublishedShelf
from bookwheel.app.librarian.market.publishing import DraftListing
from bookwheel.app.librarian.market.subscriptions import TeamShelf
from bookwheel.app.librarian.projects import auto_mode, contracts
from bookwheel.app.tui import text
from bookwheel.app.tui.dialogs.choose import Choose
from bookwheel.app.tui.dialogs.dialog import Confirm
from bookwheel.app.tui.dialogs.form import Field, Form
from bookwheel.app.tui.flows import sharing
from bookwheel.app.tui.flows.shelving import filled
from bookwheel.app.tui.messages import Search
from bookwheel.app.tui.panes.pane import Conditions, Pane, always
from bookwheel.app.tui.reader.screen import Reader
from bookwheel.app.tui.widgets.columns import Column
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.app.tui.work import act
from bookwheel.shelves.text import counted


class SharedShelf(NamedTuple):
    shelf: ShelfView
    sites: Sequence[PublishedShelf]
    team: TeamShelf | None


def _sharing(row: SharedShelf) -> Content:
    if drafts := sum(len(site.drafts) for site in row.sites):
        return text.chip("draft", counted(drafts, "draft"))
    if any(site.is_behind for site in row.sites):
        return text.chip("draft", "changed")
    return text.chip("published" if row.sites else "team" if row.team else "")


def _site_line(site: PublishedShelf) -> Content:
    step = f"{counted(len(site.drafts), 'draft')}: d approves" if site.drafts else "changed since: p publishes"
    due = text.chip("draft", f"  {step}" * bool(site.drafts or site.is_behind))
    return text.row(text.muted(f"{site.listings} published at {text.tail(site.site)}"), due)


class ShelvesPane(Pane[SharedShelf]):
    HEADING = BINDING_GROUP_TITLE = "Shelves"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "approve", "Approve drafts"),
        Binding("n", "new", "New"),
        Binding("a", "fill", "Add books"),
        Binding("J", "shift(1)", "Move", key_display="J/K", tooltip="The shelf or the book, down or up"),
        Binding("K", "shift(-1)", "Move up", show=False, system=True),
        Binding("p", "publish", "Publish", tooltip="As a catalogue for a team"),
        Binding("s", "subscribe", "Subscribe", tooltip="To a team's shelf"),
        Binding("e", "edit", "Edit", tooltip="Rename or describe the shelf"),
        Binding("x,delete", "remove", "Remove", tooltip="The book from the shelf, or the shelf"),
        Binding("c", "contract", "Contract", tooltip="Make this shelf a project's contract"),
        Binding("f", "search", "Search this shelf", show=False),
        Binding("P", "unpublish", "Unpublish", show=False),
        Binding("S", "unsubscribe", "Unsubscribe", show=False),
    ]
    _owned: Mapping[str, OwnedBook] = {}
    _drafts: Sequence[DraftListing] = ()

    def make_rows(self) -> Rows[SharedShelf]:
        columns = [
            Column[SharedShelf]("Shelf", lambda row: row.shelf.name),
            Column[SharedShelf]("", _sharing, 9),
            Column[SharedShelf]("Books", lambda row: str(len(row.shelf.books)), 5, is_number=True),
        ]
        return Rows(columns, lambda row: row.shelf.shelf)

    def make_right(self) -> Widget:
        columns = [
            Column[OwnedBook]("Title", lambda book: book.title_and_edition, share=5),
            Column[OwnedBook]("Authors", lambda book: text.muted(", ".join(book.authors)), share=3, needs=56),
        ]
        self._books = Rows(columns, lambda book: book.book)
        self.detail.can_focus = False
        return Vertical(self.detail, self._books, classes="detail")

    def load(self) -> Sequence[SharedShelf]:
        self._owned, self._drafts = holdings.owned(self.library), publishing.drafts(self.library)
        sites = published_shelves.sites_of_shelves(self.library)
        teams = {team.subscribed_as: team for team in subscriptions.available(self.library)}
        found = shelving.shelves(self.library)
        return [SharedShelf(shelf, sites.get(shelf.shelf, ()), teams.get(shelf.shelf)) for shelf in found]

    def words_of(self, row: SharedShelf) -> str:
        return f"{row.shelf.name} {row.shelf.description}"

    def conditions(self) -> Conditions[SharedShelf]:
        return {
            **dict.fromkeys(("fill", "shift", "edit", "remove"), always),
            **dict.fromkeys(("contract", "search"), lambda row: row.shelf.books),
            "publish": lambda row: row.shelf.books or row.sites,
            "unpublish": lambda row: row.sites,
            "unsubscribe": lambda row: row.team,
        }

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._drafts) if action == "approve" else super().check_action(action, parameters)

    def when_empty(self) -> Content:
        return text.lines("No shelves yet.", "", text.keys(("n", "Make one"), ("s", "Subscribe to a team's")))

    def describe(self, row: SharedShelf) -> Content:
        team = text.muted(f"Follows the team's, in {row.team.catalogue}") if row.team else None
        return text.lines(row.shelf.description or text.muted("e describes it."), *map(_site_line, row.sites), team)

    def show_current(self) -> None:
        super().show_current()
        if row := self.rows.current:
            books = [self._owned[book] for book in row.shelf.books if book in self._owned]
            self._books.show(books, text.lines("This shelf is empty.", "", text.keys(("a", "Add books"))))
            self.right.border_title = text.plain(row.shelf.name)
        self._books.display = row is not None

    def action_open(self) -> None:
        if self._books.has_focus and (book := self._books.current):
            self.app.push_screen(Reader(self.library, book.book))
        else:
            self.action_detail()

    def action_new(self) -> None:
        Form("New shelf", Field("Name"), Field("What it is for")).act(
            self,
            lambda typed: shelving.create(self.library, *typed),
            lambda shelf: self._follow(shelf, f"Made {shelf.name}. a adds books."),
        )

    def action_edit(self) -> None:
        shelf = self.row.shelf
        Form("Edit shelf", Field("Name", shelf.name), Field("What it is for", shelf.description)).act(
            self,
            lambda typed: shelving.edit(self.library, shelf.shelf, *typed),
            lambda new: self._follow(new, f"Saved {new.name}."),
        )

    def action_fill(self) -> None:
        shelf = self.row.shelf
        others = [book for book in self._owned.values() if book.book not in shelf.books]
        Choose(f"Add to {shelf.name}", others, lambda book: book.title_and_edition, several=True).act(
            self,
            lambda books: shelving.add_books(self.library, shelf.shelf, [book.book for book in books]),
            lambda new: filled(new).text,
        )

    def action_shift(self, step: int) -> None:
        """Whichever has the focus: the shelf among the shelves, or the book on it."""
        shelf = self.row.shelf.shelf
        if not self._books.has_focus:
            place = self.items.index(self.row) + step + 1
            act(self, lambda: shelving.move(self.library, shelf, place))
        elif book := self._books.current:
            place = self._books.cursor + step + 1
            act(self, lambda: shelving.move_book(self.library, shelf, book.book, place))

    def action_remove(self) -> None:
        shelf = self.row.shelf
        if not self._books.has_focus:
            Confirm(f"Delete {shelf.name}?", "Its books stay in the library.", "Delete").act(
                self, lambda _: shelving.remove(self.library, shelf.shelf), f"Deleted {shelf.name}."
            )
        elif book := self._books.current:
            act(self, lambda: shelving.take_books(self.library, shelf.shelf, [book.book]), f"Took {book.title} off.")

    def action_contract(self) -> None:
        shelf, folder = self.row.shelf, Field("The project's folder", self.project.checkout, is_path=True)
        Form(f"Make {shelf.name} a contract", folder).act(
            self,
            lambda typed: contracts.make(self.library, auto_mode.around(self.library, typed[0]), shelf.shelf),
            lambda listed: f"bookwheel.shelf lists {counted(len(listed), 'book')}. Commit it to share it.",
        )

    def action_search(self) -> None:
        self.post_message(Search(shelf=self.row.shelf.name))

    def action_publish(self) -> None:
        sharing.publish(self, self.library, self.row.shelf, self.row.sites)

    def action_approve(self) -> None:
        """This shelf's drafts or, if it has none, all that wait, a published folder's among them."""
        own = [draft for row in self.chosen for site in row.sites for draft in site.drafts]
        sharing.approve(self, self.library, own or self._drafts)

    def action_unpublish(self) -> None:
        sharing.unpublish(self, self.library, self.row.shelf, self.row.sites)

    def action_subscribe(self) -> None:
        sharing.subscribe(self, self.library)

    def action_unsubscribe(self) -> None:
        if team := self.row.team:
            sharing.unsubscribe(self, self.library, team)

    def _follow(self, shelf: ShelfView, said: str) -> str:
        self.enter(shelf.shelf)
        return said
