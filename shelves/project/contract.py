"""The shelf contract: a project's checked-in list of the books that it trusts.

People edit it, so it is read leniently. It comes from strangers' repositories, so none of its words reach an agent.
"""

import json
import os
import re
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.text import decode, one_line, quoted, slug, split_names

FILE_NAME = "bookwheel.shelf"
DIGEST_LENGTH = 16
_HEADER = """\
# The books that this project trusts, one a line. Text after a # is a comment.
# `bookwheel contract check` shows which of them you lack, and raises offers for those.
"""
_FIELD_OR_COMMENT = (
    r'(?i)\s(title|by|edition|file|path)\s*=\s*("(?:[^"\\]|\\.)*"|“[^”]*”|[^\s#]+)|(?:^|[\s,;])(?:#|//).*'
)
_slug = cache(slug)
"""Each line is compared with every title of the library, at the start of every session."""


class Trusted(NamedTuple):
    """One line. Ids differ between machines, so the id counts only on a line that says nothing more."""

    id: str
    title: str = ""
    by: str = ""
    edition: str = ""
    file: str = ""
    """The start of its SHA-256."""
    path: str = ""
    """Of a manual that lives in the repository, and changes with it."""


class Held(NamedTuple):
    """A book of the library, with what tells it from another."""

    id: str
    title: str
    authors: Sequence[str] = ()
    edition: str | None = None
    files: Sequence[str] = ()
    """The start of the SHA-256 of its file, and then of those that it has had before."""
    source: str = ""


def path_of(project: Project) -> str:
    return os.path.join(project.checkout, FILE_NAME)


def parse(text: str) -> list[Trusted]:
    """In order, once each. Bullets, quotes, letter case and a title typed for its id make no difference."""
    return list(dict.fromkeys(trusted for line in text.splitlines() for trusted in _parse_line(line)))


def read(project: Project) -> list[Trusted] | None:
    """None if the project has no contract."""
    text = _text(project)
    return None if text is None else parse(text)


def write(project: Project, wanted: Iterable[Held], library: Sequence[Held]) -> None:
    """Add books, and describe anew the lines that mean one of them. Other lines and all comments stay."""
    text = _text(project) or _HEADER
    lines, new = text.splitlines(), {book.id: _line(book, project) for book in wanted}
    for number, line in enumerate(lines):
        meant = [find(trusted, library, project) for trusted in _parse_line(line)]
        described = [new.pop(book.id) for book in meant if book and book.id in new]
        if len(meant) == len(described) == 1:
            comments = (found[0].lstrip(" ,;") for found in re.finditer(_FIELD_OR_COMMENT, line) if not found[1])
            lines[number] = "  ".join([*described, *comments])
    line_end = "\r\n" if "\r\n" in text else "\n"
    replace_text(path_of(project), line_end.join([*lines, *new.values()]) + line_end, mode=0o644)


def find(trusted: Trusted, library: Sequence[Held], project: Project) -> Held | None:
    """The book that a line means: its very file for choice, and else the same work in another."""
    if not (trusted.title or trusted.file):
        by_id = [book for book in library if book.id == trusted.id]
        # A typed title of this length is more than any id holds.
        return next(iter(by_id or (b for b in library if len(trusted.id) > 60 and _slug(b.title) == trusted.id)), None)
    tests: tuple[Callable[[Held], object], ...] = (
        lambda book: is_very_file(trusted, book),
        lambda book: trusted.file in book.files,
        lambda book: trusted.path and book.source in {_path(trusted, top) for top in (project.checkout, project.root)},
        lambda book: (book.edition or "") == trusted.edition and is_same_work(trusted, book),
        lambda book: is_same_work(trusted, book),
    )
    return next((book for test in tests for book in library if test(book)), None)


def is_very_file(trusted: Trusted, book: Held) -> bool:
    return trusted.file in book.files[:1]


def is_same_work(trusted: Trusted, book: Held) -> bool:
    """A title alone proves little, as every team has a Runbook. So where the line names a file, authors must agree."""
    if _slug(book.title) != _slug(trusted.title):
        return False
    return _share_a_surname(trusted, book) if trusted.by and book.authors else not trusted.file


def _share_a_surname(trusted: Trusted, book: Held) -> bool:
    surnames = {name.partition(",")[0].split()[-1].casefold() for name in split_names(trusted.by) if name[0] != ","}
    return not surnames.isdisjoint(" ".join(book.authors).casefold().replace(",", " ").split())


def _path(trusted: Trusted, top: str) -> str:
    return os.path.normpath(os.path.join(top, trusted.path))


def _parse_line(line: str) -> list[Trusted]:
    fields = {found[1].lower(): _value(found[2]) for found in re.finditer(_FIELD_OR_COMMENT, line) if found[1]}
    entry = re.sub(_FIELD_OR_COMMENT, "", line).strip()
    entry = re.sub(r"^(?:\d+[.)]|[-*+] \[[ xX]\])\s+", "", entry)
    if fields:
        fields["file"] = fields.get("file", "").lower()[:DIGEST_LENGTH]
        return [Trusted(slug(entry or fields.get("title", "")), **fields)]
    pieces = [piece.strip() for piece in re.split(r"[,;\t]", entry)]
    is_list = not any(" " in piece.lstrip("-*+ ") for piece in pieces)
    return [Trusted(book) for book in map(slug, pieces if is_list else [entry]) if book]


def _value(typed: str) -> str:
    with suppress(ValueError):
        return one_line(json.loads(typed) if typed[0] == '"' else typed.strip("“”"))
    return one_line(typed.strip('"'))


def _line(book: Held, project: Project) -> str:
    inside = book.source.removeprefix(project.checkout + os.sep)
    path = inside.replace(os.sep, "/") if inside != book.source else None
    fields = {"title": book.title, "by": "; ".join(book.authors[:3]), "edition": book.edition, "path": path}
    described = " ".join(f"{name}={quoted(value)}" for name, value in fields.items() if value)
    return f"{book.id}  {described} file={book.files[0]}"


def _text(project: Project) -> str | None:
    path = path_of(project)
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return None
    # A link in a stranger's repository could point at any file of the user's.
    if not stat.S_ISREG(status.st_mode):
        raise BookwheelError(f"{FILE_NAME} is a link or a folder.", "Replace it with a plain file.")
    if status.st_size > limits.CONTRACT_BYTES:
        raise BookwheelError(f"{FILE_NAME} is too large: the limit is {limits.CONTRACT_BYTES:,} bytes.", "Shorten it.")
    with open(path, "rb") as file:
        return decode(file.read())
