"""Offers, gaps, and the notebook rows that they write."""

import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import update

from bookwheel.app import librarian
from bookwheel.app.librarian.library import Library
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from bookwheel.shelves.project import digest
from bookwheel.shelves.records import NotebookRow, Offer, now
from bookwheel.shelves.states import OFFER_MOVES, GapState
from tests import making
from tests.doing import accept, add, add_text, hits, notebook, offer, stock_market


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
    accepted = librarian.offers.accept(library, card.offer, by_human=False)
    assert notebook(library, project) == {"sluices": "subscribed"}
    librarian.importing.run(library, accepted.jobs)
    assert librarian.offers.find(library, card.offer).state == "fulfilled" and hits(library, "wallower")
    assert digest.load_notebook(project) == [("sluices", "hit", ["tidal-mills"], None)]


def test_reading_an_unowned_book_leads_to_one_offer(library, project):
    librarian.scouting.scout(library, "bee swarms", project)
    for _ in range(2):
        with pytest.raises(BookwheelError, match=r"offer is 1: 12\.50 EUR, pending"):
            librarian.reading.read(library, "keeping-bees", project=project)
    assert notebook(library, project) == {"bee swarms": "offered"}


def test_only_the_human_accepts_a_paid_offer_and_the_bought_file_is_matched_to_it(library, project, tmp_path):
    card = offer(library, project, "keeping-bees", "bees")
    with pytest.raises(BookwheelError, match="only the user"):
        librarian.offers.accept(library, card.offer, by_human=False)
    assert (accept(library, card).state, card.seller_page) == ("accepted", "https://shop.example/bees")
    add(library, tmp_path / "mills.pdf")
    assert librarian.offers.find(library, card.offer).state == "accepted"
    add(library, making.book(tmp_path / "receipt.pdf", "The Keeping Bees Handbook", "Noor Hale", making.BEES))
    assert librarian.offers.find(library, card.offer).book == "keeping-bees" and notebook(library, project) == {
        "bees": "hit"
    }


def test_a_wrong_download_fails_its_offer_and_opens_a_gap(library, project):
    assert accept(library, offer(library, project, "alpine-cheese", "cheese")).state == "failed"
    assert not librarian.holdings.owned(library) and notebook(library, project) == {"cheese": "miss"}
    assert [(gap.topic, gap.title, gap.listings) for gap in librarian.gaps.ranked(library)] == [
        ("cheese", "Alpine Cheese", [])
    ]


def test_a_wrong_download_tries_the_listings_other_files(library, project, tmp_path):
    making.bees(tmp_path / "bees.pdf")
    (tmp_path / "shop.xml").write_bytes(making.feed(making.entry("Keeping Bees", "gone.pdf", "mills.pdf", "bees.pdf")))
    librarian.catalogues.refresh(library)
    assert accept(library, offer(library, project, "keeping-bees")).state == "fulfilled"
    assert list(librarian.holdings.owned(library)) == ["keeping-bees"]


def test_a_changed_price_or_an_owned_book_withdraws_the_offer(library, project, tmp_path):
    cards = [offer(library, project, listing, listing) for listing in ("keeping-bees", "tidal-mills")]
    (shop := tmp_path / "shop.xml").write_bytes(shop.read_bytes().replace(b"12.5", b"30"))
    librarian.catalogues.refresh(library)
    add(library, tmp_path / "mills.pdf")
    assert [librarian.offers.find(library, card.offer).state for card in cards] == ["withdrawn"] * 2
    assert notebook(library, project) == {"tidal-mills": "hit"}
    with pytest.raises(BookwheelError, match=r"now 30\.00 EUR"):
        accept(library, cards[0])


def test_a_declined_book_is_not_offered_again_until_that_expires(library, project):
    librarian.offers.decline(library, offer(library, project, "tidal-mills", "mills").offer)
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
    assert librarian.offers.cards(library) == [] and notebook(library, project) == {}


def test_two_projects_share_one_offer_and_both_hear_the_answer(library, project):
    other = library.project_at("/srv/other")
    assert offer(library, project, "tidal-mills", "a").offer == offer(library, other, "tidal-mills", "b").offer
    librarian.offers.decline(library, "1")
    assert (notebook(library, project), notebook(library, other)) == ({"a": "declined"}, {"b": "declined"})


