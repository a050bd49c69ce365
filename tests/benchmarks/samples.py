"""A library's pages, and what to ask of them. All is drawn afresh for each run, so nothing can be tuned to it."""

import random
import re
from typing import NamedTuple

from bookwheel.app.librarian.books import holdings, pages
from bookwheel.shelves.blocks import plain

_WORD = re.compile(r"[^\W\d_]{2,30}")
_PASSAGE_WORDS = 30


class Passage(NamedTuple):
    book: str
    page: int
    is_printed: bool
    words: list[str]
    """Thirty in a row, from one paragraph."""
    quotation: str

    @property
    def topic(self):
        return " ".join(self.words[:4])

    def question(self):
        return f"how do I {' '.join(random.sample(self.words, 7))}"


def texts(user):
    """Of every page, one book at a time."""
    with user.library() as library:
        for book in holdings.owned(library).values():
            yield from (plain(page.blocks) for page in pages.between(library, book, 1, book.pages))


def passages(user, count):
    """Every page that has a paragraph is as likely as any other."""
    found = []
    with user.library() as library:
        books = list(holdings.owned(library).values())
        for book in random.choices(books, [book.pages for book in books], k=100 * count):
            page = pages.one(library, book, random.randint(1, book.pages))
            paragraphs = [block.text for block in page.blocks if len(_WORD.findall(block.text)) >= _PASSAGE_WORDS]
            if paragraphs:
                found.append(_passage(page, random.choice(paragraphs)))
            if len(found) == count:
                return found
    raise LookupError("These books have too few paragraphs to ask about.")


def _passage(page, paragraph):
    words = list(_WORD.finditer(paragraph))
    start = random.randint(0, len(words) - _PASSAGE_WORDS)
    words = words[start : start + _PASSAGE_WORDS]
    quotation = paragraph[words[0].start() : words[11].end()]
    return Passage(page.book.book, page.number, page.book.format == "pdf", [word[0] for word in words], quotation)
