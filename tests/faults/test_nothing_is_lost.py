import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import update

from bookwheel.app.librarian.books import holdings, shelving
from bookwheel.app.librarian.imports import jobs, queue, runner
from bookwheel.app.librarian.projects import notebooks, recommending
from bookwheel.app.librarian.upkeep import backups, resuming, routine
from bookwheel.shelves.books import Book
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import digest
from bookwheel.shelves.record import now
from tests import making
from tests.doing import BOOKWHEEL, add, add_text, ask, hits, run


def expire(library):
    with library.writing() as session:
        session.execute(update(Book).where(Book.removed_at.is_not(None)).values(removed_at=now() - timedelta(31)))


@pytest.mark.parametrize("lose", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_originals_without_their_database_are_damage_that_the_doctor_mends(tmp_path, lose):
    run("add", making.book(tmp_path / "a.pdf"))
    (own := tmp_path / "library/originals/thesis.pdf").write_text("put here by hand")
    lose(tmp_path / "library/library.db")
    assert "missing or empty" in ask("add", making.bees(tmp_path / "b.pdf"), status=1)["error"]
    assert "doctor --mend" in ask("doctor", status=1)[0]["fix"]
    run("doctor", "--mend")
    assert ask("search", "wallower")["hits"][0]["book"] == "tidal-mills" and own.exists()


def test_a_copy_goes_only_when_its_last_record_gives_it_up(library, tmp_path):
    (stranger := library.home.originals / f"{'0' * 64}.pdf").write_text("from an earlier database")
    add(library, source := making.book(tmp_path / "a.pdf"))
    [rejected] = add(library, source, title="Keeping Bees")
    jobs.dismiss(library, rejected.job)
    routine.tend(library)
    assert (first := holdings.original(library, holdings.find(library, "tidal-mills"))).exists()
    second = making.book(tmp_path / "b.pdf", chapters=making.BEES)
    runner.run(library, queue.add_replacement(library, "tidal-mills", str(second)))
    assert stranger.exists() and not first.exists() and len(os.listdir(library.home.originals)) == 2


def test_a_restore_reaches_whoever_has_the_library_open(library, tmp_path):
    other = os.environ | {"BOOKWHEEL_HOME": str(tmp_path / "other")}
    run("add", making.book(tmp_path / "a.pdf"), env=other)
    run("backup", backup := tmp_path / "backup.zip", env=other)
    assert hits(library, "wallower") == []
    run("restore", backup)
    assert hits(library, "wallower") == [("tidal-mills", 4)]


def test_an_open_library_stops_when_it_is_moved_and_follows_when_it_is_replaced(library, tmp_path):
    add_text(library, tmp_path, Ash="Oil the bearings.")
    library.home.root.rename(tmp_path / "moved")
    with pytest.raises(BookwheelError, match="moved or deleted"):
        shelving.create(library, "Lost")
    run("add", making.book(tmp_path / "a.pdf"))
    shelving.create(library, "Kept")
    assert hits(library, "wallower bearings") == [("tidal-mills", 4)]
    assert [shelf["name"] for shelf in ask("shelf", "list")] == ["Kept"]
    moved = os.environ | {"BOOKWHEEL_HOME": str(tmp_path / "moved")}
    assert [book["book"] for book in ask("list", env=moved)] == ["ash"] and ask("shelf", "list", env=moved) == []


@pytest.mark.parametrize("length", [40, 40_000])
def test_a_damaged_database_is_no_backup(tmp_path, length):
    (source := tmp_path / "a.md").write_text("# Alpha\n\n" + "word " * 30_000)
    run("add", source)
    whole = (database := tmp_path / "library/library.db").read_bytes()
    with closing(sqlite3.connect(database)) as db:
        at = whole.index(db.execute("SELECT blocks FROM pages WHERE number = 1").fetchone()[0]) + 20
    database.write_bytes(whole[:at] + bytes(length) + whole[at + length :])
    assert "database" in ask("backup", tmp_path / "b.zip", status=1)["error"] and not (tmp_path / "b.zip").exists()
    assert "restore" in ask("read", "alpha", status=1)["next"]


def test_a_namesake_never_gets_a_removed_books_id(library, project, tmp_path):
    def add_notes(name, text):
        (tmp_path / name).write_text(f"# Notes\n\n{text}\n")
        return add(library, tmp_path / name)[0].book

    add_notes("a.md", "Sourdough starter.")
    recommending.recommend(library, project, "bread", ["notes"])
    holdings.remove(library, ["notes"])
    assert add_notes("b.md", "Cluster upgrades.") != "notes"
    assert holdings.get(library, "notes") is None and notebooks.rows(library, project) == []
    holdings.bring_back(library, ["notes"])
    assert hits(library, "sourdough") == [("notes", 1)]
    holdings.remove(library, ["notes"])
    expire(library)
    routine.tend(library)
    assert add_notes("c.md", "Tax returns.") != "notes" == add_notes("a.md", "Sourdough starter.")


@pytest.mark.parametrize("is_expired", [False, True])
def test_adding_a_folder_again_revives_nothing(library, tmp_path, is_expired):
    (folder := tmp_path / "books").mkdir()
    add_text(library, folder, Ash="Oil it.", Elm="Wax it.")
    holdings.remove(library, ["ash", "elm"])
    (folder / "Elm.md").write_text("# Elm\n\nWax it twice.")
    if is_expired:
        expire(library)
        routine.tend(library)
    assert [job["status"] for job in ask("add", folder)] == ["skipped"] * 2 and not holdings.owned(library)
    assert add(library, folder / "Ash.md")[0].book == "ash"


def test_an_expired_book_is_in_no_backup(library, tmp_path):
    add_text(library, tmp_path, Keys="xyzzyplugh", Ash="Oil it.")
    holdings.remove(library, ["keys"])
    expire(library)
    shutil.unpack_archive(backups.back_up(library, tmp_path / "b.zip").path, unpacked := tmp_path / "unpacked")
    stored = b"".join(path.read_bytes() for path in unpacked.rglob("*") if path.is_file())
    assert b"Oil it." in stored and b"xyzzyplugh" not in stored


def test_a_removal_stands_when_the_hooks_copy_cannot_be_written(library, project, tmp_path):
    add_text(library, tmp_path, Ash="Oil it.")
    recommending.recommend(library, project, "oil", ["ash"])
    (titles := library.home.root / "titles.json").unlink()
    titles.mkdir()
    holdings.remove(library, ["ash"])
    assert not holdings.owned(library) and digest.load_notebook(project)
    titles.rmdir()
    resuming.mend_hook_copies(library, project)
    assert digest.load_notebook(project) == []


@pytest.mark.needs("unshare")
def test_search_answers_on_a_full_disk(tmp_path):
    (tmp_path / "library").mkdir()
    script = """mount -t tmpfs -o size=8m none "$BOOKWHEEL_HOME" && "$0" add "$1" "$2" && "$0" remove keeping-bees &&
        ! cat /dev/zero >"$BOOKWHEEL_HOME/filler" && "$0" search wallower --json"""
    books = (making.book(tmp_path / "a.pdf"), making.bees(tmp_path / "b.pdf"))
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, BOOKWHEEL, *books], capture_output=True, text=True)
    assert '"book": "tidal-mills"' in done.stdout, done.stderr


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    for command in ("list --json", "market list --json", "--help", "read nothing --json"):
        done = subprocess.run([BOOKWHEEL, *command.split()], stdout=writer, stderr=subprocess.PIPE, text=True)
        assert "Pipe" not in done.stderr and "pipe" not in done.stderr
    os.close(writer)


def test_a_retry_keeps_the_only_copy_of_a_file_that_was_set_aside(library, tmp_path):
    [report] = add(library, source := making.book(tmp_path / "a.pdf"), title="Keeping Bees")
    source.unlink()
    runner.run(library, [jobs.retry(library, report.job)])
    assert runner.run(library, [jobs.overrule(library, report.job, as_ordered=False)])[0].book == "tidal-mills"


def test_a_project_that_has_moved_takes_its_notebook_and_manuals_along(library, project, tmp_path):
    Path("rules.md").write_text("# Rules\n\nAsk first.")
    add(library, "rules.md", is_manual=True)
    recommending.recommend(library, project, "asking", ["rules"])
    (moved := Path.cwd().rename(tmp_path / "store")).joinpath("rules.md").write_text("# Rules\n\nNever on Friday.")
    run("auto", "on", "--was", project.root, cwd=moved)
    assert [row["topic"] for row in ask("notebook", cwd=moved)] == ["asking"] and hits(library, "friday")
