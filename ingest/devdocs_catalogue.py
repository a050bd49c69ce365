"""A DevDocs server as a catalogue: its docs.json lists sets of documentation, often in several versions."""

import json
import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, urlencode, urljoin, urlsplit

from bookwheel.ingest.dependencies.names import nicknames
from bookwheel.ingest.opds.descriptions import plain_lines
from bookwheel.ingest.opds.entries import size_in
from bookwheel.ingest.opds.feed import Contents, Publication, limit_listings
from bookwheel.ingest.opds.pages import conditions, served
from bookwheel.ingest.trust import Trust
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

NAME = "devdocs"
PUBLIC = "https://devdocs.io/docs.json"
_PUBLIC_SETS = "https://documents.devdocs.io/"
_SLUG = re.compile(r"\w[\w.~+-]{0,99}", re.ASCII)
_LICENCE = re.compile(r"licen[cs]ed under (?:the )?(.+?)\.?$", re.IGNORECASE)


def is_list_of_sets(url: str) -> bool:
    return urlsplit(url).path.endswith("/docs.json")


def read(url: str, trust: Trust, validators: list[str]) -> Contents | None:
    """None if the server says that nothing has changed since `validators`."""
    with served(trust) as pages:
        page = pages.get(url, headers={"Accept": "application/json", **conditions(validators)})
    if page.status == 304:
        return None
    return Contents("DevDocs", parse(page.body, sets_beside(url, page.url)), validators=page.validators)


def sets_beside(asked: str, answered: str) -> str:
    """Where the sets are, given the address that docs.json was asked for at and the one that answered."""
    if urlsplit(asked).hostname == urlsplit(PUBLIC).hostname:
        return _PUBLIC_SETS
    # One's own server sends /docs.json on to a copy among its assets, and keeps the sets in /docs/.
    return urljoin(asked, "docs/") if "/assets/" in urlsplit(answered).path else urljoin(answered, ".")


def parse(data: bytes, base: str) -> list[Publication]:
    """A set that makes no sense is left out, and spoils no other."""
    try:
        sets = json.loads(data)
    except (ValueError, RecursionError):
        sets = None
    limit_listings(len(listed := sets if isinstance(sets, list) else []))
    found = [_publication(each, base) for each in listed if _is_a_set(each)]
    if not found and sets != []:
        raise BookwheelError("There is no DevDocs list of sets at that address.", "Give the URL of its docs.json.")
    return found


def _is_a_set(entry: object) -> bool:
    return isinstance(entry, dict) and bool(_text(entry, "name") and _SLUG.fullmatch(_text(entry, "slug")))


def _publication(entry: dict[str, Any], base: str) -> Publication:
    slug, version = _text(entry, "slug"), _text(entry, "version").split()
    # A version may name a part too, as "8 GUI" and "C++" do, and that is another book.
    numbers = [word for word in version if word[0].isdigit()]
    title = " ".join([_text(entry, "name"), *(word for word in version if word not in (*numbers, "LTS"))])
    edition = _text(entry, "release", 40) or one_line(" ".join(numbers), 40)
    credit = _text(entry, "attribution", 2000)
    lines = plain_lines(credit)
    made = entry["mtime"] if isinstance(entry.get("mtime"), int) and 0 < entry["mtime"] < 2**33 else None
    names = [slug.partition("~")[0], _text(entry, "alias", 40), *nicknames(title)]
    imprint = urlencode({"title": title, "version": edition, "attribution": credit})
    return Publication(
        entry=slug,
        title=title,
        authors=[],
        summary=one_line(f"The documentation of {title} {edition}") + ", by way of DevDocs.",
        subjects=list(dict.fromkeys(filter(None, names))),
        licence=next((one_line(found[1], 100) for line in lines if (found := _LICENCE.search(line))), ""),
        # The fragment is never sent. It tells the packer what a set's own files do not.
        files=[f"{base}{quote(slug, safe='~')}/db.json{f'?{made}' if made else ''}#{imprint}"],
        edition=edition or None,
        year=str(datetime.fromtimestamp(made, UTC).year) if made else None,
        size=size_in(entry.get("db_size")),
        attribution=one_line("; ".join(lines), 600),
    )


def _text(entry: dict[str, Any], name: str, longest: int = 120) -> str:
    value = entry.get(name)
    return one_line(str(value), longest) if isinstance(value, str | int | float) else ""
