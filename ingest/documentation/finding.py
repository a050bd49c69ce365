"""Telling which folders are documentation sites, by the names of their files."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bookwheel.ingest import folders
from bookwheel.ingest.suffixes import HTML, MARKDOWN, OTHER_BOOKS

_FEWEST_PAGES = 3


def books_and_sites(folder: Path, *, as_book: bool) -> folders.Found:
    """The books below a folder, where a documentation site is one book: its folder. With `as_book`, so is `folder`."""
    walk = folders.Walk(folder)
    files = walk.files()
    if (sites := [folder] if as_book else sites_in(folder, files)) == [folder]:
        return folders.Found(sites, walk.skipped)
    books, skipped = folders.search(folder)
    taken = set(sites)
    return folders.Found([book for book in books if taken.isdisjoint((book, *book.parents))] + sites, skipped)


def sites_in(folder: Path, files: Sequence[Path]) -> list[Path]:
    """The topmost folders that have an index page and more pages of HTML than books.

    `folder` itself needs no index page, if the pages directly in it outnumber all the books.
    """
    start = len(folder.parts)
    named = [(path.parts[start:-1], path.name.lower()) for path in files]
    stems = {name.partition(".")[0] for _, name in named if name.endswith(HTML)}
    pages, books, indexed = Counter[tuple[str, ...]](), Counter[tuple[str, ...]](), set()
    for steps, name in named if stems else ():
        above = [steps[:end] for end in range(len(steps) + 1)]
        if name.endswith(HTML):
            pages.update(above)
            indexed.update([steps] * name.startswith("index."))
        elif name.endswith(OTHER_BOOKS) or (name.endswith((*MARKDOWN, ".txt")) and name.partition(".")[0] not in stems):
            books.update(above)  # Text that is named as a page is that page's source.
    at_top = sum(not steps and name.endswith(HTML) for steps, name in named)
    if at_top > books[()] or (() in indexed and pages[()] > books[()]):
        return [folder]
    sites = {steps for steps in indexed if pages[steps] > max(books[steps], _FEWEST_PAGES - 1)}
    topmost = (steps for steps in sites if not any(steps[:end] in sites for end in range(len(steps))))
    return [folder.joinpath(*steps) for steps in sorted(topmost)]
