"""A term's postings as one of Whoosh's matchers."""

import copy
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from whoosh.matching import ListMatcher, ReadTooFar

from bookwheel.index.packed.batch import starts_of
from bookwheel.index.packed.inverted import InvertedField


class PostingsMatcher(ListMatcher):
    """Positions are fetched only for the documents that a query stops at."""

    _i: int

    def __init__(self, field: InvertedField, at: int, format_: Any, scorer: Any, term: tuple[str, bytes], info: Any):
        """`at` is the term's place in the field's vocabulary."""
        span = slice(*field.doc_starts[at : at + 2])
        docs, counts = field.docs[span].tolist(), field.counts[span].tolist()
        super().__init__(docs, counts, format=format_, scorer=scorer, term=term, terminfo=info)
        self._all_positions = field.positions
        self._starts = field.position_starts[at] + starts_of(field.counts[span])

    def copy(self) -> "PostingsMatcher":
        return copy.copy(self)

    def skip_to(self, docnum: int) -> None:
        if not self.is_active():
            raise ReadTooFar
        self._i = bisect_left(self._ids, docnum, self._i)

    def all_ids(self) -> Iterator[int]:
        yield from self._ids[self._i :]

    def all_items(self) -> Any:
        return super(ListMatcher, self).all_items()

    def value(self) -> Any:
        return self._format.encode(self._positions())

    def value_as(self, kind: str) -> Any:
        return self._positions() if kind == "positions" else super().value_as(kind)

    def block_max_weight(self) -> Any:
        return self._terminfo.max_weight()

    def _positions(self) -> list[int]:
        return list(self._all_positions[self._starts[self._i] : self._starts[self._i + 1]].tolist())
