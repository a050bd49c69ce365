"""A project's rows of topic and outcome. Nobody writes them: each comes from the call that produced its fact."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import Select, or_, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.orm import Session

from bookwheel.app.librarian.library import Library
from bookwheel.app.librarian.lookup import unknown
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.project import contract, digest
from bookwheel.shelves.project.place import Project
from bookwheel.shelves.records import IS_OWNED, Book, Event, NotebookRow, Offer, now
from bookwheel.shelves.states import OfferState, Outcome
from bookwheel.shelves.text import one_line

LIFETIMES = {Outcome.MISS: timedelta(30), Outcome.DECLINED: timedelta(90)}
_WAITING = (Outcome.OFFERED, Outcome.SUBSCRIBED)
_INVITATION = (
    "This project has now had two hits. Its user may want a shelf contract, a checked-in list of the books "
    "that it trusts: `bookwheel contract make` writes one from the notebook."
)


def clean_topic(topic: str) -> str:
    if len(topic) > limits.TOPIC_CHARACTERS or not one_line(topic):
        raise BookwheelError(
            f"A topic has 1 to {limits.TOPIC_CHARACTERS} characters.", "Name the subject in a few words."
        )
    return one_line(topic)


def key_of(topic: str) -> str:
    """Rows match by wording, apart from case and spacing. Whether a task fits a row is for the agent to judge."""
    return " ".join(topic.casefold().split())


@contextmanager
def writing(library: Library) -> Iterator[Session]:
    """A transaction that may change rows. Once it commits, the hook's copy of each changed notebook is replaced."""
    with library.db.write() as session:
        yield session
    for root in session.info.get("notebooks", ()):
        publish(library, library.project_at(root))


def publish(library: Library, project: Project) -> None:
    """Under the write lock, so that the last to write has read last."""
    with library.db.write() as session:
        digest.save_notebook(project, _rows(session, project))


def publish_all(library: Library) -> None:
    for row in library.db.rows(select(NotebookRow.project).distinct()):
        publish(library, library.project_at(row.project))


def rows(library: Library, project: Project) -> list[digest.Row]:
    with library.db.read() as session:
        return _rows(session, project)


def _rows(session: Session, project: Project) -> list[digest.Row]:
    """A hit is shown only with the books that are still owned."""
    owned = set(session.scalars(select(Book.id).where(IS_OWNED)))
    found = []
    for row in session.scalars(_live(project.root).order_by(NotebookRow.written_at.desc())):
        books = [book for book in row.books if book in owned or row.outcome != Outcome.HIT]
        if books or row.outcome != Outcome.HIT:
            expires = row.expires_at.isoformat(timespec="seconds") if row.expires_at else None
            found.append(digest.Row(row.topic, row.outcome, books, expires))
    return found


def _live(root: str) -> Select[NotebookRow]:
    is_current = or_(NotebookRow.expires_at.is_(None), NotebookRow.expires_at > now())
    return select(NotebookRow).where(NotebookRow.project == root, is_current)


def record(session: Session, root: str | None, topic: str, outcome: Outcome, books: Sequence[str] = ()) -> None:
    """A hit outranks every other outcome: a gap beside it, or a no to one more book, leaves it standing."""
    if root is None or not topic:
        return
    row = session.get(NotebookRow, (root, key_of(topic)))
    if row is None:
        session.add(
            row := NotebookRow(
                project=root, key=key_of(topic), topic=topic, outcome=Outcome.MISS, books=[], written_at=now()
            )
        )
    elif (row.outcome == Outcome.HIT != outcome and _has_owned_book(session, row)) or (
        row.outcome in _WAITING and outcome == Outcome.MISS
    ):
        return
    if outcome == Outcome.HIT != row.outcome:
        count(session, root, "hits")
    is_same = row.outcome == outcome or (row.outcome in _WAITING and outcome in _WAITING)
    _set(session, row, outcome, list(dict.fromkeys([*(row.books if is_same else ()), *books])))


def follow_offer(session: Session, offer: Offer, outcome: Outcome | None) -> None:
    """Move every row that waits on this offer's listing. None means that the offer has merely lapsed."""
    waiting = session.scalars(select(NotebookRow).where(NotebookRow.outcome.in_(_WAITING)))
    for row in [row for row in waiting if offer.listing_id in row.books]:
        others = [listing for listing in row.books if listing != offer.listing_id]
        if outcome == Outcome.HIT:
            record(session, row.project, row.topic, outcome, [str(offer.book_id)])
        elif outcome == Outcome.SUBSCRIBED:
            _set(session, row, outcome, row.books)
        elif others:
            _set(session, row, row.outcome, others)
        elif outcome:
            _set(session, row, outcome, row.books if outcome == Outcome.DECLINED else [])
        else:
            _delete(session, row)
    if outcome == Outcome.HIT:
        record(session, offer.project, offer.topic, outcome, [str(offer.book_id)])


def expire_misses(session: Session, topic: str) -> None:
    """Something has arrived that may cover the topic, so it is worth asking again."""
    misses = select(NotebookRow).where(NotebookRow.key == key_of(topic), NotebookRow.outcome == Outcome.MISS)
    for row in session.scalars(misses).all():
        _delete(session, row)


def forget(library: Library, project: Project, topic: str) -> None:
    """Forgetting a decline also lets its book be offered again."""
    with writing(library) as session:
        if (row := session.get(NotebookRow, (project.root, key_of(topic)))) is None:
            topics = [row.topic for row in session.scalars(_live(project.root))]
            raise unknown("notebook row", topic, topics, "`bookwheel notebook` shows the rows.")
        for offer in session.scalars(select(Offer).where(Offer.state == OfferState.DECLINED)):
            if offer.listing_id in row.books:
                offer.state = OfferState.EXPIRED
        _delete(session, row)


def count(session: Session, root: str, kind: str) -> None:
    """One more of a step in the funnel."""
    first = insert(Event).values(project=root, kind=kind, times=1)
    session.execute(first.on_conflict_do_update(index_elements=["project", "kind"], set_={"times": Event.times + 1}))


def take_invitation(session: Session, project: Project) -> list[str]:
    """The invitation to make a contract: once, from the second hit on, for the result of the call that asks."""
    hits = session.get(Event, (project.root, "hits"), populate_existing=True)
    is_due = hits and hits.times >= 2 and session.get(Event, (project.root, "invitations")) is None
    if not is_due or os.path.lexists(contract.path_of(project)):
        return []
    count(session, project.root, "invitations")
    return [_INVITATION]


def _has_owned_book(session: Session, row: NotebookRow) -> bool:
    return session.scalar(select(Book.id).where(Book.id.in_(row.books), IS_OWNED)) is not None


def _set(session: Session, row: NotebookRow, outcome: Outcome, books: list[str]) -> None:
    row.outcome, row.books, row.written_at = outcome, books, now()
    row.expires_at = now() + LIFETIMES[outcome] if outcome in LIFETIMES else None
    session.info.setdefault("notebooks", set()).add(row.project)


def _delete(session: Session, row: NotebookRow) -> None:
    session.delete(row)
    session.info.setdefault("notebooks", set()).add(row.project)
