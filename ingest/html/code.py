"""Code, and the language that its markup names."""

import re
from functools import lru_cache
from itertools import islice, takewhile

from bookwheel.ingest.html.meanings import Meaning
from bookwheel.ingest.html.parsing import Element
from bookwheel.ingest.html.walk import Walk
from bookwheel.ingest.html.writer import LINE_BREAK

_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|src-|sourceCode |brush: ?|(?:programlisting|code) (?!literal))"
    r"([\w+#]+)"
)
_LANGUAGE_ATTRIBUTES = ("data-lang", "data-language", "data-code-language", "language")
_NO_LANGUAGE = ("default", "none", "text", "plain", "plaintext", "notranslate", "highlight", "numberSource")


def preformatted(walk: Walk, element: Element) -> None:
    if walk.language is not None:
        walk.inside(element)
        return
    walk.end_block()
    walk.language = _language_of(element)
    walk.inside(element)
    walk.end_block()
    walk.language = None


def code_line(walk: Walk, element: Element) -> None:
    """Word processors give each line of a listing a paragraph in a fixed-width font. The first takes the rest along."""
    if walk.last_code_line is not None:
        if element is walk.last_code_line:
            walk.last_code_line = None
        return

    def follows_on(line: Element) -> bool:
        before = line.getprevious()
        return walk.meaning_of(line) is Meaning.CODE_LINE and before is not None and not (before.tail or "").strip()

    others = list(takewhile(follows_on, element.itersiblings()))
    walk.end_block()
    outer, walk.language = walk.language, ""
    for line in (element, *others):
        text = walk.text_inside(line) or ""
        walk.runs.append(re.sub(r"\n[ \t]*", " ", text.lstrip("\n")).replace(f"{LINE_BREAK} ", LINE_BREAK) + "\n")
    walk.end_block()
    walk.language, walk.last_code_line = outer, others[-1] if others else None


def _language_of(element: Element) -> str:
    """Generators name it on the `pre`, on the `code` inside it, or on a wrapper."""
    for each in (*islice(element.iterchildren("{*}code"), 1), element, *islice(element.iterancestors(), 2)):
        if language := _named_in(*each.items()):
            return language if re.fullmatch(r"[\w+#-]{1,20}", language) else ""
    return ""


@lru_cache(256)
def _named_in(*attributes: tuple[str, str]) -> str:
    said = dict(attributes)
    named = [*filter(None, map(said.get, _LANGUAGE_ATTRIBUTES)), *_LANGUAGE_CLASS.findall(said.get("class", ""))]
    return next((name for name in named if name not in _NO_LANGUAGE), "")
