"""Asking the library."""

from typing import Annotated

import typer

from bookwheel.app import librarian
from bookwheel.app.cli import output
from bookwheel.app.cli.common import BookId, library, project
from bookwheel.app.cli.output import Json

commands = typer.Typer()
_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@commands.command(context_settings=_ANY_TEXT)
def search(
    query: str,
    book: Annotated[str, typer.Option(help="Only in this book.")] = "",
    shelf: Annotated[str, typer.Option(help="Only on this shelf.")] = "",
    limit: int = 10,
    as_json: Json = False,
) -> None:
    """Find the best passages for any text. Double quotes mark a phrase.

    \b
    Examples:
      bookwheel search "why does set -e ignore my function"
      bookwheel search '"process substitution"' --book bash-reference-manual
    """
    results = librarian.searching.search(library(), [query], limit, book=book, shelf=shelf, project=project())
    if as_json:
        return output.show(True, results, "")
    for hit in results.hits:
        print(
            output.emphasised(hit.citation, [(0, len(hit.citation))])
            + (f"  § {hit.section}" if hit.label and hit.section else "")
        )
        print(f"  {output.emphasised(hit.snippet, hit.marks)}\n  bookwheel read {hit.book} --pages {hit.page}\n")
    absent = [f"On no page: {', '.join(map(str, results.absent))}"] if results.absent else []
    return output.warn(*absent, *results.notes)


@commands.command()
def contents(book: BookId, as_json: Json = False) -> None:
    """List a book's sections."""
    entries = librarian.reading.contents(library(), book)
    lines = (
        f"{entry.page:>5} {f'p. {entry.label}' if entry.label else '':<9}{'  ' * (entry.level - 1)}{entry.section}"
        for entry in entries
    )
    output.show(as_json, entries, lines if entries else "The book has no sections. Read it by --pages.")


@commands.command()
def read(
    book: BookId,
    pages: Annotated[str, typer.Option(help="Positions like 3-5, or printed numbers like p.162.")] = "",
    section: Annotated[str, typer.Option(help="A section's title or number.")] = "",
    as_json: Json = False,
) -> None:
    """Read pages or a section, with citations.

    \b
    Examples:
      bookwheel read bash-reference-manual --pages p.162-163
      bookwheel read bash-reference-manual --section Pipelines
    """
    reading = librarian.reading.read(library(), book, pages, section, project())
    output.show(as_json, reading, "\n\n".join(f"── {page.citation}\n\n{page.text}" for page in reading.pages))
    if reading.next and not as_json:
        output.warn(f"\nThere is more: run it again with --pages {reading.next}")
    output.warn(*reading.notes)


@commands.command(context_settings=_ANY_TEXT)
def quote(book: BookId, text: str, as_json: Json = False) -> None:
    """Tell whether a quotation is really in a book, and where. Exits 0 only if it is."""
    found = librarian.quoting.quote(library(), book, text)
    verdict = f"Found: {found.citation}" if found.found else f"Not found. The nearest is in {found.citation}"
    output.show(as_json, found, [verdict, found.text] if found.text else "Not found, nor anything like it.")
    raise typer.Exit(not found.found)


@commands.command(context_settings=_ANY_TEXT)
def scout(topic: str, as_json: Json = False) -> None:
    """See what the library and the marketplace have on a topic."""
    report = librarian.scouting.scout(library(), topic, project())
    lines = [f"Scent in the library: {report.scent}"]
    for lead in report.library:
        lines.append(f"  {lead.book}: {lead.title} ({lead.scent})")
        lines += [f"    pages {place.pages}  {place.section or ''}" for place in lead.places]
    lines += ["On the marketplace:"] * bool(report.marketplace)
    lines += [f"  {card.listing}: {card.title} ({card.terms})" for card in report.marketplace]
    lines += [f"Nowhere: {', '.join(map(str, report.uncovered))}"] * bool(report.uncovered)
    output.show(as_json, report, lines + report.notes)
