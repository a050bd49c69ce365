"""The catalogue that is there on first run: links to free books, and Bookwheel's own manuals."""

import tomllib
from functools import cache
from pathlib import Path

from bookwheel.app.agent import own_manual
from bookwheel.ingest.opds.feed import Contents, Publication
from bookwheel.shelves.text import fingerprint

LOCATION = "starter"
_LIST = Path(__file__).with_suffix(".toml")


@cache
def version() -> str:
    """Changes when the list does, or when Bookwheel is installed somewhere else."""
    return fingerprint(f"{own_manual.FOLDER}{_LIST.read_text(encoding='utf-8')}")


def contents() -> Contents:
    listed = tomllib.loads(_LIST.read_text(encoding="utf-8"))["book"]
    publications = [
        Publication(
            entry=book["title"],
            title=book["title"],
            authors=book["authors"],
            summary=book["summary"],
            subjects=book["subjects"].split(", "),
            licence=book["licence"],
            files=[book.get("url") or str(own_manual.FOLDER / book["manual"])],
        )
        for book in listed
    ]
    return Contents("Starter catalogue", publications, validators=(version(),))
