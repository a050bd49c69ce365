"""The books that a catalogue's feeds have shown so far, each once and under its own title."""

from collections.abc import Iterator
from dataclasses import replace

from bookwheel.ingest.opds.feed import Feed, Pointer, Publication, limit_listings


class Findings:
    def __init__(self) -> None:
        self._by_entry: dict[str, Publication] = {}

    @property
    def publications(self) -> list[Publication]:
        return list(self._by_entry.values())

    def take(self, feed: Feed, pointer: Pointer) -> bool:
        """`pointer` led to the feed. Returns whether that has taught anything."""
        has_news = False
        for book in _described_by(pointer, feed.publications):
            known = self._by_entry.get(book.entry)
            # Komga's lists of mixed books put "Series 3: " before the title that the series' own feed gives.
            if known is None or known.title.endswith(f": {book.title}"):
                self._by_entry[book.entry], has_news = book, True
        limit_listings(len(self._by_entry))
        return has_news


def _described_by(pointer: Pointer, books: list[Publication]) -> Iterator[Publication]:
    """A link to a book or series may say more than the feed behind it, and that feed may list one book twice."""
    forms: dict[object, Publication] = {}
    for book in books:
        if not (pointer.title and book.title.startswith(pointer.title)):
            yield book
            continue
        # Gutenberg has a book with and without its pictures, under ids that differ after the last colon.
        stem = book.entry.rpartition(":")[0]
        key = (stem, book.title, book.access, *book.authors) if stem.count(":") > 1 else book.entry
        first = forms.get(key, book)
        forms[key] = replace(
            first,
            authors=first.authors or list(pointer.authors),
            summary=first.summary or ("" if _is_a_byline(pointer.summary, first) else pointer.summary),
            subjects=first.subjects or list(pointer.subjects),
            files=list(dict.fromkeys(first.files + book.files)),
        )
    yield from forms.values()


def _is_a_byline(summary: str, book: Publication) -> bool:
    return set(summary.split()) <= set(" ".join(book.authors).replace(",", " ").split())
