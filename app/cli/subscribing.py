"""Following a team's shelves."""

import typer

from bookwheel.app.cli import output
from bookwheel.app.cli.common import library, report_jobs, run_jobs
from bookwheel.app.cli.output import Json

commands = typer.Typer()


@commands.command()
def shelves(as_json: Json = False) -> None:
    """List the shelves that catalogues publish."""
    from bookwheel.app.librarian.market import subscriptions

    found = subscriptions.available(library())
    rows = (
        (each.shelf, each.catalogue, len(each.listings), "yes" if each.subscribed_as else "", each.description)
        for each in found
    )
    output.table(as_json, found, "Shelf,Catalogue,Books,Subscribed,Description", rows, "No catalogue has a shelf.")


@commands.command()
def subscribe(shelf: str, as_json: Json = False) -> None:
    """Get a team's shelf with its books. What is added to it later comes as an offer."""
    from bookwheel.app.librarian.market import subscriptions

    made = subscriptions.subscribe(library(), shelf)
    output.warn(f"Your shelf {made.shelf} follows it.")
    report_jobs(run_jobs(made.jobs), as_json)


@commands.command()
def unsubscribe(shelf: str, as_json: Json = False) -> None:
    """Stop following a team's shelf. Your shelf and its books stay."""
    from bookwheel.app.librarian.market import subscriptions

    subscriptions.unsubscribe(library(), shelf)
    output.show(as_json, subscriptions.available(library()), "You no longer follow it. Your shelf and its books stay.")
