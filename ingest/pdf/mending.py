"""Undoing what typesetting did to the text: ligatures, loose accents, broken words and reversed script."""

import re
import unicodedata
from collections.abc import Sequence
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
_HYPHENATED_PREFIXES = {"well", "self", "ill", "half", "all", "cross", "so"}


def mend_characters(text: str) -> str:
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
    if not any(HYPHEN in page for page in pages):
        return pages
    vocabulary: set[bytes] = set()
    for page in pages:
        vocabulary.update(chunks(page))
    compounds = _compounds(pages)
    return [_rejoin(page, vocabulary, compounds) if HYPHEN in page else page for page in pages]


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


def _compounds(pages: Sequence[str]) -> set[str]:
    """The few letters around each hyphen that the book prints within a line."""
    return {
        f"{before[-3:]}-{after[:3]}".lower()
        for page in pages
        if len(pieces := page.split("-")) > 1
        for before, after in pairwise(pieces)
    }


def _rejoin(page: str, vocabulary: set[bytes], compounds: set[str]) -> str:
    """Mend each word broken at a line's end, and move the line break after it."""
    pieces = page.split(HYPHEN)
    mended = [pieces[0]]
    for before, after in pairwise(pieces):
        left, right = _LAST_WORD.match(before[:-40:-1]), _FIRST_WORD.match(after)
        assert left and right
        if _is_real_hyphen(left[0][::-1], right[1], vocabulary, compounds):
            mended.append("-")
        mended.append(f"{after[: right.start(2)]}\n{after[right.end() :]}" if right[2] else after)
    return "".join(mended)


def _is_real_hyphen(left: str, right: str, vocabulary: set[bytes], compounds: set[str]) -> bool:
    """The book's own spelling decides. Where it is silent, two whole words are taken for a compound."""

    def is_known(word: str) -> bool:
        return word.encode() in vocabulary or word.lower().encode() in vocabulary

    head, tail = left.rpartition("-")[2], right.partition("-")[0]
    if is_known(head + tail):
        return False
    if "-" in left + right or not (head[-1:].isalpha() and tail[:1].isalpha()) or tail[:1].isupper() > head.isupper():
        return True
    if head.lower() in _HYPHENATED_PREFIXES and len(tail) > 3:
        return True
    is_seen = f"{head[-3:]}-{tail[:3]}".lower() in compounds
    return is_known(head) and is_known(tail) and (is_seen or min(len(head), len(tail)) > 3)
