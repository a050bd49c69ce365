"""Definitions: a term or a signature, with its description indented below it or set beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bookwheel.ingest.pdf.layout import prose
from bookwheel.ingest.pdf.layout.cells import Cells, text_of
from bookwheel.ingest.pdf.layout.drafts import Claim, Column, Draft
from bookwheel.ingest.pdf.layout.measures import is_wordy
from bookwheel.ingest.pdf.layout.names import names_in
from bookwheel.ingest.pdf.layout.rows import joined
from bookwheel.ingest.pdf.printed.sheet import Line
from bookwheel.shelves.blocks import Kind

_CATEGORY = re.compile(r" \[[A-Za-z][\w -]{2,40}\]$")
"""As in "[Function]", which Texinfo sets at the right margin."""
_WORD = re.compile(r" [a-z]+(?= )")
_MOST_TERMS = 8


def find_definitions(rows: list[Line], column: Column) -> Iterator[Claim]:
    end = 0
    for start in [
        place for place, row in enumerate(rows) if row.starts_mono or row.starts_bold or row.parts or row.text[0] == "‘"
    ]:
        row = rows[start]
        if start < end:
            continue
        if row.text[-1] == "]" and (category := _category(row, column)):
            end = _signature_end(rows, start, column, is_declared=True)
            text = text_of([replace(row, text=row.text[: category.start()]), *rows[start + 1 : end]])
            yield Claim(start, end, [_definition(text + category[0], row, names_in(text, is_declared=True))])
        elif (
            not row.parts
            and (not start or _stands_clear(rows[start - 1], row, column))
            and (terms := _terms(rows, start, column))
        ):
            end = start + sum(map(len, terms))
            yield Claim(start, end, [_term(term) for term in terms])


def is_list(cells: Sequence[Cells], column: Column) -> bool:
    """Whether two columns are terms and descriptions, which start where the book's indented paragraphs do."""
    if len(cells[0]) != 2 or not cells[0][0]:
        return False
    terms = [row[0][0] for row in cells if row[0]]
    texts = [row[1][0] for row in cells if row[1]]
    if not texts:
        return False
    is_wrapped = any(text.right > column.right - 1.5 for text in texts)
    is_usual = column.book.is_indent(texts[0].left - terms[0].left) and is_wrapped
    if (
        not (is_usual or column.book.starts_prose(texts[0].left))
        or abs(texts[0].left - min(it.left for it in texts)) > 1
    ):
        return False
    if 3 * sum(map(_starts_as_code, terms)) < 2 * len(terms) or not _starts_as_code(terms[0]) or texts[0].mono > 0.9:
        return False
    return is_usual or column.book.starts_prose(terms[0].left) or terms[0].left < column.left + 1


def listed(cells: Sequence[Cells]) -> list[Draft | list[Line]]:
    """Each term, and then the rows of its description."""
    found: list[Draft | list[Line]] = []
    description: list[Line] = []
    for term, text in cells:
        if term:
            description = []
            found += _term(term), description
        if text:
            description.append(joined(text))
    return found


def _starts_as_code(line: Line) -> bool:
    return line.starts_mono or line.text[0] == "-" or (line.text[0] == "‘" and line.mono > 0)


def _stands_clear(above: Line, row: Line, column: Column) -> bool:
    """Of the text above, which it would otherwise go on with."""
    if above.mono > 0.9 and not above.is_bold:
        return row.left < above.left - row.size and not column.is_tight(above, row)
    return row.left < above.left - 2.5 * row.size or not column.is_tight(above, row)


def _category(row: Line, column: Column) -> re.Match[str] | None:
    is_set_off = row.parts[-1].text[0] == "[" if row.parts else row.starts_mono and row.mono < 0.95 and "(" in row.text
    return _CATEGORY.search(row.text) if is_set_off and row.right > column.right - row.size else None


