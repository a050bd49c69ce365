"""MDX as plain Markdown: its imports, comments and components go, and what they hold stays."""

import re
from collections.abc import Iterator
from functools import partial

_FENCE = re.compile(r"(?m)^([ \t]*)(```++|~~~++)[^`\n]*\n(?s:.*?)(?:^[ \t]*\2[`~]*[ \t]*$|\Z)")
_INLINE_CODE = r"`[^`\n]*+`"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_TAG = rf"""<(?P<end>/?)(?P<name>[A-Z][\w.]*+)(?P<rest>(?:[^<>"'{{}}]|"[^"]*+"|'[^']*+'|{_BRACES}){{0,2000}}+)>"""
_UNSEEN = (
    r"\{/\*(?s:(?!\{/\*|\*/\}).)*+\*/\}|<!--(?s:(?!<!--|-->).)*+-->|^<style\b[^<]*+</style>|^<script\b[^<]*+</script>"
)
_IMPORT = r"""^import (?:[^'";]{0,500}? from )?['"].*"""
_EXPORT = re.compile(r"(?m)^export (?:const|default|function|\{).*(?:\n.+)*")
_ASIDE = r"^[ \t]*+:::++[ \t]*+(?P<aside>.*)"
_MARKUP = re.compile(rf"(?m){_INLINE_CODE}|(?P<unseen>{_UNSEEN}|{_IMPORT})|{_ASIDE}|{_TAG}")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)=(?:"([^"]*+)"|'([^']*+)')""")
_FOR_LOOKS = frozenset(
    "class className color cols defaultValue groupId height href icon id key src style width".split()
)
_OPENS, _CLOSES = "\x01", "\x02"
"""Stand where a component did, until the indentation inside it has been taken off."""


def as_markdown(text: str, *, is_mdx: bool) -> str:
    """A tag is a component if it is closed. `List<String>` and `<BRANCH>` are not, and stay as they are."""
    replace = partial(_replacement, closed=set(re.findall(r"</([A-Z][\w.]*)>", text)))
    parts, start = [], 0
    for fence in (*_FENCE.finditer(text), None):
        prose = text[start : fence.start() if fence else None]
        parts += [_MARKUP.sub(replace, _EXPORT.sub("", prose) if is_mdx else prose), fence[0] if fence else ""]
        start = fence.end() if fence else 0
    text = "".join(parts)
    return "\n".join(_dedented(text)) if _OPENS in text or _CLOSES in text else text


def _replacement(found: re.Match[str], closed: set[str]) -> str:
    if found["unseen"]:
        return ""
    if (aside := found["aside"]) is not None:
        return f"\n{aside[:1].upper()}{aside[1:]}\n"
    if not found["name"] or not (found["name"] in closed or found["rest"].endswith("/")):
        return found[0]
    values = {name: one or other for name, one, other in _ATTRIBUTE.findall(found["rest"]) if name not in _FOR_LOOKS}
    said = " ".join(value for name, value in values.items() if name != "value" or "label" not in values)
    mark = "" if found["rest"].endswith("/") else _CLOSES if found["end"] else _OPENS
    return mark + (f"{said} " if said else "")


def _dedented(text: str) -> Iterator[str]:
    """Inside a component, indentation is for the author's eye and makes no code block."""
    indents: list[int | None] = [0]
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(" \t"))
        if indents[-1] is None and line.strip():
            indents[-1] = depth
        shown = line[min(depth, indents[-1] or 0) :].replace(_OPENS, "").replace(_CLOSES, "")
        yield f"\n{shown.strip()}\n" if line.startswith((_OPENS, _CLOSES), depth) else shown
        indents += [None] * line.count(_OPENS)
        del indents[max(1, len(indents) - line.count(_CLOSES)) :]
