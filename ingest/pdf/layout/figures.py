"""Figures: pictures and drawings, with their captions and the words inside them."""

import re
from collections.abc import Iterator

from bookwheel.ingest.pdf.layout.clusters import clusters
from bookwheel.ingest.pdf.layout.drafts import Draft
from bookwheel.ingest.pdf.layout.measures import Measures
from bookwheel.ingest.pdf.printed.sheet import Box, Line, Sheet, around
from bookwheel.shelves.blocks import Kind

_CAPTION = re.compile(
    r"(?i:fig(?:ure|ura|\.)?|abb(?:ildung|\.)|illustration|diagram|рис(?:унок|\.)|図|图)"
    r" ?[A-Z]?\d[\d.–-]*+(?:[a-z]?[:.]| [^a-z(]|$)"
)
_MAY_BE_CAPTION = (Kind.PARAGRAPH, Kind.HEADING)
_SMALLEST_SIDE, _SMALLEST_AREA = 18, 2500
_NEAR = 9.0
_CORNER = 16
_BACKDROP = 0.8
"""A picture that covers this much of a page with text on it is no figure."""


def take_figures(sheet: Sheet, book: Measures) -> list[Draft]:
    """A draft for each figure, and one for the labels in it, whose lines the sheet loses."""
    drafts = []
    for box in _pictures_and_drawings(sheet):
        inside = box.among(sheet.lines)
        near = Box(box.left - _NEAR, box.top - _NEAR, box.right + _NEAR, box.bottom + _NEAR)
        if inside and not _are_labels(inside, box, sheet, book):
            continue
        drafts.append(Draft(Kind.FIGURE, "", box))
        beside = [line for line in near.among(sheet.lines) if len(line.text) < 6 and line not in inside]
        if labels := [line for line in inside + beside if not _CAPTION.match(line.text)]:
            drafts.append(Draft(Kind.PARAGRAPH, " ".join(line.text for line in labels), box))
            taken = set(labels)
            sheet.lines = [line for line in sheet.lines if line not in taken]
    return drafts


def attach_captions(drafts: list[Draft]) -> list[Draft]:
    """Gives each caption to the figure next to it. One with no such figure marks a figure that was not found."""
    for place, draft in enumerate(drafts):
        if draft.kind in _MAY_BE_CAPTION and draft.size and _CAPTION.match(draft.text):
            above = place - 1
            # A figure and its labels are the only drafts with no size.
            while above >= 0 and not drafts[above].size and drafts[above].kind == Kind.PARAGRAPH:
                above -= 1
            beside = (drafts[at] for at in (above, place + 1) if 0 <= at < len(drafts))
            figure = next((it for it in beside if it.kind == Kind.FIGURE and not it.text), None)
            if figure:
                figure.text, draft.text = " ".join(draft.text.split()), ""
            elif ":" in draft.text[:20] or len(draft.text) < 80:
                draft.kind, draft.text = Kind.FIGURE, " ".join(draft.text.split())
    return [draft for draft in drafts if draft.text or draft.kind in (Kind.FIGURE, Kind.FORMULA)]


def _pictures_and_drawings(sheet: Sheet) -> Iterator[Box]:
    pictures = {box for box in sheet.pictures if not sheet.lines or box.area < _BACKDROP * sheet.width * sheet.height}
    curves = set(sheet.curves)
    if not pictures and len(curves) < 2:
        return
    for group in clusters([*pictures, *curves, *(sheet.rules if curves else ())], _NEAR):
        box = around(group)
        if min(box.width, box.height) < _SMALLEST_SIDE or box.area < _SMALLEST_AREA:
            continue
        strokes = sum(shape in curves and not _is_frame(shape, box) for shape in group)
        pictured = pictures.intersection(group)
        if (strokes >= 2 and 12 * strokes > len(group)) or (
            pictured and (box := around(pictured)).area >= _SMALLEST_AREA
        ):
            yield box


def _is_frame(curve: Box, whole: Box) -> bool:
    """A rounded box around text, or one of its corners or sides."""
    at_side = min(curve.left - whole.left, whole.right - curve.right) < 4
    at_end = min(curve.top - whole.top, whole.bottom - curve.bottom) < 4
    is_corner = at_side and at_end and max(curve.width, curve.height) < _CORNER
    return (
        is_corner
        or curve.width > 0.93 * whole.width
        or (at_side and curve.width < _CORNER and curve.height > 0.9 * whole.height)
    )


def _are_labels(lines: list[Line], box: Box, sheet: Sheet, book: Measures) -> bool:
    """And not text that has a picture or an ornament behind it."""
    inked = sum((line.right - line.left) * line.size for line in lines)
    long = sum(len(line.text) > 45 for line in lines)
    has_title = any(line.size > 1.5 * book.size and len(line.text) > 12 for line in lines)
    is_backdrop = box.area > _BACKDROP * sheet.width * sheet.height
    return inked < 0.22 * box.area and 5 * long <= len(lines) and not has_title and not is_backdrop
