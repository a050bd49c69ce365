import math
import tempfile
from collections import Counter as Tally
from pathlib import Path

import numpy as np
import pytest
import whoosh.index
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh.qparser import QueryParser
from whoosh.query import Term

from bookwheel.index import ranking, snippets, words
from bookwheel.index.packed.batch import KEY
from bookwheel.index.packed.counting import Counter, Entry
from bookwheel.index.query import parse
from bookwheel.index.store import TextIndex


def hold(index, books):
    counter = Counter()
    index.catch_up(
        lambda: books,
        lambda owner: counter.count([Entry(n, text, "") for n, text in enumerate(books[owner], 1)], owner),
    )
    return index.snapshot()


def place(snapshot, doc):
    return snapshot.owners[snapshot.groups[doc]], int(snapshot.numbers[doc])


def plain_bm25(books, terms):
    pages = {(owner, n): Tally(words.terms(text)) for owner, texts in books.items() for n, text in enumerate(texts, 1)}
    average = sum(page.total() for page in pages.values()) / max(len(pages), 1)
    scores = Tally()
    for term in terms:
        holders = {key: page for key, page in pages.items() if term in page}
        idf = math.log(1 + (len(pages) - len(holders) + 0.5) / (len(holders) + 0.5))
        for key, page in holders.items():
            scores[key] += idf * page[term] * 2.2 / (page[term] + 1.2 * (0.25 + 0.75 * page.total() / average))
    return dict(scores)


VOCABULARY = ["mill", "mills", "gate", "Pond", "tide_table", "pitWheel", "C++", "水車", "été", "x" * 40]
PAGE = st.lists(st.sampled_from(VOCABULARY), max_size=8).map(" ".join)
STEPS = st.lists(st.lists(PAGE, min_size=1, max_size=4) | st.integers(0, 20), min_size=1, max_size=14)


@settings(max_examples=40)
@given(STEPS)
def test_scores_and_phrases_equal_the_plain_ones_across_adds_deletes_and_merges(steps):
    terms = sorted(set(words.terms(" ".join(VOCABULARY))))
    with tempfile.TemporaryDirectory() as folder:
        index, books = TextIndex(Path(folder), "pages"), {}
        for owner, step in enumerate(steps):
            if isinstance(step, list):
                books[owner] = step
            elif books:
                del books[sorted(books)[step % len(books)]]
            snapshot = hold(index, books)
            scores = snapshot.bm25(snapshot.text(np.array(terms, KEY)))
            assert {place(snapshot, doc): scores[doc] for doc in np.flatnonzero(scores)} == pytest.approx(
                plain_bm25(books, terms), rel=1e-4
            )
            with_phrase = {
                (o, n) for o, texts in books.items() for n, text in enumerate(texts, 1) if " mill gate " in f" {text} "
            }
            assert {place(snapshot, doc) for doc in snapshot.phrase(["mill", "gate"])} == with_phrase


def test_stock_whoosh_opens_the_index_and_finds_the_same_pages(tmp_path):
    index, books = TextIndex(tmp_path, "pages"), {}
    for owner in range(11):
        books[owner] = ["the gate " * owner, "tidal mills", f"pond{owner}"]
        hold(index, books)
    del books[4]
    snapshot = hold(index, books)
    assert 1 < len(snapshot.batches) < 8
    stock = whoosh.index.open_dir(str(index.folder))
    with stock.searcher() as searcher:
        assert searcher.doc_count() == snapshot.size == 30
        for query, term in (
            (Term("text", "gate"), b"gate"),
            (Term("text", "pond4"), b"pond4"),
            (QueryParser("text", stock.schema).parse("Mills"), b"mill"),
        ):
            ours = {place(snapshot, doc) for doc in snapshot.text(np.array([term], KEY)).docs}
            assert {(hit["owner"], hit["number"]) for hit in searcher.search(query, limit=None)} == ours
        assert searcher.search(Term("text", "gate"), limit=1)[0]["owner"] == 10


def test_adding_a_small_book_leaves_a_large_segment_alone(tmp_path):
    index, books = TextIndex(tmp_path, "pages"), {0: ["word " * 1000] * 100}
    hold(index, books)
    [large] = index.folder.glob("*.arrays")
    for owner in range(1, 12):
        books[owner] = ["a leaflet"]
        hold(index, books)
    assert large.exists()


@given(st.text("aZ9_+#-. é\u0301ßИ水カー\n'", max_size=30))
def test_the_quick_counter_sees_the_words_and_terms_of_the_plain_definition(text):
    batch = Counter().count([Entry(1, text, "")])
    assert batch.wording.words[batch.wording.stream].tolist() == [words.key(word) for word in words.words(text)]
    assert dict(zip(batch.text.terms.tolist(), batch.text.counts.tolist(), strict=True)) == Tally(words.terms(text))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    pages = ["NOT a:b (x) C++ 水車 the mill_pond", "", 'quoted "text" AND more']
    return pages, hold(TextIndex(tmp_path_factory.mktemp("index"), "pages"), {1: pages})


@given(
    st.text(max_size=20)
    | st.lists(st.sampled_from(['"', "NOT", "a:b", "(", "*", "C++", "水車", "the", "\u0301", "millPond"])).map(" ".join)
)
def test_any_text_is_a_query_and_every_hit_has_a_marked_word(small, text):
    pages, snapshot = small
    query = parse(text)
    for hit in ranking.rank(ranking.Evidence.gather(snapshot, query, {}), 5):
        page = pages[hit.number - 1]
        assert snippets.snippet(page, snippets.offset_of(page, hit.position), query).marks
