"""A segment's contents: for each field, every term's documents and positions as flat arrays."""

import mmap
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bookwheel.index.packed.batch import Array, Batch, Tokens, compact, joined_tokens, look_up, starts_of
from bookwheel.index.packed.runs import ranges
from bookwheel.index.packed.vocabulary import Vocabulary


class InvertedField(NamedTuple):
    """Term number `t` stands `counts[i]` times in `docs[i]`, for i from `doc_starts[t]` up to `doc_starts[t + 1]`.

    Those postings' positions lie end to end in `positions`, from `position_starts[t]` on.
    """

    vocabulary: Vocabulary
    doc_starts: Array
    docs: Array
    counts: Array
    position_starts: Array
    positions: Array
    lengths: Array
    """How many tokens each document has."""

    @classmethod
    def of(cls, tokens: Tokens, documents: int) -> "InvertedField":
        """The vocabulary must be sorted. One sort of plain integers then orders terms, documents and positions."""
        position_bits, doc_bits = int(tokens.positions.max(initial=0)).bit_length(), documents.bit_length()
        rows = tokens.terms.astype(np.int64)
        rows <<= doc_bits
        rows |= tokens.docs
        rows <<= position_bits
        rows |= tokens.positions
        rows.sort()
        positions = compact(rows & (1 << position_bits) - 1)
        rows >>= position_bits  # Equal neighbours are now the occurrences of one posting.
        bounds = np.flatnonzero(np.diff(rows, prepend=-1, append=-2))
        postings = rows[bounds[:-1]]
        doc_starts = postings.searchsorted(np.arange(len(tokens.vocabulary) + 1) << doc_bits)
        return cls(
            vocabulary=Vocabulary.of(tokens.vocabulary),
            doc_starts=compact(doc_starts),
            docs=compact(postings & (1 << doc_bits) - 1),
            counts=compact(np.diff(bounds)),
            position_starts=compact(bounds[doc_starts]),
            positions=positions,
            lengths=compact(np.bincount(tokens.docs, minlength=documents)),
        )

    @classmethod
    def of_arrays(cls, arrays: Sequence[Array]) -> "InvertedField":
        return cls(Vocabulary(*arrays[:3]), *arrays[3:])

    def arrays(self) -> list[Array]:
        return [*self.vocabulary, *self[1:]]

    def tokens(self) -> Tokens:
        vocabulary = self.vocabulary.between(0, self.vocabulary.size)
        terms = compact(np.arange(len(vocabulary))).repeat(np.diff(self.position_starts))
        return Tokens(vocabulary, terms, self.docs.repeat(self.counts), self.positions)

    def posting_spans(self, terms: Array) -> list[slice]:
        """Where each term lies in `docs` and `counts`; an empty slice for one that is absent."""
        return self._spans(self.vocabulary.find(terms))

    def occurrences(self, terms: Array, docs: Array) -> tuple[Array, Array, Array]:
        """Each time that one of `terms` stands in one of `docs`: which term, which of the documents, what position."""
        return self._occurrences(self.vocabulary.find(terms), docs)

    def phrase(self, terms: Array) -> tuple[Array, Array]:
        """Each time that these terms stand in a row: the document, and the position of the first. In order."""
        found = self.vocabulary.find(terms)
        docs, *others = sorted((self.docs[span] for span in self._spans(found)), key=len)
        for other in others:
            docs = docs[look_up(other, docs) >= 0]
        if not len(docs):
            return docs, docs
        which, rows, positions = self._occurrences(found, docs)
        # Where the phrase would start, by each occurrence of each of its terms.
        places, edges = (rows << 32) + positions - which, which.searchsorted(range(len(terms) + 1)).tolist()
        starts, *others = (places[first:end] for first, end in pairwise(edges))
        for other in others:
            starts = starts[look_up(other, starts) >= 0]
        return docs[starts >> 32], starts & 0xFFFFFFFF

    def count_after(self, terms: Array, docs: Array, positions: Array) -> int:
        """How many of these positions come straight after one of the terms. They must be in order."""
        _, rows, earlier = self.occurrences(terms, docs)
        return int((look_up((docs << 32) + positions, (docs[rows] << 32) + earlier + 1) >= 0).sum())

    def _spans(self, found: Array) -> list[slice]:
        ends = self.doc_starts[found + 1]
        return list(map(slice, np.minimum(self.doc_starts[found], ends).tolist(), ends.tolist()))

    def _occurrences(self, found: Array, docs: Array) -> tuple[Array, Array, Array]:
        spans, row_of = self._spans(found), np.full(len(self.lengths), -1)
        row_of[docs] = np.arange(len(docs))
        rows = row_of.take(np.concatenate([self.docs[span] for span in spans]))
        counts = np.concatenate([self.counts[span] for span in spans], dtype=np.intp)
        firsts, before = starts_of(np.array([span.stop - span.start for span in spans])), starts_of(counts)
        (wanted,) = (rows >= 0).nonzero()
        which, sizes = firsts.searchsorted(wanted, "right") - 1, counts[wanted]
        starts = before[wanted] + (self.position_starts[found] - before[firsts[:-1]])[which]
        return which.repeat(sizes), rows[wanted].repeat(sizes), self.positions[ranges(starts, sizes)]


class Contents(NamedTuple):
    size: int
    """How many documents there are, with any that were deleted since."""
    fields: dict[str, InvertedField]
    columns: dict[str, Array]
    mapping: mmap.mmap | None = None
    """The file that the arrays lie in, if they do."""

    @classmethod
    def of(cls, size: int, fields: Mapping[str, Tokens], columns: Mapping[str, Array]) -> "Contents":
        """Each vocabulary must be sorted."""
        return cls(size, {name: InvertedField.of(fields[name], size) for name in sorted(fields)}, dict(columns))

    @classmethod
    def merged(cls, batches: Sequence[Batch]) -> "Contents":
        size, names = sum(batch.size for batch in batches), sorted({name for each in batches for name in each.fields})
        fields = {name: InvertedField.of(joined_tokens(batches, name), size) for name in names}
        return cls(
            size, fields, {name: np.concatenate([b.columns[name] for b in batches]) for name in batches[0].columns}
        )

    def batch(self) -> Batch:
        return Batch({name: field.tokens() for name, field in self.fields.items()}, self.columns)
