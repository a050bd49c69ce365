"""Any text as a query. The only syntax is a pair of double quotes, which marks a phrase."""

import re
from dataclasses import dataclass

import numpy as np

from bookwheel.index import words
from bookwheel.index.packed.batch import KEY, Array
from bookwheel.index.small_words import SMALL_WORDS
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError

_PHRASE = re.compile('["“”]([^"“”]*)["“”]')
_NAME = re.compile(r"(?<!\w)\w++(?:(?:[./]|::)\w++)+")
_PART_WEIGHT = 0.4
_MOST_NAMES = 4


@dataclass(frozen=True)
class Query:
    typed: tuple[str, ...]
    """The words that matter, as they were typed. Their terms come first in `terms`, in the same order."""
    terms: Array
    weights: Array
    phrases: tuple[tuple[str, ...], ...]
    names: tuple[tuple[str, ...], ...]
    """The words of each name like os.path.join, which count for more in a row."""


def parse(text: str) -> Query:
    if len(text) > limits.QUERY_CHARACTERS:
        raise BookwheelError(
            f"The query is too large: {len(text):,} characters, and the limit is {limits.QUERY_CHARACTERS:,}.",
            "Keep the words that matter.",
        )
    # Small words count only in a phrase, or when there is nothing else.
    every = words.WORD.findall(text)
    telling = [word for word in every if word.lower() not in SMALL_WORDS] or every
    typed: dict[bytes, str] = {}
    for word in telling:
        if (folded := words.fold(word)) and len(typed) < limits.QUERY_TERMS:
            typed.setdefault(words.key(words.stem(folded)), word)
    weights = dict.fromkeys(typed, 1.0)
    others = [(whole, 1.0) for whole in words.wholes(text)]
    others += [(part, _PART_WEIGHT) for word in typed.values() for part in words.parts(word)]
    for spelling, weight in others[: limits.QUERY_TERMS // 2]:
        weights.setdefault(words.key(words.stem(spelling)), weight)
    phrases = filter(None, (tuple(words.words(phrase)) for phrase in _PHRASE.findall(text)))
    names = tuple(tuple(words.words(name)) for name in _NAME.findall(text)[:_MOST_NAMES])
    terms = np.array(list(weights), KEY)
    return Query(
        tuple(typed.values()), terms, np.array(list(weights.values())), tuple(phrases), tuple(filter(None, names))
    )
