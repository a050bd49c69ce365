"""Authors: finding names in a line, and telling whether two spellings are one person."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import OSA

from bookwheel.index.words import words
from bookwheel.ingest.identity.titles import KINDS, PARTICULAR_KINDS

BYLINE = re.compile(r"(?:(?:written|edited) )?by:? |(?:authors?|editors?): ?|von ", re.IGNORECASE)
_NOISE = re.compile(r"[(⟨<\[][^)⟩>\]]*[)⟩>\]]|\S*[@/]\S*|\be\.a\.|\bet al\.?|[∗*†‡]")
_BETWEEN_NAMES = re.compile(r"[,;&•·]|\b(?:and|und|et|with|и)\b")
_TEAMS = frozenset("team group workgroup developers contributors authors project community list committee".split())
_BODIES = frozenset("foundation inc ltd llc gmbh ab corporation consortium society".split())
_PARTICLES = frozenset("the van von der den de del di da la le ter bin al".split())
_NOT_IN_A_NAME = (KINDS | PARTICULAR_KINDS).union(
    """an version edition release revision draft volume chapter part contents abstract copyright rights university
    universite institute department school college laboratory press publishing publications media page home
    library language system systems software program programming notes license series january february september
    october november december unknown administrator admin owner microsoft adobe calibre""".split()
)
_DESCRIBES = re.compile(r"\w{4,}(?:ing|ical|ial|tion|ive|ced)$")
_NO_SURNAME = _TEAMS | _BODIES | _PARTICLES | {"development", "core", "jr", "sr", "others", "and", "phd", "dr"}


def names_in(line: str) -> list[str]:
    """The names that a line starts with, up to the first thing that is not one, such as an affiliation."""
    byline = BYLINE.match(line)
    names: list[str] = []
    for piece in _BETWEEN_NAMES.split(_NOISE.sub("", line[byline.end() if byline else 0 :])):
        if name := " ".join(piece.split()).strip(" ."):
            if not _is_name(name) or (names and _BODIES.intersection(words(name))):
                break
            names.append(name.removeprefix("the "))
    return names


def claimed_names(claims: Iterable[str]) -> list[str]:
    """Metadata's authors without its junk. Names in a script without capitals are taken as they come."""
    names = []
    for claim in claims:
        surname, comma, given = claim.partition(", ")
        turned = f"{given} {surname}" if comma and " " not in surname and "," not in given else claim
        names += names_in(turned) or ([claim] if claim.lower() == claim.upper() and words(claim) else [])
    return names


def _is_name(text: str) -> bool:
    tokens, folded = text.split(), words(text)
    if not text[0].isalpha() or max(map(len, tokens)) < 2 or not folded or _NOT_IN_A_NAME.intersection(folded):
        return False
    if folded[-1] in _TEAMS | _BODIES:
        return 2 <= len(tokens) <= 6
    is_capitalised = all(token[0].isupper() or token in _PARTICLES for token in tokens)
    is_letters = re.fullmatch(r"(?:[^\W\d_]|[ .'’-])+", text) is not None
    return 2 <= len(tokens) <= 4 and is_capitalised and is_letters and not _DESCRIBES.match(folded[0])


def is_person(name: str) -> bool:
    return len(name.split()) > 1 and not (_TEAMS | _BODIES).intersection(words(name))


def is_named(name: str, text_words: Sequence[str]) -> bool:
    """By surname, in either order of names, with a letter's leeway in a long one."""
    if name.lower() == name.upper():
        return "".join(words(name)) in "".join(text_words)
    telling = [word for word in words(_NOISE.sub("", name).partition(",")[0]) if word not in _NO_SURNAME]
    surname = [word for word in telling if len(word) > 1][-1:] or telling[-1:]
    return any(OSA.distance(part, word) <= (len(part) > 5) for part in surname for word in text_words)


def share_a_name(these: Sequence[str], those: Sequence[str]) -> bool:
    """Whether two lists of authors could be one book's. A list with no person on it could be anyone's."""
    if not (any(map(is_person, these)) and any(map(is_person, those))):
        return True
    return any(is_named(name, words(" ".join(those))) for name in these)
