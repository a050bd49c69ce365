"""Titles taken apart: which words tell one book from another, and which only name an edition or a kind."""

import re
from dataclasses import dataclass

from bookwheel.index.words import words

_ORDINAL = r"\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|revised|new|updated"
_EDITION = re.compile(
    rf"[\s,:–—-]*[(\[]?\b(?:(?:for )?(?:version|edition|release|revision|rev\.|v) ?\d[\w.+-]*(?: (?:beta|rc) ?\d*)?"
    rf"|(?:{_ORDINAL}) (?:edition|ed\b\.?))[)\]]?",
    re.IGNORECASE,
)
_VERSION = re.compile(r"(?<![\w.])\d+(?:\.\d+)+\b")
_ASIDE = re.compile(r"[(\[][^)\]]*[)\]]")
_SUBTITLE = re.compile(r":\s|\s[-–—]+\s|[：—]")
_VOLUME = re.compile(r"\b(?:volume|vol\.?|part|book|band|tome) (\d+[a-z]?|[ivx]+|one|two|three|four|five)\b", re.I)
_SPELLED = {
    name: str(number)
    for names in ("i ii iii iv v vi vii viii ix x", "one two three four five")
    for number, name in enumerate(names.split(), 1)
}
_SMALL_WORDS = frozenset("a an the and for to of with in on gnu der die das le la les el".split())

KINDS = frozenset("manual guide user documentation doc handbook book".split())
"""Any book can be called these."""
PARTICULAR_KINDS = frozenset("reference tutorial introduction specification faq".split())
"""These name a kind too, but one project often has a book of each."""
DERIVATIVE = frozenset(
    "summary summarie workbook study solution companion cheatsheet sparknote excerpt sampler".split()
)
"""These mark a book that is about another book."""


@dataclass(frozen=True)
class Title:
    main: tuple[str, ...]
    sub: tuple[str, ...]
    volume: str | None

    @classmethod
    def parse(cls, text: str) -> "Title":
        bare = _VOLUME.sub("", without_edition(text))
        main, *rest = _SUBTITLE.split(_ASIDE.sub("", bare), maxsplit=1)
        asides = [word for word in telling_words(" ".join(_ASIDE.findall(bare))) if word in DERIVATIVE]
        fallback = tuple(words(text))
        return cls(telling_words(main) or fallback, (*telling_words("".join(rest)), *asides), volume_in(text))

    @property
    def whole(self) -> tuple[str, ...]:
        return self.main + self.sub


def without_edition(title: str) -> str:
    return _EDITION.sub("", title).strip(" ,:-")


def volume_in(text: str) -> str | None:
    found = _VOLUME.search(text)
    return _SPELLED.get(found[1].lower(), found[1].lower()) if found else None


def telling_words(text: str) -> tuple[str, ...]:
    """Without small words, version numbers, possessives or plurals."""
    found = words(_VERSION.sub("", re.sub(r"['’]s\b", "", text, flags=re.IGNORECASE)))
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in found if word not in _SMALL_WORDS)


def work_of(title: str) -> str:
    """The same for every edition and spelling of a title."""
    parsed = Title.parse(title)
    return "".join(parsed.whole) + (parsed.volume or "")
