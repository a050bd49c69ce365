"""A run of Markdown as its words. Styling goes; link targets, and marks that were not meant as styling, stay."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it.token import Token

from bookwheel.ingest.html.inlines import marked
from bookwheel.ingest.html.writer import LINE_BREAK, as_prose
from bookwheel.ingest.text.syntax import MARKDOWN

_MARKUP = re.compile(r"[\\`*_~\[<&$]|  \n")
_LINE_BREAK_TAG = re.compile(r"(?i)<br ?/?>")
_MEANINGFUL_TAG = re.compile(r"(?i)<(sup|sub|del|s)>")
_LONGEST_REPEATED = 500
"""A link definition that is longer stays where it is, and is not shown at each use."""
_SIGNS = {"sup": "^", "sub": "_", "del": "~~", "s": "~~"}


class Inlines:
    def __init__(self, environment: dict[str, Any]) -> None:
        self._environment = environment
        self.labels_used: set[str] = set()
        """The link definitions whose targets have been shown where they are used."""

    def text_of(self, source: str) -> str:
        return as_prose(self._written(self.tokens_of(source), has_targets=True) if _MARKUP.search(source) else source)

    def title_of(self, source: str) -> str:
        """Without link targets, pictures or HTML."""
        return as_prose(self._written(self.tokens_of(source), has_targets=False))

    def tokens_of(self, source: str) -> list[Token]:
        return MARKDOWN.inline.parse(source, MARKDOWN, self._environment, [])

    def _written(self, tokens: Sequence[Token], *, has_targets: bool) -> str:
        runs: list[str] = []
        opened: list[tuple[Token, int]] = []
        tags: dict[str, int] = {}
        for place, token in enumerate(tokens):
            if token.nesting > 0:
                opened.append((token, len(runs)))
                runs.append("")
            elif token.nesting < 0 and opened:
                opening, start = opened.pop()
                runs.append("")
                if token.tag == "a":
                    runs[-1] = self._target(opening, "".join(runs[start:])) if has_targets else ""
                elif _is_literal(token, runs, start, tokens[place + 1].content if place + 1 < len(tokens) else ""):
                    runs[start] = runs[-1] = token.markup
            elif token.type != "html_inline":
                runs.append(self._leaf(token, has_targets=has_targets))
            elif (start := tags.pop(name := token.content.lower()[2:-1], -1)) >= 0:
                runs[start:] = [marked("".join(runs[start + 1 :]), _SIGNS[name]), *[""] * (len(runs) - start)]
            else:
                if found := _MEANINGFUL_TAG.fullmatch(token.content):
                    tags[found[1].lower()] = len(runs)
                runs.append(LINE_BREAK if _LINE_BREAK_TAG.fullmatch(token.content) else token.content * has_targets)
        return "".join(runs)

    def _leaf(self, token: Token, *, has_targets: bool) -> str:
        match token.type:
            case "softbreak":
                return "\n"
            case "hardbreak":
                return LINE_BREAK
            case "math_inline":
                return f"${token.content}$"
            case "image":
                description = self._written(token.children or (), has_targets=True)
                return description + self._target(token, description) if has_targets else ""
        return token.content

    def _target(self, token: Token, shown: str) -> str:
        target, title = str(token.attrGet("href") or token.attrGet("src") or ""), token.attrGet("title")
        if target.startswith("data:"):
            target = target.partition(",")[0]
        if label := token.meta.get("label"):
            if len(f"{target}{title}") > _LONGEST_REPEATED:
                return ""
            self.labels_used.add(label)
        said = [target] if target not in ("", shown, f"mailto:{shown}") else []
        return f" ({' '.join(said)})" if (said := said + ([f'"{title}"'] if title else [])) else ""


def _is_literal(closing: Token, runs: list[str], start: int, after: str) -> bool:
    """Whether the marks are part of the text, as in `2*3*4`, `__init__`, `src/*/lib/*.c` and `~~struck~~`."""
    if closing.markup == "__":
        return "".join(runs[start:]).isidentifier() and runs[start + 1].islower()
    if closing.markup == "*":
        before = runs[start - 1][-1:] if start else ""
        return bool(re.fullmatch(r"[A-Za-z0-9/.)][A-Za-z0-9/.(]", before + after[:1]))
    return closing.markup == "~~"
