"""What a page draws besides text: rules, curves and pictures."""

import ctypes
from collections.abc import Iterator
from enum import IntEnum
from itertools import filterfalse
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from bookwheel.ingest.pdf.printed import calls

_THICKEST_RULE = 3.2
_MOST_SEGMENTS = 600
_DEEPEST_FORM = 4

_Bounds = tuple[float, float, float, float]
_Row = tuple[float, ...]


class Shape(IntEnum):
    RULE = 0
    CURVE = 1
    PICTURE = 2


def read_shapes(page: Any, text_objects: set[int], crop: _Bounds) -> list[_Row]:
    """A row for each shape: its kind, and two opposite corners in the file's own space."""
    others = list(filterfalse(text_objects.__contains__, calls.objects_on(page)))
    return list(_shapes(others, (crop[2] - crop[0]) * (crop[3] - crop[1]), 0))


def _shapes(objects: list[int], page_area: float, depth: int) -> Iterator[_Row]:
    kinds = calls.kinds_of(objects)
    drawn = [place for place, kind in enumerate(kinds) if kind != pdfium.FPDF_PAGEOBJ_TEXT]
    if not drawn:
        return
    for place, bounds in zip(drawn, calls.bounds_of([objects[place] for place in drawn]).tolist(), strict=True):
        left, bottom, right, top = bounds
        if right - left < _THICKEST_RULE or top - bottom < _THICKEST_RULE:
            # Even a picture: dvips draws its rules as stretched pixels.
            yield Shape.RULE, left, bottom, right, top
        elif kinds[place] == pdfium.FPDF_PAGEOBJ_IMAGE:
            yield Shape.PICTURE, left, bottom, right, top
        elif kinds[place] == pdfium.FPDF_PAGEOBJ_PATH:
            yield from _path(calls.as_object(objects[place]), (left, bottom, right, top))
        elif kinds[place] == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            inner = list(_shapes(calls.objects_in(objects[place]), page_area, depth + 1))
            if len(inner) > 3 and (right - left) * (top - bottom) < 0.5 * page_area:
                yield Shape.PICTURE, left, bottom, right, top
            elif inner:
                matrix = _matrix_of(calls.as_object(objects[place]))
                yield from ((kind, *matrix.on_rect(*corners)) for kind, *corners in inner)


def _path(path: Any, bounds: _Bounds) -> list[_Row]:
    """A frame or a grid as its rules, shading as nothing, and anything else as one curve."""
    left, bottom, right, top = bounds
    segments = pdfium.FPDFPath_CountSegments(path)
    is_small = right - left < 12 and top - bottom < 12
    is_stroked = ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, ctypes.c_int(), is_stroked)
    if not is_stroked.value and 4 <= segments <= 5 and not is_small:
        return []
    strokes = None if is_small or segments > _MOST_SEGMENTS else _straight_strokes(path, segments)
    if strokes is None:
        return [(Shape.CURVE, *bounds)]
    matrix = _matrix_of(path)
    return [(Shape.RULE, *matrix.on_point(*stroke[:2]), *matrix.on_point(*stroke[2:])) for stroke in strokes]


def _straight_strokes(path: Any, segments: int) -> list[_Bounds] | None:
    """None unless every stroke is level or plumb."""
    strokes, x, y = [], ctypes.c_float(), ctypes.c_float()
    from_x = from_y = 0.0
    for number in range(segments):
        segment = pdfium.FPDFPath_GetPathSegment(path, number)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if (kind := pdfium.FPDFPathSegment_GetType(segment)) != pdfium.FPDF_SEGMENT_MOVETO:
            if kind == pdfium.FPDF_SEGMENT_BEZIERTO or min(abs(x.value - from_x), abs(y.value - from_y)) > 0.1:
                return None
            strokes.append((from_x, from_y, x.value, y.value))
        from_x, from_y = x.value, y.value
    return strokes


def _matrix_of(drawn: Any) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawn, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)
