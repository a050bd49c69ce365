import os
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import JSON, Enum
from sqlalchemy.orm import DeclarativeBase


class Record(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        list[str]: JSON,
        StrEnum: Enum(StrEnum, native_enum=False, length=16, values_callable=lambda kind: [*map(str, kind)]),
    }


def now() -> datetime:
    """UTC without a zone, as SQLite gives it back."""
    return datetime.now(UTC).replace(tzinfo=None)


def new_revision() -> int:
    """Names one state of some indexed text. Random, so an index never mistakes a restored library for its own."""
    return int.from_bytes(os.urandom(7))
