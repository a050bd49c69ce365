"""Ranking for books: BM25, then what the page's heading, its book and the closeness of its words add."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bookwheel.index.packed.batch import Array
from bookwheel.index.query import Query
from bookwheel.index.snapshot import Matches, Sightings, Snapshot

PASSAGE_WORDS = 30
_CLAUSE_WORDS = 5
_CANDIDATES = 40

_HEADING = 0.3
_SUBJECT = 1.0
_PASSAGE = 0.5
_CLAUSE = 0.3
_TRUSTED = 1.02


class Ranked(NamedTuple):
    owner: int
    number: int
    score: float
    position: int
    """The word at which the best passage starts."""
    closeness: float
    """The share of the query, by weight, that this passage holds."""


@dataclass(frozen=True)
class Evidence:
    """What the index knows of a query's terms."""

    query: Query
    snapshot: Snapshot
    text: Matches
    heading: Matches
    weights: Array
    spread: Array
    """For each owner and term, how many of the owner's documents hold the term."""

    @classmethod
    def gather(cls, snapshot: Snapshot, query: Query) -> "Evidence":
        text, shape = snapshot.text(query.terms), (len(snapshot.owners), len(query.terms))
        spread = np.bincount(snapshot.groups[text.docs] * shape[1] + text.terms, minlength=shape[0] * shape[1])
        weights = snapshot.idf(text.frequencies) * query.weights
        return cls(query, snapshot, text, snapshot.heading(query.terms), weights, spread.reshape(shape))

    @property
    def absent(self) -> list[str]:
        """The typed words that no document holds."""
        return [word for word, found in zip(self.query.typed, self.text.frequencies, strict=False) if not found]


def rank(
    evidence: Evidence, limit: int, within: Collection[int] | None = None, trusted: Collection[int] = ()
) -> list[Ranked]:
    """The best documents, from the owners in `within` if that is given."""
    snapshot, query, weights = evidence.snapshot, evidence.query, evidence.weights
    if not len(evidence.text.docs) and not len(evidence.heading.docs):
        return []
    scores = snapshot.bm25(evidence.text, weights) + _HEADING * snapshot.bm25(evidence.heading, weights)
    factors = snapshot.priors * _owner_factors(snapshot, within, trusted)[snapshot.groups] * (scores > 0)
    phrase_at = _phrases(snapshot, query)
    if query.phrases:
        factors *= np.bincount(list(phrase_at), minlength=len(factors))
    scores += _SUBJECT * _subjects(evidence)[snapshot.groups]

    docs = _best(scores * factors, max(_CANDIDATES, limit))
    sightings = snapshot.sightings(query.terms, docs)
    passage, positions = _densest(sightings, weights, PASSAGE_WORDS, len(docs))
    clause, _ = _densest(sightings, weights, _CLAUSE_WORDS, len(docs))
    final = (scores[docs] + _PASSAGE * passage + _CLAUSE * clause) * factors[docs]
    closeness = passage / weights[: len(query.typed)].sum()
    return [
        Ranked(
            owner=snapshot.owners[snapshot.groups[docs[row]]],
            number=int(snapshot.numbers[docs[row]]),
            score=float(final[row]),
            position=phrase_at.get(int(docs[row]), int(positions[row])),
            closeness=float(closeness[row]),
        )
        for row in np.argsort(-final, kind="stable")[:limit].tolist()
    ]


def fuse(rankings: list[list[Ranked]]) -> list[tuple[Ranked, int]]:
    """Several wordings' results as one list, by reciprocal rank. Each comes with the wording that ranked it best."""
    votes: dict[tuple[int, int], list[tuple[int, int, Ranked]]] = {}
    for wording, ranking in enumerate(rankings):
        for place, ranked in enumerate(ranking):
            votes.setdefault((ranked.owner, ranked.number), []).append((place, wording, ranked))
    in_order = sorted(votes.values(), key=lambda cast: -sum(1 / (5 + place) for place, _, _ in cast))
    return [(ranked, wording) for _, wording, ranked in map(min, in_order)]


def _owner_factors(snapshot: Snapshot, within: Collection[int] | None, trusted: Collection[int]) -> Array:
    def groups(owners: Collection[int]) -> list[int]:
        return [snapshot.group_of[owner] for owner in owners if owner in snapshot.group_of]

    factors = np.full(len(snapshot.owners), float(within is None))
    factors[groups(within or ())] = 1.0
    factors[groups(trusted)] *= _TRUSTED
    return factors


def _phrases(snapshot: Snapshot, query: Query) -> dict[int, int]:
    """The documents that hold every phrase, with the position of the first."""
    if not query.phrases:
        return {}
    first, *others = map(snapshot.phrase, query.phrases)
    return {doc: position for doc, position in first.items() if all(doc in other for other in others)}


def _subjects(evidence: Evidence) -> Array:
    """How far each book is about the query. A page of the Erlang manual need not say Erlang."""
    shares = evidence.spread / (evidence.snapshot.group_sizes[:, None] + 10)
    return np.asarray(np.sqrt(shares) @ evidence.weights)


def _best(scores: Array, most: int) -> Array:
    """The documents with the highest scores above zero, in their own order."""
    docs = np.flatnonzero(scores > 0)
    return docs if len(docs) <= most else np.sort(docs[np.argpartition(scores[docs], -most)[-most:]])


def _densest(sightings: Sightings, weights: Array, width: int, documents: int) -> tuple[Array, Array]:
    """For each document, the most weight of distinct terms within `width` words, and where that stretch starts."""
    count = len(sightings.terms)
    places = (sightings.rows << 32) + sightings.positions
    seen = np.zeros((len(weights), count + 1), np.int32)
    seen[sightings.terms, np.arange(1, count + 1)] = 1
    seen = seen.cumsum(axis=1, dtype=np.int32)
    held = weights @ (seen.take(places.searchsorted(places + width), axis=1) > seen[:, :-1])
    best, starts = np.zeros(documents), np.zeros(documents, np.intp)
    np.maximum.at(best, sightings.rows, held)
    winners = np.flatnonzero(held == best[sightings.rows])[::-1]
    starts[sightings.rows[winners]] = sightings.positions[winners]
    return best, starts
