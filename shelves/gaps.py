"""Gaps: topics and titles that nobody could supply, and how often each project has asked."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ForeignKey, func, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.notebook import key_of
from bookwheel.shelves.record import Record, now
from bookwheel.shelves.states import GapState


class Gap(Record):
    __tablename__ = "gaps"

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    topics: Mapped[list[str]] = mapped_column(doc="One, with any merged into it, or all that a title is wanted for.")
    title: Mapped[str | None]
    state: Mapped[GapState] = mapped_column(default=GapState.OPEN)
    known: Mapped[list[str]] = mapped_column(default=list, doc="What matched when it was reported, and fell short.")
    covering_books: Mapped[list[str]] = mapped_column(default=list)
    covering_listings: Mapped[list[str]] = mapped_column(default=list)
    reported_at: Mapped[datetime] = mapped_column(default=now)
    reviewed: Mapped[str] = mapped_column(default="", doc="Names the books and listings that it was last held against.")


class Demand(Record):
    __tablename__ = "demands"

    gap_id: Mapped[int] = mapped_column(ForeignKey("gaps.id", ondelete="CASCADE"), primary_key=True)
    project: Mapped[str] = mapped_column(primary_key=True)
    reports: Mapped[int]


def mark_of(book: str) -> str:
    """A book as `Gap.known` names it, apart from the listing that may share its id."""
    return f"book:{book}"


def report(session: Session, root: str, topics: Sequence[str], title: str | None, known: Sequence[str]) -> Gap:
    """`known` names what matches now and was found wanting. A dismissed gap stays dismissed; a resolved one reopens."""
    gap = gap_for(session, topics, title)
    gap.known, gap.reported_at = sorted({*gap.known, *known}), now()
    gap.covering_books, gap.covering_listings, gap.reviewed = [], [], ""
    if gap.state == GapState.RESOLVED:
        gap.state = GapState.OPEN
    demand_of(session, gap, root).reports += 1
    return gap


def gap_for(session: Session, topics: Sequence[str], title: str | None) -> Gap:
    """The title's gap or else the first topic's, made if need be, and now with these topics too."""
    key = f"title:{key_of(title)}" if title else f"topic:{key_of(topics[0])}"
    gap = session.scalar(select(Gap).where(Gap.key == key)) or (None if title else _merged_with(session, topics[0]))
    if gap is None:
        session.add(gap := Gap(key=key, topics=[], title=title))
        session.flush()
    for topic in topics:
        if key_of(topic) not in map(key_of, gap.topics):
            gap.topics = [*gap.topics, topic]
    return gap


def absorb(session: Session, gap: Gap, twin: Gap) -> None:
    if titled := next((each for each in (gap, twin) if each.title), None):
        raise BookwheelError(f"Gap {titled.id} is for one particular book.", "Only gaps for topics can be merged.")
    for demand in session.scalars(select(Demand).where(Demand.gap_id == twin.id)).all():
        demand_of(session, gap, demand.project).reports += demand.reports
    gap.topics, gap.known = [*gap.topics, *twin.topics], sorted({*gap.known, *twin.known})
    gap.reported_at, gap.reviewed = max(gap.reported_at, twin.reported_at), ""
    session.delete(twin)
    session.flush()


def _merged_with(session: Session, topic: str) -> Gap | None:
    merged = session.scalars(select(Gap).where(Gap.title.is_(None), func.json_array_length(Gap.topics) > 1))
    return next((gap for gap in merged if key_of(topic) in map(key_of, gap.topics)), None)


def demand_of(session: Session, gap: Gap, root: str) -> Demand:
    if (found := session.get(Demand, (gap.id, root))) is None:
        session.add(found := Demand(gap_id=gap.id, project=root, reports=0))
    return found
