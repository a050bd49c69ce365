"""What each tool does."""

import atexit
import time
from collections.abc import Iterable
from dataclasses import dataclass

from bookwheel.app.agent import own_manual
from bookwheel.app.librarian.books import holdings, indexing
from bookwheel.app.librarian.imports import background
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import gaps, offers
from bookwheel.app.librarian.projects import activity, recommending
from bookwheel.app.librarian.search import access, outline, quoting, reading, scouting, searching, viewing
from bookwheel.app.librarian.upkeep import resuming, routine
from bookwheel.app.mcp.replies import deciding, finding, showing
from bookwheel.shelves.activity_log import Verb
from bookwheel.shelves.home import Home
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.states import OfferState

_ARRIVAL_SECONDS = 20


@dataclass(frozen=True)
class Tools:
    library: Library
    project: Project

    @classmethod
    def of_user(cls, folder: str) -> "Tools":
        library = Library(Home.of_user())
        atexit.register(library.close)
        return cls(library, library.project(folder))

    def warm_up(self) -> None:
        """Mend what a killed process left behind, before a call has to wait for that."""
        resuming.mend_hook_copies(self.library, self.project)
        indexing.searchable(self.library)
        resuming.start_waiting_work(self.library)

    def tended(self) -> "Tools":
        routine.tend(self.library)
        return self

    def scout(self, topic: str) -> str:
        report = scouting.scout(self.library, topic, self.project)
        self._record(Verb.SCOUTED, topic, ((lead.book, lead.page) for lead in report.library))
        return finding.scout(report)

    def search(self, wordings: list[str], limit: int, budget: int, book: str, shelf: str, exact: bool) -> str:
        results = searching.search(
            self.library,
            wordings,
            limit,
            book=book,
            shelf=shelf,
            project=self.project,
            budget=budget,
            is_exact=exact,
            has_marks=False,
        )
        self._record(Verb.SEARCHED, wordings[0], ((hit.book, hit.page) for hit in results.hits))
        return finding.search(results)

    def contents(self, book: str, section: str) -> str:
        if not book:
            return showing.titles(list(holdings.owned(self.library).values()))
        found = access.owned_or_offered(self.library, book, self.project)
        return showing.contents(found, outline.contents(self.library, found.book, section))

    def read(self, book: str, pages: str, section: str) -> str:
        if book == own_manual.NAME and not holdings.get(self.library, book):
            return own_manual.text(section)
        found = reading.read(self.library, book, pages, section, self.project)
        self._record(Verb.READ, found.section or "", ((found.book, page.page) for page in found.pages))
        return showing.read(found)

    def view(self, book: str, page: str, figure: int) -> tuple[str, bytes]:
        """What to say of the picture, and the picture as PNG."""
        picture = viewing.view(self.library, book, page, figure, self.project)
        self._record(Verb.VIEWED, "", [(picture.book, picture.page)])
        return showing.view(picture), picture.png

    def quote(self, book: str, text: str) -> str:
        found = quoting.quote(self.library, book, text)
        self._record(Verb.QUOTED, text, [(found.book, found.page)] if found.page else [])
        return finding.quote(found)

    def recommend(self, topic: str, ids: list[str], reason: str) -> str:
        return deciding.recommendation(recommending.recommend(self.library, self.project, topic, ids, reason))

    def report_gap(self, topic: str, title: str) -> str:
        gap = gaps.report(self.library, self.project, topic, title)
        return (
            f"Recorded as gap {gap.gap} for the user to review. Carry on from your own knowledge, and say that you do."
        )

    def accept_offer(self, offer: str) -> str:
        """The download goes on in its own process, however long this call or the session lasts."""
        accepted = offers.accept(self.library, offer, by_human=False)
        background.start(self.library)
        deadline = time.monotonic() + _ARRIVAL_SECONDS
        while time.monotonic() < deadline and self._is_under_way(accepted.offer.offer):
            time.sleep(0.1)
        notes = recommending.invite(self.library, self.project)
        return "\n".join([deciding.offer(offers.find(self.library, offer)), *notes])

    def decline_offer(self, offer: str) -> str:
        return deciding.offer(offers.decline(self.library, offer))

    def _record(self, verb: Verb, asked: str, shown: Iterable[tuple[str, int]]) -> None:
        activity.record(self.library, self.project, verb, asked, shown)

    def _is_under_way(self, offer: str) -> bool:
        card = offers.find(self.library, offer)
        if card.state == OfferState.FULFILLED:
            return bool(indexing.searchable(self.library).notes)
        return card.state == OfferState.ACCEPTED and not card.note
