"""A book's text: one extraction of one file by one version of a reader."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import Dialect, ForeignKey, LargeBinary, TypeDecorator, delete, insert
from sqlalchemy.orm import Mapped, Session, mapped_column

from bookwheel.shelves import blocks, packing
from bookwheel.shelves.blocks import Block
from bookwheel.shelves.database import IF_DAMAGED
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.packing import PackedPage
from bookwheel.shelves.record import Record, new_revision
from bookwheel.shelves.states import PageSource, Role


class _Blocks(TypeDecorator[list[Block]]):
    """They are written as a worker has packed them."""

    impl = LargeBinary
    cache_ok = True

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> list[Block]:
        try:
            return packing.unpacked(value or b"")
        except zlib.error:
            raise BookwheelError("A page's text in the database is garbled.", IF_DAMAGED) from None


class Text(Record):
    __tablename__ = "texts"

    revision: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    book_id: Mapped[str] = mapped_column(ForeignKey("books.id", ondelete="CASCADE"), unique=True)
    file: Mapped[str] = mapped_column(index=True, doc="The copy among the originals, named by its hash.")
    format: Mapped[str]
    reader: Mapped[int] = mapped_column(doc="The version of the format's reader that made it.")
    reader_tried: Mapped[int] = mapped_column(doc="The newest version that it has been queued for.")
    pages: Mapped[int]
    is_ocr: Mapped[bool]
    unread: Mapped[list[int]] = mapped_column(doc="The pages that need OCR and have had none.")


class PageRecord(Record):
    __tablename__ = "pages"

    revision: Mapped[int] = mapped_column(ForeignKey("texts.revision", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    label: Mapped[str | None]
    role: Mapped[Role]
    source: Mapped[PageSource]
    first_section: Mapped[int] = mapped_column(doc="The place of the section in force at the top of the page, or 0.")
    last_section: Mapped[int]
    blocks: Mapped[list[Block]] = mapped_column(_Blocks)


class SectionRecord(Record):
    __tablename__ = "sections"

    revision: Mapped[int] = mapped_column(ForeignKey("texts.revision", ondelete="CASCADE"), primary_key=True)
    place: Mapped[int] = mapped_column(primary_key=True, doc="In reading order, from 1.")
    name: Mapped[str] = mapped_column(doc="Its id: the title, with a count after it if an earlier one has the same.")
    title: Mapped[str]
    level: Mapped[int]
    page: Mapped[int]
    block: Mapped[int]
    number: Mapped[str]
    is_definition: Mapped[bool]
    address: Mapped[str]


STARTS_ON_PAGE = (PageRecord.revision == SectionRecord.revision) & (PageRecord.number == SectionRecord.page)


def store(
    session: Session,
    book: str,
    file: str,
    reader: int,
    pages: Sequence[PackedPage],
    sections: Sequence[blocks.Section],
) -> int:
    """Make this the book's text, in place of any other. Returns its revision."""
    session.execute(delete(Text).where(Text.book_id == book))
    text = Text(
        revision=new_revision(),
        book_id=book,
        file=file,
        format=file.rpartition(".")[2],
        reader=reader,
        reader_tried=reader,
        pages=len(pages),
        is_ocr=any(page.source == PageSource.OCR for page in pages),
        unread=[number for number, page in enumerate(pages, 1) if page.source == PageSource.UNREAD],
    )
    session.add(text)
    session.flush()
    session.connection().execute(insert(PageRecord), list(_page_rows(text.revision, pages, sections)))
    if sections:
        session.connection().execute(insert(SectionRecord), list(_section_rows(text.revision, sections)))
    return text.revision


def _page_rows(
    revision: int, pages: Sequence[PackedPage], sections: Sequence[blocks.Section]
) -> Iterator[dict[str, object]]:
    started = 0
    for number, page in enumerate(pages, 1):
        first = started
        while started < len(sections) and sections[started].page == number:
            started += 1
        yield {
            "revision": revision,
            "number": number,
            "first_section": first,
            "last_section": started,
            **page._asdict(),
        }


def _section_rows(revision: int, sections: Sequence[blocks.Section]) -> Iterator[dict[str, object]]:
    """Headings are named before definitions, so that a better reader's definitions rename no heading."""
    seen: Counter[str] = Counter()
    for place, section in sorted(enumerate(sections, 1), key=lambda each: each[1].is_definition):
        seen[key := section.title.casefold()] += 1
        name = section.title if seen[key] == 1 else f"{section.title} #{seen[key]}"
        yield {"revision": revision, "place": place, "name": name, **section._asdict()}
