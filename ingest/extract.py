"""The stages that one book goes through in a worker: open, check the first pages, read, count, pack."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from bookwheel.index.packed.batch import Batch
from bookwheel.index.packed.tokenizer import Tokenizer
from bookwheel.ingest.document import Progress, ScanError
from bookwheel.ingest.formats import open_reader
from bookwheel.ingest.identity.cover import with_cover
from bookwheel.ingest.identity.naming import Identity, identify
from bookwheel.ingest.identity.opening import Opening
from bookwheel.ingest.identity.verdict import Judgement, Order, Verdict, check
from bookwheel.ingest.indexable import documents
from bookwheel.ingest.tesseract import can_ocr
from bookwheel.shelves.blocks import Section
from bookwheel.shelves.packing import PackedPage, packed

_tokenizer = Tokenizer()


@dataclass(frozen=True)
class Extraction:
    opening: Opening
    identity: Identity
    pages: list[PackedPage]
    sections: list[Section]
    warnings: list[str]
    words: Batch


def extract(path: Path, order: Order | None, ocr: bool, progress: Progress) -> Extraction | Judgement:
    """The whole book or, if its first pages do not bear the order out, the check that says why."""
    with closing(open_reader(path, path.suffix[1:], ocr=ocr)) as reader:
        opening = with_cover(reader.opening(), order, reader.cover)
        if order and (checked := check(opening, order)).verdict != Verdict.RIGHT:
            return checked
        body = reader.body(progress)
    words = _tokenizer.batch(documents(body.pages, body.sections))
    pages = [PackedPage(packed(page.blocks), page.label, page.role, page.source) for page in body.pages]
    return Extraction(opening, identify(opening), pages, body.sections, body.warnings, words)


def read_opening(path: Path, format: str, order: Order | None = None) -> Opening:
    """The first pages alone. A scan's are empty, unless there is an order to check and OCR to do it with."""
    for ocr in (False, True) if order and can_ocr() else (False,):
        with suppress(ScanError), closing(open_reader(path, format, ocr=ocr)) as reader:
            return with_cover(reader.opening(), order, reader.cover)
    return Opening([])


def check_file(path: Path, format: str, order: Order, progress: Progress) -> Judgement:
    return check(read_opening(path, format, order), order)
