"""The PDFium functions that run for every word and shape, each mapped over many arguments at once.

pypdfium2's bindings convert every argument and release the GIL, which costs twice as much as these functions do.
So they are called through bare prototypes, and this is the only module that does so.
"""

import ctypes
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, starmap
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

Array = NDArray[Any]

_SLOTS, _FLOATS = 1024, 6
_results = np.zeros((_SLOTS, _FLOATS), np.float32)
_floats = (ctypes.c_float * _results.size).from_buffer(_results.data)
_addresses = [[ctypes.byref(_floats, 4 * at) for at in range(column, _results.size, _FLOATS)] for column in range(4)]


def _bare(function: Any, result: Any, *arguments: Any) -> Any:
    """With no `arguments` nothing is converted, so a pointer must be passed as a ctypes object."""
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = arguments or None  # type: ignore[assignment]
    return bare


_text = _bare(pdfium.FPDFText_GetText, ctypes.c_int)
_char_box = _bare(pdfium.FPDFText_GetLooseCharBox, None)
_char_matrix = _bare(pdfium.FPDFText_GetMatrix, None)
_char_size = _bare(pdfium.FPDFText_GetFontSize, ctypes.c_double)
_char_code = _bare(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_char_is_unmapped = _bare(pdfium.FPDFText_HasUnicodeMapError, ctypes.c_int)
_char_object = _bare(pdfium.FPDFText_GetTextObject, ctypes.c_size_t)
_page_object = _bare(pdfium.FPDFPage_GetObject, ctypes.c_size_t)
_form_object = _bare(pdfium.FPDFFormObj_GetObject, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_ulong)
_object_font = _bare(pdfium.FPDFTextObj_GetFont, ctypes.c_size_t, ctypes.c_void_p)
_object_kind = _bare(pdfium.FPDFPageObj_GetType, ctypes.c_int, ctypes.c_void_p)
_object_bounds = _bare(pdfium.FPDFPageObj_GetBounds, None)


def _handle(pointer: Any) -> Any:
    """The form of a pointer that ctypes passes quickest."""
    return ctypes.byref(pointer.contents) if pointer else None


def _each(function: Any, *arguments: Iterable[Any]) -> Iterator[Any]:
    """As `map`, which would build a new tuple for every call."""
    return starmap(function, zip(*arguments, strict=False))


def _filled(function: Any, count: int, *arguments: Iterator[Any], pointers: int, floats: int) -> Array:
    """What a function writes through its last `pointers` arguments: a row of `floats` for each of `count` calls."""
    rows = np.empty((count, floats), np.float32)
    for first in range(0, count, _SLOTS):
        deque(islice(_each(function, *arguments, *_addresses[:pointers]), _SLOTS), 0)
        rows[first : first + _SLOTS] = _results[: count - first, :floats]
    return rows


class Characters:
    """Some text pages, with their characters numbered through. Methods take those numbers, in rising order."""

    def __init__(self, text_pages: Sequence[Any]) -> None:
        self._handles = list(map(_handle, text_pages))
        self._counts = [max(pdfium.FPDFText_CountChars(text_page), 0) for text_page in text_pages]
        self.firsts = np.cumsum([1, *(count + 1 for count in self._counts)])
        """The number of each page's first character, and then the total. One number is left out between pages."""

    def codes(self) -> Array:
        """With a space for each number that is left out."""
        codes = np.full(self.firsts[-1], ord(" "), np.uint32)
        units = np.empty(2 * max(self._counts) + 1, np.uint16)
        address = ctypes.c_void_p(units.ctypes.data)
        for handle, first, count in zip(self._handles, self.firsts.tolist(), self._counts, strict=False):
            if count and _text(handle, 0, count, address) == count + 1:
                codes[first : first + count] = units[:count]
            else:
                # That quick way leaves out control characters, which would shift every number after them.
                codes[first : first + count] = list(_each(_char_code, repeat(handle), range(count)))
        return codes

    def boxes(self, numbers: Array) -> Array:
        """Left, top, right and bottom, by the font's widths and not the ink's."""
        return _filled(_char_box, len(numbers), *self._arguments(numbers), pointers=1, floats=4)

    def matrices(self, numbers: Array) -> Array:
        return _filled(_char_matrix, len(numbers), *self._arguments(numbers), pointers=1, floats=6)

    def sizes(self, numbers: Array) -> Array:
        return np.fromiter(_each(_char_size, *self._arguments(numbers)), np.float32, len(numbers))

    def are_unmapped(self, numbers: Array) -> Array:
        return np.fromiter(_each(_char_is_unmapped, *self._arguments(numbers)), np.bool_, len(numbers))

    def objects(self, numbers: Array) -> Array:
        """The address of each one's text object, which has one font, size and baseline."""
        return np.fromiter(_each(_char_object, *self._arguments(numbers)), np.uint64, len(numbers))

    def _arguments(self, numbers: Array) -> tuple[Iterator[Any], Iterator[int]]:
        """Each character's text page, and its index there."""
        edges = numbers.searchsorted(self.firsts)
        counts = edges[1:] - edges[:-1]
        indexes = numbers - self.firsts[:-1].repeat(counts)
        return chain.from_iterable(map(repeat, self._handles, counts.tolist())), iter(indexes.tolist())


def fonts_of(objects: list[int]) -> list[int]:
    return list(_each(_object_font, objects))


def objects_on(page: Any) -> list[int]:
    return list(_each(_page_object, repeat(_handle(page)), range(pdfium.FPDFPage_CountObjects(page))))


def objects_in(form: int) -> list[int]:
    return list(_each(_form_object, repeat(form), range(pdfium.FPDFFormObj_CountObjects(as_object(form)))))


def kinds_of(objects: list[int]) -> list[int]:
    return list(_each(_object_kind, objects))


def bounds_of(objects: list[int]) -> Array:
    """Left, bottom, right and top."""
    return _filled(_object_bounds, len(objects), map(ctypes.c_void_p, objects), pointers=4, floats=4)


def as_object(address: int) -> Any:
    """For pypdfium2's own bindings."""
    return ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)


def as_font(address: int) -> Any:
    return ctypes.cast(address, pdfium.FPDF_FONT)
