"""Texts to tokens, as the schema's analyzers would give them, but quickly.

Python looks at each distinct chunk once, and NumPy does the rest.
"""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from bookwheel.index import schema, words
from bookwheel.index.packed.batch import KEY, Array, Batch, Tokens, compact, renumber, starts_of
from bookwheel.index.packed.runs import ranges
from bookwheel.index.schema import Document

Thing = TypeVar("Thing")
_MOST_CHUNKS = 300_000


class Tokenizer:
    """Takes one book after another. What it learns from each makes the next quicker."""

    def __init__(self) -> None:
        self._lexicon = _Lexicon()

    def batch(self, documents: Sequence[Document]) -> Batch:
        fields = {}
        fields[schema.TEXT], fields[schema.TEXT_TERMS] = self.words_and_terms([each.text for each in documents])
        fields[schema.HEADING], fields[schema.HEADING_TERMS] = self.words_and_terms([d.heading for d in documents])
        fields[schema.DEFINES] = Tokens.of(
            (words.key(spelling), doc, position)
            for doc, document in enumerate(documents)
            for position, name in document.defines
            for spelling in schema.spellings_of_name(name)
        )
        numbers, priors = [each.number for each in documents], [each.prior for each in documents]
        return Batch(fields, {schema.NUMBER: np.array(numbers, np.int64), schema.PRIOR: np.array(priors, np.float32)})

    def words_and_terms(self, texts: Sequence[str]) -> tuple[Tokens, Tokens]:
        # Put back only at the end, so that a failure halfway cannot garble the next book.
        lexicon, self._lexicon = self._lexicon, _Lexicon()
        tokens = _tokenize(texts, lexicon)
        if len(lexicon.chunks) < _MOST_CHUNKS:
            self._lexicon = lexicon
        return tokens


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
        self.words_of_chunks, self.word_starts = array("i"), array("i", [0])
        self.others_of_chunks, self.other_positions, self.other_starts = array("i"), array("i"), array("i", [0])
        self.stems = array("i")
        self.word_keys, self.term_keys = bytearray(), bytearray()

    def learn_new_chunks(self) -> None:
        in_order: list[str] = []
        others: list[tuple[int, str]] = []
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
        self.others_of_chunks.fromlist(self._words.of(spelling for _, spelling in others))
        self.other_positions.extend(position for position, _ in others)
        new_words = self._words.take_new()
        self.stems.fromlist(self._terms.of(map(words.stem, new_words)))
        self.word_keys += _keys(new_words)
        self.term_keys += _keys(self._terms.take_new())


def _tokenize(texts: Sequence[str], lexicon: _Lexicon) -> tuple[Tokens, Tokens]:
    found, sizes = array("i"), array("i")
    for text in texts:
        found.fromlist(numbers := lexicon.chunks.of(words.chunks(text)))
        sizes.append(len(numbers))
    lexicon.learn_new_chunks()
    chunks = np.array(found)
    chunk_docs = compact(np.arange(len(texts))).repeat(sizes)

    at, word_counts = _runs(chunks, lexicon.word_starts)
    in_order, docs = np.array(lexicon.words_of_chunks)[at], chunk_docs.repeat(word_counts)
    chunk_starts = starts_of(word_counts)
    doc_starts = chunk_starts[starts_of(np.array(sizes))]
    positions = compact(np.arange(len(in_order)) - doc_starts[docs])

    at, other_counts = _runs(chunks, lexicon.other_starts)
    others, other_docs = np.array(lexicon.others_of_chunks)[at], chunk_docs.repeat(other_counts)
    other_positions = chunk_starts[:-1].repeat(other_counts) - doc_starts[other_docs]
    other_positions = compact(other_positions + np.array(lexicon.other_positions)[at])

    used_words, word_numbers = renumber(in_order)
    used_terms, term_numbers = renumber(np.array(lexicon.stems)[np.append(in_order, others)])
    word_keys, term_keys = np.frombuffer(lexicon.word_keys, KEY), np.frombuffer(lexicon.term_keys, KEY)
    return Tokens(word_keys[used_words], word_numbers, docs, positions), Tokens(
        term_keys[used_terms], term_numbers, np.append(docs, other_docs), np.append(positions, other_positions)
    )


def _keys(found: Iterable[str]) -> bytes:
    return np.array(list(map(words.key, found)), KEY).tobytes()


def _runs(chunks: Array, starts: "array[int]") -> tuple[Array, Array]:
    """Where the lexicon keeps what these chunks hold, end to end, and how much each holds."""
    bounds = np.array(starts)
    sizes = np.diff(bounds)[chunks]
    has_any = np.flatnonzero(sizes)
    return ranges(bounds[chunks[has_any]], sizes[has_any]), sizes
