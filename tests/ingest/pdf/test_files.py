from contextlib import closing

import pypdf
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from bookwheel.ingest.document import ScanError
from bookwheel.ingest.extract import extract
from bookwheel.ingest.pdf.printed.characters import mend_characters
from bookwheel.ingest.pdf.reader import PdfReader
from bookwheel.shelves.blocks import plain
from bookwheel.shelves.errors import BookwheelError
from tests import making
from tests.ingest.pdf.setting import body_of
from tests.making import FILLER, line


def prose(word):
    return [f"The {word} page says something of its own on line {number}." for number in "abcdef"]


PAGES = [prose(word) for word in ("first", "second", "third", "fourth", "fifth", "sixth")]


@pytest.mark.parametrize(
    ("margin", "form"),
    [
        ("foot", "{}"),
        ("foot", "- {} -"),
        ("foot", "Page {} of 99"),
        ("head", "{} CHAPTER 2. GEARS"),
        ("head", "Mills {} / 99"),
    ],
)
def test_the_printed_number_is_the_label_and_leaves_the_text(tmp_path, margin, form):
    pages = body_of(making.pdf(tmp_path / "a.pdf", PAGES, **{margin: lambda index: form.format(index + 41)})).pages
    assert [page.label for page in pages] == ["41", "42", "43", "44", "45", "46"]
    assert [plain(page.blocks).split() for page in pages] == [" ".join(page).split() for page in PAGES]


def test_the_page_wins_over_the_files_labels(tmp_path):
    printed = ["", "ii", "iii", "1", "2", "3"]
    path = making.pdf(tmp_path / "a.pdf", PAGES, labels=[(0, "ARABIC", 7)], foot=printed.__getitem__)
    assert [page.label for page in body_of(path).pages] == [None, *printed[1:]]


def test_labels_stand_where_nothing_is_printed_and_none_is_invented(tmp_path):
    labelled = making.pdf(tmp_path / "a.pdf", PAGES[:3], labels=[(0, "ROMAN_LOWER", 1), (2, "ARABIC", 1)])
    assert [page.label for page in body_of(labelled).pages] == ["i", "ii", "1"]
    chapters = [[line(f"Chapter {number}", 11), *page] for number, page in enumerate(PAGES, 1)]
    pages = body_of(making.pdf(tmp_path / "b.pdf", chapters)).pages
    assert {page.label for page in pages} == {None}
    assert plain(pages[2].blocks).startswith("Chapter 3")


def test_a_running_head_without_a_number_is_left_out(tmp_path):
    pages = body_of(making.pdf(tmp_path / "a.pdf", PAGES, head=lambda index: "Tidal Mills")).pages
    assert not any("Tidal" in plain(page.blocks) for page in pages)


def test_code_keeps_its_indentation_and_punctuation(tmp_path):
    code = ["def grind(sacks):", "    for sack in sacks:", "        mill.feed(sack[-1])", "    return {}"]
    set_code = [line(text.strip(), 10, "Courier", 80 + 6 * (len(text) - len(text.lstrip()))) for text in code]
    [page] = body_of(making.pdf(tmp_path / "a.pdf", [[FILLER, *set_code, FILLER]])).pages
    assert "\n".join(code) in plain(page.blocks)


def test_a_broken_word_is_mended_and_a_compound_keeps_its_hyphen(tmp_path):
    lines = [
        "They dug the foun-",
        "dations beside a well-",
        "known ford, in a state-of-",
        "the-art way, for the Anglo-",
        "Saxon mill.",
    ]
    [page] = body_of(making.pdf(tmp_path / "a.pdf", [lines])).pages
    assert " ".join(plain(page.blocks).split()) == (
        "They dug the foundations beside a well-known ford, in a state-of-the-art way, for the Anglo-Saxon mill."
    )


@pytest.mark.parametrize(
    ("typeset", "written"),
    [
        ("e\ufb03cient \ufb02oor", "efficient floor"),
        ("M¨oller, P´eter, na¨ıve probl`eme", "Möller, Péter, naïve problème"),
        ("it´s x=`echo a` and y`echo b`", "it´s x=`echo a` and y`echo b`"),
        ("ls \u2212l\x1b[31m\x00", "ls -l[31m"),
        ("ןחלושה לע רפסה", "הספר על השולחן"),
        ("הספר על השולחן", "הספר על השולחן"),
    ],
)
def test_characters_are_mended(typeset, written):
    assert mend_characters(typeset) == written


