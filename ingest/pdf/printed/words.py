"""The words and shapes of some pages in two tables, with each page turned upright and cropped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from bookwheel.index.packed.runs import ranges
from bookwheel.ingest.pdf.printed.calls import Array
from bookwheel.ingest.pdf.printed.fonts import Fonts
from bookwheel.ingest.pdf.printed.proofs import Proof
from bookwheel.ingest.pdf.printed.shapes import Shape

CJK = 0x2E80
"""The first character code of the scripts that are written without spaces."""

_NO_MATHS = list(map(ord, ".•·\uf0b7"))
_FARTHEST = 1e6
_PAGE_STRIDE = 10 * _FARTHEST
_BANDS_AT_ONCE = 1024
_MOST_LEVEL = 2000
"""Words beside one rule. No table has more, and a chart with thousands of each must not take for ever."""


@dataclass
class Words:
    """One array for each fact, with an entry for each word in the file's order."""

    page: Array
    start: Array
    end: Array
    left: Array
    right: Array
    first_width: Array
    """Of its first character."""
    base: Array
    is_spaced: Array
    """PDFium has a space or a new line before it."""
    is_upright: Array
    size: Array
    font: Array
    is_unmapped: Array
    is_mono: Array
    is_bold: Array
    is_math: Array

    def __len__(self) -> int:
        return len(self.page)

    def __getitem__(self, which: Array) -> "Words":
        return Words(*(getattr(self, fact.name)[which] for fact in fields(self)))

    def level_with(self, pages: Array, tops: Array, bottoms: Array) -> Iterator[tuple[Array, Array]]:
        """Pairs of a band's index and the index of a word whose baseline lies in it, some bands at a time."""
        if not len(pages):
            return
        heights = self.page * _PAGE_STRIDE + self.base
        order = heights.argsort(kind="stable")
        firsts, ends = (heights[order].searchsorted(pages * _PAGE_STRIDE + edge) for edge in (tops, bottoms))
        sizes = np.minimum(ends - firsts, _MOST_LEVEL)
        for first in range(0, len(pages), _BANDS_AT_ONCE):
            some = np.arange(first, min(first + _BANDS_AT_ONCE, len(pages)))
            words = order[ranges(firsts[some], sizes[some])]
            bands = some.repeat(sizes[some])
            yield bands[self.is_upright[words]], words[self.is_upright[words]]


@dataclass
class Shapes:
    page: Array
    kind: Array
    left: Array
    top: Array
    right: Array
    bottom: Array

    def __getitem__(self, which: Array) -> "Shapes":
        return Shapes(*(getattr(self, fact.name)[which] for fact in fields(self)))


