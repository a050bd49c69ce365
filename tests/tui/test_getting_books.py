"""Offers, Market, Gaps, Imports and Projects."""

import os
import time
from pathlib import Path

import pytest
from textual.events import Paste

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.imports import background, queue
from bookwheel.app.librarian.market import catalogues, gaps, offers
from bookwheel.app.librarian.projects import auto_mode
from bookwheel.app.mcp.tools import Tools
from bookwheel.app.tui.widgets import picture
from tests import making
from tests.doing import add, context, hook, notebook, offer, stock_market
from tests.terminal import Typed, footer, lines, press, shown, step, until


@pytest.fixture(autouse=True)
def no_starter(library):
    """Its listings lead to the web, so no key here may get one."""
    catalogues.remove(library, "starter")


async def test_one_keystroke_takes_an_agents_offer_to_a_page_it_can_read(opened, library, project, tmp_path):
    stock_market(library, tmp_path)
    auto_mode.turn_on(library, project)
    offer(library, project, "keeping-bees")
    agent = Tools(library, project)
    async with opened() as pilot:
        await press(pilot, "5")
        agent.recommend("sluice gates", ["tidal-mills"], "The task is a weir.")
        await until(pilot, "The librarian offers Tidal Mills")
        assert "Offers (2)" in shown(pilot) and pilot.app.pane.id == "gaps"
        await step(pilot, "ctrl+g", "▌ pending Tidal Mills", "sluice gates in shop", "The task is a weir.")
        await press(pilot, "y")
        await until(pilot, "Added Tidal Mills")
        assert "Library +1" in shown(pilot)
    assert "Ada Marsh, Tidal Mills, p. 1" in agent.read("tidal-mills", "2", "")
    assert '"sluice gates": hit tidal-mills' in context(hook(library, "session"))


async def test_a_paid_offer_shows_what_it_is_and_what_is_owned_and_needs_a_yes(opened, library, project, tmp_path):
    stock_market(library, tmp_path)
    add(library, making.book(tmp_path / "skeps.pdf", "Skeps", chapters=making.BEES))
    offer(library, project, "keeping-bees", "catching a swarm")
    offer(library, project, "tidal-mills", "mills")
    async with opened((80, 24)) as pilot:
        await step(pilot, "4", "12.50 EUR · from corner-shop", "Swarms and hives.", "Skeps, p. 1 (has", "Buy it myself")
        await press(pilot, "y", "enter")
        assert offers.find(library, "1").state == "pending"
        await step(pilot, ["y", "y"], "Accepted", "y Get it")
        await step(pilot, "n", "Declined Tidal Mills")
        assert [offers.find(library, number).state for number in "12"] == ["accepted", "declined"]
        assert "Accept" not in footer(pilot)


async def test_the_market_adds_a_catalogue_and_gets_several_and_a_rejection_leads_to_its_row(opened, library):
    making.book(Path("a.pdf"))
    entries = (making.entry(title, "a.pdf") for title in ("Tidal Mills", "Alpine Cheese"))
    Path("shop.xml").write_bytes(making.feed(*entries, making.entry("Bees", "https://a.example", price="3")))
    async with opened((80, 24)) as pilot:
        await step(pilot, ["2", "a", Typed("sh"), "enter"], "no file or folder")
        await step(pilot, "tab", "shop.xml")
        await step(pilot, "enter", "Added the catalogue corner-shop")
        await step(pilot, ["/", Typed("catalogue:corner"), "enter", "*"], "3 marked")
        await step(pilot, "g", "Getting 2 books. Left out 1")
        await until(pilot, "1 file could not be added")
        assert "✓ owned" in shown(pilot) and "Imports(1)" in lines(pilot)[0] and footer(pilot).endswith("? Help")
        await step(pilot, "ctrl+g", "▌ rejected Alpine Cheese")
        Path("shop.xml").write_text("gone")
        await step(pilot, ["2", "r"], "1 unreachable", "✗ corner-shop")


