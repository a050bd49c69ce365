"""`python -I -m bookwheel.app.hooks EVENT HOME CLIENT`, with the client's message on standard input.

It always exits 0, since another status can block the person's prompt. A failure is logged and shown to them.
"""

import json
import os
import sys

from bookwheel.app.agent import memory_folder
from bookwheel.shelves.project import last_runs
from bookwheel.shelves.project.consent import consent_of
from bookwheel.shelves.project.location import from_client, locate
from bookwheel.shelves.text import decode


def answer(event: str, home: str, client: str, message: dict[str, object]) -> dict[str, object]:
    roots = message.get("workspace_roots")
    folder = message.get("cwd") or (roots[0] if isinstance(roots, list) and roots else os.getcwd())
    project = locate(home, from_client(str(folder)))
    if (consent := consent_of(project)) is None:
        return {}
    if not message.get("bookwheel_probe"):
        last_runs.record(project, client, event)
    consent = consent._replace(memory=memory_folder.of(project, consent, os.environ.get("CLAUDE_PROJECT_DIR")))
    if event == "session":
        from bookwheel.app.hooks.session import greet

        context, warning = greet(project, consent, message, has_subagents=client == "claude-code")
    else:
        from bookwheel.app.hooks.prompt import recall

        context, warning = recall(project, consent, message), ""
    if client == "cursor":
        return {"additional_context": context}
    output = {"hookEventName": message.get("hook_event_name"), "additionalContext": context}
    return ({"hookSpecificOutput": output} if context else {}) | ({"systemMessage": warning} if warning else {})


def main(arguments: list[str]) -> None:
    try:
        event, home, client = arguments
        reply = answer(event, home, client, json.loads(decode(sys.stdin.buffer.read())))
    except Exception as error:
        from bookwheel.shelves import log

        problem = log.write(arguments[1], f"the {arguments[0]} hook", error) if len(arguments) > 1 else error
        reply = {"systemMessage": f"Bookwheel's hook failed. {' '.join(str(problem).split())[:400]}"}
    if reply:
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    finally:
        # Every file is closed by now, and taking the interpreter apart would add a tenth to the person's wait.
        os._exit(0)
