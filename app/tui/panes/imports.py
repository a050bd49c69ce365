"""Imports."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from bookwheel.app.librarian.imports import jobs
from bookwheel.app.librarian.imports.jobs import JobReport
from bookwheel.app.librarian.search import viewing
from bookwheel.app.tui import text
from bookwheel.app.tui.dialogs.printed import Printed
from bookwheel.app.tui.flows import adding
from bookwheel.app.tui.news import name_of
from bookwheel.app.tui.panes.pane import Conditions, Pane
from bookwheel.app.tui.reader.screen import Reader
from bookwheel.app.tui.widgets import picture
from bookwheel.app.tui.widgets.columns import Column
from bookwheel.app.tui.widgets.picture import Picture
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.app.tui.work import act, attempt
from bookwheel.shelves.states import SET_ASIDE, UNFINISHED, JobState
from bookwheel.shelves.text import counted


def _status(job: JobReport) -> Content:
    if job.status == JobState.RUNNING:
        return text.bar(job.progress, 9)
    return text.row(text.chip(job.status), text.plain(" !" if job.warnings else "", "$warning"))


class ImportsPane(Pane[JobReport]):
    HEADING = BINDING_GROUP_TITLE = "Imports"
    DEFAULT_CLASSES = "question"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,o", "overrule(True)", "It is this book", tooltip="Shelve it as ordered"),
        Binding("O", "overrule(False)", "Keep as found", tooltip="Shelve it under its own title"),
        Binding("enter", "read", "Read"),
        Binding("p", "enlarge", "Enlarge"),
        Binding("d", "dismiss", "Dismiss", tooltip="Take it off this list"),
        Binding("r", "retry", "Retry"),
        Binding("c", "cancel", "Cancel"),
        Binding("C", "cancel_all", "Cancel all"),
        Binding("a", "app.add", "Add", tooltip="Or paste or drop paths here"),
        Binding("enter", "open", "Details", show=False, system=True),
    ]
    _reviewed: str | None = None
    _png: bytes | None = None

    def make_rows(self) -> Rows[JobReport]:
        return Rows([Column[JobReport]("Status", _status, 9), Column[JobReport]("Book", name_of)], lambda job: job.job)

    def make_right(self) -> Widget:
        self._first_page = Picture()
        self._first_page.border_title = "Its first page"
        return Horizontal(self.detail, self._first_page, classes="detail")

    def load(self) -> Sequence[JobReport]:
        return jobs.reports(self.library)

    def words_of(self, job: JobReport) -> str:
        return f"{job.source} {name_of(job)} {job.status}"

    def conditions(self) -> Conditions[JobReport]:
        return {
            "overrule": lambda job: job.status in SET_ASIDE,
            "read": lambda job: job.book,
            "enlarge": lambda _job: self._png,
            "dismiss": lambda job: job.status not in UNFINISHED,
            "retry": lambda job: job.status in (JobState.FAILED, *SET_ASIDE),
            "cancel": lambda job: job.status in UNFINISHED,
            "cancel_all": lambda _job: any(job.status in UNFINISHED for job in self.items),
        }

    def when_empty(self) -> Content:
        inbox = text.muted(f"\nYou can also paste or drop paths here, or put files in {self.library.home.inbox}.")
        return text.lines("Nothing has been imported yet.", "", text.keys(("a", "Add files or a folder")), inbox)

    def describe(self, job: JobReport) -> Content:
        if job.status in SET_ASIDE:
            return text.lines(
                text.muted("You ordered"),
                text.title(job.expected or ""),
                text.muted("\nThe file seems to be"),
                job.found or "It does not say.",
                "",
                text.keys(("y", "It is the one I ordered")),
                text.keys(("O", "Keep it as what it is")),
                text.keys(("d", "Discard it")),
                text.muted(f"\n{job.reason}"),
            )
        return text.lines(
            text.title(name_of(job)),
            text.row(
                text.chip(job.status),
                text.muted(f": {job.step}, {job.progress:.0%}" if job.status == JobState.RUNNING else ""),
            ),
            "",
            text.field("Source", text.tail(job.source)),
            text.field("Book", job.book),
            f"\n{job.reason}" if job.reason else None,
            *(text.plain(f"\n{warning}", "$warning") for warning in job.warnings),
        )

    def show_current(self) -> None:
        super().show_current()
        job = self.rows.current
        reviewed = job.job if job and job.status in SET_ASIDE else None
        if reviewed != self._reviewed:
            self._reviewed, self._png = reviewed, None
            self.set_class(reviewed is not None, "-reviewing")
            self._first_page.show(text.muted("…"))
            attempt(self, lambda: self._page_of(reviewed), self._show_page, failed=self._show_page, latest="page")

    def action_enlarge(self) -> None:
        if (job := self.rows.current) and self._png:
            self.app.push_screen(Printed(f"Ordered: {job.expected}", self._png))

    def action_read(self) -> None:
        if (job := self.rows.current) and job.book:
            self.app.push_screen(Reader(self.library, job.book))

    def action_retry(self) -> None:
        job = self.row
        adding.run_jobs(self, self.library, lambda: [jobs.retry(self.library, job.job)], "Trying again.")

    def action_overrule(self, as_ordered: bool) -> None:
        job = self.row
        adding.run_jobs(
            self,
            self.library,
            lambda: [jobs.overrule(self.library, job.job, as_ordered=as_ordered)],
            "Shelving it.",
        )

    def action_cancel(self) -> None:
        job = self.row
        act(self, lambda: jobs.cancel(self.library, job.job), f"Cancelled {name_of(job)}.")

    def action_cancel_all(self) -> None:
        act(self, lambda: jobs.cancel_all(self.library), lambda ids: f"Cancelled {counted(len(ids), 'import')}.")

    def action_dismiss(self) -> None:
        job = self.row
        act(self, lambda: jobs.dismiss(self.library, job.job), f"Took {name_of(job)} off the list.")

    def _page_of(self, job: str | None) -> bytes | str:
        if job is None:
            return ""
        png = viewing.first_page(self.library, job) if picture.CAN_DRAW else None
        return png or viewing.first_page_text(self.library, job) or "It has no text."

    def _show_page(self, page: bytes | str) -> None:
        self._png = page if isinstance(page, bytes) else None
        self._first_page.show(page)
        self.refresh_bindings()