async def test_a_gap_shows_near_misses_and_is_filled_followed_merged_and_reopened(opened, library, project, tmp_path):
    add(library, making.bees(tmp_path / "b.pdf"))
    for topic in ("kite strings", "winter kites", "sluice gates"):
        gaps.report(library, project, topic)
    stock_market(library, tmp_path)
    async with opened() as pilot:
        await step(pilot, "5", "Now covered by")
        await press(pilot, "g")
        await until(pilot, "Tidal Mills owned")
        await step(pilot, "enter", "The miller raises the sluice gate")
        await step(pilot, ["escape", "r"], "Resolved sluice gates", "▌ winter kites", "Keeping Bees, p. 2 (has winter)")
        await step(pilot, "f", "Search · 1", "fondant")
        await step(pilot, ["escape", "m", "enter"], "Merged them into winter kites", "Asked 2 times", "Gaps · 2")
        await step(pilot, "d", "Dismissed winter kites", "u Reopen")
        await step(pilot, ["ctrl+g", "u"], "Reopened winter kites")
    assert [gap.topic for gap in gaps.ranked(library)] == ["winter kites"]


async def test_a_doubtful_file_shows_its_first_page_beside_the_order_and_costs_one_key(opened, library, monkeypatch):
    add(library, making.book(Path("a.pdf")), title="Alpine Cheese")
    async with opened((80, 24)) as pilot:
        await step(pilot, "6", "Its first page")
        assert any("Alpine Cheese" in line[:40] and "Tidal Mills" in line[40:] for line in lines(pilot))
    monkeypatch.setattr(picture, "CAN_DRAW", True)
    async with opened() as pilot:
        await step(pilot, "6", "p Enlarge")
        await until(pilot, lambda: pilot.app.pane.query_one(".image").region.width > 20)
        await press(pilot, "y")
        await until(pilot, "Added Alpine Cheese")


async def test_imports_take_typed_and_dropped_paths_and_the_inbox_and_say_how_each_ends(opened, library, tmp_path):
    Path("guide").mkdir()
    for name in "ab":
        Path(f"guide/{name}.md").write_text(f"# {name}\n\nText of {name}.")
    async with opened() as pilot:
        await step(pilot, ["3", "1", "a", Typed("gu"), "enter"], "There is no file or folder at gu.")
        await step(pilot, "tab", "guide/")
        await step(pilot, "tab", "a.md · b.md")
        await press(pilot, "tab", "tab", "tab", "space", "tab", Typed("Our Guide"), "enter")
        await until(pilot, "Importing")
        await until(pilot, "Added Our Guide")
        (dropped := tmp_path / "my bees.pdf").write_text("")
        pilot.app.post_message(Paste(f"'{dropped}'"))
        await until(pilot, "my bees.pdf was not added")
        making.bees(dropped)
        await step(pilot, "ctrl+g", "▌ failed", "r Retry")
        await press(pilot, "r")
        (inboxed := library.home.inbox / "n.md").write_text("# Notes\n\nText.")
        os.utime(inboxed, (time.time() - 9,) * 2)
        await until(pilot, lambda: set(holdings.owned(library)) == {"our-guide", "keeping-bees", "notes"})


async def test_projects_turn_auto_mode_on_forget_a_topic_and_call_the_doctor(opened, library, project):
    gaps.report(library, project, "kites")
    async with opened() as pilot:
        await step(pilot, ["7", "space"], "Auto Mode is on since", "kites until", "Found nowhere 1")
        await step(pilot, ["x", "enter"], "Forgotten")
        assert notebook(library, project) == {}
        await step(pilot, "d", "No agent is connected.")


async def test_a_project_suggests_the_documentation_of_its_dependencies(opened, library):
    Path("requirements.txt").write_text("millwright>=2")
    Path("s.xml").write_bytes(making.feed(making.entry("Millwright", making.book(Path("a.pdf"), "Millwright"))))
    catalogues.add(library, "s.xml")
    async with opened() as pilot:
        await step(pilot, "7", "listed Millwright for millwright 2")
        await step(pilot, ["g", "enter"], "Getting Millwright")
        await until(pilot, "owned Millwright")


async def test_one_key_cancels_every_import(opened, library, tmp_path, monkeypatch):
    monkeypatch.setattr(background, "start", lambda _library: None)
    queue.add(library, [str(tmp_path / f"{number}.md") for number in range(3)], queue.Request())
    async with opened() as pilot:
        await step(pilot, "6", "C Cancel all")
        await step(pilot, "C", "Cancelled 3 imports.")
        assert "Cancel all" not in footer(pilot) and "queued" not in shown(pilot)
