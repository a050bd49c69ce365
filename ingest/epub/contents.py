"""Where an EPUB's sections start: as its navigation says, and at the headings that the navigation leaves out."""

import re
from collections import defaultdict
from collections.abc import Sequence

from bookwheel.ingest.epub.package import Link
from bookwheel.ingest.flow import Piece
from bookwheel.ingest.numbering import number_of
from bookwheel.shelves.text import one_line

_BELOW_EVERY_HEADING = 7
_PLACEHOLDER = re.compile(r"(?i)section[ _]?\d+|untitled|unknown")


def with_links(pieces: Sequence[Piece], links: Sequence[Link]) -> list[Piece]:
    """One file's pieces, with the sections that start in it. A link whose anchor is gone finds its heading by name."""
    marked, starts = list(pieces), defaultdict(list)
    searched = list(enumerate(pieces)) if any(link.anchor for link in links) else []
    anchors = {anchor: place for place, piece in reversed(searched) for anchor in piece.anchors}
    headings = {piece.text: place for place, piece in searched if piece.heading}
    for link in links if pieces else ():
        place = anchors.get(link.anchor, headings.get(link.title)) if link.anchor else 0
        piece = marked[place or 0]
        is_placeholder = _PLACEHOLDER.fullmatch(link.title) and not piece.text.startswith(link.title)
        if is_placeholder or (place is None and link is not links[0]):
            continue
        if piece.heading and number_of(link.title) and link.title.endswith(f" {piece.text}"):
            piece = piece.with_block(piece.block._replace(text=link.title))  # A stylesheet printed the number.
        title = piece.text if piece.heading and number_of(piece.text) and not number_of(link.title) else link.title
        marked[place or 0] = piece
        starts[place or 0].append((one_line(title, 200), link.level))
    for place, sections in starts.items():
        marked[place] = marked[place]._replace(sections=tuple(sections))
    return marked


def with_headings(pieces: Sequence[Piece]) -> list[Piece]:
    """The whole book's pieces, with a section at each unlisted heading that has text under it.

    A navigation of one entry says nothing, and gives way.
    """
    if sum(len(piece.sections) for piece in pieces) <= 1 < sum(piece.heading > 0 for piece in pieces):
        pieces = [piece._replace(sections=()) if piece.sections else piece for piece in pieces]
    marked = list(pieces)
    above: list[tuple[int, int]] = []
    """The heading size and the level of each open section."""
    awaits_heading = False
    for place, piece in enumerate(pieces):
        size = piece.heading
        if piece.sections:
            level = piece.sections[-1][1]
            above = [*(each for each in above if each[1] < level), (size, level)]
            awaits_heading = not size
        elif size and awaits_heading:
            above[-1], awaits_heading = (size, above[-1][1]), False
        elif size and _heads_text(pieces, place):
            above = [each for each in above if each[0] < size]
            above.append((size, above[-1][1] + 1 if above else 1))
            marked[place] = piece._replace(sections=((one_line(piece.text, 200), above[-1][1]),))
    return marked


def _heads_text(pieces: Sequence[Piece], place: int) -> bool:
    """Unlike the lines of a title page or of a table of contents, or a chapter's title that follows its number."""
    if place + 1 == len(pieces) or (following := pieces[place + 1]).starts_file or pieces[place].is_link:
        return False
    if place and pieces[place - 1].heading and pieces[place - 1].text == pieces[place].text:
        return False
    if number_of(pieces[place].text):
        return True
    is_second_line = place > 0 and pieces[place - 1].heading >= pieces[place].heading
    return not is_second_line and (following.heading or _BELOW_EVERY_HEADING) > pieces[place].heading
