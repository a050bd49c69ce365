"""The limits of feeds, dependency files, ignore files and calibre libraries."""

import json
import sqlite3
from contextlib import closing

import pytest

from bookwheel.ingest import calibre, folders
from bookwheel.ingest.dependencies import files as dependencies
from bookwheel.ingest.documentation.watching import Watch
from bookwheel.ingest.opds import client, pages
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from tests.ingest.sites import write


@pytest.mark.parametrize(
    ("feed", "cause"),
    [
        (f"<feed>{'<entry/>' * (limits.LISTINGS + 1)}</feed>", "50,000 listings"),
        (json.dumps({"groups": [{"publications": [{}] * (limits.LISTINGS // 2 + 1)}] * 2}), "50,000 listings"),
        (f"<feed>{'<a/>' * limits.TAGS_IN_A_FILE}</feed>", "4,000,000 tags"),
    ],
    ids=["atom", "json", "tags"],
)
def test_a_crowded_feed_is_refused_before_its_entries_are_read(feed, cause):
    with pytest.raises(BookwheelError, match=cause):
        pages.parse(feed.encode(), "https://own.example/")


def test_an_entry_with_many_links_is_read():
    link = '<link rel="download" href="a.pdf"/><extent/>'
    [book] = pages.parse(f"<feed><entry>{link * 20_000}</entry></feed>".encode(), "https://own.example/").publications
    assert set(book.files) == {"https://own.example/a.pdf"}


def test_a_manifest_with_too_deep_a_key_is_named_and_the_others_are_read(tmp_path):
    found = dependencies.read(str(write(tmp_path, {"Cargo.toml": f"{'a.' * 2000}a = 1", "go.mod": "go 1.22"})))
    assert [each.name for each in found.found] == ["go"] and "more than 32 parts" in found.notes[0]


def test_an_ignore_rule_may_have_many_stars(tmp_path):
    write(tmp_path, {".gitignore": "*a" * 20 + ".md\n", f"{'a' * 200}.md": "", f"{'a' * 200}b.md": ""})
    assert folders.books_in(tmp_path) == [tmp_path / f"{'a' * 200}b.md"]


def test_too_large_an_ignore_file_is_refused(tmp_path):
    write(tmp_path, {".gitignore": "#" * (limits.IGNORE_FILE_BYTES + 1)})
    with pytest.raises(BookwheelError, match="gitignore is too large"):
        folders.books_in(tmp_path)
    with pytest.raises(OSError, match="gitignore is too large"):
        Watch(tmp_path).stamp()


def test_too_large_a_calibre_library_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CALIBRE_BOOKS", 1)
    with closing(sqlite3.connect(tmp_path / "metadata.db")) as db:
        db.execute("CREATE TABLE books AS VALUES (1), (2)")
    with pytest.raises(BookwheelError, match="too large"):
        calibre.books_of(tmp_path)


def test_a_book_is_not_taken_for_a_catalogue(tmp_path):
    with pytest.raises(BookwheelError, match="bookwheel add"):
        client.read_file(write(tmp_path, {"a.md": "# Mills"}) / "a.md")
