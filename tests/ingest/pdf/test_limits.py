"""Small files that hold more than the reader may take, read in a worker under its memory cap."""

import sys
import zlib

import pytest

from bookwheel.ingest.extract import extract
from bookwheel.ingest.workers import Task, Workers
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from tests.ingest.pdf.setting import body_of

LINE = b"the tide mill turns " * 10


def repeating(path, pages, lines):
    """All of its pages share one compressed stream of text."""
    stream = zlib.compress(b"BT /F 3 Tf 4 TL 10 790 Td %s ET" % (b"(%s)'\n" % LINE * lines), 1)
    numbers = range(4, 4 + pages)
    path.write_bytes(
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/MediaBox[0 0 600 800]"
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        + b"/Count %d/Kids[%s]>>endobj\n" % (pages, b" ".join(b"%d 0 R" % number for number in numbers))
        + b"3 0 obj<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream endobj\n" % (len(stream), stream)
        + b"".join(b"%d 0 obj<</Type/Page/Parent 2 0 R/Contents 3 0 R>>endobj\n" % number for number in numbers)
        + b"trailer<</Root 1 0 R>>\n%%EOF"
    )
    return path


def extract_in_little_memory(path, progress):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (400 * limits.MB, 400 * limits.MB))
    return extract(path, None, False, progress)


def test_text_up_to_the_limit_is_read_and_no_more(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 100 * 10 * len(LINE))
    assert len(body_of(repeating(tmp_path / "a.pdf", 97, 10)).pages) == 97
    with pytest.raises(BookwheelError, match="too large"):
        body_of(repeating(tmp_path / "b.pdf", 103, 10))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_far_too_much_text_is_refused_before_it_fills_the_memory(tmp_path, monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath)
    files = {
        "many pages": repeating(tmp_path / "a.pdf", 8000, 150),
        "one page": repeating(tmp_path / "b.pdf", 1, 50_000),
        "ordinary": repeating(tmp_path / "c.pdf", 1, 10),
    }
    with Workers(1) as workers:
        outcomes = workers.run_all({name: Task(extract_in_little_memory, (path,), 300) for name, path in files.items()})
    assert "characters of text" in str(outcomes["many pages"])
    assert "memory" in str(outcomes["one page"])
    assert len(outcomes["ordinary"].pages) == 1
