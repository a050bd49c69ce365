"""Every wording that might be a book's title, scored by the witnesses that agree on it."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from bookwheel.ingest.identity import people
from bookwheel.ingest.identity.phrases import LINK, is_kind
from bookwheel.ingest.identity.titles import KINDS, Title, key_words, letters_of, without_edition
from bookwheel.ingest.identity.witness import FULL_WEIGHT, Saying, Source, Witness

_ENOUGH = 0.7
"""The share of words that two wordings of one title have in common."""


class Candidate(NamedTuple):
    text: str
    score: float
    witnesses: Sequence[Witness]
    """Those that agree, starting with the one whose wording this is."""

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(witness.source for witness in self.witnesses))

    @property
    def is_agreed(self) -> bool:
        """Whether independent sources give it. An outline only repeats headings."""
        return len(set(self.sources) - {Source.OUTLINE}) > 1

    @property
    def is_firm(self) -> bool:
        """Whether it is agreed, or stands on a page that is plainly the title page. "User Guide" is neither."""
        is_plain = any(witness.weight == FULL_WEIGHT for witness in self.witnesses)
        return (self.is_agreed or is_plain) and not is_kind(self.text)


def candidates_of(witnesses: Sequence[Witness]) -> list[Candidate]:
    """The likeliest first."""
    found = []
    for own in witnesses:
        for saying in sorted(own.sayings, key=lambda saying: -saying.prominence)[:4]:
            text = without_edition(" ".join(LINK.sub("", saying.text).split()))
            if key_words(text):
                found.append(_candidate(Saying(text, saying.prominence), own, [w for w in witnesses if w is not own]))
    return sorted(found, key=lambda candidate: -candidate.score)


def _candidate(saying: Saying, own: Witness, others: Sequence[Witness]) -> Candidate:
    text, is_headline = saying.text, own.source is Source.TITLE_PAGE and saying.prominence == 1
    agreeing = []
    by_source = {own.source: own.weight * saying.prominence**2}
    for witness in others:
        if support := _support(witness, text, own.source):
            agreeing.append(witness)
        elif is_headline and not witness.lines and _is_short_for(witness.sayings[0].text, text):
            support = 0.6
        by_source[witness.source] = max(by_source.get(witness.source, 0), witness.weight * support)
    # A cover and a title page that agree count for more than one, and a page's wording is better than a record's.
    score = sum(by_source.values()) + 0.3 * len(agreeing) + 0.1 * own.weight + 0.3 * (bool(own.lines) + is_headline)
    return Candidate(text, score * _plausibility(saying, own, agreeing), [own, *agreeing])


def _plausibility(saying: Saying, own: Witness, agreeing: Sequence[Witness]) -> float:
    is_lesser, is_typed = saying.prominence < 1, any(witness.source is Source.METADATA for witness in agreeing)
    is_lone_word = bool(own.lines) and len(key_words(saying.text)) == 1
    is_under_a_long_headline = is_lesser and len(key_words(own.sayings[0].text)) > 3
    doubts = {
        "only says what kind of book it is": 0.5 * is_kind(saying.text),
        "may be a name": 0.5 * (is_lesser and not agreeing and bool(people.names_in(saying.text))),
        "may be a logo": 0.35 * (is_lone_word and not agreeing and not is_kind(saying.text)),
        "may be a subtitle": 0.15 * (is_under_a_long_headline and not is_typed),
    }
    return prod(1 - doubt for doubt in doubts.values())


def _is_short_for(short: str, title: str) -> bool:
    shared = set(key_words(short)).intersection(key_words(title))
    return len(shared) > 1 and 2 * len(shared) >= len(key_words(short))


def _support(witness: Witness, text: str, source: Source) -> float:
    """How prominently a witness says a title, from 0 to 1. It may say it in several pieces, or with a subtitle."""
    title = Title.parse(text)
    asked, exact, partial = set(title.whole + title.asides), 0.0, 0.0
    said: set[str] = set()
    for saying in witness.sayings:
        parsed = Title.parse(saying.text)
        if "".join(parsed.whole) == "".join(title.whole) or letters_of(saying.text) == letters_of(text):
            # A typed title that the page prints word for word is no accident, however small it is set.
            is_echo = source is Source.METADATA and witness.source is Source.TITLE_PAGE and len(title.whole) > 2
            exact = max(exact, saying.prominence**2, 0.7 * is_echo)
        for part, share in ((parsed.whole, 1), (parsed.main, 1), (parsed.sub, 0.6)):
            if _is_mostly_in(part, asked):
                said.update(part)
                partial = max(partial, share * saying.prominence)
    # A logo may hold a title's first word, which the page's small print then has.
    if said and title.main[0] in key_words(" ".join(witness.details)):
        said.add(title.main[0])
    return max(exact, 0.8 * partial**2 * _is_mostly_in(title.main, said))


def _is_mostly_in(part: Sequence[str], whole: set[str]) -> bool:
    telling = set(part) - KINDS or set(part)
    return bool(telling) and len(telling & whole) >= _ENOUGH * len(telling)
