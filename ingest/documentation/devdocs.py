"""One DevDocs set as a manuscript. `db.json` has its pages by path, and `index.json` the names that lead to them."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bookwheel.ingest.cores import map_on_cores
from bookwheel.ingest.document import Progress
from bookwheel.ingest.documentation import order
from bookwheel.ingest.documentation.article import Article, Entry
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.packing import Manuscript, left_out
from bookwheel.ingest.documentation.web import reading
from bookwheel.ingest.documentation.web.trees import remove, words_of
from bookwheel.ingest.epub.writer import Imprint
from bookwheel.ingest.html.parsing import parse_html
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

_CREDITS = "credits of the set"
_HOME = "index"
_CALL = re.compile(r"\(.*\)$| \(.*\)$")


class _Name(NamedTuple):
    name: str
    page: str
    anchor: str
    type: str


def manuscript(database: bytes, index: bytes, said: Mapping[str, str], progress: Progress) -> Manuscript:
    """`said` is what the catalogue says of the set: its "title", "version" and "attribution", which is HTML."""
    pages = {path: page.encode(errors="replace") for path, page in _object(database).items() if isinstance(page, str)}
    files = Files.held({path: page for path, page in pages.items() if path != _CREDITS})
    listed, by_page = _object(index), defaultdict(list)
    for each in _names(listed):
        by_page[each.page].append(each)
    read = map_on_cores(
        lambda page: _article(files, page, by_page[page]), files.pages(), files.sizes.__getitem__, progress
    )
    articles = {article.name: article for article in read if article}
    if not articles:
        raise _not_a_set()
    attribution = parse_html(re.sub(r"(?i)<br ?/?>", " ", said.get("attribution", "")))
    rights = "" if attribution is None else one_line(words_of(attribution), 2000)
    imprint = Imprint(one_line(said["title"], 200), one_line(said.get("version", ""), 40), "en", rights)
    contents = [Entry(1, _CREDITS), *_contents(articles, by_page, listed)]
    unread = left_out([page for page in files.sizes if page not in articles], "page", "that could not be read")
    return Manuscript(imprint, contents, [_credits(imprint), *articles.values()], files, unread)


def _object(data: bytes) -> dict[str, Any]:
    try:
        found = json.loads(data)
    except (ValueError, RecursionError):
        raise _not_a_set() from None
    if not isinstance(found, dict):
        raise _not_a_set()
    return found


def _not_a_set() -> BookwheelError:
    return BookwheelError("The download is not a DevDocs set.", "Refresh the catalogue, and try again.")


def _records(index: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed := index.get(key), list) else []


def _names(index: Mapping[str, Any]) -> Iterator[_Name]:
    for entry in _records(index, "entries"):
        name, path, kind = (str(entry.get(key) or "") for key in ("name", "path", "type"))
        page, _, anchor = path.partition("#")
        yield _Name(one_line(name, 200), page, anchor, one_line(kind, 200))


def _article(files: Files, page: str, names: list[_Name]) -> Article | None:
    """Each page ends with the set's attribution, which links to the page that it was taken from."""
    own_name = next((each.name for each in names if not each.anchor), "")
    try:
        root = parse_html(f"<title>{html.escape(own_name)}</title><body>{files.read(page).decode()}")
    except BookwheelError:
        return None
    assert root is not None
    address = ""
    for link in root.iterfind(".//a[@class='_attribution-link'][@href]"):
        address = link.attrib["href"]
    remove(root, root.iterfind(".//div[@class='_attribution']"))
    defined = dict.fromkeys((_CALL.sub("", each.name), each.anchor) for each in names if " " not in each.anchor)
    named = [(name, anchor) for name, anchor in defined if name]
    return reading.read_bare(root, page, files, address or page, named)


def _credits(imprint: Imprint) -> Article:
    lines = (imprint.version and f"Version {imprint.version}", imprint.rights, "Collected by DevDocs (devdocs.io).")
    text = "".join(f"<p>{html.escape(line)}</p>" for line in lines if line)
    root = parse_html(f"<h1>{html.escape(imprint.title)}</h1>{text}")
    assert root is not None
    return reading.read_bare(root, _CREDITS, Files.held({}), _HOME)


def _contents(
    articles: Mapping[str, Article], names: Mapping[str, list[_Name]], index: Mapping[str, Any]
) -> list[Entry]:
    """As DevDocs shows a set: by type, and then by name. Pages that no name leads to come last."""
    types: dict[str, list[tuple[str, str]]] = {
        one_line(str(each.get("name")), 200): [] for each in _records(index, "types")
    }
    unnamed = []
    for page in articles:
        if first := min(names[page], key=lambda each: bool(each.anchor), default=None) if page != _HOME else None:
            types.setdefault(first.type, []).append((first.name, page))
        elif page != _HOME:
            unnamed.append(Entry(1, page))
    entries = [Entry(1, _HOME)] * (_HOME in articles)
    for kind, listed in types.items():
        is_headed = bool(kind) and len(listed) > 0 and [kind] != [articles[page].title for _, page in listed]
        entries += [Entry(1, None, kind)] * is_headed
        entries += [Entry(1 + is_headed, page) for _, page in sorted(listed, key=lambda each: order.natural(each[0]))]
    return entries + unnamed
