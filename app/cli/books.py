"""Getting books in, and looking after them."""

import os
from pathlib import Path
from typing import Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import BookId, BookIds, library, report_jobs, run_jobs, tended
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import split_names

commands = typer.Typer()
AsBook = Annotated[bool, typer.Option("--as-book", help="Take a folder of Markdown or MDX as one book.")]
_WORKERS_NEED = [f"bookwheel.ingest.{module}" for module in ("extract", "sources", "pdf.reader", "epub.reader")]


@commands.command()
def add(
    sources: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...")],
    expect_title: Annotated[str, typer.Option(help="Reject a file whose first pages show another book.")] = "",
    expect_author: Annotated[str, typer.Option(help="Several are separated by ;")] = "",
    expect_isbn: Annotated[str, typer.Option(help="Settles a doubt if the book prints it.")] = "",
    as_book: AsBook = False,
    title: Annotated[str, typer.Option(help="Shelve it under this title.")] = "",
    manual: Annotated[bool, typer.Option("--manual", help="House rules, read again when they change.")] = False,
    shelf: Annotated[str, typer.Option(help="Put the books on this shelf, making it if need be.")] = "",
    offer: Annotated[str, typer.Option(help="The offer that this file is for, which it is checked against.")] = "",
    no_ocr: Annotated[bool, typer.Option("--no-ocr", help="Refuse scans, which are slow to read.")] = False,
    as_json: Json = False,
) -> None:
    """Add PDFs, EPUBs, Markdown, text or HTML: files, folders, zips, URLs or a calibre library.

    \b
    Examples:
      bookwheel add ~/Books
      bookwheel add download.pdf --expect-title "Pro Git" --expect-author Chacon
      bookwheel add docs/releasing.md --manual
      bookwheel add /usr/share/doc/python3/html
      bookwheel add handbook/ --as-book --title "Team Handbook"
      bookwheel add https://example.org/llms.txt
    """
    from bookwheel.ingest.workers import Workers

    with Workers[int]() as workers:
        workers.warm_up(workers.size if any(map(os.path.isdir, sources)) else len(sources), _WORKERS_NEED)
        from bookwheel.app.librarian.imports import queue

        request = queue.Request(
            title=expect_title,
            authors=split_names(expect_author),
            isbn=expect_isbn or None,
            name=title.strip() or None,
            as_book=as_book,
            is_manual=manual,
            may_ocr=not no_ocr,
            shelves=[shelf] if shelf.strip() else [],
        )
        if offer:
            queued = queue.add_for_offer(tended(), offer, sources, request)
        else:
            queued = queue.add(tended(), sources, request, output.warn)
        reports = run_jobs(queued, workers)
    report_jobs(reports, as_json)


@commands.command()
def verify(
    file: Path,
    title: Annotated[str, typer.Option(help="The title that was ordered.")],
    author: Annotated[str, typer.Option(help="Several are separated by ;")] = "",
    isbn: Annotated[str, typer.Option(help="Settles a doubt if the book prints it.")] = "",
    as_json: Json = False,
) -> None:
    """Tell by its first pages whether a file is the ordered book. Exits 0 only if it is."""
    from bookwheel.app.librarian.imports import verifying

    checked = verifying.verify(file, title, split_names(author), isbn)
    output.show(as_json, checked, [f"{checked.verdict}: found {checked.found}", *checked.reasons])
    raise typer.Exit(checked.verdict != "right")


@commands.command("list")
def list_books(as_json: Json = False) -> None:
    """List the library's books."""
    from bookwheel.app.librarian.books import holdings

    owned = list(holdings.owned(tended()).values())
    rows = ((book.book, book.title_and_edition, ", ".join(book.authors), book.pages) for book in owned)
    output.table(as_json, owned, "Book,Title,Authors,Pages", rows, "The library is empty. Try `bookwheel add FOLDER`.")


@commands.command()
def edit(
    book: BookId,
    title: str | None = None,
    authors: Annotated[str | None, typer.Option(help="Several are separated by ;")] = None,
    edition: str | None = None,
    year: str | None = None,
    language: str | None = None,
    as_json: Json = False,
) -> None:
    """Correct what is known of a book. Its id stays, and no later reading undoes this."""
    from bookwheel.app.librarian.books import holdings

    names = None if authors is None else split_names(authors)
    given = {"title": title, "authors": names, "edition": edition, "year": year, "language": language}
    if not (changes := {name: new for name, new in given.items() if new is not None}):
        raise typer.BadParameter("Say what to change, as in --title or --year.")
    edited = holdings.edit(library(), book, changes)
    tended()
    by = ", ".join(edited.authors) or "nobody named"
    output.show(as_json, edited, f"{edited.book}: {edited.title_and_edition}, by {by}")


@commands.command()
def reread(books: Annotated[list[str] | None, typer.Argument(metavar="BOOK...")] = None, as_json: Json = False) -> None:
    """Read books again: those named, or else all that a better reader has come for. Nothing of yours changes."""
    from bookwheel.app.librarian.imports import rereading

    report_jobs(run_jobs(rereading.queue(library(), books or ())), as_json)


@commands.command()
def replace(
    book: BookId,
    source: Annotated[str, typer.Argument(metavar="PATH_OR_URL")],
    as_book: AsBook = False,
    as_json: Json = False,
) -> None:
    """Swap in another edition. The book keeps its id, shelves and notebook rows."""
    from bookwheel.app.librarian.imports import queue

    report_jobs(run_jobs(queue.add_replacement(library(), book, source, as_book=as_book)), as_json)


@commands.command()
def remove(
    books: BookIds,
    undo: Annotated[bool, typer.Option("--undo", help="Bring back books removed in the last 30 days.")] = False,
    purge: Annotated[bool, typer.Option("--purge", help="Leave no trace, and no way back.")] = False,
    as_json: Json = False,
) -> None:
    """Take books out of the library. Your own files are left alone."""
    from bookwheel.app.librarian.books import holdings
    from bookwheel.app.librarian.upkeep import erasing

    if undo and purge:
        raise typer.BadParameter("Give --undo or --purge, not both.")
    if purge:
        purged = erasing.purge(library(), books)
        output.show(as_json, [{"book": book} for book in purged], "Purged. Backups that you have made still hold it.")
        return
    changed = (holdings.bring_back if undo else holdings.remove)(library(), books)
    tended()
    ids = " ".join(book.book for book in changed)
    output.show(
        as_json, changed, f"Brought back {ids}." if undo else f"Removed. To undo: bookwheel remove --undo {ids}"
    )
