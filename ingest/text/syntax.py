"""The Markdown parser: CommonMark with the extensions that documentation uses."""

import re
from itertools import islice, takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote, paragraph
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

_DEEPEST = 60
_MOST_UNMARKED_LINES = 20
_UNSPACED_HEADING = re.compile(r"(#{1,6})(?:\xa0|(?=[A-Z][a-z]|\d+\.)|(?<=##)(?=[^\W\d]))(.{1,80})")


class _Parser(MarkdownIt):
    """Links are only shown, so each stays as it was written."""

    def __init__(self) -> None:
        super().__init__("commonmark", {"maxNesting": _DEEPEST + 5, "inline_definitions": True, "store_labels": True})
        self.block.ruler.before("table", "too_deep", _too_deep)
        self.block.ruler.after("heading", "unspaced", _unspaced_heading, {"alt": ["paragraph"]})
        self.block.ruler.at("blockquote", _quote, {"alt": ["paragraph", "reference", "blockquote", "list"]})
        self.core.ruler.disable(["inline", "text_join"])

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def normalizeLinkText(self, link: str) -> str:  # noqa: N802
        return link


def _too_deep(state: StateBlock, start: int, end: int, is_silent: bool) -> bool:
    """Past its limit on nesting the parser drops the rest of the file. Short of that, a line is taken as it stands."""
    return state.level >= _DEEPEST and paragraph(state, start, end, is_silent)


def _quote(state: StateBlock, start: int, end: int, is_silent: bool) -> bool:
    """As it comes, each quote looks as far as the next empty line, though it may end long before."""
    if not (is_quote := blockquote(state, start, end, True)) or is_silent:
        return is_quote
    lines = takewhile(lambda line: not state.isEmpty(line), range(start, end))
    unmarked = (line for line in lines if state.src[state.bMarks[line] + state.tShift[line]] != ">")
    return blockquote(state, start, next(islice(unmarked, _MOST_UNMARKED_LINES, None), end), False)


def _unspaced_heading(state: StateBlock, start: int, _end: int, is_silent: bool) -> bool:
    """`##Setup`, which is no heading to CommonMark and is one to whoever typed it."""
    found = _UNSPACED_HEADING.fullmatch(state.src[state.bMarks[start] : state.eMarks[start]].strip())
    if found and not is_silent:
        tag, state.line = f"h{len(found[1])}", start + 1
        state.push("heading_open", tag, 1).markup = found[1]
        state.push("inline", "", 0).content = found[2].rstrip("# ")
        state.push("heading_close", tag, -1)
    return bool(found)


MARKDOWN = (
    _Parser()
    .enable(["table", "strikethrough"])
    .use(admon_plugin)
    .use(deflist_plugin)
    .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, allow_blank_lines=False)
    .use(footnote_plugin, inline=False, move_to_end=False)
    .disable("footnote_ref")
)
