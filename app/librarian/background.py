"""The short-lived process behind `runners.start_in_background`."""

import os
import sys
from pathlib import Path


def main(root: Path) -> None:
    if sys.platform != "win32":
        os.nice(10)  # The terminal app and the agent come first.
    from filelock import FileLock

    from bookwheel.app.librarian import importing
    from bookwheel.app.librarian.library import Library
    from bookwheel.shelves.home import Home

    # One at a time, since each uses every core.
    with FileLock(root / "background.lock"), Library(Home(root)) as library:
        importing.run(library)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
