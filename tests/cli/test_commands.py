"""The installed command, as a script would use it."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

from tests import making, reference
from tests.doing import BOOKWHEEL, ask, run, stock_market


def test_the_documented_json_of_a_whole_visit(library, tmp_path):
    source = making.bees(tmp_path / "b.pdf")
    assert (
        ask("add", source, "--expect-title", "keeping bees")[0].items()
        >= {
            "source": str(source),
            "status": "added",
            "book": "keeping-bees",
            "title": "Keeping Bees",
            "reason": None,
        }.items()
    )
    assert ask("add", source)[0]["status"] == "duplicate"
    assert (
        ask("verify", source, "--title", "Keeping Bees", "--author", "Pia Lund; Tom Reed", status=1)["verdict"]
        == "wrong"
    )
    assert ask("list")[0].items() >= {"authors": ["Noor Hale"], "pages": 3, "source": str(source)}.items()
    assert ask("search", "--fondant")["hits"][0].items() >= {"page": 3, "label": "2", "section": "Winter"}.items()
    assert (
        ask("contents", "keeping-bees")[1].items()
        >= {"section": "Winter", "title": "Winter", "page": 3, "label": "2"}.items()
    )
    assert ask("scout", "mouse guard")["scent"] == "strong"
    reading = ask("read", "keeping-bees", "--pages", "p.2")
    assert reading["next"] is None and "fondant" in reading["pages"][0]["text"]
    assert ask("notebook") == [
        {
            "topic": "mouse guard",
            "outcome": "hit",
            "books": ["keeping-bees"],
            "expires": None,
            "places": [{"book": "keeping-bees", "pages": "3", "section": "Winter"}],
        }
    ]
    stock_market(library, tmp_path)
    assert "offer is 1" in ask("read", "alpine-cheese", status=1)["error"]
    assert ask("offer", "accept", "1", status=1)[0]["state"] == "failed"
    assert ask("gap", "list")[0]["title"] == "Alpine Cheese"
    assert ask("market", "get", "tidal-mills")[0]["state"] == "fulfilled"
    assert ask("stats")["scouts"] == 1


def test_every_other_command_prints_for_people_and_for_programs(library, tmp_path):
    stock_market(library, tmp_path)
    run("add", tmp_path / "mills.pdf", "--expect-title", "Kites", status=1)
    changes = (
        "job overrule 1 --as-found|edit tidal-mills --authors A;B|shelf create Mills|shelf add mills tidal-mills|"
        "shelf move mills tidal-mills 1|shelf describe mills Wet|contract make --shelf mills|gap report kites|"
        "gap export g.json|gap import g.json|gap dismiss 1|market publish site --shelf mills|market approve --all|"
        "market get keeping-bees|auto on|recall use quiet|shelf rename mills Ponds|shelf remove ponds tidal-mills|"
        "remove tidal-mills|remove --undo tidal-mills|job dismiss 1|auto off|notebook --forget kites|backup b.zip"
    )
    for command in changes.split("|"):
        run(*command.split())
    looks = (
        "list|search sluice|contents tidal-mills|read tidal-mills|quote tidal-mills wallower|scout swarms|shelf list|"
        "market list|market search bees|market catalogues|market refresh|offer list --all|gap list --all|"
        "contract check|stats|recall report|recall replay|doctor|setup cursor --dry-run"
    )
    for command in looks.split("|"):
        printed = run(*command.split()).stdout
        assert printed.strip() and "\x1b" not in printed and ask(*command.split()), command


@pytest.mark.parametrize(
    ("command", "status"),
    [("read nothing", 1), ("search a --limit x", 2), ("offer accept 9", 1), ("gap import /no/file", 1)],
)
def test_a_refusal_is_json_with_a_cause_and_a_next_step(command, status):
    refusal = ask(*command.split(), status=status)
    assert refusal["error"] and refusal["next"]


def test_help_loads_no_heavy_library_and_there_is_a_version_and_completion(tmp_path):
    loaded = run("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "typer" in loaded and not any(
        name in loaded for name in ("sqlalchemy", "numpy", "whoosh", "textual", "httpx")
    )
    assert run("--version").stdout.startswith("bookwheel 0.")
    run("add", making.book(tmp_path / "a.pdf"))
    asked = {"_BOOKWHEEL_COMPLETE": "complete_bash", "COMP_WORDS": "bookwheel read ti", "COMP_CWORD": "2"}
    assert run(env=os.environ | asked).stdout.split() == ["tidal-mills"]


def test_it_works_in_a_project_with_packages_of_the_same_names(tmp_path):
    for name in ("app", "index", "ingest", "shelves"):
        Path(name).mkdir()
        Path(name, "__init__.py").write_text("raise SystemExit('wrong package')")
    assert ask("add", making.book(tmp_path / "a.pdf"), env=os.environ | {"PYTHONPATH": "."})[0]["status"] == "added"
    Path("random.py").write_text("raise SystemExit('wrong module')")
    assert ask("add", making.bees(tmp_path / "b.pdf"))[0]["status"] == "added"


def test_ctrl_c_stops_an_import_without_a_traceback_or_a_stalled_job(server):
    asked, released = threading.Event(), threading.Event()
    server.routes["/a.pdf"] = lambda request: (asked.set(), released.wait(60), (200, {}, b""))[2]
    with subprocess.Popen(
        [BOOKWHEEL, "add", f"{server.url}/a.pdf"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as adding:
        assert asked.wait(60)
        os.killpg(adding.pid, signal.SIGINT)
        complaint = adding.communicate(timeout=60)[1]
    released.set()
    assert (adding.returncode, "Traceback" in complaint) == (130, False)
    run("doctor")


def test_the_wheel_holds_every_file_of_the_four_packages(tmp_path, request):
    root = request.config.rootpath
    packages = ("app", "ingest", "index", "shelves")
    for name in packages:
        shutil.copytree(root / name, tmp_path / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(root / name, tmp_path / "source")
    wanted = {
        f"bookwheel/{path.relative_to(tmp_path / 'source')}"
        for path in (tmp_path / "source").glob("*/**/*")
        if path.is_file()
    }
    build = "import setuptools.build_meta as backend; backend.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path / "source", check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == wanted


def test_the_reference_is_what_the_real_help_says():
    assert reference.PATH.read_text(encoding="utf-8") == reference.text(), "run `make reference`"


def test_what_a_newcomer_types_works_or_says_what_is_wrong(tmp_path):
    run("add", making.book(tmp_path / "a.pdf"))
    assert ask("search", "pit", "wheel", "--limit", "1")["hits"] == ask("search", "pit wheel")["hits"][:1]
    assert ask("scout", "sluice", "gates")["topic"] == "sluice gates"
    assert "no option --limt" in ask("search", "pit", "--limt", "1", status=2)["error"]
    assert "Commands:" in run("market", status=2).stderr
    assert "what to change" in ask("edit", "tidal-mills", status=2)["error"]
    assert "not a year" in ask("edit", "tidal-mills", "--year", "soon", status=1)["error"]
    assert f"({tmp_path})" in run("gap", "export", tmp_path, status=1).stderr
    assert "BOOKWHEEL_HOME" in run("list", status=1, env=os.environ | {"BOOKWHEEL_HOME": f"{tmp_path}/a.pdf"}).stderr
    run("remove", "Tidal Mills")
    for _ in range(2):
        assert [book["book"] for book in ask("remove", "--undo", "Tidal Mills")] == ["tidal-mills"]


def test_a_question_loads_no_reader(tmp_path):
    run("add", making.book(tmp_path / "a.pdf"))
    loaded = run("search", "mill", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "whoosh" in loaded and not any(name in loaded for name in ("ingest.extract", "PIL", "pypdf", "httpx"))
