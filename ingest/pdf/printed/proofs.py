"""All that is asked of PDFium for a few pages, as it comes. The sums are left for many pages at once."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium

from bookwheel.index.packed.runs import ranges
from bookwheel.ingest.pdf.printed import calls
from bookwheel.ingest.pdf.printed.calls import Array
from bookwheel.ingest.pdf.printed.fonts import Fonts
from bookwheel.ingest.pdf.printed.shapes import read_shapes

_IS_INK = np.ones(0x3002, bool)
_IS_INK[[9, 10, 13, 32, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000]] = False


class Proof(NamedTuple):
    """A word here also ends where its font or baseline changes, and a run is words that share those."""

    codes: Array
    """The characters, with a space before and after each page."""
    word_counts: Array
    """For each page."""
    starts: Array
    ends: Array
    boxes: Array
    """Those of each word's first and last characters."""
    run_lengths: Array
    matrices: Array
    sizes: Array
    fonts: Array
    are_unmapped: Array
    shapes: Array
    shape_counts: Array
    crops: Array


def read_proof(document: Any, indexes: Sequence[int], fonts: Fonts) -> Proof:
    """The pages are all open at once. One that will not load comes as null handles, which read as an empty page."""
    pages = [pdfium.FPDF_LoadPage(document.raw, index) for index in indexes]
    text_pages = list(map(pdfium.FPDFText_LoadPage, pages))
    try:
        return _proof(pages, calls.Characters(text_pages), fonts)
    finally:
        for page, text_page in zip(pages, text_pages, strict=True):
            pdfium.FPDFText_ClosePage(text_page)
            pdfium.FPDF_ClosePage(page)


def _proof(pages: list[Any], characters: calls.Characters, fonts: Fonts) -> Proof:
    codes = characters.codes()
    starts, ends, objects = _words(codes, characters)
    runs = _changes(objects).nonzero()[0]
    leaders, text_objects = starts[runs[:-1]], objects[runs[:-1]].tolist()
    font_numbers = np.array(fonts.numbers_of(calls.fonts_of(text_objects)), np.int32)
    crops, known = list(map(_crop, pages)), set(text_objects)
    shapes = [read_shapes(page, known, crop) for page, crop in zip(pages, crops, strict=True)]
    return Proof(
        codes,
        np.diff(starts.searchsorted(characters.firsts)),
        starts,
        ends,
        characters.boxes(np.stack((starts, ends - 1), axis=1).ravel()).reshape(-1, 2, 4),
        np.diff(runs),
        characters.matrices(leaders),
        characters.sizes(leaders),
        font_numbers,
        characters.are_unmapped(leaders),
        np.fromiter(chain.from_iterable(chain(*shapes)), np.float32).reshape(-1, 5),
        np.array(list(map(len, shapes))),
        np.array(crops, np.float32),
    )


def _crop(page: Any) -> tuple[float, float, float, float]:
    crop = pdfium.FS_RECTF()
    pdfium.FPDF_GetPageBoundingBox(page, crop)
    return crop.left, crop.bottom, crop.right, crop.top


def _words(codes: Array, characters: calls.Characters) -> tuple[Array, Array, Array]:
    """Each word's first character, the one after its last, and its text object."""
    is_ink, is_dot = _IS_INK.take(codes, mode="clip"), codes == ord(".")
    # A row of dots is one word, or a table of contents would cost as much as a chapter.
    is_ink[3:-3] |= is_dot[:-6] & is_dot[2:-4] & is_dot[4:-2] & is_dot[6:] & (codes[3:-3] == ord(" "))
    is_ink[characters.firsts - 1] = False
    edges = np.flatnonzero(is_ink[1:] != is_ink[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    objects = characters.objects(starts)
    # An object's characters come together, so only its last word can run on into the next object.
    last = _changes(objects)[1:].nonzero()[0]
    last = last[ends[last] - starts[last] > 1]
    mixed = last[characters.objects(ends[last] - 1) != objects[last]]
    inside = ranges(starts[mixed], ends[mixed] - starts[mixed])
    owners = characters.objects(inside)
    is_cut = _changes(owners)[:-1] & is_ink[inside - 1] & (owners != 0)
    starts, ends = (np.concatenate((edges, inside[is_cut])) for edges in (starts, ends))
    order = starts.argsort(kind="stable")
    return starts[order], np.sort(ends, kind="stable"), np.concatenate((objects, owners[is_cut]))[order]


def _changes(values: Array) -> Array:
    """Marks where each run of equal values starts, and then where the last one ends."""
    is_edge = np.ones(len(values) + 1, bool)
    is_edge[1:-1] = values[1:] != values[:-1]
    return is_edge
