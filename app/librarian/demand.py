"""Counting a report toward its gap, inside the transaction of whatever found the lack."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from bookwheel.app.librarian.notebook import key_of
from bookwheel.shelves.records import Demand, Gap, now
from bookwheel.shelves.states import GapState


def report(session: Session, project: str, topic: str, title: str | None, known: Sequence[str]) -> Gap:
    """`known` names what matches now and was found wanting. A dismissed gap stays dismissed; a resolved one reopens."""
    gap = gap_for(session, topic, title)
    gap.known, gap.reported_at = sorted({*gap.known, *known}), now()
    gap.covering_books, gap.covering_listings = [], []
    if gap.state == GapState.RESOLVED:
        gap.state = GapState.OPEN
    demand_of(session, gap, project).reports += 1
    return gap


def gap_for(session: Session, topic: str, title: str | None) -> Gap:
    key = f"title:{key_of(title)}" if title else f"topic:{key_of(topic)}"
    if (gap := session.scalar(select(Gap).where(Gap.key == key))) is None:
        session.add(gap := Gap(key=key, topic=topic, title=title))
        session.flush()
    return gap


def demand_of(session: Session, gap: Gap, project: str) -> Demand:
    if (found := session.get(Demand, (gap.id, project))) is None:
        session.add(found := Demand(gap_id=gap.id, project=project, reports=0))
    return found
