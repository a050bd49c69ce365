"""What the open app does every few seconds."""

from bookwheel.app.librarian import jobs, manuals, runners
from bookwheel.app.librarian.library import Library


def tend(library: Library) -> None:
    """Take in the inbox, read changed manuals again, and take up the jobs of a process that died."""
    jobs.queue_inbox(library)
    manuals.refresh(library)
    if jobs.count_unclaimed(library) and not runners.any_alive(library):
        runners.start_in_background(library)
