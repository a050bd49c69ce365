"""A PDF page's lines and where they lie, from PDFium.

This runs for every page of every book, so it calls the C functions directly and asks for one box a line.
"""

import ctypes
import itertools
import math
import operator
from array import array
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

HYPHEN = "\ufffe"
"""PDFium joins a line that ends in a hyphen to the next, and puts this in the hyphen's place."""

_BOX_BYTES = 16


def _by_address(function: Any, *arguments: Any) -> Any:
    """The same C function, taking buffers as plain addresses and keeping the GIL, which halves a call's cost."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, *arguments, ctypes.c_void_p)(address)


_char_box = _by_address(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int)
_get_text = _by_address(pdfium.FPDFText_GetText, ctypes.c_int, ctypes.c_int)


class Sheet(NamedTuple):
    lines: list[str]
    boxes: "array[float]"
    """Left, top, right and bottom of each line's first character, in points from the lower left corner."""
    sizes: list[float]
    """Each line's type size, if that was asked for."""


def read_sheet(document: Any, index: int, *, with_sizes: bool) -> Sheet:
    with _text_page(document, index) as (_page, text_page):
        handle, count = ctypes.cast(text_page, ctypes.c_void_p).value, max(pdfium.FPDFText_CountChars(text_page), 0)
        buffer = array("H", bytes(4 * count + 4))
        units = max(_get_text(handle, 0, count, buffer.buffer_info()[0]) - 1, 0) if count else 0
        text = str(memoryview(buffer)[:units], "utf-16-le", "replace")
        lines, starts = _lines(text, is_one_unit_each=len(text) == units)
        if units != count:
            starts = [pdfium.FPDFText_GetCharIndexFromTextIndex(text_page, start) for start in starts]
        boxes = array("f", bytes(_BOX_BYTES * len(lines)))
        deque(map(_char_box, itertools.repeat(handle), starts, itertools.count(boxes.buffer_info()[0], _BOX_BYTES)), 0)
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
    lengths = list(map(len, raw)) if is_one_unit_each else [len(line.encode("utf-16-le")) // 2 for line in raw]
    starts = list(map(operator.add, itertools.accumulate(lengths, initial=0), range(0, 2 * len(raw), 2)))
    if (lines := list(map(str.strip, raw))) == raw and all(lines):
        return lines, starts
    visible = [start + whole.index(line[0]) for start, whole, line in zip(starts, raw, lines, strict=True) if line]
    return list(filter(None, lines)), visible


def _type_size(text_page: Any, index: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    return float(round(pdfium.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d), 1))
