"""A book apart from its text, which becomes blocks. Links that may hold a key move apart from what is shown."""

import hashlib
import json
import os
import re
import zlib
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

import sqlalchemy as sa
from alembic import op

from bookwheel.shelves.secret import Secret, shown, shown_unless_keyed, without_login

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _sites()
    _texts()
    _books()
    _jobs_and_offers()
    _notebooks_and_gaps()
    _editions_and_team_shelves()
    _notes_and_bookmarks()
    op.add_column("shelves", _required("position", sa.Integer, "0"))


def _run(statement: str, *parameters: object) -> Any:
    return op.get_bind().exec_driver_sql(statement, parameters)


def _required(name: str, kind: Any, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _texts() -> None:
    for table in ("pages", "sections"):
        op.rename_table(table, f"old_{table}")
    op.create_table(
        "texts",
        sa.Column("revision", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("book_id", sa.String, sa.ForeignKey("books.id", ondelete="CASCADE"), nullable=False, unique=True),
        sa.Column("file", sa.String, nullable=False, index=True),
        _required("format", sa.String),
        *(_required(name, sa.Integer) for name in ("reader", "reader_tried", "pages")),
        _required("is_ocr", sa.Boolean),
        _required("unread", sa.JSON),
    )
    op.create_table(
        "pages",
        sa.Column("revision", sa.Integer, sa.ForeignKey("texts.revision", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("label", sa.String),
        *(_required(name, sa.String(16)) for name in ("role", "source")),
        *(_required(name, sa.Integer) for name in ("first_section", "last_section")),
        _required("blocks", sa.LargeBinary),
    )
    op.create_table(
        "sections",
        sa.Column("revision", sa.Integer, sa.ForeignKey("texts.revision", ondelete="CASCADE"), primary_key=True),
        sa.Column("place", sa.Integer, primary_key=True),
        *(_required(name, sa.String) for name in ("name", "title")),
        *(_required(name, sa.Integer) for name in ("level", "page", "block")),
        _required("number", sa.String),
        _required("is_definition", sa.Boolean),
        _required("address", sa.String),
    )
    _run("INSERT INTO texts SELECT revision, id, file, format, 0, 0, pages, is_ocr, '[]' FROM books")
    for book in _run("SELECT id, revision, is_ocr FROM books").all():
        _cut_into_blocks(book)
    for table in ("old_pages", "old_sections"):
        op.drop_table(table)


def _cut_into_blocks(book: Any) -> None:
    """At blank lines and where sections start. The lines stay as they were, until the book is read again."""
    starting = defaultdict(list)
    for section in _run("SELECT * FROM old_sections WHERE book_id = ?", book.id).all():
        starting[section.page].append(section)
    for page in _run("SELECT * FROM old_pages WHERE book_id = ?", book.id).all():
        gaps = (gap.end() for gap in re.finditer("\n\n", page.text))
        starts = sorted({0, *gaps, *(section.offset for section in starting[page.number])})
        blocks, block_at = list[object](), {}
        for start, end in pairwise([*starts, None]):
            block_at[start] = len(blocks)
            if text := page.text[start:end].rstrip():
                blocks.append(["paragraph", text, 0, ""])
        _run(
            "INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(book.revision, page.number, page.label, page.role, "ocr" if book.is_ocr else "text"),
            *(page.first_section, page.last_section, zlib.compress(json.dumps(blocks, ensure_ascii=False).encode())),
        )
        for each in starting[page.number]:
            _run(
                "INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?, ?, '', 0, '')",
                *(book.revision, each.number, each.name, each.title, each.level, each.page, block_at[each.offset]),
            )


def _books() -> None:
    with op.batch_alter_table("books", recreate="always") as books:
        for name in ("format", "pages", "file", "revision", "is_ocr"):
            books.drop_column(name)
        for name in ("edition", "year", "language", "problem"):
            books.add_column(sa.Column(name, sa.String))
        for name in ("given", "earlier_files"):
            books.add_column(_required(name, sa.JSON, "[]"))
    # Edits were not marked, but a book's first job says what was read: whatever differs from that was given.
    jobs = _run("SELECT book_id, found FROM jobs WHERE state = 'added' AND found IS NOT NULL ORDER BY id DESC")
    found = dict(jobs.all())
    for book in _run("SELECT id, title, authors FROM books").all():
        title, _, authors = found.get(book.id, "").partition(", by ")
        is_given = {"title": book.title != title, "authors": ", ".join(json.loads(book.authors)) != authors}
        _run("UPDATE books SET given = ? WHERE id = ?", json.dumps([k for k in is_given if is_given[k]]), book.id)
    op.create_table(
        "tombstones",
        sa.Column("id", sa.String, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False, index=True) for name in ("file", "source")),
    )
    op.create_table("discards", sa.Column("file", sa.String, primary_key=True))


def _jobs_and_offers() -> None:
    op.add_column("jobs", _required("kind", sa.String(16), "named"))
    op.add_column("jobs", sa.Column("link", sa.String))
    op.add_column("offers", sa.Column("seller_link", sa.String))
    op.add_column("listings", sa.Column("digest", sa.String, index=True))
    _run("UPDATE jobs SET kind = 'listed' WHERE offer_id IS NOT NULL")
    remote = [Secret(row.location) for row in _run("SELECT location FROM catalogues WHERE kind = 'remote'")]

    def without_keys(link: str) -> str:
        forms = (shown_unless_keyed(Secret(link), catalogue) for catalogue in remote if "://" in link)
        return min(forms, key=len, default=without_login(link))

    for job in _run("SELECT id, source, kind FROM jobs").all():
        link = os.fsdecode(job.source)
        if (source := shown(Secret(link)) if job.kind == "listed" else without_keys(link)) != link:
            _run("UPDATE jobs SET source = ?, link = ? WHERE id = ?", os.fsencode(source), link, job.id)
    for book in _run("SELECT id, source FROM books").all():
        _run("UPDATE books SET source = ? WHERE id = ?", os.fsencode(without_keys(os.fsdecode(book.source))), book.id)
    for offer in _run("SELECT id, seller_page FROM offers WHERE seller_page IS NOT NULL").all():
        update = "UPDATE offers SET seller_link = seller_page, seller_page = ? WHERE id = ?"
        _run(update, without_keys(offer.seller_page), offer.id)


def _notebooks_and_gaps() -> None:
    op.add_column("notebook_rows", _required("places", sa.JSON, "[]"))
    op.add_column("notebook_rows", _required("is_tentative", sa.Boolean, "0"))
    with op.batch_alter_table("scoutings") as scoutings:
        scoutings.drop_column("unread")
        scoutings.drop_column("read")
        scoutings.add_column(_required("shown", sa.JSON, "[]"))
    op.add_column("gaps", _required("topics", sa.JSON, "[]"))
    op.add_column("gaps", _required("reviewed", sa.String, ""))
    _run("UPDATE gaps SET topics = json_array(topic)")
    with op.batch_alter_table("gaps") as gaps:
        gaps.drop_column("topic")


def _sites() -> None:
    old = _run("SELECT * FROM drafts").all()
    op.drop_table("drafts")
    op.create_table(
        "sites",
        sa.Column("path", sa.String, primary_key=True),
        *(_required(name, sa.String) for name in ("title", "feed_id")),
    )
    op.create_table(
        "drafts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("site", sa.String, sa.ForeignKey("sites.path"), nullable=False, index=True),
        sa.Column("shelf", sa.Integer, sa.ForeignKey("shelves.number", ondelete="SET NULL")),
        sa.Column("book_id", sa.String),
        sa.Column("path", sa.LargeBinary),
        *(_required(name, sa.String) for name in ("digest", "file", "title")),
        _required("authors", sa.JSON),
        _required("summary", sa.String),
        _required("is_approved", sa.Boolean),
        sqlite_autoincrement=True,
    )
    book_of = dict(_run("SELECT file, id FROM books").all())
    for site, title in {draft.site: draft.site_title for draft in old}.items():
        _run("INSERT INTO sites VALUES (?, ?, ?)", site, title, uuid5(NAMESPACE_URL, title).urn)
        drafts = [draft for draft in old if draft.site == site]
        shelf = _likeliest_shelf(title, {book_of.get(Path(draft.path).name) for draft in drafts})
        for draft in drafts:
            path = Path(draft.path)
            if path.parent.name == "originals" and len(path.stem) == 64:
                origin: tuple[object, ...] = (shelf, book_of.get(path.name), None, path.stem)
            else:
                origin = (None, None, os.fsencode(path), _digest(Path(site, draft.file) if draft.is_approved else path))
            described = (draft.file, draft.title, draft.authors, draft.summary, draft.is_approved)
            _run("INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", draft.id, site, *origin, *described)


def _editions_and_team_shelves() -> None:
    for table in ("listings", "offers", "drafts"):
        for name in ("edition", "year"):
            op.add_column(table, sa.Column(name, sa.String))
    for table in ("listings", "offers"):
        op.add_column(table, sa.Column("size", sa.Integer))
        op.add_column(table, _required("attribution", sa.String, ""))
    op.add_column("listings", _required("listed_at", sa.DateTime, "1970-01-01 00:00:00.000000"))
    op.add_column("drafts", _required("position", sa.Integer, "0"))
    op.add_column("offers", sa.Column("replaces", sa.String))
    for name in ("catalogue", "summary", "licence"):
        op.add_column("offers", _required(name, sa.String, ""))
    _run(
        "UPDATE offers SET (catalogue, summary, licence) = "
        "(SELECT catalogue_id, summary, licence FROM listings WHERE id = listing_id) "
        "WHERE listing_id IN (SELECT id FROM listings)"
    )
    # A feed that has not changed is to be read once more, for what was not taken from it before.
    _run("UPDATE catalogues SET validators = '[]'")
    op.create_table(
        "listed_shelves",
        sa.Column("catalogue_id", sa.String, sa.ForeignKey("catalogues.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        *(_required(name, sa.String) for name in ("name", "description")),
        *(_required(name, sa.JSON) for name in ("entries", "offered", "placed")),
        sa.Column("shelf", sa.Integer, sa.ForeignKey("shelves.number", ondelete="SET NULL")),
    )
    op.create_table(
        "site_shelves",
        sa.Column("site", sa.String, sa.ForeignKey("sites.path"), primary_key=True),
        sa.Column("shelf", sa.Integer, sa.ForeignKey("shelves.number", ondelete="CASCADE"), primary_key=True),
        *(_required(name, sa.String) for name in ("key", "name", "description")),
    )


def _likeliest_shelf(title: str, books: set[str | None]) -> int | None:
    """A site had one shelf, which was not recorded: the one of its name, or else with most of its books."""
    entries = _run("SELECT shelf, name, book_id FROM shelf_entries JOIN shelves ON shelves.number = shelf").all()
    held = Counter((entry.name == title, entry.shelf) for entry in entries if entry.book_id in books)
    return max(held, key=lambda each: (each[0], held[each]))[1] if held else None


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _notes_and_bookmarks() -> None:
    op.create_table(
        "notes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("book_id", sa.String, sa.ForeignKey("books.id", ondelete="CASCADE"), nullable=False, index=True),
        *(_required(name, sa.String) for name in ("text", "quote", "before", "after")),
        sa.Column("passage", sa.JSON),
        _required("written_at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "bookmarks",
        sa.Column("book_id", sa.String, sa.ForeignKey("books.id", ondelete="CASCADE"), primary_key=True),
        *(_required(name, sa.Integer) for name in ("page", "block")),
    )
