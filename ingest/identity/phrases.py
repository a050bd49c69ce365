"""A page as a reader takes it in: phrases, each of one size and one purpose, and the headline among them."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bookwheel.index.words import words
from bookwheel.ingest.identity import people
from bookwheel.ingest.identity.opening import LEADER, Line
from bookwheel.ingest.identity.titles import ALL_KINDS, JOINING_WORDS, key_words, without_edition

LINK = re.compile(
    r"(?:https?://|www\.)\S*|\S+@(?!\d)\S+|(?<!\S)[\w.-]+\.(?:com|org|net|io|gov|edu)\b\S*", re.IGNORECASE
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?"
_DATE_WORD = re.compile(rf"{_MONTH}|\d+(?:st|nd|rd|th)|page|final|draft|document|last|updated?|published|date|rc\d*|\w")
_NOTICE = re.compile(
    r"©|^\(c\) |\bcopyright\b|all rights reserved|\bis[bs]n\b|licensed under|\bdoi\b|\barxiv:"
    r"|\b(?:19|20)\d\d[,;] ?\d",  # A journal's year and volume.
    re.IGNORECASE,
)
_OF_PAGES = re.compile(r"(?<=\d) of \d+$")
_INITIAL = re.compile(r"\b[A-Z]\. ")
_GENRE = re.compile(r"(?:(?:research|original|review) )+(?:article|paper|note)|article|open access", re.IGNORECASE)
_OF_A_VERSION = re.compile(r"\b(?:version|edition|release|revision|rev\.|draft)", re.IGNORECASE)
_LONGEST_TITLE = 300
_LARGEST_PROSE = 14
_SAME_SIZE = 0.94


class Purpose(Enum):
    WORDS = auto()
    """A title, subtitle, name, publisher or slogan: only other evidence tells which."""
    BYLINE = auto()
    DETAIL = auto()
    """A date, a version, a link, a page number or a legal notice."""
    PROSE = auto()


class Phrase(NamedTuple):
    lines: tuple[Line, ...]
    purpose: Purpose

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size


def phrases_of(page: Sequence[Line]) -> list[Phrase]:
    """From the top of the page down."""
    found: list[Phrase] = []
    is_flat = len({line.size for line in page}) == 1
    for line in page:
        is_marked = is_flat or _INITIAL.search(line.text) is not None
        purpose = _purpose(line.text, may_be_name=is_marked and any(each.purpose is Purpose.WORDS for each in found))
        if found and purpose is Purpose.WORDS and _continues_a_byline(found[-1], line):
            purpose = Purpose.BYLINE
        if found and purpose is found[-1].purpose is Purpose.WORDS and _runs_on(found[-1].lines[-1], line):
            found[-1] = Phrase((*found[-1].lines, line), purpose)
        else:
            found.append(Phrase((line,), purpose))
    judged = (phrase._replace(purpose=Purpose.PROSE) if _is_prose(phrase) else phrase for phrase in found)
    return sorted(judged, key=lambda phrase: phrase.lines[0].top)


def headline(phrases: Sequence[Phrase], *, is_paged: bool) -> list[Phrase]:
    """The largest of some worded phrases, with the neighbours that belong to one title with it."""
    largest = max(phrase.size for phrase in phrases)
    first = last = next(place for place, phrase in enumerate(phrases) if phrase.size >= _SAME_SIZE * largest)
    if not is_paged:
        return [phrases[first]]
    while first and _belong_together(phrases[first - 1], phrases[first], largest):
        first -= 1
    while last + 1 < len(phrases) and _belong_together(phrases[last], phrases[last + 1], largest):
        last += 1
    taken = list(phrases[first : last + 1])
    # A tag line can stand between the name of a product and the name of one of its books.
    if last + 2 < len(phrases) and phrases[last + 2].size >= _SAME_SIZE * largest > phrases[last + 1].size:
        taken += [phrases[last + 2]] if _gap(phrases[last], phrases[last + 2]) < 3 * largest else []
    return taken


def is_kind(text: str) -> bool:
    """Whether it says only what kind of book this is, as "User Manual" does."""
    return ALL_KINDS.union(("quick", "start", "technical", "how")).issuperset(key_words(text))


@lru_cache(maxsize=2048)
def _purpose(text: str, *, may_be_name: bool) -> Purpose:
    rest = [word for word in words(without_edition(LINK.sub("", _OF_PAGES.sub("", text)))) if not word.isdigit()]
    if (people.BYLINE.match(text) or may_be_name or LINK.search(text)) and people.names_in(text):
        return Purpose.BYLINE
    if people.BYLINE.fullmatch(text) or (_INITIAL.search(text) and len(people.names_in(text)) > 1):
        return Purpose.BYLINE
    is_date = all(_DATE_WORD.fullmatch(word) and word.isascii() for word in rest) or text[0] == "#"
    is_version = text.startswith(("(", "[", "for ")) and _OF_A_VERSION.search(text)
    return Purpose.DETAIL if is_date or is_version or _NOTICE.search(text) or _GENRE.fullmatch(text) else Purpose.WORDS


def _is_prose(phrase: Phrase) -> bool:
    """In large type, even a long sentence may be a title."""
    text = phrase.text
    is_sentence = len(text) > (50 if text.endswith((".", "。")) else 130 if phrase.size <= 12 else 220)
    is_too_long = len(text) > _LONGEST_TITLE or (is_sentence and phrase.size <= _LARGEST_PROSE)
    return phrase.purpose is Purpose.WORDS and (is_too_long or LEADER in text)


def _continues_a_byline(above: Phrase, line: Line) -> bool:
    is_awaited = people.BYLINE.fullmatch(above.text) or above.text.endswith(("&", " and")) or line.text[0] == "&"
    is_beside = line.top == above.lines[-1].top and line.size == above.size
    return above.purpose is Purpose.BYLINE and (is_beside or (bool(is_awaited) and line.top > above.lines[-1].top))


def _runs_on(above: Line, below: Line) -> bool:
    small, large = sorted((above.size, below.size))
    return (
        small >= _SAME_SIZE * large
        and -0.5 * large < below.top - above.top < 2.1 * large
        and not _starts_anew(above.text, below.text)
    )


def _starts_anew(above: str, below: str) -> bool:
    """Whether a subtitle starts here, though it is as large as the title."""
    first, *others = above.split()
    is_whole = (
        len(others) > first.endswith("ing") and others[-1][-1].isalnum() and others[-1].lower() not in JOINING_WORDS
    )
    return is_whole and below.startswith(("A ", "An ", "The "))


def _belong_together(above: Phrase, below: Phrase, largest: float) -> bool:
    small, gap = min(above.size, below.size) / largest, _gap(above, below) / largest
    is_unfinished = above.text.split()[-1].lower() in JOINING_WORDS or above.text.endswith((":", "&"))
    goes_on = below.text.split()[0] in JOINING_WORDS or below.text.startswith("&")
    if is_kind(above.text) and above.size >= _SAME_SIZE * largest:
        return small >= 0.4 and gap < 5
    if is_kind(below.text) or is_unfinished or goes_on:
        return small >= 0.45 and gap < 5
    if _starts_anew(above.text, below.text) or (people.names_in(below.text) and not below.text.isupper() and gap > 2.5):
        return False
    is_capitals = above.text.isupper() and below.text.isupper()
    return (small >= _SAME_SIZE and gap < 3) or (is_capitals and small >= 0.7 and gap < 1.4)


def _gap(above: Phrase, below: Phrase) -> float:
    return below.lines[0].top - above.lines[-1].top
