"""A file of Markdown as an article. It is read as it would be alone, and its blocks are then written as HTML."""

import posixpath
import re
import zlib
from collections import Counter
from collections.abc import Sequence

from lxml import etree

from bookwheel.ingest.documentation import xhtml
from bookwheel.ingest.documentation.article import Article
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.markdown import mdx
from bookwheel.ingest.documentation.web import titles
from bookwheel.ingest.epub import marks
from bookwheel.ingest.flow import Piece
from bookwheel.ingest.html.parsing import Element
from bookwheel.ingest.text import front_matter
from bookwheel.ingest.text.lines import as_lines
from bookwheel.ingest.text.markdown import Markdown
from bookwheel.shelves.blocks import Block, Kind
from bookwheel.shelves.text import one_line

_OWN_ANCHOR = re.compile(r" ?\\?\{:? ?#([\w.:-]+) ?\}$")
_PICTURE = re.compile(r"""(.*?) ?\(([^\s()]+)(?: ".{0,500}")?\)""", re.DOTALL)


def read(text: str, name: str, files: Files, *, address: str = "", title: str = "") -> Article:
    """Its title is the one in its front matter, or its opening heading, or `title`, or else its file's name."""
    front, text = front_matter.split(as_lines(text))
    pieces = Markdown(mdx.as_markdown(text, is_mdx=name.lower().endswith(".mdx"))).write()
    if description := front.fields.get("description"):
        pieces.insert(0, Piece(Block(Kind.PARAGRAPH, description)))
    content, names = _as_html(pieces)

    first = next(content.iter("h1", "h2", "h3"), None)
    heading = "" if first is None else first.text or ""
    said = front.fields.get("title", "")
    is_title = heading == said if said else first is not None and (first.tag == "h1" or titles.outranks(first, content))
    title = one_line(said or (heading if is_title else title) or named_after(name), 200)
    titles.put_first(content, first if is_title else None, title)
    prose = [piece.text for piece in pieces if not piece.heading]
    return Article(
        name,
        title,
        characters=sum(map(len, prose)) or len(pieces),
        pictures=xhtml.take_pictures(content, name, files),
        digest=zlib.crc32(text.encode()),
        paragraphs=frozenset(zlib.crc32(each.encode()) for each in prose),
        xhtml=xhtml.chapter(content, title, address or name, names),
    )


def named_after(name: str) -> str:
    """ "Getting started" for "02-getting-started.md"."""
    words = re.sub(r"^\d+[-_. ]+(?=\D)|\.(?:md|mdx|markdown|txt)$", "", posixpath.basename(name))
    words = one_line(re.sub(r"(?<!\d)[-_]|[-_](?!\d)", " ", words)) or "Untitled"
    return words[0].upper() + words[1:]


def _as_html(pieces: Sequence[Piece]) -> tuple[Element, list[tuple[str, str]]]:
    """Also each defined name, with its anchor."""
    content, names, anchors = etree.Element("body"), [], Counter[str]()
    lists: list[Element] = []
    for place, piece in enumerate(pieces):
        kind, text, level, marker = piece.block
        if kind == Kind.LIST:
            element = _item(content, lists, level, marker)
        else:
            lists.clear()
            element = etree.SubElement(content, "p")
        match kind:
            case Kind.HEADING:
                text = piece.sections[0][0] if piece.sections else text
                own = _OWN_ANCHOR.search(text)
                text = text[: own.start()] if own else text
                anchors[anchor := own[1] if own else _anchor_for(text)] += 1
                element.tag = f"h{level}"
                element.set("id", anchor if anchors[anchor] == 1 else f"{anchor}-{anchors[anchor] - 1}")
            case Kind.CODE:
                element.tag, element.text, text = "pre", text, ""
                element.set("data-language", marker)
            case Kind.TABLE:
                element.tag, text = "table", ""
                for number, line in enumerate(piece.text.split("\n")):
                    row = etree.SubElement(element, "tr")
                    for cell in line.split("\t"):
                        etree.SubElement(row, "td" if number else "th").text = cell
            case Kind.DEFINITION:
                element.tag = "dl"
                element = etree.SubElement(element, "dt", id=f"{marks.OWN_ANCHOR}{place}")
                names += [(name, element.attrib["id"]) for name in piece.names]
            case Kind.FIGURE if picture := _PICTURE.fullmatch(text):
                etree.SubElement(element, "img", alt=picture[1], src=picture[2])
                text = ""
            case Kind.FORMULA:
                element.set("class", "math")
                text = f"$${text}$$"
            case Kind.FOOTNOTE:
                element.set("class", "footnote")
                text = f"[^{marker}] {text}"
        if text:
            element.text, *lines = text.split("\n")
            for line in lines:
                etree.SubElement(element, "br").tail = line
    return content, names


def _item(content: Element, lists: list[Element], level: int, marker: str) -> Element:
    """`lists` are those that are open, from the outermost."""
    tag = "ol" if marker else "ul"
    del lists[level + (len(lists) > level and lists[level].tag == tag) :]
    while len(lists) <= level:
        if lists and not len(lists[-1]):
            lists[-1].tag = "ul"
            etree.SubElement(lists[-1], "li")
        lists.append(etree.SubElement(lists[-1][-1] if lists else content, tag))
    return etree.SubElement(lists[-1], "li", {"value": marker[:-1]} if marker else {})


def _anchor_for(heading: str) -> str:
    """As GitHub and most site generators make it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
