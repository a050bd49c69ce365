"""Ranking for books: BM25, then what a page's book, heading, neighbours and wording add."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bookwheel.index import schema, synonyms
from bookwheel.index.closeness import Closeness
from bookwheel.index.collecting import ArrayCollector, Matches, best
from bookwheel.index.packed.batch import KEY, Array
from bookwheel.index.query import Query, SmallWordPair, WordsInARow
from bookwheel.index.small_words import ARTICLES
from bookwheel.index.snapshot import K1, Snapshot
from bookwheel.index.titles import TitleIndex

_CANDIDATES = 25
_PASSAGE_WORDS = 100
_ARTICLES = np.array(ARTICLES, KEY)

# Shares of a term's weight. They were tuned on model-labelled questions; docs/index.md says what each is for.
_HEADING = 0.35
_TITLE = 1.0
_IMPLIED = 1.5
_NEIGHBOUR = 0.07
_PASSAGE = 0.5
_WITHIN_BOOK = 0.65
_RARITY_POWER = 0.8
_TRUSTED = 1.02


class Ranked(NamedTuple):
    revision: int
    number: int
    doc: int


class PageRanking(ArrayCollector):
    """The best pages for one query, from the revisions in `within` if that is given."""

    def __init__(
        self,
        snapshot: Snapshot,
        titles: TitleIndex,
        query: Query,
        limit: int,
        within: Collection[int] | None = None,
        trusted: Collection[int] = (),
    ) -> None:
        super().__init__(snapshot, query, limit)
        self._titles, self._within, self._trusted = titles, within, trusted
        self.pages = [
            Ranked(snapshot.revisions[snapshot.groups[doc]], int(snapshot.numbers[doc]), doc) for doc in self.search()
        ]

    def fullest(self) -> list[int]:
        """The numbers of all the matching pages that have as many of the typed words as any, in order."""
        text = self.matches.text
        counts = np.bincount(text.docs[text.terms < len(self.query.typed)], minlength=len(self.snapshot.live))
        counts *= self._factors(self.matches) > 0
        return sorted(self.snapshot.numbers[counts == counts.max(initial=1)].tolist())

    @cached_property
    def spread(self) -> Array:
        """For each book and term, how many of the book's pages hold the term."""
        text, books, terms = self.matches.text, len(self.snapshot.revisions), len(self.matches.terms)
        cells = self.snapshot.groups[text.docs] * terms + text.terms
        return np.bincount(cells, minlength=books * terms).reshape(books, terms)

    @cached_property
    def in_title(self) -> Array:
        """For each book and term, whether the book's title holds the term."""
        in_title = np.zeros(self.spread.shape, bool)
        for place, revisions in enumerate(self._titles.naming(self.matches.terms)):
            if revisions:
                in_title[self.snapshot.groups_of(revisions), place] = True
        return in_title

    @cached_property
    def weights(self) -> Array:
        """For each book and term. "Erlang" is rare in the library, but tells no page of its manual from another."""
        snapshot, matches, spread = self.snapshot, self.matches, self.spread
        # Twenty imagined pages of average wording keep a short book's counts from saying too much.
        expected = 20 * matches.text.frequencies / snapshot.size
        within_book = np.log1p((snapshot.group_sizes[:, None] - spread + 20.5) / (spread + expected + 0.5))
        rarity = (1 - _WITHIN_BOOK) * matches.idf + _WITHIN_BOOK * np.minimum(within_book, matches.idf)
        return np.asarray(rarity**_RARITY_POWER * matches.boosts)

    @cached_property
    def phrase_weights(self) -> list[float]:
        return [
            max(phrase.boost, self._use_as_a_name(phrase, docs, positions))
            * self._rarity(int(np.count_nonzero(np.diff(docs))) + 1)
            for phrase, docs, positions in self.matches.phrases
        ]

    @cached_property
    def name_weights(self) -> Array:
        """For each book and name: as its term weighs there, since "bash" hardly asks for the variable BASH."""
        places = {term: place for place, term in enumerate(self.matches.terms.tolist())}
        or_rare = np.append(self.weights, np.full((len(self.weights), 1), self._rarity(1)), axis=1)
        columns = [places.get(schema.term_of_name(name.decode()), -1) for name in self.matches.names.tolist()]
        return np.asarray(or_rare[:, columns] * self.matches.name_boosts)

    def score(self, matches: Matches) -> tuple[Array, Array]:
        scores, factors = self._page_scores(matches), self._factors(matches)
        docs = self.candidates(scores * factors)
        near = Closeness(self.snapshot, matches.terms, docs)
        weights = self.weights[self.snapshot.groups[docs[near.rows]]].T
        in_one_passage = near.best((weights * near.held(_PASSAGE_WORDS)).sum(axis=0))
        return docs, (scores[docs] + _PASSAGE * in_one_passage) * factors[docs]

    def candidates(self, scores: Array) -> Array:
        """The pages that are worth a look at where their words stand."""
        return best(scores, max(_CANDIDATES, self.limit))

    def _page_scores(self, matches: Matches) -> Array:
        snapshot, weights, size = self.snapshot, self.weights, len(self.snapshot.live)
        # What a book is about goes without saying on each of its pages, which all get this much of a term's credit.
        implied = _IMPLIED * np.sqrt(self.spread / (snapshot.group_sizes[:, None] + 10))
        text, heading = synonyms.widened(snapshot, matches.terms, matches.text), matches.heading
        cells = snapshot.groups[text.docs] * len(matches.terms) + text.terms
        in_text = np.maximum(text.strengths - implied.take(cells), 0.01) * weights.take(cells)
        in_heading = heading.strengths * weights[snapshot.groups[heading.docs], heading.terms]
        own = np.bincount(text.docs, in_text, size) + _HEADING * np.bincount(heading.docs, in_heading, size)
        for (_, docs, _), weight in zip(matches.phrases, self.phrase_weights, strict=True):
            counts = np.bincount(docs)
            own[docs] += weight * counts[docs] * (K1 + 1) / (counts[docs] + text.norms[docs])

        subjects = (implied * (weights + matches.idf**_RARITY_POWER * matches.boosts)).sum(axis=1)
        subjects += _TITLE * self.in_title @ np.log((len(weights) + 1) / (self.in_title.sum(axis=0) + 1))
        scores = own + subjects[snapshot.groups] + 1e-6  # An exact query can match a page without a word to score.
        scores[1:] += _NEIGHBOUR * own[:-1] * snapshot.follows
        scores[:-1] += _NEIGHBOUR * own[1:] * snapshot.follows
        if len((defined := matches.definitions).docs):
            np.add.at(scores, defined.docs, self.name_weights[snapshot.groups[defined.docs], defined.terms])
        return np.asarray(scores)

    def _use_as_a_name(self, pair: WordsInARow, docs: Array, positions: Array) -> float:
        """From 0 to 1. Books say "a while loop" and "the this pointer", but never "the with care"."""
        if not (isinstance(pair, SmallWordPair) and pair.could_be_a_name and len(docs)):
            return 0
        return min(2 * self.snapshot.count_after(pair.fieldname, _ARTICLES, docs, positions) / len(docs), 1)

    def _rarity(self, pages: int) -> float:
        return float(self.snapshot.idf(pages) ** _RARITY_POWER)

    def _factors(self, matches: Matches) -> Array:
        """What to multiply each page's score by, which is zero for one that is ruled out."""
        by_book = np.full(len(self.snapshot.revisions), float(self._within is None))
        if self._within:
            by_book[self.snapshot.groups_of(self._within)] = 1.0
        if self._trusted:
            by_book[self.snapshot.groups_of(self._trusted)] *= _TRUSTED
        return np.asarray(self.snapshot.priors * by_book[self.snapshot.groups] * matches.is_match)
