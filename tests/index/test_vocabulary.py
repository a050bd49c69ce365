from bisect import bisect_left

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bookwheel.index.packed.batch import KEY
from bookwheel.index.packed.vocabulary import Vocabulary

# Around the length at which a term no longer fits its head, and with heads in common.
TERM = st.builds(
    bytes.__add__, st.sampled_from([b"", b"a" * 13, b"b" * 15]), st.text("abé", min_size=1, max_size=4).map(str.encode)
)


@given(st.sets(TERM).map(sorted), st.lists(TERM, min_size=1), st.integers(0, 9), st.integers(0, 9))
def test_a_vocabulary_answers_as_a_sorted_list_does(terms, asked, first, count):
    vocabulary = Vocabulary.of(np.array(terms, KEY))
    assert vocabulary.between(first, first + count).tolist() == terms[first : first + count]
    assert [vocabulary.place(term) for term in asked] == [bisect_left(terms, term) for term in asked]
    assert vocabulary.find(np.array(asked, KEY)).tolist() == [terms.index(t) if t in terms else -1 for t in asked]
