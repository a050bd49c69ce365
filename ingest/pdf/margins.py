"""What stands above and below a page's text: the printed page number and the running heads."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bookwheel.ingest.pdf.layout import Layout

_NUMBER = r"(?P<label>(?P<part>(?:[A-Z]|\d{1,2})[-–])?(?P<number>\d{1,5}|[ivxlc]{1,8}|[IVXLC]{1,8}))"
_LEADING = re.compile(rf"(?:[-–—\[(] ?|[Pp]age )?{_NUMBER}(?:\s|$|[\])])")
_TRAILING = re.compile(rf"(?:^|\s){_NUMBER}(?: ?(?:/|of) ?\d+| [-–—])?$")
_COUNTS_SOMETHING_ELSE = re.compile(r"(?i)(?:chapter|section|part|figure|table|step|lesson|appendix) \w+$")
_DIGITS = re.compile(r"\d+")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_NEIGHBOURHOOD = 4


class Margins(NamedTuple):
    labels: list[str | None]
    lines: set[int]
    """The lines that are not part of the text."""


class _Candidate(NamedTuple):
    label: str
    series: tuple[str, bool, int]
    """Pages numbered in one run share this: the prefix, whether roman, and number minus position."""
    line: int


def read_margins(layout: Layout, declared: Sequence[str | None]) -> Margins:
    """`declared` holds the file's own page labels. They count only where the page shows no number."""
    outer, apart = _outer_lines(layout)
    printed = _printed_numbers(layout, outer, declared)
    numbered = {found.line for found in printed.values()}
    bare = {found.line for found in printed.values() if len(layout.lines[found.line]) <= len(found.label) + 5}
    return Margins(_labels(printed, declared), bare | _running_heads(layout, outer, apart, numbered))


def _outer_lines(layout: Layout) -> tuple[list[int], set[int]]:
    """Each page's highest and lowest lines in ordinary type, and which of them stand apart from the rest."""
    if not layout.lines:
        return [], set()
    firsts = np.unique(layout.starts)[:-1]
    sizes = np.diff(firsts, append=len(layout.lines))
    is_outer, is_apart = np.zeros((2, len(layout.lines)), bool)
    for heights in (layout.bottom, -layout.bottom):
        at_edge = heights > np.maximum.reduceat(heights, firsts).repeat(sizes) - layout.pitch / 2
        gaps = heights - np.maximum.reduceat(np.where(at_edge, -np.inf, heights), firsts).repeat(sizes)
        is_outer |= at_edge
        is_apart |= at_edge & np.isfinite(gaps) & (gaps > 1.45 * layout.pitch)
    is_outer &= layout.height < 1.45 * layout.usual_height
    return np.flatnonzero(is_outer).tolist(), set(np.flatnonzero(is_apart).tolist())


def _printed_numbers(layout: Layout, outer: list[int], declared: Sequence[str | None]) -> dict[int, _Candidate]:
    """A number at a page's edge is its page number if nearby pages count in step with it."""
    candidates: dict[int, list[_Candidate]] = defaultdict(list)
    pages_of: dict[tuple[str, bool, int], set[int]] = defaultdict(set)
    for line, page in zip(outer, layout.pages[outer].tolist(), strict=True):
        for found in _candidates(layout.lines[line], line, page):
            candidates[page].append(found)
            pages_of[found.series].add(page)

    def is_borne_out(found: _Candidate, page: int) -> bool:
        others = pages_of[found.series]
        nearby = sum(other in others for other in range(page - _NEIGHBOURHOOD, page + _NEIGHBOURHOOD + 1)) - 1
        if layout.lines[found.line] == found.label:
            return nearby >= 1 or found.label == (declared[page] or str(page + 1))
        return nearby >= min(2, len(declared) - 1) > 0 or (found.label == declared[page] and nearby >= 1)

    printed = {}
    for page, choices in candidates.items():
        best = max(choices, key=lambda found: (len(pages_of[found.series]), -len(layout.lines[found.line])))
        if is_borne_out(best, page):
            printed[page] = best
    return printed


def _candidates(text: str, line: int, page: int) -> Iterator[_Candidate]:
    if _COUNTS_SOMETHING_ELSE.match(text):
        return
    for found in (_LEADING.match(text), _TRAILING.search(text, max(len(text) - 24, 0))):
        if found:
            is_roman = not found["number"].isdigit()
            value = _roman_value(found["number"].lower()) if is_roman else int(found["number"])
            yield _Candidate(found["label"], (found["part"] or "", is_roman, value - page), line)


def _roman_value(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def _labels(printed: dict[int, _Candidate], declared: Sequence[str | None]) -> list[str | None]:
    """Where a page shows no number, the file's label stands if it was right at the nearest page that does."""
    numbered, in_use = sorted(printed), {found.label for found in printed.values()}
    labels: list[str | None] = []
    for page, label in enumerate(declared):
        if page in printed:
            label = printed[page].label
        elif label and numbered:
            after = bisect(numbered, page)
            nearest = min(numbered[max(after - 1, 0) : after + 1], key=lambda other: abs(other - page))
            label = label if declared[nearest] == printed[nearest].label and label not in in_use else None
        labels.append(label)
    return labels


def _running_heads(layout: Layout, outer: list[int], apart: set[int], numbered: set[int]) -> set[int]:
    """Outer lines at a height where most stand apart, and most repeat or carry the page number."""
    bands: dict[int, list[int]] = defaultdict(list)
    for line, height in zip(outer, np.rint(layout.bottom[outer] / 3).tolist(), strict=True):
        bands[height].append(line)
    heads: set[int] = set()
    for band in bands.values():
        if len(band) < 2 or 2 * len(apart.intersection(band)) < len(band):
            continue
        shapes = [_DIGITS.sub("", layout.lines[line]) for line in band]
        repeats = Counter(shapes)
        telling = [line for line, shape in zip(band, shapes, strict=True) if line in numbered or repeats[shape] >= 3]
        if 2 * len(telling) > len(band):
            heads.update(band if 3 * len(band) > len(layout.starts) else telling)
    return heads
