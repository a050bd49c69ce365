"""What a book calls itself: its best-attested title, and the authors, edition, year and language that go with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bookwheel.ingest.identity.candidates import Candidate, candidates_of
from bookwheel.ingest.identity.credits import credit_of
from bookwheel.ingest.identity.editions import edition_of, year_of
from bookwheel.ingest.identity.language import language_of
from bookwheel.ingest.identity.opening import Opening
from bookwheel.ingest.identity.testimony import witnesses_of
from bookwheel.ingest.identity.titles import letters_of, without_edition
from bookwheel.ingest.identity.witness import Source
from bookwheel.shelves.text import one_line

_LONGEST_TITLE = 200
_LEAST_SCORE = 1.45


@dataclass(frozen=True)
class Identity:
    title: str
    """Empty when nothing gives one."""
    authors: list[str]
    edition: str | None = None
    year: str | None = None
    language: str | None = None

    def __str__(self) -> str:
        return (self.title or "no title") + (f", by {', '.join(self.authors)}" if self.authors else "")


def identify(opening: Opening) -> Identity:
    return identity_of(opening, titles_of(opening))


def identity_of(opening: Opening, titles: Sequence[Candidate]) -> Identity:
    if (claims := opening.claims).is_ours:
        return Identity(claims.title, [], claims.edition or None, None, language_of(opening))
    title = titles[0] if titles else None
    return Identity(
        one_line(_best_spelling(title), _LONGEST_TITLE) if title else "",
        credit_of(opening, title).names,
        edition_of(opening, title),
        year_of(opening, title),
        language_of(opening),
    )


def titles_of(opening: Opening) -> list[Candidate]:
    """Whatever has some claim to be the title, the best first."""
    return [candidate for candidate in candidates_of(witnesses_of(opening)) if candidate.score >= _LEAST_SCORE]


def _best_spelling(title: Candidate) -> str:
    """Display type loses a title's case and sometimes its spaces, which another witness may have kept."""
    letters = letters_of(title.text)
    said = [(witness, without_edition(saying.text)) for witness in title.witnesses for saying in witness.sayings]
    same = [(witness, text) for witness, text in said if letters_of(text) == letters]
    typed = [text for witness, text in same if witness.source is Source.METADATA and " " in text]
    if typed and (not title.text.isascii() or title.witnesses[0].source is Source.COVER):
        return typed[0] if re.sub(r"[\w ]", "", typed[0]) == re.sub(r"[\w ]", "", title.text) else title.text
    in_mixed_case = (text for _, text in same if not text.isupper() and " " in text)
    return next(in_mixed_case, title.text) if title.text.isupper() else title.text
