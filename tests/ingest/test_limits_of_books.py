"""Input past a limit is refused, and below it what is made stays in proportion.

Where an input is merely long, it is so long that work which grew with its square would not end.
"""

import zipfile

import pytest

from bookwheel.ingest.epub.archive import Archive
from bookwheel.shelves import limits
from bookwheel.shelves.blocks import plain
from bookwheel.shelves.errors import BookwheelError
from tests.ingest.reading import body_of
from tests.ingest.sites import write
from tests.making import epub, xhtml

END = "<p>The cream rises in the vat by dawn.</p>"


def text_of(path):
    return "\n\n".join(plain(each.blocks) for each in body_of(path).pages)


def chapter(tmp_path, body, css=""):
    sheets = "".join(f'<item id="s{n}" href="s.css" media-type="text/css"/>' for n in range(500))
    chapters = {"a.xhtml": f'<!DOCTYPE html SYSTEM "x.dtd">{xhtml(body + END)}'}
    return text_of(epub(tmp_path / "a.epub", chapters, extra={"book/s.css": css}, manifest=sheets))


def test_text_after_a_huge_embedded_picture_is_kept(tmp_path):
    picture = f'<img src="data:image/png;base64,{"A" * 11_000_000}"/>'
    assert "by dawn" in chapter(tmp_path, picture)
    with pytest.raises(BookwheelError, match="256 levels"):
        chapter(tmp_path, picture + "<div>" * 300)


@pytest.mark.parametrize("tag", ["ul", "ol", "li", "dt", "h2", "figure", "sup", "a"])
def test_markup_is_read_down_to_the_limit(tmp_path, tag):
    assert "core" in chapter(tmp_path, f"<{tag}>" * 250 + "core" + f"</{tag}>" * 250)


@pytest.mark.parametrize(
    "body",
    [
        f"<table><tr><th>{'word ' * 2000}</th><th>b</th></tr>{'<tr><td><pre>a<br/>b</pre></td></tr>' * 300}</table>",
        "<table><tr>" + f"<td rowspan='0'>{'w' * 100}</td>" * 100 + "</tr><tr><td>a</td>" * 300 + "</tr></table>",
    ],
    ids=["head", "spans"],
)
def test_a_table_repeats_only_so_much(tmp_path, body):
    assert len(chapter(tmp_path, body)) < 30 * len(body)


def test_long_styles_and_page_marks_are_read(tmp_path):
    css = "".join(f".a{n}," for n in range(20_000)) + f".up{{{'color:red;' * 20_000}vertical-align:super}}"
    body = (
        f"<p style='{'font-family:' * 50_000}'>2<i class='up'>8</i><i class='pagenum' title='{'-' * 50_000}a!b'/></p>"
    )
    assert chapter(tmp_path, body, css).startswith("2^8")


@pytest.mark.parametrize("limit", ["TAGS_IN_A_FILE", "TAGS_IN_A_BOOK"])
def test_too_many_tags_are_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    path = epub(tmp_path / "a.epub", {f"{n}.xhtml": xhtml(END * 60 * n) for n in range(10)})
    with pytest.raises(BookwheelError, match="1,000 tags"):
        body_of(path)


def test_a_large_archive_of_too_many_files_is_refused_before_they_are_listed(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for number in range(20):
            archive.writestr(str(number), bytes(limits.MB))
    monkeypatch.setattr(limits, "PACKED_FILES", 19)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(BookwheelError, match="19 files"):
        Archive(path)


@pytest.mark.parametrize(("name", "end"), [("a.md", "\n"), ("a.txt", "\r")])
def test_too_many_lines_are_refused(tmp_path, name, end):
    text = f"a{end}" * (limits.TEXT_LINES + 1)
    with pytest.raises(BookwheelError, match="1,000,000 lines"):
        body_of(write(tmp_path, {name: text}) / name)


def test_a_long_link_is_shown_once_however_often_it_is_used(tmp_path):
    text = text_of(write(tmp_path, {"a.md": f"{'[a] ' * 100}\n\n[a]: /{'x' * 5000}"}) / "a.md")
    assert text.count("x" * 5000) == 1


def test_quotes_with_no_empty_line_between_them_are_read(tmp_path):
    text = text_of(write(tmp_path, {"a.md": "> # asked\nanswered\n" * 3000 + "> lazy\n" + "line\n" * 99}) / "a.md")
    assert [text.count(word) for word in ("asked", "answered", "line", ">")] == [3000, 3000, 99, 0]


def test_too_much_text_is_refused(tmp_path, monkeypatch):
    path = epub(tmp_path / "a.epub", {f"{n}.xhtml": xhtml(END * 10) for n in range(9)})
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 2000)
    with pytest.raises(BookwheelError, match="2,000 characters"):
        body_of(path)
