"""A likely spelling for a word that the library lacks."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bookwheel.index import words
from bookwheel.index.packed.batch import KEY
from bookwheel.index.snapshot import Snapshot

_SHORTEST = 4


def suggest(snapshot: Snapshot, typed: str) -> str | None:
    """The nearest word that starts with the same letter; of several, the one on most pages."""
    word = words.fold(typed)
    if len(word) < _SHORTEST or not word.isalpha():
        return None
    initial, edits = word[0].encode(), 1 if len(word) < 8 else 2
    near: dict[str, int] = {}
    for batch in snapshot.batches:
        first, end = batch.wording.words.searchsorted(np.array([initial, initial + b"\xff"], KEY))
        known = batch.wording.words[first:end]
        known = known[abs(np.strings.str_len(known) - len(word.encode())) <= edits * len(initial)]
        choices = b" ".join(known.tolist()).decode(errors="ignore").split()
        found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits)
        near.update((choice, distance) for choice, distance, _ in found)
    if not near:
        return None
    pages = snapshot.text(np.array([words.key(words.stem(choice)) for choice in near], KEY)).frequencies.tolist()
    held = [(near[choice], -count, choice) for choice, count in zip(near, pages, strict=True) if count]
    return min(held)[2] if held else None
