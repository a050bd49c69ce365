"""Search and the scout, beside other engines that have the same pages and are asked the same questions."""

import importlib.util
from functools import cache

from tests.benchmarks import peers, samples
from tests.benchmarks.steps import Step, command, server_memory, take, tool
from tests.benchmarks.timing import seconds

_PEER_QUESTIONS = 30


def search(bench):
    def peer(what, build, wording=str):
        engine = cache(lambda size: build(lambda: samples.texts(bench.owner(size)), bench.built(size).kept))
        return Step(what, lambda trial: seconds(engine(trial.size), wording(trial.question)), _PEER_QUESTIONS)

    beside = [
        peer("FTS5, in process", peers.fts5),
        peer("FTS5, without the commonest words", peers.fts5, peers.without_stop_words),
    ]
    if importlib.util.find_spec("tantivy"):
        beside.append(peer("Tantivy, in process", peers.tantivy))
    steps = (
        tool("search", "five hits with passages", query="QUESTION"),
        *beside,
        tool("search", "three wordings", query=["QUESTION"] * 3, times=30),
        tool("search", "a phrase", query="PHRASE"),
        tool("search", "in one book", query="QUESTION", book="BOOK"),
        tool("search", "exact, with AND, OR and NOT", query="EXPRESSION", exact=True, times=30),
        tool("search", "exact, a prefix", query="PATTERN", exact=True, times=30),
        tool("search", "exact, within one edit", query="NEAR_WORD", exact=True, times=10),
        tool("scout", topic="TOPIC"),
        server_memory(),
        command("search QUESTION", times=3),
        command("search EXPRESSION --exact"),
        command("scout TOPIC"),
    )
    take(steps, bench)
