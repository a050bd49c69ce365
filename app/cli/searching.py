"""Searching, scouting and checking a quotation."""

import textwrap
from typing import Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import BookId, project, tended
from bookwheel.app.cli.output import Json
from bookwheel.shelves import limits
from bookwheel.shelves.text import one_line, printable

commands = typer.Typer()
_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@commands.command(context_settings=_ANY_TEXT)
def search(
    words: Annotated[list[str], typer.Argument(metavar="QUERY")],
    book: Annotated[str, typer.Option(help="Only in this book.")] = "",
    shelf: Annotated[str, typer.Option(help="Only on this shelf.")] = "",
    limit: int = 10,
    exact: Annotated[bool, typer.Option("--exact", help="The query is in Whoosh's query language.")] = False,
    budget: Annotated[int | None, typer.Option(help="Print whole passages, in this many characters.")] = None,
    as_json: Json = False,
) -> None:
    """Find the best passages for any text. Double quotes mark a phrase.

    \b
    Examples:
      bookwheel search "why does set -e ignore my function"
      bookwheel search '"process substitution"' --book bash-reference-manual
      bookwheel search --exact 'title:bash heading:builtin* (trap OR signal) NOT posix'
    """
    from bookwheel.app.librarian.books import notes
    from bookwheel.app.librarian.search import searching

    room = limits.PASSAGE_CHARACTERS if budget is None else budget
    results = searching.search(
        tended(), [_joined(words)], limit, book=book, shelf=shelf, project=project(), budget=room, is_exact=exact
    )
    if as_json:
        return output.show(True, results, "")
    placed, elsewhere = notes.by_place(results.user_notes, ((hit.book, hit.page) for hit in results.hits))
    for hit, here in zip(results.hits, placed, strict=True):
        section = f"  § {hit.section}" if hit.label and hit.section else ""
        print(output.emphasised(hit.citation, [(0, len(hit.citation))]) + printable(section))
        text = printable(hit.passage) if budget and hit.passage else output.emphasised(hit.snippet, hit.marks)
        print(textwrap.indent(text, "  "))
        for note in here:
            print(printable(f"  {note}"))
        print(f"  bookwheel read {hit.book} --pages {hit.page}\n")
    for note in elsewhere:
        print(printable(f"{note} ({note.book}{f', page {note.page}' if note.page else ''})"))
    absent = [f"On no page: {', '.join(map(str, results.absent))}"] if results.absent else []
    return output.warn(*absent, *results.notes)


@commands.command(context_settings=_ANY_TEXT)
def quote(book: BookId, text: str, as_json: Json = False) -> None:
    """Tell whether a quotation is really in a book, and where. Exits 0 only if it is."""
    from bookwheel.app.librarian.search import quoting

    found = quoting.quote(tended(), book, text)
    verdict = f"Found: {found.citation}" if found.found else f"Not found. The nearest is in {found.citation}"
    output.show(as_json, found, [verdict, found.text] if found.text else "Not found, nor anything like it.")
    raise typer.Exit(not found.found)


@commands.command(context_settings=_ANY_TEXT)
def scout(words: Annotated[list[str], typer.Argument(metavar="TOPIC")], as_json: Json = False) -> None:
    """See what the library and the marketplace have on a topic."""
    from bookwheel.app.librarian.search import scouting

    report = scouting.scout(tended(), _joined(words), project())
    lines = [f"Scent in the library: {report.scent}"]
    for lead in report.library:
        edition = lead.edition or lead.year
        lines.append(
            f"  {lead.book}: {lead.title}{f', {edition}' if edition else ''} ({lead.scent}){_lacks(lead.lacks)}"
        )
        lines += [f"    pages {place['pages']}  {place['section'] or ''}" for place in lead.places]
        lines.append(f"    “{one_line(lead.passage, 240)}”")
        lines += [f"    {lead.caveat}"] * bool(lead.caveat)
    lines += ["On the marketplace:"] * bool(report.marketplace)
    for card in report.marketplace:
        lines.append(f"  {card.listing}: {card.title_and_edition} ({card.terms}){_lacks(card.lacks)}")
        lines += [f"    {one_line(card.summary, 240)}"] * bool(card.summary)
        lines += [f"    {card.caveat}"] * bool(card.caveat)
    lines += [f"Nowhere: {', '.join(map(str, report.uncovered))}"] * bool(report.uncovered)
    output.show(as_json, report, lines + report.notes)


def _joined(words: list[str]) -> str:
    """`--verbose` alone is something to look up. Among other words it is more likely a mistyped option."""
    if len(words) > 1 and (option := next((word for word in words if word.startswith("--")), None)):
        raise typer.BadParameter(f"There is no option {option}. To look for it, put all the words in quotes.")
    return " ".join(words)


def _lacks(words: list[str]) -> str:
    return f", without {', '.join(words)}" if words else ""
