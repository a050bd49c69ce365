"""The reading order of a folder of Markdown: as its own table of contents gives it, and else by folder and name."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from bookwheel.ingest.documentation.article import Entry
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.markdown.reading import named_after
from bookwheel.ingest.documentation.order import natural
from bookwheel.ingest.text import front_matter

LINK = re.compile(r"\[((?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\( *+<?((?:[^\s()<>]|\([^\s()]*+\))++)")
TABLES_OF_CONTENTS = ("summary.md", "_sidebar.md")

_FRONT_PAGES = ("index", "_index", "readme")
_POSITIONS = ("sidebar_position", "weight", "nav_order", "order")
_NAVIGATION = re.compile(r"(?m)^nav:.*\n((?:[ #-].*\n|\n)*)")
_NAVIGATION_LINE = re.compile(r"""(?m)^( *)- +(?:["']?(.*?)["']?:(?: +|$))?["']?(.*?)["']?(?: +#.*)?$""")
_LAST = float("inf")


def front_page(folder: str, texts: Mapping[str, str]) -> str | None:
    """The page that stands for a folder."""
    names = (posixpath.join(folder, stem) + suffix for stem in (*_FRONT_PAGES, "README") for suffix in (".md", ".mdx"))
    return next((name for name in (*names, f"{folder}.md", f"{folder}.mdx") if name in texts), None)


def contents(texts: Mapping[str, str], files: Files, mkdocs: str) -> list[Entry]:
    """Every page once. `mkdocs` is the text of the mkdocs.yml that builds the folder, if one does."""
    tables = [name for name in texts if posixpath.basename(name).lower() in TABLES_OF_CONTENTS]
    given = [*_in_mkdocs(mkdocs, files), *(entry for name in tables for entry in _in_table(name, texts[name], files))]
    # A SUMMARY.md that lists no pages is a summary.
    used_up = set(tables if any(entry.page for entry in given) else ())
    rest = {name: text for name, text in texts.items() if name not in used_up}
    home = front_page("", rest)
    entries = [Entry(1, home)] * bool(home and all(entry.page != home for entry in given))
    for entry in given:
        is_new = entry.page is not None and rest.pop(entry.page, None) is not None
        entries.append(entry if is_new else entry._replace(page=None))
    rest.pop(home or "", None)
    return [entry for entry in (*entries, *_ByFolder(rest, texts, files).entries("", 1)) if entry.page or entry.title]


def _in_mkdocs(settings: str, files: Files) -> Iterator[Entry]:
    found = _NAVIGATION.search(f"{settings}\n")
    indents: list[int] = []
    for indent, title, link in _NAVIGATION_LINE.findall(found[1]) if found else ():
        level = _level(indents, len(indent))
        yield Entry(level, (files.target("", link) or files.target("docs/", link)) if link else None, title)


def _in_table(name: str, text: str, files: Files) -> Iterator[Entry]:
    """A heading after the first link starts a part, as in mdBook and GitBook."""
    indents: list[int] = []
    has_links = in_part = False
    for line in text.expandtabs(4).split("\n"):
        words = line.lstrip(" #*+-")
        if link := LINK.search(line):
            has_links = True
            yield Entry(in_part + _level(indents, len(line) - len(line.lstrip())), files.target(name, link[2]), link[1])
        elif line.startswith("#") and has_links:
            in_part = True
            yield Entry(1, None, words)
        elif line.lstrip().startswith(("- ", "* ")):
            yield Entry(in_part + _level(indents, len(line) - len(line.lstrip())), None, words.strip("*[]() "))


def _level(indents: list[int], indent: int) -> int:
    """`indents` are those of the lines that are still open."""
    indents[:] = [*(each for each in indents if each < indent), indent]
    return len(indents)


class _ByFolder:
    """In each folder: by the position that each gives itself, then as the front page links to them, then by name."""

    def __init__(self, pages: Mapping[str, str], texts: Mapping[str, str], files: Files) -> None:
        self._pages, self._texts, self._files = pages, texts, files
        self._inside: dict[str, set[str]] = defaultdict(set)
        for name in pages:
            while name:
                self._inside[posixpath.dirname(name)].add(name)
                name = posixpath.dirname(name)

    def entries(self, folder: str, level: int) -> Iterator[Entry]:
        inside = self._inside[folder]
        fronts = {front_page(name, self._pages) for name in (folder, *inside) if name and name not in self._pages}
        listed = {name: place for place, name in reversed(list(enumerate(self._listed(folder))))}
        names = sorted(inside - fronts)
        for name in sorted(names, key=lambda name: (self._position(name), listed.get(name, _LAST), natural(name))):
            if name in self._pages:
                yield Entry(level, name)
            elif (front := front_page(name, self._pages)) or len(names) > 1:
                yield Entry(level, front, str(self._settings(name, "_category_").get("label") or named_after(name)))
                yield from self.entries(name, level + 1)
            else:
                yield from self.entries(name, level)

    def _listed(self, folder: str) -> Iterator[str]:
        front = front_page(folder, self._texts) or ""
        start = posixpath.join(folder, "")
        links = [*self._settings(folder, "_meta"), *(link for _, link in LINK.findall(self._texts.get(front, "")))]
        for link in links:
            if (name := self._files.target(front or start, link) or start + link).startswith(start):
                yield start + name.removeprefix(start).partition("/")[0]

    def _position(self, name: str) -> float:
        page = name if name in self._texts else front_page(name, self._texts) or ""
        fields = front_matter.split(self._texts.get(page, ""))[0].fields
        for said in (self._settings(name, "_category_").get("position"), *map(fields.get, _POSITIONS)):
            if re.fullmatch(r"-?\d{1,9}(\.\d+)?", str(said)):
                return float(str(said))
        return _LAST

    def _settings(self, folder: str, stem: str) -> dict[str, object]:
        """Docusaurus and Nextra describe a folder in a file of JSON."""
        if text := self._files.settings(posixpath.join(folder, f"{stem}.json")):
            with suppress(ValueError, RecursionError):
                if isinstance(settings := json.loads(text), dict):
                    return settings
        return {}
