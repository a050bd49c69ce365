"""Someone with a scratch home, project and library, and none of the real user's environment."""

import itertools
import json
import os
import subprocess
from contextlib import contextmanager

from bookwheel.app.agent.commands import hook_words
from bookwheel.app.librarian.library import Library
from bookwheel.shelves.home import Home
from tests.doing import BOOKWHEEL

_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


class User:
    def __init__(self, folder):
        self.folder, self.home = folder / "project", Home(folder / "library")
        (self.folder / ".git").mkdir(parents=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "BOOKWHEEL_HOME": str(self.home.root)}
        self.env |= {"LANG": "C.UTF-8", "QT_QPA_PLATFORM": "offscreen", "TERM": "xterm-256color"}
        self._sessions = itertools.count()

    def execute(self, *command, check=True, **options):
        return subprocess.run(
            list(map(str, command)), cwd=self.folder, env=self.env, capture_output=True, check=check, **options
        )

    def start(self, *command, **options):
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, env=self.env, **options)

    def do(self, *arguments, check=True):
        return self.execute(BOOKWHEEL, *arguments, check=check)

    def ask(self, *arguments):
        return json.loads(self.do(*arguments, "--json").stdout)

    def hook(self, event, prompt=""):
        """Each call is a new session's."""
        message = {"session_id": str(next(self._sessions)), "cwd": str(self.folder), "prompt": prompt}
        reply = self.execute(*hook_words(event, self.home.root, "codex"), input=json.dumps(message).encode()).stdout
        assert b"systemMessage" not in reply, reply

    def library(self):
        return Library(self.home)

    @contextmanager
    def server(self):
        """Yields `call(tool, **arguments)`, and the process id."""
        with self.start(BOOKWHEEL, "mcp", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

            def send(**message):
                print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())["result"] if "id" in message else None

            def call(tool, **arguments):
                result = send(id=1, method="tools/call", params={"name": tool, "arguments": arguments})
                assert not result.get("isError"), result

            send(id=0, method="initialize", params=_HELLO)
            send(method="notifications/initialized")
            yield call, process.pid
