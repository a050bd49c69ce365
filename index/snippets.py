"""The passage to show for a hit, and which of its words to mark."""

from typing import NamedTuple

from bookwheel.index import words
from bookwheel.index.query import Query
from bookwheel.index.small_words import SMALL_WORDS

_LEAD, _LENGTH = 45, 220

Span = tuple[int, int]


class Snippet(NamedTuple):
    text: str
    marks: tuple[Span, ...]


def offset_of(text: str, position: int) -> int:
    """Where in the text its word number `position` starts."""
    skipped = len(text) - len(words.WORD.split(text, position)[-1]) if position else 0
    word = words.WORD.search(text, skipped)
    return word.start() if word else skipped


def snippet(text: str, offset: int, query: Query) -> Snippet:
    start = max(offset - _LEAD, 0)
    end = start + _LENGTH
    pieces = text[start:end].split()
    if start and len(text[start:offset].split()) > 1:
        del pieces[0]
    if end < len(text) and len(pieces) > 8:
        del pieces[-1]
    shown = f"{'…' if start else ''}{' '.join(pieces)}{'…' if end < len(text) else ''}"
    return Snippet(shown, marks(shown, query))


def marks(text: str, query: Query) -> tuple[Span, ...]:
    """The query's words in a text. Neighbours are marked as one."""
    terms = set(query.terms.tolist())
    small_words = SMALL_WORDS.intersection(word for phrase in query.phrases for word in phrase)
    spans: list[Span] = []
    for word in words.WORD.finditer(text):
        follows = bool(spans) and word.start() - spans[-1][1] <= 1
        if not terms.isdisjoint(words.terms_of_word(word[0])) or (follows and word[0].lower() in small_words):
            spans.append((spans.pop()[0] if follows else word.start(), word.end()))
    return tuple(spans)
