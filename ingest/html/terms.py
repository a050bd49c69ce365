"""The names that a term in a list of definitions defines."""

import re

from bookwheel.ingest.html.parsing import Element, name_of, text_of

NAME_CLASSES = frozenset(("descname", "def-name"))
_NAME = r"[^\W\d][\w$]*(?:(?:\.|::|-)\w+)*"
_OPTIONS = re.compile(r"(?:^|[,|/] ?|\s(?:or )?)(--?[\w?][\w+.-]*)(?<!\.)")
_CALL = re.compile(rf"({_NAME}) ?\(")
_PHRASE = re.compile(r"[a-z]+(?: [a-z]+)+")
_EXPRESSION = re.compile(r"\S+ [-+*/~<>&|%!]\S? ")
_ARGUMENTS = re.compile(r"(?<=\w)(?:[={\[].*|:$)")
_REMARK = re.compile(r" \^\S+$|\[\^\w+\]")
_CODE_TAGS = ("code", "tt", "samp", "kbd")
_MOST_WORDS = 3
_LONGEST = 80


def names_of(term: Element, text: str) -> tuple[str, ...]:
    """The marked name if the generator marks one, and otherwise what the text shows."""
    if not text.startswith("-") and (name := _marked_name(term)):
        return (name,)
    code = " ".join(next((text_of(each) for each in term.iter() if name_of(each) in _CODE_TAGS), "").split())
    is_phrase = code == text and bool(_PHRASE.fullmatch(text)) and next(term.iter("{*}var", "{*}em"), None) is None
    return names_in(text, is_code=bool(code) and text.startswith(code) and not is_phrase)


def names_in(text: str, *, is_code: bool) -> tuple[str, ...]:
    """Options, a call's function, the command that a line of code starts with, or a short term as it stands."""
    if (_EXPRESSION.match(text := _REMARK.sub("", text[: 10 * _LONGEST])) and text[0] != "-") or not text:
        return ()
    if text.startswith("-"):
        return tuple(dict.fromkeys(_OPTIONS.findall(text)))
    if "(" in text and (call := _CALL.search(text)) and (is_code or call[0][-2] != " "):
        return (call[1],)
    if is_code:
        firsts = (_ARGUMENTS.sub("", part.split()[0]) for part in text.split(", ") if part.strip())
        names = [name for name in firsts if re.search(r"\w", name) and len(name) <= _LONGEST]
        return tuple(dict.fromkeys(names[:1] if re.search(r"(?<!,) ", text) else names))
    is_term = len(text.split()) <= _MOST_WORDS and len(text) <= _LONGEST and text[:1].isalpha() and text[-1].isalnum()
    return (text,) if is_term else ()


def _marked_name(term: Element) -> str:
    """Sphinx marks the last part, and has the whole name as the id. Texinfo sets the name alone in bold."""
    anchor = term.get("id", "")
    for each in term.iter():
        is_bold_name = anchor.startswith("index-") and name_of(each) == "strong"
        if is_bold_name or not NAME_CLASSES.isdisjoint(each.get("class", "").split()):
            name = " ".join(text_of(each).split())
            return anchor.removeprefix("c.") if anchor.endswith(f".{name}") else name[:_LONGEST]
    return ""
