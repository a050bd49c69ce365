"""Displayed formulas. One that stands on a single line keeps its text, and any other is only marked."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from bookwheel.ingest.pdf.layout.drafts import Claim, Column, Draft
from bookwheel.ingest.pdf.layout.marks import MARKER
from bookwheel.ingest.pdf.printed.sheet import Line
from bookwheel.shelves.blocks import Kind

_RELATION = re.compile("[=≤≥≠≈≡∼≃<>∈⊂⊆→⇒⇔↦∑∏∫]")
_SIGNS = re.compile("[_^+×·⋅√∞∂∇α-ωΓ-Ω\U0001d400-\U0001d7ff]")
_WORD = re.compile(r"(?<![\w^])(?<![_^]\()[^\W\d_A-Z]{3,}(?![\w(])|\b[A-Z][a-z]{3,}\b|[\u3040-\u9fff]{2}")
_FUNCTIONS = re.compile(
    r"a?(?:rc)?(?:sin|cos|tan|cot)h?|log|exp|lim|max|min|mod|det|gcd|sup|inf|deg|dim|for|and|otherwise"
)
_NUMBER = re.compile(r"\((?:[A-Z]\.)?\d[\d.]*[a-z]?\)$")
_NO_CHARACTER = re.compile("[\ue000-\uf8ff\u239b-\u23b3]")


def find_formulas(rows: list[Line], column: Column) -> Iterator[Claim]:
    end, was_marked = 0, False
    for seed in [place for place, row in enumerate(rows) if row.math or ("=" in row.text and row.mono < 0.5)]:
        if seed < end or not _is_formula(rows[seed]):
            continue
        start, stop = seed, seed + 1
        while start > end and _is_stacked(rows[start - 1], rows[start]) and _has_no_sentence(rows[start - 1]):
            start -= 1
        while stop < len(rows) and _is_stacked(rows[stop - 1], rows[stop]) and _has_no_sentence(rows[stop]):
            stop += 1
        if _is_inline(rows, start, stop, column):
            continue
        row = rows[seed]
        is_plain = stop - start == 1 and not _overlaps(row.parts) and not _NO_CHARACTER.search(row.text)
        # One mark does for formulas that follow one another.
        is_more = was_marked and start == end and not is_plain
        end, was_marked = stop, not is_plain
        yield Claim(start, end, [] if is_more else [Draft(Kind.FORMULA, row.text * is_plain, rows[start], row.size)])


def is_display(rows: Sequence[Line]) -> bool:
    """Whether rows whose gaps line up are a formula's, and not a table's."""
    return all(map(_has_no_sentence, rows)) and not rows[0].is_bold and any(map(_is_formula, rows))


def _is_formula(row: Line) -> bool:
    is_set_as_maths = row.math > 0.02 or bool(_SIGNS.search(row.text) and not row.mono) or _is_numbered(row)
    has_relation = bool(_RELATION.search(row.text)) or (row.math > 0.5 and len(row.text) > 5)
    return is_set_as_maths and has_relation and _has_no_sentence(row)


def _is_numbered(row: Line) -> bool:
    return bool(row.parts and _NUMBER.match(row.parts[-1].text))


def _has_no_sentence(row: Line) -> bool:
    """Among signs, one word is allowed."""
    if row.mono >= 0.5 and not _is_numbered(row):
        return False
    words = (word for word in _WORD.finditer(row.text) if not _FUNCTIONS.fullmatch(word[0]))
    return not any(islice(words, 1 if row.math or _SIGNS.search(row.text) else 0, None))


def _is_stacked(row: Line, below: Line) -> bool:
    """Closer than lines of text ever are, as are the parts of a fraction, a sum or a matrix."""
    is_limit = not 0.8 < below.size / row.size < 1.25
    return below.base - row.base < (1.5 if is_limit else 1.1) * max(row.size, below.size)


def _overlaps(parts: Sequence[Line]) -> bool:
    return any(after.left < part.right - 1 or abs(after.base - part.base) > 2 for part, after in pairwise(parts))


def _is_inline(rows: list[Line], start: int, end: int, column: Column) -> bool:
    """It is a line of a paragraph or a list that happens to be all mathematics."""
    first, last = rows[start], rows[end - 1]
    above = rows[start - 1] if start else None
    if (
        above
        and column.is_tight(above, first)
        and (first.left < above.left + 2.5 * first.size or (end - start == 1 and first.size < 0.85 * above.size))
    ):
        return column.is_full(above, first) or _is_stacked(above, first)
    is_full = end < len(rows) and column.is_tight(last, rows[end]) and column.is_full(last, rows[end])
    return (bool(MARKER.match(first.text)) and first.text[0] not in "-(" and end - start == 1) or (
        is_full and not _is_numbered(last)
    )
