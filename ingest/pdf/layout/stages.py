"""The stages of the layout pass, in their order."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from bookwheel.ingest.pdf.layout import code, definitions, figures, formulas, grids, marks, prose, seams, tables
from bookwheel.ingest.pdf.layout.drafts import Claim, Column, Draft
from bookwheel.ingest.pdf.layout.hyphens import DROP_CAP, HYPHEN, Spelling
from bookwheel.ingest.pdf.layout.line_numbers import drop_line_numbers
from bookwheel.ingest.pdf.layout.margins import strip_margins
from bookwheel.ingest.pdf.layout.measures import Measures, is_wordy
from bookwheel.ingest.pdf.layout.order import columns
from bookwheel.ingest.pdf.layout.rows import rows_of
from bookwheel.ingest.pdf.printed.sheet import Line, Sheet
from bookwheel.ingest.roles import role_of
from bookwheel.shelves.blocks import Kind
from bookwheel.shelves.states import Role

Item = TypeVar("Item")
_Stage = Callable[[list[Line], Column], Iterator[Claim]]
_STAGES: tuple[_Stage, ...] = (definitions.find_definitions, tables.find_tables, code.find_code, formulas.find_formulas)
"""Each claims rows from those that the ones before it have left. What none claims is prose."""


class Layout(NamedTuple):
    pages: list[list[Draft]]
    labels: list[str | None]
    roles: list[Role]
    heights: list[float]
    size: float
    """Of the book's ordinary type."""


def lay_out(sheets: list[Sheet], declared_labels: Sequence[str | None]) -> Layout:
    """A whole book's blocks. The sheets are used up."""
    book = Measures(sheets)
    labels = strip_margins(sheets, declared_labels, book)
    pages, roles, heights = [], [], [sheet.height for sheet in sheets]
    for sheet in used_up(sheets):
        roles.append(role_of(_text_of(sheet)))
        pages.append(_page(sheet, roles[-1], book))
    seams.join_pages(pages)
    spelling = Spelling(["\n".join([draft.text for draft in page]) for page in pages])
    for index, page in enumerate(pages):
        for draft in page:
            if HYPHEN in draft.text or DROP_CAP in draft.text:
                draft.text = spelling.mended(draft.text, index)
    return Layout(pages, labels, roles, heights, book.size)


def used_up(pages: list[Item]) -> Iterator[Item]:
    """Each in turn, taken out of the list, so that a long book is never held in two forms at once."""
    pages.reverse()
    while pages:
        yield pages.pop()


def _text_of(sheet: Sheet) -> str:
    """A line of text for each baseline."""
    pieces: list[str] = []
    base = 0.0
    for line in sheet.lines:
        pieces += " " if -2 < line.base - base < 2 else "\n", line.text
        base = line.base
    return "".join(pieces[1:])


def _page(sheet: Sheet, role: Role, book: Measures) -> list[Draft]:
    if book.is_typewritten:
        for line in filter(is_wordy, sheet.lines):
            line.mono, line.starts_mono = 0, False
    marks.attach_drop_caps(sheet, book)
    marks.attach_drawn_bullets(sheet)
    floats = [*figures.take_figures(sheet, book), *grids.take_grids(sheet)]
    turned = [line for line in sheet.lines if not line.is_upright]
    upright = [line for line in sheet.lines if line.is_upright] if turned else sheet.lines
    drafts: list[Draft] = []
    for lines, own_floats in columns(upright, floats, book):
        found = _column(lines, sheet, role, book, is_whole_page=len(lines) == len(upright))
        for draft in sorted(own_floats, key=lambda draft: draft.place.top):
            found.insert(bisect(found, draft.place.top, key=lambda other: other.place.top), draft)
        prose.nest_lists(found)
        seams.append_column(drafts, found)
    if turned:
        drafts.append(Draft(Kind.PARAGRAPH, "\n".join(line.text for line in turned), turned[0]))
    seams.join_chapter_lines(drafts)
    return figures.attach_captions(drafts)


def _column(lines: list[Line], sheet: Sheet, role: Role, book: Measures, *, is_whole_page: bool) -> list[Draft]:
    if not lines:
        return []
    rows = rows_of(lines)
    drop_line_numbers(rows)
    marks.attach_marks(rows, book)
    left = min([row.left for row in rows])
    marks.mark_footnotes(rows, left, sheet.rules, book)
    # A few lines may stick out into the margin, and on a page of short lines none reaches it.
    rights = sorted([row.right for row in rows if row.mono < 0.9] or [left], reverse=True)
    right = rights[min(len(rights) // 8, 2)]
    if is_whole_page and right < left + 0.8 * book.width:
        right = min(left + book.width, sheet.width)
    column = Column(left, right, sheet.rules, book)
    return prose.read_entries(rows, column) if role in (Role.CONTENTS, Role.INDEX) else _drafts(rows, column, 0)


def _drafts(rows: list[Line], column: Column, stage: int) -> list[Draft]:
    if not rows:
        return []
    if stage == len(_STAGES):
        return prose.read_prose(rows, column)
    drafts, done = [], 0
    for start, end, found in _STAGES[stage](rows, column):
        drafts += _drafts(rows[done:start], column, stage + 1)
        for each in found:
            drafts += [each] if isinstance(each, Draft) else _drafts(each, column, 0)
        done = end
    return drafts + _drafts(rows[done:], column, stage + 1)
