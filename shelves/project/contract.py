"""The shelf contract: a project's checked-in list of the books that it trusts.

People edit it, so it is read leniently. It comes from strangers' repositories, so nothing but ids leaves here.
"""

import os
import re
import stat
from collections.abc import Iterable

from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.text import decode, one_line, slug

FILE_NAME = "bookwheel.shelf"
_HEADER = """\
# The books that this project trusts, one Bookwheel id a line. Text after a # is a comment.
# `bookwheel contract check` shows which of them you lack, and raises offers for those.
"""


def path_of(project: Project) -> str:
    return os.path.join(project.checkout, FILE_NAME)


def parse(text: str) -> list[str]:
    """Ids in order, once each. Bullets, quotes, letter case and a title typed for its id make no difference."""
    ids: list[str] = []
    for line in text.splitlines():
        entry = re.sub(r"(?:^|[\s,;])(?:#|//).*", "", line).strip()
        entry = re.sub(r"^(?:\d+[.)]|[-*+] \[[ xX]\])\s+", "", entry)
        pieces = [piece.strip() for piece in re.split(r"[,;\t]", entry)]
        is_list = not any(" " in piece.lstrip("-*+ ") for piece in pieces)
        ids += map(slug, pieces if is_list else [entry])
    return list(dict.fromkeys(filter(None, ids)))


def read(project: Project) -> list[str] | None:
    """None if the project has no contract."""
    text = _text(project)
    return None if text is None else parse(text)


def write(project: Project, books: Iterable[tuple[str, str]]) -> None:
    """Add (id, title) pairs. What the file holds already, comments included, stays as it is."""
    text = _text(project) or _HEADER
    listed, line_end = set(parse(text)), "\r\n" if "\r\n" in text else "\n"
    lines = [*text.splitlines(), *(f"{book}  # {one_line(title, 80)}" for book, title in books if book not in listed)]
    replace_text(path_of(project), line_end.join(lines) + line_end, mode=0o644)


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
