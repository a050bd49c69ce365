import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from bookwheel.shelves.blocks import plain
from tests.ingest.pdf.setting import BOLD, HEIGHT, ITALIC, LEFT, PROSE, RIGHT, ROMAN, body_of, wrapped

FIRST, SECOND, THIRD = (PROSE.replace("keeper", who) for who in ("warden", "bailiff", "reeve"))


def test_paragraphs_are_parted_by_space_or_by_an_indent(press):
    press.paragraph(FIRST)
    press.paragraph(SECOND)
    first, *rest = wrapped(THIRD, RIGHT - LEFT - 15)
    press.line(first, x=LEFT + 15)
    press.paragraph(" ".join(rest), gap=0)
    assert press.markdown() == f"{FIRST}\n\n{SECOND}\n\n{THIRD}"


def test_lines_broken_on_purpose_stay_broken(press):
    press.paragraph()
    press.line("Ada Marsh", gap=8)
    press.line("Mill Lane")
    assert press.blocks()[1] == ("paragraph", "Ada Marsh\nMill Lane")


def test_lists_keep_their_numbers_and_nesting(press):
    press.paragraph()
    press.row([LEFT, LEFT + 20], "3.", "Lower the paddle.", gap=8)
    press.row([LEFT + 20, LEFT + 35], "•", "Slowly.")
    press.canvas.circle(LEFT + 22, HEIGHT - press.y - 9, 1.5, fill=1, stroke=0)
    press.line("With gloves.", x=LEFT + 35)
    press.put(LEFT, press.y + 12, "4.")
    press.paragraph(x=LEFT + 20, gap=0)
    assert press.markdown().endswith(f"\n\n3. Lower the paddle.\n    - Slowly.\n    - With gloves.\n4. {PROSE}")


