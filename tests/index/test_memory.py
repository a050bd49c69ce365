import tomllib
from pathlib import Path

import pytest

from bookwheel.index.memory import matcher
from bookwheel.index.memory.store import MemoryFile, MemoryIndex
from bookwheel.index.memory.terms import keywords

CASES = tomllib.loads((Path(__file__).parent.parent / "data/recall_cases.toml").read_text(encoding="utf-8"))


def named(index, prompt, setting="default", is_first=True):
    chosen = matcher.SETTINGS[setting]
    best = matcher.choose(matcher.scores(index, prompt, chosen), chosen, is_first=is_first)
    return best.name if best else ""


def score_sessions(setting):
    index = MemoryIndex.of(MemoryFile(name, *parts) for name, parts in CASES["memory"].items())
    right = wrong = missed = 0
    for session in CASES["sessions"]:
        seen = {""}
        for position, (prompt, _, needed) in enumerate(line.partition(" => ") for line in session):
            got = named(index, prompt, setting, is_first=position == 0)
            right += got == needed != ""
            wrong += got not in seen and got != needed
            missed += needed not in ("", got)
            seen.add(got)
    return right, wrong, missed


def test_the_default_names_what_is_needed_and_the_index_only_matcher_does_not():
    assert score_sessions("default") == (14, 0, 0)
    assert score_sessions("index-two-keywords")[2] >= 8


@pytest.mark.parametrize(
    "spellings",
    [
        ("billing-worker", "billingWorker", "BILLING_WORKERS", "BillingWorker"),
        ("retry", "retries", "retried", "retrying"),
        ("migrate", "migration", "migrations", "migrating", "migrated"),
        ("stop", "stopped", "stopping"),
        ("cache", "caches", "caching"),
        ("café", "Cafe"),
    ],
)
def test_spellings_and_inflections_meet(spellings):
    assert len({keywords(word)[0].stem for word in spellings}) == 1


def test_two_files_that_fit_alike_mean_silence():
    twins = [MemoryFile(name, "", "Kalman filter for the pedometer") for name in ("a.md", "b.md")]
    assert named(MemoryIndex.of(twins[:1]), "tune the kalman pedometer") == "a.md"
    assert named(MemoryIndex.of(twins), "tune the kalman pedometer") == ""
