"""Texts to a `Batch`. Python looks at each distinct chunk once; NumPy does the rest."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bookwheel.index import words
from bookwheel.index.packed.batch import KEY, Array, Batch, Documents, Postings, Wording, pack, starts_of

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
        if len(self._lexicon) > _MOST_CHUNKS:
            self._lexicon = _Lexicon()
        text, wording = self._invert([entry.text for entry in entries])
        documents = Documents(
            owners=np.full(len(entries), owner, np.int64),
            numbers=np.array([entry.number for entry in entries], np.int64),
            priors=np.array([entry.prior for entry in entries], np.float32),
        )
        return Batch(documents, text, self._invert([entry.heading for entry in entries])[0], wording)

    def _invert(self, texts: Sequence[str]) -> tuple[Postings, Wording]:
        lexicon, found, sizes = self._lexicon, array("I"), []
        for text in texts:
            found.fromlist(numbers := list(map(lexicon.__getitem__, words.chunks(text))))
            sizes.append(len(numbers))
        chunks, docs = np.array(found), np.repeat(np.arange(len(texts), dtype=np.uint32), sizes)
        stream, stream_docs = _expand(chunks, docs, lexicon.words_of_chunks, lexicon.word_starts)
        others, other_docs = _expand(chunks, docs, lexicon.others_of_chunks, lexicon.other_starts)

        stems = np.array(lexicon.words.stems)
        used_terms, places = _renumber(np.concatenate([stems[stream], stems[others]]))
        pairs, counts = np.unique(places * len(texts) + np.concatenate([stream_docs, other_docs]), return_counts=True)
        vocabulary = np.array(list(map(lexicon.words.term_keys.__getitem__, used_terms.tolist())), KEY)
        pair_terms, pair_docs = np.divmod(pairs, max(len(texts), 1))
        postings = pack(vocabulary, pair_terms, pair_docs, counts, len(texts))

        used_words, stream = _renumber(stream)
        return postings, Wording(
            words=np.array(list(map(lexicon.words.word_keys.__getitem__, used_words.tolist())), KEY),
            terms=used_terms.searchsorted(stems[used_words]),
            stream=stream.astype(np.uint32),
            starts=starts_of(np.bincount(stream_docs, minlength=len(texts))),
        )


class _Words(dict[str, int]):
    """Numbers each word when first seen, and keeps the number of its stem."""

    def __init__(self) -> None:
        self.word_keys: list[bytes] = []
        self.term_keys: list[bytes] = []
        self.stems = array("I")
        self._terms: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        self.word_keys.append(key := words.key(word))
        term = self._terms.setdefault(stem := words.stem(word), len(self.term_keys))
        if term == len(self.term_keys):
            self.term_keys.append(key if stem == word else words.key(stem))
        self.stems.append(term)
        self[word] = number = len(self)
        return number


class _Lexicon(dict[bytes, int]):
    """Numbers each chunk when first seen, and keeps the numbers of its words and of its other spellings."""

    def __init__(self) -> None:
        self.words = _Words()
        self.words_of_chunks, self.word_starts = array("I"), array("i", [0])
        self.others_of_chunks, self.other_starts = array("I"), array("i", [0])

    def __missing__(self, chunk: bytes) -> int:
        if chunk.isdigit() or (chunk.isalpha() and chunk.islower()):  # Half of all chunks, and each is its own word.
            self.words_of_chunks.append(self.words[chunk.decode()])
        else:
            in_order, others = words.analyse(chunk.decode())
            self.words_of_chunks.extend(map(self.words.__getitem__, in_order))
            self.others_of_chunks.extend(map(self.words.__getitem__, others))
        self.word_starts.append(len(self.words_of_chunks))
        self.other_starts.append(len(self.others_of_chunks))
        self[chunk] = number = len(self)
        return number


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
