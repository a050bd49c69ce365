"""The files that a set of documentation is made of, wherever they are, and the links between them."""

import hashlib
import posixpath
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from urllib.parse import unquote

from bookwheel.ingest.decoding import decoded
from bookwheel.ingest.suffixes import MARKDOWN
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import decode

_ELSEWHERE = re.compile(r"//|[a-zA-Z][\w+.-]*:")
_ENDINGS = ("", ".html", "/index.html", "/index.htm", ".md", ".mdx", "/index.md", "/index.mdx", "/README.md", "/index")


class Files:
    """Named by their paths from the top of the set, with slashes."""

    def __init__(self, sizes: Mapping[str, int], read: Callable[[str], bytes]) -> None:
        self.sizes, self.read = sizes, read
        self._find_once = cache(self._find)

    @classmethod
    def held(cls, contents: Mapping[str, bytes]) -> "Files":
        return cls({name: len(data) for name, data in contents.items()}, contents.__getitem__)

    def text(self, name: str) -> str | None:
        """None if the file is not text, or may not be read."""
        try:
            return decoded(self.read(name))
        except (UnicodeDecodeError, PermissionError):
            return None

    def named(self, suffixes: tuple[str, ...]) -> list[str]:
        return sorted(name for name in self.sizes if name.lower().endswith(suffixes))

    def settings(self, name: str) -> str:
        """The text of a file that says how the set is built. Empty if there is none, or it is too large to be one."""
        return decode(self.read(name)) if 0 < self.sizes.get(name, 0) <= limits.SETTINGS_BYTES else ""

    def pages(self, suffixes: tuple[str, ...] = ("",)) -> list[str]:
        """The names that end so, unless they are too many, too large or too deep for one book."""
        names = self.named(suffixes)
        sizes = [self.sizes[name] for name in names]
        if len(names) > limits.DOCUMENTATION_PAGES:
            raise too_much(limits.DOCUMENTATION_PAGES, "pages")
        # Markdown is all text, and HTML mostly markup.
        if sum(sizes) > (most := limits.TEXT_CHARACTERS if suffixes == MARKDOWN else limits.DOCUMENTATION_BYTES):
            raise too_much(most, "bytes of pages")
        if any(name.count("/") > limits.DOCUMENTATION_DEPTH for name in names):
            raise too_much(limits.DOCUMENTATION_DEPTH, "levels of folders")
        if max(sizes, default=0) > limits.WEB_PAGE_BYTES:
            raise too_much(limits.WEB_PAGE_BYTES, "bytes in one page")
        return names

    def target(self, page: str, link: str) -> str | None:
        """The file that a link on a page leads to, as a web server would find it. None if it leaves the set."""
        path = link.partition("#")[0]
        return self._find_once(page.rpartition("/")[0], path) if path else page

    def _find(self, folder: str, link: str) -> str | None:
        if _ELSEWHERE.match(link := link.strip()):
            return None
        path = path_of(link)
        # A site may have been built to be served below the top of its host, as /project/latest/.
        steps = path.strip("/").split("/")
        places = ["/".join(steps[start:]) for start in range(min(len(steps), 4))]
        for place in places if path.startswith("/") else [posixpath.join(folder, path)]:
            for ending in _ENDINGS:
                if (name := (posixpath.normpath(place) + ending).removeprefix("./")) in self.sizes:
                    return name
        return None


def path_of(link: str) -> str:
    return unquote(re.split("[?#]", link)[0]).replace("\0", "")


@lru_cache(limits.DOCUMENTATION_PAGES)
def packed_name(name: str, suffix: str = ".xhtml") -> str:
    """A file's name inside the EPUB, which is safe in a zip and in a link whatever its own name holds."""
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:14] + suffix


def too_much(limit: int, what: str) -> BookwheelError:
    return BookwheelError(
        f"The documentation is too large for one book: the limit is {limit:,} {what}.", "Add its parts one by one."
    )
