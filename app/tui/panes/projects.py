"""Projects."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from bookwheel.app.librarian.market.listings import ListingCard
from bookwheel.app.librarian.projects import auto_mode, contracts, notebooks, suggestions
from bookwheel.app.librarian.projects.auto_mode import AutoMode
from bookwheel.app.librarian.upkeep import backups, doctor
from bookwheel.app.tui import text
from bookwheel.app.tui.dialogs.choose import Choose
from bookwheel.app.tui.dialogs.dialog import Notice
from bookwheel.app.tui.dialogs.form import Field, Form
from bookwheel.app.tui.flows import getting
from bookwheel.app.tui.messages import Destination, Go, Remark, say
from bookwheel.app.tui.panes.pane import Conditions, Pane, always
from bookwheel.app.tui.panes.project_details import project_details
from bookwheel.app.tui.widgets.columns import Column
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.app.tui.work import act, attempt
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.text import counted


class ProjectState(NamedTuple):
    project: Project
    mode: AutoMode


class ProjectsPane(Pane[ProjectState]):
    HEADING = BINDING_GROUP_TITLE = "Projects"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "auto_mode", "Auto Mode", tooltip="Turn the hooks on or off for this project"),
        Binding("g", "get", "Get", tooltip="Books for its dependencies"),
        Binding("r", "recall", "Recall", tooltip="Judge the memory hook's choices"),
        Binding("d", "doctor", "Doctor", tooltip="Check the library and run the agent's wiring"),
        Binding("x", "forget", "Forget", tooltip="A topic in the notebook"),
        Binding("c", "app.connect", "Connect", tooltip="Register Bookwheel with an agent client"),
        Binding("n", "new", "New", show=False, tooltip="Turn Auto Mode on for another folder"),
        Binding("m", "make", "Make contract", show=False, tooltip="From the notebook's hits"),
        Binding("o", "offers", "Meet contract", show=False, tooltip="Raise offers for its missing books"),
        Binding("b", "backup", "Back up the library", show=False),
    ]

    def make_rows(self) -> Rows[ProjectState]:
        columns = [
            Column[ProjectState]("Project", lambda entry: entry.project.name),
            Column[ProjectState]("Auto", lambda entry: text.chip("on" if entry.mode.is_on else "off"), 4),
        ]
        return Rows(columns, lambda entry: entry.project.root)

    def load(self) -> Sequence[ProjectState]:
        others = (each for each in auto_mode.known(self.library) if each.root != self.project.root)
        return [ProjectState(each, auto_mode.state_of(each)) for each in (self.project, *others)]

    def words_of(self, entry: ProjectState) -> str:
        return entry.project.root

    def conditions(self) -> Conditions[ProjectState]:
        return dict.fromkeys(("auto_mode", "get", "recall", "forget", "make", "offers", "doctor"), always)

    def enter(self, row: str | None = None) -> None:
        """Some of what it shows is in files, whose changes nothing announces."""
        self.is_outdated = True
        super().enter(row)

    def describe(self, entry: ProjectState) -> Content:
        return project_details(self.library, *entry)

    def action_auto_mode(self) -> None:
        project, mode = self.row
        act(
            self,
            lambda: auto_mode.turn_off(project) if mode.is_on else auto_mode.turn_on(self.library, project),
            lambda new: f"Auto Mode is {'on' if new.is_on else 'off'} for {project.name}.",
        )

    def action_get(self) -> None:
        def choose(cards: list[ListingCard]) -> None:
            if cards:
                choice = Choose("Get", cards, lambda card: f"{card.title_and_edition}, {card.terms}", several=True)
                choice.ask(self, lambda chosen: getting.get_listings(self, self.library, chosen))
            else:
                say(self, "No listing is suggested for this project's dependencies.")

        project = self.row.project
        attempt(
            self,
            lambda: suggestions.for_project(self.library, project),
            lambda found: choose([each.listing for each in found if each.listing and not each.book]),
        )

    def action_recall(self) -> None:
        self.post_message(Go(Destination("recall", self.row.project.root)))

    def action_new(self) -> None:
        folders = (
            Field(each, is_path=True) for each in ("The project's folder", "Its memory folder, if not Claude Code's")
        )
        Form("Turn Auto Mode on", *folders).act(
            self,
            lambda typed: auto_mode.turn_on(self.library, auto_mode.around(self.library, typed[0]), typed[1] or None),
            lambda mode: Remark("Auto Mode is on.", Destination("projects", mode.project)),
        )

    def action_forget(self) -> None:
        def choose(topics: list[str]) -> None:
            Choose("Forget a topic", topics).act(
                self, lambda chosen: notebooks.forget(self.library, project, chosen[0]), "Forgotten."
            )

        project = self.row.project
        attempt(self, lambda: [row.topic for row in notebooks.rows(self.library, project)], choose)

    def action_make(self) -> None:
        project = self.row.project
        act(
            self,
            lambda: contracts.make(self.library, project),
            lambda listed: f"bookwheel.shelf lists {counted(len(listed), 'book')}.",
        )

    def action_offers(self) -> None:
        def raise_offers() -> Remark:
            made = [book.offer for book in contracts.check(self.library, project) if book.offer]
            said = f"{counted(len(made), 'offer')} for the contract's missing books."
            return Remark(said, Destination("offers", made[0]) if made else None)

        project = self.row.project
        act(self, raise_offers)

    def action_doctor(self) -> None:
        def examine() -> Content:
            found = doctor.examine(self.library, project)
            return text.lines(
                *(
                    text.row(
                        text.chip(each.health, f"{each.health:<7}"),
                        f"{each.check}: {each.detail} ",
                        text.muted(each.fix),
                    )
                    for each in found
                )
            )

        def show(findings: Content) -> None:
            say(self, "")
            self.app.push_screen(Notice("Doctor", findings))

        project = self.row.project
        say(self, "Examining…")
        attempt(self, examine, show)

    def action_backup(self) -> None:
        Form("Back up the library", Field("File", "~/bookwheel-backup.zip", is_path=True)).act(
            self, lambda typed: backups.back_up(self.library, Path(typed[0])), lambda made: f"Wrote {made.path}."
        )
