import pytest
from sqlalchemy import text as sql

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.imports import jobs, runner
from bookwheel.app.librarian.market import catalogues, gaps, offers, publishing
from bookwheel.app.librarian.projects import auto_mode, recommending
from bookwheel.app.librarian.search import reading, scouting
from bookwheel.app.librarian.upkeep import erasing
from bookwheel.shelves.secret import Secret
from tests import making
from tests.doing import accept, add, hits, offer, run
from tests.making import entry, feed


def holders(folder, word):
    return [path.name for path in folder.rglob("*") if path.is_file() and word in path.read_bytes().lower()]


@pytest.mark.parametrize("is_removed_first", [False, True])
def test_a_purge_leaves_nothing_of_the_book_even_while_the_library_is_open(
    library, project, tmp_path, is_removed_first
):
    auto_mode.turn_on(library, project)
    gaps.report(library, project, "vault rotation")
    for text in ("Draft plughxyzzy.", "Vault rotation is plughxyzzy."):
        (source := tmp_path / "qwertz.md").write_text(f"# Qwertz\n\n## Frobozz\n\n{text}\n")
        add(library, source, is_manual=True, shelves=["Team"])
    add(library, making.book(tmp_path / "a.pdf"), source, title="Tidal Mills", shelves=["Team"])
    scouting.scout(library, "vault rotation", project)
    reading.read(library, "qwertz", project=project)
    recommending.recommend(library, project, "vaults", ["qwertz", "tidal-mills"])
    drafts = publishing.publish(library, site := tmp_path / "site", shelf="Team").drafts
    publishing.approve(library, [each.draft for each in drafts])
    library.home.backups.mkdir()
    library.db.copy_to(library.home.backups / "format-0001-20270102.db")
    if is_removed_first:
        holdings.remove(library, ["qwertz"])
    [(stored,)] = library.db.rows(sql("SELECT blocks FROM pages JOIN texts USING (revision) WHERE book_id = 'qwertz'"))
    assert holders(library.home.root, stored.lower())

    erasing.purge(library, ["qwertz"])

    for word in (b"plughxyzz", b"qwertz", b"frobozz", stored.lower()):
        assert holders(library.home.root, word) == holders(site, word) == [], word
    assert source.exists() and hits(library, "wallower") and holders(site, b"tidal mills")


def test_a_secret_shows_in_no_kind_of_formatting():
    for secret in (Secret("hush"), Secret("https://me:hush@shop.example/hush?key=hush")):
        assert "hush" not in f"{secret} {secret!r} {[secret]} {{}}".format(secret) and "hush" in secret.reveal()


def test_a_catalogues_key_shows_nowhere_whatever_becomes_of_its_books(library, project, server, tmp_path):
    server.routes = {
        "/HUSH/opds": feed(
            entry("Alpine Cheese", "get"),
            entry("Keeping Bees", "buy/7", price="3"),
            entry("Kites", "/shop/kites", price="3"),
        ),
        "/HUSH/get": making.book(tmp_path / "a.pdf").read_bytes(),
    }
    catalogues.add(library, f"{server.url}/HUSH/opds")
    accept(library, offer(library, project, "alpine-cheese"))
    assert runner.run(library, [jobs.overrule(library, "1", as_ordered=False)])[0].book == "tidal-mills"
    keyed, plain = (offer(library, project, listing) for listing in ("keeping-bees", "kites"))
    assert (keyed.seller_page, plain.seller_page) == (f"{server.url}/…", f"{server.url}/shop/kites")
    shown = [run(*command.split()) for command in ("list --json", "job list --json", f"offer accept {keyed.offer}")]
    assert "HUSH" not in f"{shown}{offers.cards(library, include_closed=True)}"
    assert run("offer", "open", keyed.offer, "--print").stdout == f"{server.url}/HUSH/buy/7\n"
