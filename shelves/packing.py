"""A page's blocks as the database keeps them: JSON, compressed to under half. The compression has a checksum."""

import json
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from bookwheel.shelves.blocks import Block, Kind
from bookwheel.shelves.states import PageSource, Role

_KINDS = {kind.value: kind for kind in Kind}
_LEVEL = 1
"""The default level is a twentieth smaller, for a third more time."""


class PackedPage(NamedTuple):
    """A `Page` on its way from a worker to the database. Its blocks would take longer to send than to pack."""

    blocks: bytes
    label: str | None
    role: Role
    source: PageSource


def as_json(value: object) -> bytes:
    """Escapes only what UTF-8 cannot hold, as in a path of other bytes: escaped Chinese takes twice the room."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def packed(blocks: Sequence[Block]) -> bytes:
    return zlib.compress(as_json(blocks), _LEVEL)


def unpacked(stored: bytes) -> list[Block]:
    return [Block(_KINDS[kind], *rest) for kind, *rest in json.loads(zlib.decompress(stored))]


def is_whole(stored: bytes) -> bool:
    try:
        return bool(zlib.decompress(stored))
    except (zlib.error, TypeError):
        return False
