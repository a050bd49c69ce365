import itertools
import os
import sqlite3
import subprocess
import threading
import time
from contextlib import ExitStack

import pytest

from bookwheel.app.librarian import leases, processes
from bookwheel.app.librarian.books import holdings, shelving
from bookwheel.app.librarian.imports import arrivals, jobs, queue, runner
from bookwheel.app.librarian.projects import notebooks, recommending
from bookwheel.app.librarian.search import searching
from bookwheel.app.librarian.upkeep import resuming
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.jobs import Job
from bookwheel.shelves.project import digest
from tests import making
from tests.doing import add, ask, hits, run


def owned(library):
    return list(holdings.owned(library))


def test_one_bad_file_gets_its_cause_and_stops_no_other(library, tmp_path):
    (folder := tmp_path / "books").mkdir()
    whole = making.book(folder / "good.PDF").read_bytes()
    pictures = making.epub(tmp_path / "p.epub", {"a.xhtml": making.xhtml('<img src="a.png"/>')}).read_bytes()
    bad = {
        "empty.pdf": b"",
        "page.pdf": b"<!DOCTYPE html><p>403",
        "cut.pdf": whole[:900],
        "cut.epub": pictures[:300],
        "pictures.epub": pictures,
    }
    for name, content in bad.items():
        (folder / name).write_bytes(content)
    reasons = {os.path.basename(report.source): report.reason for report in add(library, folder, tmp_path / "gone.pdf")}
    causes = {
        "empty.pdf": "empty",
        "page.pdf": "not a",
        "cut.pdf": "damaged",
        "cut.epub": "damaged",
        "pictures.epub": "no text",
        "gone.pdf": "no such file",
    }
    assert all(cause in reasons[name] for name, cause in causes.items()), reasons
    assert hits(library, "sluice") == [("tidal-mills", 2)]
    assert len(list(library.home.originals.iterdir())) == 1


def test_duplicates_go_by_hash_and_the_same_work_gets_a_warning(library, tmp_path):
    first, copy = making.book(tmp_path / "a.pdf"), making.book(tmp_path / os.fsdecode(b"copy-\xe9.pdf"))
    assert sorted(report.status for report in add(library, first, copy)) == ["added", "duplicate"]
    [other] = add(library, making.book(tmp_path / "b.pdf", "Tidal Mills, Second Edition", chapters=making.BEES))
    assert other.book.startswith("tidal-mills-") and "another file, as tidal-mills" in other.warnings[0]


def test_a_misleading_file_name_is_said_and_the_true_title_used(library, tmp_path):
    [report] = add(library, making.book(tmp_path / "Keeping Bees - Noor Hale.pdf"))
    assert report.title == "Tidal Mills" and "Keeping Bees" in report.warnings[0]


@pytest.mark.parametrize(("as_ordered", "book"), [(True, "keeping-bees"), (False, "tidal-mills")])
def test_a_wrong_book_is_kept_aside_until_overruled(library, tmp_path, as_ordered, book):
    [report] = add(library, source := making.book(tmp_path / "a.pdf"), title="Keeping Bees")
    assert (report.status, report.expected, report.found) == ("rejected", "Keeping Bees", "Tidal Mills, by Ada Marsh")
    assert owned(library) == []
    source.unlink()
    runner.run(library, [jobs.overrule(library, report.job, as_ordered=as_ordered)])
    assert owned(library) == [book]


def test_an_owned_file_is_still_checked_against_an_order(library, tmp_path):
    add(library, source := making.book(tmp_path / "a.pdf"))
    assert [add(library, source, title=title)[0].status for title in ("Keeping Bees", "Mills", "Tidal Mills")] == [
        "rejected",
        "review",
        "duplicate",
    ]


def test_retry_reads_the_source_again(library, tmp_path):
    [failed] = add(library, tmp_path / "a.pdf")
    making.book(tmp_path / "a.pdf")
    [report] = runner.run(library, [jobs.retry(library, failed.job)])
    assert report.status == "added"
    with pytest.raises(BookwheelError, match="Only a failed"):
        jobs.retry(library, failed.job)


def test_cancelling_stops_a_job_that_another_runner_has(library, server):
    asked, released = threading.Event(), threading.Event()
    server.routes["/slow.pdf"] = lambda request: (asked.set(), released.wait(60), (200, {}, b""))[2]
    canceller = threading.Thread(target=lambda: asked.wait(60) and jobs.cancel(library, "1"))
    canceller.start()
    [report] = add(library, f"{server.url}/slow.pdf")
    released.set()
    canceller.join()
    assert report.status == "failed" and "Cancelled" in report.reason


