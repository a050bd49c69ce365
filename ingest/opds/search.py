"""Asking a catalogue's own search. Finding nothing is told apart from not having been able to look."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from urllib.parse import quote

from bookwheel.index.small_words import SMALL_WORDS
from bookwheel.index.words import WORD, fold, terms
from bookwheel.ingest.opds.feed import Feed, Pointer, Publication
from bookwheel.ingest.opds.findings import Findings
from bookwheel.ingest.opds.pages import Served, served
from bookwheel.ingest.trust import Trust
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import counted

_SINGLE_WORDS, _AT_ONCE = 3, 4
_UNUSED_PARAMETER = re.compile(r"\{[^{}]*\}")


class Answer(NamedTuple):
    publications: list[Publication]
    doubt: str | None = None
    """Why the catalogue may have more on this than was found."""


def search(template: str, text: str, trust: Trust, known_title: str = "") -> Answer:
    """One page of results, with the books behind its links. `known_title` is of a book that the catalogue has."""
    with served(trust) as pages:
        pages.include(template)
        return _Search(pages, template, text).run(known_title)


class _Search:
    def __init__(self, pages: Served, template: str, text: str) -> None:
        self._pages, self._template, self._text = pages, template, text
        self._terms = set(terms(" ".join(_telling_words(text))))
        self._deadline = time.monotonic() + limits.FEED_SEARCH_SECONDS
        self._findings = Findings()
        self._opened: set[str] = set()
        self._unopened: dict[str, Pointer] = {}
        self._failure: str | None = None

    def run(self, known_title: str) -> Answer:
        has_answered = self._ask([self._text])
        # Most servers want every word, and some want the very phrase, in a title.
        single_words = [word for word in _telling_words(self._text)[:_SINGLE_WORDS] if word != self._text]
        if single_words and not self._findings.publications:
            has_answered |= self._ask(single_words)
        # calibre says "no results" with 404, as any server does whose search has gone.
        if not has_answered and not any(map(self._results, _telling_words(known_title)[:1])):
            return Answer([], "its search answers 404 to everything")
        return Answer(self._findings.publications, self._doubt())

    def _ask(self, queries: list[str]) -> bool:
        feeds = [feed for query in queries if (feed := self._results(query))]
        for feed in feeds:
            self._take(feed, Pointer(""))
        room = limits.FEED_SEARCH_LINKS
        while room and self._unopened and not self._failure:
            ranked = sorted(self._unopened.values(), key=self._shared_words, reverse=True)
            # Beside its results, a page may link to other orders and to authors. They come last.
            chosen = ([each for each in ranked if self._shared_words(each)] or ranked)[:room]
            if self._findings.publications and not self._shared_words(chosen[0]):
                break
            self._open(chosen)
            room -= len(chosen)
        return bool(feeds)

    def _results(self, query: str) -> Feed | None:
        url = _UNUSED_PARAMETER.sub("", self._template.replace("{searchTerms}", quote(query, safe="")))
        page = self._pages.get(url, self._seconds_left())
        self._pages.include(page.url)
        self._opened.add(url)
        return None if page.status == 404 else self._pages.feed(page)

    def _open(self, pointers: list[Pointer]) -> None:
        for pointer in pointers:
            self._opened.add(self._unopened.pop(pointer.href).href)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for pointer, future in [(each, pool.submit(self._behind, each)) for each in pointers]:
                try:
                    self._take(future.result(), pointer)
                except BookwheelError as error:
                    self._failure = error.cause

    def _behind(self, pointer: Pointer) -> Feed:
        if not self._pages.includes(pointer.href):
            raise BookwheelError("It is on another server.", "Add that one as a catalogue.")
        return self._pages.feed(self._pages.get(pointer.href, self._seconds_left()))

    def _take(self, feed: Feed, pointer: Pointer) -> None:
        self._findings.take(feed, pointer)
        self._unopened |= {each.href: each for each in feed.pointers if each.href not in self._opened}

    def _doubt(self) -> str | None:
        if self._failure:
            return f"one of its results could not be opened: {self._failure}"
        is_empty = not self._findings.publications
        left = sum(is_empty or bool(self._shared_words(each)) for each in self._unopened.values())
        return f"{counted(left, 'more result')} went unopened; narrower words will reach them" if left else None

    def _shared_words(self, pointer: Pointer) -> int:
        return len(self._terms.intersection(terms(" ".join([pointer.title, pointer.summary, *pointer.authors]))))

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise BookwheelError("Its search timed out.", "Try again later.")
        return left


def _telling_words(text: str) -> list[str]:
    """The longest first, as they are the rarest."""
    found = dict.fromkeys(word for word in WORD.findall(text) if fold(word) not in SMALL_WORDS)
    return sorted(found, key=len, reverse=True)
