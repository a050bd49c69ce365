"""What reading a file gives, whatever its format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.states import Role

OPENING_PAGES = 8

Progress = Callable[[float], None]


class Line(NamedTuple):
    text: str
    size: float
    """Type size in points, or its equivalent for a heading."""


@dataclass(frozen=True)
class Opening:
    """A file's first pages as they are set, and what it claims about itself."""

    pages: list[list[Line]]
    title: str = ""
    authors: list[str] = field(default_factory=list)
    is_paged: bool = True
    """False for flowing text, whose first heading may be only a chapter's."""


class Page(NamedTuple):
    text: str
    label: str | None = None
    role: Role = Role.BODY


class Section(NamedTuple):
    title: str
    level: int
    page: int
    offset: int


@dataclass(frozen=True)
class Body:
    pages: list[Page]
    sections: list[Section]
    is_ocr: bool = False
    warnings: list[str] = field(default_factory=list)


class Reader(Protocol):
    """An open file. The opening is cheap, so that a wrong book is turned away before its body is read."""

    def opening(self) -> Opening: ...

    def body(self, progress: Progress) -> Body: ...

    def close(self) -> None: ...


class NoTextError(BookwheelError):
    """The file is a book, but of pictures."""


class ScanError(NoTextError):
    """The file is a scan, which OCR could read."""


def damaged(detail: str) -> BookwheelError:
    return BookwheelError(f"The file is damaged: {detail}.", "Download or copy it again.")


def too_large(what: str, limit: int) -> BookwheelError:
    return BookwheelError(
        f"The file is too large: the limit is {limit:,} {what}.", "Split it into volumes, or use a smaller edition."
    )


def locked_by_drm() -> BookwheelError:
    return BookwheelError("The book is locked with DRM.", "Ask the seller for an edition without it.")
