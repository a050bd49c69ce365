"""A tree of HTML, or one page, as a manuscript."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bookwheel.ingest.cores import map_on_cores
from bookwheel.ingest.document import Progress
from bookwheel.ingest.documentation import culling, naming, order
from bookwheel.ingest.documentation.article import Article, Entry
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.packing import Manuscript, left_out
from bookwheel.ingest.documentation.web import reading, titles
from bookwheel.ingest.documentation.web.reading import Template
from bookwheel.ingest.epub.writer import Imprint
from bookwheel.ingest.html.parsing import Element, detach
from bookwheel.shelves.errors import BookwheelError

_HOME_NAMES = ("index", "contents", "toc", "default", "main", "home")
_REDIRECT = re.compile(r"""(?i)<meta[^>]+http-equiv=["']?refresh[^>]+url=['"]?([^'">]+)""")
_LONGEST_REDIRECT = 2048
_FEWEST_CHARACTERS = 200


def manuscript(files: Files, pages: Sequence[str], name: str, progress: Progress) -> Manuscript:
    """`name` is the title of last resort."""
    pages = [page for page in pages if not _redirect(files, page)] or pages
    template = reading.template_of(files, pages)
    each_page = map_on_cores(lambda page: read(files, page, template), pages, files.sizes.__getitem__, progress)
    articles = {article.name: article for article in each_page if article}
    if not articles:
        reading.parse(files, pages[0])  # If it is past a limit, that is the cause to give.
        return Manuscript(Imprint(name), [], [], files)
    home = _home(files, articles)
    articles[home] = read(files, home, template, is_home=True) or articles[home]
    kept = culling.worth_reading(list(articles.values()), home)
    unread = left_out([page for page in pages if page not in articles], "page", "that could not be read")
    imprint = _imprint(files, articles[home], template.site_name, name)
    return Manuscript(imprint, order.contents(kept, home), kept, files, unread)


def single_page(files: Files, page: str, address: str) -> Manuscript:
    """Refuses what a server sends in place of a page: a login form, an error, or a shell for scripts to fill."""
    root = reading.parse(files, page)
    language = "" if root is None else _language(root)
    wants_login = root is not None and root.find(".//input[@type='password']") is not None
    article = None if root is None else reading.read(root, page, files, Template(), address=address)
    if article is None or article.characters < _FEWEST_CHARACTERS * (10 if wants_login else 1):
        raise BookwheelError(
            "The web page is not a book: it has almost no text.",
            "It may be an error or login page, or one that scripts fill: save it from a browser, and add that.",
        )
    return Manuscript(Imprint(article.title, language=language), [Entry(1, page)], [article], files)


def read(files: Files, page: str, template: Template, *, is_home: bool = False) -> Article | None:
    """None for a page that cannot be read, which spoils no other."""
    try:
        root = reading.parse(files, page)
    except BookwheelError:
        return None
    return None if root is None else reading.read(root, page, files, template, is_home=is_home)


def _redirect(files: Files, page: str) -> str | None:
    """Where a page that only sends the browser on sends it: another page, or else any link."""
    found = _REDIRECT.search(files.text(page) or "") if files.sizes[page] < _LONGEST_REDIRECT else None
    return (files.target(page, found[1]) or found[1]) if found else None


def _home(files: Files, pages: Mapping[str, Article]) -> str:
    """At the top, the page that is named as one, or starts the "Next" links, or that the most others link to."""
    if "index.html" in files.sizes and (target := _redirect(files, "index.html")) in pages:
        return str(target)

    links = Counter(page for each in pages.values() for page in each.signposts.linked if page != each.name)

    following = {each.signposts.next for each in pages.values()}

    def rank(page: str) -> tuple[object, ...]:
        stem = posixpath.splitext(posixpath.basename(page))[0].lower()
        is_first = pages[page].signposts.next and not pages[page].signposts.up and page not in following
        return page.count("/"), (*_HOME_NAMES, stem).index(stem), not is_first, -links[page], order.natural(stem)

    return min(pages, key=rank)


def _imprint(files: Files, home: Article, site_name: str, name: str) -> Imprint:
    root = reading.parse(files, home.name)
    assert root is not None
    detach(root.iterdescendants("script", "style"))
    text = " ".join(next(root.iter("body"), root).itertext())
    generator = "".join(root.xpath("head/meta[@name='generator']/@content")).lower()
    site_name = "" if generator.startswith(site_name.lower()) else site_name  # rustdoc calls every site "Rust".
    title = site_name or titles.window_title(root) or (name if home.title == home.name else home.title)
    return naming.imprint(title, text, files, _language(root))


def _language(root: Element) -> str:
    return found[0] if (found := re.fullmatch(r"[a-z]{2,3}(?:-\w{2,8})*", root.get("lang", ""), re.ASCII)) else ""
