"""Settings of a client's own under which a sound registration reaches no model."""

import json
import time
from pathlib import Path

import pytest

from bookwheel.app.agent import clients, wiring
from bookwheel.app.agent.obstacles import claude_code, codex, gemini
from bookwheel.app.agent.settings.file import Settings
from bookwheel.app.librarian.projects import auto_mode
from bookwheel.app.librarian.upkeep.checks import of_project
from tests.doing import hook, run

FINDERS = {"claude-code": claude_code.find, "codex": codex.find, "gemini": gemini.find}


def put(path, keys, value):
    settings = Settings(Path(path).expanduser())
    settings.put(keys, value)
    settings.save()


def obstacles(name, project):
    client = clients.client(name)
    return list(FINDERS[name](client, wiring.registration(client), project))


def findings(library, project):
    return [(health, detail) for health, detail, _ in of_project.check_clients(library, project)]


@pytest.mark.parametrize(
    ("name", "file", "keys", "value", "cause"),
    [
        ("claude-code", "~/.claude/settings.json", ["disableAllHooks"], True, "All hooks are turned off."),
        ("claude-code", ".claude/settings.local.json", ["disableAllHooks"], True, "All hooks are turned off."),
        ("claude-code", ".claude/settings.json", ["permissions", "deny"], ["mcp__bookwheel"], "denies all"),
        (
            "claude-code",
            "~/.claude.json",
            ["projects", "ROOT", "disabledMcpServers"],
            ["bookwheel"],
            "server is turned",
        ),
        ("codex", "~/.codex/config.toml", ["features", "hooks"], False, "All hooks are turned off."),
        ("codex", ".codex/config.toml", ["features", "hooks"], False, "All hooks are turned off."),
        ("codex", "~/.codex/config.toml", ["mcp_servers", "bookwheel", "enabled"], False, "server is turned off"),
        ("gemini", "~/.gemini/settings.json", ["hooksConfig", "enabled"], False, "All hooks are turned off."),
        ("gemini", ".gemini/settings.json", ["mcp", "allowed"], ["git"], "shut out"),
        ("gemini", "~/.gemini/settings.json", ["mcp", "excluded"], ["bookwheel"], "shut out"),
        ("gemini", "~/.gemini/mcp-server-enablement.json", ["bookwheel", "enabled"], False, "server is turned off"),
        ("gemini", "~/.gemini/trustedFolders.json", ["ROOT"], "DO_NOT_TRUST", "is not trusted"),
    ],
)
def test_a_setting_that_silences_bookwheel_is_found(library, project, name, file, keys, value, cause):
    wiring.set_up(name, library.home.root)
    put("~/.gemini/trustedFolders.json", [project.root], "TRUST_FOLDER")
    put("~/.codex/config.toml", ["projects", project.root, "trust_level"], "trusted")
    before = obstacles(name, project)
    put(file, [key.replace("ROOT", project.root) for key in keys], value)
    [found] = set(obstacles(name, project)) - set(before)
    assert cause in found.cause and found.is_silent and (name == "codex" or not before)


def test_one_gemini_hook_can_be_turned_off_by_its_command(library, project, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    wiring.set_up("gemini", library.home.root)
    command = wiring.registration(clients.client("gemini")).hooks["BeforeAgent"].handler["command"]
    put("~/.gemini/settings.json", ["hooksConfig", "disabled"], [command])
    assert [each.cause for each in obstacles("gemini", project)] == ["The BeforeAgent hook is turned off."]


def test_a_folder_that_gemini_will_ask_about_is_not_ok_until_a_rule_covers_it(library, project, tmp_path):
    wiring.set_up("gemini", library.home.root)
    assert findings(library, project) == [("note", f"gemini: {project.root} is not trusted.")]
    rules = {str(tmp_path.parent): "DO_NOT_TRUST", str(tmp_path / "sibling"): "TRUST_PARENT"}
    Path("~/.gemini/trustedFolders.json").expanduser().write_text(f"// mine\n{json.dumps(rules)}")
    assert obstacles("gemini", project) == []


def test_codex_is_broken_until_the_user_trusts_the_hooks_which_setup_says_and_does_not_do(library, project):
    assert "type /hooks" in run("setup", "codex").stdout
    untrusted = "codex: Not trusted as now registered: SessionStart, UserPromptSubmit."
    assert findings(library, project) == [("broken", untrusted)]
    assert "trust" not in clients.client("codex").servers_file.read_text()


def test_a_cursor_server_that_is_not_told_the_project_is_broken(library, project):
    wiring.set_up("cursor", library.home.root)
    put("~/.cursor/mcp.json", ["mcpServers", "bookwheel", "args"], ["-I", "-m", "bookwheel.app.mcp"])
    assert findings(library, project) == [("broken", "cursor: The server is not told which project is open.")]


def test_only_a_run_by_that_client_in_this_project_counts_as_its_last(library, project, tmp_path):
    wiring.set_up("claude-code", library.home.root)
    (other := tmp_path / "other").mkdir()
    for each in (project, library.project(str(other))):
        auto_mode.turn_on(library, each)
    hook(library, "session")
    hook(library, "prompt", client="codex", prompt="hello")
    hook(library, "prompt", cwd=str(other), prompt="hello")
    findings(library, project)
    health, detail = findings(library, project)[-1]
    assert health == "note" and time.strftime("session hook %Y-") in detail
    assert detail.endswith("prompt hook never, server never.")


def test_turning_auto_mode_on_says_when_no_agent_would_hear_it(library):
    assert "No agent is connected" in run("auto", "on").stderr
    wiring.set_up("cursor", library.home.root)
    assert run("auto", "on").stderr == ""
