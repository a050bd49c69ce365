import os
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import JSON, Dialect, Enum, LargeBinary, TypeDecorator
from sqlalchemy.orm import DeclarativeBase


class Record(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        list[str]: JSON,
        StrEnum: Enum(StrEnum, native_enum=False, length=16, values_callable=lambda kind: [*map(str, kind)]),
    }


class FilePath(TypeDecorator[str]):
    """A path whose bytes need not be UTF-8, which SQLite's text must be."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else os.fsdecode(value)


def now() -> datetime:
    """UTC without a zone, as SQLite gives it back."""
    return datetime.now(UTC).replace(tzinfo=None)


def new_revision() -> int:
    """Names one state of some indexed text. Random, so an index never mistakes a restored library for its own."""
    return int.from_bytes(os.urandom(7))
