"""A site's reading order and contents, from the way that its pages point at each other."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from bookwheel.ingest.documentation.article import Article, Entry, Genre

_TOP = ""
_GROUP = "\0"
"""Starts the name of a line in a menu that has no page. No file's name holds it."""

_DEEPEST = 8
_FEWEST_LISTED = 3
_WHOLE_SITE = 0.8


def contents(articles: Sequence[Article], home: str) -> list[Entry]:
    """Every page once, home first, but for those that have only links and nothing below them."""
    pages = {article.name: article for article in articles}
    nested = _nesting(pages, home)
    sequence, listers = _discover(pages, home)
    sequence = _along_next_links(sequence, pages)
    parents = _parents(sequence, pages, home, nested, listers)
    return _without_bare_links(list(_flattened(sequence, parents)), pages, home)


def natural(name: str) -> list[str]:
    """A key that sorts "2-setup" before "10-usage"."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.findall(r"\d+|\D+", name.casefold())]


def _nesting(pages: Mapping[str, Article], home: str) -> dict[str, str]:
    """The line that each page is set under, in the first nested list that has it."""
    parents: dict[str, str] = {}
    menu = pages[home].signposts.menu
    for entries in (menu, *(page.signposts.listed for page in pages.values())):
        above: list[tuple[int, str]] = []
        for level, page, title in entries:
            while above and above[-1][0] >= level:
                above.pop()
            name = page or f"{_GROUP}{above[-1][1] if above else ''}{_GROUP}{title}"
            if above and above[-1][1] != name and (entries is menu or name.startswith(_folder_of(above[-1][1]))):
                parents.setdefault(name, above[-1][1])
            if page is None or page in pages:
                above.append((level, name))
    return parents


def _discover(pages: Mapping[str, Article], home: str) -> tuple[list[str], dict[str, str]]:
    """The pages as a reader comes upon them, by lists before other links, and the page that first lists each."""
    found, listers = {home: None}, dict[str, str]()
    unlisted = iter(sorted(pages, key=natural))
    lists_to_read, links_to_read = deque([home]), deque([home])
    while len(found) < len(pages):
        names: Iterable[str | None]
        if lists_to_read:
            posts = pages[lister := lists_to_read.popleft()].signposts
            names = [entry.page for entry in (*posts.menu, *posts.listed)]
            if len(posts.listed) >= _FEWEST_LISTED:
                listers |= {entry.page: lister for entry in posts.listed if entry.page and entry.page not in found}
        else:
            names = pages[links_to_read.popleft()].signposts.linked if links_to_read else [next(unlisted)]
        for name in names:
            if name and name in pages and name not in found:
                found[name] = None
                lists_to_read.append(name)
                links_to_read.append(name)
    return list(found), listers


def _along_next_links(sequence: Sequence[str], pages: Mapping[str, Article]) -> list[str]:
    """Each run of pages that "Next" joins stands whole where its first page to be found stood."""
    before = {pages[name].signposts.next: name for name in reversed(sequence)}
    placed: dict[str, None] = {}
    for start in sequence:
        passed = {start}
        while placed and (earlier := before.get(start)) and earlier not in placed and earlier not in passed:
            passed.add(start := earlier)
        name: str | None = start
        while name and name in pages and name not in placed:
            placed[name] = None
            name = pages[name].signposts.next
    return list(placed | dict.fromkeys(sequence))


def _parents(
    sequence: Sequence[str], pages: Mapping[str, Article], home: str, nested: dict[str, str], listers: dict[str, str]
) -> dict[str, str]:
    """By the surest evidence first. A page that follows another can only be under what that one is under."""
    parents = {home: _TOP}
    listed = {name: {entry.page for entry in page.signposts.listed} for name, page in pages.items()}
    tables_of_contents = {home, *(name for name in pages if len(listed[name]) > _WHOLE_SITE * len(pages))}
    crowded = Counter(folder for folder in map(_folder_of, pages) if folder != _folder_of(home))
    in_menu = {entry.page for entry in pages[home].signposts.menu}

    def line_of(name: str) -> list[str]:
        """It and those above it, up to one too many."""
        line = [name]
        while line[-1] in parents and len(line) <= _DEEPEST:
            line.append(parents[line[-1]])
        return line

    def adopt(name: str, candidates: Iterable[str | None]) -> None:
        for parent in candidates:
            if parent and parent.startswith(_GROUP) and parent not in parents:
                parents[parent] = _TOP
                adopt(parent, [nested.get(parent)] * (parent.count(_GROUP) < 2 * _DEEPEST))
            if parent and (parent in pages or parent in parents):
                line = line_of(parent)
                if name not in line and len(line) <= _DEEPEST:
                    parents[name] = _TOP if parent in tables_of_contents else parent
                    return
        parents[name] = _TOP

    for last, name in pairwise(sequence):
        guesses = [nested.get(name)]
        if pages[last].signposts.next == name:
            still_open = line_of(last)
            guesses += [each for each in still_open if name in listed.get(each, ())]
            guesses += [] if name in in_menu else _folder_pages(name)
            guesses = [each for each in guesses if each and (each in still_open or each.startswith(_GROUP))]
        else:
            lister, folder = listers.get(name, home), _folder_of(name)
            guesses += [lister] * (lister != home and _folder_of(lister) == folder)
            guesses += [] if name in in_menu or folder == _folder_of(home) else _folder_pages(name)
            guesses += [_GROUP + folder.rstrip("/")] * (name not in in_menu and crowded[folder] > _FEWEST_LISTED)
        adopt(name, [pages[name].signposts.up, *guesses])
    return parents


def _folder_of(name: str) -> str:
    return name[: name.rfind("/") + 1]


def _folder_pages(name: str) -> list[str]:
    """The pages that may stand for the folders that a page is in, from the innermost."""
    steps = name.split("/")
    folders = ("/".join(steps[:end]) for end in range(len(steps) - 1, 0, -1))
    return [page for folder in folders for page in (f"{folder}/index.html", f"{folder}.html")]


def _flattened(sequence: Sequence[str], parents: Mapping[str, str]) -> Iterator[Entry]:
    children: dict[str, dict[str, None]] = defaultdict(dict)
    for name in sequence:
        children[parents[name]][name] = None
        while (name := parents[name]).startswith(_GROUP):
            children[parents[name]][name] = None
    waiting = [(1, name) for name in reversed(children[_TOP])]
    while waiting:
        level, name = waiting.pop()
        is_group = name.startswith(_GROUP)
        yield Entry(min(level, _DEEPEST), None if is_group else name, name.rpartition(_GROUP)[2] * is_group)
        waiting += [(level + 1, child) for child in reversed(children[name])]


def _without_bare_links(entries: list[Entry], pages: Mapping[str, Article], home: str) -> list[Entry]:
    kept: list[Entry] = []
    for entry in reversed(entries):
        has_text = entry.page and pages[entry.page].characters > 0 and pages[entry.page].genre is not Genre.LINKS
        if has_text or entry.page == home or (kept and kept[-1].level > entry.level):
            kept.append(entry)
    return kept[::-1]
