"""Which memory files a prompt needs, if any."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from bookwheel.index.memory.store import MemoryIndex, Stems
from bookwheel.index.memory.terms import has_two_parts, is_follow_up, is_general_question, keywords
from bookwheel.index.memory.vocabulary import CHATTER, EVERYDAY, ORDINARY, UNUSUAL, is_everyday, kind_of

_CANDIDATES = 12
_MOST_KEYWORDS = 120
_MOST_FILES = 16
"""A word that more files have tells none from the rest."""
_WORTH = {EVERYDAY: 0.25, ORDINARY: 0.9, UNUSUAL: 1.5}
_TITLE_WORTH = 0.4
_PAIR_WORTH = 0.55
_IN_HEADING = 1.2
_UNLIKELY = 0.4
_SECOND_IN_TWO_PARTS, _SECOND_IN_ONE = 1.2, 1.8
_USUAL_PROMPT_WORDS = 10
_USUAL_FILE_CHARACTERS = 900

Evidence = dict[tuple[str, ...], float]
"""What a file earns for each stem, and each pair of stems, of the prompt."""


class Setting(NamedTuple):
    first: float
    """The score that names a file on a session's first prompt."""
    later: float
    margin: float
    """How many times its nearest rival's score a file must have."""
    counts_index_words: bool = False
    """Score a file by how many of the prompt's words are in its name and line of MEMORY.md, and by nothing else."""


SETTINGS = {
    "default": Setting(1.05, 1.3, 1.15),
    "talkative": Setting(0.8, 1.0, 1.05),
    "quiet": Setting(1.45, 1.9, 1.4),
    "index-two-keywords": Setting(2, 2, 1, counts_index_words=True),
    "index-one-keyword": Setting(1, 1, 1, counts_index_words=True),
}


class Score(NamedTuple):
    name: str
    score: float
    words: list[str]
    evidence: Evidence


def scores(index: MemoryIndex, prompt: str, setting: Setting) -> list[Score]:
    """The files that have any telling word of the prompt, the best first."""
    asked = [keyword for keyword in keywords(prompt) if kind_of(keyword.stem) != CHATTER]
    typed = {keyword.stem: keyword.typed for keyword in asked}
    rarity, ranked = _look_up(index, list(typed), index.size if setting.counts_index_words else _MOST_FILES)
    if setting.counts_index_words:
        found = [_index_words(index.stems(file), typed) for file in ranked]
    else:
        pairs = {
            (left.stem, right.stem)
            for left, right in pairwise(asked)
            if left.typed != right.typed and (left.stem in rarity or right.stem in rarity)
        }
        weights = _weights(prompt, typed)
        files = map(index.stems, ranked[:_CANDIDATES])
        found = [_score(file.name, _words(file, rarity) | _pairs(file, pairs), typed, weights) for file in files]
    return sorted((each for each in found if each.score), key=lambda each: (-each.score, each.name))


def choose(found: list[Score], prompt: str, setting: Setting, *, is_first: bool) -> list[Score]:
    """The best file, if it is good enough for this point in the session and clearly better than its rivals.

    A second file is no rival, and is named too, if it passes a stiffer test on words that the best one lacks.
    """
    bar = setting.first if is_first else setting.later
    if not found or found[0].score < bar:
        return []
    best, others = found[0], found[1:]
    second_bar = bar * (_SECOND_IN_TWO_PARTS if has_two_parts(prompt) else _SECOND_IN_ONE)
    apart = {other.name: _beyond(other.evidence, best.evidence) for other in others}
    second = [
        other
        for other in others
        if apart[other.name] >= second_bar
        and all(apart[other.name] >= setting.margin * score for name, score in apart.items() if name != other.name)
    ]
    is_clear = all(best.score >= setting.margin * other.score for other in others if other not in second)
    return [best, *second] if is_clear else []


def _look_up(index: MemoryIndex, stems: list[str], most_files: int) -> tuple[dict[str, float], list[int]]:
    """The rarity of each stem that is in few enough files, and those files, roughly the best first."""
    rarity: dict[str, float] = {}
    rough: dict[int, float] = {}
    for stem in sorted(stems, key=is_everyday)[:_MOST_KEYWORDS]:
        if 0 < len(files := index.files_with(stem, most_files + 1)) <= most_files:
            rarity[stem] = len(files) ** -0.7
            for file in files:
                rough[file] = rough.get(file, 0) + _WORTH[kind_of(stem)] * rarity[stem]
    return rarity, sorted(rough, key=rough.__getitem__, reverse=True)


def _weights(prompt: str, stems: Iterable[str]) -> dict[str, float]:
    """What the form of the prompt makes of each stem. The longer a text, the more it shares with a file by chance.

    Around a paste, the person's own words are on the first line or the last, so those are weighed apart.
    """
    first_line, _, rest = prompt.partition("\n")
    likelihood = _UNLIKELY if is_general_question(first_line) or is_follow_up(prompt) else 1
    weights = dict.fromkeys(stems, likelihood * _dilution(prompt))
    for line in (rest.rpartition("\n")[2], first_line):
        weights |= dict.fromkeys((keyword.stem for keyword in keywords(line)), likelihood * _dilution(line))
    return weights


def _dilution(text: str) -> float:
    return math.cbrt(_USUAL_PROMPT_WORDS / max(len(text.split()), _USUAL_PROMPT_WORDS))


def _words(file: Stems, rarity: dict[str, float]) -> Evidence:
    return {(stem,): _worth(stem, file) * share for stem, share in rarity.items() if f" {stem} " in file.all}


def _worth(stem: str, file: Stems) -> float:
    """Any word of a title is a subject here. Deep in a long file, only a name is no accident."""
    kind = kind_of(stem)
    if f" {stem} " in file.heading:
        return (_WORTH[kind] + _TITLE_WORTH * (f" {stem} " in file.title)) * _IN_HEADING
    dilution: float = 1 if kind == UNUSUAL else min(1, _USUAL_FILE_CHARACTERS / len(file.all)) ** 0.15
    return _WORTH[kind] * dilution


def _pairs(file: Stems, pairs: set[tuple[str, str]]) -> Evidence:
    """For neighbouring words of the prompt that are neighbours in the file."""
    return {pair: _PAIR_WORTH for pair in pairs if f" {' '.join(pair)} " in file.all}


def _score(name: str, evidence: Evidence, typed: dict[str, str], weights: dict[str, float]) -> Score:
    evidence = {stems: value * weights[stems[0]] for stems, value in evidence.items()}
    held = (stems[0] for stems in sorted(evidence, key=evidence.__getitem__, reverse=True) if len(stems) == 1)
    return Score(
        name, round(sum(evidence.values()), 2), list(dict.fromkeys(map(typed.__getitem__, held)))[:5], evidence
    )


def _beyond(evidence: Evidence, other: Evidence) -> float:
    return sum(value for stems, value in evidence.items() if not all((stem,) in other for stem in stems))


def _index_words(file: Stems, typed: dict[str, str]) -> Score:
    held = list(dict.fromkeys(word for stem, word in typed.items() if f" {stem} " in file.heading))
    return Score(file.name, len(held), held[:5], {})
