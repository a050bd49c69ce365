"""Typed text in the one form that its parsers take."""

from bookwheel.ingest.document import too_large
from bookwheel.shelves import limits
from bookwheel.shelves.text import printable


def as_lines(text: str) -> str:
    """Printable, and with a line feed to end every line. Refused if the lines are too many."""
    if max(text.count("\n"), text.count("\r")) > limits.TEXT_LINES:
        raise too_large("lines in one file", limits.TEXT_LINES)
    return printable("\n".join(text.splitlines())) + "\n"
