"""A book's language, from its text. Metadata often gives only the language of the program that made the file."""

import re
from collections import Counter
from itertools import filterfalse

import regex

from bookwheel.ingest.identity.opening import Opening

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z]{4})?)((?:-(?:[a-z]{2}|\d{3}))?)")
_SCRIPTS = {
    tag: regex.compile(rf"[{letters}]")
    for tag, letters in {
        "ja": r"\p{Hiragana}\p{Katakana}",
        "ko": r"\p{Hangul}",
        "zh": r"\p{Han}",
        "fa": "پچژگکی",
        "ar": r"\p{Arabic}",
        "he": r"\p{Hebrew}",
        "el": r"\p{Greek}",
        "th": r"\p{Thai}",
    }.items()
}
_COMMONEST_WORDS = {
    tag: frozenset(listed.split())
    for tag, listed in {
        "en": "the of and to in is that for with this are it on by you",
        "de": "der die und in den von zu das mit ist für auf nicht eine des",
        "fr": "de la le et les des en un du une est pour dans que sur",
        "es": "de la que el en y los del se las por un para con una",
        "pt": "de que o e do da em um para com não uma os no é",
        "it": "di e il la che in per un del è della non con una le",
        "nl": "de van het een en in is dat op te voor met zijn niet die",
        "sv": "och att det som en på är av för med till den har inte om",
        "pl": "i w na z się nie do że jest to o jak dla przez oraz",
        "ru": "и в не на что с по для это как из к от или при",
        "uk": "і в не на що з та для це як до у від або є",
    }.items()
}
_FEWEST_WORDS = 30


def language_of(opening: Opening) -> str | None:
    """A BCP 47 tag. The metadata's is kept if the text agrees with it or is in no language known here."""
    claimed = _TAG.fullmatch(opening.claims.language.strip().lower().replace("_", "-"))
    read = _read(" ".join(line.text for line in opening.lines))
    if claimed and claimed[1] != "und" and read in (None, claimed[1]):
        return claimed[1] + claimed[2].title() + claimed[3].upper()
    return read


def _read(text: str) -> str | None:
    found = re.findall(r"[^\W\d_]+", text.lower())
    foreign, letters = "".join(filterfalse(str.isascii, found)), sum(map(len, found))
    for tag, script in _SCRIPTS.items():
        if len(script.findall(foreign)) > (0.05 if tag in ("ja", "fa") else 0.15) * letters:
            return tag
    counts = Counter(found)
    shares = {tag: sum(counts[word] for word in listed) for tag, listed in _COMMONEST_WORDS.items()}
    best = max(shares, key=shares.__getitem__)
    # English has no close neighbour that could be taken for it.
    is_varied = len(_COMMONEST_WORDS[best].intersection(counts)) > (4 if best == "en" else 9)
    return best if is_varied and counts.total() >= _FEWEST_WORDS and shares[best] > 0.05 * counts.total() else None
