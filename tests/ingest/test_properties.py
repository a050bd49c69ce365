"""What holds for any input, of the small parsers. The large ones have theirs beside their other tests."""

import json
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bookwheel.ingest import calibre, devdocs_catalogue, folders
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.markdown import order
from bookwheel.ingest.html import mathml, terms
from bookwheel.ingest.html.meanings import Meaning, Meanings
from bookwheel.ingest.html.parsing import detach, parse, text_of
from bookwheel.ingest.numbering import number_of
from bookwheel.ingest.text import front_matter
from bookwheel.shelves.blocks import plain
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import printable
from tests.ingest.reading import body_of
from tests.ingest.sites import write
from tests.making import epub, xhtml


def runs_of(*parts, most=20):
    return st.lists(st.sampled_from(parts), max_size=most).map("".join)


def trees_of(tags, leaves):
    def element(inner):
        return st.builds(lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>", st.sampled_from(tags), st.lists(inner))

    return st.recursive(st.sampled_from(leaves), element, max_leaves=15)


NAV = """<nav epub:type="toc"><ol><li><a href="a.xhtml">Milk</a><ol><li><a href="a.xhtml#r">Rennet</a>
</li></ol></li></ol></nav>"""
JUNK = runs_of(*"<>/\"'=&#% ", "<item/>", "<meta/>", "<li/>", "<ol/>", "<a/>", "<dc:title/>", "../", "\0", most=3)


@example("nav.xhtml", 139, 0, "<")
@example("package.opf", 47, 23, "")
@given(st.sampled_from(["container.xml", "package.opf", "nav.xhtml"]), st.integers(0, 999), st.integers(0, 30), JUNK)
def test_an_epub_with_a_garbled_package_is_read_or_refused(part, at, cut, junk):
    with tempfile.TemporaryDirectory() as folder:
        whole = epub(Path(folder, "a.epub"), {"a.xhtml": xhtml("<p id='r'>The cream rises in the vat.</p>")}, nav=NAV)
        with zipfile.ZipFile(whole) as source, zipfile.ZipFile(garbled := Path(folder, "b.epub"), "w") as target:
            for name in source.namelist():
                text = source.read(name).decode()
                start = at % len(text)
                target.writestr(name, text[:start] + junk + text[start + cut :] if name.endswith(part) else text)
        with suppress(BookwheelError):
            assert "cream rises" in plain(body_of(garbled).pages[0].blocks)


@given(runs_of(".a", ".b", "p", ",", ";", ":", " ", "@media x", "font-family:", "mono", "{}", "{a:b}", "/* } */"))
def test_a_rule_is_found_after_any_others(css):
    assert Meanings(f"{css}{{}} .up {{ vertical-align: super }}").of("span", "up", "", "") is Meaning.RAISED


@given(trees_of("mrow mfrac msup msubsup mover mroot msqrt mfenced mtable mtr".split(), ["<mi>Ω</mi>", "<mo>%</mo>"]))
def test_mathml_keeps_its_symbols_and_balances_its_braces(markup):
    tex = mathml.tex_of(parse(f"<math>{markup}</math>".encode()))
    assert (tex.count("Ω"), tex.count("\\%"), tex.count("{")) == (markup.count("Ω"), markup.count("%"), tex.count("}"))


@given(trees_of(["b", "s"], ["one", "two"]))
def test_detaching_elements_keeps_the_text_around_them(markup):
    root = parse(f"<p>{markup}</p>".encode())
    expected = "".join(root.xpath("//text()[not(ancestor::s)]"))
    detach(root.iterdescendants("s"))
    assert text_of(root) == expected


@given(runs_of(*"-,()[]=.:| ", "--all", "os.path", "a b", "1", "Chapter ", "IV"), st.booleans())
def test_names_and_numbers_are_parts_of_their_text(text, is_code):
    assert all(name and name in text for name in terms.names_in(text, is_code=is_code))
    assert number_of(text) in text


@given(runs_of(*'\n\n :=-#[]|"', "---\n", "+++\n", "title", "word"), st.sampled_from(["", "---\n", "---\na: "]))
def test_front_matter_takes_no_word_from_its_file(rest, start):
    front, body = front_matter.split(text := f"{start}{rest}\n---\nThe end.\n")
    assert (front.source + body).count("word") == text.count("word") and body.endswith("The end.\n")
    assert all(value.isprintable() for value in front.fields.values())


PAGES = st.sets(st.sampled_from("index.md README.md a.md a/index.md a/b.md a/b/c.md d/README.md d/e.md".split()))
CONTENTS = runs_of("\n- ", "\n  - ", "\n# ", "Part: ", "[A](a.md)", "[B](a/b.md)", "[I](./)", "[X](x)", "a.md", "d/")


@given(PAGES, CONTENTS, CONTENTS)
def test_whatever_its_contents_say_a_markdown_folder_has_each_page_once(pages, summary, nav):
    texts = dict.fromkeys(pages, summary) | {"SUMMARY.md": summary}
    files = Files.held({name: text.encode() for name, text in texts.items()})
    listed = [entry.page for entry in order.contents(texts, files, f"nav:{nav}") if entry.page]
    assert sorted(page for page in listed if page != "SUMMARY.md") == sorted(pages)


VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.lists(st.none(), max_size=1)
SET_KEYS = st.sampled_from("name version release attribution mtime alias db_size".split())


@given(st.dictionaries(SET_KEYS, VALUES))
def test_an_odd_devdocs_set_spoils_no_other(odd):
    sets = [{"name": "Odd", "slug": "odd"} | odd, {"name": "Tidal", "slug": "tidal"}]
    found = devdocs_catalogue.parse(json.dumps(sets).encode(), "https://own.example/")
    assert found[-1].title == "Tidal" and all(printable(each.summary) == each.summary for each in found)


CELLS = st.none() | st.integers(0, 3) | st.sampled_from(["PDF", "", "a|b", "\x1b[2J", b"\xff"])


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=4))
def test_any_rows_of_a_calibre_library_give_printable_books(rows):
    tables = ["books(id, title, path)", "data(book, format, name)", "authors(id, name, sort)", "tags(id, name, sort)"]
    with tempfile.TemporaryDirectory() as folder:
        with closing(sqlite3.connect(Path(folder, "metadata.db"))) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            for table in (*tables, "books_authors_link(book, author, id)", "books_tags_link(book, tag, id)"):
                db.execute(f"CREATE TABLE {table}")
                db.executemany(f"INSERT INTO {table.partition('(')[0]} VALUES (?, ?, ?)", rows)
        books = calibre.books_of(Path(folder))
    assert len(books) == len(rows)
    assert all(book.files and "".join([book.title, *book.authors, *book.tags]).isprintable() for book in books)


STEPS = st.lists(st.sampled_from("a b * ** *.md ?.md a* [ab] [!a].md a.md *a*.*m*".split()), min_size=1, max_size=3)
RULES = st.tuples(st.sampled_from(["", "", "!", "/", "!/"]), STEPS.map("/".join), st.sampled_from(["", "", "/"]))


@pytest.mark.needs("git")
def test_any_rules_ignore_what_git_ignores(tmp_path):
    subprocess.run(["git", "init", "-q", repository := tmp_path / "repository"], check=True)
    write(
        repository, {f"{place}/{name}.md": "" for place in ". a b a/a a/b a/b/a".split() for name in ("a", "b", "ab")}
    )

    @example(["*", "!*/", "!a.md"])
    @example(["a/**/"])
    @given(st.lists(RULES.map("".join), max_size=4))
    def agrees(rules):
        (repository / ".gitignore").write_text("\n".join(rules))
        listing = ["git", "ls-files", "--others", "--exclude-standard", "*.md"]
        found = [path.relative_to(repository).as_posix() for path in folders.books_in(repository)]
        assert sorted(found) == subprocess.check_output(listing, cwd=repository, text=True).split()

    agrees()
