"""The kinds of catalogue: how each is told from what the user typed, how far it is trusted, and how it is read."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import listing_cache, starter
from bookwheel.ingest import devdocs_catalogue
from bookwheel.ingest.opds import client, folder
from bookwheel.ingest.opds.feed import FEED_NAME, Contents
from bookwheel.ingest.sources import is_url
from bookwheel.ingest.trust import Trust
from bookwheel.shelves.catalogues import Catalogue
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.secret import Secret, without_login
from bookwheel.shelves.states import CatalogueKind


def described(location: str, user: str | None, password: str | None) -> Catalogue:
    if not location:
        raise BookwheelError("The address is empty.", "Give a path, or an http or https address.")
    if location == starter.NAME:
        return starter.record()
    if location.casefold() == devdocs_catalogue.NAME:
        location = devdocs_catalogue.PUBLIC
    if is_url(location):
        try:
            parts = urlsplit(location)
        except ValueError:
            raise BookwheelError("That is not a valid address.", "Check it for typing mistakes.") from None
        if parts.username:
            user, password = unquote(parts.username), unquote(parts.password or "")
        kind = CatalogueKind.DEVDOCS if devdocs_catalogue.is_list_of_sets(location) else CatalogueKind.REMOTE
        location = without_login(location)
    else:
        path = Path(os.path.abspath(os.path.expanduser(location)))
        path = path / FEED_NAME if (path / FEED_NAME).is_file() else path
        if not path.exists():
            raise BookwheelError(f"There is no file or folder at {path}.", "Give a path, or an http or https address.")
        kind, location = CatalogueKind.FOLDER if path.is_dir() else CatalogueKind.FILE, str(path)
    return Catalogue(
        kind=kind, location=Secret(location), user=user, password=Secret(password) if password else None, validators=[]
    )


def trust(catalogue: Catalogue) -> Trust:
    if catalogue.kind in (CatalogueKind.REMOTE, CatalogueKind.DEVDOCS):
        password = catalogue.password.reveal() if catalogue.password else ""
        return Trust(catalogue.location.reveal(), (catalogue.user, password) if catalogue.user else None)
    return Trust(is_local=catalogue.kind != CatalogueKind.STARTER)


def read(library: Library, catalogue: Catalogue, *, is_new: bool = False) -> Contents | None:
    """None if nothing has changed. A new one may turn out to be below the address that was given."""
    location = catalogue.location.reveal()
    match catalogue.kind:
        case CatalogueKind.STARTER:
            return starter.contents()
        case CatalogueKind.FOLDER:
            with library.db.read() as session:
                known = listing_cache.cached(session, catalogue.id)
            return Contents(Path(location).name, folder.publications(Path(location), known)[0])
        case CatalogueKind.FILE:
            return client.read_file(Path(location))
        case CatalogueKind.DEVDOCS:
            return devdocs_catalogue.read(location, trust(catalogue), catalogue.validators)
        case CatalogueKind.REMOTE if is_new:
            return client.discover(location, trust(catalogue))
        case CatalogueKind.REMOTE:
            return client.read(location, trust(catalogue), catalogue.validators)
