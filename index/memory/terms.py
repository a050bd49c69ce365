"""Keywords for the prompt hook. `index.words` loads the regex library, which a hook has no time for."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from bookwheel.index.memory.vocabulary import UNUSUAL, kind_of
from bookwheel.index.small_words import SMALL_WORDS
from bookwheel.index.stems import stem

_TOKEN = re.compile(r"[^\W_]+(?:[-_.]+[^\W_]+)*")
_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_UNSPACED = "\u2e80"
_OPENINGS = (
    *("what is", "what are", "what's", "whats", "how do", "how is", "how are", "how can i", "how to ", "should i "),
    *("explain", "describe", "define", "help me", "write a", "write me a", "i need a", "give me a"),
)
_JUDGING = ("than", "better", "vs", "versus", "worth", "learn")
_BACKWARD = ("it", "that", "them", "those")
_POINTERS = ("the", "this", "these", "those", "we", "our", "us", "my", "here")
_ABSTRACT = ("difference", "best")


class Keyword:
    __slots__ = ("stem", "typed")

    def __init__(self, stem: str, typed: str) -> None:
        self.stem, self.typed = stem, typed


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
        return [Keyword(pair, pair) for pair in pairs] + keywords(" ".join(filter(str.isascii, runs)))
    else:
        bare = "".join(c for c in unicodedata.normalize("NFKD", token.casefold()) if not unicodedata.combining(c))
        parts = re.findall(r"[^\W_]+", bare)
    if len(parts) > 1 and token.isalpha() and kind_of(stem("".join(parts))) != UNUSUAL:
        parts = ["".join(parts)]  # GitHub and iPhone are words, and no identifiers.
    is_number = len(parts) == 2 and parts[0].isdigit() and parts[1] == "s"
    whole = [Keyword(stem("".join(parts)), token)] if len(parts) > 1 and not is_number else []
    telling = (part for part in parts if part not in SMALL_WORDS and len(part) > 1 + part.isdigit())
    return whole + [Keyword(stem(part), token) for part in telling]


def is_general_question(prompt: str) -> bool:
    """Whether it asks for knowledge or a snippet and points at nothing here, as "how does a mutex work" does."""
    words = [word.strip("?,.:") for word in prompt.lower().split()]
    points = (word in _POINTERS and after not in _ABSTRACT for word, after in pairwise([*words, ""]))
    asks_opinion = " ".join(words[:1]) in ("is", "are", "which") and any(word in _JUDGING for word in words)
    return (asks_opinion or " ".join(words[:4]).startswith(_OPENINGS)) and not any(points)


def is_follow_up(prompt: str) -> bool:
    """Whether it is a few words about what was just said, as "clamp it" is."""
    words = prompt.lower().split()
    return len(words) <= 5 and any(word.strip("?!,.") in _BACKWARD for word in words)


def has_two_parts(prompt: str) -> bool:
    """Whether it may ask for two things, as "bump the schema and tell support" does."""
    return any(joint in prompt for joint in (" and ", ", ", ". ", "? ", "; ", "\n"))
