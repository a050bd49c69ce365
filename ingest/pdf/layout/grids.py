"""Tables whose columns are ruled."""

from bisect import bisect
from collections.abc import Iterator, Sequence

from bookwheel.ingest.pdf.layout.cells import MOST_COLUMNS, Cells, table_draft, table_rows
from bookwheel.ingest.pdf.layout.clusters import clusters
from bookwheel.ingest.pdf.layout.drafts import Draft
from bookwheel.ingest.pdf.layout.rows import rows_of
from bookwheel.ingest.pdf.printed.sheet import Box, Line, Sheet, around

_TOUCHING = 3.0
_DEEPEST_FRAME = 3


def take_grids(sheet: Sheet) -> list[Draft]:
    """The sheet's ruled tables, whose lines it loses."""
    if not any(map(_is_wall, sheet.rules)):
        return []
    tables = []
    for box, rules in _grids(sheet.rules, _DEEPEST_FRAME):
        inside = box.among(sheet.lines)
        if len(inside) >= 3 and (table := _table(box, rules, inside)):
            tables.append(table)
            taken = set(inside)
            sheet.lines = [line for line in sheet.lines if line not in taken]
    return tables


def _is_wall(rule: Box) -> bool:
    return rule.bottom - rule.top > 4 + rule.right - rule.left


def _grids(rules: Sequence[Box], depth: int) -> Iterator[tuple[Box, list[Box]]]:
    """Groups of rules with a wall inside them. A frame that only surrounds such a group is no part of it."""
    for group in clusters(rules, _TOUCHING):
        if len(group) < 2:
            continue
        box = around(group)
        left, right = box.left + 2 * _TOUCHING, box.right - 2 * _TOUCHING
        inner = [rule for rule in group if rule.left > left and rule.right < right]
        if not any(map(_is_wall, inner)):
            continue
        is_framed = all(
            rule.top < box.top + _TOUCHING or rule.bottom > box.bottom - _TOUCHING or _is_wall(rule)
            for rule in group
            if rule.left <= left or rule.right >= right
        )
        core = around(inner)
        if depth and is_framed and core.top > box.top + 2 * _TOUCHING and core.bottom < box.bottom - 2 * _TOUCHING:
            yield from _grids(inner, depth - 1)
        else:
            yield box, group


def _table(box: Box, rules: list[Box], lines: list[Line]) -> Draft | None:
    walls: list[list[Box]] = []
    for wall in sorted(filter(_is_wall, rules)):
        if walls and wall.left - walls[-1][0].left < _TOUCHING:
            walls[-1].append(wall)
        elif box.left + _TOUCHING < wall.left and wall.right < box.right - _TOUCHING:
            walls.append([wall])
    if len(walls) > MOST_COLUMNS:
        return None
    lefts = [wall[0].left for wall in walls]
    # Only a wall with a gap in it can have a cell that spans it.
    is_whole = [sum(piece.height for piece in wall) > box.height - 5 for wall in walls]
    rows, cells = rows_of(lines), list[Cells]()
    for row in rows:
        cells.append([[] for _ in range(len(walls) + 1)])
        for line in row.parts or [row]:
            column = bisect(lefts, min(line.left + 3, (line.left + line.right) / 2))
            while column and not is_whole[column - 1] and not _stands_beside(walls[column - 1], line):
                column -= 1
            cells[-1][column].append(line)
    used = [any(column) for column in zip(*cells, strict=True)]
    if sum(used) < 2:
        return None
    cells = [row[used.index(True) :] for row in cells]
    # A rule that ends short of the walls is under a word, and not between rows.
    edges = {round(edge) + off for edge in (box.left, *lefts, box.right) for off in range(-4, 5)}
    floors = sorted(
        {top for left, top, right, _ in rules if right - left > 8 and round(left) in edges and round(right) in edges}
    )
    joined = table_rows(rows, cells, floors)
    if not any(sum(map(bool, row)) > 1 for row in joined) or _is_listing(cells):
        return None
    return table_draft(joined, box)


def _stands_beside(wall: list[Box], line: Line) -> bool:
    return any(piece.top < line.base - 2 < piece.bottom for piece in wall)


def _is_listing(cells: list[Cells]) -> bool:
    """Code with its line numbers behind a rule."""
    return (
        len(cells[0]) == 2 < len(cells)
        and all(
            all(line.text.isdigit() for line in numbers) and all(line.starts_mono for line in code)
            for numbers, code in cells
        )
        and any(code and " " in code[0].text for _, code in cells)
    )
