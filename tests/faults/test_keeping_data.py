import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from bookwheel.app.librarian.books import holdings
from bookwheel.app.librarian.imports import jobs
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import gaps, offers, publishing
from bookwheel.app.librarian.projects import auto_mode, recommending
from bookwheel.app.librarian.search import searching
from bookwheel.app.librarian.upkeep import backups
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from bookwheel.shelves.migrations import runner
from bookwheel.shelves.schema import TABLES, VERSION
from tests import making
from tests.doing import add, ask, context, hits, hook, notebook, run
from tests.stored_library import PROJECT

DATA = Path(__file__).parent.parent / "data"


def sql(home, script):
    with closing(sqlite3.connect(home.database)) as db:
        return db.execute(script).fetchall() if script.startswith("SELECT") else db.executescript(script)


def unpacked(version):
    (home := Home.of_user()).create()
    sql(home, "PRAGMA journal_mode = WAL;" + (DATA / f"format-{version}.sql").read_text(encoding="utf-8"))
    return home


def test_the_migrations_add_up_to_the_schema_of_a_new_library(tmp_path):
    runner.upgrade(engine := create_engine(f"sqlite:///{tmp_path}/a.db", connect_args={"isolation_level": None}))
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert (compare_metadata(context, TABLES), context.get_current_revision()) == ([], VERSION)
    engine.dispose()


@pytest.mark.parametrize("version", [f"{number:04}" for number in range(1, int(VERSION) + 1)])
def test_a_stored_library_of_each_format_opens_whole(version):
    with Library(unpacked(version)) as library:
        assert (
            searching.search(library, ["wallower"], shelf="crafts").hits[0].citation == "Ada Marsh, Tidal Mills, p. 3"
        )
        assert notebook(library, library.project_at(PROJECT)) == {
            "sluice gates": "hit",
            "cheese": "miss",
            "bees": "offered",
        }
        assert [(card.title, card.price) for card in offers.cards(library)] == [("Keeping Bees", "12.50 EUR")]
        assert [gap.title for gap in gaps.ranked(library)] == ["Alpine Cheese"]
        assert (len(publishing.drafts(library)), jobs.reports(library)[0].status) == (2, "rejected")


NEXT_MIGRATION = """
import os, sqlalchemy as sa
from alembic import op
revision, down_revision = "9000", {current!r}
def upgrade():
    with op.batch_alter_table("books", recreate="always") as table:
        table.add_column(sa.Column("extra", sa.String))
    if {dies}:
        os.kill(os.getpid(), 9)
"""
OPEN_AS_NEXT_VERSION = """
import pathlib, sys
from bookwheel.shelves import home, schema
schema.VERSION = "9000"
from bookwheel.app.librarian.library import Library
from bookwheel.shelves.migrations import runner
runner.SCRIPTS = pathlib.Path(sys.argv[1])
Library(home.Home.of_user())
"""


def test_a_migration_backs_up_first_survives_a_kill_and_its_result_is_refused_untouched(tmp_path):
    home, scripts = unpacked(VERSION), shutil.copytree(runner.SCRIPTS, tmp_path / "scripts")
    pages = sql(home, "SELECT * FROM pages")
    for dies, status, version in ((True, -signal.SIGKILL, VERSION), (False, 0, "9000")):
        (scripts / "versions/9000_next.py").write_text(NEXT_MIGRATION.format(current=VERSION, dies=dies))
        assert subprocess.run([sys.executable, "-B", "-c", OPEN_AS_NEXT_VERSION, scripts]).returncode == status
        assert (sql(home, "SELECT * FROM alembic_version"), sql(home, "SELECT * FROM pages")) == ([(version,)], pages)
        with closing(sqlite3.connect(max(home.backups.glob("*.db")))) as backup:
            assert backup.execute("SELECT * FROM alembic_version").fetchall() == [(VERSION,)]
    before = home.database.read_bytes()
    assert "newer Bookwheel" in ask("list", status=1)["error"] and home.database.read_bytes() == before


def test_a_backup_carries_the_whole_library_to_another_home(library, project, tmp_path, monkeypatch):
    add(library, making.book(tmp_path / "a.pdf"), shelves=["Mills"])
    auto_mode.turn_on(library, project)
    recommending.recommend(library, project, "sluices", ["tidal-mills"])
    backups.back_up(library, archive := tmp_path / "backup.zip")
    assert "already" in ask("restore", archive, status=1)["error"]
    monkeypatch.setenv("BOOKWHEEL_HOME", str(tmp_path / "elsewhere"))
    run("market", "list")
    with pytest.raises(BookwheelError, match="not a Bookwheel backup"):
        backups.restore(Home.of_user(), tmp_path / "a.pdf")
    run("restore", archive)
    with Library(Home.of_user()) as restored:
        assert hits(restored, "wallower", shelf="mills") == [("tidal-mills", 4)]
        assert (
            holdings.original(restored, holdings.find(restored, "tidal-mills")).read_bytes()
            == (tmp_path / "a.pdf").read_bytes()
        )
        assert '"sluices": hit' in context(hook(restored, "session"))


def test_the_database_shrinks_when_a_text_goes(tmp_path):
    (source := tmp_path / "a.md").write_text("# Big\n\n" + "\n\n".join(f"Item w{n} is kept." for n in range(30_000)))
    run("add", source, "--manual")
    before = (database := Home.of_user().database).stat().st_size
    source.write_text("# Big\n\nNo longer.")
    assert ask("search", "longer")["hits"] and database.stat().st_size < before * 0.8


def test_a_backup_or_restore_with_the_wrong_kind_of_path_says_what_to_give(library, tmp_path):
    with pytest.raises(BookwheelError, match=r"is a folder\. Name the file"):
        backups.back_up(library, tmp_path)
    with pytest.raises(BookwheelError, match=r"no folder at .*unmounted"):
        backups.back_up(library, tmp_path / "unmounted/library.zip")
    with pytest.raises(BookwheelError, match="Give the zip file"):
        backups.restore(Home(tmp_path / "new"), tmp_path)
