"""What an element is for, told from its tag, its roles, the classes that generators give it, and its style."""

import re
from enum import IntEnum, auto
from functools import cache

from bookwheel.ingest.html.parsing import bare_name


class Meaning(IntEnum):
    """Those before BLOCK stand inside a line of text."""

    INLINE = auto()
    UNSEEN = auto()
    LINK = auto()
    LINE_BREAK = auto()
    RAISED = auto()
    LOWERED = auto()
    STRUCK = auto()
    PICTURE = auto()
    DRAWING = auto()
    MATHML = auto()
    TEX = auto()
    ALTERNATIVES = auto()
    NOTE_CALL = auto()
    PAGE_BREAK = auto()
    BLOCK = auto()
    ADMONITION = auto()
    HEADING = auto()
    CODE = auto()
    CODE_LINE = auto()
    LIST = auto()
    ITEM = auto()
    TERMS = auto()
    TERM = auto()
    TABLE = auto()
    FIGURE = auto()
    CAPTION = auto()
    NOTE = auto()


def _by_word(words: dict[Meaning, str]) -> dict[str, Meaning]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split()}


_BY_TAG = _by_word(
    {
        Meaning.UNSEEN: "head script style rt rp template",
        Meaning.LINK: "a",
        Meaning.LINE_BREAK: "br",
        Meaning.RAISED: "sup",
        Meaning.LOWERED: "sub",
        Meaning.STRUCK: "del s strike",
        Meaning.PICTURE: "img image",
        Meaning.DRAWING: "svg",
        Meaning.MATHML: "math",
        Meaning.ALTERNATIVES: "switch",
        Meaning.BLOCK: """address article aside blockquote body center dd details div fieldset footer form header hgroup
            hr legend main nav option p section summary tbody td text tfoot th thead tr""",
        Meaning.HEADING: "h1 h2 h3 h4 h5 h6",
        Meaning.CODE: "pre listing xmp",
        Meaning.LIST: "ol ul menu",
        Meaning.ITEM: "li",
        Meaning.TERMS: "dl",
        Meaning.TERM: "dt",
        Meaning.TABLE: "table",
        Meaning.FIGURE: "figure",
        Meaning.CAPTION: "figcaption caption",
    }
)
# Classes, EPUB's types and ARIA's roles (without "doc-") share these words.
_OF_INLINES = _by_word(
    {
        Meaning.UNSEEN: "headerlink copiable-anchor copiable-link viewcode-link linenos lineno footnote-back backrefs",
        Meaning.PAGE_BREAK: "pagebreak pagenum x-ebookmaker-pageno",
        Meaning.NOTE_CALL: "noteref footnote-reference footnote-ref",
        Meaning.TEX: "math",
    }
)
_OF_BLOCKS = _by_word(
    {
        Meaning.UNSEEN: "landmarks page-list pagelist linenos linenodiv",
        Meaning.PAGE_BREAK: "pagebreak",
        Meaning.NOTE: "footnote endnote rearnote",
        Meaning.FIGURE: "figure imageblock float",
        Meaning.CAPTION: "caption float-caption",
        Meaning.ADMONITION: "admonition admonitionblock note tip warning caution important",
        Meaning.TEX: "math",
    }
)
_BY_STYLE = {
    Meaning.RAISED: re.compile(r"vertical-align\s*:\s*super"),
    Meaning.LOWERED: re.compile(r"vertical-align\s*:\s*sub"),
    Meaning.STRUCK: re.compile(r"text-decoration[\w-]{0,20}\s*:[^;:]*line-through"),
    Meaning.CODE_LINE: re.compile(r"font-family\s*:[^;:]*(?:mono(?!type)|courier|consolas|menlo)"),
}
_SIMPLE_SELECTOR = re.compile(r"(\w*)\.([\w-]+)")


class Meanings:
    """For one book, whose stylesheets may say what its markup does not. Only rules for a single class count."""

    def __init__(self, css: str = "") -> None:
        self._styles: dict[tuple[str, str], set[Meaning]] = {}
        for rule in re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css).split("}"):
            selectors, _, style = rule.rpartition("{")
            for selector in re.split("[,;]", selectors) if (looks := _looks_of(style)) else ():
                if found := _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                    self._styles.setdefault((found[1], found[2]), set()).update(looks)
        self.of = cache(self._of)
        self.known: dict[tuple[object, ...], Meaning] = {}
        """By tag and attributes, for the elements that a walk has nothing else to note of, which is most."""

    def _of(self, tag: object, classes: str, roles: str, style: str) -> Meaning:
        name = bare_name(str(tag))
        meaning = _BY_TAG.get(name, Meaning.INLINE)
        words = f"{roles.replace('doc-', '')} {classes}".split()
        if meaning in (Meaning.INLINE, Meaning.LINK):
            named = _OF_INLINES | ({"footnote": Meaning.NOTE_CALL} if name == "a" else {})
        elif meaning in (Meaning.BLOCK, Meaning.ITEM, Meaning.TABLE, Meaning.TERMS) and name != "body":
            named = _OF_BLOCKS
        else:
            return meaning
        if found := next(filter(None, map(named.get, words)), None):
            # Many books style a gap between chapters with a class of this name.
            is_mere_gap = found == Meaning.PAGE_BREAK and named is _OF_BLOCKS and "pagebreak" not in roles
            is_own_shape = found in (Meaning.ADMONITION, Meaning.FIGURE) and meaning != Meaning.BLOCK
            if not (is_mere_gap or is_own_shape):
                return found
        by_class = (self._styles.get((owner, word), ()) for word in classes.split() for owner in ("", name))
        for styled in sorted(_looks_of(style).union(*by_class)):
            if name == "p" if styled == Meaning.CODE_LINE else meaning == Meaning.INLINE:
                return styled
        return meaning


def _looks_of(style: str) -> set[Meaning]:
    return {meaning for meaning, pattern in _BY_STYLE.items() if pattern.search(style.lower())}
