"""Which edition of a book a file is, and of what year. Both come from where the book states them, or not at all."""

import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

from bookwheel.ingest.identity.candidates import Candidate
from bookwheel.ingest.identity.opening import Opening
from bookwheel.ingest.identity.titles import key_words

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_NUMBERED = re.compile(rf"\b(?:(\d+)(?:st|nd|rd|th)|({'|'.join(_ORDINALS)})) (?:edition|ed\b)", re.IGNORECASE)
_VERSIONED = re.compile(
    r"\b(?:versi[oó]ne?|versão|версия|edition|release|revision|rev\.?|v\.?)"
    r"(?::| -)? ?v?(?!0(?!\.))(\d{1,4}(?:\.\d+)*(?:Q\d)?)(?![\d/]|-\d\d-)",
    re.I,
)
_DOTTED = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d+)+(?![\w.])")
_YEAR = re.compile(r"(?:(?<![\w./:#])|(?<=\d[./]\d\d[./]))(?:1[5-9]|20)\d\d(?![\w:/]|\.\d|-\d{3}\b)")
_ABOUT_A_LICENCE = re.compile(r"licen[cs]e|later version|creative commons|\bGPL|\bCC[ -]BY", re.IGNORECASE)
_OF_THIS_BOOK = re.compile(r"\bthis (?:is|manual|document|book|edition|version|guide|file)\b", re.IGNORECASE)
_DATED = re.compile(r"©|copyright|\(c\)|^c \d|published|updated")


def edition_in(text: str) -> str | None:
    """As a citation gives it: "5.2", or "2nd edition"."""
    if found := _NUMBERED.search(text):
        number = int(found[1] or _ORDINALS.index(found[2].lower()) + 1)
        return f"{number}{'th' if 10 < number < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')} edition"
    return found[1] if (found := _VERSIONED.search(text)) else None


def ordered_edition(title: str) -> str | None:
    """An order may give a version with no word for it."""
    return edition_in(title) or next(iter(_DOTTED.findall(title)), None)


def edition_of(opening: Opening, title: Candidate | None) -> str | None:
    statements = [*_beside_title(title), opening.claims.edition, *opening.claims.subtitles]
    named = set(key_words(title.text)) if title else set()
    for text in statements:
        is_title = bool(named) and named == set(key_words(text)) and not text[:1].isdigit()
        if (found := _VERSIONED.search(text)) and len(set(key_words(text[: found.start()])) - named) > 3:
            continue  # A sentence that mentions some version.
        if edition := edition_in(text) or (is_title and (found := _DOTTED.search(text)) and found[0]):
            return edition
    for line in (line for page in opening.pages[:4] for line in page[:12]):
        if not (edition := edition_in(line.text)) or _ABOUT_A_LICENCE.search(line.text):
            continue
        starts_with_it = _NUMBERED.match(line.text) or _VERSIONED.match(line.text)
        names_the_book = _OF_THIS_BOOK.search(line.text) or (named and named <= set(key_words(line.text)))
        if (starts_with_it and len(line.text) < 50) or (names_the_book and _VERSIONED.search(line.text)):
            return edition
    return opening.claims.edition[:24] or None


def year_of(opening: Opening, title: Candidate | None) -> str | None:
    """The year beside the title, or else the latest of the copyright. A PDF's own dates are only its making's."""
    notices = (line.text for page in opening.pages for line in page if _DATED.search(line.text.lower()))
    details = (text for page in (title.witnesses if title else ()) for text in page.details)
    return (
        _latest(filterfalse(_ABOUT_A_LICENCE.search, details))
        or _latest(_beside_title(title))
        or _latest(islice(notices, 12))
        or _latest([opening.claims.date[:4]])
    )


def _beside_title(title: Candidate | None) -> Iterator[str]:
    for witness in title.witnesses if title else ():
        texts = [*(saying.text for saying in witness.sayings[:5]), *witness.details]
        yield from (text for text in texts if len(text) < 120 and not _ABOUT_A_LICENCE.search(text))


def _latest(texts: Iterable[str]) -> str | None:
    return max((year for text in texts for year in _YEAR.findall(text)), default=None)
