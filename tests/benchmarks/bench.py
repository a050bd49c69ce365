"""The small and the large library, and the files that are made to try them with."""

import itertools
import json
import os
import random
import shutil
from functools import cache, cached_property
from typing import NamedTuple

from bookwheel.ingest.folders import books_in
from bookwheel.shelves.text import fingerprint
from tests import making
from tests.benchmarks import adding, samples
from tests.benchmarks.user import User

SIZES = ("small", "large")
_PASSAGES = 100


class Built(NamedTuple):
    owner: User
    """Has a copy of the library, so that nothing done in a run changes the one that is kept."""
    cost: adding.Cost
    kept: os.PathLike
    """Where the library is kept, with what other engines have made of its pages."""


class Bench:
    def __init__(self, books, large, keep, scratch):
        self.books, self.scratch = books, scratch
        self._sources, self._keep = {"small": books, "large": large}, keep
        self._numbers = itertools.count()
        self.built, self.passages = cache(self._built), cache(self._passages)

    def owner(self, size):
        return self.built(size).owner

    def user(self):
        return User(self.new("user"))

    def new(self, name):
        """A path that nothing has used."""
        return self.scratch / f"{next(self._numbers)}-{name}"

    def _built(self, size):
        assert self._sources[size], "Name the large library's documents: make bench BOOKS=folder LARGE=folder"
        kept = self._keep / f"{size}-{fingerprint(str(self._sources[size]))}"
        if not (record := kept / "cost.json").exists():
            builder = self.user()
            cost = adding.add(builder, self._sources[size])
            builder.do("market", "remove", "starter")  # Its links lead to other people's servers.
            (builder.home.root.parent / record.name).write_text(json.dumps(cost._asdict()))
            builder.home.root.parent.rename(kept)
        owner = self.user()
        shutil.copytree(kept / "library", owner.home.root, copy_function=_copy_or_link)
        os.sync()  # Or writing the copy out would slow the first rows.
        return Built(owner, adding.Cost(**json.loads(record.read_text())), kept)

    def _passages(self, size):
        return samples.passages(self.owner(size), _PASSAGES)

    @cached_property
    def texts(self):
        """Of the small library's pages."""
        return list(samples.texts(self.owner("small")))

    @cached_property
    def topics(self):
        return [passage.topic for passage in self.passages("small")]

    @cached_property
    def middling_pdf(self):
        by_size = sorted(self.books.rglob("*.pdf"), key=lambda path: path.stat().st_size)
        return by_size[len(by_size) // 2]

    def copy(self, source, target):
        """Bytes after a file's end make it another file, and readers ignore them."""
        target.write_bytes(source.read_bytes() + f"\n%{target}\n".encode())
        return target

    def copies(self, name, count):
        """A folder of the small library's books over and over, as files that no library has."""
        (folder := self.new(name)).mkdir()
        for number, source in zip(range(count), itertools.cycle(books_in(self.books))):
            self.copy(source, folder / f"{number}{source.suffix}")
        return folder

    def leaflets(self, count):
        """A folder of Markdown files, each with the text of one real page."""
        (folder := self.new("leaflets")).mkdir()
        for number, text in enumerate(random.choices(self.texts, k=count)):
            (folder / f"{number}.md").write_text(f"# Leaflet {number}\n\n{text}", encoding="utf-8")
        return folder

    def catalogue(self, size):
        """A feed whose listings are all new each time, at a path that depends on its size alone."""
        words = [word for passage in self.passages("small") for word in passage.words]
        titles = (f"{' '.join(random.sample(words, 4))} {number}" for number in range(size))
        entries = (
            making.entry(title, "a.pdf", summary=" ".join(random.sample(words, 40)), author="Ada Marsh")
            for title in titles
        )
        (path := self.scratch / f"catalogue-{size}.xml").write_bytes(making.feed(*entries))
        return path


def _copy_or_link(source, target):
    """An original is never written to, so one file can serve both libraries."""
    is_original = os.path.basename(os.path.dirname(source)) == "originals"
    (os.link if is_original else shutil.copy2)(source, target)
