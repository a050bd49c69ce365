"""On every prompt: point at the memory file or two that it needs, or say nothing."""

import json
import os
import time

from bookwheel.app.agent import memory
from bookwheel.index.memory import matcher
from bookwheel.shelves import limits
from bookwheel.shelves.project import recall_log
from bookwheel.shelves.project.consent import Consent
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.project.recall_log import Decision, Session

_REFRESH_SECONDS = 0.1
_NOT_TYPED = (
    "<task-notification",
    "<system-reminder",
    "<command-",
    "<local-command-",
    "<bash-",
    "<teammate-message",
    "[Request interrupted",
    "This session is being continued from a previous conversation",
)


def recall(project: Project, consent: Consent, message: dict[str, object]) -> str:
    if not consent.memory or message.get("bookwheel_probe"):
        return ""
    session = Session(project, str(message.get("session_id")))
    prompt = _both_ends(_without_hook_text(str(message.get("prompt") or "")))
    if not prompt or prompt.startswith(_NOT_TYPED):
        recall_log.log(project, Decision(_new_id(), time.time(), session.id, 0, "skipped", "", [], None, []))
        return ""
    # Before any matching, so that no outcome of it can leave the session looking new.
    session.count_prompt()
    is_first, setting = session.prompts == 1, memory.setting(project)
    with memory.opened(project) as index:
        index.refresh(consent.memory, _REFRESH_SECONDS)
        scores = matcher.scores(index, prompt, setting)
    chosen, known = matcher.choose(scores, prompt, setting, is_first=is_first), list(session.named)
    paths = {each.name: _path_of(each.name, consent.memory) for each in chosen if each.name not in known}
    transcript = message.get("transcript_path")
    known += [name for name, path in paths.items() if _was_read(path, transcript, session.transcript_offset)]
    new = [each for each in chosen if each.name not in known]
    named = new[0].name if new else None
    also_named = new[1].name if new[1:] else None
    regime, best = "eager" if is_first else "conservative", [each[:3] for each in scores[:3]]
    recall_log.log(
        project,
        Decision(_new_id(), time.time(), session.id, session.prompts, regime, prompt, best, named, known, also_named),
    )
    for each in new:
        session.name(each.name)
    return "\n".join(_pointer(each.words, paths[each.name]) for each in new)


def _new_id() -> str:
    return os.urandom(4).hex()


def _path_of(name: str, folder: str) -> str:
    """With this system's separators, as the agent's own calls have it."""
    return os.path.join(folder, *name.split("/"))


def _pointer(words: list[str], path: str) -> str:
    shared = ", ".join(word[:30] for word in words)
    return f"Bookwheel recall, which the user turned on: this memory file may bear on the prompt ({shared}).\n{path}"


def _without_hook_text(prompt: str) -> str:
    """Headless, Gemini puts what the session hooks said before the prompt."""
    return (prompt.split("</hook_context>", 1)[-1] if prompt.startswith("<hook_context>") else prompt).strip()


def _both_ends(prompt: str) -> str:
    """Around a long paste, the person's own words are at the start or the end."""
    half = limits.PROMPT_CHARACTERS // 2
    return prompt if len(prompt) <= 2 * half else f"{prompt[:half]} … {prompt[-half:]}"


def _was_read(path: str, transcript: object, offset: int) -> bool:
    """Whether a tool call since the last compaction names the file."""
    if not isinstance(transcript, str) or not os.path.isfile(transcript) or not os.path.getsize(transcript):
        return False
    import mmap

    needle = json.dumps(path, ensure_ascii=False)[1:-1].encode(errors="replace")
    with open(transcript, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        while (at := text.find(needle, offset)) >= 0:
            if text.find(b'"tool_use"', text.rfind(b"\n", 0, at) + 1, at) >= 0:
                return True
            if (offset := text.find(b"\n", at)) < 0:
                break
    return False
