"""What is waiting. Each question is a lookup in an index, and stays cheap however many rows there are."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from peewee import SQL, fn

from core.delivery import inbox, lanes, outbox
from core.delivery.lane_worker import LaneWorker
from core.poller import Poller
from core.schedule.tasks import State
from core.schedule.ticker import Ticker
from core.worker import Worker
from models.delivery import Inbox, Outbox, Queued
from models.schedule import Task

MOST_COUNTED = 100_000
_COUNTED: list[tuple[type[Queued], str]] = [(table, lanes.PENDING) for table in lanes.TABLES]
_COUNTED += [(Inbox, inbox.PARKED), (Outbox, outbox.HELD), (Outbox, outbox.FAILED)]
Front = tuple[tuple[str, datetime], ...]  # the id and the time of the first row of each queue, if it is due


def front(worker: Worker, now: datetime) -> Front:
    """What a worker should take next. For as long as it gets on, this is empty or keeps changing."""
    match worker:
        case Ticker():
            return front_of_tasks(now)
        case LaneWorker(table=table):
            served = [name for name, channel in worker.channels.items() if worker.serves(channel)]
            return sum((_first(table.ready_at, now, table.channel == name) for name in served), ())
        case Poller(table=table):
            return _first(table.next_at, now, table.id.not_in(list(worker.running)))
    return ()


def front_of_tasks(now: datetime) -> Front:
    return _first(Task.next_at, now, Task.state == State.ACTIVE) + _first(Task.insist_at, now)


def failing(channels: Collection[str], now: datetime) -> list[str]:
    """Those where a message has long been failing. Between attempts, and during one, its `ready_at` lies ahead."""
    is_stuck = (Outbox.failures >= outbox.STUCK_FAILURES) & (
        fn.COALESCE(Outbox.due_at, Outbox.created_at) <= Outbox.created_at.db_value(now - outbox.STUCK_AFTER)
    )
    tried = Outbox.select().where(Outbox.ready_at > now, is_stuck)
    return [name for name in channels if tried.where(Outbox.channel == name).exists()]


def sizes(now: datetime) -> Iterator[tuple[str, str, int, datetime | None]]:
    """For each queue and state: how many rows, up to `MOST_COUNTED`, and since when the oldest has been there."""
    yield "task", "due", *_measure(Task.next_at, Task.state == State.ACTIVE, Task.next_at <= now)
    for table, state in _COUNTED:
        yield table._meta.table_name, state, *_measure(table.created_at, table.state == state)


def _first(time: Any, now: datetime, *conditions: Any) -> Front:
    if not time.model.has_rows():
        return ()
    due = time.model.select(time.model.id, time).where(time <= now, *conditions)
    return tuple(due.order_by(time).limit(1).tuples())


def _measure(time: Any, *conditions: Any) -> tuple[int, datetime | None]:
    rows = time.model.select(SQL("1")).where(*conditions)
    return rows.limit(MOST_COUNTED).count(), rows.select(time).order_by(time).limit(1).scalar()
