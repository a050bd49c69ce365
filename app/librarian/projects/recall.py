"""Labelling the prompt hook's own log, silences included: a sample of what it said can show no miss."""

import json
import math
import os
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from bookwheel.app.agent import memory
from bookwheel.index.memory.store import MemoryFile
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.files import replace_text
from bookwheel.shelves.project import recall_log
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.project.recall_log import Decision
from bookwheel.shelves.text import decode, quoted

POSITIONS = ("first", "later")


@dataclass(frozen=True)
class Case:
    decision: str
    position: str
    prompt: str
    named: str | None
    candidates: list[tuple[str, float, list[str]]]
    known: list[str]
    needs: list[str] | None
    """The files that the prompt needed, or None until it is labelled."""
    also_named: str | None = None

    @property
    def all_named(self) -> list[str]:
        return [name for name in (self.named, self.also_named) if name]

    @property
    def unseen_needs(self) -> list[str]:
        """The hook is right to be silent about a file that the session already has."""
        return [name for name in self.needs or () if name not in self.known]


def sample(project: Project, size: int = 40) -> list[Case]:
    """Equally from activations and silences, on first prompts and later. Ids are random, so their order is a draw."""
    strata: dict[tuple[str, bool], list[Case]] = defaultdict(list)
    for case in sorted(cases_of(project, typed_prompts(project)).values(), key=lambda case: case.decision):
        if case.needs is None:
            strata[case.position, case.named is None].append(case)
    return [case for row in zip_longest(*(strata[key] for key in sorted(strata))) for case in row if case][:size]


def memory_at(project: Project, moment: float) -> list[MemoryFile]:
    with memory.opened(project) as index:
        return index.as_it_was(moment)


def memory_then(project: Project, decision: str) -> list[MemoryFile]:
    return memory_at(project, _decisions(project, [decision])[0].at)


def label(project: Project, labels: dict[str, list[str]]) -> None:
    """For each decision, the files that it needed. Nothing is stored unless all are sound."""
    for decision in _decisions(project, list(labels)):
        names = {file.name for file in memory_at(project, decision.at)}
        if strange := [name for name in labels[decision.id] if name not in names]:
            raise BookwheelError(f"The memory had no file {quoted(strange[0])} then.", "Name files as the sample does.")
    for decision_id, needs in labels.items():
        recall_log.label(project, decision_id, needs)


def export(project: Project, path: Path, size: int) -> int:
    """The sample with the memory as it was, for a model to fill in each `needs`. It hides what the hook decided."""
    cases, memories = [], list[list[MemoryFile]]()
    for decision in _decisions(project, [case.decision for case in sample(project, size)]):
        if (files := memory_at(project, decision.at)) not in memories:
            memories.append(files)
        shown = {"decision": decision.id, "prompt": decision.prompt, "already_seen": decision.known}
        cases.append(shown | {"memory": memories.index(files), "needs": None})
    task = (
        "Set each case's needs to the names of the files of its memory that the prompt needs and has not seen, or []."
    )
    exported = {"task": task, "cases": cases, "memories": [[file._asdict() for file in files] for files in memories]}
    replace_text(path, json.dumps(exported, indent=1) + "\n")
    return len(cases)


def import_labels(project: Project, path: Path) -> int:
    try:
        cases = json.loads(decode(path.read_bytes()))["cases"]
        needs = {str(case["decision"]): case["needs"] for case in cases if case["needs"] is not None}
        labels = {
            key: [posixpath.normpath(name) for name in ([value] if isinstance(value, str) else value)]
            for key, value in needs.items()
        }
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise BookwheelError(
            f"{path.name} is not a labelled export ({type(error).__name__}: {error}).",
            "Keep the form that `recall export` wrote.",
        ) from None
    if not labels:
        raise BookwheelError(
            f"No case in {path.name} is judged.", "Set each case's `needs` to a list of file names, or to []."
        )
    label(project, labels)
    return len(labels)


def clear(project: Project) -> None:
    """The logged prompts, their labels, and the earlier versions of memory files that were kept for them."""
    recall_log.clear(project)
    if os.path.exists(project.path(recall_log.CACHE)):
        with memory.opened(project) as index:
            index.forget_before(math.inf)


def typed_prompts(project: Project) -> list[Decision]:
    return [decision for decision in recall_log.decisions(project) if decision.regime != "skipped"]


def cases_of(project: Project, typed: Sequence[Decision]) -> dict[str, Case]:
    labels = recall_log.labels(project)
    return {
        each.id: Case(
            each.id,
            POSITIONS[each.position > 1],
            each.prompt,
            each.named,
            each.scores,
            each.known,
            labels.get(each.id),
            each.also_named,
        )
        for each in typed
    }


def _decisions(project: Project, ids: Sequence[str]) -> list[Decision]:
    logged = {decision.id: decision for decision in typed_prompts(project)}
    if strange := [each for each in ids if each not in logged]:
        raise BookwheelError(
            f"The log has no decision {quoted(strange[0], 20)}.", "`bookwheel recall sample` shows ids."
        )
    return [logged[each] for each in ids]
