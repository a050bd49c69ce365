"""An EPUB's archive and package document. The only module that uses EbookLib, which is under the AGPL."""

import posixpath
import zipfile
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ebooklib import epub
from ebooklib.utils import parse_string
from lxml import etree

from bookwheel.ingest import document
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError

_CONTAINER = "META-INF/container.xml"
_CHAPTER_TYPES = ("application/xhtml+xml", "text/html")
_UTF8_NAME_FLAG = 0x800


class Package(epub.EpubReader):
    """EbookLib's reader made lenient and lazy: as it comes it loads every picture and fails on one missing file."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        try:
            self.zf = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, UnicodeDecodeError):
            raise document.damaged("the EPUB's archive is cut short") from None
        self._unpacked = 0
        self._members = self._list_members()
        rootfile = self._xml(_CONTAINER).find(".//{*}rootfile[@full-path]")
        self.opf_file = unquote(rootfile.get("full-path")) if rootfile is not None else ""
        self.container = self._xml(self.opf_file).getroottree()
        self._items = {item.get("id"): item for item in self.container.iterfind(".//{*}manifest/{*}item")}
        self.chapters = self._spine()
        if self._encrypted() & set(self.chapters):
            raise document.locked_by_drm()

    def claims(self) -> tuple[str, list[str]]:
        """The title and authors in the metadata."""
        try:
            self._load_metadata()
            titles, creators = (self.book.get_metadata("DC", name) for name in ("title", "creator"))
        except (AttributeError, KeyError):
            return "", []
        return (titles[0][0] or "" if titles else ""), [name for name, _ in creators if name]

    def navigation(self) -> list[str]:
        """The EPUB 3 navigation document and the EPUB 2 NCX, where they exist."""
        items = list(self._items.values())
        found = [item for item in items if "nav" in item.get("properties", "").split()]
        found += [item for item in items if item.get("media-type") == "application/x-dtbncx+xml"]
        return [resolve(self.opf_file, item.get("href", ""))[0] for item in found]

    def read_file(self, name: str) -> bytes:
        """A member's bytes, or none if it is missing."""
        if (member := self._members.get(name) or self._members.get(name.casefold())) is None:
            return b""
        self._unpacked += member.file_size
        if self._unpacked > limits.UNPACKED_BYTES or member.file_size > limits.TEXT_CHARACTERS:
            raise document.too_large("unpacked bytes", limits.UNPACKED_BYTES)
        try:
            return bytes(self.zf.read(member))
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise document.damaged("part of the EPUB cannot be unpacked") from None
        except RuntimeError:
            raise BookwheelError("The EPUB needs a password.", "Unpack it and zip it again without one.") from None

    def _list_members(self) -> dict[str, zipfile.ZipInfo]:
        if len(members := self.zf.infolist()) > limits.PACKED_FILES:
            raise document.too_large("files in an EPUB", limits.PACKED_FILES)
        names = [_name_of(member) for member in members]
        containers = [name for name in names if name.endswith(_CONTAINER)]
        if not containers:
            raise BookwheelError("The file is a zip archive, not a PDF or EPUB.", "Unpack it and add the books inside.")
        folder = min(containers, key=len).removesuffix(_CONTAINER)
        exact = {name.removeprefix(folder): member for name, member in zip(names, members, strict=True)}
        return {name.casefold(): member for name, member in exact.items()} | exact

    def _xml(self, name: str) -> Any:
        try:
            root = parse_string(self.read_file(name).lstrip()).getroot()
        except etree.XMLSyntaxError:
            root = None
        if root is None:
            raise document.damaged("the EPUB's list of contents is missing or unreadable")
        return root

    def _spine(self) -> list[str]:
        names = []
        for reference in self.container.iterfind(".//{*}spine/{*}itemref"):
            item = self._items.get(reference.get("idref"))
            for _fallback in range(5):
                if item is not None and item.get("media-type") not in _CHAPTER_TYPES and item.get("fallback"):
                    item = self._items.get(item.get("fallback"))
            if item is not None and item.get("media-type", "").endswith(("xml", "html")):
                names.append(resolve(self.opf_file, item.get("href", ""))[0])
        return list(dict.fromkeys(names))

    def _encrypted(self) -> set[str]:
        if not self.read_file("META-INF/encryption.xml"):
            return set()
        listed = self._xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        return {resolve("", reference.get("URI", ""))[0] for reference in listed}


def resolve(base: str, href: str) -> tuple[str, str]:
    """The member and fragment that a link in the member `base` points at."""
    path, _, fragment = href.partition("#")
    name = posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(path))) if path else base
    return name.lstrip("/"), unquote(fragment)


def _name_of(member: zipfile.ZipInfo) -> str:
    """EPUB names are UTF-8 even where the zip does not flag them so."""
    is_flagged = member.flag_bits & _UTF8_NAME_FLAG
    return member.filename if is_flagged else member.filename.encode("cp437").decode(errors="replace")
