"""Printing: JSON for programs, tables for a terminal, and plain tab-separated rows for a pipe."""

import dataclasses
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line, printable

Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]


def show(as_json: bool, value: object, text: str | Iterable[str]) -> None:
    if as_json:
        print(json.dumps(_plain(value), ensure_ascii=sys.stdout.encoding.lower() != "utf-8"))
    else:
        print(printable(text if isinstance(text, str) else "\n".join(text)))


def table(as_json: bool, value: object, headers: str, rows: Iterable[Sequence[object]], empty: str) -> None:
    """`headers` are separated by commas. The first column is an id, and is never cut."""
    if as_json:
        return show(True, value, "")
    cells = [[one_line("" if cell is None else str(cell), 600) for cell in row] for row in rows]
    if not cells:
        return warn(empty)
    if not sys.stdout.isatty():
        return print("\n".join(map("\t".join, cells)))
    from rich.console import Console
    from rich.table import Column, Table

    first, *others = headers.split(",")
    columns = [Column(first, no_wrap=True, style="cyan"), *(Column(header, overflow="fold") for header in others)]
    grid = Table(*columns, box=None, pad_edge=False)
    for row in cells:
        grid.add_row(*row)
    return Console(markup=False, emoji=False, highlight=False).print(grid)


def warn(*messages: str) -> None:
    for message in messages:
        print(printable(message), file=sys.stderr)


def refuse(error: BookwheelError, *, as_json: bool) -> None:
    if as_json:
        show(True, {"error": error.cause, "next": error.next_step}, "")
    warn(str(error))


def emphasised(text: str, marks: Iterable[tuple[int, int]]) -> str:
    """Bold in a terminal. Print the result directly, as `show` would take its escapes out."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return printable(text)
    for start, end in sorted(marks, reverse=True):
        text = text[:start] + typer.style(text[start:end], fg="yellow", bold=True) + text[end:]
    return text


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    doing = TextColumn("{task.description}", markup=False, table_column=Column(ratio=1, no_wrap=True))
    columns = (BarColumn(24), TaskProgressColumn(), TimeElapsedColumn(), doing)
    with Progress(*columns, console=Console(stderr=True), transient=True, expand=True, refresh_per_second=4) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda share, step: bar.update(task, completed=share, description=one_line(step))


def _plain(value: Any) -> object:
    if dataclasses.is_dataclass(value):
        shown = (field.name for field in dataclasses.fields(value) if not field.metadata.get("hidden"))
        return {name: _plain(getattr(value, name)) for name in shown}
    if isinstance(value, dict) or hasattr(value, "_asdict"):
        return {key: _plain(each) for key, each in (value if isinstance(value, dict) else value._asdict()).items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value
