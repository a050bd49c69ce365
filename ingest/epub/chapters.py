"""An EPUB's chapters as one run of pieces, with its sections and printed pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bookwheel.ingest.cores import map_on_cores
from bookwheel.ingest.document import Progress, too_large
from bookwheel.ingest.epub import contents
from bookwheel.ingest.epub.addresses import with_addresses
from bookwheel.ingest.epub.package import Link, Package, resolve
from bookwheel.ingest.flow import PAGE_CHARACTERS, Piece
from bookwheel.ingest.html.blocks import pieces_of
from bookwheel.ingest.html.meanings import Meanings
from bookwheel.ingest.html.parsing import parse
from bookwheel.ingest.html.walk import Surroundings
from bookwheel.shelves import limits
from bookwheel.shelves.blocks import Kind


class Chapter(NamedTuple):
    pieces: list[Piece]
    window_title: str = ""


class Chapters:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._meanings = Meanings(package.stylesheets())
        self.contents = package.links("toc")
        self._sections = _by_file(self.contents)
        self._pages = _by_file(package.links("page-list"))
        self._known: dict[str, Chapter | None] = {}

    @property
    def unread(self) -> list[str]:
        """The chapters so far that are missing or are not text."""
        return [name for name, chapter in self._known.items() if chapter is None]

    def named(self, name: str) -> Chapter:
        if name not in self._known:
            self._known[name] = self._read(name, self._package.archive.read(name))
        return self._known[name] or Chapter([])

    def all(self, progress: Progress) -> list[list[Piece]]:
        files = {name: self._package.archive.read(name) for name in self._package.chapters if name not in self._known}
        if sum(data.count(b"<") for data in files.values()) > limits.TAGS_IN_A_BOOK:
            raise too_large("tags", limits.TAGS_IN_A_BOOK)
        read = map_on_cores(lambda file: self._read(*file), list(files.items()), lambda file: len(file[1]), progress)
        self._known.update(zip(files, read, strict=True))
        return [self.named(name).pieces for name in self._package.chapters]

    def _read(self, name: str, data: bytes) -> Chapter | None:
        def find_picture(link: str) -> tuple[str, int]:
            member = resolve(name, link)[0]
            size = self._package.archive.size_of(member) if link else 0
            return (member if size else ""), size

        if (root := parse(data)) is None:
            return None
        labels = {link.anchor: link.title for link in self._pages[name]}
        pieces = with_addresses(pieces_of(root, Surroundings(self._meanings, labels, find_picture)), root)
        if pieces := contents.with_links(pieces, self._sections[name]):
            is_unnumbered = not any(piece.label for piece in pieces) and _length(pieces) > 2 * PAGE_CHARACTERS
            label = pieces[0].label or labels.get("", "" if is_unnumbered else None)
            pieces[0] = pieces[0]._replace(starts_file=True, label=label)
        return Chapter(pieces, root.findtext("{*}head/{*}title", ""))


def run_together(chapters: Iterable[list[Piece]]) -> Iterator[Piece]:
    """What starts after a file's last words starts with the next file's first."""
    sections: tuple[tuple[str, int], ...] = ()
    label = None
    for piece in (piece for pieces in chapters for piece in pieces):
        if sections or label:
            piece = piece._replace(sections=sections + piece.sections, label=piece.label or label)
        if piece.text or piece.block.kind != Kind.PARAGRAPH:
            yield piece
            sections, label = (), None
        else:
            sections, label = piece.sections, piece.label


def _by_file(links: Iterable[Link]) -> dict[str, list[Link]]:
    found = defaultdict(list)
    for link in links:
        found[link.file].append(link)
    return found


def _length(pieces: Iterable[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)
