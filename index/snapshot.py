"""One commit of an index: Whoosh's searcher, and the arrays behind it with documents numbered as it numbers them."""

import mmap
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from whoosh.reading import EmptyReader, MultiReader
from whoosh.searching import Searcher

from bookwheel.index import schema
from bookwheel.index.packed.batch import Array, starts_of
from bookwheel.index.packed.codec import contents_of
from bookwheel.index.packed.inverted import InvertedField

K1, B = 1.2, 0.75
_LARGE_BYTES = 128 << 20


class Postings(NamedTuple):
    """The live postings of some terms in one field: term number `terms[i]` stands `counts[i]` times in `docs[i]`."""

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


class Occurrences(NamedTuple):
    """Term number `terms[i]` stands at `positions[i]` in the `rows[i]`th document asked about. In reading order."""

    terms: Array
    rows: Array
    positions: Array


class Snapshot:
    """A *group* is the documents of one revision. Groups are numbered from 0, so that they can index arrays."""

    def __init__(self, readers: Sequence[Any]) -> None:
        self.searcher = Searcher(MultiReader(list(readers)) if readers else EmptyReader(schema.DOCUMENTS))
        self._readers = readers
        self._segments = [contents_of(reader) for reader in readers]
        self._bases = starts_of(np.array([segment.size for segment in self._segments]))
        self._norms: dict[str, Array] = {}
        self.live = _joined([live_documents(reader) for reader in readers], bool)
        self.size = int(self.live.sum())
        self.numbers = self._column(schema.NUMBER, np.int64)
        self.priors = self._column(schema.PRIOR, np.float32)
        revisions, self.groups = np.unique(self._column(schema.REVISION, np.int64), return_inverse=True)
        self.revisions: list[int] = revisions.tolist()
        self.group_sizes = np.bincount(self.groups[self.live], minlength=len(revisions))
        self.group_of = {revision: group for group, revision in enumerate(self.revisions) if self.group_sizes[group]}

    @cached_property
    def follows(self) -> Array:
        """For each document but the first, whether it is the next page of the one before."""
        return np.asarray((np.diff(self.groups) == 0) & (np.diff(self.numbers) == 1))

    def around(self, revision: int) -> "Snapshot":
        """Only the segments that have this revision, for a look at one book that needs no word's rarity to be exact."""
        pairs = zip(self._readers, self._segments, strict=True)
        return Snapshot([reader for reader, segment in pairs if revision in segment.columns[schema.REVISION]])

    def release_memory(self) -> None:
        """Leave a large index's pages to the system's cache. A server would otherwise come to hold much of it."""
        mappings = [segment.mapping for segment in self._segments if segment.mapping]
        if sum(map(len, mappings)) > _LARGE_BYTES and hasattr(mmap, "MADV_DONTNEED"):
            for mapping in mappings:
                mapping.madvise(mmap.MADV_DONTNEED)

    def groups_of(self, revisions: Iterable[int]) -> list[int]:
        return [self.group_of[revision] for revision in revisions if revision in self.group_of]

    def documents(self, places: Iterable[tuple[int, int]]) -> list[int | None]:
        """The live document with each revision and number, if there is one."""
        return [self._document(self.group_of.get(revision, -1), number) for revision, number in places]

    def idf(self, frequencies: Array | int) -> Array:
        return np.asarray(np.log1p((self.size - frequencies + 0.5) / (frequencies + 0.5)))

    def postings(self, field: str, terms: Array) -> Postings:
        runs = [
            (term, base, segment.fields[field], span)
            for segment, base in zip(self._segments, self._bases.tolist(), strict=False)
            for term, span in enumerate(segment.fields[field].posting_spans(terms))
            if span.start < span.stop
        ]
        columns = np.array([(term, base, span.stop - span.start) for term, base, _, span in runs], np.intp)
        terms_of_runs, bases, sizes = columns.reshape(-1, 3).T
        which = terms_of_runs.repeat(sizes)
        docs = _joined([inverted.docs[span] for _, _, inverted, span in runs], np.intp) + bases.repeat(sizes)
        counts = _joined([inverted.counts[span] for _, _, inverted, span in runs], np.float32)
        if self.size < len(self.live):
            is_live = self.live[docs]
            which, docs, counts = which[is_live], docs[is_live], counts[is_live]
        return Postings(which, docs, counts, np.bincount(which, minlength=len(terms)), self._norms_of(field))

    def bm25(self, postings: Postings) -> Array:
        """Each document's plain BM25 score."""
        scores = postings.strengths * self.idf(postings.frequencies)[postings.terms]
        return np.bincount(postings.docs, scores, len(self.live))

    def occurrences(self, field: str, terms: Array, docs: Array) -> Occurrences:
        """`docs` must be in order."""
        found = []
        for inverted, base, part in self._by_segment(field, docs) if len(terms) else ():
            which, rows, positions = inverted.occurrences(terms, docs[part] - base)
            found.append((which, rows + part.start, positions))
        which, rows, positions = (_joined([each[column] for each in found], np.int64) for column in range(3))
        order = ((rows << 32) + positions).argsort()
        return Occurrences(which[order], rows[order], positions[order])

    def phrase(self, field: str, words: Array) -> tuple[Array, Array]:
        """Each time that these words stand in a row: the live document, and the position of the first. In order."""
        found = [segment.fields[field].phrase(words) for segment in self._segments]
        docs = _joined([docs + base for (docs, _), base in zip(found, self._bases, strict=False)], np.intp)
        is_live = self.live[docs]
        return docs[is_live], _joined([positions for _, positions in found], np.intp)[is_live]

    def count_after(self, field: str, terms: Array, docs: Array, positions: Array) -> int:
        """How many of these positions come straight after one of the terms. `docs` must be in order."""
        parts = self._by_segment(field, docs)
        return sum(inverted.count_after(terms, docs[part] - base, positions[part]) for inverted, base, part in parts)

    def lengths(self, field: str) -> Array:
        """How many tokens each document has."""
        return _joined([segment.fields[field].lengths for segment in self._segments], np.float32)

    def _by_segment(self, field: str, docs: Array) -> Iterator[tuple[InvertedField, int, slice]]:
        """For each segment that has some of `docs`: its field, its first document, and which of `docs` they are."""
        cuts = docs.searchsorted(self._bases).tolist()
        for segment, base, first, end in zip(self._segments, self._bases.tolist(), cuts, cuts[1:], strict=False):
            if first < end:
                yield segment.fields[field], base, slice(first, end)

    def _document(self, group: int, number: int) -> int | None:
        docs = np.flatnonzero(self.numbers == number)
        return next(iter(docs[(self.groups[docs] == group) & self.live[docs]].tolist()), None)

    def _column(self, name: str, kind: type) -> Array:
        return _joined([segment.columns[name] for segment in self._segments], kind)

    def _norms_of(self, field: str) -> Array:
        if field not in self._norms:
            lengths = self.lengths(field)
            average = lengths[self.live].sum() / max(self.size, 1) or 1.0
            self._norms[field] = np.asarray(K1 * (1 - B + B * lengths / average), np.float32)
        return self._norms[field]


def live_documents(reader: Any) -> Array:
    """For each document of one of Whoosh's segment readers, whether it has not been deleted."""
    mask = np.ones(reader.doc_count_all(), bool)
    mask[list(reader.segment().deleted_docs())] = False
    return mask


def _joined(arrays: Sequence[Array], kind: type) -> Array:
    return np.concatenate(arrays, dtype=kind) if arrays else np.zeros(0, kind)
