import pytest
from pypdf import PdfWriter
from pypdf.xmp import XmpInformation

from bookwheel.ingest.extract import read_opening
from bookwheel.ingest.identity.title_page import identify
from bookwheel.ingest.identity.verdict import Order, check, names_another_book
from tests import making
from tests.making import FILLER, line


def opening(tmp_path, *title_page, **options):
    pages = [[], list(title_page), ["See also Windmills of Kent, by Tom Reed. ISBN 978-0-306-40615-7", *[FILLER] * 10]]
    return read_opening(making.pdf(tmp_path / "a.pdf", pages, **options), "pdf")


MILLS = (
    line("The Tidal Mill User’s Guide", 24),
    line("Building and keeping them", 12),
    line("Zoë Marsh and Ben Okafor", 14),
)


@pytest.mark.parametrize(
    ("title", "authors", "verdict"),
    [
        ("The Tidal Mill User's Guide", ["Zoe Marsh"], "right"),
        ("tidal mill users guide", [], "right"),
        ("Tidal Mill User Guide, 2nd edition", ["Okafor, Ben"], "right"),
        ("Tidal Mill User Guide (version 3.1)", [], "right"),
        ("Tidal Mill User Guide: A History", ["Marsh"], "right"),
        ("Tidal Mill User Guide", ["Зоя Марш"], "right"),
        ("Tidal Mill User Guide", ["Pia Lund"], "wrong"),
        ("Windmills of Kent", ["Tom Reed"], "wrong"),
        ("Tidal Mill Tutorial", ["Zoe Marsh"], "wrong"),
        ("Steam Mill User Guide", [], "wrong"),
        ("Summary of The Tidal Mill User Guide", [], "wrong"),
        ("Tidal Mill User Guide: Workbook", [], "wrong"),
        ("Mill User Guide", [], "unsure"),
    ],
)
def test_verdicts(tmp_path, title, authors, verdict):
    checked = check(opening(tmp_path, *MILLS), Order(title, authors))
    assert checked.verdict == verdict, checked.reasons
    assert checked.found == "The Tidal Mill User’s Guide, by Zoë Marsh, Ben Okafor"


@pytest.mark.parametrize(
    ("title_page", "verdict"),
    [
        ([line("Summary of Tidal Mills", 24)], "wrong"),
        ([line("Tidal Mills", 24), line("Volume II", 14)], "wrong"),
        ([line("Tidal Mills", 24), line("Volume One", 14)], "right"),
        ([line("Keeping Bees", 24), line("Noor Hale", 14)], "wrong"),
        ([FILLER, FILLER], "unsure"),
    ],
)
def test_the_pages_decide_whatever_the_metadata_says(tmp_path, title_page, verdict):
    assert (
        check(opening(tmp_path, *title_page, title="Tidal Mills, Vol. 1"), Order("Tidal Mills, Vol. 1")).verdict
        == verdict
    )


@pytest.mark.parametrize(
    ("subtitle", "verdict"), [("Reference Manual", "right"), ("A Tutorial", "wrong"), ("Ponds", "unsure")]
)
def test_a_subtitle_set_as_large_as_the_title_names_a_part(tmp_path, subtitle, verdict):
    found = opening(tmp_path, line("Tidal Mills - Reference Manual", 20))
    assert check(found, Order(f"Tidal Mills: {subtitle}")).verdict == verdict


def test_an_isbn_settles_a_doubt_but_not_a_wrong_title(tmp_path):
    found = opening(tmp_path, *MILLS)
    assert check(found, Order("Mill User Guide", isbn="0306406152")).verdict == "right"
    assert check(found, Order("Windmills of Kent", isbn="0306406152")).verdict == "wrong"


def test_no_text_is_unsure(tmp_path):
    scanned = making.scan(tmp_path / "scan.pdf", making.book(tmp_path / "a.pdf"))
    assert check(read_opening(scanned, "pdf"), Order("Tidal Mills")).verdict == "unsure"


def test_junk_metadata_gives_way_to_the_title_page(tmp_path):
    title_page = (line("Tidal Mills", 24), line("Version 2.1", 24), line("by Ada Marsh, University of Kent", 12))
    identity = identify(opening(tmp_path, *title_page, title="Microsoft Word - final.docx", author="Administrator"))
    assert (identity.title, identity.authors) == ("Tidal Mills", ["Ada Marsh"])


def test_xmp_names_a_pdf_that_has_no_title_page_and_no_other_title(tmp_path):
    writer = PdfWriter(making.pdf(tmp_path / "a.pdf", [[FILLER] * 9]))
    claims = XmpInformation.create()
    claims.dc_title, claims.dc_creator = {"x-default": "Tidal Mills"}, ["Ada Marsh"]
    writer.xmp_metadata, writer.metadata = claims, None
    writer.write(tmp_path / "b.pdf")
    assert str(identify(read_opening(tmp_path / "b.pdf", "pdf"))) == "Tidal Mills, by Ada Marsh"


def test_an_epub_without_a_title_page_takes_its_metadata_and_is_unsure(tmp_path):
    chapter = making.xhtml(f"<h1>The Pond</h1><p>{FILLER * 12}</p>")
    found = read_opening(making.epub(tmp_path / "a.epub", {"a.xhtml": chapter}, author="Marsh, Ada"), "epub")
    assert str(identify(found)) == "Tidal Mills, by Ada Marsh"
    assert check(found, Order("Tidal Mills")).verdict == "unsure"


@pytest.mark.parametrize(
    ("stem", "claims_another"),
    [
        ("Keeping Bees - Noor Hale", True),
        ("the_art_of_cheese_making", True),
        ("Marsh - Tidal Mill Guide", False),
        ("tm-ug", False),
        ("download (3)", False),
    ],
)
def test_file_names_that_claim_another_book(tmp_path, stem, claims_another):
    assert names_another_book(opening(tmp_path, *MILLS), stem) == claims_another
