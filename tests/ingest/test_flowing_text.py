"""EPUB, Markdown and plain text."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bookwheel.ingest import flow
from bookwheel.ingest.extract import read_opening
from bookwheel.ingest.formats import format_of
from bookwheel.ingest.identity.naming import identify
from bookwheel.shelves.blocks import Block, Kind, plain, table
from bookwheel.shelves.errors import BookwheelError
from tests import making
from tests.ingest.reading import body_of
from tests.making import epub, xhtml

SENTENCE = "The crème rises in the vat by dawn."


@pytest.mark.parametrize(
    "chapter",
    [
        xhtml(SENTENCE),
        xhtml("<p><b>T</b>he cr&egrave;me ri&#173;ses in&nbsp;the vat<br/>by dawn.</p>"),
        xhtml(f"<p>{SENTENCE}"),
        f'<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "x.dtd">{xhtml(SENTENCE.replace("è", "&egrave;"))}',
        f'<?xml version="1.0" encoding="UTF-16"?>{xhtml(SENTENCE)}'.encode("utf-16"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{xhtml(SENTENCE)}'.encode("latin-1"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{xhtml("<p>" + SENTENCE)}'.encode("latin-1"),
        f'<?xml version="1.0" encoding="UTF-8"?>{xhtml("<p>" + SENTENCE)}',
        xhtml("<script/><p>The <ruby>crème<rt>krem</rt></ruby> rises in the vat by dawn.</p><!-- not this -->"),
    ],
)
def test_a_chapter_reads_the_same_however_it_is_saved(tmp_path, chapter):
    [page] = body_of(epub(tmp_path / "a.epub", {"one.xhtml": chapter})).pages
    assert " ".join(plain(page.blocks).split()) == SENTENCE


def test_the_dtd_that_a_chapter_names_is_not_loaded(tmp_path):
    (dtd := tmp_path / "broken.dtd").write_text("<!ENTITY")
    chapter = f'<!DOCTYPE html SYSTEM "{dtd.as_uri()}">{xhtml(f"<![CDATA[{SENTENCE}]]>")}'
    assert plain(body_of(epub(tmp_path / "a.epub", {"one.xhtml": chapter})).pages[0].blocks) == SENTENCE


def test_a_sloppy_package_is_still_read(tmp_path):
    missing = '<item id="css" href="gone.css" media-type="text/css"/>'
    path = epub(tmp_path / "a.epub", {"chapter öne.xhtml": xhtml(SENTENCE)}, manifest=missing, folder="Unpacked/")
    assert plain(body_of(path).pages[0].blocks) == SENTENCE


def test_an_epub_follows_its_page_list_and_contents(tmp_path):
    nav = """<nav epub:type="toc"><ol><li><a href="a.xhtml">Milk</a>
    <ol><li><a href="a.xhtml#r">Rennet</a></li></ol></li></ol></nav>
    <nav epub:type="page-list"><ol><li><a href="a.xhtml#p7">7</a></li><li><a href="a.xhtml#p8">8</a></li></ol></nav>"""
    text = (
        f'<p id="p7">{SENTENCE}<span id="p8">8</span> It sets.</p><h2 id="r">Rennet</h2><pre>if warm:\n    stir()</pre>'
    )
    body = body_of(epub(tmp_path / "a.epub", {"a.xhtml": xhtml(text)}, nav=nav))
    assert [(plain(page.blocks), page.label) for page in body.pages] == [
        (SENTENCE, "7"),
        ("It sets.\n\nRennet\n\nif warm:\n    stir()", "8"),
    ]
    assert [each[:4] for each in body.sections] == [("Milk", 1, 1, 0), ("Rennet", 2, 2, 1)]


@pytest.mark.parametrize(("encrypted", "is_locked"), [("book/a.xhtml", True), ("book/font.otf", False)])
def test_it_is_drm_only_when_a_chapter_is_encrypted(tmp_path, encrypted, is_locked):
    extra = {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{encrypted}"/></encryption>'}
    path = epub(tmp_path / "a.epub", {"a.xhtml": xhtml(SENTENCE)}, extra=extra)
    if is_locked:
        with pytest.raises(BookwheelError, match="DRM"):
            body_of(path)
    else:
        assert body_of(path).pages


def test_the_format_is_told_by_content(tmp_path):
    assert format_of(making.book(tmp_path / "a.epub"), "a.epub") == "pdf"
    assert format_of(epub(tmp_path / "a.PDF", {"a.xhtml": xhtml(SENTENCE)}), "a.PDF") == "epub"


MANUAL = """# Dairy Rules

