"""A notebook holds what was found, with its places, and nothing that was not."""

from pathlib import Path

import pytest

from bookwheel.app.librarian.market import gaps
from bookwheel.app.librarian.projects import auto_mode, notebooks, recommending
from bookwheel.app.librarian.search import reading, scouting
from bookwheel.shelves.errors import BookwheelError
from tests import making
from tests.doing import add, context, hook, notebook

TOPIC = "sluice gates"


@pytest.fixture(autouse=True)
def scouted(library, project, tmp_path):
    add(library, making.book(tmp_path / "a.pdf"), making.bees(tmp_path / "b.pdf"))
    auto_mode.turn_on(library, project)
    scouting.scout(library, TOPIC, project)


def read(library, project, pages):
    reading.read(library, "tidal-mills", pages, project=project)
    return notebook(library, project)


def test_only_a_read_of_the_pages_that_the_scout_showed_is_a_hit(library, project):
    assert read(library, project, "4") == {}
    assert read(library, project, "1-2") == {TOPIC: "hit"}
    assert notebooks.rows(library, project)[0].places == [
        {"book": "tidal-mills", "pages": "2", "section": "Sluice Gates"}
    ]
    assert '"sluice gates": hit tidal-mills pages=2' in context(hook(library, "session"))


def test_a_gap_takes_back_a_read_for_good(library, project):
    read(library, project, "2")
    gaps.report(library, project, TOPIC)
    assert notebook(library, project) == read(library, project, "2") == {TOPIC: "miss"}


def test_a_choice_keeps_the_scouts_places_and_stands_beside_a_gap(library, project):
    recommending.recommend(library, project, TOPIC, ["tidal-mills"])
    read(library, project, "2")
    gaps.report(library, project, TOPIC)
    [row] = notebooks.rows(library, project)
    assert (row.outcome, [place["pages"] for place in row.places]) == ("hit", ["2"])


def test_a_book_that_the_librarian_passed_over_is_no_hit(library, project):
    read(library, project, "2")
    recommending.recommend(library, project, TOPIC, ["keeping-bees"])
    read(library, project, "2")
    assert [(row.books, row.places) for row in notebooks.rows(library, project)] == [(["keeping-bees"], [])]


def test_hits_are_the_last_rows_to_be_left_out(library, project):
    read(library, project, "2")
    for number in range(12):
        gaps.report(library, project, f"kite {number} " + "string " * 25)
    shown = context(hook(library, "session"))
    assert TOPIC in shown and "more left out" in shown


def test_a_repositorys_manual_is_announced_only_there(library, tmp_path):
    (tmp_path / "other/.git").mkdir(parents=True)
    for folder, title in ((Path.cwd(), "Ours"), (tmp_path / "other", "Theirs"), (Path.home(), "Everywhere")):
        (folder / "rules.md").write_text(f"# {title}\n\nAsk first.")
        add(library, folder / "rules.md", is_manual=True)
    shown = context(hook(library, "session"))
    assert "(ours)" in shown and "(everywhere)" in shown and "theirs" not in shown


def test_a_moved_project_is_one_project_to_its_gaps_and_a_mistyped_memory_folder_moves_nothing(library, project):
    moved = library.project_at(f"{project.root}-moved")
    for asker in (project, moved):
        gaps.report(library, asker, "zeppelins")
    with pytest.raises(BookwheelError, match="no folder"):
        auto_mode.turn_on(library, moved, "mistyped", was=project.root)
    assert auto_mode.state_of(project).is_on
    auto_mode.turn_on(library, moved, was=project.root)
    assert gaps.ranked(library)[0].projects == ["shop-moved"]