@pytest.mark.parametrize("is_row_by_row", [False, True])
def test_columns_are_read_in_turn_between_headings_that_span_them(press, is_row_by_row):
    for title in (
        "Walking the sea wall in all weathers, and what it is for",
        "Filling the pond on a spring tide by night",
    ):
        press.line(title, BOLD, 15, gap=20)
        lines = wrapped(f"{FIRST} {SECOND}", 180)
        half = (len(lines) + 1) // 2
        placed = [(LEFT + 200 * (n // half), press.y + 20 + 12 * (n % half), text) for n, text in enumerate(lines)]
        for each in sorted(placed, key=lambda it: it[1] if is_row_by_row else -it[0]):
            press.put(*each)
        press.y += 20 + 12 * half
    blocks = press.blocks()
    assert [kind for kind, _ in blocks] == ["heading", "paragraph"] * 2
    assert blocks[1][1] == blocks[3][1] == f"{FIRST} {SECOND}"


def test_a_sidebar_is_not_mixed_into_the_text(press):
    press.paragraph(FIRST, right=300)
    press.y = 63
    press.paragraph(aside := "A tide mill works for about five hours in each tide, by night too.", x=330, size=8)
    assert press.blocks() == [("paragraph", FIRST), ("paragraph", aside)]


@pytest.mark.parametrize(
    ("cap", "rest", "opening"), [("H", "erons wait.", "Herons wait."), ("A", "miller waits.", "A miller waits.")]
)
def test_a_drop_cap_joins_its_word(press, cap, rest, opening):
    x = press.put(LEFT, 96, cap, size=40) + 2
    lines = wrapped(f"{rest} {PROSE}", RIGHT - x)
    for number, text in enumerate(lines):
        press.line(text, x=x if number < 3 else LEFT)
    assert press.blocks() == [("paragraph", f"{opening} {PROSE}")]


def test_a_word_broken_by_the_pages_end_is_finished_there(press):
    press.paragraph()
    press.line("They dug the foun-", gap=8)
    press.turn()
    press.line("dations in May.")
    assert [page.blocks[-1].text for page in press.body().pages] == ["They dug the foundations", "in May."]


def test_raised_lowered_and_struck_text_keeps_its_meaning(press):
    def text(words, rise=0):
        return words, ROMAN, 7 if rise else 10, rise

    press.runs(text("On the 1"), text("st", 4), text(" it held 10"), text("6", 4), text(" or 2"), text("n+1", 4))
    press.runs(text("litres of H"), text("2", -2), text("O at x"), text("i", -2), text("."), gap=8)
    start = press.line("Open it ", gap=8)
    end = press.put(start, press.y, "at once")
    press.put(end, press.y, " slowly.")
    press.rule(start, press.y - 3, end, press.y - 3)
    assert [words for _, words in press.blocks()] == [
        "On the 1st it held 10^6 or 2^(n+1)",
        "litres of H_(2)O at x_i.",
        "Open it ~~at once~~ slowly.",
    ]


def test_spaced_out_letters_are_words(press):
    press.canvas.setFont(ROMAN, 10)
    x = LEFT
    for letter in "STUDY PROTOCOL":
        x = press.put(x, 100, letter.strip()) + (2.5 if letter.strip() else 5)
    assert press.blocks() == [("paragraph", "STUDY PROTOCOL")]


def test_footnotes_keep_their_marks(press):
    press.paragraph()
    press.y = 600
    press.rule(LEFT, 600, LEFT + 100, 600)
    press.runs(("1", ROMAN, 5, 3), ("At springs.", ROMAN, 8, 0))
    press.line("2 At neaps.", size=8)
    assert press.markdown().endswith("[^1]: At springs.\n\n[^2]: At neaps.")


def test_a_formula_on_one_line_keeps_its_text_and_a_fraction_is_marked(press):
    press.paragraph()
    press.runs(("E = mc", ITALIC, 10, 0), ("2", ROMAN, 7, 4), x=220, gap=10)
    press.paragraph()
    press.runs(("v", ITALIC, 10, 0), ("0", ROMAN, 7, -2), (" =", ROMAN, 10, 0), x=200, gap=20)
    press.put(235, press.y - 7, "2 g h + a b", ITALIC)
    press.put(235, press.y + 8, "c d + e f + 1", ITALIC)
    press.paragraph(gap=25)
    assert press.markdown() == f"{PROSE}\n\n$$E = mc^2$$\n\n{PROSE}\n\n![formula](page 1)\n\n{PROSE}"


def test_pictures_and_drawings_are_marked_where_they_stand(press):
    press.paragraph(FIRST)
    press.canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 150, HEIGHT - 220, 200, 100)
    press.y = 225
    press.line("Figure 1: The wheel", x=200)
    press.paragraph(SECOND)
    for x in (190, 250, 310):
        press.canvas.circle(x, HEIGHT - 350, 35)
    press.put(175, 350, "wallower")
    press.y = 400
    press.paragraph(THIRD)
    figures = "![Figure 1: The wheel](page 1)", "![figure](page 1)\n\nwallower"
    assert press.markdown() == "\n\n".join([FIRST, figures[0], SECOND, figures[1], THIRD])


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_reads_like_an_upright_one(press, degrees):
    press.canvas.setPageSize((800, 800))
    press.canvas.translate(400, 400)
    press.canvas.rotate(degrees)
    press.canvas.translate(-400, -400)
    press.paragraph()
    press.code("if cold:\n    heat()")
    assert press.blocks() == [("paragraph", PROSE), ("code", "if cold:\n    heat()")]


def test_text_outside_the_crop_box_is_not_on_the_page(press):
    press.row([LEFT, 300], "The copper valve.", "The timber weir.")
    document = pypdfium2.PdfDocument(press.save())
    document[0].set_cropbox(0, 0, 250, HEIGHT)
    document.save(cropped := press.path.with_name("cropped.pdf"))
    assert plain(body_of(cropped).pages[0].blocks) == "The copper valve."


def test_form_fields_show_their_values(press):
    form = press.canvas.acroForm
    for label, add, options in [
        ("Keeper:", form.textfield, {"value": "Ada Marsh", "height": 14}),
        ("Code:", form.textfield, {"value": "hunter2", "height": 14, "fieldFlags": "password"}),
        ("Oiled:", form.checkbox, {"checked": True, "size": 14}),
    ]:
        add(name=label, x=press.line(label, gap=40) + 4, y=HEIGHT - press.y - 4, **options)
    assert [text for _, text in press.blocks()] == ["Keeper: Ada Marsh", "Code:", "Oiled: [x]"]
