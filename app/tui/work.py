"""Running a use case on one of Textual's thread workers, and saying how it ended."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.dom import DOMNode
from textual.worker import get_current_worker

from bookwheel.app.tui.messages import Changed, Remark, say
from bookwheel.shelves import log
from bookwheel.shelves.home import Home

Result = TypeVar("Result")
Outcome = Remark | str | Callable[[Result], Remark | str]
"""What to say when it has worked. A result that is itself a remark needs none."""


def attempt(
    node: DOMNode,
    work: Callable[[], Result],
    then: Callable[[Result], object] | None = None,
    *,
    failed: Callable[[str], object] | None = None,
    latest: str = "",
) -> None:
    """`work` runs on a thread, and `then` or `failed` back here. Of the attempts named `latest`, the last counts."""

    def fail(error: Exception) -> None:
        problem = str(log.explained(Home.of_user().root, "the app", error))
        failed(problem) if failed else say(node, Remark(problem, is_problem=True))

    def finish(result: Result) -> None:
        try:
            if then:
                then(result)
        except Exception as error:
            fail(error)

    def run() -> None:
        try:
            ending = partial(finish, work())
        except Exception as error:
            ending = partial(fail, error)
        worker = get_current_worker()
        if not worker.is_cancelled:
            node.call_later(lambda: worker.is_cancelled or ending())

    node.run_worker(run, group=latest or "actions", exclusive=bool(latest), thread=True, exit_on_error=False)


def act(node: DOMNode, work: Callable[[], Result], outcome: Outcome[Result] = "", *, meanwhile: str = "") -> None:
    """Change something, say so, and show its effect."""
    if meanwhile:
        say(node, meanwhile)
    attempt(node, work, partial(conclude, node, outcome))


def conclude(node: DOMNode, outcome: Outcome[Result], result: Result) -> None:
    if remark := result if isinstance(result, Remark) else outcome(result) if callable(outcome) else outcome:
        say(node, remark)
    node.app.post_message(Changed())
