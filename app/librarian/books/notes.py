"""The user's notes on passages: writing, listing, finding and exporting them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Any

from sqlalchemy import select

from bookwheel.app.librarian.books import holdings, pages
from bookwheel.app.librarian.books.holdings import OwnedBook
from bookwheel.app.librarian.library import HIDDEN, Library
from bookwheel.index import words
from bookwheel.index.small_words import SMALL_WORDS
from bookwheel.shelves import limits
from bookwheel.shelves.anchoring import Letters, Passage, letters_of
from bookwheel.shelves.blocks import plain
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.lookup import numbered
from bookwheel.shelves.notes import Note
from bookwheel.shelves.text import one_line, printable
from bookwheel.shelves.texts import Text

_MOST_FOUND = 3
_PASSAGE_GONE = "the passage is no longer in the book"


@dataclass(frozen=True, slots=True)
class UserNote:
    note: str
    book: str
    title: str
    text: str
    quote: str
    page: int | None
    """None once the book's text lacks the quotation."""
    written: str
    passage: Passage | None = field(metadata=HIDDEN)

    def __str__(self) -> str:
        return f"Your note on “{one_line(self.quote, 80)}”: {self.text or 'marked'}"

    def is_on(self, page: int) -> bool:
        return self.passage is not None and self.passage.first[0] <= page <= self.passage.last[0]


def write(library: Library, book: OwnedBook, passage: Passage, text: str, quote: str | None = None) -> UserNote:
    """On whole blocks or, with `quote`, on those words of them. With no `text` the passage is only marked."""
    stored = pages.between(library, book, passage.first[0] - 1, passage.last[0] + 1)
    near = [(page.number, page.blocks) for page in stored]
    with library.writing() as session:
        if session.get(Text, book.revision) is None:
            raise BookwheelError("The book's text has just been replaced.", "Mark the passage again.")
        anchor = Letters(near).anchor(_quotable(quote or plain(passage.blocks_of(near))), passage)
        session.add(note := Note(book_id=book.book, text=_clean(text), passage=passage, **anchor._asdict()))
    return _shown(note, book)


def write_on_quote(library: Library, book: str, quote: str, text: str, page: int | None = None) -> UserNote:
    """`page` says which is meant of a quotation that the book repeats."""
    found = holdings.find(library, book)
    stored = pages.between(library, found, page or 1, page + 1 if page else found.pages)
    passages = Letters((each.number, each.blocks) for each in stored).exactly(_quotable(quote))
    on_pages = sorted({each.first[0] for each in passages if page in (None, each.first[0])})
    if not on_pages:
        where = f"page {page} of {found.book}" if page else found.book
        raise BookwheelError(f"Those words are not in {where}.", "`bookwheel quote` shows the nearest that are.")
    if len(on_pages) > 1:
        listed = ", ".join(map(str, on_pages[:8]))
        raise BookwheelError(f"Those words are on several pages: {listed}.", "Quote more of them, or give --page.")
    return write(library, found, passages[0], text, quote)


def edit(library: Library, note: str, text: str) -> UserNote:
    with library.writing() as session:
        record = numbered(session, Note, note)
        book, record.text = holdings.find(library, record.book_id), _clean(text)
    return _shown(record, book)


def remove(library: Library, note: str) -> UserNote:
    with library.writing() as session:
        record = numbered(session, Note, note)
        book = holdings.find(library, record.book_id)
        session.delete(record)
    return _shown(record, book)


def listed(library: Library, book: str | None = None, query: str = "") -> list[UserNote]:
    """In the order of books and pages. With a `query`, those that have all its words in their text or passage."""
    by_book, wanted = library.derived(_by_book), _terms(query)
    of_books = [by_book.get(holdings.find(library, book).book, [])] if book else by_book.values()
    return [note for notes in of_books for note in notes if not wanted or wanted <= _terms(note.text, note.quote)]


