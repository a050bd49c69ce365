"""Does the library, or the marketplace, cover a topic? Unlike a search, this must be able to say no."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from bookwheel.index.closeness import Closeness
from bookwheel.index.packed.batch import Array, look_up
from bookwheel.index.query import Query
from bookwheel.index.ranking import Evidence, Ranked, best, rank
from bookwheel.index.snapshot import Matches, Snapshot

_PAGES_EXAMINED = 60
_PHRASE_WORDS, _PASSAGE_WORDS = 4, 40
_IN_BOOK, _ON_PAGE, _IN_PASSAGE, _IN_PHRASE = 0.35, 0.55, 0.65, 0.75
_STRONG, _WEAK = 0.85, 0.7
_NAMED, _SECOND_PAGE = 0.15, 0.35
_LONG_BOOK = 20
_LISTING_SHARE = 0.4


class Scent(StrEnum):
    STRONG = "strong"
    WEAK = "weak"
    NONE = "none"


@dataclass(frozen=True)
class Trail:
    """One book that has something on the topic."""

    owner: int
    scent: Scent
    pages: list[Ranked]
    """The best first."""
    cover: float


def trails(evidence: Evidence, trusted: Collection[int] = ()) -> list[Trail]:
    """The books that cover the topic, the best first."""
    snapshot, typed = evidence.snapshot, len(evidence.query.typed)
    ranked = rank(evidence, _PAGES_EXAMINED, trusted=trusted)
    docs = np.sort([page.doc for page in ranked if snapshot.priors[page.doc] == 1]).astype(np.intp)
    if not len(docs):
        return []
    weights = evidence.idf[:typed] / evidence.idf[:typed].sum()
    cover = dict(zip(docs.tolist(), _cover(evidence, docs, weights).tolist(), strict=True))
    by_owner: dict[int, list[tuple[float, Ranked]]] = {}
    for page in ranked:
        if page.doc in cover:
            by_owner.setdefault(page.owner, []).append((cover[page.doc], page))
    found = [
        _trail(owner, pages, int(snapshot.group_sizes[snapshot.group_of[owner]])) for owner, pages in by_owner.items()
    ]
    return sorted(
        (trail for trail in found if trail.scent != Scent.NONE),
        key=lambda trail: (trail.scent != Scent.STRONG, -round(trail.cover, 1)),
    )


def matching_listings(snapshot: Snapshot, query: Query, most: int) -> list[tuple[int, float]]:
    """The numbers of the listings that have enough of the topic's words, each with the share that it has."""
    text, typed = snapshot.text(query.terms), len(query.typed)
    if not len(text.docs):
        return []
    # A listing is a few lines, so even a good one lacks most words. Those that all lack count for little.
    weights = np.where(text.frequencies, np.sqrt(snapshot.idf(text.frequencies) + 1), 1) * (
        np.arange(len(query.terms)) < typed
    )
    size = len(snapshot.live)
    shares = np.bincount(text.docs, weights[text.terms], size) / weights.sum()
    is_enough = (shares >= _LISTING_SHARE) & (np.bincount(text.docs, minlength=size) >= min(2, typed))
    scores = (snapshot.bm25(text) + snapshot.bm25(snapshot.heading(query.terms))) * shares * is_enough * snapshot.priors
    docs = best(scores, most)
    docs = docs[np.argsort(-scores[docs], kind="stable")]
    return list(zip(snapshot.numbers[docs].tolist(), shares[docs].tolist(), strict=True))


def _trail(owner: int, pages: list[tuple[float, Ranked]], length: int) -> Trail:
    """`pages` come with their cover, in the order of a search. In a long book, one page alone may be chance."""
    first, second, *_ = [*sorted((cover for cover, _ in pages), reverse=True), _ON_PAGE]
    cover = first if length < _LONG_BOOK else first - _SECOND_PAGE * (first - second)
    scent = Scent.STRONG if cover >= _STRONG else Scent.WEAK if cover >= _WEAK else Scent.NONE
    return Trail(owner, scent, [page for share, page in pages if share >= first - 0.15], cover)


def _cover(evidence: Evidence, docs: Array, weights: Array) -> Array:
    """For each page, the share of the topic that it has, with a little more for what its heading or title names.

    A large book has most words somewhere, so a word counts in full only beside its neighbour in the topic,
    in a heading, or as the book's own subject.
    """
    snapshot, typed = evidence.snapshot, len(weights)
    groups = snapshot.groups[docs]
    near = Closeness(snapshot, evidence.query.terms[:typed], docs)
    credit = _IN_BOOK * np.minimum(evidence.spread[groups, :typed] / 3, 1)

    def raise_to(value: float, rows: Array, terms: Array) -> None:
        credit[rows, terms] = np.maximum(credit[rows, terms], value)

    raise_to(_ON_PAGE, *_places(evidence.text, docs, typed))
    if typed == 1:
        raise_to(1, *_places(evidence.text, docs, typed, least=3))
    in_passage, in_phrase = near.held(_PASSAGE_WORDS), near.held(_PHRASE_WORDS)
    starts_with = near.terms == np.arange(typed)[:, None]
    for value, are_paired in (
        (_IN_PASSAGE, in_passage[:-1] & in_passage[1:]),
        (_IN_PHRASE, in_phrase[:-1] & in_phrase[1:]),
        (1, starts_with[:-1] & near.held(2)[1:]),
    ):
        firsts, sightings = np.nonzero(are_paired)
        raise_to(value, near.rows[sightings], firsts)
        raise_to(value, near.rows[sightings], firsts + 1)
    is_named = evidence.in_title[groups, :typed]
    is_named[_places(evidence.heading, docs, typed)] = True
    credit[is_named] = 1
    spread, sizes = evidence.spread[groups, :typed], snapshot.group_sizes[groups, None]
    is_its_own = (spread > 0.15 * sizes) & (spread > 0.25 * evidence.text.frequencies[:typed])
    is_likeliest = np.arange(typed) == (spread * is_its_own).argmax(axis=1)[:, None]
    is_subject = evidence.in_title[groups, :typed] | (is_its_own & is_likeliest)
    credit[is_subject] = 1
    return np.asarray((credit + _NAMED * is_named) @ weights)


def _places(matches: Matches, docs: Array, typed: int, least: int = 1) -> tuple[Array, Array]:
    """The row in `docs` and the term of each match of a typed word."""
    rows = look_up(docs, matches.docs)
    is_wanted = (rows >= 0) & (matches.terms < typed) & (matches.counts >= least)
    return rows[is_wanted], matches.terms[is_wanted]
