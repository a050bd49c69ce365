import random

import pytest

from bookwheel.shelves.blocks import rows_of
from tests.ingest.pdf.setting import BOLD, HEIGHT, LEFT, MONO, PROSE, RIGHT

COLUMNS = [LEFT + 5, 160, 300]


def tables(body, page=1):
    return [rows_of(block) for block in body.pages[page - 1].blocks if block.kind == "table"]


def set_table(press, rows, *, rules, padding, places=COLUMNS, head_font=BOLD):
    """A cell's lines are parted by a slash. `rules` has "-" for rules between rows and "|" for walls."""
    press.y += 12
    floors = [press.y + 3]
    for number, row in enumerate(rows):
        cells = [cell.split("/") for cell in row]
        for line in range(max(map(len, cells))):
            texts = ["".join(cell[line : line + 1]) for cell in cells]
            press.row(places, *texts, gap=0 if line else padding, **({} if number else {"font": head_font}))
        floors.append(press.y + 3)
    for floor in floors if "-" in rules else [floors[0], floors[1], floors[-1]] if rules else []:
        press.rule(LEFT, floor, RIGHT, floor)
    for wall in [*(x - 5 for x in places), RIGHT] if "|" in rules else []:
        press.rule(wall, floors[0], wall, floors[-1])


GATES = [
    ["Gate", "Made of", "Note"],
    ["Upper", "oak from the/county woods", "painted every/third summer"],
    ["Lower", "", "leaks"],
    ["Spare", "iron", ""],
]


@pytest.mark.parametrize(("rules", "padding"), [("-|", 0), ("|", 0), ("-", 0), ("", 0), ("", 5)])
def test_wrapped_and_empty_cells_keep_their_places(press, rules, padding):
    press.paragraph()
    set_table(press, GATES, rules=rules, padding=padding)
    press.paragraph(gap=14)
    body = press.body()
    assert tables(body) == [[[cell.replace("/", " ") for cell in row] for row in GATES]]
    assert [block.kind for block in body.pages[0].blocks] == ["paragraph", "table", "paragraph"]


@pytest.mark.parametrize("seed", range(12))
def test_any_ruled_or_padded_table_comes_back_whole(press, seed):
    chance, words = random.Random(seed), "oak iron 12 tide gate 3.5 ebb sluice".split()

    def cell(lines):
        return "/".join(" ".join(chance.sample(words, chance.randint(1, 2))) for _ in range(lines))

    places = [LEFT + 5 + 90 * column for column in range(chance.randint(2, 4))]
    rows = [["Name", "Use", "Size", "Note"][: len(places)]]
    rows += [[cell(1), cell(chance.randint(1, 3)), *(cell(chance.randint(0, 2)) for _ in places[2:])] for _ in range(5)]
    press.paragraph()
    set_table(press, rows, rules=chance.choice(["-|", "-", ""]), padding=4, places=places)
    assert tables(press.body()) == [[[cell.replace("/", " ") for cell in row] for row in rows]]


def test_a_wall_parts_cells_that_all_but_touch(press):
    set_table(press, [["Name", "Size"], ["gatehouse", "12"], ["pond", "40"]], rules="-|", padding=0, places=[65, 111])
    assert tables(press.body()) == [[["Name", "Size"], ["gatehouse", "12"], ["pond", "40"]]]


def test_cells_in_the_middle_of_their_rows(press):
    press.row(COLUMNS, "Option", "Effect", font=BOLD)
    for name in ("up", "down"):
        press.row(COLUMNS, "", f"Moves the gate {name} by", gap=3)
        press.put(COLUMNS[0], press.y + 6, name)
        press.row(COLUMNS, "", "one notch.")
    rows = [[name, f"Moves the gate {name} by one notch."] for name in ("up", "down")]
    assert tables(press.body()) == [[["Option", "Effect"], *rows]]


def test_a_table_that_runs_on_gets_its_head_again(press):
    press.paragraph()
    set_table(press, GATES[:3], rules="-|", padding=2)
    press.turn()
    set_table(press, GATES[2:], rules="-|", padding=2, head_font="Times-Roman")
    assert tables(press.body(), 2) == [[GATES[0], *GATES[2:]]]


def test_names_in_fixed_width_make_a_table_if_they_are_off_its_grid(press):
    rows = [[".C", "R_CMethodDef"], [".Call", "R_CallMethodDef"], [".Fortran", "R_FortranMethodDef"]]
    press.paragraph()
    press.y += 10
    for row in rows:
        press.row([100, 163], *row, font=MONO)
    assert tables(press.body()) == [rows]


def test_loosely_justified_lines_are_no_table(press):
    press.paragraph(PROSE.removesuffix(" and the last of the sacks has gone down to the quay."))
    press.y += 8
    for text in (
        "Every gatekeeper records measurements of extraordinary springtides",
        "and any thunderstorms, breakages, or other interruptions whatsoever",
    ):
        press.y += 12
        stretch = (RIGHT - LEFT - press.canvas.stringWidth(text)) / text.count(" ")
        press.canvas.drawString(LEFT, HEIGHT - press.y, text, wordSpace=stretch)
    press.line("in the log.")
    assert not tables(press.body())


def test_a_frame_round_a_page_is_no_part_of_its_table(press):
    press.canvas.rect(30, 30, 440, 640)
    press.paragraph()
    set_table(press, GATES, rules="-|", padding=2)
    assert [kind for kind, _ in press.blocks()] == ["paragraph", "table"]


def test_a_thick_wall_at_the_edge_of_a_frame_makes_no_table(press):
    press.rule(60, 100, 300, 100)
    press.canvas.rect(292, 500, 3, 100, stroke=0, fill=1)
    press.put(70, 130, "A note beside a bar.")
    assert press.markdown() == "A note beside a bar."
