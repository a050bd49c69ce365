"""Other engines on the same pages. Each gives a function that returns five ranked hits with snippets."""

import re
import sqlite3


def fts5(pages, folder):
    db = sqlite3.connect(folder / "fts5.db")
    with db:
        db.execute("CREATE VIRTUAL TABLE pages USING fts5(text, tokenize=porter)")
        db.executemany("INSERT INTO pages VALUES (?)", ((text,) for _, _, text in pages))
    query = "SELECT snippet(pages, 0, '', '', '', 40) FROM pages(?) ORDER BY rank LIMIT 5"
    return lambda question: db.execute(query, (" OR ".join(f'"{word}"' for word in words(question)),)).fetchall()


def tantivy(pages, folder):
    import tantivy

    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem").build()
    (folder / "tantivy").mkdir()
    index = tantivy.Index(schema, str(folder / "tantivy"))
    with index.writer() as writer:
        for _, _, text in pages:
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


def stock_whoosh(pages, folder):
    from whoosh import analysis, fields, index, qparser

    (folder / "whoosh").mkdir()
    stock = index.create_in(
        str(folder / "whoosh"), fields.Schema(text=fields.TEXT(analysis.StemmingAnalyzer(), stored=True))
    )
    with stock.writer() as writer:
        for _, _, text in pages:
            writer.add_document(text=text)
    searcher, parser = stock.searcher(), qparser.QueryParser("text", stock.schema, group=qparser.OrGroup)
    return lambda question: [
        hit.highlights("text") for hit in searcher.search(parser.parse(" ".join(words(question))), limit=5)
    ]


def words(question):
    return re.findall(r"\w+", question.lower())
