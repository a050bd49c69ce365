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


def packed(blocks: Sequence[Block]) -> bytes:
    as_json = json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))
    return zlib.compress(as_json.encode(errors="backslashreplace"), _LEVEL)


def unpacked(stored: bytes) -> list[Block]:
    return [Block(_KINDS[kind], *rest) for kind, *rest in json.loads(zlib.decompress(stored))]


def is_whole(stored: bytes) -> bool:
    try:
        return bool(zlib.decompress(stored))
    except (zlib.error, TypeError):
        return False
