"""The stages that one book goes through in a worker: open, check the first pages, read, count."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bookwheel.index.packed.batch import Batch
from bookwheel.index.packed.counting import Counter, Entry
from bookwheel.ingest.document import Body, Opening, Page, Progress, ScanError, Section
from bookwheel.ingest.formats import open_reader
from bookwheel.ingest.identity.title_page import Identity, identify
from bookwheel.ingest.identity.verdict import Check, Order, Verdict, check
from bookwheel.shelves.states import Role

_PRIORS = {Role.BODY: 1.0, Role.LICENCE: 0.3, Role.CONTENTS: 0.1, Role.INDEX: 0.1}
_counter = Counter()


@dataclass(frozen=True)
class Extraction:
    opening: Opening
    identity: Identity
    body: Body
    words: Batch


def extract(path: Path, order: Order | None, ocr: bool, progress: Progress) -> Extraction | Check:
    """The whole book or, if its first pages do not bear the order out, the check that says why."""
    with closing(open_reader(path, path.suffix[1:], ocr=ocr)) as reader:
        opening = reader.opening()
        if order and (checked := check(opening, order)).verdict != Verdict.RIGHT:
            return checked
        body = reader.body(progress)
    return Extraction(opening, identify(opening), body, _counter.count(entries(body.pages, body.sections)))


def read_opening(path: Path, format: str, progress: Progress) -> Opening:
    """The first pages alone. A scan's are empty."""
    try:
        with closing(open_reader(path, format)) as reader:
            return reader.opening()
    except ScanError:
        return Opening([])


def entries(pages: Sequence[Page], sections: Sequence[Section]) -> list[Entry]:
    """Pages as the index takes them. A page's heading is every section that it is in or starts, with their parents."""
    found, upcoming = [], list(reversed(sections))
    path: list[Section] = []
    for number, page in enumerate(pages, 1):
        above: list[Section] = [] if upcoming and upcoming[-1][2:] == (number, 0) else list(path)
        while upcoming and upcoming[-1].page == number:
            section = upcoming.pop()
            path = [*(parent for parent in path if parent.level < section.level), section]
            above += path
        heading = "\n".join(dict.fromkeys(section.title for section in above))
        found.append(Entry(number, page.text, heading, _PRIORS[page.role]))
    return found
