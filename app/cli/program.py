"""The tree of commands, and the one place where a failure becomes a message and an exit status."""

import io
import sys
from collections.abc import Callable
from typing import Annotated, NamedTuple, NoReturn

import typer

from bookwheel.app.cli import agent, asking, books, curating, market, output, recall, upkeep
from bookwheel.shelves.errors import BookwheelError, explain

_HELP = """A library of real books that a coding agent consults and you curate. With no command, it opens the app.

\b
Examples:
  bookwheel demo
  bookwheel add ~/Books
  bookwheel search "how do I trap a signal in bash"
  bookwheel setup claude-code && bookwheel auto on
"""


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
            from importlib.metadata import version as version_of

            print("bookwheel", version_of("bookwheel"))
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

    for module in (books, asking, curating, market, agent, recall, upkeep):
        app.add_typer(module.commands)
    return app


def run(app: typer.Typer) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = app(prog_name="bookwheel", standalone_mode=False)
    except typer.Abort:
        status = 130
    except typer.TyperException as error:
        message = getattr(error, "format_message", error.__str__)()
        command = getattr(getattr(error, "ctx", None), "command_path", "bookwheel")
        output.refuse(BookwheelError(message, f"See `{command} --help`."), as_json="--json" in sys.argv)
        status = 2
    except Exception as error:
        output.refuse(explain(error), as_json="--json" in sys.argv)
        status = 1
    sys.exit(status or 0)
