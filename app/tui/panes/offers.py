"""Offers."""

import os
from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from bookwheel.app.librarian.imports import queue
from bookwheel.app.librarian.market import offers
from bookwheel.app.librarian.market.offers import OfferCard
from bookwheel.app.tui import text
from bookwheel.app.tui.flows import adding, getting, outside
from bookwheel.app.tui.panes import nearest
from bookwheel.app.tui.panes.pane import Conditions, Pane
from bookwheel.app.tui.reader.screen import Reader
from bookwheel.app.tui.widgets.columns import Column
from bookwheel.app.tui.widgets.rows import Rows
from bookwheel.app.tui.work import act, attempt
from bookwheel.shelves.offers import OPEN
from bookwheel.shelves.states import OfferState
from bookwheel.shelves.text import one_line


class OffersPane(Pane[OfferCard]):
    HEADING = BINDING_GROUP_TITLE = "Offers"
    DEFAULT_CLASSES = "question"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "accept", "Accept", tooltip="A paid book asks again"),
        Binding("n", "decline", "Decline", tooltip="For 90 days"),
        Binding("enter", "read", "Read"),
        Binding("o", "seller", "Seller's page"),
        Binding("a", "add", "Add the file", tooltip="That you have bought or found"),
        Binding("enter", "open", "Details", show=False, system=True),
    ]

    def make_rows(self) -> Rows[OfferCard]:
        columns = [
            Column[OfferCard]("State", lambda card: text.chip(card.state), 9),
            Column[OfferCard]("Title", lambda card: card.title_and_edition, share=3),
            Column[OfferCard]("For", lambda card: text.muted(card.topic), share=2, needs=72),
            Column[OfferCard]("Price", lambda card: text.price(card.price), 10, is_number=True),
        ]
        # An answered offer is a new row to the cursor, which then stays where it is, on the next question.
        return Rows(columns, lambda card: (card.offer, card.state == OfferState.PENDING))

    def id_of(self, card: OfferCard) -> str:
        return card.offer

    def load(self) -> Sequence[OfferCard]:
        return offers.cards(self.library, include_closed=True)

    def words_of(self, card: OfferCard) -> str:
        return f"{card.title} {card.topic} {card.state}"

    def conditions(self) -> Conditions[OfferCard]:
        return {
            "accept": lambda card: card.state in (OfferState.PENDING, OfferState.FAILED),
            "decline": lambda card: card.state == OfferState.PENDING or (card.price and card.state in OPEN),
            "read": lambda card: card.book,
            "seller": lambda card: card.seller_page and card.state in OPEN,
            "add": lambda card: card.state == OfferState.FAILED or (card.price and card.state in OPEN),
        }

    def when_empty(self) -> Content:
        return text.lines(
            "No offers. When the librarian finds a book that you lack, it asks here.",
            "",
            text.keys(("2", "Browse the market yourself")),
        )

    def describe(self, card: OfferCard) -> Content:
        is_pending, is_awaited = card.state == OfferState.PENDING, card.state == OfferState.ACCEPTED and card.price
        answers = {
            OfferState.PENDING: text.keys(("y", "Buy it myself…" if card.price else "Get it"), ("n", "No, thanks")),
            OfferState.FAILED: text.keys(("y", "Try again"), ("6", "See what arrived")),
        }
        asker = f" in {os.path.basename(card.project)}" if card.project else ""
        owned = nearest.best_hits(self.library, card.topic or card.title, 2) if is_pending else []
        return text.lines(
            text.row(text.title(card.title), text.muted(f"  {one_line(', '.join(card.authors), 70)}")),
            getting.facts(card),
            one_line(card.summary, 400) or None,
            "",
            text.field("Wanted for", card.topic and card.topic + asker),
            text.field("Because", card.reason),
            text.field("Replaces", card.replaces and f"{card.replaces}, and keeps its shelves and notes"),
            text.field("Seller", card.seller_page),
            text.field("Owned as", card.book),
            text.muted(card.note) if card.note else None,
            text.muted(f"Add the file when you have it, or put it in {self.library.home.inbox}.")
            if is_awaited
            else None,
            *([text.heading("The nearest that you have"), nearest.hit_lines(owned)] if is_pending else ()),
            "",
            text.keys(("o", "Seller's page"), ("a", "Add the file")) if is_awaited else answers.get(card.state),
        )

    def action_read(self) -> None:
        if (card := self.rows.current) and card.book:
            self.app.push_screen(Reader(self.library, card.book))

    def action_accept(self) -> None:
        card = self.row
        getting.get_one(self, self.library, card, lambda: offers.accept(self.library, card.offer, by_human=True))

    def action_decline(self) -> None:
        card = self.row
        act(self, lambda: offers.decline(self.library, card.offer), f"Declined {card.title}.")

    def action_seller(self) -> None:
        card = self.row
        attempt(self, lambda: offers.seller_link(self.library, card.offer), lambda link: outside.open_link(self, link))

    def action_add(self) -> None:
        card = self.row
        adding.pick_file(
            self,
            self.library,
            f"The file of {card.title}",
            lambda sources: queue.add_for_offer(self.library, card.offer, sources, queue.Request()),
        )
