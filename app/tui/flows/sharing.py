"""Publishing a shelf for a team, and following a shelf that a team publishes."""

from collections.abc import Sequence
from pathlib import Path

from textual.dom import DOMNode

from bookwheel.app.librarian.books.shelving import ShelfView
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import publishing, subscriptions
from bookwheel.app.librarian.market.published_shelves import PublishedShelf
from bookwheel.app.librarian.market.publishing import DraftListing, Published
from bookwheel.app.librarian.market.subscriptions import Subscription, TeamShelf
from bookwheel.app.tui import text
from bookwheel.app.tui.dialogs.choose import Choose
from bookwheel.app.tui.dialogs.dialog import Confirm
from bookwheel.app.tui.dialogs.form import Field, Form
from bookwheel.app.tui.flows import adding
from bookwheel.app.tui.messages import Destination, Remark, say
from bookwheel.app.tui.work import attempt
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import counted


def publish(node: DOMNode, library: Library, shelf: ShelfView, sites: Sequence[PublishedShelf]) -> None:
    def write(typed: list[str]) -> Published:
        if not typed[0]:
            raise BookwheelError("A catalogue needs a folder.", "Give one that your team can reach.")
        return publishing.publish(library, Path(typed[0]), shelf=shelf.shelf)

    def report(site: Published) -> str:
        waiting = f"; {counted(len(site.drafts), 'draft')} to approve, with d" * bool(site.drafts)
        return " ".join([f"{site.listings} published{waiting}.", *site.notes])

    folder = Field("The folder to write the catalogue in", sites[0].site if sites else "", is_path=True)
    Form(f"Publish {shelf.name}", folder).act(node, write, report)


def approve(node: DOMNode, library: Library, drafts: Sequence[DraftListing]) -> None:
    def publish_these(chosen: list[DraftListing]) -> Remark:
        notes = [note for site in publishing.approve(library, [each.draft for each in chosen]) for note in site.notes]
        return Remark(" ".join(notes) or f"Published {counted(len(chosen), 'book')}.", is_problem=bool(notes))

    choice = Choose("Approve drafts", drafts, lambda each: f"{each.title}  → {text.tail(each.site)}", several=True)
    choice.act(node, publish_these)


def unpublish(node: DOMNode, library: Library, shelf: ShelfView, sites: Sequence[PublishedShelf]) -> None:
    question = text.lines("Its books are taken off:", *(text.muted(text.tail(each.site, 64)) for each in sites))
    Confirm(f"Unpublish {shelf.name}?", question, "Unpublish").act(
        node,
        lambda _: [publishing.unpublish(library, Path(each.site), shelf.shelf) for each in sites],
        f"{shelf.name} is no longer published.",
    )


def subscribe(node: DOMNode, library: Library) -> None:
    def label(team: TeamShelf) -> str:
        return f"{team.name}: {counted(len(team.listings), 'book')} from {team.catalogue}. {team.description}"

    def start(chosen: list[TeamShelf]) -> Subscription:
        made = subscriptions.subscribe(library, chosen[0].shelf)
        adding.started(library, made.jobs, "")
        return made

    def report(made: Subscription) -> Remark:
        said = f"Subscribed, and getting {counted(len(made.jobs), 'book')}. Later ones come as offers."
        return Remark(said, Destination("shelves", made.shelf))

    def choose(available: list[TeamShelf]) -> None:
        if new := [team for team in available if not team.subscribed_as]:
            Choose("Subscribe, and get its free books", new, label).act(node, start, report)
        else:
            say(node, Remark("No catalogue has a new team shelf. Add your team's in Market.", Destination("market")))

    attempt(node, lambda: subscriptions.available(library), choose)


def unsubscribe(node: DOMNode, library: Library, team: TeamShelf) -> None:
    Confirm(f"Stop following {team.name}?", "The shelf and its books stay, as your own.", "Unsubscribe").act(
        node, lambda _: subscriptions.unsubscribe(library, team.shelf), f"{team.name} is your own shelf now."
    )
