"""Telling text whose font has no way back from its glyphs to letters."""

import re

import numpy as np

from bookwheel.index.packed.runs import ranges
from bookwheel.ingest.pdf.printed.calls import Array
from bookwheel.ingest.pdf.printed.words import Words

_TEX_SIGNS = str.maketrans("60PXRZQY`", "\u0338′∑∑∫∫∏∏ℓ")
_FEWEST_KINDS = 10
_NO_LETTER = re.compile("[\x00-\x08\x10-\x1a\x7f-\xff\ue000-\uf8ff\ufffd]")
_LETTER, _VOWEL = re.compile("[A-Za-z]"), re.compile("[AEIOUaeiou]")


def is_gibberish(codes: Array, words: Words) -> Array:
    """For each word. PDFium gives an unmapped glyph its number, which in old TeX fonts is the right letter.

    So a font's text counts only if it does not look like a language either.
    """
    first = codes[words.start]
    is_suspect = (words.is_unmapped | ((first >= 0xE000) & (first < 0xF900)) | (first == 0xFFFD)) & ~words.is_math
    suspects = np.flatnonzero(is_suspect)
    found = np.zeros(len(words), bool)
    keys = words.font[suspects]
    order = keys.argsort(kind="stable")
    for group in np.split(suspects[order], np.flatnonzero(np.diff(keys[order])) + 1):
        starts, lengths = words.start[group], words.end[group] - words.start[group]
        # Symbols and notes of music stand alone, and letters in words.
        if lengths.sum() >= max(3 * words.is_spaced[group].sum(), _FEWEST_KINDS):
            found[group] = _is_no_language(codes[ranges(starts, lengths)].tobytes().decode("utf-32-le", "replace"))
    return found


def name_tex_signs(codes: Array, words: Words) -> None:
    """Some of TeX's signs have no letter, and their numbers read as others: "x 6= y" for "x ≠ y"."""
    for start in words.start[words.is_math & words.is_unmapped & (words.end - words.start == 1)].tolist():
        codes[start] = _TEX_SIGNS.get(codes[start], codes[start])


def _is_no_language(text: str) -> bool:
    if len(set(text)) < _FEWEST_KINDS:
        return False
    letters = len(_LETTER.findall(text))
    if len(_NO_LETTER.findall(text)) > 0.3 * len(text):
        return True
    return letters >= 20 and len(_VOWEL.findall(text)) < 0.21 * letters and len(set(text.lower())) > 18