def _signature_end(rows: list[Line], start: int, column: Column, *, is_declared: bool = False) -> int:
    """A signature runs on while a bracket is open, or in rows that hang deeper than a description does."""
    first, end, text = rows[start], start + 1, rows[start].text
    while end < min(len(rows), start + _MOST_TERMS) and rows[end].left > first.left + 1:
        row = rows[end]
        is_open = text.count("(") > text.count(")")
        is_deep = is_declared and row.left > first.left + 3.5 * first.size and not is_wordy(row) and text[-1] != ")"
        if not (is_open or is_deep) or row.base - rows[end - 1].base > 1.5 * first.size:
            break
        text += row.text
        end += 1
    return end


def _terms(rows: list[Line], start: int, column: Column) -> list[list[Line]]:
    """The rows of each term from here on, if they share an indented description."""
    first, at = rows[start], start
    terms: list[list[Line]] = []
    if first.size > 1.15 * column.book.size or not (first.starts_mono or _is_quoted_or_bold_code(first)):
        return []
    while at < len(rows) and abs(rows[at].left - first.left) < 1 and len(terms) < _MOST_TERMS:
        row = rows[at]
        if row.parts or row.starts_mono != first.starts_mono or (terms and not column.is_tight(rows[at - 1], row)):
            break
        end = _signature_end(rows, at, column) if "(" in row.text and (row.starts_bold or row.mono < 0.9) else at + 1
        terms.append(rows[at:end])
        at = end
    if not terms or at == len(rows) or rows[at].base - rows[at - 1].base > 2.1 * column.book.leading(first.size):
        return []
    if rows[at].parts and abs(rows[at].left - first.left) < 1:
        # The last of several terms can have the description beside it.
        beside = rows[at].parts[1]
        return (
            terms
            if column.book.starts_prose(beside.left)
            and not beside.starts_mono
            and beside.mono < 0.5
            and column.is_tight(rows[at - 1], rows[at])
            else []
        )
    return (
        terms
        if _describes(rows[at : at + 12], first, column, is_one_word=rows[at - 1] is first and " " not in first.text)
        else []
    )


def _describes(rows: list[Line], term: Line, column: Column, *, is_one_word: bool) -> bool:
    """Whether rows after a term are indented prose, perhaps after a synopsis, and not the rest of some code."""
    indent = term.left + 1.6 * column.book.size
    is_set_off = not column.is_tight(term, rows[0])
    if rows[0].left < indent or (rows[0].mono >= 0.7 and not (is_one_word and is_set_off)):
        return False
    if rows[0].mono > 0.9 and rows[0].text.startswith(term.text):
        return True
    text = next((place for place, row in enumerate(rows) if row.mono < 0.7), None)
    if text is None or not indent < rows[text].left < term.left + 9 * term.size or prose.starts_item(rows[text]):
        return False
    if (
        term.mono < 0.5
        and (not term.starts_bold or len(_WORD.findall(term.text)) > 3)
        and not is_set_off
        and column.is_full(term, rows[0])
    ):
        return False
    if text + 1 == len(rows) or not column.is_tight(rows[text], after := rows[text + 1]):
        return True
    # A paragraph with only its first line indented follows a display, and describes nothing.
    return after.left > indent if column.is_full(rows[text], after) else after.mono < 0.9 or after.left < indent


def _is_quoted_or_bold_code(row: Line) -> bool:
    if not row.starts_bold:
        return row.text[0] == "‘" and row.text[-1] == "’" and row.mono > 0.3
    word = row.text.partition(" ")[0]
    return len(row.text) < 100 and ((word[0] == "-" and len(word) > 1) or "_" in word or "(" in word[1:])


def _term(rows: Sequence[Line]) -> Draft:
    text = text_of(rows)
    return _definition(text, rows[0], names_in(text, is_declared=False))


def _definition(text: str, row: Line, names: list[str]) -> Draft:
    return Draft(Kind.DEFINITION, text, row, row.size, names=names)
