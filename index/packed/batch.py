"""Documents on their way into a segment: what a worker sends, and what a merge joins."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bookwheel.index.schema import NUMBER, REVISION, TEXT
from bookwheel.index.words import KEY_BYTES

Array = NDArray[Any]
KEY = np.dtype(f"S{KEY_BYTES}")


class Tokens(NamedTuple):
    """One field's tokens in any order: `vocabulary[terms[i]]` stands at `positions[i]` in document `docs[i]`."""

    vocabulary: Array
    terms: Array
    docs: Array
    positions: Array

    @classmethod
    def of(cls, tokens: Iterable[tuple[bytes, int, int]]) -> "Tokens":
        """From each token's key, document and position."""
        keys, docs, positions = tuple(zip(*tokens, strict=True)) or ((), (), ())
        vocabulary, terms = np.unique(np.array(keys, KEY), return_inverse=True)
        return cls(vocabulary, terms, np.array(docs, np.uint32), np.array(positions, np.uint32))


class Batch(NamedTuple):
    fields: dict[str, Tokens]
    columns: dict[str, Array]
    """One number for each document."""

    @property
    def size(self) -> int:
        return len(self.columns[NUMBER])

    @property
    def words(self) -> int:
        return len(self.fields[TEXT].terms)

    def of_revision(self, revision: int) -> "Batch":
        """A worker reads a book before the records have given its text a revision."""
        tokens = Tokens.of((b"%d" % revision, doc, 0) for doc in range(self.size))
        return Batch(self.fields | {REVISION: tokens}, self.columns | {REVISION: np.full(self.size, revision)})

    def only(self, is_kept: Array) -> "Batch":
        """The documents that a mask marks, numbered anew."""
        new_docs, fields = compact(np.maximum(np.cumsum(is_kept) - 1, 0)), {}
        for name, (vocabulary, terms, docs, positions) in self.fields.items():
            stays = is_kept[docs]
            used, new_terms = renumber(terms[stays])
            fields[name] = Tokens(vocabulary[used], new_terms, new_docs[docs[stays]], positions[stays])
        return Batch(fields, {name: column[is_kept] for name, column in self.columns.items()})


def joined_tokens(batches: Sequence[Batch], field: str) -> Tokens:
    """One field of these batches end to end, with its vocabulary sorted."""
    parts = [batch.fields.get(field) or Tokens.of(()) for batch in batches]
    vocabulary, places = np.unique(np.concatenate([part.vocabulary for part in parts]), return_inverse=True)
    new_terms = np.split(compact(places), np.cumsum([len(part.vocabulary) for part in parts])[:-1])
    bases = starts_of(np.array([batch.size for batch in batches])).astype(np.uint32)
    return Tokens(
        vocabulary,
        np.concatenate([new[part.terms] for new, part in zip(new_terms, parts, strict=True)]),
        np.concatenate([part.docs + base for base, part in zip(bases, parts, strict=False)]),
        np.concatenate([part.positions for part in parts]),
    )


def look_up(ordered: Array, wanted: Array) -> Array:
    """Each wanted value's place in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    # Given a wider type, NumPy would convert the whole of `ordered` for each search.
    places: Array = ordered.searchsorted(wanted.astype(ordered.dtype, copy=False))
    places[ordered.take(places, mode="clip") != wanted] = -1
    return places


def starts_of(sizes: Array) -> Array:
    """Where runs of these sizes start when laid end to end, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(dtype=np.int64, out=starts[1:])
    return starts


def compact(numbers: Array) -> Array:
    """Whole numbers from zero up, in the smallest type that holds them."""
    largest = int(numbers.max(initial=0))
    return numbers.astype(np.min_scalar_type(largest) if largest < 2**32 else np.int64, copy=False)


def renumber(numbers: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, for small numbers and without a sort."""
    is_used = np.bincount(numbers) > 0
    return np.flatnonzero(is_used), compact(np.maximum(np.cumsum(is_used) - 1, 0))[numbers]
