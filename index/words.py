"""What a word is. Indexing, queries and snippets all ask here.

A *word* is a run of letters and digits, folded for case and accents; phrases compare words.
A *term* is what ranking counts: each word's stem, and the other spellings of an identifier.
"""

import re
import unicodedata
import zlib
from functools import lru_cache
from itertools import pairwise

import regex
import Stemmer

KEY_BYTES = 32

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"
WORD = regex.compile(
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
    rf"|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+(?:(?<![a-zA-Z]{{2}})(?<=[a-zA-Z])(?:\+\+|#(?!\w)))?",
    regex.V1,
)
"""Scripts without spaces give one word a character. One letter keeps a following ++ or #, as in C++ and F#."""

_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_+#" else 32 for b in range(256))
_UNSPACED_RUN = regex.compile(rf"[[{_UNSPACED}]&&\p{{L}}]{{2,}}", regex.V1)
_SNAKE = re.compile(r"(?<![a-zA-Z0-9])[a-zA-Z0-9]++(?:_++[a-zA-Z0-9]++)+")
_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_LETTERS_WITHOUT_MARKS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ENGLISH = Stemmer.Stemmer("english", 0)
_RUSSIAN = Stemmer.Stemmer("russian", 0)


def chunks(text: str) -> list[bytes]:
    """Text cut at ASCII spaces and punctuation, where no word goes on. Ten times quicker than `WORD`."""
    return text.encode(errors="replace").translate(_SEPARATORS).split()


def fold(word: str) -> str:
    return word.lower() if word.isascii() else _fold_accents(word)


@lru_cache(maxsize=50_000)
def _fold_accents(word: str) -> str:
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).translate(_LETTERS_WITHOUT_MARKS)


def words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def stem(word: str) -> str:
    if len(word) < 3:
        return word
    stemmed: str = (_RUSSIAN if "а" <= word[-1] <= "я" else _ENGLISH).stemWord(word)
    return stemmed


def key(word: str) -> bytes:
    """A word or term in the fixed width that the index stores. A long one ends in a checksum."""
    encoded = word.encode()
    return encoded if len(encoded) <= KEY_BYTES else b"%s%08x" % (encoded[: KEY_BYTES - 8], zlib.crc32(encoded))


def parts(word: str) -> list[str]:
    """The pieces of camelCase or pkcs11, or nothing for a plain word."""
    found = _PART.findall(word) if word.isascii() else []
    return [part.lower() for part in found if len(part) > 1] if len(found) > 1 else []


def wholes(text: str) -> list[str]:
    """Neighbouring words as one: snake_case without its underscores, and each two characters of unspaced script."""
    joined = [name.replace("_", "").lower() for name in _SNAKE.findall(text)] if "_" in text else []
    if not text.isascii():
        joined += [a + b for run in _UNSPACED_RUN.findall(text) for a, b in pairwise(map(_fold_accents, run))]
    return joined


def analyse(chunk: str) -> tuple[list[str], list[str]]:
    """A chunk's words in order, and the other spellings that should find it."""
    if not chunk.isascii() or "+" in chunk or "#" in chunk:
        found = WORD.findall(chunk)
    elif chunk.isalpha() and (chunk[1:].islower() or chunk.isupper()):
        return [chunk.lower()], []
    else:
        found = chunk.replace("_", " ").split()
    mixed = (word for word in found if word.isascii() and not (word.isalpha() and word.islower()))
    return list(map(fold, found)), [part for word in mixed for part in parts(word)] + wholes(chunk)


def terms(text: str) -> list[bytes]:
    """Every term of a text, with repeats: the plain definition of what the index counts."""
    return [term for chunk in chunks(text) for term in _terms_of_chunk(chunk)]


@lru_cache(maxsize=50_000)
def _terms_of_chunk(chunk: bytes) -> tuple[bytes, ...]:
    in_order, others = analyse(chunk.decode())
    return tuple(key(stem(word)) for word in in_order + others)


@lru_cache(maxsize=50_000)
def terms_of_word(word: str) -> frozenset[bytes]:
    return frozenset(terms(word))
