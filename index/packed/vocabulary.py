"""A field's terms in order, in a third of the room that one array of the longest term's width would take."""

from typing import NamedTuple

import numpy as np

from bookwheel.index.packed.batch import KEY, Array, look_up

_HEAD = np.dtype("S16")


class Vocabulary(NamedTuple):
    """A term is *long* if it fills its head, which about one in a hundred does. No short term equals such a head."""

    heads: Array
    long_places: Array
    long_terms: Array

    @classmethod
    def of(cls, terms: Array) -> "Vocabulary":
        """They must be sorted."""
        long_places = np.flatnonzero(_are_long(terms))
        return cls(terms.astype(_HEAD), long_places, terms[long_places])

    @property
    def size(self) -> int:
        return len(self.heads)

    def between(self, first: int, end: int) -> Array:
        terms = self.heads[first:end].astype(KEY)
        long = slice(*self.long_places.searchsorted([first, end]))
        terms[self.long_places[long] - first] = self.long_terms[long]
        return terms

    def at(self, place: int) -> bytes:
        return bytes(self.between(place, place + 1).item())

    def place(self, term: bytes) -> int:
        """How many terms come before this one, which need not be among them."""
        lesser = self.heads.searchsorted(np.array(term, _HEAD))
        return int(lesser - self.long_places.searchsorted(lesser) + self.long_terms.searchsorted(np.array(term, KEY)))

    def find(self, terms: Array) -> Array:
        """Each one's place, or -1."""
        places = look_up(self.heads, terms)
        if max(map(len, terms.tolist()), default=0) >= _HEAD.itemsize:
            are_long = _are_long(terms)
            places[are_long] = np.append(self.long_places, -1)[look_up(self.long_terms, terms[are_long])]
        return places


def _are_long(terms: Array) -> Array:
    return np.strings.str_len(terms) >= _HEAD.itemsize
