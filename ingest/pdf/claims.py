"""What a PDF says of itself beyond its Info dictionary, from pypdf. Few files need it, so it loads late."""

import logging
from pathlib import Path

import pypdf

logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def xmp_title_and_authors(path: Path) -> tuple[str, list[str]]:
    try:
        with path.open("rb") as file:
            xmp = pypdf.PdfReader(file).xmp_metadata
            return (next(iter((xmp.dc_title or {}).values()), ""), xmp.dc_creator or []) if xmp else ("", [])
    except Exception:  # The pages are readable, and bad metadata must not cost the book.
        return "", []
