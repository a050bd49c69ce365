"""A PDF's sections and definitions, in reading order."""

import re
from collections.abc import Iterator, Sequence

from bookwheel.ingest.pdf.layout.drafts import Draft
from bookwheel.ingest.pdf.layout.stages import Layout
from bookwheel.ingest.pdf.parts import headings
from bookwheel.ingest.pdf.parts.outline import Bookmark
from bookwheel.ingest.pdf.parts.placing import placed
from bookwheel.shelves.blocks import Kind, Section

_CODE_NAME = re.compile(
    r"""([A-Za-z_][\w.:]*)(?:\(.*\)|/\d[\d,]*)  # name(arguments), or name/2
    |([a-z]\w*_\w+|[A-Z\d]+_[\w]+|--?[a-z][\w-]*)(?:\ [—–]\ .*)?  # snake_case or an option, with perhaps a summary
    |([a-z]\w+)\ [—–]\ .*""",
    re.VERBOSE,
)
_NAMES_APART = re.compile(r"(?<=\d),? (?=[a-z]\w*/\d)")


def find_sections(layout: Layout, outline: Sequence[Bookmark]) -> list[Section]:
    """This also gives every heading its level."""
    if _is_useless(outline, layout):
        sections = list(headings.without_outline(layout))
    else:
        listed = list(placed(outline, layout.pages, layout.heights))
        sections = sorted([*listed, *headings.beside_outline(layout, listed)], key=lambda it: (it.page, it.block))
    return list(_with_definitions(sections, layout.pages))


def _is_useless(outline: Sequence[Bookmark], layout: Layout) -> bool:
    """It is empty, or leads to one place in a book that has headings elsewhere."""
    pages = {bookmark.page for bookmark in outline}
    if len(pages) != 1:
        return not pages
    headed = [page for page in layout.pages for draft in page if draft.kind == Kind.HEADING]
    return len(headed) > len(outline) and (len(outline) == 1 or len(set(map(id, headed))) > 2)


def _with_definitions(sections: list[Section], pages: list[list[Draft]]) -> Iterator[Section]:
    """A definition is one level below its section, and below any other that it is indented from."""
    upcoming, level, lefts = sections[::-1], 0, list[float]()
    for number, page in enumerate(pages, 1):
        terms = [place for place, draft in enumerate(page) if draft.kind == Kind.DEFINITION]
        start = 0
        for place in [*terms, len(page)]:
            while upcoming and (upcoming[-1].page, upcoming[-1].block) <= (number, place):
                section = upcoming.pop()
                level, lefts = section.level, []
                yield section
                defined = {name for term in terms for name in page[term].names}
                for name in _names_in(section):
                    if name not in defined:
                        yield Section(name, level + 1, number, section.block, is_definition=True)
            if place == len(page):
                break
            term, before = page[place], page[place - 1]
            lefts = [*(left for left in lefts if left < term.place.left - term.size), term.place.left]
            # Terms that share a description all start with the first of them.
            if not place or before.kind != Kind.DEFINITION or abs(before.place.left - term.place.left) > 1:
                start = place
            yield from (Section(name, level + len(lefts), number, start, is_definition=True) for name in term.names)


def _names_in(section: Section) -> list[str]:
    """What a reference manual's section defines, if its title is a name from code."""
    title = section.title.removeprefix(section.number).lstrip(". ")
    found = filter(None, map(_CODE_NAME.fullmatch, _NAMES_APART.split(title)))
    return list(dict.fromkeys(each[each.lastindex or 0] for each in found))
