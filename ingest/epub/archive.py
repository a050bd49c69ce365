"""The zip archive that an EPUB or documentation comes in, read within limits and however its names were written."""

import struct
import unicodedata
import zipfile
import zlib
from itertools import takewhile
from pathlib import Path

from bookwheel.ingest import document
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError

CONTAINER = "META-INF/container.xml"

_END_BYTES = 16 * limits.MB
_LISTED_FILE = b"PK\x01\x02"
_UTF8_NAME_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075


class Archive:
    def __init__(self, path: Path) -> None:
        _limit_files(_files_near_the_end(path))
        try:
            self._zip = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, UnicodeDecodeError):
            raise document.damaged("its archive is cut short") from None
        exact = _by_name(self._zip.infolist())
        self._members = {_loosely(name): member for name, member in exact.items()} | exact
        self.names = [name for name, member in exact.items() if not member.is_dir()]
        self.is_epub = CONTAINER in exact
        self._unpacked: set[str] = set()
        self._unpacked_bytes = 0

    def size_of(self, name: str) -> int:
        return member.file_size if (member := self._member(name)) else 0

    def read(self, name: str) -> bytes:
        """A member's bytes, or none if it is missing."""
        if (member := self._member(name)) is None:
            return b""
        if member.file_size > limits.TEXT_CHARACTERS:
            raise document.too_large("unpacked bytes in one of its files", limits.TEXT_CHARACTERS)
        if name not in self._unpacked:
            self._unpacked.add(name)
            self._unpacked_bytes += member.file_size
        if self._unpacked_bytes > limits.UNPACKED_BYTES:
            raise document.too_large("unpacked bytes", limits.UNPACKED_BYTES)
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise document.damaged("part of it cannot be unpacked") from None
        except RuntimeError:
            raise BookwheelError("The archive needs a password.", "Unpack it and zip it again without one.") from None

    def close(self) -> None:
        self._zip.close()

    def _member(self, name: str) -> zipfile.ZipInfo | None:
        return self._members.get(name) or self._members.get(_loosely(name))


def _limit_files(count: int) -> None:
    if count > limits.PACKED_FILES:
        raise document.too_large("files in an archive", limits.PACKED_FILES)


def _files_near_the_end(path: Path) -> int:
    """A quick count for a large archive, whose list could take zipfile minutes to read. 0 for a small one."""
    if (size := path.stat().st_size) <= _END_BYTES:
        return 0
    with path.open("rb") as file:
        file.seek(size - _END_BYTES)
        return file.read().count(_LISTED_FILE)


def _by_name(members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Names count from the folder that holds META-INF, or else all, since people zip a folder and not what is in it."""
    _limit_files(len(members))
    named = {_name_of(member).replace("\\", "/"): member for member in members}
    if containers := [name for name in named if name.endswith(CONTAINER)]:
        folder = min(containers, key=len).removesuffix(CONTAINER)
    else:
        paths = [name.split("/")[:-1] for name in named if not name.endswith("/") and "__MACOSX/" not in name]
        shared = takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))
        folder = "".join(f"{steps[0]}/" for steps in shared)
    return {name.removeprefix(folder): member for name, member in named.items()}


def _loosely(name: str) -> str:
    """As the file systems that books are made on compare names."""
    return unicodedata.normalize("NFC", name).casefold()


def _name_of(member: zipfile.ZipInfo) -> str:
    """EPUB names are UTF-8 even where the zip does not flag them so, or else are given in a Unicode Path field.

    Only newer Pythons put that field in `filename`, so it is read here.
    """
    if member.flag_bits & _UTF8_NAME_FLAG:
        return member.orig_filename
    fields = member.extra
    while len(fields) >= 4:
        kind, size = struct.unpack_from("<HH", fields)
        if kind == _UNICODE_PATH_FIELD and size > 5:
            return fields[9 : 4 + size].decode(errors="replace")
        fields = fields[4 + size :]
    return member.orig_filename.encode("cp437").decode(errors="replace")
