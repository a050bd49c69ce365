"""A Whoosh index that is a cache: it catches up with the records, and mends itself from them."""

import itertools
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from whoosh.filedb.filestore import FileStorage
from whoosh.index import TOC, FileIndex
from whoosh.query import Or, Term
from whoosh.reading import SegmentReader
from whoosh.util.filelock import FileLock

from bookwheel.index import schema
from bookwheel.index.packed.batch import Batch
from bookwheel.index.packed.codec import EXTENSION, PackedCodec, PackedSegment, contents_of
from bookwheel.index.packed.inverted import Contents
from bookwheel.index.packed.segment_file import DamagedSegmentError
from bookwheel.index.snapshot import Snapshot, live_documents
from bookwheel.shelves.files import stamp

FORMAT = 4
"""Raise this when words, terms, the schema or the codec change. The old folder is then ignored and removed."""

SEGMENT_WORDS = 4_000_000
"""Bounds the memory and time of one merge, whatever the size of the library."""

_NAME = "MAIN"
_MOST_SMALL_SEGMENTS = 4
_LOOKS_BETWEEN_RELEASES = 8
"""The search after a release takes over twice as long."""


class TextIndex:
    def __init__(self, parent: Path, name: str) -> None:
        self.folder = parent / f"{name}-{FORMAT}"
        self._name = name
        self._looks = itertools.count(1)
        self._storage = FileStorage(str(self.folder))
        self._current: tuple[dict[str, str], Snapshot] = ({}, Snapshot([]))

    def snapshot(self) -> Snapshot:
        """The latest commit, less any segment that is damaged or that a newer commit has just removed."""
        listed, snapshot = self._current
        if (files := self._files()) != listed:
            snapshot = Snapshot(self._readers(self._segments() or []))
            self._current = (files, snapshot)
        if next(self._looks) % _LOOKS_BETWEEN_RELEASES == 0:
            snapshot.release_memory()
        return snapshot

    def catch_up(self, wanted: Callable[[], Collection[int]], batch_of: Callable[[int], Batch | None]) -> None:
        """Make the index hold just the revisions that are `wanted`, asking `batch_of` for those that it lacks.

        `batch_of` may return None for a revision that is to be left for later.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._alone():
            self._remove_other_formats()
            revisions = set(wanted())
            held = self._mend().group_of.keys()
            if held - revisions:
                self._delete(held - revisions)
            asked = ((revision, batch_of(revision)) for revision in sorted(revisions - held))
            for group in _groups(batch.of_revision(revision) for revision, batch in asked if batch and batch.size):
                self._add(group)

    def compact(self) -> None:
        """Leave no word of a deleted document in any file."""
        with self._alone(), self._writer() as writer:
            writer.mergetype = lambda _writer, segments: self._compacted(segments, most_waste=0)

    def _mend(self) -> Snapshot:
        """Start anew if the table of contents cannot be read, and drop each segment that cannot."""
        if (segments := self._segments()) is None:
            FileIndex.create(self._storage, schema.DOCUMENTS, _NAME)
            return Snapshot([])
        if len(readers := self._readers(segments)) < len(segments):
            with self._writer() as writer:
                writer.mergetype = lambda *_: [reader.segment() for reader in readers]
        return Snapshot(readers)

    def _delete(self, revisions: Iterable[int]) -> None:
        with self._writer() as writer:
            writer.delete_by_query(Or([Term(schema.REVISION, revision) for revision in revisions]))
            writer.mergetype = lambda _writer, segments: self._compacted(segments, most_waste=0.5)

    def _compacted(self, segments: Iterable[PackedSegment], most_waste: float) -> list[PackedSegment]:
        """Each segment is written anew if more than this share of its documents is deleted."""
        return [
            self._merged(self._readers([each]), []) if each.deleted_count() > most_waste * each.documents else each
            for each in segments
            if each.doc_count()
        ]

    def _add(self, batches: Sequence[Batch]) -> None:
        def with_batches(_writer: object, segments: list[PackedSegment]) -> list[PackedSegment]:
            absorbed = _worth_absorbing(self._readers(segments), sum(batch.words for batch in batches))
            gone = [reader.segment() for reader in absorbed]
            return [*(segment for segment in segments if segment not in gone), self._merged(absorbed, batches)]

        with self._writer() as writer:
            writer.mergetype = with_batches

    def _merged(self, readers: Sequence[Any], batches: Sequence[Batch]) -> PackedSegment:
        """What `add_reader` and `add_document` would make, without a Python call for each posting."""
        kept = [contents_of(reader).batch().only(live_documents(reader)) for reader in readers]
        segment = PackedSegment(_NAME)
        segment.save(self._storage, Contents.merged([*kept, *batches]))
        return segment

    @contextmanager
    def _writer(self) -> Iterator[Any]:
        """Commits at the end. Its `mergetype` is Whoosh's merge policy, which gives the next generation's segments."""
        writer = FileIndex(self._storage, indexname=_NAME).writer(codec=PackedCodec(), timeout=60)
        try:
            yield writer
            writer.commit()
        finally:
            if not writer.is_closed:
                writer.cancel()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """A writer's lock lasts one commit. This one also covers making the index and deciding what it lacks."""
        lock = FileLock(str(self.folder.with_suffix(".lock")))
        while not lock.acquire(blocking=True):  # Windows gives up after ten seconds.
            continue
        try:
            yield
        finally:
            lock.release()

    def _files(self) -> dict[str, str]:
        """With their stamps, since reading a mapped file that something has cut short would end this process."""
        try:
            with os.scandir(self.folder) as entries:
                return {each.name: stamp(each.stat()) for each in entries if each.name.endswith((".toc", EXTENSION))}
        except FileNotFoundError:
            return {}

    def _segments(self) -> list[Any] | None:
        """None if there is no table of contents that can be read."""
        for _attempt in range(2):  # A commit can remove the table between finding its name and opening it.
            with suppress(Exception):  # A cut or garbled pickle can raise anything.
                return list(TOC.read(self._storage, _NAME).segments)
        return None

    def _readers(self, segments: Iterable[Any]) -> list[Any]:
        """Of the segments that are whole and packed. Another program may have written one with Whoosh's own codec."""
        readers = []
        for segment in segments:
            if isinstance(segment, PackedSegment):
                with suppress(DamagedSegmentError, FileNotFoundError):
                    readers.append(SegmentReader(self._storage, schema.DOCUMENTS, segment))
        return readers

    def _remove_other_formats(self) -> None:
        for folder in self.folder.parent.glob(f"{self._name}-*"):
            if folder.is_dir() and folder != self.folder:
                shutil.rmtree(folder, ignore_errors=True)


def _groups(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    group: list[Batch] = []
    words = 0
    for batch in batches:
        group.append(batch)
        words += batch.words
        if words >= SEGMENT_WORDS:
            yield group
            group, words = [], 0
    if group:
        yield group


def _worth_absorbing(readers: Sequence[Any], words: int) -> list[Any]:
    """The segments to merge with a new one of this many words: none until there are many, then its peers in size."""
    sizes = {reader: reader.field_length(schema.TEXT) for reader in readers}
    small = sorted((reader for reader in readers if sizes[reader] < SEGMENT_WORDS / 2), key=sizes.__getitem__)
    if len(small) < _MOST_SMALL_SEGMENTS:
        return []
    absorbed = []
    for reader in small:
        if sizes[reader] > 2 * words + 50_000 or words + sizes[reader] > SEGMENT_WORDS:
            break
        absorbed.append(reader)
        words += sizes[reader]
    return absorbed
