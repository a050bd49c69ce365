"""Imports that are under way or did not end well."""

from typing import Annotated

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import group, library, report_jobs, run_jobs
from bookwheel.app.cli.output import Json
from bookwheel.shelves.text import counted

commands = typer.Typer()
job = group(commands, "job", "Imports: what is under way, what failed, and what was set aside.")
JobId = Annotated[str, typer.Argument(metavar="JOB")]


@job.command("list")
def list_jobs(as_json: Json = False) -> None:
    """List recent imports, with the reason for each that did not end well."""
    from bookwheel.app.librarian.imports import jobs

    reports = jobs.reports(library())
    rows = ((each.job, each.status, each.source, each.book or each.reason) for each in reports)
    output.table(as_json, reports, "Job,Status,Source,Result", rows, "Nothing has been imported.")


@job.command()
def retry(number: JobId, as_json: Json = False) -> None:
    """Fetch and read a job's source again."""
    from bookwheel.app.librarian.imports import jobs

    report_jobs(run_jobs([jobs.retry(library(), number)]), as_json)


@job.command()
def overrule(
    number: JobId,
    as_found: Annotated[bool, typer.Option("--as-found", help="Keep it as the book that it really is.")] = False,
    as_json: Json = False,
) -> None:
    """Shelve a file that the first-page check set aside, as the book that was ordered."""
    from bookwheel.app.librarian.imports import jobs

    report_jobs(run_jobs([jobs.overrule(library(), number, as_ordered=not as_found)]), as_json)


@job.command()
def cancel(
    number: JobId = "",
    everything: Annotated[bool, typer.Option("--all", help="Every job that is queued or running.")] = False,
    as_json: Json = False,
) -> None:
    """Stop a job or all of them, whichever process is running them. Books that are finished stay."""
    from bookwheel.app.librarian.imports import jobs

    if bool(number) == everything:
        raise typer.BadParameter("Name one job, or give --all.")
    ids = jobs.cancel_all(library()) if everything else [jobs.cancel(library(), number)]
    said = f"Cancelled {counted(len(ids), 'job')}." if ids else "Nothing is queued or running."
    output.show(as_json, jobs.reports(library(), ids), said)


@job.command()
def dismiss(
    number: JobId = "",
    failed: Annotated[bool, typer.Option("--failed", help="Every job that failed.")] = False,
    as_json: Json = False,
) -> None:
    """Take a finished job off the list, and delete the copy that it set aside."""
    from bookwheel.app.librarian.imports import jobs

    if bool(number) == failed:
        raise typer.BadParameter("Name one job, or give --failed.")
    ids = jobs.dismiss_failed(library()) if failed else [jobs.dismiss(library(), number)]
    output.show(as_json, jobs.reports(library(), ids), f"Dismissed {counted(len(ids), 'job')}.")


@job.command()
def resume(as_json: Json = False) -> None:
    """Finish the jobs that a killed process left, and add what is new in the inbox."""
    from bookwheel.app.librarian.imports import queue

    queue.add_inbox(library())
    report_jobs(run_jobs(None), as_json)
