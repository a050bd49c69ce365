"""One group's turn with one library, and what the words in capitals in its steps stand for."""

import itertools
import json
import random
from functools import cached_property

from bookwheel.app.agent.clients import TOOL_PREFIX
from tests import making

_SHELF_BOOKS, _SCANNED_PAGES, _SHOP_BOOKS, _LISTINGS, _MEMORY_FILES = 5, 4, 8, 10_000, 1000


class Trial:
    def __init__(self, bench, size, stack):
        self._bench, self._stack, self.size = bench, stack, size
        self.owner, self.passages = bench.owner(size), bench.passages(size)
        self._coming = itertools.cycle(self.passages)
        self.move_on()

    def move_on(self):
        self.passage = next(self._coming)

    def filled(self, value):
        if isinstance(value, list):
            return list(map(self.filled, value))
        return getattr(self, value.lower()) if isinstance(value, str) and value.isupper() else value

    @cached_property
    def teammate(self):
        return self._bench.user()

    @cached_property
    def server(self):
        call, pid = self._stack.enter_context(self.owner.server())
        call("search", query="warm up")
        return call, pid

    # What is asked. These follow the passage, which is another at every step.

    book = property(lambda self: self.passage.book)
    page = property(lambda self: str(self.passage.page))
    quotation = property(lambda self: self.passage.quotation)
    topic = property(lambda self: self.passage.topic)
    question = property(lambda self: self.passage.question())
    phrase = property(lambda self: f'"{self.topic}"')
    expression = property(lambda self: '("{}" OR "{}") AND "{}" NOT "{}"'.format(*self.passage.words))
    pattern = property(lambda self: f"{max(self.passage.words, key=len)[:6].lower()}*")
    near_word = property(lambda self: f"{max(self.passage.words, key=len).lower()}~")
    misquotation = property(lambda self: " ".join(reversed(self.passage.words[:12])))
    pasted = property(lambda self: f"{self.question} {making.FILLER * 12_000}")
    pdf = property(lambda self: self._printed.book)
    pdf_page = property(lambda self: str(self._printed.page))

    @property
    def _printed(self):
        while not self.passage.is_printed and any(passage.is_printed for passage in self.passages):
            self.move_on()
        return self.passage

    # What earlier steps have made, as a person would look it up.

    added = cached_property(lambda self: max(self.owner.ask("list"), key=lambda book: book["added"])["book"])
    job = property(lambda self: max(int(job["job"]) for job in self.owner.ask("job", "list")))
    note = cached_property(lambda self: self.owner.ask("note", "list")[0]["note"])
    offer = property(lambda self: self.owner.ask("offer", "list")[0]["offer"])
    decision = property(lambda self: self.owner.ask("recall", "sample")[0]["decision"])
    gap = property(lambda self: self._gaps[0]["gap"])
    twin = property(lambda self: self._gaps[1]["gap"])
    _gaps = cached_property(lambda self: self.owner.ask("gap", "list"))
    free = property(lambda self: next(self._free_listings))

    @property
    def catalogue(self):
        return max(self.owner.ask("market", "catalogues"), key=lambda each: each["listings"])["catalogue"]

    @cached_property
    def _free_listings(self):
        return (each["listing"] for each in self.owner.ask("market", "list") if each["title"].startswith("Almanac"))

    # Files. Those that are not cached are new each time.

    file = property(lambda self: self._bench.copy(self._bench.middling_pdf, self._bench.new("book.pdf")))
    feed = property(lambda self: self._bench.catalogue(_LISTINGS))
    memory = property(lambda self: self._bench.leaflets(_MEMORY_FILES))
    handbook = property(lambda self: self._bench.leaflets(100))
    png = property(lambda self: self._bench.new("page.png"))
    saved = cached_property(lambda self: self._bench.new("saved"))
    sent = cached_property(lambda self: self._bench.new("sent"))
    site = cached_property(lambda self: self._bench.new("site"))

    @property
    def scan(self):
        return making.scan(self._bench.new("scan.pdf"), self._made("Ledger", _SCANNED_PAGES - 1))

    @property
    def folder(self):
        (folder := self._bench.new("folder")).mkdir()
        for _ in range(_SHELF_BOOKS):
            made = self._made("Yearbook")
            made.rename(folder / made.name)
        return folder

    @property
    def shop(self):
        """Free books whose files are what their listings say, and a paid one."""
        books = [self._made("Almanac") for _ in range(_SHOP_BOOKS)]
        entries = [making.entry(book.stem.partition("-")[2], book.name, author="Ada Marsh") for book in books]
        entries.append(making.entry("Keeping Bees", "https://shop.example/bees", price="12.5"))
        (path := self._bench.new("shop.xml")).write_bytes(making.feed(*entries))
        return path

    bought = property(lambda self: making.bees(self._bench.new("bought.pdf")))

    @property
    def transcript(self):
        call = {"type": "tool_use", "name": f"{TOOL_PREFIX}scout", "input": {"topic": self.topic}}
        events = ({"type": "assistant", "message": {"content": [call | {"id": number}]}} for number in range(1000))
        (path := self._bench.new("session.jsonl")).write_text("\n".join(map(json.dumps, events)))
        return path

    def _made(self, kind, chapter_count=40):
        """A PDF under a title that no library has, with a page for each chapter."""
        title = f"{kind} {''.join(random.choices('abcdefghiklmnoprstuv', k=10)).title()}"
        drawn = random.sample(self._bench.passages("small"), chapter_count)
        chapters = {f"Chapter {number}": " ".join(each.words * 8) for number, each in enumerate(drawn, 1)}
        return making.book(self._bench.new(f"{title}.pdf"), title, chapters=chapters)
