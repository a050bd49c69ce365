"""Which memory file a prompt needs, if any."""

import math
from itertools import pairwise
from typing import NamedTuple

from bookwheel.index.memory.store import MemoryIndex, Stems
from bookwheel.index.memory.terms import Keyword, is_everyday, keywords

_CANDIDATES = 12
_MOST_KEYWORDS = 120
_EVERYDAY = 0.25
_IDENTIFIER = 1.5
_IN_SUMMARY = 1.4
_PAIR = 0.6
_DECAY = 0.85
_USUAL_CHARACTERS = 900


class Setting(NamedTuple):
    first: float
    """The score that names a file on a session's first prompt."""
    later: float
    margin: float
    """How many times the second file's score the first must have."""
    counts_index_words: bool = False
    """Score a file by how many of the prompt's words are in its line of MEMORY.md, and by nothing else."""


SETTINGS = {
    "default": Setting(1.3, 1.5, 1.2),
    "talkative": Setting(1.0, 1.2, 1.1),
    "quiet": Setting(1.9, 2.4, 1.5),
    "index-two-keywords": Setting(2, 2, 1, counts_index_words=True),
    "index-one-keyword": Setting(1, 1, 1, counts_index_words=True),
}


class Score(NamedTuple):
    name: str
    score: float
    words: list[str]


def scores(index: MemoryIndex, prompt: str, setting: Setting) -> list[Score]:
    """The files that have any telling word of the prompt, the best first."""
    asked = keywords(prompt)
    distinct = {keyword.stem: keyword for keyword in asked}
    size = index.size
    # A word in more than this many files tells none from the rest.
    most = size + 1 if setting.counts_index_words else max(size // 4, 8)
    weights: dict[str, float] = {}
    rough: dict[int, float] = {}
    for stem in sorted(distinct, key=is_everyday)[:_MOST_KEYWORDS]:
        if 0 < len(files := index.files_with(stem, most + 1)) <= most:
            weights[stem] = weight = _weight(distinct[stem], len(files), size)
            for file in files:
                rough[file] = rough.get(file, 0) + weight
    ranked = sorted(rough, key=rough.__getitem__, reverse=True)
    if setting.counts_index_words:
        found = [_index_words(index.stems(file), distinct) for file in ranked]
    else:
        candidates = [index.stems(file) for file in ranked[:_CANDIDATES]]
        pairs = _pairs(asked, weights, candidates)
        found = [_score(file, distinct, weights, pairs[file.name]) for file in candidates]
    return sorted((each for each in found if each.score), key=lambda each: (-each.score, each.name))


def choose(found: list[Score], setting: Setting, *, is_first: bool) -> Score | None:
    """The best file, if it is good enough for this point in the session and clearly better than the next."""
    if not found or found[0].score < (setting.first if is_first else setting.later):
        return None
    return found[0] if len(found) == 1 or found[0].score >= setting.margin * found[1].score else None


def _weight(keyword: Keyword, files: int, size: int) -> float:
    rarity = math.log((size + 8) / files) / math.log(size + 8)
    return rarity * (_EVERYDAY if is_everyday(keyword.stem) else _IDENTIFIER if keyword.is_identifier else 1)


def _pairs(asked: list[Keyword], weights: dict[str, float], candidates: list[Stems]) -> dict[str, list[float]]:
    """What each file earns for neighbouring words of the prompt that are neighbours in it, shared among all such."""
    neighbours = (
        f" {left.stem} {right.stem} "
        for left, right in pairwise(asked[: 4 * _MOST_KEYWORDS])
        if left.typed != right.typed and (left.stem in weights or right.stem in weights)
    )
    earned: dict[str, list[float]] = {file.name: [] for file in candidates}
    for pair in set(neighbours):
        in_summary = [file for file in candidates if pair in file.heading]
        holders = in_summary or [file for file in candidates if pair in file.all]
        for file in holders:
            earned[file.name].append(_PAIR * (2 if in_summary else 1) / len(holders))
    return earned


def _score(file: Stems, asked: dict[str, Keyword], weights: dict[str, float], paired: list[float]) -> Score:
    """Each further word adds less, and a long file's count for less, so that bulk alone does not win."""
    dilution = min(1, (_USUAL_CHARACTERS / len(file.all)) ** 0.15)
    held = sorted(
        (
            (weight * (_IN_SUMMARY if f" {stem} " in file.heading else dilution), asked[stem].typed)
            for stem, weight in weights.items()
            if f" {stem} " in file.all
        ),
        reverse=True,
    )
    values = sorted([value for value, _ in held] + paired, reverse=True)
    total = sum(value * _DECAY**place for place, value in enumerate(values))
    return Score(file.name, round(total, 2), list(dict.fromkeys(typed for _, typed in held))[:5])


def _index_words(file: Stems, asked: dict[str, Keyword]) -> Score:
    held = list(dict.fromkeys(keyword.typed for stem, keyword in asked.items() if f" {stem} " in file.heading))
    return Score(file.name, len(held), held[:5])
