"""Titles taken apart: which words tell one book from another, and which only name an edition or a kind."""

import re
from functools import lru_cache
from typing import NamedTuple

from bookwheel.index.words import words

_ORDINAL = r"\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|revised|new|updated"
_EDITION = re.compile(
    rf"[\s,:–—-]*+[(\[]?\b(?:(?:for )?(?:version|edition|release|revision|rev\.|v) ?\d[\w.+-]*(?: (?:beta|rc) ?\d*)?"
    rf"|(?:{_ORDINAL}) (?:edition|ed\b\.?))[)\]]?",
    re.IGNORECASE,
)
_VERSION = re.compile(r"(?<![\w.])\d+(?:\.\d+)+\b")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:(?:\.\d+)+|\b)")
_INSIDE_A_WORD = re.compile(r"(?i:(?<=\bwhite)[ -](?=paper)|(?<=\be)-(?=book))|(?<=\b[A-Z])\.(?=[A-Z]\b)")
_LETTERED_VERSION = re.compile(r"(?<![\w.])v?\d+(?:\.\d+)+[a-z]\w*")
_ASIDE = re.compile(r"[(\[][^)\]]*[)\]]")
_SERIES_NUMBER = re.compile(r"^((?:[A-Z]{2,} )+\d{3}[\w.-]*)[,:] ")
_SUBTITLE = re.compile(r":\s|\s[-–—]+\s|[：—]")
_ANY_SUBTITLE = re.compile(rf"{_SUBTITLE.pattern}|[;,] or\b|[?!;]\s|(?<=[a-z]{{4}})\.\s|\s[|·•]\s", re.IGNORECASE)
_VOLUME = re.compile(r"\b(?:volume|vol\.?|part|book|band|tome) (\d+[a-z]?|[ivx]+|one|two|three|four|five)\b", re.I)
_COUNTED = {name: str(n) for n, name in enumerate("one two three four five six seven eight nine ten".split(), 1)}
_ROMAN = {name: str(n) for n, name in enumerate("i ii iii iv v vi vii viii ix x".split(), 1)}
_DROPPED_FROM_A_WORK = frozenset("a an the and for to of with in on gnu der die das le la les el".split())
_KEPT_IN_A_WORK = frozenset(
    "summary summarie workbook study solution companion cheatsheet sparknote excerpt sampler".split()
)

JOINING_WORDS = frozenset(
    "a an the and or for to of with in on by from at as der die das und für mit le la les el de des du et y"
    " ein eine un une una los las".split()
)
KINDS = frozenset("manual guide guidance user documentation doc handbook book ebook whitepaper report project".split())
"""Any book can be called these."""
PARTICULAR_KINDS = frozenset("reference tutorial introduction specification faq".split())
"""These name a kind too, but one project often has a book of each."""
ALL_KINDS = KINDS | PARTICULAR_KINDS


class Title(NamedTuple):
    """A title's `key_words`, without its edition and volume."""

    main: tuple[str, ...]
    sub: tuple[str, ...]
    asides: tuple[str, ...]
    """What stands in brackets: an abbreviation, a series, a publisher."""
    numbers: tuple[str, ...]
    """Years, versions and the like, which are in none of the above."""
    volume: str | None

    @classmethod
    @lru_cache(maxsize=2048)
    def parse(cls, text: str) -> "Title":
        bare = _VOLUME.sub("", without_edition(text)).replace("（", "(").replace("）", ")")
        bare = _SERIES_NUMBER.sub(r"(\1) ", bare)
        parts = [found for part in _ANY_SUBTITLE.split(_ASIDE.sub("", bare)) if (found := key_words(part))]
        main, *rest = parts or [tuple(words(text))]
        asides = key_words(" ".join(_ASIDE.findall(bare)))
        return cls(main, tuple(word for part in rest for word in part), asides, numbers_in(bare), volume_in(text))

    @property
    def whole(self) -> tuple[str, ...]:
        return self.main + self.sub


@lru_cache(maxsize=2048)
def key_words(text: str) -> tuple[str, ...]:
    """The words that two wordings of one title share: no joining words, numbers, possessives or plurals."""
    found = _stems(_INSIDE_A_WORD.sub("", _LETTERED_VERSION.sub("", text)))
    return tuple(word for word in found if not (word.isdigit() or word in _COUNTED or word in JOINING_WORDS))


@lru_cache(maxsize=2048)
def letters_of(text: str) -> str:
    return "".join(words(text))


def numbers_in(text: str) -> tuple[str, ...]:
    return (*_NUMBER.findall(text), *(_COUNTED[word] for word in words(text) if word in _COUNTED))


def without_edition(title: str) -> str:
    return _EDITION.sub("", title).strip(" ,:-")


def volume_in(text: str) -> str | None:
    found = _VOLUME.search(text)
    return (_ROMAN | _COUNTED).get(found[1].lower(), found[1].lower()) if found else None


def work_of(title: str) -> str:
    """The same for every edition and spelling of a title. Libraries store this, so it must not change."""
    bare = _VOLUME.sub("", without_edition(title))
    main, *rest = _SUBTITLE.split(_ASIDE.sub("", bare), maxsplit=1)
    asides = [word for word in _stems(" ".join(_ASIDE.findall(bare))) if word in _KEPT_IN_A_WORK]
    return "".join([*(_stems(main) or words(title)), *_stems("".join(rest)), *asides, volume_in(title) or ""])


def _stems(text: str) -> list[str]:
    found = words(_VERSION.sub("", re.sub(r"['’]s\b", "", text, flags=re.IGNORECASE)))
    return [word.removesuffix("s") if len(word) > 3 else word for word in found if word not in _DROPPED_FROM_A_WORK]
