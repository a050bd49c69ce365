"""Documentation past a limit is refused, and below it nothing is lost."""

import pytest

from bookwheel.ingest.documentation import llms
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from tests.ingest.sites import Packed, page, prose, write

END = "<p>The cream rises in the vat by dawn.</p>"


def site(tmp_path, files):
    return Packed(write(tmp_path / "site", files), tmp_path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"index.html": page("Deep", "<div>" * 300 + END)}, "256 levels"),
        ({"index.html": page("Home"), "a/" * 101 + "b.html": page("Deep")}, "100 levels of folders"),
        ({"index.md": "word " * 300}, "1,000 bytes"),
    ],
)
def test_documentation_past_a_limit_is_refused_with_that_limit(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 1000)
    with pytest.raises(BookwheelError, match=cause):
        site(tmp_path, files)


def test_a_long_chain_of_up_links_is_read(tmp_path):
    files = {
        f"p{n}.html": page(f"Page {n}", prose(chr(0x4E00 + n)), head=f"<link rel=up href=p{n + 1}.html>")
        for n in range(1100)
    }
    files |= {"index.html": page("Home"), "last.html": page("Last", head="<link rel=up href=p0.html>")}
    assert len(site(tmp_path, files).contents) == len(files)


def test_attributes_of_any_name_are_dropped(tmp_path):
    body = f"<div {{{{more}}}} {{a=1 *=2>{prose('cream')}<ol start=7><li>Stir</ol></div>"
    assert "7. Stir" in site(tmp_path, {"index.html": page("Cream", body)}).text


def test_markdown_with_long_runs_and_a_ragged_table_is_packed(tmp_path):
    title, rows = ' (a "' * 4000, "|x|y|\n" * 2000
    text = f"{'~' * 200_000}`\n{'~' * 200_000}\n\n|a|b|\n|-|-|\n{'|x' * 2000}\n{rows}\n![a{title}]()\n\nBy dawn."
    settings = f"nav:\n  - a{' ' * 200_000}b\nsite_name: a{' ' * 200_000}b\n"
    assert site(tmp_path, {"index.mdx": text, "mkdocs.yml": settings}).text.endswith("By dawn.")


def test_text_after_a_huge_embedded_picture_is_kept(tmp_path):
    picture = f'<img src="data:image/png;base64,{"A" * 11_000_000}"/>'
    assert "by dawn" in site(tmp_path, {"index.html": page("Cream", picture + END)}).text


def test_an_llms_txt_of_too_many_lines_is_refused():
    with pytest.raises(BookwheelError, match="1,000,000 lines"):
        llms.listing("a\n" * (limits.TEXT_LINES + 1), "https://own.example/llms.txt")


def test_a_readme_beside_the_index_page_is_kept(tmp_path):
    text = site(tmp_path, {"index.md": "The cream rises by dawn.", "README.md": "The curd sets by noon."}).text
    assert "by dawn" in text and "by noon" in text
