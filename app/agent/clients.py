"""What each agent client lets Bookwheel register, and where it keeps that."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from bookwheel.app.agent.memory_folder import claude_folder
from bookwheel.shelves.errors import BookwheelError

SERVER_NAME = "bookwheel"
TOOL_PREFIX = f"mcp__{SERVER_NAME}__"
ACQUIRE_NOTHING = ("scout", "search", "contents", "read", "quote", "recommend", "report_gap", "decline_offer", "view")
CODEX_WAIT = "mcp_optional_startup_grace_ms"

_TEXTS = Path(__file__).with_name("texts")
_CLAUDE_EVENTS = {"session": "SessionStart", "prompt": "UserPromptSubmit"}
# The lowest priority, so that any rule of the user's outranks it.
_GEMINI_POLICY = f"""\
[[rule]]
mcpName = "{SERVER_NAME}"
toolName = {json.dumps(ACQUIRE_NOTHING)}
decision = "allow"
priority = 0
"""


@dataclass(frozen=True)
class Client:
    name: str
    hooks_file: Path
    events: dict[str, str]
    """The client's name for each of Bookwheel's hooks."""
    servers_file: Path
    servers_key: str = "mcpServers"
    timeout: int = 10
    """In the client's own unit."""
    groups_hooks: bool = True
    """Whether an event holds groups of handlers, and not handlers."""
    takes_hook_arguments: bool = False
    """Whether a handler may have `args`, and so run without a shell."""
    has_allow_rules: bool = False
    """Whether they are a list in the hooks' file."""
    allows_comments: bool = False
    """Whether it reads JSON with comments."""
    server_arguments: tuple[str, ...] = ()
    defaults: dict[str, object] = field(default_factory=dict)
    """Values for the top of the servers' file, where the user has none."""
    texts: dict[Path, str] = field(default_factory=dict)
    """Whole files to install."""
    trust_step: str = ""
    """What only the user may do before the client runs what was registered."""


def client(name: str) -> Client:
    if name not in NAMES:
        raise BookwheelError(f"Bookwheel knows no client {name!r}.", f"Choose one of {', '.join(NAMES)}.")
    return _CLIENTS[name]()


def _claude_code() -> Client:
    folder = Path(claude_folder())
    sources = {f"agents/bookwheel-{role}.md": f"{role}.md" for role in ("librarian", "reader")}
    sources["skills/bookwheel/SKILL.md"] = "skill.md"
    return Client(
        "claude-code",
        folder / "settings.json",
        _CLAUDE_EVENTS,
        (folder if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json",
        takes_hook_arguments=True,
        has_allow_rules=True,
        texts={folder / path: (_TEXTS / source).read_text(encoding="utf-8") for path, source in sources.items()},
    )


def _codex() -> Client:
    """Left alone it waits a second for a server, then starts the turn without its tools.

    `required` would make it wait too, but then Codex would refuse to start once Bookwheel was moved or removed.
    """
    folder = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    return Client(
        "codex",
        folder / "hooks.json",
        _CLAUDE_EVENTS,
        folder / "config.toml",
        "mcp_servers",
        defaults={CODEX_WAIT: 5000},
        trust_step="Codex skips the hooks until you trust them: start `codex`, type /hooks, and trust both.",
    )


def _gemini() -> Client:
    folder = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    return Client(
        "gemini",
        folder / "settings.json",
        {"session": "SessionStart", "prompt": "BeforeAgent"},
        folder / "settings.json",
        timeout=10_000,
        allows_comments=True,
        texts={folder / "policies/bookwheel.toml": _GEMINI_POLICY},
        trust_step="Gemini starts the server only in a folder that you trust: type /permissions there.",
    )


def _cursor() -> Client:
    """It may start the server in the home folder, so the server is told the project."""
    folder = Path.home() / ".cursor"
    return Client(
        "cursor",
        folder / "hooks.json",
        {"session": "sessionStart"},
        folder / "mcp.json",
        groups_hooks=False,
        server_arguments=("${workspaceFolder}",),
    )


_CLIENTS = {"claude-code": _claude_code, "codex": _codex, "gemini": _gemini, "cursor": _cursor}
NAMES = tuple(_CLIENTS)
