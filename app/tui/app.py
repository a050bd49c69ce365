"""The app itself: which screen shows, and the keys that work on all of them."""

import asyncio
import gc
import sys
from collections.abc import Callable
from functools import cache
from multiprocessing import resource_tracker
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import ContentSwitcher, HelpPanel, KeyPanel, Tabs

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogues
from bookwheel.app.tui import themes
from bookwheel.app.tui.dialogs.picker import sources_in
from bookwheel.app.tui.flows import adding, connecting, meaning
from bookwheel.app.tui.messages import Destination, Go, Remark, Search, say
from bookwheel.app.tui.news import News
from bookwheel.app.tui.palette import Everything
from bookwheel.app.tui.panes.pane import Pane
from bookwheel.app.tui.panes.registry import PANES, TABS
from bookwheel.app.tui.panes.search import SearchPane
from bookwheel.app.tui.reader.screen import Reader
from bookwheel.app.tui.watching import WatchingApp
from bookwheel.app.tui.widgets.bars import KeyBar, ScreenTabs, StatusLine
from bookwheel.app.tui.work import act
from bookwheel.shelves.files import replace_text
from bookwheel.shelves.project.location import Project


@cache
def _freeze_what_is_loaded() -> None:
    """Once. A full collection over it takes 115 ms, and would stall about every tenth key."""
    gc.collect()
    gc.freeze()


class _Backdrop(Screen[None]):
    BLANK = True  # Textual draws each covered container too, unless it says that it has nothing to show.


class _Switcher(ContentSwitcher):
    BLANK = True


