"""Editions of one work are different books, and a newer one is offered in an older one's place."""

import pytest

from bookwheel.app.librarian.books import holdings, shelving
from bookwheel.app.librarian.imports import runner
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogues, gaps, listings, offers
from bookwheel.app.librarian.projects import contracts, notebooks
from bookwheel.app.librarian.upkeep import erasing
from bookwheel.shelves.home import Home
from tests import making
from tests.doing import accept, add, hits, offer
from tests.making import entry, feed


@pytest.fixture
def stock(library, tmp_path):
    """Lists these editions of one work, each under the entry that its keyword names."""

    def stock(owner=library, **editions):
        entries = []
        for key, edition in editions.items():
            if not (file := tmp_path / f"{edition}.md").exists():
                file.write_text(f"# Quillon\n\nRetries, as of codename v{edition.replace('.', 'x')}.\n")
            listed = entry("Quillon", file.name, kind="text/markdown").replace("urn:Quillon", f"urn:{key}")
            entries.append(listed.replace("<title>", f"<edition>{edition}</edition><title>"))
        (tmp_path / "shop.xml").write_bytes(feed(*entries))
        catalogues.add(owner, str(tmp_path / "shop.xml"))

    catalogues.remove(library, "starter")
    return stock


def get(library, listing, replaces=None):
    return runner.run(library, offers.take(library, listing, None, replaces).jobs)[0]


def editions(library):
    return {book.book: book.edition for book in holdings.owned(library).values()}


def test_two_editions_are_two_books_with_ids_that_tell_them_apart(library, stock):
    stock(new="4.1", old="3.1")
    assert get(library, "quillon-3-1").warnings == [] and offers.cards(library) == []
    assert {card.listing: card.owned_as for card in listings.cards(library)} == {
        "quillon-3-1": "quillon-3-1",
        "quillon": None,
    }
    assert get(library, "quillon").warnings == [] and editions(library) == {"quillon": "4.1", "quillon-3-1": "3.1"}


def test_a_replacement_keeps_the_id_shelves_and_notebook_rows(library, project, stock):
    stock(only="3.1")
    accept(library, offer(library, project, "quillon", "retries"))
    shelving.add_books(library, "Work", ["quillon"], may_create=True)
    stock(only="3.2")
    [card] = offers.cards(library)
    assert (card.replaces, card.edition, editions(library)) == ("quillon", "3.2", {"quillon": "3.1"})
    assert accept(library, card).state == "fulfilled" and editions(library) == {"quillon": "3.2"}
    assert hits(library, "v3x2") == [("quillon", 1)] and shelving.find(library, "work").books == ["quillon"]
    assert [(row.topic, row.books) for row in notebooks.rows(library, project)] == [("retries", ["quillon"])]
    assert listings.find(library, "quillon").owned_as == "quillon" and offers.cards(library) == []


def test_an_edition_is_offered_once_and_the_next_one_again(library, stock):
    stock(only="3.1")
    get(library, "quillon")
    stock(only="3.2")
    offers.decline(library, offers.cards(library)[0].offer)
    catalogues.refresh(library)
    assert offers.cards(library) == []
    stock(only="3.3")
    stock(only="3.4")
    assert [card.edition for card in offers.cards(library)] == ["3.4"]
    holdings.remove(library, ["quillon"])
    catalogues.refresh(library)
    assert offers.cards(library) == []


def test_a_new_version_is_offered_for_the_latest_one_owned_and_the_old_listing_is_free_again(library, stock):
    stock(a="2.0", b="3.0")
    get(library, "quillon")
    get(library, "quillon-3-0")
    stock(a="2.0", b="3.0", c="4.0")
    [card] = offers.cards(library)
    assert card.replaces == accept(library, card).book == "quillon-3-0"
    assert [card.owned_as for card in listings.cards(library)] == ["quillon", None, "quillon-3-0"]
    assert listings.cards(library)[1].listing not in holdings.owned(library)


def test_a_failed_replacement_keeps_the_book_and_opens_no_gap(library, stock, tmp_path):
    stock(only="3.1")
    get(library, "quillon")
    stock(only="3.2")
    (tmp_path / "3.2.md").unlink()
    assert accept(library, offers.cards(library)[0]).state == "failed"
    assert editions(library) == {"quillon": "3.1"} and gaps.ranked(library) == [] and hits(library, "v3x1")


def test_a_book_of_ones_own_is_offered_the_edition_that_a_title_states(library, tmp_path):
    add(library, making.book(tmp_path / "a.pdf"))
    holdings.edit(library, "tidal-mills", {"edition": "1st edition"})
    second = entry("Tidal Mills, Second Edition", "https://shop.example/b", author="Ada Marsh", price="9")
    (tmp_path / "shop.xml").write_bytes(feed(second, entry("Tidal Mills, 3rd Edition", "c.pdf", author="Pia Lund")))
    catalogues.add(library, str(tmp_path / "shop.xml"))
    assert [(card.edition, card.replaces) for card in offers.cards(library)] == [("2nd edition", "tidal-mills")]


def test_the_user_can_choose_to_replace(library, stock):
    stock(new="4.1", old="3.1")
    get(library, "quillon-3-1")
    get(library, "quillon", replaces="quillon-3-1")
    assert editions(library) == {"quillon-3-1": "4.1"}


def test_a_gap_for_one_version_is_not_filled_by_another(library, project, stock):
    gaps.report(library, project, "retries", "Quillon 4")
    stock(old="3.1")
    get(library, "quillon")
    assert [gap.listings for gap in gaps.ranked(library)] == [[]]
    stock(old="3.1", new="4.1")
    assert [gap.listings for gap in gaps.ranked(library)] == [["quillon-4-1"]]
    get(library, "quillon-4-1")
    assert gaps.ranked(library) == []


def test_a_contract_leads_a_teammate_to_its_own_edition(library, project, stock, tmp_path):
    stock(new="4.1", old="3.1")
    shelving.add_books(library, "Work", [get(library, "quillon-3-1").book], may_create=True)
    contracts.make(library, project, "Work")
    (tmp_path / "3.1.md").write_text("# Quillon\n\nPacked on another day.\n")
    with Library(Home(tmp_path / "teammate")) as teammate:
        stock(teammate, new="4.1", old="3.1")
        get(teammate, "quillon")
        [wanted] = contracts.check(teammate, teammate.project())
        assert (wanted.book, wanted.status) == ("quillon-3-1", "listed")
        accept(teammate, wanted)
        assert [each.status for each in contracts.status(teammate, teammate.project())] == ["owned"]


def test_an_edition_that_failed_stays_one_gap_when_it_is_recommended_again(library, project, stock, tmp_path):
    stock(only="4.1")
    (tmp_path / "4.1.md").unlink()
    accept(library, offer(library, project, "quillon"))
    offer(library, project, "quillon", "another topic")
    assert [(gap.title, gap.demand) for gap in gaps.ranked(library)] == [("Quillon (4.1)", 2)]


def test_erasing_a_book_ends_the_download_of_its_replacement(library, stock):
    stock(only="3.1")
    get(library, "quillon")
    stock(only="4.1")
    offers.accept(library, (card := offers.cards(library)[0]).offer, by_human=True)
    erasing.purge(library, ["quillon"])
    assert offers.cards(library) == [] and accept(library, card).state == "fulfilled"
