"""What the stages pass between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bookwheel.ingest.pdf.layout.measures import Measures
from bookwheel.ingest.pdf.printed.sheet import Box, Line, Placed
from bookwheel.shelves.blocks import Kind

LOOSE = 1.13
"""Times the usual leading, from which two rows are no longer one paragraph's."""


@dataclass(slots=True)
class Draft:
    """A block that still knows where and how it was set."""

    kind: Kind
    text: str
    place: Placed
    """Its first row, or the whole of a figure or a ruled table."""
    size: float = 0.0
    level: int = 0
    marker: str = ""
    names: Sequence[str] = ()
    """What it defines."""
    has_head: bool = False
    """For a table: its first row is bold, and so names the columns."""


@dataclass(slots=True)
class Column:
    """The setting of rows that are read from top to bottom."""

    left: float
    right: float
    rules: Sequence[Box]
    book: Measures

    def is_full(self, row: Line, after: Line) -> bool:
        """Whether the next row's first word had no room on this one."""
        return row.right + after.second_word - after.left + row.size > self.right

    def is_tight(self, row: Line, after: Line) -> bool:
        """Whether two rows are as close as those of a paragraph."""
        return after.base - row.base < LOOSE * self.book.leading(row.size if row.size > after.size else after.size)


class Claim(NamedTuple):
    """A stage's reading of the rows from `start` up to `end`."""

    start: int
    end: int
    found: Sequence[Draft | list[Line]]
    """Blocks and, between them, any rows that are to be read afresh."""
