import base64
import os
import socket
import subprocess
import time

import feedparser
import pytest

from bookwheel.app.librarian.books import holdings, shelving
from bookwheel.app.librarian.imports import jobs
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogues, listings, publishing
from bookwheel.app.librarian.search import scouting
from bookwheel.app.librarian.upkeep import doctor
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from tests import making
from tests.doing import accept, add, hits, offer, run
from tests.making import entry, feed
from tests.serving import Server


def listed(library):
    return [card.listing for card in listings.cards(library) if card.catalogue != "starter"]


def link(rel, href):
    return f'<link rel="{rel}" type="application/atom+xml" href="{href}"/>'


def test_the_starter_catalogue_is_there_offline_and_its_manuals_install(library, project, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: pytest.fail("it used the network"))
    found = scouting.scout(library, "security review of a web app").marketplace
    assert all(card.title.startswith("OWASP") for card in found[:2]) and found
    for manual in ("using-bookwheel-as-an-agent", "curating-a-bookwheel-library"):
        assert holdings.find(library, accept(library, offer(library, project, manual)).book).is_manual
    catalogues.remove(library, "starter")
    assert listings.cards(library) == []


def test_paging_and_navigation_are_followed_and_a_book_is_listed_once(library, server):
    server.routes = {
        "/opds": feed(
            f"<entry><title>All</title>{link('subsection', '/all')}</entry><entry>{link('subsection', '/opds')}</entry>"
        ),
        "/all": feed(link("next", "more"), entry("Ash", "a.pdf")),
        "/more": feed(link("next", "all"), entry("Ash", "a.pdf"), entry("Elm", "e.pdf")),
    }
    catalogues.add(library, f"{server.url}/opds")
    assert listed(library) == ["ash", "elm"] and len(server.requests) == 3


def test_a_closed_section_is_passed_over_and_a_lost_page_is_an_error(library, server):
    server.routes = {"/opds": feed(f"<entry>{link('subsection', 'members')}</entry>", entry("Ash", "a.pdf"))}
    name = catalogues.add(library, f"{server.url}/opds")
    assert "could not be read whole" in scouting.scout(library, "kites").notes[0]
    server.routes["/opds"] = feed(link("next", "lost"))
    assert catalogues.refresh(library, [name])[0].error and listed(library) == ["ash"]


def test_a_large_catalogue_is_searched_and_never_crawled(library, server):
    def endless(request):
        number = len(server.requests)
        return (
            200,
            {},
            feed(link("next", f"opds?page={number}"), link("search", "/describe"), entry(f"Book {number}", "a.pdf")),
        )

    server.routes = {
        "/opds": endless,
        "/describe": b'<OpenSearchDescription><Url type="application/atom+xml" '
        b'template="/find?q={searchTerms}&amp;p={startPage?}"/></OpenSearchDescription>',
        "/find": feed(entry("Kites & Gliders", "k.pdf")),
    }
    catalogues.add(library, f"{server.url}/opds")
    assert len(server.requests) == limits.FEED_REQUESTS + 1
    assert scouting.scout(library, "kites & gliders").marketplace[0].listing == "kites-gliders"
    assert server.requests[-1].path == "/find?q=kites%20%26%20gliders&p="
    server.routes["/find"] = lambda request: (403, {}, b"")
    report = scouting.scout(library, "kites")
    assert "could not be reached" in report.notes[0] and report.notes[0].endswith('"') and report.marketplace


def test_refresh_is_conditional_and_a_failure_keeps_the_cache_and_hides_the_key(library, server):
    server.routes["/SECRET/opds"] = lambda request: (
        (304, {}, b"")
        if request.headers["If-None-Match"] == '"1"'
        else (200, {"ETag": '"1"'}, feed(entry("Ash", "a.pdf")))
    )
    name = catalogues.add(library, f"{server.url}/SECRET/opds")
    assert catalogues.refresh(library, [name])[0].error is None
    assert server.requests[-1].headers["If-None-Match"] == '"1"'
    server.routes["/SECRET/opds"] = b"<html>Down for repairs</html>"
    [status] = catalogues.refresh(library, [name])
    assert "not an OPDS feed" in status.error and listed(library) == ["ash"]
    assert "SECRET" not in f"{status}{listings.cards(library)}{scouting.scout(library, 'ash')}"


def test_a_basic_login_opens_the_feed_and_its_downloads_and_is_never_shown(library, project, server, tmp_path):
    def guarded(body):
        expected = f"Basic {base64.b64encode(b'me:hush').decode()}"
        return lambda request: (
            (200, {}, body)
            if request.headers["Authorization"] == expected
            else (401, {"WWW-Authenticate": "Basic"}, b"")
        )

    server.routes = {
        "/opds": guarded(feed(entry("Tidal Mills", "KEY/a"))),
        "/KEY/a": guarded(making.book(tmp_path / "a.pdf").read_bytes()),
    }
    with pytest.raises(BookwheelError, match=r"401.*login"):
        catalogues.add(library, f"{server.url}/opds")
    catalogues.add(library, server.url.replace("//", "//me:hush@") + "/opds")
    assert accept(library, offer(library, project, "tidal-mills")).state == "fulfilled"
    shown = f"{catalogues.statuses(library)}{jobs.reports(library)}{holdings.owned(library)}"
    assert "hush" not in shown and "KEY" not in shown


