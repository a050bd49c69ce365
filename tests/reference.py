"""Writes docs/reference.md from the real help and the real tool definitions."""

import asyncio
from pathlib import Path

import typer

from bookwheel.app.cli import program
from bookwheel.app.mcp import server

PATH = Path(__file__).parent.parent / "docs/reference.md"


def commands(command, path):
    if hasattr(command, "commands"):
        for name, inner in command.commands.items():
            yield from commands(inner, [*path, name])
        return
    arguments = [(each.metavar or each.name).upper() for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option" and each.opts != ["--json"]]
    described = [f"`{each.opts[0]}`" + (f": {each.help}" if each.help else "") for each in options]
    summary = " ".join(command.help.split("\n\n")[0].split())
    yield f"| `{' '.join(path + arguments)}` | {summary} | {'<br>'.join(described)} |"


def tools():
    for tool in asyncio.run(server.build(None).list_tools()):
        required = tool.input_schema.get("required", ())
        arguments = ", ".join(name + "?" * (name not in required) for name in tool.input_schema["properties"])
        yield f"| `{tool.name}({arguments})` | {tool.description} |"


def text():
    root = typer.main.get_command(program.build(program.Faces(None, None)))
    lines = [
        "# Commands and tools",
        "",
        "`make reference` writes this page from the real help. Every command that prints takes `--json`, which",
        'prints only JSON; a refusal is then `{"error": ..., "next": ...}`. The exit status is 0 for success, 1 for a',
        "failure, 2 for a usage error and 130 after Ctrl-C. `bookwheel --install-completion` sets up your shell.",
        "",
        "## Commands",
        "",
        "| `bookwheel` | What it does | Options |",
        "|---|---|---|",
        *commands(root, []),
        "",
        "## MCP tools",
        "",
        "| Tool | What it does |",
        "|---|---|",
        *tools(),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PATH.write_text(text(), encoding="utf-8")
