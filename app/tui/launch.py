"""Opening the app, on the user's library or on the demo's, for as long as its terminal lasts."""

import os
import sys
import tempfile
from pathlib import Path

from bookwheel.app.librarian.library import Library
from bookwheel.app.tui import hangup
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home
from bookwheel.shelves.project.location import Project


def launch(*, is_demo: bool) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty() and all(os.get_terminal_size())):
        raise BookwheelError(
            "The app needs a terminal with a size.", "In a script, use the commands in `bookwheel --help`."
        )
    if not is_demo:
        with Library(Home.of_user()) as library:
            return _run(library, library.project(), is_demo=False)
    from bookwheel.app.librarian.upkeep import demo  # It brings the readers of every format.

    with (
        tempfile.TemporaryDirectory(prefix="bookwheel-demo-", ignore_cleanup_errors=True) as scratch,
        Library(Home(Path(scratch, "library"))) as library,
    ):
        return _run(library, demo.furnish(library, Path(scratch)), is_demo=True)


def _run(library: Library, project: Project, *, is_demo: bool) -> None:
    # The face's edge: as it loads, textual-image asks the terminal what it can draw, so there must be one.
    from bookwheel.app.tui.app import Bookwheel

    app = Bookwheel(library, project, is_demo=is_demo)
    hangup.end_with_the_terminal(app)
    app.run()