def test_a_remote_catalogue_cannot_reach_a_local_file_or_another_private_address(library, project, server, tmp_path):
    secret = making.book(tmp_path / "a.pdf")
    with Server() as other:
        other.routes["/a.pdf"] = secret.read_bytes()
        server.routes = {
            "/opds": feed(
                entry("File", secret.as_uri()),
                entry("Direct", f"{other.url}/a.pdf"),
                entry("Bounced", "b"),
                entry("Sly", "s"),
                link("next", other.url),
            ),
            "/b": lambda request: (302, {"Location": f"{other.url}/a.pdf"}, b""),
            "/s": lambda request: (302, {"Location": secret.as_uri()}, b""),
        }
        catalogues.add(library, f"{server.url}/opds", "me", "hush")
        with pytest.raises(BookwheelError, match="cannot be had"):
            offer(library, project, "file")
        for listing, cause in (("direct", "private address"), ("bounced", "private address"), ("sly", "not an http")):
            assert cause in accept(library, offer(library, project, listing)).note
        assert other.requests == []


def test_a_folder_is_a_catalogue(library, project, tmp_path):
    (folder := tmp_path / "share").mkdir()
    making.bees(folder / "b.pdf")
    (folder / "broken.pdf").write_text("no")
    catalogues.add(library, str(folder))
    [card] = scouting.scout(library, "catching a swarm").marketplace
    assert (card.title, accept(library, offer(library, project, card.listing)).state) == ("Keeping Bees", "fulfilled")


def test_the_same_title_by_another_author_is_not_taken_for_owned(library, tmp_path):
    (shop := tmp_path / "shop.xml").write_bytes(feed(entry("Tidal Mills", "x.pdf", author="Pia Lund")))
    catalogues.add(library, str(shop))
    add(library, making.book(tmp_path / "a.pdf"))
    assert listings.find(library, listed(library)[0]).owned_as is None


def test_a_published_catalogue_has_only_approved_books_and_serves_a_teammate(library, tmp_path):
    add(library, making.book(tmp_path / "a.pdf", "Mills <&> Ponds"), making.bees(tmp_path / "b.pdf"), shelves=["Team"])
    site = publishing.publish(library, tmp_path / "site", shelf="Team")
    assert (site.listings, len(site.drafts), os.listdir(tmp_path / "site/books")) == (0, 2, [])
    assert any("2 draft listings" in each.detail for each in doctor.examine(library, library.project()))
    [site] = publishing.approve(library, [next(each.draft for each in site.drafts if "Mills" in each.title)])
    parsed = feedparser.parse(site.feed)
    assert not parsed.bozo and [(each.author, each.links[0].type) for each in parsed.entries] == [
        ("Ada Marsh", "application/pdf")
    ]
    with Library(Home(tmp_path / "teammate")) as teammate:
        catalogues.add(teammate, str(tmp_path / "site"))
        accept(
            teammate,
            offer(teammate, teammate.project(), scouting.scout(teammate, "sluice gates").marketplace[0].listing),
        )
        assert hits(teammate, "wallower") == [("mills-ponds", 4)]
    shelving.take_books(library, "Team", ["mills-ponds"])
    assert (
        publishing.publish(library, tmp_path / "site", shelf="Team").listings
        == 0
        == len(os.listdir(tmp_path / "site/books"))
    )


@pytest.mark.needs("calibre-server", "calibredb")
def test_a_real_calibre_server_with_a_digest_login(library, project, tmp_path, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    shelf, users = str(tmp_path / "calibre"), ["--userdb", str(tmp_path / "users.db")]
    source = making.book(tmp_path / "a.pdf")
    subprocess.run(
        ["calibredb", "add", source, "-t", "Tidal Mills", "-a", "Ada Marsh", "-T", "water", "--with-library", shelf],
        check=True,
    )
    subprocess.run(["calibre-server", *users, "--manage-users", "--", "add", "me", "hush"], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--listen-on 127.0.0.1 --port {port} --enable-auth --disable-use-bonjour"
    options += " --disable-fallback-to-detected-interface"
    with subprocess.Popen(["calibre-server", *users, *options.split(), shelf]) as process:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            catalogues.add(library, f"http://127.0.0.1:{port}/opds", "me", "hush")
            assert listed(library) == ["tidal-mills"]
            assert accept(library, offer(library, project, "tidal-mills")).state == "fulfilled"
        finally:
            process.terminate()
    add(library, shelf)
    assert shelving.find(library, "water").books == ["tidal-mills"]


@pytest.mark.parametrize("status", [200, 404])
def test_a_catalogue_that_is_removed_while_it_is_being_read_stays_away(library, server, status):
    catalogues.remove(library, "starter")
    reply = feed(entry("Tidal Mills", "mills.pdf"))
    server.routes["/opds"] = lambda request: (200, {}, reply)
    name = catalogues.add(library, f"{server.url}/opds")
    server.routes["/opds"] = lambda request: (catalogues.remove(library, name), (status, {}, reply))[1]
    assert catalogues.refresh(library) == catalogues.statuses(library) == []


def test_with_no_terminal_the_password_is_read_from_the_pipe(server):
    login, reply = f"Basic {base64.b64encode(b'me:hush').decode()}", feed(entry("Tidal Mills", "mills.pdf"))
    refusal = (401, {"WWW-Authenticate": 'Basic realm="books"'}, b"")
    server.routes["/opds"] = lambda request: (200, {}, reply) if request.headers["Authorization"] == login else refusal
    command = ("market", "add", f"{server.url}/opds", "--user", "me")
    assert "Warning" not in run(*command, input="", status=1).stderr
    assert "1 listing" in run(*command, input="hush\n").stdout
