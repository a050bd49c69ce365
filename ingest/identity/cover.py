"""Reading a picture cover by OCR. It takes about a second, so it is done only when the text leaves a question open."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median

from bookwheel.ingest import tesseract
from bookwheel.ingest.identity.naming import titles_of
from bookwheel.ingest.identity.opening import LONGEST_LINE, MOST_LINES, Line, Opening
from bookwheel.ingest.identity.titles import key_words
from bookwheel.ingest.identity.verdict import Order, Verdict, check
from bookwheel.ingest.identity.witness import Source
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

_DOTS_AN_INCH = 150
_LEAST_CONFIDENCE = 75
_LIKE_SIZES = 0.85


def with_cover(opening: Opening, order: Order | None, picture: Callable[[], bytes | None]) -> Opening:
    """The opening, with its cover read if there is one, Tesseract is installed and the answer could change."""
    if not (opening.has_artwork and _is_open(opening, order) and tesseract.can_ocr() and (png := picture())):
        return opening
    try:
        lines = _lines(tesseract.words_in(_grey(png), _DOTS_AN_INCH, is_sparse=True))
    except BookwheelError:  # A Tesseract that fails only leaves the question as open as it was.
        return opening
    if opening.is_paged and (merged := _merged(opening.pages[0], lines)):
        return replace(opening, pages=[merged, *opening.pages[1:]])
    return replace(opening, cover=lines)


def _is_open(opening: Opening, order: Order | None) -> bool:
    if not (titles := titles_of(opening)):
        return True
    best = titles[0]
    if order and (verdict := check(opening, order).verdict) is not Verdict.RIGHT:
        return verdict is Verdict.UNSURE or not best.is_agreed
    if best.is_agreed:
        return False
    is_disputed = any(title.score > 0.6 * best.score and title.sources[0] not in best.sources for title in titles)
    # One line over a picture may be only its caption.
    is_whole_page = best.is_firm and any(len(witness.lines) > 1 for witness in best.witnesses)
    return is_disputed or not (is_whole_page or (best.sources[0] is Source.METADATA and best.score > 2.5))


def _grey(png: bytes) -> bytes:
    """Given colours, Tesseract loses more of the type that stands on them. Pillow loads only for a picture."""
    from PIL import Image

    grey = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("L").save(grey, "PPM")
    return grey.getvalue()


def _lines(found: Sequence[tesseract.Word]) -> list[Line]:
    """In pixels, which do as well as points within one page."""
    lines: list[Line] = []
    for _, group in groupby((word for word in found if word.confidence >= _LEAST_CONFIDENCE), lambda word: word.line):
        row = list(group)
        text = one_line(" ".join(word.text for word in row), LONGEST_LINE)
        if sum(map(str.isalnum, text)) < 2:
            continue
        size, base = median(map(_type_size, row)), min(word.bottom for word in row)
        if lines and _LIKE_SIZES < size / lines[-1].size < 1 / _LIKE_SIZES:
            size = lines[-1].size
        lines.append(Line(text, round(size, 1), base))
    return lines[:MOST_LINES]


def _type_size(word: tesseract.Word) -> float:
    """From the height of its ink, which depends on whether its letters rise and descend."""
    ems = 0.52 + 0.2 * bool(re.search(r"[^acegmnopqrsuvwxyz]", word.text)) + 0.2 * bool(re.search("[gjpqy]", word.text))
    return max(word.bottom - word.top, 1) / ems


def _merged(page: Sequence[Line], seen: Sequence[Line]) -> list[Line]:
    """A first page with what only its picture shows. Empty if they share no line by which to match their scales."""
    typed = {key_words(line.text): line for line in page if key_words(line.text)}
    shared = [(typed[key_words(line.text)], line) for line in seen if key_words(line.text) in typed]
    if not shared:
        return []
    scale = median(in_text.top / max(in_picture.top, 1) for in_text, in_picture in shared)
    pictured = (
        Line(line.text, max(round(line.size * scale, 1), 1), line.top * scale)
        for line in seen
        if len(line.text.split()) > 2
    )
    return [*(new for new in pictured if all(abs(new.top - old.top) > old.size / 2 for old in page)), *page]
