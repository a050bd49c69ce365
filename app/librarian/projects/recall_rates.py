"""What the labels say of the prompt hook, under its setting and under the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from bookwheel.app.agent import memory
from bookwheel.app.agent.rates import Rate
from bookwheel.app.librarian.projects.recall import POSITIONS, Case, cases_of, memory_at, typed_prompts
from bookwheel.index.memory import matcher
from bookwheel.index.memory.matcher import SETTINGS
from bookwheel.index.memory.store import MemoryFile, MemoryIndex
from bookwheel.index.memory.terms import keywords
from bookwheel.index.memory.vocabulary import is_everyday
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import recall_log
from bookwheel.shelves.project.location import Project
from bookwheel.shelves.project.recall_log import Decision
from bookwheel.shelves.text import counted, quoted


@dataclass(frozen=True)
class Miss:
    decision: str
    file: str
    keywords: list[str]
    """Telling words that the prompt and the file share. With none, no keyword matcher could have caught it."""


@dataclass(frozen=True)
class Report:
    decisions: int
    labelled: int
    precision: dict[str, Rate]
    wrong_silences: dict[str, Rate]
    misses: list[Miss]
    eager_decisions: Rate
    eager_activations: Rate
    misrouted: list[str]
    """Eager decisions that were not on a session's first prompt."""

    def lines(self) -> list[str]:
        lines = [f"{counted(self.decisions, 'prompt')} logged, {self.labelled} labelled"]
        lines += [f"Precision, {position} prompts: {rate}" for position, rate in self.precision.items()]
        lines += [f"Silences that needed a file, {position}: {rate}" for position, rate in self.wrong_silences.items()]
        lines += [
            f"Eager share of prompts: {self.eager_decisions}",
            f"Eager share of activations: {self.eager_activations}",
        ]
        lines.append(f"Eager but not a first prompt: {', '.join(self.misrouted) or 'none'}")
        for miss in self.misses:
            lines.append(
                f"Missed {miss.file} ({miss.decision}); shared keywords: {', '.join(miss.keywords[:6]) or 'none'}"
            )
        return lines


@dataclass(frozen=True)
class Replay:
    setting: str
    is_in_use: bool
    precision: dict[str, Rate]
    needs_named: Rate


def report(project: Project) -> Report:
    typed = typed_prompts(project)
    cases = cases_of(project, typed)
    labelled = [case for case in cases.values() if case.needs is not None]
    sessions: set[str] = set()
    misrouted = []
    for decision in typed:
        # By the order of the log and not by the hook's own count, which is the thing being checked.
        if decision.regime == "eager" and (decision.session in sessions or decision.position != 1):
            misrouted.append(decision.id)
        sessions.add(decision.session)
    return Report(
        decisions=len(typed),
        labelled=len(labelled),
        precision=_precision([(case, case.all_named) for case in labelled]),
        wrong_silences={
            position: Rate.of(
                bool(case.unseen_needs) for case in labelled if case.position == position and not case.named
            )
            for position in POSITIONS
        },
        misses=[
            _miss(project, decision, file)
            for decision in typed
            for file in cases[decision.id].unseen_needs
            if file not in cases[decision.id].all_named
        ],
        eager_decisions=Rate.of(decision.regime == "eager" for decision in typed),
        eager_activations=Rate.of(decision.regime == "eager" for decision in typed if decision.named),
        misrouted=misrouted,
    )


def replay(project: Project) -> list[Replay]:
    """What each setting would have said on the labelled prompts, with the memory as it was."""
    typed = typed_prompts(project)
    cases = cases_of(project, typed)
    said: dict[str, list[tuple[Case, list[str]]]] = {name: [] for name in SETTINGS}
    files, index = list[MemoryFile](), MemoryIndex()
    for decision in typed:
        if (case := cases[decision.id]).needs is None:
            continue
        if (then := memory_at(project, decision.at)) != files:
            index.close()
            files, index = then, MemoryIndex.of(then)
        for name, setting in SETTINGS.items():
            found = matcher.scores(index, case.prompt, setting)
            chosen = matcher.choose(found, case.prompt, setting, is_first=case.position == "first")
            said[name].append((case, [each.name for each in chosen if each.name not in case.known]))
    index.close()
    return [
        Replay(
            name,
            name == memory.setting_name(project),
            _precision(answers),
            Rate.of(file in named for case, named in answers for file in case.unseen_needs),
        )
        for name, answers in said.items()
    ]


def adopt(project: Project, setting: str) -> None:
    if setting not in SETTINGS:
        raise BookwheelError(f"There is no setting {quoted(setting)}.", f"Choose one of {', '.join(SETTINGS)}.")
    project.save(recall_log.SETTING, setting)


def _precision(answers: Sequence[tuple[Case, list[str]]]) -> dict[str, Rate]:
    return {
        position: Rate.of(
            file in (case.needs or ()) for case, named in answers if case.position == position for file in named
        )
        for position in POSITIONS
    }


def _miss(project: Project, decision: Decision, name: str) -> Miss:
    text = " ".join(" ".join(file) for file in memory_at(project, decision.at) if file.name == name)
    stems = {keyword.stem for keyword in keywords(text) if not is_everyday(keyword.stem)}
    shared = (each.typed for each in keywords(decision.prompt) if each.stem in stems)
    return Miss(decision.id, name, list(dict.fromkeys(shared)))
