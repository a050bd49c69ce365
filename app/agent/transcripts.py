"""What an agent did, from a Claude Code transcript. Only tool calls count, never what the agent said of them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bookwheel.app.agent.clients import TOOL_PREFIX
from bookwheel.app.agent.directive import MARKER
from bookwheel.shelves.errors import BookwheelError

_LIBRARIAN = "bookwheel-librarian"


@dataclass(frozen=True)
class Activity:
    hook_arrived: bool
    calls: list[str]
    """Bookwheel's tools, and its librarian, in the order of their calls."""
    topics: list[str]


def read_file(path: Path) -> Activity:
    """A saved session, with its subagents' files, or the output of `--output-format stream-json`."""
    files = [path, *sorted(path.with_suffix("").glob("subagents/*.jsonl"))]
    return read(line for file in files for line in _lines(file))


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from file


def read(lines: Iterable[str]) -> Activity:
    hook_arrived, is_transcript = False, False
    calls: dict[str, tuple[str, object]] = {}
    for line in lines:
        try:
            event = json.loads(line)
            is_transcript |= event["type"] in ("user", "assistant", "system")
        except (ValueError, KeyError, TypeError, RecursionError):
            continue
        hook_arrived |= event["type"] in ("system", "attachment") and MARKER in line
        for block in _tool_calls(event):
            name, given = str(block.get("name")), block["input"]
            if name.startswith(TOOL_PREFIX):
                calls[str(block.get("id"))] = (name.removeprefix(TOOL_PREFIX), given.get("topic"))
            elif given.get("subagent_type") == _LIBRARIAN:
                calls[str(block.get("id"))] = ("librarian", None)
    if not is_transcript:
        raise BookwheelError("That is not a Claude Code transcript.", "Give a .jsonl file from ~/.claude/projects.")
    topics = dict.fromkeys(topic for _, topic in calls.values() if isinstance(topic, str))
    return Activity(hook_arrived, [name for name, _ in calls.values()], list(topics))


def _tool_calls(event: dict[str, Any]) -> list[dict[str, Any]]:
    message = event.get("message")
    content = message.get("content") if event["type"] == "assistant" and isinstance(message, dict) else None
    blocks = (block for block in content if isinstance(block, dict)) if isinstance(content, list) else ()
    return [block for block in blocks if block.get("type") == "tool_use" and isinstance(block.get("input"), dict)]