def test_one_command_stops_a_mistaken_import_and_spares_what_is_done_or_set_aside(library, tmp_path):
    add(library, making.book(tmp_path / "a.pdf"))
    [aside] = add(library, making.bees(tmp_path / "b.pdf"), title="Alpine Cheese")
    jobs.overrule(library, aside.job)
    queue.add(library, [str(tmp_path / f"{number}.md") for number in range(600)], queue.Request())
    assert "--all" in run("job", "cancel", status=2).stderr
    assert len(ask("job", "cancel", "--all")) == 601
    assert (runner.run(library), owned(library)) == ([], ["tidal-mills"])
    assert [report.status for report in jobs.reports(library)] == ["failed", "added"]
    (tmp_path / "b.pdf").unlink()
    assert runner.run(library, [jobs.retry(library, aside.job)])[0].status == "added"


def test_another_edition_keeps_the_id_shelves_and_notebook(library, project, tmp_path):
    add(library, making.book(tmp_path / "a.pdf"), shelves=["Mills"])
    recommending.recommend(library, project, "mills", ["tidal-mills"])

    def replace(source):
        return runner.run(library, queue.add_replacement(library, "tidal-mills", str(source)))[0].status

    assert replace(making.bees(tmp_path / "bees.pdf")) == "rejected"
    assert replace(making.book(tmp_path / "b.pdf", chapters={"Turbines": "A turbine replaced the wheel."})) == "added"
    assert (hits(library, "turbine"), hits(library, "sluice")) == ([("tidal-mills", 2)], [])
    assert shelving.find(library, "Mills").books == notebooks.rows(library, project)[0].books == ["tidal-mills"]


def test_removing_can_be_undone_and_spares_the_users_file(library, project, tmp_path):
    add(library, source := making.book(tmp_path / "a.pdf"), shelves=["Mills"])
    recommending.recommend(library, project, "mills", ["tidal-mills"])
    holdings.remove(library, ["tidal-mills"])
    assert source.exists() and not hits(library, "sluice") and not notebooks.rows(library, project)
    holdings.bring_back(library, ["tidal-mills"])
    assert hits(library, "sluice", shelf="mills") and notebooks.rows(library, project)


def test_a_manual_is_read_again_when_its_file_changes(library, tmp_path):
    (source := tmp_path / "rules.md").write_text("# Rules\n\nDeploy on Mondays.\n")
    add(library, source, is_manual=True)
    source.write_text("# Rules\n\nDeploy on Thursdays only.\n")
    assert (hits(library, "thursdays"), hits(library, "mondays"), owned(library)) == ([("rules", 1)], [], ["rules"])
    source.unlink()
    assert searching.search(library, ["thursdays"]).hits[0].is_manual


def test_the_inbox_takes_each_settled_file_once(library):
    source = making.book(library.home.inbox / "a.pdf")
    assert queue.add_inbox(library) == []
    os.utime(source, (time.time() - 10,) * 2)
    runner.run(library, queue.add_inbox(library))
    assert owned(library) == ["tidal-mills"] and queue.add_inbox(library) == []


def test_a_url_is_followed_retried_and_kept_without_its_login(library, server, tmp_path):
    answers = iter([(503, {"Retry-After": "0"}, b""), (200, {}, making.book(tmp_path / "a.pdf").read_bytes())])
    server.routes = {"/get": lambda request: (302, {"Location": "/file"}, b""), "/file": lambda request: next(answers)}
    [report] = add(library, server.url.replace("//", "//me:hush@") + "/get")
    assert (report.status, holdings.find(library, report.book).source) == ("added", f"{server.url}/get")


def test_a_calibre_library_brings_its_titles_and_tags(library, tmp_path):
    (folder := tmp_path / "Calibre" / "Marsh" / "Mills (1)").mkdir(parents=True)
    making.book(folder / "mills.pdf")
    making.bees(folder / "bees.pdf")
    with sqlite3.connect(tmp_path / "Calibre" / "metadata.db") as db:
        db.executescript(
            """CREATE TABLE books AS SELECT 1 id, 'My Mill Book' title, 'Marsh/Mills (1)' path;
            CREATE TABLE data AS SELECT 1 book, 'PDF' format, 'mills' name;
            CREATE TABLE authors AS SELECT 1 id, 'A. Marsh' name; CREATE TABLE tags AS SELECT 1 id, 'Water' name;
            CREATE TABLE books_authors_link AS SELECT 1 id, 1 book, 1 author;
            CREATE TABLE books_tags_link AS SELECT 1 id, 1 book, 1 tag;
            INSERT INTO books VALUES (2, 'Bees', 'Marsh/Mills (1)'); INSERT INTO data VALUES (2, 'PDF', 'bees');
            INSERT INTO tags VALUES (2, 'Honey'); INSERT INTO books_tags_link VALUES (2, 2, 1), (3, 2, 2);"""
        )
        for tag in range(4, 20):
            db.execute("INSERT INTO tags VALUES (?, ?)", (tag, f"Subject {tag}"))
            db.execute("INSERT INTO books_tags_link VALUES (?, 2, ?)", (tag, tag))
    db.close()
    add(library, tmp_path / "Calibre")
    assert holdings.find(library, "my-mill-book").authors == ["A. Marsh"]
    assert [(shelf.name, len(shelf.books)) for shelf in shelving.shelves(library)] == [("Water", 2)]


