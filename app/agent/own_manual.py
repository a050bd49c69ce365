"""The manual of the tools, which an agent can read without its being in the library."""

from pathlib import Path

NAME = "bookwheel"
FOLDER = Path(__file__).with_name("manuals")


def text(section: str = "") -> str:
    """The sections whose headings have these words or, if none has, all of it."""
    whole = (FOLDER / "agent.md").read_text(encoding="utf-8")
    parts = [
        f"## {part}" for part in whole.split("\n## ")[1:] if section.casefold() in part.partition("\n")[0].casefold()
    ]
    return "\n".join(parts) if section and parts else whole
