"""From the words of some pages to their lines, in a few passes over arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bookwheel.ingest.pdf.printed import strokes
from bookwheel.ingest.pdf.printed.calls import Array
from bookwheel.ingest.pdf.printed.fonts import Fonts
from bookwheel.ingest.pdf.printed.gibberish import is_gibberish, name_tex_signs
from bookwheel.ingest.pdf.printed.proofs import Proof
from bookwheel.ingest.pdf.printed.sheet import Box, Line, Sheet
from bookwheel.ingest.pdf.printed.wording import Setting, texts_of
from bookwheel.ingest.pdf.printed.words import CJK, Shapes, Words, tabulate

_WIDE_GAP = 0.85
"""In ems: more than a space, though less than two in code."""


def sheets_of(proofs: Sequence[Proof], fonts: Fonts) -> list[Sheet]:
    codes, words, shapes, frames = tabulate(proofs, fonts)
    sheets = [Sheet([], width, height, frame=tuple(frame)) for width, height, *frame in frames.tolist()]
    if (is_lost := is_gibberish(codes, words)).any():
        for page in set(words.page[is_lost].tolist()):
            sheets[page].has_gibberish = True
        words = words[~is_lost]
    if len(words):
        name_tex_signs(codes, words)
        codes, words, shapes = strokes.with_underscores(codes, words, shapes)
        lines, pages = _lines(codes, words, shapes)
        for sheet, (first, end) in zip(sheets, pairwise(pages.searchsorted(range(len(sheets) + 1))), strict=True):
            sheet.lines = lines[first:end]
    by_kind = [(sheet.rules, sheet.curves, sheet.pictures) for sheet in sheets]
    boxes = map(Box, shapes.left.tolist(), shapes.top.tolist(), shapes.right.tolist(), shapes.bottom.tolist())
    for page, kind, box in zip(shapes.page.tolist(), shapes.kind.astype(int).tolist(), boxes, strict=True):
        by_kind[page][kind].append(box)
    return sheets


def _lines(codes: Array, words: Words, shapes: Shapes) -> tuple[list[Line], Array]:
    """The lines, and the page of each."""
    gap = _gaps(codes, words)
    starts_line = _line_starts(words, gap) | strokes.are_walled(words, shapes)
    firsts, line = np.flatnonzero(starts_line), starts_line.cumsum() - 1
    length = words.end - words.start
    characters = np.add.reduceat(length, firsts)
    mono, math, bold = (
        np.add.reduceat(length * trait, firsts) / characters for trait in (words.is_mono, words.is_math, words.is_bold)
    )
    main = _main_words(codes, words, firsts)
    base, size = words.base[main], words.size[main]
    settings = _settings(words, base[line], size[line])
    settings[strokes.are_struck(words, shapes)] = Setting.STRUCK
    tracking = _tracking(words, np.where(starts_line, 0, gap), firsts, characters * (math == 0))
    narrowest = np.where(mono > 0.9, _half_a_column(words, firsts), tracking)
    is_spaced = _are_spaced(codes, words, gap, settings, narrowest[line]) & ~starts_line
    left, right = np.minimum.reduceat(words.left, firsts), np.maximum.reduceat(words.right, firsts)
    second_word = np.minimum(np.minimum.reduceat(np.where(is_spaced, words.left, np.inf), firsts), right)
    facts = (
        *(left, base - 0.75 * size, right, base + 0.25 * size, base, size, second_word, words.size[firsts]),
        *(mono, math, bold > 0.85, words.is_mono[firsts], words.is_bold[firsts], words.is_upright[firsts]),
    )
    # A listing can borrow its stars and tildes from the font for mathematics.
    is_typed = words.is_mono | (words.is_math & (mono > 0.5)[line])
    texts = list(map(str.strip, texts_of(codes, words, starts_line, is_spaced, settings, is_typed)))
    shown = np.fromiter(map(bool, texts), bool)
    lines = map(Line, filter(None, texts), *(fact[shown].tolist() for fact in facts))
    return list(lines), words.page[firsts[shown]]


def _gaps(codes: Array, words: Words) -> Array:
    """From the word before, in the direction of writing, in ems of the larger of the two."""
    gap = words.left - np.roll(words.right, 1)
    first = codes[words.start]
    runs_left = ((first >= 0x590) & (first < 0x900)) | ((first >= 0xFB1D) & (first < 0xFEFF))
    if runs_left.any():
        backward = np.roll(words.left, 1) - words.right
        gap = np.where(runs_left | np.roll(runs_left, 1), np.maximum(gap, backward), gap)
    return np.asarray(gap / np.maximum(words.size, np.roll(words.size, 1)))


def _line_starts(words: Words, gap: Array) -> Array:
    size_before = np.roll(words.size, 1)
    rise = (np.roll(words.base, 1) - words.base) / np.maximum(words.size, size_before)
    is_below = (rise < -0.6) & (gap < -0.2) & (words.size <= size_before)
    follows_drop_cap = (size_before > 1.8 * words.size) & (rise > 0.2) & (size_before > 16)
    starts = (gap > _WIDE_GAP) | (gap < -1.5) | (abs(rise) > 1.05) | is_below | follows_drop_cap
    # Text that lies another way is left as PDFium gives it.
    starts = np.where(words.is_upright, starts, words.start - np.roll(words.end, 1) > 1)
    starts |= (words.page != np.roll(words.page, 1)) | (words.is_upright != np.roll(words.is_upright, 1))
    starts[0] = True
    return starts


def _main_words(codes: Array, words: Words, firsts: Array) -> Array:
    """In each line, a word that stands on its baseline: large, and more than a bullet or a sign."""
    length, first = words.end - words.start, codes[words.start]
    is_letter = ((first | 32) - ord("a") < 26) | (first - ord("0") < 10)
    weight = words.size * np.array([0.6, 1, 1.1, 1.15, 1.2])[np.where(length > 1, length.clip(0, 4), is_letter)]
    ranks = (100 * weight.clip(0, 1000)).astype(np.int64) << 32 | np.arange(len(words))[::-1]
    return np.asarray(len(words) - 1 - (np.maximum.reduceat(ranks, firsts) & 0xFFFFFFFF))


def _settings(words: Words, base: Array, size: Array) -> Array:
    rise = (base - words.base) / size
    is_small = (words.size < 0.9 * size) & words.is_upright
    return np.asarray(is_small * ((rise > 0.2) * Setting.RAISED + (rise < -0.09) * Setting.LOWERED))


def _half_a_column(words: Words, firsts: Array) -> Array:
    """For a line of code. A listing can spread each word over wider columns, which leaves gaps that are no spaces."""
    steps = np.add.reduceat(words.end - words.start - 1, firsts).clip(1)
    column = np.add.reduceat((words.right - words.left - words.first_width) / words.size, firsts) / steps
    letter = np.minimum.reduceat(words.first_width / words.size, firsts)
    return np.asarray(np.where(column > 1.04 * letter, 0.62 * column, 0.2))


def _tracking(words: Words, gap: Array, firsts: Array, characters: Array) -> Array:
    """For a line whose letters are spaced out, a gap between that of its letters and that of its words."""
    gaps = np.add.reduceat(words.is_spaced, firsts, dtype=np.intp) - 1
    widest, mean = np.maximum.reduceat(gap, firsts), np.add.reduceat(gap, firsts) / gaps.clip(1)
    is_tracked = (gaps >= 4) & (characters > 0) & (characters < 2.2 * gaps) & (widest > 1.6 * mean)
    return np.asarray(np.where(is_tracked, (widest + mean) / 2, -np.inf))


def _are_spaced(codes: Array, words: Words, gap: Array, settings: Array, narrowest: Array) -> Array:
    """PDFium sees a space in any kern or change of baseline, so where those are common the gap decides."""
    is_script = (settings == Setting.RAISED) | (settings == Setting.LOWERED)
    is_unspaced_script = (codes[words.start] - CJK < 0xA000 - CJK) & (np.roll(codes[words.end - 1], 1) >= CJK)
    least = np.select([is_unspaced_script, is_script, np.roll(is_script, 1)], [0.45, 0.24, 0.16], narrowest)
    is_clear = gap > np.maximum(least, 0.45)
    return np.where(words.is_upright, (words.is_spaced & (gap > least)) | is_clear, words.is_spaced)
