"""Keywords for the prompt hook. `index.words` loads compiled libraries, which a hook has no time for."""

import os
import re
import unicodedata
from functools import cache

from bookwheel.index.small_words import SMALL_WORDS

_TOKEN = re.compile(r"[^\W_]+(?:[-_.]+[^\W_]+)*")
_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_UNSPACED = "\u2e80"
_SUFFIXES = ("ation", "ment", "ing", "ied", "ion", "ed", "er", "ly")


class Keyword:
    __slots__ = ("is_identifier", "stem", "typed")

    def __init__(self, stem: str, typed: str, is_identifier: bool) -> None:
        self.stem, self.typed, self.is_identifier = stem, typed, is_identifier


def keywords(text: str) -> list[Keyword]:
    """In order. `billing-worker`, `billingWorker` and `billing_worker` all give one whole, and then its two parts."""
    return [keyword for token in _TOKEN.findall(text) for keyword in _keywords_of(token)]


@cache
def _keywords_of(token: str) -> list[Keyword]:
    if token.isascii():
        parts = [part.lower() for part in _PART.findall(token)]
    elif max(token) >= _UNSPACED:
        runs = re.findall(r"[\0-~]+|[^\0-~]+", token)
        pairs = [run[at : at + 2] for run in runs if not run.isascii() for at in range(len(run) - 1)]
        return [Keyword(pair, pair, False) for pair in pairs] + keywords(" ".join(filter(str.isascii, runs)))
    else:
        bare = "".join(c for c in unicodedata.normalize("NFKD", token.casefold()) if not unicodedata.combining(c))
        parts = re.findall(r"[^\W_]+", bare)
    is_number = len(parts) == 2 and parts[0].isdigit() and parts[1] == "s"
    whole = [Keyword(stem("".join(parts)), token, True)] if len(parts) > 1 and not is_number else []
    telling = (part for part in parts if part not in SMALL_WORDS and len(part) > 1 + part.isdigit())
    return whole + [Keyword(stem(part), token, False) for part in telling]


def stem(word: str) -> str:
    """Rough, but the same for a word's common inflections, which is all that matching needs."""
    if word.endswith("ies") and len(word) > 4:
        word = word[:-2]
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        word = word[:-1]
    for suffix in _SUFFIXES:
        if (
            word.endswith(suffix)
            and len(word) - len(suffix) >= 4 - (suffix in ("ed", "ing"))
            and not word.endswith("eed")
        ):
            word = word[: -len(suffix)] + {"ied": "i", "ation": "at"}.get(suffix, "")
            break
    if len(word) > 3 and word[-1] in "ey":
        word = word[:-1] + ("i" if word[-1] == "y" else "")
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha() else word


def is_everyday(stemmed: str) -> bool:
    """A few dozen files cannot show which words are common, so a list says."""
    return stemmed.isdigit() or stemmed in _everyday(stemmed[0])


@cache
def _everyday(initial: str) -> frozenset[str]:
    """Stemming only the words that could match saves a millisecond."""
    return frozenset(stem(word) for word in _everyday_words() if word[0] == initial)


@cache
def _everyday_words() -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "everyday.txt"), encoding="utf-8") as file:
        return file.read().partition("\n")[2].split()
