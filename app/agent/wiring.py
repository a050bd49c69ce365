"""Registering Bookwheel with a client, and taking it out again, among the user's other settings."""

import difflib
import json
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from bookwheel.app.agent import clients
from bookwheel.app.agent.clients import ACQUIRE_NOTHING, HOOK_MODULE, SERVER_NAME, TOOL_PREFIX, Client
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text

_OURS = "<!-- Installed by `bookwheel setup`, which replaces it. -->"
_RULES = [TOOL_PREFIX + tool for tool in ACQUIRE_NOTHING]

Settings = MutableMapping[str, Any]


@dataclass(frozen=True)
class Change:
    path: str
    action: str
    diff: str


@dataclass(frozen=True)
class Registration:
    hooks: dict[str, str]
    """Each registered hook's command, by the client's name for the event."""
    server: dict[str, Any] | None
    are_hooks_disabled: bool


def set_up(name: str, home: Path, *, undo: bool = False, dry_run: bool = False) -> list[Change]:
    """Every file is read and understood before any is written."""
    edits = [(path, old, new) for path, old, new in _edits(clients.client(name), home, undo=undo) if old != new]
    for path, _, new in () if dry_run else edits:
        if new or path.is_symlink():
            replace_text(path, new or ("" if path.suffix == ".toml" else "{}\n"))
        else:
            path.unlink()
    return [_change(*edit) for edit in edits]


def registration(client: Client) -> Registration:
    hooks = _part(settings := _load(client.hooks_file), "hooks", dict, client.hooks_file)
    commands = {
        event: handler["command"]
        for event in client.events.values()
        for entry in _part(hooks, event, list, client.hooks_file)
        for handler in _handlers(entry)
        if _is_ours(handler)
    }
    servers = _part(_load(client.servers_file), client.servers_key, dict, client.servers_file)
    return Registration(commands, servers.get(SERVER_NAME), bool(settings.get("disableAllHooks")))


def _edits(client: Client, home: Path, *, undo: bool) -> Iterator[tuple[Path, str, str]]:
    documents = {path: _load(path) for path in (client.hooks_file, client.servers_file)}
    before = {path: _dump(path, document) for path, document in documents.items()}
    _edit_hooks(client, documents[client.hooks_file], home, undo=undo)
    if client.has_allow_rules:
        _edit_rules(documents[client.hooks_file], client.hooks_file, undo=undo)
    settings = documents[client.servers_file]
    servers = _part(settings, client.servers_key, dict, client.servers_file)
    if undo:
        servers.pop(SERVER_NAME, None)
    elif servers.get(SERVER_NAME) != (entry := clients.server_entry(home)):
        servers[SERVER_NAME] = entry
    _put(settings, client.servers_key, servers)
    yield from ((path, before[path], _dump(path, document)) for path, document in documents.items())
    for path, source in client.texts.items():
        old = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
        if not old or _OURS in old:
            yield path, old, "" if undo else f"{source.read_text(encoding='utf-8')}\n{_OURS}\n"
        elif not undo:
            raise BookwheelError(f"{path} exists and is not Bookwheel's.", "Rename it, and run setup again.")


def _edit_hooks(client: Client, settings: Settings, home: Path, *, undo: bool) -> None:
    hooks = _part(settings, "hooks", dict, client.hooks_file)
    for hook, event in client.events.items():
        handler = {
            "type": "command",
            "command": clients.hook_command(hook, home, client.name),
            "timeout": client.timeout,
        }
        wanted = {"hooks": [handler]} if client.groups_hooks else handler
        entries = _part(hooks, event, list, client.hooks_file)
        if undo or wanted not in entries:
            _put(hooks, event, [*_without_ours(entries), *([] if undo else [wanted])])
    _put(settings, "hooks", hooks)
    if not client.groups_hooks and hooks:
        settings.setdefault("version", 1)
    elif settings == {"version": 1}:
        settings.clear()


def _edit_rules(settings: Settings, path: Path, *, undo: bool) -> None:
    permissions = _part(settings, "permissions", dict, path)
    rules = _part(permissions, "allow", list, path)
    _put(
        permissions,
        "allow",
        [r for r in rules if r not in _RULES] if undo else rules + [r for r in _RULES if r not in rules],
    )
    _put(settings, "permissions", permissions)


def _without_ours(entries: list[Any]) -> Iterator[Any]:
    for entry in entries:
        others = [handler for handler in _handlers(entry) if not _is_ours(handler)]
        if len(others) == len(_handlers(entry)):
            yield entry
        elif others:
            yield entry | {"hooks": others}


def _handlers(entry: Any) -> list[Any]:
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def _is_ours(handler: Any) -> bool:
    return isinstance(handler, dict) and f" -m {HOOK_MODULE} " in str(handler.get("command"))


def _part(settings: Settings, key: str, kind: type, path: Path) -> Any:
    if not isinstance(value := settings.get(key, kind()), kind):
        raise BookwheelError(
            f'"{key}" in {path} is not {"a list" if kind is list else "an object"}.', "Mend it; nothing was changed."
        )
    return value


def _put(settings: Settings, key: str, value: object) -> None:
    if not value:
        settings.pop(key, None)
    elif settings.get(key) != value:
        settings[key] = value


def _load(path: Path) -> Settings:
    data = path.read_bytes() if path.exists() else b""
    try:
        settings = (
            tomlkit.parse(data.decode("utf-8-sig"))
            if path.suffix == ".toml"
            else json.loads(data if data.strip() else "{}")
        )
        if not isinstance(settings, dict):
            raise ValueError("it is not an object")
    except (ValueError, RecursionError) as error:
        raise BookwheelError(
            f"{path} cannot be parsed: {error}.", "Mend it, and run this again; nothing was changed."
        ) from None
    return settings


def _dump(path: Path, settings: Settings) -> str:
    if path.suffix == ".toml":
        return text if (text := tomlkit.dumps(settings)).strip() else ""
    text = json.dumps(settings, indent=2, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode() + "\n" if settings else ""


def _change(path: Path, old: str, new: str) -> Change:
    """Only Bookwheel's own lines are shown, since a neighbouring one may hold a key."""
    before, after = ([line.rstrip(",") for line in text.splitlines()] for text in (old, new))
    lines = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
    diff = "" if path.suffix == ".md" else "\n".join(line for line in lines if not line.startswith("@@"))
    return Change(str(path), "changed" if old and new else "written" if new else "removed", diff)
