"""Our PDF reader beside other tools that make Markdown of a PDF, each of them if it is installed."""

import importlib.util
import re
import time

import pypdfium2

from bookwheel.shelves.blocks import markdown
from tests.benchmarks.timing import report
from tests.ingest.pdf.setting import body_of

_BOOKS, _PAGES = 8, 20
_FENCED = re.compile(r"^```.*\n((?:.*\n)*?)```", re.MULTILINE)
_TABLE_ROW = re.compile(r"^\|(?![-| :]*$).*\|$", re.MULTILINE)


def bookwheel(path):
    return "\n\n".join(markdown(page.blocks, number) for number, page in enumerate(body_of(path).pages, 1))


def liteparse(path):
    from liteparse import LiteParse

    return LiteParse(ocr_enabled=False, output_format="markdown", quiet=True).parse(path).text


def pymupdf4llm(path):
    from pymupdf4llm import to_markdown

    return to_markdown(str(path), use_ocr=False)


def readers(bench):
    """The same pages for each, without OCR. The counts say how much structure a reader gives, and not how rightly."""
    paths = sorted(bench.books.rglob("*.pdf"))
    extracts = [_middle_of(path, bench.scratch) for path in paths[:: max(len(paths) // _BOOKS, 1)][:_BOOKS]]
    pages = sum(count for _, count in extracts)
    for read in (bookwheel, liteparse, pymupdf4llm):
        if not extracts or not importlib.util.find_spec(read.__name__):
            continue
        read(extracts[0][0])
        start = time.process_time()
        text = "\n".join(read(path) for path, _ in extracts)
        taken = time.process_time() - start
        code = sum(bool(line.strip()) for fenced in _FENCED.findall(text) for line in fenced.splitlines())
        found = f"{code:,} lines of fenced code, {len(_TABLE_ROW.findall(text)):,} table rows"
        report(f"{read.__name__}: CPU time a page, of {pages}", taken / pages, note=found)


def _middle_of(path, folder):
    source, extract = pypdfium2.PdfDocument(path), pypdfium2.PdfDocument.new()
    first = max(len(source) - _PAGES, 0) // 2
    extract.import_pages(source, list(range(first, min(first + _PAGES, len(source)))))
    extract.save(target := folder / f"middle-{path.name}")
    return target, len(extract)
