"""The `pages` argument of a read.

3   3-5   3,7-9   40-     positions in the file
p.162   pp. 12-14   xii   numbers as printed
7+16000-9                 from a character of page 7 on, as a cut read says to continue
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import quoted

_POSITIONS = re.compile(r"(\d{1,6})(?:\+(\d{1,9}))?(?:(-)(\d{1,6})?)?", re.ASCII)
_PRINTED = re.compile(r"(?:pp?\.?(?=\d)|pp?\.)(.+)", re.IGNORECASE)
_MOST_RANGES = 100


class Range(NamedTuple):
    first: int
    last: int
    offset: int = 0

    def __str__(self) -> str:
        start = f"{self.first}+{self.offset}" if self.offset else str(self.first)
        return start if self.first == self.last else f"{start}-{self.last}"


def parse(typed: str, pages: int, load_labels: Callable[[], Sequence[str | None]]) -> list[Range]:
    """Each page's printed number is loaded only if one is asked for."""
    pieces = re.sub(r"\.\.|[–—]", "-", "".join(typed[:2000].split())).strip(",").split(",")
    if len(pieces) > _MOST_RANGES or len(typed) > 2000:
        raise BookwheelError(f"That is more than {_MOST_RANGES} ranges of pages.", "Read them in several calls.")
    is_printed = bool(_PRINTED.fullmatch(pieces[0]))
    labels = cache(load_labels)
    ranges = [(not is_printed and _positions(piece, pages)) or _printed(piece, labels()) for piece in pieces]
    for found in ranges:
        if not 1 <= found.first <= found.last:
            raise BookwheelError(
                f"The book has pages 1 to {pages}, so {quoted(typed, 40)} names none.",
                "Give a range within that, the lower number first. A printed number is written like p.12.",
            )
    return ranges


def _positions(piece: str, pages: int) -> Range | None:
    if not (found := _POSITIONS.fullmatch(piece)):
        return None
    end = int(found[4]) if found[4] else pages if found[3] else int(found[1])
    return Range(int(found[1]), min(end, pages), int(found[2] or 0))


def _printed(piece: str, labels: Sequence[str | None]) -> Range:
    printed = found[1] if (found := _PRINTED.fullmatch(piece)) else piece
    known = {label.casefold() for label in labels if label}
    # A label may have a hyphen of its own, as in A-3.
    splits = [
        (printed, printed),
        *((printed[:at], printed[at + 1 :]) for at, mark in enumerate(printed) if mark == "-"),
    ]
    for first, last in splits:
        if {first.casefold(), last.casefold()} <= known:
            return Range(_pages_printed(first, labels)[0], _pages_printed(last, labels)[-1])
    raise BookwheelError(
        f"No page is numbered {quoted(printed, 40)}.",
        f"Give positions from 1 to {len(labels)} like 3-5, or a printed number like p.12.",
    )


def _pages_printed(label: str, labels: Sequence[str | None]) -> list[int]:
    """Neighbours can share a number, as the parts of one long printed page do."""
    pages = [page for page, other in enumerate(labels, 1) if other and other.casefold() == label.casefold()]
    if pages[-1] - pages[0] >= len(pages):
        raise BookwheelError(
            f"The number {label} is printed on more than one page: positions {', '.join(map(str, pages[:8]))}.",
            "Give the position that you mean.",
        )
    return pages