class Bookwheel(WatchingApp):
    TITLE = "Bookwheel"
    CSS_PATH: ClassVar = ["app.tcss", "panes/panes.tcss", "dialogs/dialogs.tcss", "reader/reader.tcss"]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = None
    COMMANDS: ClassVar = {Everything}
    BINDING_GROUP_TITLE = "Everywhere"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "go('library')", "Library", show=False, key_display="1-9", tooltip="and the other screens"),
        *(
            Binding(str(digit), f"go('{name}')", name.title(), show=False, system=True)
            for digit, name in list(enumerate(TABS, 1))[1:]
        ),
        Binding("f", "search", "Search text", show=False, tooltip="Inside every book"),
        Binding("ctrl+g", "follow_remark", "Show", show=False, priority=True, tooltip="What the last message is about"),
        Binding("D", "devdocs", "Add DevDocs", show=False, tooltip="Official documentation, as a catalogue"),
        Binding("M", "meaning", "Search by meaning", show=False, tooltip="On or off"),
        Binding("t", "light_or_dark", "Light or dark", show=False),
        Binding("q", "quit", "Quit", show=False),
        Binding("question_mark", "help", "Help"),
    ]

    def __init__(self, library: Library, project: Project, *, is_demo: bool = False) -> None:
        super().__init__(library)
        if sys.platform != "win32":
            # A worker that draws a page needs it, and it cannot be started once Textual has replaced stderr.
            resource_tracker.ensure_running()
        self.animation_level = "none"
        self._project, self._is_demo = project, is_demo
        self._tabs, self._switcher = ScreenTabs(list(TABS)), _Switcher()
        self._panes: dict[str, Pane[Any]] = {}
        self._before_search: tuple[str, Reader | None] = ("library", None)
        self._waiting: dict[str, int] = {}
        self._unseen = {"library": 0, "activity": 0}
        self._theme_file = library.home.root / "theme"
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        stored = self._theme_file.read_text(errors="replace").strip() if self._theme_file.exists() else ""
        self.theme = self._stored_theme = stored if stored in self.available_themes else themes.DARK.name

    @property
    def pane(self) -> Pane[Any]:
        return self._panes[self._switcher.current or "library"]

    def get_default_screen(self) -> Screen[None]:
        return _Backdrop(id="_default")

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._switcher
        yield StatusLine()
        yield KeyBar()

    async def on_mount(self) -> None:
        await self.action_go("library")
        self.start_watching()

    def on_unmount(self) -> None:
        if self.theme != self._stored_theme:
            replace_text(self._theme_file, self.theme)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "follow_remark" or bool(self.remark and self.remark.to)

    async def on_event(self, event: events.Event) -> None:
        """Esc closes the help before it does anything else."""
        if isinstance(event, events.Key) and event.key == "escape" and self.screen.query_children(HelpPanel):
            self.action_hide_help_panel()
        else:
            await super().on_event(event)

    def show_changes(self, wait: Callable[[], None], *, has_activity: bool) -> None:
        self._unseen["activity"] |= has_activity
        for pane in self._panes.values():
            pane.is_outdated = True
        for pane in {self.pane, self._panes["library"]}:  # An import changes the Library most, and it is slow to load.
            pane.reload(wait=wait)
        for screen in self.screen_stack:
            if isinstance(screen, Reader):
                screen.reload()

    def show_news(self, news: News) -> None:
        self._waiting = news.waiting
        self._unseen["library"] += news.arrived
        self._show_badges()

    async def prepare(self) -> None:
        """One more screen, so that the first visit to it is as quick as the next."""
        if name := next((name for name in (*TABS, "search") if name not in self._panes), None):
            await self._mount(name)
            self._panes[name].reload()
        else:
            _freeze_what_is_loaded()

    async def action_go(self, name: str, row: str | None = None) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        with self.batch_update():
            if name not in self._panes:
                await self._mount(name)
            self._switcher.current = name
            if name != "search":
                self._tabs.point_at(name if name in TABS else "projects")
            self._show_badges()
            self.pane.enter(row)

    async def action_do(self, name: str, action: str) -> None:
        """Another screen's action. One that is about a row is not run on a row that the person has not seen."""
        is_in_view = name == self._switcher.current and len(self.screen_stack) == 1
        await self.action_go(name)
        await asyncio.gather(*(each.wait() for each in self.workers if each.group == "load"), return_exceptions=True)
        [binding, *_] = (each for each in Binding.make_bindings(self.pane.BINDINGS) if each.action == action)
        if action.partition("(")[0] in self.pane.conditions() and not is_in_view:
            say(self, f"{binding.description}: choose a row, and press {self.get_key_display(binding)}.")
        elif not await self.run_action(action, self.pane):
            say(self, f"{binding.description} does not apply now.")

    async def action_read(self, book: str) -> None:
        await self.action_go("library", book)
        self.push_screen(Reader(self.library, book))

    async def action_search(self, query: str | None = None, shelf: str | None = None) -> None:
        reader = self.screen.again() if isinstance(self.screen, Reader) else None
        if self._switcher.current != "search":
            self._before_search = (self._switcher.current or "library", reader)
        elif reader:
            self._before_search = (self._before_search[0], reader)
        await self.action_go("search")
        self.query_one(SearchPane).start(query, shelf)

    async def action_leave_search(self) -> None:
        name, reader = self._before_search
        await self.action_go(name)
        if reader:
            self.push_screen(reader)

    async def action_follow_remark(self) -> None:
        if self.remark and (to := self.remark.to):
            self.remark = None
            await self.action_go(*to)

    def action_add(self) -> None:
        adding.pick_and_add(self, self.library)

    def action_connect(self) -> None:
        if self._is_demo:
            say(self, "The demo's library is thrown away, so no agent is connected to it.")
        else:
            connecting.connect(self, self.library)

    def action_devdocs(self) -> None:
        done = Remark("DevDocs is in the market. Each set is downloaded only when you get it.", Destination("market"))
        act(self, lambda: catalogues.add(self.library, "devdocs"), done, meanwhile="Reading DevDocs' list…")

    def action_meaning(self) -> None:
        meaning.toggle(self, self.library)

    def action_light_or_dark(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def action_help(self) -> None:
        """The panel cannot take the focus, so this key also scrolls it, and at its end closes it."""
        if not (panels := self.screen.query(KeyPanel)):
            self.action_show_help_panel()
        elif (panel := panels.first()).scroll_y < panel.max_scroll_y:
            panel.scroll_page_down(animate=False)
        else:
            self.action_hide_help_panel()

    async def on_go(self, event: Go) -> None:
        await self.action_go(*event.to)

    async def on_search(self, event: Search) -> None:
        await self.action_search(event.query, event.shelf)

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        await self.action_go(str(event.tab.id).removeprefix("to-"))

    def on_paste(self, event: events.Paste) -> None:
        """Dropping files on a terminal pastes their paths."""
        if len(self.screen_stack) == 1 and self._switcher.current in ("library", "imports") and event.text.strip():
            adding.add(self, self.library, sources_in(event.text))

    async def _mount(self, name: str) -> None:
        self._panes[name] = PANES[name](self.library, self._project)
        await self._switcher.add_content(self._panes[name], id=name)

    def _show_badges(self) -> None:
        self._unseen[self._switcher.current or ""] = 0
        badges = {name: f"({count})" for name, count in self._waiting.items() if count}
        badges["library"] = f"+{self._unseen['library']}" * bool(self._unseen["library"])
        self._tabs.set_badges(badges | {"activity": "•" * self._unseen["activity"]})
