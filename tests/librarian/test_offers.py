"""Offers, gaps, and the notebook rows that they write."""

import json
import tempfile
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import update

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.imports import background, jobs, runner
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogues, gap_files, gaps, offers
from bookwheel.app.librarian.projects import auto_mode, notebooks, recommending
from bookwheel.app.librarian.search import reading, scouting
from bookwheel.app.librarian.upkeep import routine
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from bookwheel.shelves.notebook import NotebookRow
from bookwheel.shelves.offers import Offer
from bookwheel.shelves.project import digest
from bookwheel.shelves.record import now
from bookwheel.shelves.states import OFFER_MOVES, GapState
from tests import making
from tests.doing import accept, add, add_text, ask, hits, notebook, offer, run, stock_market


@pytest.fixture(autouse=True)
def market(library, tmp_path):
    stock_market(library, tmp_path)


def test_a_free_book_goes_from_offer_to_hit(library, project):
    card = offer(library, project, "tidal-mills", "sluices")
    assert (card.state, card.price, card.reason, notebook(library, project)) == (
        "pending",
        None,
        "It fits.",
        {"sluices": "offered"},
    )
    accepted = offers.accept(library, card.offer, by_human=False)
    assert notebook(library, project) == {"sluices": "subscribed"}
    runner.run(library, accepted.jobs)
    assert offers.find(library, card.offer).state == "fulfilled" and hits(library, "wallower")
    assert digest.load_notebook(project) == [("sluices", "hit", ["tidal-mills"], None, [])]


def test_reading_an_unowned_book_leads_to_one_offer(library, project):
    scouting.scout(library, "bee swarms", project)
    for _ in range(2):
        with pytest.raises(BookwheelError, match=r"offer is 1: 12\.50 EUR, pending"):
            reading.read(library, "keeping-bees", project=project)
    assert notebook(library, project) == {"bee swarms": "offered"}


def test_only_the_human_accepts_a_paid_offer_and_the_bought_file_is_matched_to_it(library, project, tmp_path):
    card = offer(library, project, "keeping-bees", "bees")
    with pytest.raises(BookwheelError, match="only the user"):
        offers.accept(library, card.offer, by_human=False)
    assert (accept(library, card).state, card.seller_page) == ("accepted", "https://shop.example/bees")
    add(library, tmp_path / "mills.pdf")
    assert offers.find(library, card.offer).state == "accepted"
    add(library, making.book(tmp_path / "receipt.pdf", "The Keeping Bees Handbook", "Noor Hale", making.BEES))
    assert offers.find(library, card.offer).book == "keeping-bees" and notebook(library, project) == {"bees": "hit"}


def test_a_wrong_download_fails_its_offer_and_opens_a_gap(library, project):
    assert accept(library, offer(library, project, "alpine-cheese", "cheese")).state == "failed"
    assert not holdings.owned(library) and notebook(library, project) == {"cheese": "miss"}
    assert [(gap.topic, gap.title, gap.listings) for gap in gaps.ranked(library)] == [("cheese", "Alpine Cheese", [])]


def test_a_wrong_download_tries_the_listings_other_files(library, project, tmp_path):
    making.bees(tmp_path / "bees.pdf")
    (tmp_path / "shop.xml").write_bytes(making.feed(making.entry("Keeping Bees", "gone.pdf", "mills.pdf", "bees.pdf")))
    catalogues.refresh(library)
    assert accept(library, offer(library, project, "keeping-bees")).state == "fulfilled"
    assert list(holdings.owned(library)) == ["keeping-bees"]


def test_a_changed_price_or_an_owned_book_withdraws_the_offer(library, project, tmp_path):
    cards = [offer(library, project, listing, listing) for listing in ("keeping-bees", "tidal-mills")]
    (shop := tmp_path / "shop.xml").write_bytes(shop.read_bytes().replace(b"12.5", b"30"))
    catalogues.refresh(library)
    add(library, tmp_path / "mills.pdf")
    assert [offers.find(library, card.offer).state for card in cards] == ["withdrawn"] * 2
    assert notebook(library, project) == {"tidal-mills": "hit"}
    with pytest.raises(BookwheelError, match=r"now 30\.00 EUR"):
        accept(library, cards[0])


def test_a_declined_book_is_not_offered_again_until_that_expires(library, project):
    offers.decline(library, offer(library, project, "tidal-mills", "mills").offer)
    assert offer(library, project, "tidal-mills", "MILLS ").state == "declined"
    assert notebook(library, project) == {"mills": "declined"}
    with library.db.write() as session:
        session.execute(update(Offer).values(changed_at=now() - timedelta(91)))
        session.execute(update(NotebookRow).values(expires_at=now()))
    assert notebook(library, project) == {}
    assert offer(library, project, "tidal-mills").state == "pending"


def test_an_unanswered_offer_expires(library, project):
    offer(library, project, "tidal-mills")
    with library.db.write() as session:
        session.execute(update(Offer).values(changed_at=now() - timedelta(31)))
    routine.tend(library)
    assert offers.cards(library) == [] and notebook(library, project) == {}


def test_two_projects_share_one_offer_and_both_hear_the_answer(library, project):
    other = library.project_at("/srv/other")
    assert offer(library, project, "tidal-mills", "a").offer == offer(library, other, "tidal-mills", "b").offer
    offers.decline(library, "1")
    assert (notebook(library, project), notebook(library, other)) == ({"a": "declined"}, {"b": "declined"})


