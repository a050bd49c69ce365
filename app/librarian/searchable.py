"""What can be searched at this moment. Any reader that finds the index behind does the catching up."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from bookwheel.app import librarian
from bookwheel.app.librarian import holdings
from bookwheel.app.librarian.holdings import OwnedBook
from bookwheel.app.librarian.library import Library
from bookwheel.index import words
from bookwheel.index.ranking import Titles
from bookwheel.index.snapshot import Snapshot
from bookwheel.shelves.text import counted


@dataclass(frozen=True)
class Stock:
    snapshot: Snapshot
    by_revision: dict[int, OwnedBook]
    titles: Titles
    notes: list[str]
    """Says so if some books are not searchable yet."""


def stock(library: Library) -> Stock:
    by_revision, titles = library.derived(_by_revision_and_title)
    snapshot = library.page_index.snapshot()
    # An import in progress has the words at hand, and will index its own books in a moment.
    if snapshot.group_of.keys() != by_revision.keys() and not librarian.runners.any_alive(library):
        librarian.indexing.catch_up_pages(library)
        by_revision, titles = library.derived(_by_revision_and_title)
        snapshot = library.page_index.snapshot()
    behind = len(by_revision.keys() - snapshot.group_of.keys())
    notes = [f"The index is behind: {counted(behind, 'book')} being added cannot be searched yet."] if behind else []
    return Stock(snapshot, by_revision, titles, notes)


def _by_revision_and_title(library: Library) -> tuple[dict[int, OwnedBook], Titles]:
    by_revision = {book.revision: book for book in holdings.owned(library).values()}
    titles: dict[bytes, list[int]] = defaultdict(list)
    for revision, book in by_revision.items():
        for term in _terms_of_title(book.title):
            titles[term].append(revision)
    return by_revision, titles


@lru_cache(maxsize=20_000)
def _terms_of_title(title: str) -> frozenset[bytes]:
    return frozenset(words.terms(title))
