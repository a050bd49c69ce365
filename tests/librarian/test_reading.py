from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.search import outline, page_ranges, reading
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from tests import making
from tests.doing import add, add_text

DAIRY = "Intro.\n\n## 1. Milk\n\nWarm it.\n\n### Notes\n\nSlowly.\n\n## 2. Curd\n\nCut it.\n\n### Notes\n\nif a != b"


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    with Library(Home(folder / "library")) as library:
        add_text(
            library, folder, Dairy=DAIRY, Long="\n\n".join(f"## Part {n}\n\n" + f"line{n} " * 900 for n in range(8))
        )
        add(library, making.book(folder / "a.pdf"))
        yield library


def text_of(library, book, **options):
    return "\n".join(page.text for page in reading.read(library, book, **options).pages)


def test_a_section_is_read_without_its_neighbours(stocked):
    assert [entry.section for entry in outline.contents(stocked, "dairy")] == [
        "Dairy",
        "1. Milk",
        "Notes",
        "2. Curd",
        "Notes #2",
    ]
    for name in ("1. Milk", "§1", "milk"):
        assert text_of(stocked, "dairy", section=name) == "## 1. Milk\n\nWarm it.\n\n### Notes\n\nSlowly."
    assert text_of(stocked, "dairy", section="Notes #2") == "### Notes\n\nif a != b"


def test_pages_are_read_by_position_or_printed_number(stocked):
    assert text_of(stocked, "tidal-mills", pages="p. 2–3") == text_of(stocked, "tidal-mills", pages="3-9")
    with pytest.raises(BookwheelError, match="pages 1 to 4"):
        text_of(stocked, "tidal-mills", pages="5")


@pytest.mark.parametrize("cap", [limits.READ_CHARACTERS, 1000])
def test_following_next_gives_the_whole_book_once(stocked, monkeypatch, cap):
    monkeypatch.setattr(limits, "READ_CHARACTERS", cap)
    texts, pages = [], "1-"
    while pages:
        part = reading.read(stocked, "long", pages)
        texts.append("".join(page.text for page in part.pages))
        pages = part.next
    assert len(texts) > 1 and max(map(len, texts)) <= cap
    assert "".join(texts).count("line") == 8 * 900


@given(st.text("0123456789-+,p. xivA–²", max_size=12))
def test_any_page_range_lies_in_the_book_or_is_refused(typed):
    labels = [None, "i", "ii", "1", "2", "A-1", "1"]
    with suppress(BookwheelError):
        ranges = page_ranges.parse(typed, len(labels), labels.copy)
        assert all(1 <= each.first <= each.last <= len(labels) for each in ranges)
        assert page_ranges.parse(",".join(map(str, ranges)), len(labels), labels.copy) == ranges


def test_a_definition_is_read_by_its_name_and_stays_out_of_the_contents(library, tmp_path):
    terms = "".join(
        f"<dt><code>{name}()</code></dt><dd><p>{text}</p></dd>"
        for name, text in (("mill.Gate.open", "Lets the tide in."), ("mill.Gate.shut", "Holds the pond."))
    )
    chapter = f"<h1>4.2 Gates</h1><p>{making.FILLER}</p><dl>{terms}</dl><h1>4.3 Ponds</h1><p>Dredge them.</p>"
    add(library, making.epub(tmp_path / "a.epub", {"a.xhtml": making.xhtml(chapter)}))
    for name in ("mill.Gate.shut", "Gate.shut", "shut()"):
        assert reading.read(library, "tidal-mills", section=name).pages[0].text == "mill.Gate.shut()\n\nHolds the pond."
    assert "Lets the tide in." in reading.read(library, "tidal-mills", section="§ 4.2").pages[0].text
    assert [entry.title for entry in outline.contents(library, "tidal-mills")] == ["4.2 Gates", "4.3 Ponds"]
    assert [entry.title for entry in outline.contents(library, "tidal-mills", "4.2")][1:] == [
        "mill.Gate.open",
        "mill.Gate.shut",
    ]
    with pytest.raises(BookwheelError, match=r"Did you mean .mill\.Gate\.shut"):
        reading.read(library, "tidal-mills", section="mill.Gate.shot\udc80%")
