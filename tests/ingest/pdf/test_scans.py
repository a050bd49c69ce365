import io
import os
import random
from contextlib import closing

import pypdf
import pypdfium2
import pytest
import reportlab
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from bookwheel.ingest.document import ScanError
from bookwheel.ingest.drawing import draw_front, front_text
from bookwheel.ingest.pdf.reader import PdfReader
from bookwheel.shelves.blocks import plain
from tests.ingest.pdf.setting import HEIGHT, PROSE, WIDTH, Press, body_of, wrapped


@pytest.fixture
def scanned(tmp_path):
    source = Press(tmp_path / "source.pdf")
    source.line("They dug the deep and well drained trenches for the barrier and then laid all its foun-")
    source.paragraph(f"dations. {PROSE}", gap=0)
    return pypdfium2.PdfDocument(source.save())[0].render(scale=3, grayscale=True).to_pil()


def set_pages(press, *pages, stamp=""):
    """Each is a picture to cover the page, or None for text."""
    for picture in pages:
        if picture:
            press.canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
            press.put(60, 680, stamp)
        else:
            press.paragraph()
        press.turn()
    return press.save()


def test_scanned_pages_among_text_are_named_as_unread(press, scanned, monkeypatch):
    monkeypatch.setenv("PATH", "")
    body = body_of(set_pages(press, None, scanned, scanned, None, None, scanned, None))
    assert [number for number, page in enumerate(body.pages, 1) if page.source == "unread"] == [2, 3, 6]
    [warning] = body.warnings
    assert warning.startswith("Unread pages: 2-3, 6.") and "Install Tesseract" in warning


@pytest.mark.needs("tesseract")
def test_ocr_reads_just_those_pages_and_joins_their_words(press, scanned):
    body = body_of(set_pages(press, None, scanned, None), ocr=True)
    assert [page.source for page in body.pages] == ["text", "ocr", "text"] and not body.warnings
    assert "laid all its foundations. The keeper walks" in plain(body.pages[1].blocks)


def test_a_cover_a_photograph_and_a_diagram_need_no_ocr(press, scanned):
    photograph = Image.frombytes("L", (50, 70), random.Random(1).randbytes(3500))
    diagram = Image.new("L", (500, 700), 255)
    for corner in range(50, 350, 60):
        ImageDraw.Draw(diagram).ellipse((corner, corner, corner + 120, corner + 200), outline=0, width=2)
    body = body_of(set_pages(press, scanned, None, None, photograph, None, diagram, None))
    assert {page.source for page in body.pages} == {"text"}


def test_a_stamp_on_each_page_does_not_hide_a_scan(press, scanned):
    path = set_pages(press, *[scanned] * 3, stamp="Digitised by the county library, and not to be sold or lent")
    with pytest.raises(ScanError):
        body_of(path)


@pytest.fixture
def unmapped(press):
    """Its second page has a font whose glyphs are numbered in the order of their use, with no map to letters."""
    fonts = os.path.join(os.path.dirname(reportlab.__file__), "fonts")
    pdfmetrics.registerFont(TTFont("Unmapped", os.path.join(fonts, "Vera.ttf"), asciiReadable=False))
    press.paragraph()
    press.turn()
    for line in wrapped(PROSE, 280):
        press.line(line, "Unmapped")
    press.turn()
    press.paragraph()
    writer = pypdf.PdfWriter(clone_from=press.save())
    for font in writer.pages[1]["/Resources"]["/Font"].values():
        font.get_object().pop("/ToUnicode", None)
    writer.write(press.path)
    return press.path


def test_gibberish_is_never_shelved(unmapped):
    page = body_of(unmapped).pages[1]
    assert (page.blocks, page.source) == ([], "unread")


@pytest.mark.needs("tesseract")
def test_a_font_with_no_letters_is_read_by_ocr(unmapped):
    assert "walks the sea wall each morning" in plain(body_of(unmapped, ocr=True).pages[1].blocks)


def test_a_page_is_pictured_at_the_size_asked_for_even_in_a_scan(press, scanned):
    with closing(PdfReader(set_pages(press, scanned, scanned), ocr=False)) as reader:
        picture = Image.open(io.BytesIO(reader.picture(2, "", 1400)))
    assert (picture.format, picture.size, picture.convert("L").getextrema()[0] < 99) == ("PNG", (1000, 1400), True)


def test_without_tesseract_a_scan_is_drawn_and_asking_for_its_text_says_what_to_install(press, scanned, monkeypatch):
    monkeypatch.setenv("PATH", "")
    path = set_pages(press, scanned, scanned)
    assert draw_front(path).startswith(b"\x89PNG")
    with pytest.raises(ScanError, match="Install Tesseract"):
        front_text(path)
