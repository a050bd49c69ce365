"""A Whoosh index that is a cache: it catches up with the records, and mends itself from them."""

import itertools
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from whoosh.filedb.filestore import FileStorage
from whoosh.index import TOC, FileIndex

from bookwheel.index.packed.batch import Batch, merge
from bookwheel.index.packed.codec import DamagedSegmentError, PackedSegment, release, schema
from bookwheel.index.snapshot import Snapshot
from bookwheel.shelves.files import stamp

FORMAT = 1
"""Raise this when words, terms or the codec change. The old folder is then ignored and removed."""

SEGMENT_WORDS = 4_000_000
"""Bounds the memory and time of one merge, whatever the size of the library."""

_NAME = "MAIN"
_MOST_SMALL_SEGMENTS = 4
_LOOKS_BETWEEN_RELEASES = 8


class TextIndex:
    def __init__(self, parent: Path, name: str) -> None:
        self.folder = parent / f"{name}-{FORMAT}"
        self._name = name
        self._looks = itertools.count(1)
        self._storage = FileStorage(str(self.folder))
        self._current: tuple[dict[str, str] | None, Snapshot] = (None, Snapshot([], []))

    def snapshot(self) -> Snapshot:
        """The latest commit, less any segment that is damaged or that a newer commit has just removed."""
        listed, snapshot = self._current
        if (files := self._files()) != listed or files is None:
            sound = self._sound(self._segments() or [])
            snapshot = Snapshot(list(sound.values()), [segment.live() for segment in sound])
            self._current = (files, snapshot)
        elif len(snapshot.batches) > _MOST_SMALL_SEGMENTS and next(self._looks) % _LOOKS_BETWEEN_RELEASES == 0:
            for batch in snapshot.batches:
                release(batch)
        return snapshot

    def catch_up(self, wanted: Callable[[], Collection[int]], count: Callable[[int], Batch | None]) -> None:
        """Make the index hold just the owners that are `wanted`, asking `count` for the words of those it lacks.

        `count` may return None for an owner that is to be left for later.
        """
        from filelock import FileLock  # It loads asyncio, which a search has no use for.

        self.folder.mkdir(parents=True, exist_ok=True)
        # Whoosh's own lock lasts one commit; this one also covers making the index and deciding what it lacks.
        with FileLock(self.folder.with_suffix(".lock")):
            self._remove_other_formats()
            owners = wanted()
            missing = sorted(set(owners) - self._drop_all_but(owners))
            for group in _groups(batch for batch in map(count, missing) if batch and len(batch.documents.owners)):
                self._add(group)

    def _drop_all_but(self, owners: Collection[int]) -> set[int]:
        """Returns the owners that remain."""
        if (segments := self._segments()) is None:
            FileIndex.create(self._storage, schema(), _NAME)
            return set()
        sound = self._sound(segments)
        held: set[int] = set()
        is_changed = len(sound) < len(segments)
        for segment, batch in sound.items():
            found, is_live = batch.documents.owners, segment.live()
            is_wanted = np.isin(found, list(owners))
            for docnum in np.flatnonzero(is_live & ~is_wanted).tolist():
                segment.delete_document(docnum)
                is_changed = True
            held.update(np.unique(found[is_live & is_wanted]).tolist())
        if is_changed:
            with self._committing() as committed:
                committed.extend(self._compacted(segment) for segment in sound if segment.doc_count())
        return held

    def _compacted(self, segment: PackedSegment) -> PackedSegment:
        return self._merged([segment], []) if segment.deleted_count() > segment.doc_count() else segment

    def _add(self, batches: Sequence[Batch]) -> None:
        with self._committing() as committed:
            segments = self._segments() or []
            absorbed = _worth_absorbing(segments, sum(len(batch.wording.stream) for batch in batches))
            committed.extend(segment for segment in segments if segment not in absorbed)
            committed.append(self._merged(absorbed, batches))

    def _merged(self, segments: Sequence[PackedSegment], batches: Sequence[Batch]) -> PackedSegment:
        kept = [segment.live() for segment in segments] + [np.ones(len(new.documents.owners), bool) for new in batches]
        whole = merge([*(segment.load(self._storage) for segment in segments), *batches], kept)
        return PackedSegment(self._storage, _NAME, whole)

    @contextmanager
    def _committing(self) -> Iterator[list[PackedSegment]]:
        """Yields a list to fill with the next generation's segments, which Whoosh takes as a merge policy's result."""
        writer = FileIndex(self._storage, indexname=_NAME).writer(timeout=60)
        segments: list[PackedSegment] = []
        try:
            yield segments
            writer.commit(mergetype=lambda _writer, _old: segments)
        finally:
            if not writer.is_closed:
                writer.writelock.release()

    def _files(self) -> dict[str, str] | None:
        """With their stamps, since reading a mapped file that something has cut short would end this process."""
        try:
            with os.scandir(self.folder) as entries:
                return {each.name: stamp(each.stat()) for each in entries if each.name.endswith((".toc", ".arrays"))}
        except FileNotFoundError:
            return None

    def _segments(self) -> list[PackedSegment] | None:
        """None if there is no table of contents that can be read."""
        for _attempt in range(2):  # A commit can remove the table between finding its name and opening it.
            try:
                toc: Any = TOC.read(self._storage, _NAME)
                return list(toc.segments)
            except Exception:  # A cut or garbled pickle can raise anything.
                continue
        return None

    def _sound(self, segments: Iterable[PackedSegment]) -> dict[PackedSegment, Batch]:
        sound = {}
        for segment in segments:
            try:
                sound[segment] = segment.load(self._storage)
            except (DamagedSegmentError, FileNotFoundError):
                continue
        return sound

    def _remove_other_formats(self) -> None:
        for folder in self.folder.parent.glob(f"{self._name}-*"):
            if folder.is_dir() and folder != self.folder:
                shutil.rmtree(folder, ignore_errors=True)


def _groups(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    group: list[Batch] = []
    words = 0
    for batch in batches:
        group.append(batch)
        words += len(batch.wording.stream)
        if words >= SEGMENT_WORDS:
            yield group
            group, words = [], 0
    if group:
        yield group


def _worth_absorbing(segments: Sequence[PackedSegment], words: int) -> list[PackedSegment]:
    """The segments to merge with a new one of this many words: none until there are many, then its peers in size."""
    small = sorted((segment for segment in segments if segment.words < SEGMENT_WORDS / 2), key=lambda s: s.words)
    if len(small) < _MOST_SMALL_SEGMENTS:
        return []
    absorbed = []
    for segment in small:
        if segment.words > 2 * words + 50_000 or words + segment.words > SEGMENT_WORDS:
            break
        absorbed.append(segment)
        words += segment.words
    return absorbed
