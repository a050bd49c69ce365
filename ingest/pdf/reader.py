"""A PDF, from its pages to a `Body`."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import pypdfium2.raw as pdfium

from bookwheel.ingest import document
from bookwheel.ingest.document import Body, NoTextError, Progress
from bookwheel.ingest.identity.opening import COVER_PIXELS, OPENING_PAGES, Opening
from bookwheel.ingest.pdf import scans, unread
from bookwheel.ingest.pdf.file import open_pdf
from bookwheel.ingest.pdf.layout.stages import lay_out, used_up
from bookwheel.ingest.pdf.opening import opening_of
from bookwheel.ingest.pdf.parts.outline import read_outline
from bookwheel.ingest.pdf.parts.sections import find_sections
from bookwheel.ingest.pdf.printed.fonts import Fonts
from bookwheel.ingest.pdf.printed.lines import sheets_of
from bookwheel.ingest.pdf.printed.ocr import recognised
from bookwheel.ingest.pdf.printed.pictures import png_of
from bookwheel.ingest.pdf.printed.proofs import Proof, read_proof
from bookwheel.ingest.pdf.printed.sheet import Sheet
from bookwheel.shelves import limits
from bookwheel.shelves.blocks import Block, Page
from bookwheel.shelves.states import PageSource
from bookwheel.shelves.text import one_line

_SAMPLED_PAGES = 10
_PAGES_OPEN = OPENING_PAGES
_PAGES_AT_ONCE = 8 * _PAGES_OPEN
_PAGES_PER_OPENING = 24 * _PAGES_AT_ONCE
"""PDFium keeps what it parses until the file is closed, so a long book is reopened this often."""


class PdfReader:
    """Without `ocr` a whole scan raises `ScanError`, and single pages that need OCR come as `UNREAD`."""

    def __init__(self, path: Path, *, ocr: bool) -> None:
        self._path, self._uses_ocr = path, ocr
        self._document, self._fonts = open_pdf(path), Fonts()
        self._count = len(self._document)
        self._recognised: dict[int, Sheet] = {}

    def opening(self) -> Opening:
        self._refuse_scan()
        sheets = list(self._first_sheets)
        if self._uses_ocr:
            self._read_by_ocr(sheets, lambda share: None)
        return opening_of(self._path, self._document, sheets)

    def body(self, progress: Progress) -> Body:
        self._refuse_scan()
        sheets: list[Sheet] = []
        for some in self._batches():
            sheets += some
            progress(0 if self._uses_ocr else len(sheets) / self._count)
        if self._uses_ocr:
            sources = self._read_by_ocr(sheets, progress)
        else:
            sources = dict.fromkeys(self._needing_ocr(sheets), PageSource.UNREAD)
        warnings = [*self._fill_forms(sheets), *unread.warnings(sheets, sources, was_ocr_tried=self._uses_ocr)]
        if not any(sheet.lines for sheet in sheets):
            if sources and not self._uses_ocr:
                raise unread.scan_refusal()
            raise NoTextError("The PDF has no text that can be read.", "Replace it with another edition.")
        layout = lay_out(sheets, [self._label(index) for index in range(self._count)])
        sections = find_sections(layout, read_outline(self._document))
        blocks = [[Block(it.kind, it.text, it.level, it.marker) for it in drafts] for drafts in used_up(layout.pages)]
        origins = (sources.get(index, PageSource.TEXT) for index in range(self._count))
        return Body(list(map(Page, blocks, layout.labels, layout.roles, origins)), sections, warnings)

    def picture(self, page: int, name: str, longest_side: int) -> bytes:
        return png_of(self._document, page - 1, longest_side)

    def cover(self) -> bytes:
        return png_of(self._document, 0, COVER_PIXELS)

    def close(self) -> None:
        self._document.close()

    @cached_property
    def _first_proof(self) -> Proof:
        return self._proof(0)

    @cached_property
    def _first_sheets(self) -> list[Sheet]:
        return sheets_of([self._first_proof], self._fonts)

    def _proof(self, first: int) -> Proof:
        return read_proof(self._document, range(first, min(first + _PAGES_OPEN, self._count)), self._fonts)

    def _batches(self) -> Iterator[list[Sheet]]:
        proofs = self._proofs()
        while some := list(islice(proofs, _PAGES_AT_ONCE // _PAGES_OPEN)):
            yield sheets_of(some, self._fonts)

    def _proofs(self) -> Iterator[Proof]:
        characters = 0
        for first in range(0, self._count, _PAGES_OPEN):
            if first and not first % _PAGES_PER_OPENING:
                self.close()
                self._document = open_pdf(self._path)
            proof = self._proof(first) if first else self._first_proof
            characters += len(proof.codes)
            _refuse_too_much_text(characters, (first + len(proof.crops)) / self._count)
            yield proof

    @cached_property
    def _is_scan(self) -> bool:
        """Judged by a few pages from cover to cover."""
        if sum(len(sheet.lines) > 5 for sheet in self._first_sheets) > OPENING_PAGES / 2:
            return False
        sampled = read_proof(self._document, range(0, self._count, -(-self._count // _SAMPLED_PAGES)), self._fonts)
        return scans.is_scan(sheets_of([sampled], self._fonts))

    def _refuse_scan(self) -> None:
        if self._is_scan and not self._uses_ocr:
            raise unread.scan_refusal()

    def _needing_ocr(self, sheets: list[Sheet]) -> list[int]:
        return scans.needing_ocr(self._document, sheets, is_whole_scan=self._is_scan)

    def _read_by_ocr(self, sheets: list[Sheet], progress: Progress) -> dict[int, PageSource]:
        """Replaces the sheets that need it, and says by index what became of each."""
        indexes = self._needing_ocr(sheets)
        new = [index for index in indexes if index not in self._recognised]
        for done, (index, sheet) in enumerate(zip(new, recognised(self._document, new), strict=True), 1):
            self._recognised[index] = sheet
            progress(done / len(new))
        sources = {}
        for index in indexes:
            sheet = self._recognised[index]
            if sheet.lines:
                sheets[index], sources[index] = sheet, PageSource.OCR
            elif sheet.has_gibberish or sheets[index].has_gibberish:
                sources[index] = PageSource.UNREAD
        return sources

    def _fill_forms(self, sheets: list[Sheet]) -> list[str]:
        """Adds the values in form fields to their pages, and returns any warning."""
        if pdfium.FPDF_GetFormType(self._document) == pdfium.FORMTYPE_NONE:
            return []
        from bookwheel.ingest.pdf.dictionaries import filled_fields

        if (fields := filled_fields(self._path)) is None:
            return ["The values in its form fields could not be read."]
        for index, sheet in enumerate(sheets):
            for text, corners in fields.get(index, ()):
                sheet.write(text, sheet.box_of(*corners))
        return []

    def _label(self, index: int) -> str | None:
        try:
            return one_line(self._document.get_page_label(index), 24) or None
        except UnicodeDecodeError:
            return None


def _refuse_too_much_text(characters: int, share_read: float) -> None:
    """Reading up to the limit takes a minute, so a book that is well on its way to twice as much is stopped sooner."""
    limit = limits.TEXT_CHARACTERS
    if characters > limit or (characters > limit / 16 and characters > 2 * limit * share_read):
        raise document.too_large("characters of text", limit)
