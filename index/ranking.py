"""Ranking for books: BM25, then what a page's book, heading, neighbours and wording add."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bookwheel.index import synonyms
from bookwheel.index.closeness import Closeness
from bookwheel.index.packed.batch import Array
from bookwheel.index.query import Query
from bookwheel.index.snapshot import Matches, Snapshot

_CANDIDATES = 25
_CLAUSE_WORDS, _SNIPPET_WORDS, _PASSAGE_WORDS = 5, 28, 100

# Shares of a term's weight. docs/figures.md says how they were chosen.
_HEADING = 0.35
_TITLE = 1.5
_IMPLIED = 1.5
_NAME = 0.7
_NEIGHBOUR = 0.07
_PASSAGE = 0.5
_CLAUSE = 0.08
_WITHIN_BOOK = 0.65
_RARITY_POWER = 0.8
_TRUSTED = 1.02

Titles = Mapping[bytes, Collection[int]]
"""For each term, the owners that have it in their title."""


class Ranked(NamedTuple):
    owner: int
    number: int
    doc: int
    position: int
    """The word at which the best passage starts."""


@dataclass(frozen=True)
class Evidence:
    """What the index knows of a query's terms."""

    query: Query
    snapshot: Snapshot
    text: Matches
    heading: Matches
    idf: Array
    spread: Array
    """For each owner and term, how many of the owner's pages hold the term."""
    in_title: Array
    """For each owner and term, whether the title does."""

    @classmethod
    def gather(cls, snapshot: Snapshot, query: Query, titles: Titles) -> "Evidence":
        text, shape = snapshot.text(query.terms), (len(snapshot.owners), len(query.terms))
        spread = np.bincount(snapshot.groups[text.docs] * shape[1] + text.terms, minlength=shape[0] * shape[1])
        in_title = np.zeros(shape, bool)
        for place, term in enumerate(query.terms.tolist()):
            if term in titles:
                in_title[snapshot.groups_of(titles[term]), place] = True
        idf = snapshot.idf(text.frequencies)
        return cls(query, snapshot, text, snapshot.heading(query.terms), idf, spread.reshape(shape), in_title)

    @property
    def absent(self) -> list[str]:
        """The typed words that no page holds."""
        return [word for word, found in zip(self.query.typed, self.text.frequencies, strict=False) if not found]


def rank(
    evidence: Evidence, limit: int, within: Collection[int] | None = None, trusted: Collection[int] = ()
) -> list[Ranked]:
    """The best pages, from the owners in `within` if that is given."""
    snapshot, query = evidence.snapshot, evidence.query
    if not len(evidence.text.docs) and not len(evidence.heading.docs):
        return []
    weights = _weights(evidence)
    scores = _scores(evidence, weights)
    factors, phrase_at = _factors(snapshot, query, within, trusted)
    docs = best(scores * factors, max(_CANDIDATES, limit))

    near = Closeness(snapshot, query.terms, docs)
    sighted_weights = weights[snapshot.groups[docs[near.rows]]].T
    clause, snippet, passage = (
        (sighted_weights * near.held(width)).sum(axis=0) for width in (_CLAUSE_WORDS, _SNIPPET_WORDS, _PASSAGE_WORDS)
    )
    final = (scores[docs] + _PASSAGE * near.best(passage) + _CLAUSE * near.best(clause)) * factors[docs]
    rows = np.argsort(-final, kind="stable")[:limit]
    positions = near.position_of_best(snippet + clause / 2)
    return [
        Ranked(snapshot.owners[snapshot.groups[doc]], int(snapshot.numbers[doc]), doc, phrase_at.get(doc, position))
        for doc, position in zip(docs[rows].tolist(), positions[rows].tolist(), strict=True)
    ]


def fullest(evidence: Evidence, owner: int) -> list[int]:
    """The numbers of an owner's pages that have as many of the typed words as any, and every phrase."""
    snapshot, text = evidence.snapshot, evidence.text
    counts = np.bincount(text.docs[text.terms < len(evidence.query.typed)], minlength=len(snapshot.live))
    counts = counts * _factors(snapshot, evidence.query, {owner}, ())[0].astype(bool)
    return sorted(snapshot.numbers[(counts == counts.max(initial=1))].tolist())


