"""The readers that let Whoosh's own queries, sorting and merging work on a packed segment."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from whoosh.codec import base
from whoosh.columns import ColumnReader
from whoosh.reading import TermInfo, TermNotFound

from bookwheel.index.packed.batch import Array, Tokens
from bookwheel.index.packed.inverted import Contents, InvertedField
from bookwheel.index.packed.matching import PostingsMatcher
from bookwheel.index.packed.vocabulary import Vocabulary

_NO_FIELD = InvertedField.of(Tokens.of(()), 0)
_TERMS_AT_ONCE = 512


class TermsReader(base.TermsReader):
    def __init__(self, contents: Contents) -> None:
        self._fields = contents.fields

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return self._find(*term)[1] is not None

    def indexed_field_names(self) -> list[str]:
        return list(self._fields)

    def cursor(self, fieldname: str, fieldobj: object) -> "_Cursor":
        return _Cursor(self, fieldname, self._fields.get(fieldname, _NO_FIELD).vocabulary)

    def terms(self) -> Iterator[tuple[str, bytes]]:
        return self.terms_from("", b"")

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[str, bytes]]:
        for name, field in self._fields.items():
            if name >= fieldname:
                first = field.vocabulary.place(prefix) if name == fieldname else 0
                for start in range(first, field.vocabulary.size, _TERMS_AT_ONCE):
                    terms = field.vocabulary.between(start, start + _TERMS_AT_ONCE)
                    yield from ((name, term) for term in terms.tolist())

    def items(self) -> Iterator[tuple[tuple[str, bytes], Any]]:
        return self.items_from("", b"")

    def items_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[tuple[str, bytes], Any]]:
        return ((term, self.term_info(*term)) for term in self.terms_from(fieldname, prefix))

    def frequency(self, fieldname: str, text: bytes) -> int:
        field, at = self._find(fieldname, text)
        return 0 if at is None else int(field.position_starts[at + 1] - field.position_starts[at])

    def doc_frequency(self, fieldname: str, text: bytes) -> int:
        field, at = self._find(fieldname, text)
        return 0 if at is None else int(field.doc_starts[at + 1] - field.doc_starts[at])

    def term_info(self, fieldname: str, text: bytes) -> Any:
        field, at = self._find(fieldname, text)
        if at is None:
            raise KeyError(text)
        span = slice(*field.doc_starts[at : at + 2])
        docs, counts, lengths = field.docs[span], field.counts[span], field.lengths[field.docs[span]]
        return TermInfo(
            *map(int, (counts.sum(), len(docs), lengths.min(), lengths.max(), counts.max(), *docs[[0, -1]]))
        )

    def matcher(self, fieldname: str, text: bytes, format_: Any, scorer: Any = None) -> PostingsMatcher:
        field, at = self._find(fieldname, text)
        if at is None:
            raise TermNotFound(f"{fieldname}:{text!r}")
        return PostingsMatcher(field, at, format_, scorer, (fieldname, text), self.term_info(fieldname, text))

    def _find(self, fieldname: str, text: bytes) -> tuple[InvertedField, int | None]:
        field = self._fields.get(fieldname, _NO_FIELD)
        at = field.vocabulary.find(np.array([text])).item()
        return field, at if at >= 0 else None


class _Cursor(base.FieldCursor):
    def __init__(self, reader: TermsReader, fieldname: str, terms: Vocabulary) -> None:
        self._reader, self._fieldname, self.terms, self._at = reader, fieldname, terms, 0

    def first(self) -> str | None:
        return self.find("")

    def find(self, term: str | bytes) -> str | None:
        self._at = self.terms.place(term.encode() if isinstance(term, str) else term)
        return self.text()

    def next(self) -> str | None:
        self._at += 1
        return self.text()

    def text(self) -> str | None:
        return self.terms.at(self._at).decode() if self.is_valid() else None

    def term_info(self) -> Any:
        return self._reader.term_info(self._fieldname, self.terms.at(self._at)) if self.is_valid() else None

    def is_valid(self) -> bool:
        return self._at < self.terms.size


class NearTerms:
    """Answers fuzzy queries and spelling as Whoosh's Levenshtein automaton does, from the whole vocabulary at once."""

    def terms_within(self, cursor: _Cursor, word: str, edits: int, prefix: int = 0) -> list[str]:
        start = word[:prefix].encode()
        known = cursor.terms.between(cursor.terms.place(start), cursor.terms.place(start + b"\xff"))
        if word.isascii():
            known = known[np.strings.str_len(known) >= len(word) - edits]
        choices = b"\n".join(known.tolist()).decode().splitlines()
        found = process.extract(word, choices, scorer=Levenshtein.distance, score_cutoff=edits, limit=None)
        return sorted(choice for choice, _, _ in found)


class DocumentReader(base.PerDocumentReader):
    def __init__(self, contents: Contents, deleted: frozenset[int]) -> None:
        self._contents, self._deleted = contents, deleted

    def doc_count_all(self) -> int:
        return self._contents.size

    def doc_count(self) -> int:
        return self._contents.size - len(self._deleted)

    def has_deletions(self) -> bool:
        return bool(self._deleted)

    def is_deleted(self, docnum: int) -> bool:
        return docnum in self._deleted

    def deleted_docs(self) -> frozenset[int]:
        return self._deleted

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int:
        return int(self._lengths(fieldname)[docnum]) or default

    def field_length(self, fieldname: str) -> int:
        return self._total_lengths.get(fieldname, 0)

    def min_field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).min())

    def max_field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).max())

    def stored_fields(self, docnum: int) -> dict[str, float]:
        return {name: column[docnum].item() for name, column in self._contents.columns.items()}

    def supports_columns(self) -> bool:
        return True

    def has_column(self, fieldname: str) -> bool:
        return fieldname in self._contents.columns

    def list_columns(self) -> list[str]:
        return list(self._contents.columns)

    def column_reader(self, fieldname: str, column: object) -> "_Column":
        return _Column(self._contents.columns[fieldname])

    def _lengths(self, fieldname: str) -> Array:
        field = self._contents.fields.get(fieldname)
        return field.lengths if field else np.broadcast_to(0, self._contents.size)

    @cached_property
    def _total_lengths(self) -> dict[str, int]:
        return {name: len(field.positions) for name, field in self._contents.fields.items()}


class _Column(ColumnReader):
    def __init__(self, values: Array) -> None:
        super().__init__(None, 0, values.nbytes, len(values))
        self._values, self._sign = values, 1

    def __getitem__(self, docnum: int) -> float:
        value: float = self._values[docnum].item()
        return value

    def sort_key(self, docnum: int) -> float:
        return self._sign * self[docnum]

    def set_reverse(self) -> None:
        self._sign = -1
