"""Texts to a `Batch`. Python looks at each distinct chunk once; NumPy does the rest."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from bookwheel.index import words
from bookwheel.index.packed.batch import KEY, Array, Batch, Documents, Postings, Wording, pack, starts_of

Thing = TypeVar("Thing")
_MOST_CHUNKS = 300_000


class Entry(NamedTuple):
    """One document to index: a page of a book, or a listing."""

    number: int
    text: str
    heading: str
    prior: float = 1.0


class Counter:
    """Counts the words of one book after another. What it learns from each makes the next quicker."""

    def __init__(self) -> None:
        self._lexicon = _Lexicon()

    def count(self, entries: Sequence[Entry], owner: int = 0) -> Batch:
        # Put back only at the end, so that a failure halfway cannot garble the next book.
        lexicon, self._lexicon = self._lexicon, _Lexicon()
        text, wording = _invert([entry.text for entry in entries], lexicon)
        heading, _ = _invert([entry.heading for entry in entries], lexicon)
        if len(lexicon.chunks) < _MOST_CHUNKS:
            self._lexicon = lexicon
        documents = Documents(
            owners=np.full(len(entries), owner, np.int64),
            numbers=np.array([entry.number for entry in entries], np.int64),
            priors=np.array([entry.prior for entry in entries], np.float32),
        )
        return Batch(documents, text, heading, wording)


class _Numbering(defaultdict[Thing, int]):
    """Numbers things as they are first seen, with no Python call for each."""

    def __init__(self) -> None:
        super().__init__(itertools.count().__next__)
        self._taken = 0

    def of(self, things: Iterable[Thing]) -> list[int]:
        return list(map(self.__getitem__, things))

    def take_new(self) -> list[Thing]:
        new = list(itertools.islice(reversed(self), len(self) - self._taken))
        self._taken = len(self)
        return new[::-1]


class _Lexicon:
    """What each chunk holds: the numbers of its words and of its other spellings, and each word's term."""

    def __init__(self) -> None:
        self.chunks, self._words, self._terms = _Numbering[bytes](), _Numbering[str](), _Numbering[str]()
        self.words_of_chunks, self.word_starts = array("I"), array("i", [0])
        self.others_of_chunks, self.other_starts = array("I"), array("i", [0])
        self.stems = array("I")
        self.word_keys, self.term_keys = np.zeros(0, KEY), np.zeros(0, KEY)

    def learn_new_chunks(self) -> None:
        in_order: list[str] = []
        others: list[str] = []
        words_before, others_before = len(self.words_of_chunks), len(self.others_of_chunks)
        for chunk in self.chunks.take_new():
            if chunk.isdigit() or (chunk.isalpha() and chunk.islower()):  # Half of all chunks are their own word.
                in_order.append(chunk.decode())
            else:
                found, spellings = words.analyse(chunk.decode())
                in_order += found
                others += spellings
            self.word_starts.append(words_before + len(in_order))
            self.other_starts.append(others_before + len(others))
        self.words_of_chunks.fromlist(self._words.of(in_order))
        self.others_of_chunks.fromlist(self._words.of(others))
        new_words = self._words.take_new()
        self.stems.fromlist(self._terms.of(map(words.stem, new_words)))
        self.word_keys = np.append(self.word_keys, _keys(new_words))
        self.term_keys = np.append(self.term_keys, _keys(self._terms.take_new()))


def _invert(texts: Sequence[str], lexicon: _Lexicon) -> tuple[Postings, Wording]:
    found, sizes = array("I"), []
    for text in texts:
        found.fromlist(numbers := lexicon.chunks.of(words.chunks(text)))
        sizes.append(len(numbers))
    lexicon.learn_new_chunks()
    chunks, docs = np.array(found), np.repeat(np.arange(len(texts), dtype=np.uint32), sizes)
    stream, stream_docs = _expand(chunks, docs, lexicon.words_of_chunks, lexicon.word_starts)
    others, other_docs = _expand(chunks, docs, lexicon.others_of_chunks, lexicon.other_starts)

    stems = np.array(lexicon.stems)
    used_terms, places = _renumber(np.concatenate([stems[stream], stems[others]]))
    pairs, counts = np.unique(places * len(texts) + np.concatenate([stream_docs, other_docs]), return_counts=True)
    pair_terms, pair_docs = np.divmod(pairs, max(len(texts), 1))
    postings = pack(lexicon.term_keys[used_terms], pair_terms, pair_docs, counts, len(texts))

    used_words, stream = _renumber(stream)
    return postings, Wording(
        words=lexicon.word_keys[used_words],
        terms=used_terms.searchsorted(stems[used_words]),
        stream=stream.astype(np.uint32),
        starts=starts_of(np.bincount(stream_docs, minlength=len(texts))),
    )


def _keys(found: Iterable[str]) -> Array:
    return np.array(list(map(words.key, found)), KEY)


def _expand(chunks: Array, docs: Array, values: "array[int]", starts: "array[int]") -> tuple[Array, Array]:
    """Each chunk replaced by its run of `values`, and the document of each."""
    bounds = np.array(starts)
    sizes = np.diff(bounds)[chunks]
    has_any = np.flatnonzero(sizes)
    chunks, docs, sizes = chunks[has_any], docs[has_any], sizes[has_any]
    shifts = np.repeat(bounds[chunks + 1] - np.cumsum(sizes, dtype=np.int32), sizes)
    return np.array(values)[shifts + np.arange(len(shifts), dtype=np.int32)], np.repeat(docs, sizes)


def _renumber(numbers: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, for small numbers and without a sort."""
    is_used = np.bincount(numbers) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[numbers]
