"""Getting books in, and looking after them."""

import os
from pathlib import Path
from typing import Annotated

import typer

from bookwheel.app import librarian
from bookwheel.app.cli import output
from bookwheel.app.cli.common import BookId, BookIds, group, library, report_jobs, run_jobs
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import split_names

commands = typer.Typer()
job = group(commands, "job", "Imports: what is under way, what failed, and what was set aside.")
JobId = Annotated[str, typer.Argument(metavar="JOB")]


@commands.command()
def add(
    sources: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...")],
    expect_title: Annotated[str, typer.Option(help="Reject a file whose first pages show another book.")] = "",
    expect_author: Annotated[str, typer.Option(help="Several are separated by ;")] = "",
    expect_isbn: Annotated[str, typer.Option(help="Settles a doubt if the book prints it.")] = "",
    manual: Annotated[bool, typer.Option("--manual", help="House rules, read again when the file changes.")] = False,
    shelf: Annotated[str, typer.Option(help="Put the books on this shelf, making it if need be.")] = "",
    no_ocr: Annotated[bool, typer.Option("--no-ocr", help="Refuse scans, which are slow to read.")] = False,
    as_json: Json = False,
) -> None:
    """Add PDFs, EPUBs, Markdown or text: files, folders, URLs or a calibre library.

    \b
    Examples:
      bookwheel add ~/Books
      bookwheel add download.pdf --expect-title "Pro Git" --expect-author Chacon
      bookwheel add docs/releasing.md --manual
    """
    from bookwheel.ingest.workers import Workers

    with Workers[int]() as workers:
        workers.warm_up(workers.size if any(map(os.path.isdir, sources)) else len(sources))
        request = librarian.jobs.Request(
            title=expect_title,
            authors=split_names(expect_author),
            isbn=expect_isbn or None,
            is_manual=manual,
            may_ocr=not no_ocr,
            shelves=[shelf] if shelf.strip() else [],
        )
        reports = run_jobs(librarian.jobs.queue(library(), sources, request), workers)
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
    checked = librarian.verifying.verify(file, title, split_names(author), isbn)
    output.show(as_json, checked, [f"{checked.verdict}: found {checked.found}", *checked.reasons])
    raise typer.Exit(checked.verdict != "right")


@commands.command("list")
def list_books(as_json: Json = False) -> None:
    """List the library's books."""
    owned = list(librarian.holdings.owned(library()).values())
    rows = ((book.book, book.title, ", ".join(book.authors), book.pages) for book in owned)
    output.table(as_json, owned, "Book,Title,Authors,Pages", rows, "The library is empty. Try `bookwheel add FOLDER`.")


@commands.command()
def edit(
    book: BookId,
    title: str | None = None,
    authors: Annotated[str | None, typer.Option(help="Several are separated by ;")] = None,
    as_json: Json = False,
) -> None:
    """Correct a book's title or authors. Its id stays."""
    edited = librarian.books.edit(library(), book, title, None if authors is None else split_names(authors))
    output.show(as_json, edited, f"{edited.book}: {edited.title}, by {', '.join(edited.authors) or 'nobody named'}")


@commands.command()
def replace(book: BookId, source: Annotated[str, typer.Argument(metavar="PATH_OR_URL")], as_json: Json = False) -> None:
    """Swap in another edition. The book keeps its id, shelves and notebook rows."""
    report_jobs(run_jobs(librarian.jobs.queue_replacement(library(), book, source)), as_json)


@commands.command()
def remove(
    books: BookIds,
    undo: Annotated[bool, typer.Option("--undo", help="Bring back books removed in the last 30 days.")] = False,
    as_json: Json = False,
) -> None:
    """Take books out of the library. Your own files are left alone."""
    changed = (librarian.books.bring_back if undo else librarian.books.remove)(library(), books)
    ids = " ".join(book.book for book in changed)
    output.show(
        as_json, changed, f"Brought back {ids}." if undo else f"Removed. To undo: bookwheel remove --undo {ids}"
    )


@job.command("list")
def list_jobs(as_json: Json = False) -> None:
    """List recent imports, with the reason for each that did not end well."""
    reports = librarian.jobs.reports(library())
    rows = ((each.job, each.status, each.source, each.book or each.reason) for each in reports)
    output.table(as_json, reports, "Job,Status,Source,Result", rows, "Nothing has been imported.")


@job.command()
def retry(number: JobId, as_json: Json = False) -> None:
    """Fetch and read a job's source again."""
    report_jobs(run_jobs([librarian.jobs.retry(library(), number)]), as_json)


@job.command()
def overrule(
    number: JobId,
    as_found: Annotated[bool, typer.Option("--as-found", help="Keep it as the book that it really is.")] = False,
    as_json: Json = False,
) -> None:
    """Shelve a file that the first-page check set aside, as the book that was ordered."""
    report_jobs(run_jobs([librarian.jobs.overrule(library(), number, as_ordered=not as_found)]), as_json)


@job.command()
def cancel(number: JobId, as_json: Json = False) -> None:
    """Stop a job, whichever process is running it."""
    output.show(as_json, librarian.jobs.reports(library(), [librarian.jobs.cancel(library(), number)]), "Cancelled.")


@job.command()
def dismiss(number: JobId, as_json: Json = False) -> None:
    """Take a finished job off the list, and delete the copy that it set aside."""
    output.show(as_json, librarian.jobs.reports(library(), [librarian.jobs.dismiss(library(), number)]), "Dismissed.")


@job.command()
def resume(as_json: Json = False) -> None:
    """Finish the jobs that a killed process left, and add what is new in the inbox."""
    librarian.jobs.queue_inbox(library())
    report_jobs(run_jobs(None), as_json)
