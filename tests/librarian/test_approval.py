"""Publishing shares just what was approved, and erases nothing else."""

import os
import shutil
from pathlib import Path

import feedparser
import pytest

from bookwheel.app.librarian.books import holdings, shelving
from bookwheel.app.librarian.imports import queue, runner
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import catalogues, publishing
from bookwheel.app.librarian.upkeep import erasing
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from tests.doing import add, run
from tests.faults.test_faults import after_each_kill


def note(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"# {path.stem}\n\n{text}\n")
    return path


def approve_all(library):
    return publishing.approve(library, [each.draft for each in publishing.drafts(library)])[0]


def served(site):
    """The last word of each book that the feed lists. No other file may be there."""
    links = [entry.links[0].href for entry in feedparser.parse(site / "catalogue.xml").entries]
    assert len(links) == len(os.listdir(site / "books"))
    return sorted((site / link).read_text().split()[-1] for link in links)


def test_a_site_holds_several_shelves_and_each_comes_off_alone(library, tmp_path):
    for name in ("Ash", "Elm"):
        add(library, note(tmp_path / f"{name}.md", name), note(tmp_path / "Oak.md", "Oak"), shelves=[name])
        publishing.publish(library, site := tmp_path / "site", shelf=name)
        approve_all(library)
    assert served(site) == ["Ash", "Elm", "Oak"]
    publishing.unpublish(library, site, "Ash")
    assert served(site) == ["Elm", "Oak"]


def test_another_catalogue_is_never_overwritten(library, tmp_path):
    add(library, source := note(tmp_path / "Ash.md", "ours"), shelves=["Team"])
    with Library(Home(tmp_path / "teammate")) as teammate:
        add(teammate, source, shelves=["Team"])
        publishing.publish(teammate, site := tmp_path / "site", shelf="Team")
    for theirs in ((site / "catalogue.xml").read_text(), "made by hand"):
        (site / "catalogue.xml").write_text(theirs)
        with pytest.raises(BookwheelError, match="not written by this library"):
            publishing.publish(library, site, shelf="Team")
        assert (site / "catalogue.xml").read_text() == theirs


def test_a_book_that_has_changed_or_gone_since_its_draft_is_not_published(library, tmp_path):
    add(library, *(note(tmp_path / f"{name}.md", name) for name in ("Ash", "Elm", "Oak")), shelves=["Team"])
    note(tmp_path / "share/Yew.md", "Yew")
    publishing.publish(library, site := tmp_path / "site", shelf="Team")
    publishing.publish(library, site, folder=tmp_path / "share")
    holdings.remove(library, ["elm"])
    runner.run(library, queue.add_replacement(library, "oak", str(note(tmp_path / "Oak.md", "payroll"))))
    note(tmp_path / "share/Yew.md", "payroll")
    assert len(approve_all(library).notes) == 3
    assert served(site) == ["Ash"] and publishing.drafts(library) == []


def test_touching_or_renaming_a_file_does_not_unpublish_it(library, tmp_path):
    source = note(tmp_path / "share/Ash.md", "Ash")
    publishing.publish(library, site := tmp_path / "site", folder=source.parent)
    approve_all(library)
    os.utime(source.rename(source.with_name("moved.md")), (1, 1))
    assert publishing.publish(library, site, folder=source.parent).drafts == [] and served(site) == ["Ash"]


def test_approving_again_completes_an_approval_that_was_killed(tmp_path):
    site = Path.home() / "site"
    run("add", note(tmp_path / "Ash.md", "Ash"), "--shelf", "Team")
    run("market", "publish", site, "--shelf", "Team")
    for library in after_each_kill(tmp_path, "market", "approve", "--all"):
        assert approve_all(library).listings == 1 and served(site) == ["Ash"]


def test_a_site_that_has_lost_its_files_gets_them_back_and_never_lists_them_meanwhile(library, tmp_path):
    add(library, *(note(tmp_path / f"{name}.md", name) for name in ("Ash", "Elm", "Oak")), shelves=["Team"])
    publishing.publish(library, site := tmp_path / "site", shelf="Team")
    approve_all(library)
    next(site.glob("books/ash*")).unlink()
    erasing.purge(library, ["oak"])
    assert served(site) == ["Elm"]
    shutil.rmtree(site)
    assert publishing.publish(library, site, shelf="Team").drafts == [] and served(site) == ["Ash", "Elm"]


def test_a_purge_does_not_pass_over_a_site_that_is_out_of_reach(library, tmp_path):
    add(library, note(tmp_path / "Ash.md", "Ash"), shelves=["Team"])
    publishing.publish(library, site := tmp_path / "site", shelf="Team")
    approve_all(library)
    site.rename(tmp_path / "unmounted")
    with pytest.raises(BookwheelError, match="Mount its disk"):
        erasing.purge(library, ["ash"])
    publishing.unpublish(library, site)
    assert erasing.purge(library, ["ash"]) == ["ash"] and not site.exists()


def test_the_books_of_a_deleted_shelf_leave_when_the_site_is_next_published(library, tmp_path):
    for name in ("Ash", "Elm"):
        add(library, note(tmp_path / f"{name}.md", name), note(tmp_path / "Oak.md", "Oak"), shelves=[name])
        publishing.publish(library, site := tmp_path / "site", shelf=name)
        approve_all(library)
    shelving.remove(library, "Ash")
    publishing.publish(library, site, shelf="Elm")
    assert served(site) == ["Elm", "Oak"]


def test_an_unset_variable_never_means_the_working_folder_or_every_shelf(library, tmp_path):
    add(library, note(tmp_path / "Ash.md", "Ash"), shelves=["Team"])
    publishing.publish(library, site := tmp_path / "site", shelf="Team")
    approve_all(library)
    note(Path.cwd() / "Payroll.md", "payroll")
    for mistake in (
        lambda: add(library, ""),
        lambda: catalogues.add(library, ""),
        lambda: publishing.publish(library, site, shelf=""),
        lambda: publishing.unpublish(library, site, ""),
    ):
        with pytest.raises(BookwheelError):
            mistake()
    assert (served(site), publishing.drafts(library), list(holdings.owned(library))) == (["Ash"], [], ["ash"])