def on_pages(library: Library, places: Iterable[tuple[str, int]]) -> list[UserNote]:
    """The notes on these books' pages, for a reply that shows those pages."""
    by_book = library.derived(_by_book)
    return list(dict.fromkeys(note for book, page in places for note in by_book.get(book, ()) if note.is_on(page)))


def by_place(
    notes: Sequence[UserNote], places: Iterable[tuple[str, int]]
) -> tuple[list[list[UserNote]], list[UserNote]]:
    """For each book and page, the notes on it that no earlier one has. Then those that are on none."""
    placed, left = [], list(notes)
    for book, page in places:
        placed.append([note for note in left if note.book == book and note.is_on(page)])
        left = [note for note in left if note not in placed[-1]]
    return placed, left


def about(library: Library, wordings: Sequence[str], books: Collection[str] | None = None) -> list[UserNote]:
    """The few notes whose own text has a word of a wording, and which with their passage have most of its words."""
    if not (indexed := library.derived(_with_terms)):
        return []
    asked = [terms for wording in wordings if (terms := _terms(wording))]
    shares = {
        note: max((len(terms & either) / len(terms) for terms in asked if terms & own), default=0)
        for note, own, either in indexed
        if books is None or note.book in books
    }
    return sorted((note for note in shares if shares[note] > 0.5), key=lambda note: -shares[note])[:_MOST_FOUND]


def citation(library: Library, note: UserNote) -> str:
    page = pages.one(library, holdings.find(library, note.book), note.page) if note.page else None
    return page.cite(note.passage.first[1]) if page and note.passage else f"{note.title}; {_PASSAGE_GONE}"


def as_markdown(library: Library, notes: Sequence[UserNote]) -> str:
    parts = ["# Notes"]
    for (_, title), of_book in groupby(notes, lambda note: (note.book, note.title)):
        parts.append(f"## {title}")
        for note in of_book:
            lines = [*note.quote.splitlines(), "", f"— {citation(library, note)}"]
            parts += ["\n".join(f"> {line}".rstrip() for line in lines), note.text or "(Marked.)"]
    return "\n\n".join(parts) + "\n"


def _clean(text: str) -> str:
    if len(text := printable(text).strip()) > limits.NOTE_CHARACTERS:
        raise BookwheelError(f"A note has at most {limits.NOTE_CHARACTERS:,} characters.", "Shorten it.")
    return text


def _quotable(quote: str) -> str:
    if not letters_of(quote):
        raise BookwheelError("The passage has no words to find it by.", "Take in a line of text.")
    if len(quote) > limits.READ_CHARACTERS:
        raise BookwheelError(f"A passage has at most {limits.READ_CHARACTERS:,} characters.", "Mark less.")
    return printable(quote)


@lru_cache(maxsize=4096)
def _terms(*texts: str) -> frozenset[bytes]:
    telling = (word for text in texts for word in words.words(text) if word not in SMALL_WORDS)
    return frozenset(words.terms(" ".join(telling)))


def _shown(note: Any, book: OwnedBook) -> UserNote:
    passage = Passage(*map(tuple, note.passage)) if note.passage else None
    page, written = passage.first[0] if passage else None, note.written_at.isoformat(timespec="seconds")
    return UserNote(str(note.id), book.book, book.title_and_edition, note.text, note.quote, page, written, passage)


def _by_book(library: Library) -> dict[str, list[UserNote]]:
    if not (rows := library.db.rows(select(Note.__table__))):
        return {}
    owned = holdings.owned(library)
    notes = [_shown(row, owned[row.book_id]) for row in rows if row.book_id in owned]
    notes.sort(key=lambda note: (note.title.casefold(), note.book, note.passage or ()))
    return {book: list(of_book) for book, of_book in groupby(notes, lambda note: note.book)}


def _with_terms(library: Library) -> list[tuple[UserNote, frozenset[bytes], frozenset[bytes]]]:
    return [(note, _terms(note.text), _terms(note.text, note.quote)) for note in listed(library)]
