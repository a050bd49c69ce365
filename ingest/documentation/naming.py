"""The name and version of a set of documentation."""

import re

from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.epub.writer import Imprint
from bookwheel.shelves import limits
from bookwheel.shelves.text import one_line

_NUMBER = r"v?(\d+(?:\.\d+)+(?:[-.+]?(?:[ab]|rc|alpha|beta|dev|post)\.?\d*)?)(?![\w/]|\.\d)"
_IN_TITLE = re.compile(rf"(?i)(?:,? |(?<=[a-z])-)\(?(?:(?:version|release) )?{_NUMBER}\)?")
_GREETING = re.compile(r"(?i)^welcome to (?:the )?| home ?page$")
_CREDIT = re.compile(r"(?i)\b(?:built|created|generated|produced|powered) (?:by|using|with) .*")
_INVENTORY = re.compile(rb"# Project: .*\n# Version: (?![0.]*\n)(\S{1,30})\n")
_OPENING_CHARACTERS = 1500


def imprint(title: str, opening: str, files: Files, language: str = "") -> Imprint:
    """The version is taken out of the title, or from Sphinx's inventory, or from the home page's `opening` words."""
    title = _GREETING.sub("", one_line(title, 200))
    if found := _IN_TITLE.search(title):
        return Imprint(title.replace(found[0], "", 1).strip(" -–—:,") or title, found[1], language)
    return Imprint(title, _in_inventory(files) or _in_opening(opening, title), language)


def _in_inventory(files: Files) -> str:
    is_there = 0 < files.sizes.get("objects.inv", 0) <= limits.WEB_PAGE_BYTES
    found = _INVENTORY.search(files.read("objects.inv")[:500]) if is_there else None
    return one_line(found[1].decode(errors="replace")) if found else ""


def _in_opening(opening: str, title: str) -> str:
    """As "Git 2.39.5" or "This is version 4.2", and never the version of a licence or of the generator."""
    name = re.escape(next(iter(re.findall(r"\w+", re.sub("(?i)^the ", "", title))), "version"))
    said = re.compile(rf"(?i)(?:\b{name},?|(?<!licen[cs]e, )(?<!licen[cs]e )\b(?:version|release)):? {_NUMBER}")
    return found[1] if (found := said.search(_CREDIT.sub("", one_line(opening, _OPENING_CHARACTERS)))) else ""
