"""A segment's arrays in one file, which is written whole and read by mapping it."""

import mmap
import os
import zlib
from typing import NamedTuple

import numpy as np

from bookwheel.index.packed.batch import Array
from bookwheel.index.packed.inverted import Contents, InvertedField

_ALIGNMENT = 64

_Extent = tuple[str, int, int]
"""An array's type, length and offset."""


class DamagedSegmentError(Exception):
    pass


class Layout(NamedTuple):
    """Where the arrays lie, and what shows that the file is still whole. Whoosh's table of contents keeps it."""

    documents: int
    fields: dict[str, list[_Extent]]
    columns: dict[str, _Extent]
    checksum: int
    size: int
    modified: int


def write(path: str, contents: Contents) -> Layout:
    """Whoosh never calls fsync, so this does, before any table of contents can name the file."""
    checksum = 0

    def put(array: Array) -> _Extent:
        nonlocal checksum
        extent = (array.dtype.str, len(array), file.tell())
        for block in (array.data, bytes(_ALIGNMENT - array.nbytes % _ALIGNMENT)):
            file.write(block)
            checksum = zlib.crc32(block, checksum)
        return extent

    with open(path, "wb") as file:
        fields = {name: [put(array) for array in field.arrays()] for name, field in contents.fields.items()}
        columns = {name: put(column) for name, column in contents.columns.items()}
        file.flush()
        os.fsync(file.fileno())
        status = os.fstat(file.fileno())
    return Layout(contents.size, fields, columns, checksum, status.st_size, status.st_mtime_ns)


def load(path: str, layout: Layout) -> Contents:
    """The checksum is worth computing only if something has touched the file."""
    with open(path, "rb") as file:
        if (status := os.fstat(file.fileno())).st_size != layout.size:
            raise DamagedSegmentError(path)
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if status.st_mtime_ns != layout.modified and zlib.crc32(mapped) != layout.checksum:
        raise DamagedSegmentError(path)
    return Contents(
        layout.documents,
        {
            name: InvertedField.of_arrays([np.frombuffer(mapped, *each) for each in extents])
            for name, extents in layout.fields.items()
        },
        {name: np.frombuffer(mapped, *extent) for name, extent in layout.columns.items()},
        mapped,
    )
