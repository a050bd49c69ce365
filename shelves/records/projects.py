"""What each project has asked of the library. A project is known by its root folder."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from bookwheel.shelves.records.base import Record, now
from bookwheel.shelves.states import Outcome


class NotebookRow(Record):
    __tablename__ = "notebook_rows"

    project: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    topic: Mapped[str]
    outcome: Mapped[Outcome]
    books: Mapped[list[str]]
    written_at: Mapped[datetime]
    expires_at: Mapped[datetime | None]


class Scouting(Record):
    """What a scout returned, so that a later read can be credited to its topic."""

    __tablename__ = "scoutings"

    id: Mapped[int] = mapped_column(primary_key=True)
    project: Mapped[str] = mapped_column(index=True)
    topic: Mapped[str]
    unread: Mapped[list[str]]
    read: Mapped[list[str]] = mapped_column(default=list)
    at: Mapped[datetime] = mapped_column(default=now)


class Event(Record):
    """How often a step of the funnel has happened in a project."""

    __tablename__ = "events"

    project: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    times: Mapped[int]
