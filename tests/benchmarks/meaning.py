"""Search by meaning. The model and the pieces are real; the vectors are synthetic, since real ones would take hours."""

import os
import random
import shutil
import time

import numpy as np

from bookwheel.app.librarian.meaning import choice, portions
from bookwheel.index.meaning.store import in_bytes
from tests.benchmarks.steps import Step, command, server_memory, take, tool


def meaning(bench):
    # The model comes from a new user, since turning meaning on in a full library would begin to embed it.
    lender = bench.user()
    lender.env = {**os.environ, **lender.env}
    lender.do("market", "remove", "starter")
    lender.do("meaning", "on", "--wait")
    steps = (
        Step("Pieces with synthetic vectors", lambda trial: _turn_on(trial, lender), unit=""),
        Step("Embedding a page, CPU time", _cost_of_a_page),
        tool("search", "by meaning", query="QUESTION"),
        tool("search", "by meaning, three wordings", query=["QUESTION"] * 3, times=30),
        tool("scout", "by meaning", topic="TOPIC"),
        server_memory("with meaning"),
        command("search QUESTION", "by meaning"),
        command("meaning status"),
        command("meaning off --forget"),
    )
    take(steps, bench)


def _turn_on(trial, lender):
    with trial.owner.library() as library:
        shutil.copytree(lender.home.root / "meaning", choice.folder(library))
        chosen = choice.current(library)
        queries = [choice.model(library, chosen).query(passage.question()) for passage in trial.passages]
        return _make_up_vectors(library, chosen, np.mean(queries, axis=0))


def _cost_of_a_page(trial):
    with trial.owner.library() as library:
        model = choice.model(library, choice.current(library))
        drawn = random.choices([*portions.of_books(library).values()], k=10)
        texts = [passage.text for portion in drawn for passage in portions.passages(library, portion)]
    start = time.process_time()
    for text in random.sample(texts, tried := min(len(texts), 200)):
        model.passage(text)
    return (time.process_time() - start) / tried * len(texts) / sum(portion.size for portion in drawn)


def _make_up_vectors(library, chosen, centre):
    """Scattered around the questions, so that each finds pages, and has to read its candidates from all over."""
    noise, store, count = np.random.default_rng(), choice.vectors(library, chosen), 0
    for name, portion in portions.wanted(library).items():
        passages = portions.passages(library, portion)
        vectors = centre + noise.normal(0, 0.025, (len(passages), len(centre)))
        store.write(name, passages, np.array([*map(in_bytes, vectors)], np.int8).reshape(vectors.shape))
        count += len(passages)
    return count
