import math
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from bookwheel.index.memory import matcher, vocabulary
from bookwheel.index.memory.store import MemoryFile, MemoryIndex
from bookwheel.index.memory.terms import keywords
from bookwheel.index.stems import stem

CASES = tomllib.loads((Path(__file__).parent.parent / "data/recall_cases.toml").read_text(encoding="utf-8"))


def named(index, prompt, setting="default", is_first=True):
    chosen = matcher.SETTINGS[setting]
    found = matcher.scores(index, prompt, chosen)
    return ",".join(each.name for each in matcher.choose(found, prompt, chosen, is_first=is_first))


def memory(**more):
    files = [MemoryFile(name, *parts) for name, parts in CASES["memory"].items()]
    return MemoryIndex.of(files + [MemoryFile(f"{name}.md", "", body) for name, body in more.items()])


def score_sessions(setting):
    index = memory()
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


@pytest.mark.parametrize(
    ("prompt", "file"),
    [
        ("redis is down", "sessions.md"),
        ("batch it, pedometer too", ""),
        ("my iPhone is slow", ""),
        ("it is cold today", ""),
        ("sounds good, go ahead", ""),
        ("how do I reverse a string in Kotlin", ""),
        ("explain how a Kalman filter works", ""),
        ("how do I install redis on a Raspberry Pi", ""),
        ("is redis worth learning", ""),
        ("is fastlane better than Bitrise", ""),
        ("explain how our Kalman filter works", "location.md"),
        ("crashlytics shows unsymbolicated stacks from the Garmin GPX importer", "gpx.md,crashes.md"),
        ("the Garmin GPX importer drops elevation", "gpx.md"),
    ],
)
def test_a_name_is_enough_a_common_word_is_not_and_a_second_file_needs_words_of_its_own(prompt, file):
    index = memory(
        sessions="Logins are kept in redis, which is slow from a cold start.",
        manners="When I say sounds good or go ahead, carry on. Write new code in Kotlin, for the iPhone.",
    )
    assert named(index, prompt) == file


def test_a_common_word_is_enough_in_a_title_and_not_in_the_rest_of_the_line(tmp_path):
    (tmp_path / "MEMORY.md").write_text("- [Videos](media.md#top) — Waiting on the lawyer\n")
    (tmp_path / "media.md").write_text("Kept for a month.")
    (index := MemoryIndex()).refresh(str(tmp_path), 10)
    assert index.as_it_was(math.inf)[0].summary == "- [Videos] — Waiting on the lawyer"
    assert named(index, "videos will not play", is_first=False) == "media.md"
    assert named(index, "ask the lawyer", is_first=False) == ""


def test_a_passing_name_is_a_second_file_only_in_a_prompt_of_two_parts():
    index = memory(sessions="Logins are kept in redis.")
    assert named(index, "the Garmin GPX importer fills redis") == "gpx.md"
    assert named(index, "fix the Garmin GPX importer and flush redis") == "gpx.md,sessions.md"


def test_a_paste_neither_drowns_the_words_around_it_nor_matches_by_its_bulk():
    index = memory(sessions="Logins are kept in redis.", kites="Take the zephyr to the meadow.")
    paste = "\n".join(["at line 7 of the loop"] * 20 + ["in zephyr"] + ["at line 9 of the loop"] * 20)
    assert named(index, f"tidy this\n{paste}") == ""
    assert named(index, f"redis is down\n{paste}") == named(index, f"{paste}\nredis is down") == "sessions.md"


@pytest.mark.parametrize("kind", [vocabulary.CHATTER, vocabulary.EVERYDAY, vocabulary.ORDINARY])
def test_every_listed_word_is_found_in_its_own_list(kind):
    words = vocabulary._listed(kind)
    assert words == sorted(words)
    assert [word for word in words if vocabulary.kind_of(stem(word)) not in (kind, vocabulary.CHATTER)] == []


def test_an_index_with_other_stems_is_read_again_and_keeps_its_history(tmp_path):
    (tmp_path / "a.md").write_text("The quokka relocations")
    index = MemoryIndex(path := str(tmp_path / "memory.db"))
    index.refresh(str(tmp_path), 10)
    index.close()
    with closing(sqlite3.connect(path)) as old:
        old.executescript("UPDATE postings SET stem = stem || 'x'; UPDATE files SET since = 1; PRAGMA user_version = 1")
    (index := MemoryIndex(path)).refresh(str(tmp_path), 10)
    assert named(index, "quokka relocation") == "a.md" and index.as_it_was(2)[0].body == "The quokka relocations"