@pytest.mark.needs("tesseract")
def test_a_scan_is_read_by_ocr_after_the_text_books_and_marked(library, tmp_path):
    scan = making.scan(tmp_path / "scan.pdf", making.book(tmp_path / "a.pdf"))
    assert "no text" in add(library, scan, may_ocr=False)[0].reason
    steps = []
    ids = queue.add(library, [str(scan), str(making.bees(tmp_path / "b.pdf"))], queue.Request())
    runner.run(library, ids, lambda share, doing: steps.append((doing, owned(library))))
    assert {tuple(books) for doing, books in steps if doing.startswith("OCR")} == {("keeping-bees",)}
    [hit] = searching.search(library, ['"sluice gate at high tide"']).hits
    assert hit.citation.startswith("Ada Marsh, Tidal Mills, ") and hit.citation.endswith("(OCR)")


def test_waiting_for_another_runner_counts_no_job_twice(library, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.md").write_text(f"# Book {name}\n\nText.")
    ids = queue.add(library, [str(tmp_path / "a.md"), str(tmp_path / "b.md")], queue.Request())
    await_others, waits, shares = runner._await_others, itertools.count(), []
    with ExitStack() as other:
        with library.db.write() as session:
            session.get_one(Job, ids[1]).runner = other.enter_context(leases.lease(library)).name

        def other_dies_at_last(*arguments):
            if next(waits) == 3:
                other.close()
            return await_others(*arguments)

        monkeypatch.setattr(runner, "_await_others", other_dies_at_last)
        monkeypatch.setattr(runner, "_TICK_SECONDS", 0)
        reports = runner.run(library, ids, lambda share, _step: shares.append(share))
    assert [report.status for report in reports] == ["added", "added"]
    assert 1 / 2 in shares


def test_a_duplicate_is_read_after_all_if_its_twin_is_replaced_meanwhile(library, tmp_path, monkeypatch):
    add(library, first := making.book(tmp_path / "first.pdf"))
    second, record = making.book(tmp_path / "second.pdf", chapters={"Weirs": making.FILLER}), arrivals.record

    def twin_is_replaced_first(library, job, copy, result):
        if result is None:
            add(library, second, replaces="tidal-mills")
        return record(library, job, copy, result)

    monkeypatch.setattr(arrivals, "record", twin_is_replaced_first)
    queue.add(library, [str(first)], queue.Request())
    assert [report.status for report in runner.run(library)] == ["added"]
    assert len(owned(library)) == 2


def test_a_runner_that_is_slow_to_start_is_not_started_again(library, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(
        processes, "_apart", lambda *_: started.append(subprocess.Popen(["sleep", "60"])) or started[-1]
    )
    queue.add(library, [str(making.book(tmp_path / "a.pdf"))], queue.Request())
    for _ in range(3):
        resuming.start_waiting_work(library)
    for process in started:
        process.kill()
    assert len(started) == 1


def test_overruling_is_of_the_file_that_was_set_aside_and_no_other(library, tmp_path):
    [aside] = add(library, making.bees(tmp_path / "b.pdf"), title="Alpine Cheese")
    jobs.dismiss(library, aside.job)
    with pytest.raises(BookwheelError, match="job retry"):
        jobs.overrule(library, aside.job)


def test_the_failures_are_dismissed_at_once_and_what_was_set_aside_stays(library, tmp_path):
    add(library, tmp_path / "a.pdf", tmp_path / "c.pdf", making.bees(tmp_path / "b.pdf"), title="Alpine Cheese")
    assert len(ask("job", "dismiss", "--failed")) == 2
    assert [report.status for report in jobs.reports(library)] == ["rejected"]


def test_an_inbox_file_that_may_not_be_read_is_queued_once(library, monkeypatch):
    os.utime(making.book(library.home.inbox / "a.pdf"), (1, 1))
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions do not bind a test that runs as root.
    assert len(queue.add_inbox(library)) == 1 and queue.add_inbox(library) == []


def test_the_hooks_copy_is_written_once_for_many_books_and_also_after_ctrl_c(library, tmp_path, monkeypatch):
    (folder := tmp_path / "leaflets").mkdir()
    for number in range(30):
        (folder / f"{number}.md").write_text(f"# Leaflet {number}\n\nThe sluice opens at {number}.")
    save, record, saved = digest.save_books, arrivals.record, []

    def stop_at_twenty(*arguments):
        if len(owned(library)) == 20:
            raise KeyboardInterrupt
        return record(*arguments)

    monkeypatch.setattr(runner, "_HOOK_SECONDS", 3600)
    monkeypatch.setattr(digest, "save_books", lambda *arguments: saved.append(save(*arguments)))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(arrivals, "record", stop_at_twenty)
        add(library, folder)
    assert len(digest.load_books(str(library.home.root)).books) == 20
    runner.run(library)
    assert len(digest.load_books(str(library.home.root)).books) == 30
    assert len(saved) == 2
