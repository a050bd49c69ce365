"""The opening of an EPUB, and of any other flowing text."""

from collections.abc import Mapping, Sequence

from bookwheel.ingest.epub import marks
from bookwheel.ingest.epub.chapters import Chapters
from bookwheel.ingest.epub.package import Package
from bookwheel.ingest.flow import Piece
from bookwheel.ingest.identity.opening import (
    LEADER,
    LONGEST_LINE,
    MOST_LINES,
    OPENING_PAGES,
    OUTLINE_ENTRIES,
    Claims,
    Line,
    Opening,
)
from bookwheel.shelves.blocks import Block, Kind
from bookwheel.shelves.text import one_line

_TEXT_SIZE = 10.0
_PIECES = 40
_LISTED = (Kind.LIST, Kind.TABLE, Kind.CODE)
"""These hold no title and no byline, and are set as a table of contents is."""
_AUTHOR_ROLES = ("aut", "edt", "")


def opening_of(package: Package, chapters: Chapters) -> Opening:
    first = list(map(chapters.named, package.chapters[:OPENING_PAGES]))
    claims = _claims(package)
    return Opening(
        [_page_of(chapter.pieces) for chapter in first],
        claims,
        outline=tuple(link.title for link in chapters.contents[:OUTLINE_ENTRIES]),
        heads=tuple(one_line(chapter.window_title) for chapter in first),
        is_paged=False,
        has_artwork=not claims.is_ours,
    )


def opening_of_text(pieces: Sequence[Piece], fields: Mapping[str, str]) -> Opening:
    """Of Markdown or plain text. `fields` are its front matter's, whose title is shown as its first heading."""
    authors = fields.get("author") or fields.get("authors")
    claims = Claims(
        title=one_line(fields.get("title", "")),
        authors=tuple(map(one_line, authors.split("; ")[:50])) if authors else (),
        edition=one_line(fields.get("version", "")),
        date=one_line(fields.get("date", "")),
        language=one_line(fields.get("lang") or fields.get("language", "")),
    )
    lead = [Piece(Block(Kind.HEADING, claims.title, 1))] if claims.title else []
    shown = [
        Piece(each.block._replace(text=each.sections[0][0])) if each.sections else each for each in pieces[:_PIECES]
    ]
    return Opening([_page_of(lead + shown)], claims, is_paged=False)


def _page_of(pieces: Sequence[Piece]) -> list[Line]:
    """The start of a file set as a page, with headings larger and with space between paragraphs."""
    lines, top = [], 0.0
    for piece in (piece for piece in pieces[:_PIECES] if piece.block.kind != Kind.FIGURE):
        size = _TEXT_SIZE + (14 - 2 * min(piece.heading, 6) if piece.heading else 0)
        is_entry = piece.block.kind in _LISTED or (piece.is_link and not piece.heading)
        top += 2 * size
        for text in filter(None, (one_line(line, LONGEST_LINE) for line in piece.text.splitlines()[:20])):
            lines.append(Line(text + LEADER * is_entry, size, top := top + size))
    return lines[:MOST_LINES]


def _claims(package: Package) -> Claims:
    def first(name: str) -> str:
        return next((each.text for each in package.metadata(name)), "")

    titles = [(each.refinements.get("title-type"), each.text) for each in package.metadata("title")]
    main, *others = [text for kind, text in sorted(titles, key=lambda title: title[0] != "main")] or [""]
    dates = sorted(package.metadata("date"), key=lambda date: "publication" not in date.refinements.get("event", ""))
    creators = package.metadata("creator")
    identifiers = tuple(each.text for each in package.metadata("identifier")[:8])
    return Claims(
        title=main,
        subtitles=tuple(others[:8]),
        authors=tuple(each.text for each in creators[:50] if each.refinements.get("role", "") in _AUTHOR_ROLES),
        publisher=first("publisher"),
        edition=package.property("schema:bookEdition") or package.property("schema:version"),
        date=dates[0].text if dates else "",
        language=first("language"),
        identifiers=identifiers,
        is_ours=any(each.startswith(marks.IDENTIFIER) for each in identifiers),
    )
