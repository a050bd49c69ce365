"""OPDS 2.0, which is JSON. Most of its values may be a string, an object or a list of either."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from bookwheel.ingest.opds.entries import Link, is_acquisition, publication
from bookwheel.ingest.opds.feed import Feed, Pointer, absolute, limit_listings, malformed
from bookwheel.shelves.text import one_line

_MOST_RELATIONS = 8
_QUERY_VARIABLES = re.compile(r"\{([?&])([^{}]*)\}")


def parse(data: bytes, base: str) -> Feed:
    try:
        root = json.loads(data)
    except (ValueError, RecursionError):
        raise malformed("its JSON is broken or nested too deep") from None
    if not isinstance(root, dict) or root.keys().isdisjoint(("publications", "navigation", "groups")):
        raise malformed("it has no publications, navigation or groups")
    feed = Feed(one_line(_text(_object(root.get("metadata")).get("title"))))
    for link in _objects(root.get("links")):
        rels, href = _texts(link.get("rel")), _text(link.get("href"))
        if "next" in rels:
            feed.next = absolute(base, href)
        elif "search" in rels:
            feed.search = absolute(base, _QUERY_VARIABLES.sub(_search_terms, href))
    collections = [root, *_objects(root.get("groups"))]
    limit_listings(sum(len(_objects(each.get(key))) for each in collections for key in ("publications", "navigation")))
    for collection in collections:
        onward = _objects(collection.get("navigation")) + (
            [] if collection is root else _objects(collection.get("links"))
        )
        feed.pointers += [
            Pointer(absolute(base, _text(link.get("href"))), one_line(_text(link.get("title")))) for link in onward
        ]
        for entry in _objects(collection.get("publications")):
            _add_publication(feed, entry, base)
    return feed


def _search_terms(variables: re.Match[str]) -> str:
    names = variables[2].split(",")
    return f"{variables[1]}{'query' if 'query' in names else names[0]}={{searchTerms}}"


def _add_publication(feed: Feed, entry: dict[str, Any], base: str) -> None:
    metadata = _object(entry.get("metadata"))
    if links := list(_acquisitions(entry, base)):
        feed.publications.append(
            publication(
                identifiers=_texts(metadata.get("identifier")),
                title=_text(metadata.get("title")),
                authors=_texts(metadata.get("author")),
                summary=_text(metadata.get("description")),
                subjects=_texts(metadata.get("subject")),
                licence=_text(metadata.get("rights") or metadata.get("license")),
                links=links,
                edition=_text(metadata.get("bookEdition") or metadata.get("edition")),
                date=_text(metadata.get("published")),
            )
        )


def _acquisitions(entry: dict[str, Any], base: str) -> Iterator[Link]:
    for link in _objects(entry.get("links")):
        properties = _object(link.get("properties"))
        types, steps = [_text(link.get("type"))], _objects(properties.get("indirectAcquisition"))
        for step in steps:
            types.append(_text(step.get("type")))
            steps += _objects(step.get("child"))
        prices = [(price.get("value"), price.get("currency", "")) for price in _objects(properties.get("price"))]
        for rel in islice(filter(is_acquisition, _texts(link.get("rel"))), _MOST_RELATIONS):
            yield Link(rel, absolute(base, _text(link.get("href"))), types, prices, link.get("size"))


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _texts(value: object) -> list[str]:
    return [_text(each) for each in (value if isinstance(value, list) else [value]) if each is not None]


def _text(value: object) -> str:
    """A string, a named thing, or one string a language."""
    for _nesting in range(2):
        if isinstance(value, dict):
            value = value.get("name") or value.get("en") or next(iter(value.values()), "")
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
