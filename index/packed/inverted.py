"""A segment's contents: for each field, every term's documents and positions as flat arrays."""

import mmap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bookwheel.index.packed.batch import Array, Batch, Tokens, compact, joined_tokens, look_up, ranges
from bookwheel.index.packed.vocabulary import Vocabulary


class InvertedField(NamedTuple):
    """Term number `t` stands `counts[i]` times in `docs[i]`, for i from `doc_starts[t]` up to `doc_starts[t + 1]`.

    Its occurrences are `places[place_starts[t] : place_starts[t + 1]]`, in order. A place is
    `document * stride + position`, and the stride leaves a gap, so that no phrase runs from one document into the next.
    """

    vocabulary: Vocabulary
    doc_starts: Array
    docs: Array
    counts: Array
    place_starts: Array
    places: Array
    lengths: Array
    """How many tokens each document has."""
    stride: Array
    """One number."""

    @classmethod
    def of(cls, tokens: Tokens, documents: int) -> "InvertedField":
        """The vocabulary must be sorted. One sort of plain integers then orders terms, documents and positions."""
        stride = int(tokens.positions.max(initial=0)) + 2
        room = max(documents, 1) * stride
        rows = tokens.terms.astype(np.int64)
        rows *= documents
        rows += tokens.docs
        rows *= stride
        rows += tokens.positions
        rows.sort()
        place_starts = rows.searchsorted(np.arange(len(tokens.vocabulary) + 1) * room)
        rows -= (np.arange(len(tokens.vocabulary)) * room).repeat(np.diff(place_starts))
        places = rows.astype(np.uint32 if room < 2**32 else np.int64)
        docs = places // stride
        starts_a_posting = np.ones(len(places) + 1, bool)
        starts_a_posting[1:-1] = docs[1:] != docs[:-1]
        starts_a_posting[place_starts] = True
        firsts = np.flatnonzero(starts_a_posting)
        return cls(
            vocabulary=Vocabulary.of(tokens.vocabulary),
            doc_starts=compact(firsts.searchsorted(place_starts)),
            docs=compact(docs[firsts[:-1]]),
            counts=compact(np.diff(firsts)),
            place_starts=compact(place_starts),
            places=places,
            lengths=compact(np.bincount(tokens.docs, minlength=documents)),
            stride=np.array([stride]),
        )

    @classmethod
    def of_arrays(cls, arrays: Sequence[Array]) -> "InvertedField":
        return cls(Vocabulary(*arrays[:3]), *arrays[3:])

    def arrays(self) -> list[Array]:
        return [*self.vocabulary, *self[1:]]

    def tokens(self) -> Tokens:
        docs, positions = np.divmod(self.places, self.stride.item())
        terms = compact(np.arange(self.vocabulary.size)).repeat(np.diff(self.place_starts))
        return Tokens(self.vocabulary.between(0, self.vocabulary.size), terms, compact(docs), compact(positions))

    def posting_spans(self, terms: Array) -> list[slice]:
        """Where each term lies in `docs` and `counts`; an empty slice for one that is absent."""
        return self._spans(self.doc_starts, terms)

    def place_spans(self, terms: Array) -> list[slice]:
        return self._spans(self.place_starts, terms)

    def occurrences(self, terms: Array, docs: Array) -> tuple[Array, Array, Array]:
        """Each time that one of `terms` stands in one of `docs`: which term, which of the documents, what position."""
        stride = self.stride.item()
        edges = (np.array([docs, docs + 1]) * stride).astype(self.places.dtype)
        bounds = np.array([self.places[span].searchsorted(edges) + span.start for span in self.place_spans(terms)])
        sizes = (bounds[:, 1] - bounds[:, 0]).ravel()
        which, rows = np.divmod(np.arange(len(sizes)).repeat(sizes), len(docs))
        return which, rows, self.places[ranges(bounds[:, 0].ravel(), sizes)] % stride

    def phrase(self, terms: Array) -> tuple[Array, Array]:
        """Each time that these terms stand in a row: the document, and the position of the first. In order."""
        by_rarity = sorted(enumerate(self.place_spans(terms)), key=lambda each: each[1].stop - each[1].start)
        (step, span), *others = by_rarity
        starts = self.places[span].astype(np.int64) - step
        for step, span in others:
            if len(starts):
                starts = starts[look_up(self.places[span], starts + step) >= 0]
        return np.divmod(starts, self.stride.item())

    def count_after(self, terms: Array, docs: Array, positions: Array) -> int:
        """How many of these positions come straight after one of the terms."""
        before = docs * self.stride.item() + positions - 1
        return sum(int((look_up(self.places[span], before) >= 0).sum()) for span in self.place_spans(terms))

    def _spans(self, starts: Array, terms: Array) -> list[slice]:
        found = self.vocabulary.find(terms)
        ends = starts[found + 1]
        return list(map(slice, np.minimum(starts[found], ends).tolist(), ends.tolist()))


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
