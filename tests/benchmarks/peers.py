"""Other engines. Each indexes the pages, unless its folder has them, and gives a search for five hits with snippets."""

import re
import shutil
import sqlite3

from whoosh.analysis import STOP_WORDS

_ASKING = frozenset(("how", "do", "i"))


def fts5(texts, folder):
    db = sqlite3.connect(folder / "fts5.db")
    db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS pages USING fts5(text, tokenize=porter)")
    if not db.execute("SELECT 1 FROM pages LIMIT 1").fetchall():
        with db:
            db.executemany("INSERT INTO pages VALUES (?)", ((text,) for text in texts()))
    query = "SELECT snippet(pages, 0, '', '', '', 40) FROM pages(?) ORDER BY rank LIMIT 5"
    return lambda question: db.execute(query, (" OR ".join(f'"{word}"' for word in words(question)),)).fetchall()


def tantivy(texts, folder):
    import tantivy

    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem").build()
    (folder / "tantivy").mkdir(exist_ok=True)
    index = tantivy.Index(schema, str(folder / "tantivy"))
    if not index.searcher().num_docs:
        with index.writer() as writer:
            for text in texts():
                writer.add_document(tantivy.Document(text=text))
        index.reload()
    searcher = index.searcher()

    def search(question):
        query = index.parse_query(" ".join(words(question)), ["text"])
        snippets = tantivy.SnippetGenerator.create(searcher, query, schema, "text")
        return [
            snippets.snippet_from_doc(searcher.doc(place)) for _, place in searcher.search(query, 5, count=False).hits
        ]

    return search


def recoll_user(bench, folder):
    """Someone whose Recoll is set to index that folder, or None if it is not installed."""
    if not shutil.which("recollindex"):
        return None
    user = bench.user()
    (user.folder / "recoll.conf").write_text(f"topdirs = {folder}\nloglevel = 1\nnoaspell = 1\n")
    user.env["PATH"] = "/usr/bin:/bin"  # Its helpers need the system's Python.
    return user


def recoll_index(user):
    user.execute("recollindex", "-c", user.folder, "-z")


def words(question):
    return re.findall(r"\w+", question.lower())


def without_stop_words(question):
    """FTS5 has no stop words of its own, and they are most of its work."""
    return " ".join(word for word in words(question) if word not in STOP_WORDS | _ASKING) or question