def test_chinese_is_read(tmp_path):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    [page] = body_of(making.pdf(tmp_path / "a.pdf", [[line("磨坊在涨潮时开闸。", font="STSong-Light")]])).pages
    assert plain(page.blocks) == "磨坊在涨潮时开闸。"


@pytest.mark.parametrize("outline", [[("Gears", 0, 0), ("Cogs", 1, 0), ("Ponds", 0, 1)], []])
def test_sections_come_from_the_outline_or_else_from_headings(tmp_path, outline):
    pages = [[line("Gears", 16), FILLER, FILLER, line("Cogs", 13), FILLER], [FILLER, line("Ponds", 16), FILLER]]
    body = body_of(making.pdf(tmp_path / "a.pdf", pages, outline=outline))
    assert [(each.title, each.level, each.page) for each in body.sections] == [
        ("Gears", 1, 1),
        ("Cogs", 2, 1),
        ("Ponds", 1, 2),
    ]
    assert all(body.pages[each.page - 1].blocks[each.block].text.startswith(each.title) for each in body.sections)


def test_contents_pages_are_told_from_the_body(tmp_path):
    contents = [f"Chapter on gears {'. ' * 20}{page}" for page in range(3, 30, 3)]
    assert [page.role for page in body_of(making.pdf(tmp_path / "a.pdf", [contents, *PAGES[:1]])).pages] == [
        "contents",
        "body",
    ]


def test_only_a_password_to_open_stops_the_reading(tmp_path):
    locked = making.book(tmp_path / "a.pdf", encrypt=StandardEncryption("", "owner"))
    assert extract(locked, None, False, lambda share: None).identity.title == "Tidal Mills"
    with pytest.raises(BookwheelError, match="password"):
        body_of(making.book(tmp_path / "b.pdf", encrypt="secret"))


def test_a_file_that_opens_though_its_last_pages_are_gone_is_damaged(tmp_path):
    whole = making.pdf(tmp_path / "a.pdf", PAGES).read_bytes()
    # With the trailer first, as in a PDF made for the web.
    trailer = whole[whole.rindex(b"trailer") : whole.rindex(b"startxref")]
    (tmp_path / "a.pdf").write_bytes(whole[:9] + trailer + whole[9 : len(whole) * 3 // 4])
    with pytest.raises(BookwheelError, match="damaged: the PDF is cut short\\."):
        body_of(tmp_path / "a.pdf")


def test_a_scan_is_recognised_and_the_refusal_says_how_to_get_tesseract(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ScanError, match=r"no text.*Install Tesseract"):
        body_of(making.scan(tmp_path / "scan.pdf", making.book(tmp_path / "a.pdf")))


@pytest.mark.parametrize("lost", [b"%%EOF", b"startxref"])
def test_a_whole_file_that_lacks_its_end_mark_is_read(tmp_path, lost):
    whole = making.pdf(tmp_path / "a.pdf", PAGES).read_bytes()
    (tmp_path / "a.pdf").write_bytes(whole[: whole.rindex(lost)])
    assert "sixth" in plain(body_of(tmp_path / "a.pdf").pages[-1].blocks)


def test_a_sellers_lock_is_not_taken_for_a_password(tmp_path):
    locked = making.book(tmp_path / "a.pdf", encrypt="secret").read_bytes()
    (tmp_path / "a.pdf").write_bytes(locked.replace(b"/Filter /Standard", b"/Filter /FOPN_fwe"))
    with pytest.raises(BookwheelError, match="DRM"):
        body_of(tmp_path / "a.pdf")


def test_a_page_that_will_not_load_is_named_and_costs_no_other(tmp_path):
    writer = pypdf.PdfWriter(clone_from=making.pdf(tmp_path / "a.pdf", PAGES))
    writer.root_object["/Pages"]["/Kids"][5] = pypdf.generic.NullObject()
    writer.write(tmp_path / "a.pdf")
    body = body_of(tmp_path / "a.pdf")
    assert body.warnings == ["Damaged pages: 6. Download or copy the file again."]
    assert "fifth" in plain(body.pages[4].blocks)
    with closing(PdfReader(tmp_path / "a.pdf", ocr=False)) as reader, pytest.raises(BookwheelError, match="page 6"):
        reader.picture(6, "", 500)
