"""From where the lines lie to what a reader sees: paragraphs, and the indentation of code."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from bookwheel.index.packed.batch import Array, starts_of
from bookwheel.ingest.pdf.sheets import HYPHEN, Sheet

_PARAGRAPH_GAP = 1.3
_DEEPEST_INDENT = 40
_OVERHANG = 0.12


class Layout:
    """All the lines of a book, numbered through: page `p` has those from `starts[p]` up to `starts[p + 1]`."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.lines = list(chain.from_iterable(sheet.lines for sheet in sheets))
        self.starts: list[int] = starts_of(np.array([len(sheet.lines) for sheet in sheets])).tolist()
        self.pages = np.repeat(np.arange(len(sheets)), np.diff(self.starts))
        boxes = np.frombuffer(b"".join(sheet.boxes for sheet in sheets), np.float32).reshape(-1, 4)
        self.left, self.top, right, self.bottom = np.nan_to_num(boxes).T
        self.width, self.height = right - self.left, self.top - self.bottom
        self.usual_height = _median(self.height, 10.0)
        drops = -np.diff(self.bottom, prepend=np.float32(0))
        self.pitch = _median(drops[drops > self.usual_height / 2], 12.0, 0.3)
        """The usual distance from one line to the next."""
        wraps = np.fromiter((HYPHEN in line and line.count(HYPHEN) for line in self.lines), np.int32, len(self.lines))
        self._drops = drops - np.roll(wraps, 1) * self.pitch

    def texts(self, left_out: Collection[int]) -> list[str]:
        leads = ["\n" * breaks + " " * spaces for breaks in range(3) for spaces in range(_DEEPEST_INDENT + 1)]
        breaks = np.where(self._drops > _PARAGRAPH_GAP * np.maximum(self.pitch, self.height), 2, 1)
        spaces = self._indents()
        # PDFium ends a line at each raised or lowered character, though the text goes on beside it.
        steps = np.diff(self.left, prepend=np.float32(0))
        goes_on = (abs(self._drops) < 0.55 * self.pitch) & (steps > 0)
        breaks[goes_on], spaces[goes_on] = 0, 1
        pieces = [""] * (2 * len(self.lines))
        pieces[::2] = map(leads.__getitem__, (breaks * (_DEEPEST_INDENT + 1) + spaces).tolist())
        pieces[1::2] = self.lines
        for line in left_out:
            pieces[2 * line] = pieces[2 * line + 1] = ""
        return [
            "".join(pieces[2 * first : 2 * end]).lstrip("\n")
            for first, end in zip(self.starts, self.starts[1:], strict=False)
        ]

    def _indents(self) -> Array:
        """Code is a run of lines whose first characters are as wide, bar some overhang. That width is one indent."""
        if not self.lines:
            return np.zeros(0, np.intp)
        is_new_run = abs(np.diff(self.width, prepend=np.float32(0))) > _OVERHANG * self.width
        is_new_run |= (self._drops <= 0) | (np.diff(self.pages, prepend=-1) != 0)
        firsts, runs = np.flatnonzero(is_new_run), np.cumsum(is_new_run) - 1
        sizes = np.diff(firsts, append=len(runs))
        unit = self.width[np.lexsort((self.width, runs))][firsts + (sizes - 1) // 2][runs]
        is_exact = abs(self.width - unit) < 0.02
        margins = np.minimum.reduceat(np.where(is_exact, self.left, 1e6), firsts)[runs]
        columns = (self.left - margins) / np.maximum(unit, 1)
        # A wider first character is code if it stands in a column, and otherwise the prose before or after.
        is_code = is_exact | ((self.width > unit) & (abs(columns - np.rint(columns)) < 0.15))
        is_code &= (2 * np.add.reduceat(is_exact, firsts) > sizes)[runs] & (unit < 0.8 * self.height)
        indents = np.rint(columns - np.minimum.reduceat(np.where(is_code, columns, 1e6), firsts)[runs])
        return np.asarray(np.where(is_code & (indents <= _DEEPEST_INDENT), indents, 0), np.intp)


def _median(values: Array, default: float, rank: float = 0.5) -> float:
    place = int(len(values) * rank)
    return float(np.partition(values, place)[place]) if len(values) else default
