"""Flowing text, as in an EPUB or Markdown, cut into pages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bookwheel.ingest.document import Body, Page, Section, too_large
from bookwheel.ingest.numbering import number_of
from bookwheel.ingest.roles import role_of, role_of_section
from bookwheel.shelves import limits
from bookwheel.shelves.blocks import Block, Kind, plain
from bookwheel.shelves.states import Role
from bookwheel.shelves.text import one_line

PAGE_CHARACTERS = 2600
LONGEST_PAGE = 4 * PAGE_CHARACTERS
"""Only a block longer than this is cut. It is below what one `read` gives."""

_LEADS = (Kind.HEADING, Kind.DEFINITION)


class Piece(NamedTuple):
    """A block that has no page yet, and what starts with it."""

    block: Block
    sections: tuple[tuple[str, int], ...] = ()
    """The title and level of each."""
    label: str | None = None
    """The printed page, or "" where the printed pages end."""
    names: tuple[str, ...] = ()
    """What a definition defines."""
    anchors: tuple[str, ...] = ()
    starts_file: bool = False
    is_link: bool = False
    address: str = ""
    """In documentation, its own page and anchor."""

    @property
    def text(self) -> str:
        return self.block.text

    @property
    def heading(self) -> int:
        """1 for the largest heading, and 0 for anything that is not one."""
        return self.block.level if self.block.level and self.block.kind == Kind.HEADING else 0

    def with_block(self, block: Block) -> "Piece":
        return Piece(block, *self[1:])


def heading(text: str, title: str, level: int) -> Piece:
    """A heading that starts a section, unless its `title` is empty."""
    return Piece(Block(Kind.HEADING, text, level), ((one_line(title, 200), level),) if title else ())


def paginate(pieces: Iterable[Piece], warnings: Sequence[str] = ()) -> Body:
    """Follow the printed pages where the pieces carry them. Elsewhere cut between blocks, and give no label."""
    pages: list[Page] = []
    sections: list[Section] = []
    held: list[Piece] = []
    length, label, title, level = 0, "", "", 0

    def turn_page() -> None:
        nonlocal length
        if held:
            pages.append(Page([piece.block for piece in held], label or None, _role(held, title)))
            held.clear()
            length = 0
        if len(pages) > limits.PAGES:
            raise too_large("pages", limits.PAGES)

    for whole in pieces:
        for piece in (whole,) if len(whole.block.text) <= LONGEST_PAGE else _parts(whole):
            if piece.label is not None and piece.label != label:
                turn_page()
                label = piece.label
            elif held and _should_turn(piece, length, held[-1], is_printed=bool(label)):
                turn_page()
            if piece.sections or piece.names:
                title, level = piece.sections[-1] if piece.sections else (title, level)
                sections += _sections(piece, level, len(pages) + 1, len(held))
            held.append(piece)
            length += len(piece.block.text) + 2
    turn_page()
    return Body(pages, sections, list(warnings))


def _sections(piece: Piece, level: int, page: int, block: int) -> list[Section]:
    """`level` is that of the section in force. A name that a section defines stands just before it, and runs as far."""
    depth = level if piece.sections else level + 1 + piece.block.level
    names = [Section(name, depth, page, block, "", True, piece.address) for name in piece.names]
    started = [Section(*each, page, block, number_of(each[0]), False, piece.address) for each in piece.sections]
    return [*started[:-1], *names, *started[-1:]]


def _should_turn(piece: Piece, length: int, last: Piece, *, is_printed: bool) -> bool:
    if piece.starts_file and not is_printed:
        return True
    if (with_piece := length + len(piece.block.text)) <= PAGE_CHARACTERS and not piece.sections:
        return False
    if is_printed or last.block.kind in _LEADS or (last.text.endswith(":") and not piece.sections):
        return with_piece > LONGEST_PAGE + PAGE_CHARACTERS
    if piece.sections and length > PAGE_CHARACTERS / 2:
        return True
    return length > PAGE_CHARACTERS or with_piece > 2 * PAGE_CHARACTERS


def _parts(piece: Piece) -> Iterator[Piece]:
    """Cut at an empty line, or failing that at a line's end or a space. A table's parts each have its head."""
    block, text, start, head = piece.block, piece.text, 0, ""
    while len(text) - start + len(head) > LONGEST_PAGE:
        window = (start + PAGE_CHARACTERS, start + LONGEST_PAGE - len(head))
        cuts = ((at, mark) for mark in ("\n\n", "\n", " ") if (at := text.find(mark, *window)) > 0)
        cut, mark = next(cuts, (window[1], ""))
        yield piece.with_block(block._replace(text=head + text[start:cut]))
        if block.kind == Kind.TABLE:
            head = text[: text.find("\n", 0, PAGE_CHARACTERS) + 1]
        elif block.kind != Kind.CODE:
            block = Block(Kind.PARAGRAPH, "")
        piece, start = Piece(block), cut + len(mark)
    yield piece.with_block(block._replace(text=head + text[start:]))


def _role(pieces: Sequence[Piece], section: str) -> Role:
    text = plain(piece.block for piece in pieces)
    linked = [len(piece.text) for piece in pieces if piece.is_link]
    role = Role.CONTENTS if len(linked) >= 5 and sum(linked) > 0.7 * len(text) else role_of(text)
    if role == Role.BODY and not any(piece.sections for piece in pieces[1:]):
        return role_of_section(section)
    return role
