"""The elements that stand inside a line of text."""

import re

from bookwheel.ingest.flow import Piece
from bookwheel.ingest.html import mathml
from bookwheel.ingest.html.meanings import Meaning
from bookwheel.ingest.html.parsing import Element, name_of, source_of, text_of
from bookwheel.ingest.html.walk import Walk
from bookwheel.ingest.html.writer import LINE_BREAK, Picture, as_prose
from bookwheel.shelves.blocks import Block, Kind

_GLYPH_BYTES = 2500
_LONGEST_CAPTION = 400
_FILE_NAME = re.compile(r"(?i)\S*\.(?:png|jpe?g|gif|svg|webp|\*)|image|img")
_NOTE_MARK = re.compile(r"[\[(]?\^?(\w{1,4}|[*†‡§]{1,3})[\])]?")
_ONE_TOKEN = re.compile(r"[-+−]?\w+|.")
_READS_THE_SAME = re.compile(r"st|nd|rd|th|[®™©°*†‡′]+|\[.*\]")
_TEX_DELIMITERS = re.compile(r"(?s)([^\\$]*+)(?:\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|(\\begin.*))")


def link(walk: Walk, element: Element) -> None:
    start = len(walk.runs)
    if len(element) == 1 and not element.text and _is_raised_mark(walk, element, mark := element[0]) and not mark.tail:
        note_call(walk, element)
    else:
        walk.inside(element)
    if element.get("href"):
        walk.linked_characters += sum(map(len, walk.runs[start:]))


def line_break(walk: Walk, element: Element) -> None:
    walk.runs.append(LINE_BREAK)
    walk.inside(element)


def note_call(walk: Walk, element: Element) -> None:
    if mark := _NOTE_MARK.fullmatch(text_of(element).strip()):
        walk.runs.append(f"[^{mark[1]}]")
    else:
        walk.inside(element)


def raised(walk: Walk, element: Element) -> None:
    links = list(element.iter("{*}a"))
    if len(links) == 1 and _is_raised_mark(walk, links[0], element):
        note_call(walk, element)
    elif (text := walk.text_inside(element)) is not None:
        walk.runs.append(text if _READS_THE_SAME.fullmatch(text.strip()) else marked(text, "^"))


def lowered(walk: Walk, element: Element) -> None:
    walk.runs.append(marked(walk.text_inside(element) or "", "_"))


def struck(walk: Walk, element: Element) -> None:
    walk.runs.append(marked(walk.text_inside(element) or "", "~~"))


def marked(text: str, sign: str) -> str:
    """`10^6`, `2^(n+1)`, `x_i` or `~~struck~~`, with the spaces around it left outside."""
    if not (core := text.strip()):
        return text
    before, _, after = text.partition(core)
    if sign == "~~":
        return f"{before}~~{core}~~{after}"
    return f"{before}{sign}{core if _ONE_TOKEN.fullmatch(core) else f'({core})'}{after}"


def picture(walk: Walk, element: Element) -> None:
    """In code a picture is a callout, which would keep the code from running."""
    description = as_prose(element.get("alt") or element.get("title") or "")
    if "math" in element.get("class", "").split() and description:
        _formula(walk, description, is_displayed=False)
    elif walk.language is None:
        name, size = walk.surroundings.find_picture(source_of(element))
        description = "" if _FILE_NAME.fullmatch(description) else description
        walk.add_picture(Picture(name, description, size < _GLYPH_BYTES))
    walk.inside(element)


def drawing(walk: Walk, element: Element) -> None:
    """An SVG is a frame for pictures, a page of text, or else a figure that its own words describe."""
    parts = element.iter("{*}title", "{*}desc", "{*}text", "{*}foreignObject")
    words = as_prose(" ".join(map(text_of, parts)))
    if len(words) > _LONGEST_CAPTION or element.getparent() is None:
        walk.runs.append(f" {words} ")
        words = ""
    names = [walk.surroundings.find_picture(source_of(each))[0] for each in element.iter("{*}image")]
    for name in names[:1] or [""]:
        walk.add_picture(Picture(name, words, is_glyph=not names and not words))
    for name in names[1:]:
        walk.add_picture(Picture(name, "", is_glyph=False))


def math(walk: Walk, element: Element) -> None:
    is_displayed = element.get("display") == "block" or element.get("mode") == "display"
    _formula(walk, mathml.tex_of(element), is_displayed=is_displayed)


def tex(walk: Walk, element: Element) -> None:
    """TeX that is left for a script to set, or that describes a picture of it."""
    is_displayed = name_of(element) in ("div", "p")
    pictures = [each.get("alt") for each in element.iter("{*}img")]
    around, text = "", text_of(element).strip()
    if found := _TEX_DELIMITERS.match(text):
        around, text = found[1] + text[found.end() :], found[found.lastindex or 0]
    elif len(pictures) == 1 and pictures[0]:
        around, text = text, pictures[0]
    else:
        (walk.as_block if is_displayed else walk.inside)(element)
        return
    _formula(walk, text, is_displayed=is_displayed)
    walk.runs.append(around.replace("¶", ""))


def alternatives(walk: Walk, element: Element) -> None:
    """EPUB's `switch` says one thing in several ways: as MathML if it can, and last in plain markup."""
    if len(element):
        walk.inside(next((case for case in element if case.find(".//{*}math") is not None), element[-1]))


def _formula(walk: Walk, text: str, *, is_displayed: bool) -> None:
    if not (text := as_prose(text)):
        return
    if is_displayed and walk.language is None:
        walk.end_block()
        walk.add(Piece(Block(Kind.FORMULA, text)))
    else:
        walk.runs.append(f"${text}$")


def _is_raised_mark(walk: Walk, anchor: Element, around: Element) -> bool:
    """A short raised link to a place in the book calls a note."""
    return (
        "#" in anchor.get("href", "")
        and walk.meaning_of(around) is Meaning.RAISED
        and bool(_NOTE_MARK.fullmatch(text_of(around).strip()))
    )
