"""Taking up what other processes have left undone. It is for the faces that stay open, and for the doctor."""

from bookwheel.app.librarian import leases, processes
from bookwheel.app.librarian.imports import background, jobs, rereading
from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.market import refreshing
from bookwheel.shelves import hook_copies
from bookwheel.shelves.project.location import Project


def start_waiting_work(library: Library) -> None:
    """Have outdated books read again, and the jobs of a dead process taken up."""
    rereading.queue_untried(library)
    refreshing.start_if_due(library)
    if jobs.count_unclaimed(library) and not (leases.any_alive(library) or processes.has_started(library, "import")):
        background.start(library)


def mend_hook_copies(library: Library, project: Project) -> None:
    """A kill or a full disk can come between a commit and its copies."""
    with library.writing() as session:
        hook_copies.renew_all(session, project.root)
