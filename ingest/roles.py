"""Telling contents, index and licence pages, which name every subject and explain none."""

import re

from bookwheel.shelves.states import Role

_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_INDEX_ENTRY = re.compile(r", \d{1,4}(?:[–-]\d+)?$", re.MULTILINE)
_NUMBERED_ENTRY = re.compile(r"[^\W\d][^\w\n]* \d{1,4}$", re.MULTILINE)
_LICENCE_PHRASES = (
    "this License",
    "Permission is granted",
    "Permission is hereby granted",
    "ermission notice",
    "Invariant Sections",
    "Modified Version",
    "Corresponding Source",
    "MERCHANTABILITY",
    "Redistribution",
    "the Document",
    "the Program",
)
_ROLES_BY_TITLE = {
    Role.CONTENTS: re.compile(r"(table of )?contents|list of (figures|tables|examples)|inhalt\w*|目次|目录|содержание"),
    Role.INDEX: re.compile(r"((general|subject|concept) )?index|stichwortverzeichnis|索引"),
}


def role_of(text: str) -> Role:
    """By how the page looks, which holds in any language."""
    data = text.encode().translate(_DIGITS_AS_ZERO)
    numbered = data.count(b"0\n")
    if numbered >= 5 and 3 * numbered > (lines := data.count(b"\n") - data.count(b"\n\n") + 1):
        if 3 * len(_INDEX_ENTRY.findall(text)) > lines:
            return Role.INDEX
        if text.count(". . .") + text.count("....") > lines or len(_NUMBERED_ENTRY.findall(text)) > 0.8 * lines > 12:
            return Role.CONTENTS
    is_legal = b"Licens" in data or b"Copyright" in data
    if is_legal and 700 * sum(map(text.count, _LICENCE_PHRASES)) > max(len(text), 700):
        return Role.LICENCE
    return Role.BODY


def role_of_section(title: str) -> Role:
    """For flowing text, where such pages carry no page numbers to know them by."""
    return next((role for role, titles in _ROLES_BY_TITLE.items() if titles.fullmatch(title.casefold())), Role.BODY)