def test_the_invitation_comes_once_with_the_second_hit_and_is_counted(library, project, tmp_path):
    add(library, tmp_path / "mills.pdf")
    notes = [recommending.recommend(library, project, topic, ["tidal-mills"]).notes for topic in "aabc"]
    assert [bool(each) for each in notes] == [False, False, True, False]
    assert auto_mode.funnel(library, [project])["invitations"] == 1


def test_gaps_are_ranked_and_flagged_when_covered_which_ends_the_miss(library, project, tmp_path):
    for asker, topic in (
        (project, "kites"),
        (project, "dry stone walls"),
        (library.project_at("/srv/b"), "Dry  Stone Walls"),
    ):
        gaps.report(library, asker, topic)
    add_text(library, tmp_path, Walling="Dry stone walls lean inward.")
    assert [(gap.topic, gap.demand, gap.projects, gap.books) for gap in gaps.ranked(library)] == [
        ("dry stone walls", 2, ["b", "shop"], ["walling"]),
        ("kites", 1, ["shop"], []),
    ]
    assert notebook(library, project) == {"kites": "miss"}
    gaps.close(library, "1", GapState.DISMISSED)
    assert len(gaps.ranked(library)) == 1


def test_a_gap_can_stand_beside_a_hit(library, project, tmp_path):
    add(library, tmp_path / "mills.pdf")
    recommending.recommend(library, project, "sluice gates", ["tidal-mills"])
    gaps.report(library, project, "sluice gates")
    gaps.review(library)
    assert notebook(library, project) == {"sluice gates": "hit"} and gaps.ranked(library)[0].books == []


def test_exported_gaps_name_no_project_and_count_once(library, project, tmp_path):
    gaps.report(library, project, "kites")
    gap_files.export(library, file := tmp_path / "gaps.json")
    assert "shop" not in file.read_text()
    with Library(Home(tmp_path / "publisher")) as publisher:
        gaps.report(publisher, publisher.project(), "Kites")
        assert [gap_files.import_file(publisher, file)[0].demand for _ in range(2)] == [2, 2]
        with pytest.raises(BookwheelError, match="not a gap report"):
            gap_files.import_file(publisher, tmp_path / "shop.xml")
        file.write_text(json.dumps({**(stored := json.loads(file.read_text())), "gaps": stored["gaps"] * 2001}))
        with pytest.raises(BookwheelError, match="more than 2,000 gaps"):
            gap_files.import_file(publisher, file)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["offer", "accept", "decline", "cancel", "gap"]), max_size=10))
def test_any_run_of_answers_makes_only_lawful_moves_and_keeps_the_hooks_copy_true(tmp_path, steps):
    with tempfile.TemporaryDirectory() as folder, Library(Home(Path(folder))) as library:
        project, before = library.project(), {}
        catalogues.add(library, str(tmp_path / "shop.xml"))
        actions = {
            "offer": lambda: offer(library, project, "tidal-mills"),
            "accept": lambda: offers.accept(library, "1", by_human=True),
            "decline": lambda: offers.decline(library, "1"),
            "cancel": lambda: jobs.cancel(library, str(len(jobs.reports(library)))),
            "gap": lambda: gaps.report(library, project, "a topic"),
        }
        for step in steps:
            with suppress(BookwheelError):
                actions[step]()
            after = {card.offer: card.state for card in offers.cards(library, include_closed=True)}
            assert all(old == after[key] or old in OFFER_MOVES[after[key]] for key, old in before.items())
            assert jobs.count_unclaimed(library) == list(after.values()).count("accepted") <= 1
            assert digest.load_notebook(project) == notebooks.rows(library, project)
            before = after


def test_a_paid_book_can_be_declined_after_a_look_at_the_sellers_page(library, project):
    card = accept(library, offer(library, project, "keeping-bees", "swarms"))
    assert (card.state, offers.decline(library, card.offer).state) == ("accepted", "declined")
    assert (offers.cards(library), notebook(library, project)) == ([], {"swarms": "declined"})


def test_the_markets_commands_take_bare_words_and_say_what_they_did(tmp_path):
    run("market", "remove", "starter")
    assert ask("market", "search", "swarms", "and", "hives")[0]["listing"] == "keeping-bees"
    assert ask("gap", "report", "sales", "tax")[0]["topic"] == "sales tax"
    assert "Wrote 1 gap" in run("gap", "export", tmp_path / "gaps.json").stdout
    assert "offer decline 1" in run("market", "get", "keeping-bees").stderr
    assert ask("offer", "open", "1", "--print") == {"seller_page": "https://shop.example/bees"}


def test_a_refusal_quotes_the_offers_note_which_can_hold_a_books_words(library, project):
    failed = accept(library, offer(library, project, "alpine-cheese"))
    with pytest.raises(BookwheelError, match=r'already failed\. Its note is ".*Tidal Mills.*"'):
        offers.decline(library, failed.offer)


def test_an_accepted_book_does_not_wait_for_a_long_import(library, project, tmp_path):
    stock_market(library, tmp_path)
    card = offer(library, project, "tidal-mills")
    offers.accept(library, card.offer, by_human=True)
    with FileLock(library.home.root / "background.lock"):
        background.start(library)
        deadline = time.monotonic() + 120
        while offers.find(library, card.offer).state == "accepted" and time.monotonic() < deadline:
            time.sleep(0.1)
        assert offers.find(library, card.offer).state == "fulfilled"
