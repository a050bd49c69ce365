"""The process that runs the queue, or embeds, in the background. Workers import this module too, so it loads late."""

import os
import sys
from pathlib import Path

from filelock import FileLock

from bookwheel.app.startup import prepare
from bookwheel.shelves import log
from bookwheel.shelves.home import Home


def main(home: Home, work: str) -> None:
    prepare()
    if sys.platform != "win32":
        os.nice(10)  # The terminal app and the agent come first.
    try:
        {"import": _run_queue, "embed": _embed}[work](home)
    except Exception as error:
        log.write(home.root, f"the background process ({work})", error)
        sys.exit(1)


def _run_queue(home: Home) -> None:
    from bookwheel.app.librarian.imports import jobs, runner
    from bookwheel.app.librarian.library import Library

    with Library(home) as library:
        if accepted := jobs.unclaimed_downloads(library):  # Somebody is waiting for these.
            runner.run(library, accepted)
        with FileLock(home.root / "background.lock"):  # One at a time, since each uses every core.
            runner.run(library)


def _embed(home: Home) -> None:
    from bookwheel.app.librarian.library import Library
    from bookwheel.app.librarian.meaning import embedding

    with Library(home) as library:
        embedding.run(library)


if __name__ == "__main__":
    main(Home(Path(sys.argv[1])), sys.argv[2])
