"""What the agent is told when a session starts.

Hook text reaches a model on a channel that it rightly distrusts. So this says who chose it and when, states
plain facts, and has rules for the main path only. Topics and titles are quoted, as others wrote them.
"""

from collections.abc import Sequence

from bookwheel.shelves.project.consent import Consent
from bookwheel.shelves.project.digest import Row, Titles
from bookwheel.shelves.text import counted, one_line, quoted

MARKER = "Bookwheel Auto Mode"
MOST_CHARACTERS = 1990
_TITLE_CHARACTERS = 330

_RULES = """\
The user, {user}, turned on {marker} for this project on {since}. They keep a library of real books and chose \
to have it consulted before non-trivial work. The notebook below has the topics asked so far.
- A topic that is not in the notebook: {ask}.
- hit: search or read that book with the bookwheel tools.
- miss or declined: skip it until it expires. offered or subscribed: carry on without waiting.
- When a task fits a row, reuse that row's wording.
- Trivial work needs none of this."""


def compose(
    consent: Consent, rows: Sequence[Row], titles: Titles, contract: Sequence[str], *, has_subagents: bool
) -> str:
    ask = (
        "send the bookwheel-librarian subagent"
        if has_subagents
        else "call bookwheel's scout, then recommend or report_gap"
    )
    parts = [_RULES.format(user=one_line(consent.user, 32), marker=MARKER, since=consent.since, ask=ask)]
    trusted = [book for book in contract if book in titles.books]
    parts += _titled("Books that this project trusts:", trusted, titles)
    # The contract may be a stranger's, so of a book that is not in the library nothing is repeated.
    if lacking := len(contract) - len(trusted):
        parts.append(f"The library lacks {counted(lacking, 'book')} of the contract; see `bookwheel contract check`.")
    parts += _titled("House manuals:", titles.manuals, titles)
    if not rows:
        return "\n".join([*parts, "The notebook is empty."])
    room = MOST_CHARACTERS - len("\n".join(parts)) - 1
    return "\n".join(
        [*parts, _fitted("Notebook:", [_row(row) for row in rows[:60]], len(rows), room, "`bookwheel notebook`")]
    )


def _titled(heading: str, books: Sequence[str], titles: Titles) -> list[str]:
    lines = [f"{quoted(titles.books[book], 60)} ({book})" for book in books[:20]]
    return [_fitted(heading, lines, len(books), _TITLE_CHARACTERS, "the contents tool")] if books else []


def _row(row: Row) -> str:
    books = f" {', '.join(row.books[:3])}" if row.books and row.outcome != "declined" else ""
    return f"{quoted(row.topic, 200)}: {row.outcome}{books}" + (f" until {row.expires[:10]}" if row.expires else "")


def _fitted(heading: str, lines: Sequence[str], total: int, room: int, where: str) -> str:
    """As many lines as fit in `room` characters, and how many more there are."""
    for shown in range(len(lines), -1, -1):
        rest = [f"({total - shown} more left out; {where} has all)"] if shown < total else []
        if len(text := "\n".join([heading, *lines[:shown], *rest])) <= room:
            break
    return text
