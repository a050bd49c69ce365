"""The use cases: one function a verb, each owning its transaction and returning frozen dataclasses.

`librarian.books` and the like load on first use, so a face pays only for the verbs that it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bookwheel.app.librarian import (
        audits,
        backups,
        books,
        catalogues,
        chores,
        contracts,
        demo,
        doctor,
        gaps,
        holdings,
        importing,
        indexing,
        jobs,
        library,
        listings,
        manuals,
        notebook,
        offers,
        projects,
        publishing,
        quoting,
        reading,
        recall,
        recommending,
        runners,
        scouting,
        searchable,
        searching,
        shelving,
        verifying,
    )
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
