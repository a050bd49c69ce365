"""A PDF page's lines and where they lie, from PDFium.

This runs for every page of every book, so it calls the C functions directly and asks for one box a line.
"""

import ctypes
import math
from array import array
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

HYPHEN = "\ufffe"
"""PDFium joins a line that ends in a hyphen to the next, and puts this in the hyphen's place."""

_Box = ctypes.c_float * 4
_char_box = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ctypes.cast(pdfium.FPDFText_GetLooseCharBox, ctypes.c_void_p).value or 0
)


class Sheet(NamedTuple):
    lines: list[str]
    boxes: "array[float]"
    """Left, top, right and bottom of each line's first character, in points from the lower left corner."""
    sizes: list[float]
    """Each line's type size, if that was asked for."""


def read_sheet(document: Any, index: int, *, with_sizes: bool) -> Sheet:
    with _text_page(document, index) as (_page, text_page):
        count = max(pdfium.FPDFText_CountChars(text_page), 0)
        buffer = (ctypes.c_ushort * (2 * count + 2))()
        units = max(pdfium.FPDFText_GetText(text_page, 0, count, buffer) - 1, 0) if count else 0
        text = str(memoryview(buffer)[:units], "utf-16-le", "replace")
        lines, starts = _lines(text, is_one_unit_each=len(text) == units)
        if units != count:
            starts = [pdfium.FPDFText_GetCharIndexFromTextIndex(text_page, start) for start in starts]
        boxes = array("f", bytes(ctypes.sizeof(_Box) * len(lines)))
        first = boxes.buffer_info()[0]
        targets = range(first, first + ctypes.sizeof(_Box) * len(lines), ctypes.sizeof(_Box))
        deque(map(_char_box, repeat(ctypes.cast(text_page, ctypes.c_void_p).value), starts, targets), 0)
        return Sheet(lines, boxes, [_type_size(text_page, start) for start in starts] if with_sizes else [])


def has_pictures(document: Any, index: int) -> bool:
    with _text_page(document, index) as (page, _text):
        kinds = (
            pdfium.FPDFPageObj_GetType(pdfium.FPDFPage_GetObject(page, number))
            for number in range(pdfium.FPDFPage_CountObjects(page))
        )
        return any(kind != pdfium.FPDF_PAGEOBJ_TEXT for kind in kinds)


@contextmanager
def _text_page(document: Any, index: int) -> Iterator[tuple[Any, Any]]:
    """A page that will not load comes as null handles, which PDFium treats as an empty page."""
    page = pdfium.FPDF_LoadPage(document.raw, index)
    text_page = pdfium.FPDFText_LoadPage(page)
    try:
        yield page, text_page
    finally:
        pdfium.FPDFText_ClosePage(text_page)
        pdfium.FPDF_ClosePage(page)


def _lines(text: str, *, is_one_unit_each: bool) -> tuple[list[str], list[int]]:
    """The lines that are not blank, and the UTF-16 offset of each one's first visible character."""
    raw = text.split("\r\n")
    lengths = map(len, raw) if is_one_unit_each else (len(line.encode("utf-16-le")) // 2 for line in raw)
    lines, starts, start = [], [], 0
    for line, length in zip(raw, lengths, strict=True):
        if visible := line.strip():
            lines.append(visible)
            starts.append(start + line.index(visible[0]))
        start += length + 2
    return lines, starts


def _type_size(text_page: Any, index: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    return float(round(pdfium.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d), 1))
