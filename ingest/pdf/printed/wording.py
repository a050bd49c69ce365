"""The text of lines, from their words and how each is set."""

import re
from enum import IntEnum

import numpy as np

from bookwheel.index.packed.runs import ranges
from bookwheel.ingest.pdf.printed.calls import Array
from bookwheel.ingest.pdf.printed.characters import mend_characters
from bookwheel.ingest.pdf.printed.words import Words


class Setting(IntEnum):
    PLAIN = 0
    RAISED = 1
    LOWERED = 2
    STRUCK = 3


_MARKS = 0xFDD0
"""Four codes that Unicode keeps for a program's own use. A setting's opens its words, and `PLAIN`'s closes them."""
_MARKED = re.compile("([\ufdd1-\ufdd3])([^\ufdd0\n]*)\ufdd0(?=(.?))")
_NEEDS_NO_MARK = re.compile(r"st|nd|rd|th|TM|[®™©°′″'’*∗†‡,.]*")
_TYPED = dict(zip(map(ord, "’‘“”´ˆ˜∼∗–\xad∣"), map(ord, "'`\"\"'^~~*--|"), strict=True))
_AS_TYPED = np.arange(max(_TYPED) + 1, dtype=np.uint32)
_AS_TYPED[list(_TYPED)] = list(_TYPED.values())


def texts_of(
    codes: Array, words: Words, starts_line: Array, is_spaced: Array, settings: Array, is_typed: Array
) -> list[str]:
    """Words that are `is_typed` get the quotes and dashes that were typed, and not the typesetter's."""
    changes = starts_line | (settings != np.roll(settings, 1))
    opens, closes = (settings > 0) & changes, (settings > 0) & np.roll(changes, -1)
    has_joint = starts_line | is_spaced
    # Each word is taken with its neighbouring characters, as room for its joint and marks.
    before = has_joint.astype(np.intp) + opens
    lengths = words.end - words.start + before + closes
    ends = lengths.cumsum()
    text = codes.take(ranges(words.start - before, lengths), mode="clip")
    odd = np.flatnonzero((text > 127) & (text < len(_AS_TYPED)))
    odd = odd[is_typed[ends.searchsorted(odd, "right")]]
    text[odd] = _AS_TYPED[text[odd]]
    text[(ends - lengths)[has_joint]] = np.where(starts_line, ord("\n"), ord(" "))[has_joint]
    text[(ends - lengths + has_joint)[opens]] = _MARKS + settings[opens]
    text[ends[closes] - 1] = _MARKS
    return mend_characters(_MARKED.sub(_written, _decoded(text))).split("\n")[1:]


def _decoded(codes: Array) -> str:
    text = codes.clip(0, 0x10FFFF).astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")
    has_halves = (codes >> 11 == 0xD800 >> 11).any()
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if has_halves else text


def _written(found: re.Match[str]) -> str:
    setting, text, after = ord(found[1]) - _MARKS, found[2], found[3]
    if setting == Setting.STRUCK:
        return f"~~{text}~~"
    if text == "◦" and setting == Setting.RAISED:
        return "°"
    is_logo = text == "A" and found.string.startswith("TEX", found.end())
    if is_logo or _NEEDS_NO_MARK.fullmatch(text):
        return text
    sign = "^" if setting == Setting.RAISED else "_"
    return sign + text if text.lstrip("-−").isalnum() and not after.isalnum() else f"{sign}({text})"
