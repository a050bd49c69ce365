"""`python -m tests.agent.mock_model CALLS LOG COMMAND...`, inside a network namespace that has only loopback.

Runs the command beside a mock of the Messages API. To a conversation that mentions "mills", the mock answers with
the scripted tool CALLS, one a turn; otherwise, and after them, with a word. Each request is appended to LOG.
"""

import json
import os
import subprocess
import sys

from tests.serving import Server


def events(block, delta, stop_reason):
    message = {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }
    steps = {
        "message_start": {"message": message},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 1}},
        "message_stop": {},
    }
    return "".join(
        f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in steps.items()
    ).encode()


def main(calls, log, *command):
    def answer(request):
        with open(log, "ab") as file:
            file.write(request.body + b"\n")
        messages = json.dumps(json.loads(request.body)["messages"])
        turn = messages.count('"type": "tool_result"')
        script = json.loads(calls) if "mills" in messages else []
        if turn < len(script):
            block = {
                "type": "tool_use",
                "id": f"toolu_{turn}",
                "name": f"mcp__bookwheel__{script[turn][0]}",
                "input": {},
            }
            body = events(block, {"type": "input_json_delta", "partial_json": json.dumps(script[turn][1])}, "tool_use")
        else:
            body = events(
                {"type": "text", "text": ""}, {"type": "text_delta", "text": "I consulted the library."}, "end_turn"
            )
        return 200, {"Content-Type": "text/event-stream"}, body

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with Server() as server:
        server.routes["/v1/messages"] = answer
        settings = {
            "ANTHROPIC_BASE_URL": server.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        return subprocess.run(command, env=os.environ | settings, stdin=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
