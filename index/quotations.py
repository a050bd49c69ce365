"""Finding a quotation in some pages, or the text that comes nearest to it."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from bookwheel.index import words

_TOKEN = regex.compile(rf"{words.WORD.pattern}|[=<>+*&|^%$]|!(?==)", regex.V1)
"""Case, spacing and punctuation may differ in a quotation. An operator may not."""
_LONGEST_OMISSION = 200


class Match(NamedTuple):
    is_exact: bool
    page: int
    position: int
    text: str


def pieces(quotation: str) -> list[str]:
    """The stretches between ellipses."""
    return re.split(r"\[?(?:…|\. ?\. ?\.)\]?", quotation)


def locate(quotation: str, texts: Mapping[int, str], candidates: Sequence[int]) -> Match | None:
    """Each candidate page is looked at with its neighbours, since a quotation can run over a page's end."""
    wanted = [
        tokens for piece in pieces(quotation) if (tokens := [words.fold(token) for token in _TOKEN.findall(piece)])
    ]
    nearest: tuple[float, Match | None] = (0, None)
    for page in candidates:
        numbers = [number for number in (page - 1, page, page + 1) if number in texts]
        text = "\n".join(texts[number] for number in numbers)
        found = list(_TOKEN.finditer(text))
        tokens = [words.fold(token[0]) for token in found]
        score, first, end = _align(wanted, tokens)
        if score > nearest[0]:
            starts = [0, *accumulate(len(texts[number]) + 1 for number in numbers)]
            at = bisect(starts, start := found[first].start()) - 1
            position = len(words.WORD.findall(text, starts[at], start))
            shown = " ".join(text[start : found[end - 1].end()].split())
            nearest = (score, Match(score > 100, numbers[at], position, shown))
        if score > 100:
            break
    return nearest[1]


def _align(wanted: list[list[str]], tokens: list[str]) -> tuple[float, int, int]:
    """The best stretch of tokens and its score, which is above 100 only if every piece is there, in order."""
    for first in _starts(wanted[0], tokens, 0, len(tokens)):
        end = first + len(wanted[0])
        for piece in wanted[1:]:
            if not (later := _starts(piece, tokens, end, end + _LONGEST_OMISSION)):
                break
            end = later[0] + len(piece)
        else:
            return 101, first, end
    aligned = fuzz.partial_ratio_alignment([token for piece in wanted for token in piece], tokens)
    if aligned is None or aligned.dest_start == aligned.dest_end:
        return 0, 0, 0
    return aligned.score, aligned.dest_start, min(aligned.dest_end + 2, len(tokens))


def _starts(piece: list[str], tokens: list[str], first: int, end: int) -> list[int]:
    return [
        at
        for at in range(first, min(end, len(tokens)))
        if tokens[at] == piece[0] and tokens[at : at + len(piece)] == piece
    ]