def fuse(rankings: list[list[Ranked]]) -> list[tuple[Ranked, int]]:
    """Several wordings' results as one list, by reciprocal rank. Each comes with the wording that ranked it best."""
    votes: dict[tuple[int, int], list[tuple[int, int, Ranked]]] = {}
    for wording, ranking in enumerate(rankings):
        for place, ranked in enumerate(ranking):
            votes.setdefault((ranked.owner, ranked.number), []).append((place, wording, ranked))
    in_order = sorted(votes.values(), key=lambda cast: -sum(1 / (5 + place) for place, _, _ in cast))
    return [(ranked, wording) for _, wording, ranked in map(min, in_order)]


def best(scores: Array, most: int) -> Array:
    """The documents with the highest scores above zero, in their own order."""
    docs = np.flatnonzero(scores > 0)
    return docs if len(docs) <= most else np.sort(docs[np.argpartition(scores[docs], -most)[-most:]])


def _weights(evidence: Evidence) -> Array:
    """For each book and term. "Erlang" is rare in the library, but tells no page of the Erlang manual from another."""
    snapshot, spread = evidence.snapshot, evidence.spread
    # Twenty imagined pages of average wording keep a short book's counts from saying too much.
    expected = 20 * evidence.text.frequencies / snapshot.size
    within_book = np.log1p((snapshot.group_sizes[:, None] - spread + 20.5) / (spread + expected + 0.5))
    rarity = (1 - _WITHIN_BOOK) * evidence.idf + _WITHIN_BOOK * np.minimum(within_book, evidence.idf)
    return np.asarray(rarity**_RARITY_POWER * evidence.query.weights)


def _scores(evidence: Evidence, weights: Array) -> Array:
    snapshot, query, size = evidence.snapshot, evidence.query, len(evidence.snapshot.live)
    # What a book is about goes without saying on each of its pages, which all get this much of a term's credit.
    implied = _IMPLIED * np.sqrt(evidence.spread / (snapshot.group_sizes[:, None] + 10))
    text, heading = synonyms.widened(snapshot, query.terms, evidence.text), evidence.heading
    cells = snapshot.groups[text.docs] * len(query.terms) + text.terms
    own: Array = np.bincount(
        text.docs, np.maximum(text.strengths - implied.take(cells), 0.01) * weights.take(cells), size
    )
    in_heading = heading.strengths * weights[snapshot.groups[heading.docs], heading.terms]
    own = own + _HEADING * np.bincount(heading.docs, in_heading, size)

    for name in query.names:
        docs = list(snapshot.phrase(name))
        own[docs] += _NAME * snapshot.idf(np.array(len(docs))) ** _RARITY_POWER

    subjects = (implied * (weights + evidence.idf**_RARITY_POWER * query.weights)).sum(axis=1)
    subjects += _TITLE * evidence.in_title @ np.log((len(weights) + 1) / (evidence.in_title.sum(axis=0) + 1))
    scores = own + subjects[snapshot.groups]
    scores[1:] += _NEIGHBOUR * own[:-1] * snapshot.follows
    scores[:-1] += _NEIGHBOUR * own[1:] * snapshot.follows

    # Near words, neighbours and subjects only order the pages that have a word of the query.
    has_a_word = np.zeros(size, bool)
    has_a_word[evidence.text.docs] = has_a_word[heading.docs] = True
    return np.asarray(scores * has_a_word)


def _factors(
    snapshot: Snapshot, query: Query, within: Collection[int] | None, trusted: Collection[int]
) -> tuple[Array, dict[int, int]]:
    """What to multiply each page's score by, which is zero for one that is ruled out, and where its phrase starts."""
    by_owner = np.full(len(snapshot.owners), float(within is None))
    if within:
        by_owner[snapshot.groups_of(within)] = 1.0
    if trusted:
        by_owner[snapshot.groups_of(trusted)] *= _TRUSTED
    factors = snapshot.priors * by_owner[snapshot.groups]
    if not query.phrases:
        return factors, {}
    first, *others = map(snapshot.phrase, dict.fromkeys(query.phrases))
    phrase_at = {doc: position for doc, position in first.items() if all(doc in other for other in others)}
    return factors * np.bincount(np.array(list(phrase_at), np.intp), minlength=len(factors)), phrase_at
