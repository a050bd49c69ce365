"""One commit of an index, read as a whole: documents are numbered through all its segments."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bookwheel.index import words
from bookwheel.index.packed.batch import KEY, Array, Batch, Postings, look_up, starts_of

K1, B = 1.2, 0.75
_PHRASE_BLOCK = 2000


class Matches(NamedTuple):
    """The live postings of some terms in one field: `terms[i]` stands `counts[i]` times in `docs[i]`."""

    terms: Array
    docs: Array
    counts: Array
    frequencies: Array
    """For each term, how many documents hold it."""
    norms: Array
    """For each document, BM25's allowance for its length."""

    @property
    def strengths(self) -> Array:
        """What BM25 multiplies each posting's idf by."""
        return np.asarray(self.counts * (K1 + 1) / (self.counts + self.norms[self.docs]))


class Sightings(NamedTuple):
    """Where some terms stand in some documents: `terms[i]` is word `positions[i]` of the `rows[i]`th document."""

    terms: Array
    rows: Array
    positions: Array


class Snapshot:
    def __init__(self, batches: Sequence[Batch], live: Sequence[Array]) -> None:
        self.batches = batches
        self.live = _joined(live, bool)
        self.size = int(self.live.sum())
        self.numbers = _joined([batch.documents.numbers for batch in batches], np.int64)
        self.priors = _joined([batch.documents.priors for batch in batches], np.float32)
        owners, self.groups = np.unique(
            _joined([batch.documents.owners for batch in batches], np.int64), return_inverse=True
        )
        self.owners: list[int] = owners.tolist()
        self.group_sizes = np.bincount(self.groups[self.live], minlength=len(owners))
        self.group_of = {owner: group for group, owner in enumerate(self.owners) if self.group_sizes[group]}
        self._bases = starts_of(np.array([len(mask) for mask in live]))

    def groups_of(self, owners: Iterable[int]) -> list[int]:
        return [self.group_of[owner] for owner in owners if owner in self.group_of]

    def idf(self, frequencies: Array) -> Array:
        return np.asarray(np.log1p((self.size - frequencies + 0.5) / (frequencies + 0.5)))

    def text(self, terms: Array) -> Matches:
        return self._matches([batch.text for batch in self.batches], terms, self._text_norms)

    def heading(self, terms: Array) -> Matches:
        return self._matches([batch.heading for batch in self.batches], terms, self._heading_norms)

    def bm25(self, matches: Matches) -> Array:
        """Each document's plain BM25 score."""
        return np.bincount(
            matches.docs, matches.strengths * self.idf(matches.frequencies)[matches.terms], len(self.live)
        )

    def sightings(self, terms: Array, docs: Array) -> Sightings:
        """`docs` must be in order."""
        streams, sizes = [], []
        for batch, _base, local in self._by_segment(docs):
            marks = np.zeros(len(batch.text.terms) + 1, np.int8)
            marks[look_up(batch.text.terms, terms)] = np.arange(1, len(terms) + 1)
            stream, size = _stream(batch, local)
            streams.append(marks.take(batch.wording.terms.take(stream)))
            sizes.append(size)
        marked, starts = _joined(streams, np.int8), starts_of(_joined(sizes, np.int64))
        at = np.flatnonzero(marked != 0)
        rows = starts.searchsorted(at, "right") - 1
        return Sightings(marked[at] - 1, rows, at - starts[rows])

    def phrase(self, phrase: Sequence[str]) -> dict[int, int]:
        """The documents that hold these very words in a row, each with the position where they first do."""
        terms = np.unique(np.array([words.key(words.stem(word)) for word in phrase], KEY))
        candidates = np.flatnonzero(np.bincount(self.text(terms).docs) == len(terms))
        found: dict[int, int] = {}
        for block in range(0, len(candidates), _PHRASE_BLOCK):
            for batch, base, local in self._by_segment(candidates[block : block + _PHRASE_BLOCK]):
                wanted = look_up(batch.wording.words, np.array([words.key(word) for word in phrase], KEY))
                stream, sizes = _stream(batch, local)
                at = np.flatnonzero(stream[: max(len(stream) - len(phrase) + 1, 0)] == wanted[0])
                for step, word in enumerate(wanted[1:], 1):
                    at = at[stream[at + step] == word]
                starts = starts_of(sizes)
                rows = starts.searchsorted(at, "right") - 1
                inside = np.flatnonzero(at + len(phrase) <= starts[rows + 1])[::-1]
                docs, positions = base + local[rows[inside]], (at - starts[rows])[inside]
                found.update(zip(docs.tolist(), positions.tolist(), strict=True))
        return found

    def _by_segment(self, docs: Array) -> Iterator[tuple[Batch, int, Array]]:
        cuts = docs.searchsorted(self._bases).tolist()
        for batch, base, first, end in zip(self.batches, self._bases.tolist(), cuts, cuts[1:], strict=False):
            if first < end:
                yield batch, base, docs[first:end] - base

    def _matches(self, fields: Sequence[Postings], terms: Array, norms: Array) -> Matches:
        runs = [(field, span) for field in fields for span in field.spans(terms)]
        sizes = np.array([span.stop - span.start for _, span in runs], np.intp)
        docs = _joined([field.docs[span] for field, span in runs], np.intp)
        docs += self._bases[:-1].repeat(len(terms)).repeat(sizes)
        counts = _joined([field.counts[span] for field, span in runs], np.float32)
        which = (np.arange(len(runs)) % len(terms)).repeat(sizes)
        if self.size < len(self.live):
            is_live = self.live[docs]
            which, docs, counts = which[is_live], docs[is_live], counts[is_live]
        return Matches(which, docs, counts, np.bincount(which, minlength=len(terms)), norms)

    @cached_property
    def follows(self) -> Array:
        """For each document but the first, whether it is the next page of the one before."""
        return np.asarray((np.diff(self.groups) == 0) & (np.diff(self.numbers) == 1))

    @cached_property
    def _text_norms(self) -> Array:
        return self._norms([batch.text for batch in self.batches])

    @cached_property
    def _heading_norms(self) -> Array:
        return self._norms([batch.heading for batch in self.batches])

    def _norms(self, fields: Sequence[Postings]) -> Array:
        lengths = _joined([field.lengths for field in fields], np.float32)
        average = lengths[self.live].sum() / max(self.size, 1) or 1.0
        return np.asarray(K1 * (1 - B + B * lengths / average), np.float32)


def _stream(batch: Batch, docs: Array) -> tuple[Array, Array]:
    """These documents' words end to end, and how many each has."""
    stream, firsts, ends = batch.wording.stream, batch.wording.starts[docs], batch.wording.starts[docs + 1]
    runs = [stream[first:end] for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)]
    return np.concatenate(runs), ends - firsts


def _joined(arrays: Sequence[Array], kind: type) -> Array:
    return np.concatenate(arrays, dtype=kind) if arrays else np.zeros(0, kind)
