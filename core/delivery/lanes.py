"""What the inbox and the outbox share: rows in lanes, claimed with leases.

Only the row at the head of a lane has a `ready_at`. That keeps each lane in order, lets no lane hold up another,
and makes finding work one index lookup however long the queue is. A lease is a `ready_at` in the future:
if its holder dies, the row simply becomes ready again.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import TypeVar

from peewee import fn

from core.store import Topic, announce
from models.base import new_id
from models.delivery import Inbox, Queued

PENDING = "pending"
Q = TypeVar("Q", bound=Queued)


class LeaseLostError(Exception):
    """Someone else has the row now, or it is gone."""


def join(row: Queued, now: datetime, *, position: int | None = None) -> None:
    """Put a row in its lane, by default at the back. The caller saves it."""
    table = type(row)
    last = table.select(fn.MAX(table.position)).where(table.lane == row.lane, table.state == PENDING).scalar()
    row.position = (last or 0) + 1 if position is None else position
    row.state = PENDING
    row.ready_at = now if last is None else None
    _announce(row)


def claim(
    table: type[Q], channels: Collection[str], busy: Collection[str], most: int, now: datetime, lease: timedelta
) -> tuple[list[Q], datetime | None]:
    """Lease up to `most` rows that are ready, and say when the next will be."""
    heads = (
        table.select()
        .where(table.channel.in_(channels), table.ready_at.is_null(False), table.id.not_in(busy))
        .order_by(table.ready_at)
        .limit(most)
    )
    claimed: list[Q] = []
    for row in list(heads):
        if row.ready_at is not None and row.ready_at > now:
            return claimed, row.ready_at
        row.change(claim=new_id(), ready_at=now + lease, attempts=row.attempts + 1)
        claimed.append(row)
    return claimed, None


def hold(claimed: Q) -> Q:
    """The row as it is now, provided that the claim on it still stands."""
    table = type(claimed)
    row = table.get_or_none(table.id == claimed.id, table.claim == claimed.claim)
    if row is None:
        raise LeaseLostError
    return row


def postpone(row: Queued, until: datetime) -> None:
    row.change(claim=None, ready_at=until)
    _announce(row)


def leave(row: Queued, state: str, now: datetime) -> None:
    """Take a row out of its lane. If it was the head, the next moves up."""
    was_head = row.ready_at is not None
    row.change(state=state, claim=None, ready_at=None)
    if was_head:
        table = type(row)
        following = table.select().where(table.lane == row.lane, table.state == PENDING).order_by(table.position)
        if successor := following.get_or_none():
            postpone(successor, now)


def has_work(table: type[Queued], channel: str) -> bool:
    return bool(table.select().where(table.channel == channel, table.ready_at.is_null(False)).exists())


def release_all(table: type[Queued], now: datetime) -> None:
    """Free every lease and end every wait. Only for a process that knows itself to be the sole writer."""
    table.update(claim=None, ready_at=now).where(table.state == PENDING, table.ready_at.is_null(False)).execute()


def _announce(row: Queued) -> None:
    announce(Topic.INBOX if isinstance(row, Inbox) else Topic.OUTBOX)
