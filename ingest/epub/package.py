"""An EPUB's metadata, spine and navigation. With `writer`, the only use of EbookLib, which is under the AGPL."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from ebooklib import epub
from ebooklib.utils import parse_string
from lxml import etree

from bookwheel.ingest import document
from bookwheel.ingest.epub import repairs
from bookwheel.ingest.epub.archive import CONTAINER, Archive
from bookwheel.ingest.html.parsing import Element, is_binary, limit_tags, parse
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

_CHAPTER_TYPES = ("application/xhtml+xml", "text/html")
_ENCRYPTION = "META-INF/encryption.xml"
_LONGEST_FALLBACK_CHAIN = 5


class Statement(NamedTuple):
    """One Dublin Core value."""

    text: str
    refinements: dict[str, str]
    """What EPUB 3 refines and EPUB 2 puts in attributes, by bare name: "title-type", "role", "event"."""


class Link(NamedTuple):
    """An entry of the contents or of the page list."""

    title: str
    level: int
    file: str
    anchor: str


class _Loader(epub.EpubReader):
    """EbookLib's reader, a step at a time and without the files: as it comes, it loads them all and needs them all."""

    def __init__(self, package: Element) -> None:
        super().__init__("")
        self.container = repairs.package(package).getroottree()
        with suppress(KeyError):  # It asks for the title once it has kept the metadata, and there may be none.
            self._load_metadata()
        self._load_manifest()
        self._load_spine()

    def read_file(self, name: str) -> bytes:
        return b""

    def entries(self, root: Element, kind: str) -> Any:
        """The "toc" or the "page-list" of a navigation document or an NCX."""
        self.book.toc = []
        if (ncx := repairs.ncx(root, kind)) is not None:
            self._parse_ncx(ncx)
        elif (nav := repairs.nav(root, kind)) is not None:
            self._parse_nav(nav, "")
        return self.book.toc


class Package:
    def __init__(self, path: Path) -> None:
        self.archive = Archive(path)
        if not self.archive.is_epub:
            raise BookwheelError("The file is a zip archive, not a PDF or EPUB.", "Unpack it and add the books inside.")
        rootfile = self._xml(CONTAINER).find(".//{*}rootfile[@full-path]")
        self._name = unquote(rootfile.get("full-path")) if rootfile is not None else ""
        self._loader = _Loader(self._xml(self._name))
        self._book = self._loader.book
        self._items = {item.id: item for item in self._book.get_items()}
        self.chapters = self._spine()
        """The files of the text, in reading order."""
        if self._is_locked():
            raise document.locked_by_drm()

    def metadata(self, name: str) -> list[Statement]:
        """The values of a Dublin Core element, such as "title" or "creator"."""
        return [
            Statement(one_line(text), _by_bare_name(attributes) | self._properties[f"#{attributes.get('id')}"])
            for text, attributes in self._book.metadata.get(epub.NAMESPACES["DC"], {}).get(name, ())
            if text and text.strip()
        ]

    def property(self, name: str) -> str:
        """What a `meta` element says of the whole book, such as "dcterms:modified"."""
        return self._properties[""].get(name, "")

    def cover(self) -> bytes:
        covers = [item for item in self._items.values() if isinstance(item, epub.EpubCover)]
        item = covers[0] if covers else self._items.get(self.property("cover"))
        return self.archive.read(self._file_of(item)) if item and item.media_type.startswith("image/") else b""

    def stylesheets(self) -> str:
        sheets = (self._file_of(item) for item in self._items.values() if item.media_type == "text/css")
        return "\n".join(self.archive.read(name).decode(errors="replace") for name in dict.fromkeys(sheets))

    def tree(self, name: str) -> Element | None:
        """A file's markup, or None if it is missing or is not text."""
        return parse(self.archive.read(name))

    def links(self, kind: str) -> list[Link]:
        """The "toc" or the "page-list", from the navigation document or failing that the NCX."""
        for name, root in self._navigation:
            if found := list(_links(self._loader.entries(root, kind), name, 1)):
                return found
        return []

    @cached_property
    def _navigation(self) -> list[tuple[str, Element]]:
        items = (item for kind in (epub.EpubNav, epub.EpubNcx) for item in self._items.values() if type(item) is kind)
        return [(name, root) for name in map(self._file_of, items) if (root := self.tree(name)) is not None]

    @cached_property
    def _properties(self) -> dict[str, dict[str, str]]:
        """By the "#id" that they refine, or "" for the book."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for text, meta in self._book.metadata.get(epub.NAMESPACES["OPF"], {}).get("meta", ()):
            name, value = meta.get("property") or meta.get("name", ""), meta.get("content") or text or ""
            found[meta.get("refines", "")].setdefault(name, one_line(value, 1000))
        return found

    def _file_of(self, item: Any) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self._name), item.file_name)).lstrip("/")

    def _xml(self, name: str) -> Any:
        limit_tags(data := self.archive.read(name).lstrip())
        with suppress(etree.XMLSyntaxError):
            if (root := parse_string(data).getroot()) is not None:
                return root
        raise document.damaged("the EPUB's list of contents is missing or unreadable")

    def _spine(self) -> list[str]:
        fallbacks = {item.get("id"): item.get("fallback") for item in self._loader.container.iter("{*}item")}
        items = [self._items[name] for name, _is_linear in self._book.spine if name in self._items]
        for _ in range(_LONGEST_FALLBACK_CHAIN):
            items = [
                item if item.media_type in _CHAPTER_TYPES else self._items.get(fallbacks.get(item.id), item)
                for item in items
            ]
        return list(dict.fromkeys(self._file_of(item) for item in items if item.media_type.endswith(("xml", "html"))))

    def _is_locked(self) -> bool:
        """Some sellers list what they have encrypted. The others' chapters are simply not text."""
        listed = self._xml(_ENCRYPTION).iter("{*}CipherReference") if self.archive.size_of(_ENCRYPTION) else ()
        if {resolve("", reference.get("URI", ""))[0] for reference in listed}.intersection(self.chapters):
            return True
        return is_binary(self.archive.read(max(self.chapters, key=self.archive.size_of, default="")))


def resolve(base: str, href: str) -> tuple[str, str]:
    """The member and fragment that a link in the member `base` points at."""
    path, _, fragment = href.partition("#")
    name = posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(path))) if path else base
    return name.lstrip("/"), unquote(fragment)


def _links(entries: Any, base: str, level: int) -> Iterator[Link]:
    """An entry that only groups others starts where the first of them does."""
    for entry in entries if isinstance(entries, list) else ():
        head, children = entry if isinstance(entry, tuple) else (entry, [])
        below = list(_links(children, base, level + 1))
        if (title := one_line(head.title or "", 200)) and (head.href or below):
            file, anchor = resolve(base, head.href) if head.href else below[0][2:]
            yield Link(title, level, file, anchor)
        yield from below


def _by_bare_name(attributes: dict[str, str]) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in attributes.items()}
