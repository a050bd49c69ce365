"""Undoing what typesetting did to the text: ligatures, loose accents, broken words and reversed script."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from bookwheel.index.words import chunks
from bookwheel.ingest.pdf.sheets import HYPHEN

_ACCENTS = dict(zip("´`¨ˆ˜¸ˇ˘˚˝", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u0306\u030a\u030b", strict=True))
_LOOSE_ACCENT = re.compile("([´¨ˆ˜¸ˇ˘˚˝])([a-zA-Zı])")
_LOOSE_GRAVE = re.compile(r"(`)(?<=[a-z]`)([aeiou])(?![^\n`']*[`'])")
_REPLACEMENTS = {"\x02": HYPHEN, "\t": " ", "\r": " ", "\xa0": " ", "\u2212": "-", "\u2010": "-", "\u2011": "-"}
_ODD = re.compile("[\x00-\x09\x0b-\x1f\x7f-\xa0\xad\u200b-\u2011\u202a-\u202e\u2066-\u2069\u2212\ufb00-\ufeff\uffff]")
_PLAIN_BYTES = bytes([10, *range(32, 127)])
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff](?:[\u0590-\u06ff ]*[\u0590-\u06ff])?")
_FINAL_LETTERS = tuple("ךםןףץةى")
_LAST_WORD, _FIRST_WORD = re.compile(r"[\w-]*"), re.compile(r"([\w-]*)\S*( ?)")
_SAMPLED_PAGES, _NEARBY_PAGES = 60, 12
_HYPHENATED_PREFIXES = {"well", "self", "ill", "half", "all", "cross", "so"}


def mend_characters(text: str) -> str:
    if text.isascii() and text.isprintable() and "`" not in text:
        return text
    # One pass in C finds the few characters that need a look; most pages have none.
    unusual = text.encode(errors="replace").translate(None, _PLAIN_BYTES).decode()
    for odd in set(_ODD.findall(unusual)):
        ligature = unicodedata.normalize("NFKC", odd) if "\ufb00" <= odd < "\ufeff" else ""
        text = text.replace(odd, _REPLACEMENTS.get(odd, ligature))
    if not _ACCENTS.keys().isdisjoint(unusual):
        text = _LOOSE_ACCENT.sub(_attach, text)
    if "`" in text:
        text = _LOOSE_GRAVE.sub(_attach, text)
    if unusual and _RIGHT_TO_LEFT.search(unicodedata.normalize("NFKC", unusual)):
        text = _in_reading_order(text)
    return text


def mend_pages(texts: Sequence[str]) -> list[str]:
    pages = [mend_characters(text) for text in texts]
    spelling = _Spelling(pages)
    return [_rejoin(page, number, spelling) if HYPHEN in page else page for number, page in enumerate(pages)]


def _attach(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    is_apostrophe = found[0] == "´s" and not found.string[found.end() : found.end() + 1].isalpha()
    return letter if len(letter) == 1 and not is_apostrophe else found[0]


def _in_reading_order(text: str) -> str:
    """Some files give Hebrew and Arabic back to front, which shows in words that start with a final letter."""
    found = " ".join(_RIGHT_TO_LEFT.findall(text)).split()
    if sum(word.startswith(_FINAL_LETTERS) - word.endswith(_FINAL_LETTERS) for word in found) <= 0:
        return text
    return _RIGHT_TO_LEFT.sub(lambda run: run[0][::-1], text)


class _Spelling:
    """How a book spells its own words, which tells a compound's hyphen from the typesetter's."""

    def __init__(self, pages: Sequence[str]) -> None:
        self._pages = pages

    def has_hyphen(self, left: str, right: str, page: int) -> bool:
        """Where the book is silent, two whole words are taken for a compound."""
        head, tail = left.rpartition("-")[2], right.partition("-")[0]
        if self._is_common(head + tail):
            return False
        is_unbreakable = "-" in left + right or not (head[-1:].isalpha() and tail[:1].isalpha())
        is_prefixed = head.lower() in _HYPHENATED_PREFIXES and len(tail) > 3
        if is_unbreakable or is_prefixed or tail[:1].isupper() > head.isupper():
            return not self._prints(head + tail, page)
        if not (self._is_common(head) or self._is_common(tail)) or min(len(head), len(tail)) < 3:
            return False
        are_words = self._is_common(head) and self._is_common(tail) and min(len(head), len(tail)) > 3
        return (
            not self._prints(head + tail, page)
            if are_words
            else self._is_common(tail) and self._prints(f"{head}-{tail}", page)
        )

    def _is_common(self, word: str) -> bool:
        return word.encode() in self._common or word.lower().encode() in self._common

    def _prints(self, text: str, page: int) -> bool:
        """On the pages around, where a term is likeliest to be used again."""
        return any(text in other for other in self._pages[max(page - _NEARBY_PAGES, 0) : page + _NEARBY_PAGES])

    @cached_property
    def _common(self) -> set[bytes]:
        """The words of some pages from cover to cover, less the halves of broken ones, which keep their mark."""
        return set(chunks("\n".join(self._pages[:: len(self._pages) // _SAMPLED_PAGES + 1])))


def _rejoin(page: str, number: int, spelling: _Spelling) -> str:
    """Mend each word broken at a line's end, and move the line break after it."""
    pieces = page.split(HYPHEN)
    mended = [pieces[0]]
    for before, after in pairwise(pieces):
        left, right = _LAST_WORD.match(before[:-40:-1]), _FIRST_WORD.match(after)
        assert left and right
        if spelling.has_hyphen(left[0][::-1], right[1], number):
            mended.append("-")
        mended.append(f"{after[: right.start(2)]}\n{after[right.end() :]}" if right[2] else after)
    return "".join(mended)