def tabulate(proofs: Sequence[Proof], fonts: Fonts) -> tuple[Array, Words, Shapes, Array]:
    """The character codes that the words index, the words, the shapes, and a row for each page's frame."""
    codes, word_counts, start, end, boxes, run_lengths, matrices, sizes, font, is_unmapped, shapes, counts, crops = (
        np.concatenate(column) for column in zip(*proofs, strict=True)
    )
    offsets = np.cumsum([0] + [len(proof.codes) for proof in proofs[:-1]]).repeat([len(it.starts) for it in proofs])
    start, end, run = start + offsets, end + offsets, np.arange(len(sizes)).repeat(run_lengths)
    numbers = np.arange(len(crops))
    page = numbers.repeat(word_counts)
    run_page = page[run_lengths.cumsum() - 1]
    first_boxes, last_boxes = _finite(boxes).transpose(1, 0, 2)

    a, b, c, d, e, f = _finite(matrices).T
    angle = np.arctan2(b * sizes, a * sizes) / (np.pi / 2)
    quarter = (np.rint(angle).astype(np.intp) % 4)[run]
    turns = np.bincount(4 * page + quarter, end - start, 4 * len(crops)).reshape(-1, 4).argmax(axis=1)
    is_upright = (quarter == turns[page]) & (abs(angle - np.rint(angle)) < 0.1)[run]
    frame = _Frames(turns, _finite(crops))

    first_left, first_top, first_right, first_bottom = frame.boxes(page, first_boxes)
    last_left, _, last_right, last_bottom = frame.boxes(page, last_boxes)
    left, right = np.minimum(first_left, last_left), np.maximum(first_right, last_right)
    size, font = np.maximum(_finite(abs(sizes)) * np.hypot(c, d), 0.01)[run], font[run]
    # Vertical writing has upright letters, one under another.
    is_upright &= (last_bottom - first_bottom < 0.8 * size) | (codes[start] < CJK) | (last_left - first_left > size / 2)
    base = np.where(is_upright, frame.boxes(run_page, np.stack((e, f, e, f), axis=1))[1][run], first_bottom)
    # A font can hang its letters from its origin, as TeX's large signs do.
    base = np.where((base < first_top - size) | (base > first_bottom + size), first_bottom, base)

    traits = fonts.measure(font, codes[start], (first_right - first_left) * is_upright / size)
    is_mono = traits["is_mono"][font] & (np.maximum(codes[start], codes[end - 1]) - CJK > 0xD800 - CJK)
    # TeX takes its dots and bullets from those fonts too.
    is_math = traits["is_math"][font]
    is_math[is_math] = (codes[start[is_math], None] != _NO_MATHS).all(axis=1)
    is_spaced = start != np.roll(end, 1)
    set_in = size * traits["scale"][font], font, is_unmapped[run], is_mono, traits["is_bold"][font], is_math
    words = Words(page, start, end, left, right, first_right - first_left, base, is_spaced, is_upright, *set_in)
    is_shown = frame.shows(page, left, first_top, right, first_bottom)

    shape_page = numbers.repeat(counts)
    if len(glyphs := np.flatnonzero(traits["is_drawing"][font])):
        is_shown[glyphs], shape_page = False, np.concatenate((shape_page, page[glyphs]))
        shapes = np.concatenate((shapes, np.insert(first_boxes[glyphs], 0, Shape.CURVE, axis=1)))
    left, top, right, bottom = frame.boxes(shape_page, _finite(shapes)[:, 1:])
    width, height = frame.sizes[shape_page].T
    drawn = Shapes(shape_page, shapes[:, 0], left.clip(0), top.clip(0), right.clip(0, width), bottom.clip(0, height))
    return (
        codes,
        words if is_shown.all() else words[is_shown],
        drawn[frame.shows(shape_page, left, top, right, bottom)],
        frame.table,
    )


def _finite(values: Array) -> Array:
    """A damaged matrix can put a letter anywhere, or nowhere."""
    is_sane = not values.size or -_FARTHEST < values.min() <= values.max() < _FARTHEST
    return values if is_sane else np.nan_to_num(values).clip(-_FARTHEST, _FARTHEST)


class _Frames:
    """For each page, the space in which most of its text runs from left to right."""

    def __init__(self, turns: Array, crops: Array) -> None:
        self._cos, self._sin = np.array([[1, 0, -1, 0], [0, 1, 0, -1]], np.float32)[:, turns]
        self._left = self._top = np.zeros(len(turns), np.float32)
        self._left, self._top, right, bottom = self.boxes(np.arange(len(turns)), crops)
        self.sizes = np.stack((right - self._left, bottom - self._top), axis=1)
        self.table = np.column_stack((self.sizes, self._cos, self._sin, self._left, self._top))
        """Each page's width and height, and then its `Sheet.frame`."""

    def boxes(self, pages: Array, corners: Array) -> tuple[Array, Array, Array, Array]:
        """Left, top, right and bottom, from two opposite corners in the file's space."""
        x, y, other_x, other_y = corners.T
        if self._cos.min() < 1:
            cos, sin = self._cos[pages], self._sin[pages]
            x, y = x * cos + y * sin, y * cos - x * sin
            other_x, other_y = other_x * cos + other_y * sin, other_y * cos - other_x * sin
        left, top = self._left[pages], self._top[pages]
        return (
            np.minimum(x, other_x) - left,
            -np.maximum(y, other_y) - top,
            np.maximum(x, other_x) - left,
            -np.minimum(y, other_y) - top,
        )

    def shows(self, pages: Array, left: Array, top: Array, right: Array, bottom: Array) -> Array:
        """Whether each box reaches into its page. A line too long for the paper counts if the page is not cropped."""
        width, height = self.sizes[:, 0][pages], self.sizes[:, 1][pages]
        return np.asarray((right >= 0) & (left <= width) & (bottom >= 0) & (top <= height))