def test_scouting_writes_no_row_but_any_way_from_it_to_pages_does(library, project, tmp_path):
    add(library, tmp_path / "mills.pdf")
    for topic, page, rows in (("zeppelins", "2", {}), ("sluice gates", "3", {"sluice gates": "hit"})):
        librarian.scouting.scout(library, topic, project)
        assert notebook(library, project) == {}
        librarian.reading.read(library, "tidal-mills", page, project=project)
        assert notebook(library, project) == rows
    assert librarian.scouting.scout(library, "apple wood cogs lubrication", project).library == []
    librarian.reading.read(library, "tidal-mills", "4", project=project)
    assert notebook(library, project)["apple wood cogs lubrication"] == "hit"


def test_the_invitation_comes_once_with_the_second_hit_and_is_counted(library, project, tmp_path):
    add(library, tmp_path / "mills.pdf")
    notes = [librarian.recommending.recommend(library, project, topic, ["tidal-mills"]).notes for topic in "aabc"]
    assert [bool(each) for each in notes] == [False, False, True, False]
    assert librarian.projects.funnel(library, [project])["invitations"] == 1


def test_gaps_are_ranked_and_flagged_when_covered_which_ends_the_miss(library, project, tmp_path):
    for asker, topic in (
        (project, "kites"),
        (project, "dry stone walls"),
        (library.project_at("/srv/b"), "Dry  Stone Walls"),
    ):
        librarian.gaps.report(library, asker, topic)
    add_text(library, tmp_path, Walling="Dry stone walls lean inward.")
    assert [(gap.topic, gap.demand, gap.projects, gap.books) for gap in librarian.gaps.ranked(library)] == [
        ("dry stone walls", 2, ["b", "shop"], ["walling"]),
        ("kites", 1, ["shop"], []),
    ]
    assert notebook(library, project) == {"kites": "miss"}
    librarian.gaps.close(library, "1", GapState.DISMISSED)
    assert len(librarian.gaps.ranked(library)) == 1


def test_a_gap_can_stand_beside_a_hit(library, project, tmp_path):
    add(library, tmp_path / "mills.pdf")
    librarian.recommending.recommend(library, project, "sluice gates", ["tidal-mills"])
    librarian.gaps.report(library, project, "sluice gates")
    librarian.gaps.review(library)
    assert notebook(library, project) == {"sluice gates": "hit"} and librarian.gaps.ranked(library)[0].books == []


def test_exported_gaps_name_no_project_and_count_once(library, project, tmp_path):
    librarian.gaps.report(library, project, "kites")
    librarian.gaps.export(library, file := tmp_path / "gaps.json")
    assert "shop" not in file.read_text()
    with Library(Home(tmp_path / "publisher")) as publisher:
        librarian.gaps.report(publisher, publisher.project(), "Kites")
        assert [librarian.gaps.import_file(publisher, file)[0].demand for _ in range(2)] == [2, 2]
        with pytest.raises(BookwheelError, match="not a gap report"):
            librarian.gaps.import_file(publisher, tmp_path / "shop.xml")


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["offer", "accept", "decline", "cancel", "gap"]), max_size=10))
def test_any_run_of_answers_makes_only_lawful_moves_and_keeps_the_hooks_copy_true(tmp_path, steps):
    with tempfile.TemporaryDirectory() as folder, Library(Home(Path(folder))) as library:
        project, before = library.project(), {}
        librarian.catalogues.add(library, str(tmp_path / "shop.xml"))
        actions = {
            "offer": lambda: offer(library, project, "tidal-mills"),
            "accept": lambda: librarian.offers.accept(library, "1", by_human=True),
            "decline": lambda: librarian.offers.decline(library, "1"),
            "cancel": lambda: librarian.jobs.cancel(library, str(len(librarian.jobs.reports(library)))),
            "gap": lambda: librarian.gaps.report(library, project, "a topic"),
        }
        for step in steps:
            with suppress(BookwheelError):
                actions[step]()
            after = {card.offer: card.state for card in librarian.offers.cards(library, include_closed=True)}
            assert all(old == after[key] or old in OFFER_MOVES[after[key]] for key, old in before.items())
            assert librarian.jobs.count_unclaimed(library) == list(after.values()).count("accepted") <= 1
            assert digest.load_notebook(project) == librarian.notebook.rows(library, project)
            before = after
