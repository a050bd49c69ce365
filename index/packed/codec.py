"""Whoosh's view of a `Batch`: a segment, a field type and the readers that stock queries use.

Whoosh pickles these classes into its table of contents, so moving one needs a new `store.FORMAT`.
"""

import mmap
import os
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from whoosh import analysis, fields, formats
from whoosh.codec import base
from whoosh.matching import ListMatcher
from whoosh.reading import TermInfo, TermNotFound

from bookwheel.index import words
from bookwheel.index.packed.batch import KEY, Array, Batch, Documents, Postings, Wording

FIELDS = ("heading", "text")
_EXTENSION = ".arrays"
_ALIGNMENT = 64


class DamagedSegmentError(Exception):
    pass


class PackedSegment(base.Segment):
    """One file of arrays, written whole. Where they lie in it is kept here, in the table of contents."""

    def __init__(self, storage: Any, indexname: str, batch: Batch) -> None:
        super().__init__(indexname)
        self.segid = os.urandom(8).hex()
        self.documents, self.words = len(batch.documents.owners), len(batch.wording.stream)
        self.deleted: set[int] = set()
        self.layout: list[list[tuple[str, int, int]]] = []
        self.checksum = 0
        with open(self._path(storage), "wb") as file:
            for part in batch:
                self.layout.append([])
                for array in part:
                    self.layout[-1].append((array.dtype.str, len(array), file.tell()))
                    for block in (array.data, bytes(_ALIGNMENT - array.nbytes % _ALIGNMENT)):
                        file.write(block)
                        self.checksum = zlib.crc32(block, self.checksum)
            file.flush()
            os.fsync(file.fileno())
            self.stamp = _stamp(file.fileno())

    def load(self, storage: Any) -> Batch:
        """Map the file. Its checksum is worth computing only if something has touched it."""
        with open(self._path(storage), "rb") as file:
            if (found := _stamp(file.fileno()))[0] != self.stamp[0]:
                raise DamagedSegmentError
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if found != self.stamp and zlib.crc32(mapped) != self.checksum:
            raise DamagedSegmentError
        documents, text, heading, wording = (
            [np.frombuffer(mapped, kind, count, offset) for kind, count, offset in part] for part in self.layout
        )
        return Batch(Documents(*documents), Postings(*text), Postings(*heading), Wording(*wording))

    def live(self) -> Array:
        mask = np.ones(self.documents, bool)
        mask[list(self.deleted)] = False
        return mask

    def codec(self) -> "PackedCodec":
        return PackedCodec()

    def doc_count_all(self) -> int:
        return self.documents

    def deleted_count(self) -> int:
        return len(self.deleted)

    def deleted_docs(self) -> Iterator[int]:
        return iter(self.deleted)

    def is_deleted(self, docnum: int) -> bool:
        return docnum in self.deleted

    def delete_document(self, docnum: int, delete: bool = True) -> None:
        (self.deleted.add if delete else self.deleted.discard)(docnum)

    def _path(self, storage: Any) -> str:
        return os.path.join(str(storage.folder), str(self.make_filename(_EXTENSION)))


def release(batch: Batch) -> None:
    """Leave a loaded batch's pages to the system's cache. Otherwise a long-lived reader ends up holding them all."""
    view = batch.wording.stream.base
    if isinstance(view, memoryview) and isinstance(view.obj, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        view.obj.madvise(mmap.MADV_DONTNEED)


def _stamp(descriptor: int) -> tuple[int, int]:
    status = os.fstat(descriptor)
    return status.st_size, status.st_mtime_ns


class PackedCodec(base.Codec):
    def terms_reader(self, storage: Any, segment: PackedSegment) -> "_TermsReader":
        return _TermsReader(segment.load(storage))

    def per_document_reader(self, storage: Any, segment: PackedSegment) -> "_DocumentReader":
        return _DocumentReader(segment.load(storage), segment)


class _TermsReader(base.TermsReader):
    def __init__(self, batch: Batch) -> None:
        self._fields: dict[str, Postings] = {name: getattr(batch, name) for name in FIELDS}

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return term[0] in self._fields and len(self._postings(*term)[0]) > 0

    def indexed_field_names(self) -> tuple[str, ...]:
        return FIELDS

    def terms(self) -> Iterator[tuple[str, bytes]]:
        return self.terms_from("", b"")

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[str, bytes]]:
        for name, field in self._fields.items():
            held = field.terms[np.diff(field.starts) > 0].tolist()
            yield from ((name, term) for term in held if (name, term) >= (fieldname, prefix))

    def term_info(self, fieldname: str, text: bytes) -> Any:
        docs, counts = self._postings(fieldname, text)
        if not docs:
            raise KeyError(text)
        lengths = self._fields[fieldname].lengths[docs].tolist()
        return TermInfo(sum(counts), len(docs), min(lengths), max(lengths), max(counts), docs[0], docs[-1])

    def matcher(self, fieldname: str, text: bytes, format_: Any, scorer: Any = None) -> Any:
        docs, counts = self._postings(fieldname, text)
        if not docs:
            raise TermNotFound(f"{fieldname}:{text!r}")
        info = self.term_info(fieldname, text)
        return ListMatcher(docs, counts, format=format_, scorer=scorer, term=(fieldname, text), terminfo=info)

    def _postings(self, fieldname: str, text: bytes) -> tuple[list[int], list[int]]:
        field = self._fields[fieldname]
        [span] = field.spans(np.array([text], KEY))
        return field.docs[span].tolist(), field.counts[span].tolist()


class _DocumentReader(base.PerDocumentReader):
    def __init__(self, batch: Batch, segment: PackedSegment) -> None:
        self._documents = batch.documents
        self._lengths: dict[str, Array] = {name: getattr(batch, name).lengths for name in FIELDS}
        self.doc_count, self.doc_count_all = segment.doc_count, segment.doc_count_all
        self.has_deletions, self.is_deleted = segment.has_deletions, segment.is_deleted
        self.deleted_docs = segment.deleted_docs

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int:
        return int(self._lengths[fieldname][docnum])

    def field_length(self, fieldname: str) -> int:
        return int(self._lengths[fieldname].sum())

    def min_field_length(self, fieldname: str) -> int:
        return int(self._lengths[fieldname].min())

    def max_field_length(self, fieldname: str) -> int:
        return int(self._lengths[fieldname].max())

    def stored_fields(self, docnum: int) -> dict[str, int]:
        return {"owner": int(self._documents.owners[docnum]), "number": int(self._documents.numbers[docnum])}


class _Terms(analysis.Tokenizer):
    """Lets Whoosh's query parser see text as the index does."""

    def __call__(self, value: str, **_options: object) -> Iterator[Any]:
        return (analysis.Token(text=term.decode(errors="ignore")) for term in words.terms(value))


def schema() -> Any:
    text = fields.FieldType(formats.Frequency(), _Terms(), scorable=True)
    return fields.Schema(**dict.fromkeys(FIELDS, text), owner=fields.STORED, number=fields.STORED)
