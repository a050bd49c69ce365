"""Some documents' postings as flat arrays: what a worker sends, and what a segment file holds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bookwheel.index.words import KEY_BYTES

Array = NDArray[Any]
KEY = np.dtype(f"S{KEY_BYTES}")
_DOC_BITS, _COUNT_BITS = 20, 16


class Postings(NamedTuple):
    """Term `terms[t]` stands `counts[i]` times in `docs[i]`, for i from `starts[t]` up to `starts[t + 1]`."""

    terms: Array
    starts: Array
    docs: Array
    counts: Array
    lengths: Array

    def spans(self, wanted: Array) -> list[slice]:
        """Where each wanted term's postings lie; an empty slice for a term that is absent."""
        places = look_up(self.terms, wanted)
        ends = self.starts[places + 1]
        return list(map(slice, np.minimum(self.starts[places], ends).tolist(), ends.tolist()))


class Wording(NamedTuple):
    """Each document's words in order, for phrases and closeness: `words[stream[starts[d] : starts[d + 1]]]`."""

    words: Array
    terms: Array
    stream: Array
    starts: Array


class Documents(NamedTuple):
    """For each document: the revision that it came from, its number there, and a factor for its score."""

    owners: Array
    numbers: Array
    priors: Array


class Batch(NamedTuple):
    documents: Documents
    text: Postings
    heading: Postings
    wording: Wording

    def owned_by(self, owner: int) -> "Batch":
        return self._replace(documents=self.documents._replace(owners=np.full_like(self.documents.owners, owner)))


def look_up(vocabulary: Array, wanted: Array) -> Array:
    """Each wanted key's place in a sorted vocabulary, or -1."""
    if not len(vocabulary):
        return np.full(len(wanted), -1)
    places = vocabulary.searchsorted(wanted)
    places[vocabulary.take(places, mode="clip") != wanted] = -1
    return places


def starts_of(sizes: Array) -> Array:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def pack(vocabulary: Array, terms: Array, docs: Array, counts: Array, documents: int) -> Postings:
    """Postings from distinct (term, doc) pairs in any order. One sort of plain integers orders all three."""
    rows = terms.astype(np.int64) << (_DOC_BITS + _COUNT_BITS)
    rows |= docs.astype(np.int64) << _COUNT_BITS
    rows |= np.minimum(counts, 2**_COUNT_BITS - 1)
    rows.sort()
    return Postings(
        terms=vocabulary,
        starts=starts_of(np.bincount(terms, minlength=len(vocabulary))),
        docs=((rows >> _COUNT_BITS) & (2**_DOC_BITS - 1)).astype(np.uint32),
        counts=rows.astype(np.uint16),
        lengths=np.bincount(docs, counts, documents).astype(np.uint32),
    )


def merge(batches: Sequence[Batch], kept: Sequence[Array]) -> Batch:
    """One batch, with sorted vocabularies, of the documents that each mask in `kept` marks."""
    documents = [[column[mask] for column in batch.documents] for batch, mask in zip(batches, kept, strict=True)]
    text, new_terms = _merge_postings([batch.text for batch in batches], kept)
    return Batch(
        Documents(*map(np.concatenate, zip(*documents, strict=True))),
        text,
        _merge_postings([batch.heading for batch in batches], kept)[0],
        _merge_wordings([batch.wording for batch in batches], kept, new_terms),
    )


def _unite(vocabularies: Sequence[Array]) -> tuple[Array, list[Array]]:
    """The sorted union, and for each vocabulary its keys' places there."""
    union, places = np.unique(np.concatenate(vocabularies), return_inverse=True)
    return union, np.split(places.astype(np.uint32), np.cumsum([len(each) for each in vocabularies])[:-1])


def _merge_postings(fields: Sequence[Postings], kept: Sequence[Array]) -> tuple[Postings, list[Array]]:
    vocabulary, new_terms = _unite([field.terms for field in fields])
    columns, documents = [], 0
    for field, mask, places in zip(fields, kept, new_terms, strict=True):
        new_docs = (np.cumsum(mask) + (documents - 1)).astype(np.uint32)
        is_live = slice(None) if mask.all() else mask[field.docs]
        terms = np.repeat(places, np.diff(field.starts))
        columns.append((terms[is_live], new_docs[field.docs[is_live]], field.counts[is_live]))
        documents += int(mask.sum())
    terms, docs, counts = map(np.concatenate, zip(*columns, strict=True))
    return pack(vocabulary, terms, docs, counts, documents), new_terms


def _merge_wordings(wordings: Sequence[Wording], kept: Sequence[Array], new_terms: Sequence[Array]) -> Wording:
    words, new_words = _unite([wording.words for wording in wordings])
    terms = np.zeros(len(words), np.uint32)
    streams, sizes = [], []
    for wording, mask, word_places, term_places in zip(wordings, kept, new_words, new_terms, strict=True):
        terms[word_places] = term_places[wording.terms]
        size = np.diff(wording.starts)
        streams.append(word_places[wording.stream if mask.all() else wording.stream[np.repeat(mask, size)]])
        sizes.append(size[mask])
    return Wording(words, terms, np.concatenate(streams), starts_of(np.concatenate(sizes)))
