"""Kills, a full disk, a damaged index, a dropped download, and several processes at once."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path

import mcp
import psutil
import pytest

from bookwheel.app.agent import wiring
from bookwheel.app.librarian.books import holdings, indexing
from bookwheel.app.librarian.imports import jobs
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import offers
from bookwheel.app.librarian.projects import auto_mode, notebooks
from bookwheel.app.tui.app import Bookwheel
from bookwheel.shelves.home import Home
from bookwheel.shelves.project import digest
from tests import making
from tests.doing import BOOKWHEEL, accept, add, ask, context, hits, hook, offer, run, stock_market
from tests.terminal import press, until


def after_each_kill(tmp_path, *command):
    """Yields the library as each possible kill leaves it, starting each time from what is there now."""
    folders = {
        folder: shutil.copytree(folder, tmp_path / f"{folder.name}-before")
        for folder in (tmp_path / "library", Path.home())
    }
    for fatal in itertools.count(1):
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("dying.py"), str(fatal), *command], capture_output=True
        )
        if done.returncode != -signal.SIGKILL:
            assert done.returncode == 0 and fatal > 2, done.stderr
            return
        with Library(Home.of_user()) as library:
            yield library
        for folder, before in folders.items():
            shutil.rmtree(folder)
            shutil.copytree(before, folder)


def test_killing_add(tmp_path):
    (tmp_path / "library").mkdir()
    sources = [making.book(tmp_path / "a.pdf"), making.bees(tmp_path / "b.pdf")]
    for library in after_each_kill(tmp_path, "add", *sources):
        assert {report.status for report in add(library, *sources)} <= {"added", "duplicate"}
        assert sorted(hits(library, "wallower fondant")) == [("keeping-bees", 3), ("tidal-mills", 4)]
        assert jobs.count_unclaimed(library) == 0 and len(os.listdir(library.home.originals)) == 2


def test_killing_accept(tmp_path):
    with Library(Home.of_user()) as library:
        stock_market(library, tmp_path)
        card = offer(library, library.project(), "tidal-mills", "mills")
    for library in after_each_kill(tmp_path, "offer", "accept", card.offer):
        if offers.find(library, card.offer).state != "fulfilled":
            assert accept(library, card).state == "fulfilled"
        assert hits(library, "wallower") == [("tidal-mills", 4)] and len(jobs.reports(library)) == 1
        assert notebooks.rows(library, library.project()) == [("mills", "hit", ["tidal-mills"], None, [])]


@pytest.mark.parametrize("command", ["remove tidal-mills", "search sluice"])
def test_killing_a_removal_or_a_rebuild(tmp_path, command):
    with Library(Home.of_user()) as library:
        add(library, making.book(tmp_path / "a.pdf"), making.bees(tmp_path / "b.pdf"), shelves=["Crafts"])
        shutil.rmtree(library.home.indexes)
    for library in after_each_kill(tmp_path, *command.split()):
        if "tidal-mills" not in holdings.owned(library):
            assert hits(library, "wallower") == []
            holdings.bring_back(library, ["tidal-mills"])
        assert len(hits(library, "wallower fondant", shelf="crafts")) == 2


def test_killing_setup(tmp_path):
    run("list")
    (settings := Path.home() / ".claude.json").write_text('{"mine": 1}')
    for library in after_each_kill(tmp_path, "setup", "claude-code"):
        assert json.loads(settings.read_text())["mine"] == 1
        wiring.set_up("claude-code", library.home.root)
        assert (Path.home() / ".claude/settings.json").read_text().count("bookwheel.app.hooks") == 2


def test_no_worker_outlives_a_killed_parent(server):
    asked, released = threading.Event(), threading.Event()
    server.routes["/a.pdf"] = lambda request: (asked.set(), released.wait(60), (200, {}, b""))[2]
    with subprocess.Popen([BOOKWHEEL, "add", f"{server.url}/a.pdf"]) as adding:
        assert asked.wait(60)
        children = psutil.Process(adding.pid).children()
        adding.kill()
    alive = psutil.wait_procs(children, timeout=20)[1]
    released.set()
    assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)


@pytest.mark.needs("unshare")
@pytest.mark.parametrize("kilobytes", [200, 400, 550, 1300])
def test_a_full_disk_is_a_clear_error_and_loses_nothing(tmp_path, kilobytes):
    (tmp_path / "library").mkdir()
    (big := tmp_path / "big.md").write_text("# Big\n\n" + "\n\n".join(f"Item w{n} is kept." for n in range(12_000)))
    script = f"""mount -t tmpfs -o size={kilobytes}k none "$BOOKWHEEL_HOME" && ! "$0" add "$1" &&
        mount -o remount,size=50m "$BOOKWHEEL_HOME" && "$0" add "$1" && "$0" search w11999 --json"""
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, BOOKWHEEL, big], capture_output=True, text=True)
    assert "space" in done.stderr and "Traceback" not in done.stderr, done.stderr
    assert [hit["book"] for hit in json.loads(done.stdout.splitlines()[-1])["hits"]] == ["big"]


@pytest.mark.parametrize("pattern", ["*.toc", "*.arrays"])
@pytest.mark.parametrize(
    "harm", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: bytes(len(data)), None]
)
def test_a_damaged_index_rebuilds_itself(library, tmp_path, pattern, harm):
    run("add", making.book(tmp_path / "a.pdf"))
    [path] = indexing.page_index(library).folder.glob(pattern)
    path.write_bytes(harm(path.read_bytes())) if harm else path.unlink()
    assert hits(library, "wallower") == [("tidal-mills", 4)]


def test_an_index_truncated_under_a_running_server_rebuilds_itself(library, tmp_path):
    add(library, making.book(tmp_path / "a.pdf"))
    assert hits(library, "wallower")
    os.truncate(next(indexing.page_index(library).folder.glob("*.arrays")), 0)
    assert hits(library, "wallower") == [("tidal-mills", 4)]


def test_an_index_of_another_format_is_replaced(library, tmp_path):
    run("add", making.book(tmp_path / "a.pdf"))
    old = indexing.page_index(library).folder.rename(library.home.indexes / "pages-0")
    assert hits(library, "wallower") and not old.exists()


@pytest.mark.parametrize(("drops", "status"), [(1, "added"), (9, "failed")])
def test_a_download_dropped_halfway_is_never_shelved_in_part(library, server, tmp_path, drops, status):
    whole = making.book(tmp_path / "a.pdf").read_bytes()
    server.routes["/a"] = lambda request: (
        200,
        {"Content-Length": len(whole)},
        whole[: 999 if len(server.requests) <= drops else None],
    )
    assert add(library, f"{server.url}/a")[0].status == status
    assert [path.read_bytes() for path in library.home.originals.iterdir()] == [whole] * (status == "added")


async def test_the_app_two_servers_hooks_and_two_imports_share_one_library(library, project, tmp_path):
    stock_market(library, tmp_path)
    auto_mode.turn_on(library, project)
    (folder := tmp_path / "many").mkdir()
    for number in range(24):
        making.book(folder / f"{number}.pdf", f"Ledger {number}")
    launch = mcp.StdioServerParameters(command=BOOKWHEEL, args=["mcp"], env=dict(os.environ))
    async with AsyncExitStack() as stack:
        agents = [await stack.enter_async_context(mcp.Client(launch)) for _ in range(2)]
        pilot = await stack.enter_async_context(Bookwheel(library, project).run_test())
        pool = stack.enter_context(ThreadPoolExecutor(4))
        imports = [pool.submit(ask, "add", folder) for _ in range(2)]
        for turn in range(8):
            agent = agents[turn % 2]
            assert not (await agent.call_tool("search", {"query": "sluice"})).is_error
            assert not (
                await agent.call_tool("recommend", {"topic": f"topic {turn}", "books": ["tidal-mills"]})
            ).is_error
            assert f"topic {turn}" in context(hook(library, "session"))
        await press(pilot, "4")
        answers = [
            pool.submit(subprocess.run, [BOOKWHEEL, "offer", verb, "1"], capture_output=True)
            for verb in ("accept", "decline")
        ]
        assert sorted(answer.result().returncode for answer in answers) == [0, 1]
        assert len({each["job"] for done in imports for each in done.result() if each["status"] == "added"}) == 24
        [card] = offers.cards(library, include_closed=True)
        await until(pilot, card.state)
        assert "book=ledger-23" in (await agents[0].call_tool("search", {"query": "ledger 23"})).content[0].text
    assert len(hits(library, "wallower", limit=100)) == 24 + (card.state == "fulfilled")
    assert [row.outcome for row in digest.load_notebook(project)] == ["hit" if card.book else "declined"] * 8