Wash first.

## Crème fraîche

Keep it at 4 °C in the café.

```
# not a heading
```

## Butter

Churn it.
"""


@pytest.mark.parametrize(
    "saved",
    [
        MANUAL.encode(),
        MANUAL.encode("utf-8-sig"),
        MANUAL.encode("utf-16"),
        MANUAL.encode("cp1252"),
        MANUAL.replace("4 °C", "\x1b[1;32m4 °C\x1b[0m").encode(),
        MANUAL.replace("\n", "\r\n").encode(),
        MANUAL.replace("\n", "\r").encode(),
        MANUAL.replace("## ", "##").encode(),
        MANUAL.replace("## Butter", "Butter\n------").encode(),
        MANUAL.replace("## Butter", "## **Butter** ##  ").encode(),
        MANUAL.replace("\n\n", "\n").encode(),
        f"\n\n{MANUAL}\n\n".encode(),
        f"---\ntags: [milk]\n---\n{MANUAL}".encode(),
    ],
)
def test_markdown_reads_the_same_however_it_is_saved(tmp_path, saved):
    (path := tmp_path / "rules.md").write_bytes(saved)
    body = body_of(path)
    assert identify(read_opening(path, "md")).title == "Dairy Rules"
    assert [section.title for section in body.sections] == ["Dairy Rules", "Crème fraîche", "Butter"]
    assert "Keep it at 4 °C in the café." in plain(body.pages[0].blocks)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("El niño añade el cuajo a la leche, y mañana está listo: “así de fácil”.", "cp1252"),
        ("図書館は静かです。本を読むのに良い場所です。", "shift_jis"),
        ("Молоко нужно нагреть, а потом добавить закваску.", "cp1251"),
        ("├── ½ + ¼ = ¾ ✅", "utf-8"),
        ("word " * 50_000 + "café", "utf-8"),
        ("With coding: latin-1 a naïve reader goes wrong.", "utf-8"),
    ],
    ids=range(6),
)
def test_text_is_read_in_its_own_encoding(tmp_path, text, encoding):
    (path := tmp_path / "rules.md").write_bytes(text.encode(encoding))
    assert " ".join(plain(page.blocks) for page in body_of(path).pages) == text


def test_bytes_that_are_no_text_are_refused(tmp_path):
    (path := tmp_path / "rules.txt").write_bytes(random.Random(1).randbytes(2000))
    with pytest.raises(BookwheelError, match="not a text"):
        body_of(path)


def test_plain_text_has_sections_too(tmp_path):
    (path := tmp_path / "rules.txt").write_text(
        "Dairy Rules\n\n1. Washing\n\nWash first.\n\nSTORAGE\n\nKeep it cold.\n"
    )
    assert [section.title for section in body_of(path).sections] == ["Dairy Rules", "1. Washing", "STORAGE"]


@given(st.lists(st.tuples(st.integers(1, 3000), st.booleans()), min_size=1, max_size=12))
def test_paging_loses_no_word_and_sections_point_at_their_text(shapes):
    blocks = [
        flow.Piece(Block(Kind.PARAGRAPH, f"w{n} " * (size - 1) + f"w{n}"), sections=((f"w{n}", 1),) * starts)
        for n, (size, starts) in enumerate(shapes)
    ]
    body = flow.paginate(blocks)
    assert (
        " ".join(plain(page.blocks) for page in body.pages).split() == " ".join(block.text for block in blocks).split()
    )
    assert max(len(plain(page.blocks)) for page in body.pages) <= flow.LONGEST_PAGE + flow.PAGE_CHARACTERS
    assert all(body.pages[each.page - 1].blocks[each.block].text.split()[0] == each.title for each in body.sections)


def test_code_and_tables_are_cut_only_when_they_must_be():
    def pages(*blocks):
        return [page.blocks for page in flow.paginate(map(flow.Piece, blocks)).pages]

    lead, code = Block(Kind.PARAGRAPH, "word " * 400), Block(Kind.CODE, "    stir()\n" * 800 + "end", marker="py")
    assert pages(lead, code) == [[lead], [code]]
    long = code._replace(text=code.text * 3)
    parts = [block for [block] in pages(long)]
    assert len(parts) > 1 and {part.marker for part in parts} == {"py"}
    assert "\n".join(part.text for part in parts) == long.text
    rows = [["", f"row {number}"] for number in range(3000)]
    parts = [block.text.split("\n") for [block] in pages(table([["vat", "litres"], *rows]))]
    assert len(parts) > 1 and {part[0] for part in parts} == {"vat\tlitres"}
    assert [line.split("\t") for part in parts for line in part[1:]] == rows


def test_sections_have_their_printed_numbers_and_unlisted_headings_are_sections_too(tmp_path):
    entries = {"t.xhtml": "Section 1", "a.xhtml": "Chapter 3. Milk", "a.xhtml#gone": "3.2 Fat", "b.xhtml": "Limits"}
    links = "".join(f'<li><a href="{link}">{title}</a></li>' for link, title in entries.items())
    chapters = {
        "t.xhtml": xhtml("<h1>Dairy</h1><h2>Ann Lee</h2>"),
        "a.xhtml": xhtml(f"<h1>Milk</h1><h3>3.1.4. Whey</h3><dl><dt>--skim</dt></dl><h2>3.2 Fat</h2>{SENTENCE}"),
        "b.xhtml": xhtml(f"<h1>Appendix B: Limits</h1>{SENTENCE}"),
    }
    body = body_of(epub(tmp_path / "a.epub", chapters, nav=f'<nav epub:type="toc"><ol>{links}</ol></nav>'))
    assert [(each.title, each.level, each.number) for each in body.sections[1:]] == [
        ("Chapter 3. Milk", 1, "3"),
        ("3.1.4. Whey", 2, "3.1.4"),
        ("--skim", 3, ""),
        ("3.2 Fat", 1, "3.2"),
        ("Appendix B: Limits", 1, "B"),
    ]
    assert (body.sections[0].title, body.pages[1].blocks[0].text) == ("Dairy", "Chapter 3. Milk")


def test_a_chapter_that_cannot_be_read_is_named(tmp_path):
    body = body_of(epub(tmp_path / "a.epub", {"a.xhtml": xhtml(SENTENCE), "b.xhtml": bytes(range(32))}))
    assert body.warnings == ["1 of the EPUB's 2 chapter files could not be read: book/b.xhtml."]


def test_a_figure_names_its_picture(tmp_path):
    chapters = {"text/a.xhtml": xhtml(f'<p>{SENTENCE}</p><img src="../a%20b.png" alt="A vat"/>')}
    [page] = body_of(epub(tmp_path / "a.epub", chapters, extra={"book/a b.png": "picture"})).pages
    assert page.blocks[1] == Block(Kind.FIGURE, "A vat", marker="book/a b.png")


def test_a_printed_number_does_not_run_on_into_matter_that_has_none(tmp_path):
    numbered = xhtml(f'<span role="doc-pagebreak" aria-label="Page 9"/><p>{SENTENCE}</p>')
    body = body_of(epub(tmp_path / "a.epub", {"a.xhtml": numbered, "b.xhtml": xhtml(f"<p>{SENTENCE}</p>" * 200)}))
    assert [page.label for page in body.pages] == ["9", None, None, None]
