"""Documentation on this machine: a folder, a zip, or one page."""

import os
from collections.abc import Iterable
from pathlib import Path

from bookwheel.ingest import folders
from bookwheel.ingest.document import Progress
from bookwheel.ingest.documentation import site
from bookwheel.ingest.documentation.files import Files, path_of
from bookwheel.ingest.documentation.packing import Manuscript, left_out
from bookwheel.ingest.documentation.web import reading
from bookwheel.ingest.epub.archive import Archive
from bookwheel.ingest.suffixes import HTML, MARKDOWN, OTHER_BOOKS
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

_SETTINGS = ("mkdocs.yml", "mkdocs.yaml", "book.toml")
_LONGEST_SETTING = 500
_SAYS_NOTHING = frozenset(
    "_build book build content doc docs documentation en html manual public site source src".split()
)


def from_folder(folder: Path, progress: Progress) -> Manuscript:
    files = _files(folder, folders.Walk(folder).files())
    name = next((part for part in reversed(folder.parts[1:]) if part.lower() not in _SAYS_NOTHING), "Documentation")
    beside = [folder.parent / each for each in _SETTINGS] if folder.name in ("docs", "src") else []
    return _manuscript(files, name, progress, _settings_in(_files(folder.parent, filter(Path.is_file, beside))))


def from_archive(archive: Archive, name: str, progress: Progress) -> Manuscript:
    wanted = (each for each in archive.names if not any(step.startswith((".", "__MACOSX")) for step in each.split("/")))
    files = Files({each: archive.size_of(each) for each in wanted}, archive.read)
    pages = {page: archive.read(page) for page in files.pages(HTML + MARKDOWN)}  # Helpers cannot share an open file.
    return _manuscript(
        Files(files.sizes, lambda each: pages[each] if each in pages else archive.read(each)), name, progress
    )


def from_page(path: Path) -> Manuscript:
    """With the pictures that it shows from its own folder and below."""
    path = path.resolve()
    (alone := _files(path.parent, [path])).pages()
    root = reading.parse(alone, path.name)
    links = () if root is None else (picture.get("src", "") for picture in root.iter("img"))
    shown = (Path(os.path.realpath(path.parent / path_of(link))) for link in links)
    pictures = [each for each in shown if each.is_relative_to(path.parent) and os.path.isfile(each)]
    return site.single_page(_files(path.parent, [path, *pictures]), path.name, path.name)


def _files(folder: Path, paths: Iterable[Path]) -> Files:
    start = len(os.path.join(folder, ""))
    sizes = {str(path)[start:].replace(os.sep, "/"): path.stat().st_size for path in paths}
    return Files(sizes, lambda name: (folder / name).read_bytes())


def _settings_in(files: Files) -> str:
    text = next(filter(None, map(files.settings, _SETTINGS)), "")
    return "\n".join(line[:_LONGEST_SETTING] for line in text.splitlines())


def _manuscript(files: Files, name: str, progress: Progress, settings: str = "") -> Manuscript:
    """Of its HTML or of its Markdown, whichever it has more of."""
    html, markdown, books = (files.named(suffixes) for suffixes in (HTML, MARKDOWN, OTHER_BOOKS))
    if not html and not markdown:
        if books or files.named((".txt",)):
            raise BookwheelError("The folder has no HTML or Markdown to make one book of.", "Add it without --as-book.")
        raise BookwheelError("The folder has no PDF, EPUB, HTML, Markdown or text file.", "Check the path.")
    name = one_line(name, 200)
    if len(html) >= len(markdown):
        manuscript, others = site.manuscript(files, files.pages(HTML), name, progress), markdown
    else:
        from bookwheel.ingest.documentation.markdown import folder as markdown_folder  # With its parser.

        settings = _settings_in(files) or settings
        manuscript, others = markdown_folder.manuscript(files, files.pages(MARKDOWN), name, progress, settings), html
    return manuscript._replace(warnings=[*manuscript.warnings, *left_out(others + books, "file", "of another kind")])
