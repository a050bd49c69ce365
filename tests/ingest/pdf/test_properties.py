"""What holds however a page is set."""

import random
from collections import Counter

import pytest

from bookwheel.shelves.blocks import Kind
from tests.ingest.pdf.setting import BOLD, MONO, PROSE, ROMAN

SIGNS = "• 1. 2 12 - --x a- (4.1) = f(x) f( [Function] # ::= 1.2 H ^ iv ü _ ² (a) http://a.b/ : Figure 1:"


def draw_shapes(press, chance):
    """Frames, and bars from hairlines to thick ones, of which many touch."""
    for _ in range(chance.randint(0, 25)):
        x, y = chance.choice([55, 177, 185, 195, 317]), chance.randrange(60, 500, 26)
        width, height = chance.choice([(130, 26), (130, 130), (130, 0.5), (0.5, 52), (3, 52), (3, 3)])
        is_bar = min(width, height) < 26
        press.canvas.rect(x, y, width, height, stroke=not is_bar, fill=is_bar)
    for _ in range(chance.choice([0, 0, 4])):
        press.canvas.circle(chance.randrange(60, 200), chance.randrange(300, 400), chance.choice([1.5, 30]))


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_or_doubled(press, seed):
    chance, words = random.Random(seed), []
    for _ in range(3):
        places = [(x, y) for x in (60, 200, 330) for y in range(70, 640, 13)]
        for x, y in chance.sample(places, chance.randint(1, 90)):
            # Digits would make rows alike, as running heads are.
            words += (some := ["".join(chance.choices("abcdeilmnorstu", k=7)) for _ in range(chance.randint(1, 2))])
            font, size = chance.choice([ROMAN, ROMAN, BOLD, MONO]), chance.choice([7, 9, 9, 9, 11])
            press.put(x + chance.choice([0, 0, 15]), y, " ".join(some), font, size)
        draw_shapes(press, chance)
        press.turn()
    found, heads = Counter(), set()
    for block in (block for page in press.body().pages for block in page.blocks):
        text = block.text.translate(dict.fromkeys(map(ord, "~•^_()"), " "))
        found.update(text.split())
        heads.update(text.partition("\n")[0].split() if block.kind == Kind.TABLE else ())
    assert set(found) == set(words)
    assert {word for word, count in found.items() if count > 1} <= heads, "Only a table's head is given again."


@pytest.mark.parametrize("seed", range(40))
def test_any_jumble_gives_clean_blocks_and_sections_in_order(press, seed):
    chance, words = random.Random(seed), PROSE.split() + 2 * SIGNS.split()
    for _ in range(chance.randint(1, 4)):
        press.paragraph()
        for _ in range(chance.choice([0, 5, 60])):
            press.y += chance.choice([0, 3, 6, 12, 12, 12, 30, -40])
            text = " ".join(chance.choices(words, k=chance.choice([1, 2, 8])))
            font, size = chance.choice([ROMAN, BOLD, MONO, "Symbol"]), chance.choice([10] * 6 + [0, 6, 14, 40])
            press.put(chance.choice([0, 60, 60, 75, 200, 330]), press.y, text, font, size)
        draw_shapes(press, chance)
        press.turn()
    body = press.body()
    for block in (block for page in body.pages for block in page.blocks):
        assert block.text.strip() or block.kind in (Kind.FIGURE, Kind.FORMULA)
        assert set(block.text).isdisjoint("\ufffe\uffff\ufdd0\ufdd1\ufdd2\ufdd3")
        assert block.level or block.kind != Kind.HEADING
    places = [(section.page, section.block) for section in body.sections]
    assert places == sorted(places)
    assert all(block < len(body.pages[page - 1].blocks) for page, block in places)
