"""The tree of commands, and the one place where a failure becomes a message and an exit status."""

import atexit
import io
import os
import sys
from collections.abc import Callable
from importlib import metadata
from typing import Annotated, NamedTuple, NoReturn

import typer

from bookwheel.app.cli import (
    agent,
    books,
    curating,
    gaps,
    jobs,
    market,
    meaning,
    notes,
    offers,
    output,
    reading,
    recall,
    searching,
    upkeep,
)
from bookwheel.shelves import log
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.home import Home

_HELP = """A library of real books that a coding agent consults and you curate. With no command, it opens the app.

\b
Examples:
  bookwheel demo
  bookwheel add ~/Books
  bookwheel search "how do I trap a signal in bash"
  bookwheel setup claude-code && bookwheel auto on
"""
_IN_THE_ORDER_OF_HELP = (
    books,
    jobs,
    searching,
    meaning,
    reading,
    notes,
    curating,
    gaps,
    market,
    offers,
    agent,
    recall,
    upkeep,
)


class Faces(NamedTuple):
    open_app: Callable[[bool], None]
    serve: Callable[[], None]


def build(faces: Faces) -> typer.Typer:
    app = typer.Typer(help=_HELP, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})

    @app.callback(invoke_without_command=True)
    def root(
        context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
    ) -> None:
        if version:
            print("bookwheel", metadata.version("bookwheel"))
            raise typer.Exit
        if context.invoked_subcommand is None:
            faces.open_app(False)

    @app.command()
    def demo() -> None:
        """Open the app on a throwaway sample library."""
        faces.open_app(True)

    @app.command()
    def mcp() -> None:
        """Serve the agent's tools over standard input and output."""
        faces.serve()

    for module in _IN_THE_ORDER_OF_HELP:
        app.add_typer(module.commands)
    return app


def run(app: typer.Typer) -> NoReturn:
    status = 130  # Unless Ctrl-C comes first, it is the command's.
    # This runs after every other handler. Python would go on to free each object, for a seventh of a command's time.
    atexit.register(lambda: os._exit(status))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _status_of(app)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all that it wants, as `head` does. Python would flush once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    sys.exit(status)


def _status_of(app: typer.Typer) -> int:
    try:
        return int(app(prog_name="bookwheel", standalone_mode=False) or 0)
    except SystemExit as ended:  # Completion ends so.
        return int(ended.code or 0)
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        message = getattr(error, "format_message", error.__str__)()
        command = getattr(getattr(error, "ctx", None), "command_path", "bookwheel")
        cause = message if message.endswith((".", "?")) else f"{message}."
        output.refuse(BookwheelError(cause, f"See `{command} --help`."), as_json="--json" in sys.argv)
        return 2
    except BrokenPipeError:
        raise
    except Exception as error:
        output.refuse(log.explained(Home.of_user().root, "a command", error), as_json="--json" in sys.argv)
        return 1
