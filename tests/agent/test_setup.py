import json
from pathlib import Path

import pytest

from bookwheel.app import librarian
from bookwheel.app.agent import clients, wiring
from bookwheel.shelves.errors import BookwheelError

MINE = {
    "model": "x",
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]},
    "permissions": {"allow": ["Read"]},
}


def files():
    return {path: path.read_text() for path in Path.home().rglob("*") if path.is_file()}


def broken(library, project):
    return [each.detail for each in librarian.doctor.examine(library, project) if each.health == "broken"]


@pytest.mark.parametrize("name", clients.NAMES)
def test_setup_works_for_doctor_runs_twice_and_undoes_to_what_was_there(library, project, name):
    client = clients.client(name)
    client.hooks_file.parent.mkdir()
    client.hooks_file.write_text(json.dumps(MINE | {"version": 1}, indent=2) + "\n")
    if name == "codex":
        client.servers_file.write_text('# mine\nmodel = "x"\n')
    before = files()
    assert wiring.set_up(name, library.home.root, dry_run=True) and files() == before
    assert any("bookwheel.app.hooks" in change.diff for change in wiring.set_up(name, library.home.root))
    assert wiring.set_up(name, library.home.root) == []
    librarian.projects.turn_on(library, project)
    findings = librarian.doctor.examine(library, project)
    assert (findings[-1].health, findings[-1].detail) == ("ok", f"{name}: the hooks run, and the server offers 9 tools")
    assert librarian.projects.funnel(library, [project])["sessions"] == 0
    wiring.set_up(name, library.home.root, undo=True)
    assert {path: text.strip() for path, text in files().items()} == {
        path: text.strip() for path, text in before.items()
    }


def test_accepting_an_offer_is_not_among_the_allowed_tools(library):
    wiring.set_up("claude-code", library.home.root)
    allowed = json.loads(clients.client("claude-code").hooks_file.read_text())["permissions"]["allow"]
    assert "mcp__bookwheel__scout" in allowed and not any("accept" in rule for rule in allowed)


@pytest.mark.parametrize("content", ['{"a": 1,}', "[]", '{"mcpServers": []}'])
def test_a_file_that_cannot_be_understood_stops_every_change(library, content):
    (path := Path.home() / ".claude.json").write_text(content)
    with pytest.raises(BookwheelError, match="nothing was changed"):
        wiring.set_up("claude-code", library.home.root)
    assert files() == {path: content}


@pytest.mark.parametrize(
    ("file", "cause"), [(".claude/settings.json", "hook failed"), (".claude.json", "server did not answer")]
)
def test_doctor_finds_a_harness_that_is_not_plugged_in(library, project, file, cause):
    librarian.projects.turn_on(library, project)
    assert broken(library, project) == ["No agent is connected."]
    wiring.set_up("claude-code", library.home.root)
    (path := Path.home() / file).write_text(path.read_text().replace("bin/python", "bin/gone"))
    [detail] = broken(library, project)
    assert cause in detail
    wiring.set_up("claude-code", library.home.root)
    assert broken(library, project) == []
