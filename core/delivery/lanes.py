"""What the inbox, the outbox and the queue of runs share: rows in lanes, claimed with leases.

Only the row at the head of a lane has a `ready_at`. That keeps each lane in order, lets no lane hold up another,
and makes finding work one index lookup however long the queue is. A lease is a `ready_at` in the future:
if its holder dies, the row simply becomes ready again.

Where processes share a database, clocks may differ and jump, so a claim lasts for as long as its holder's session with
the server. That ends soon after the process dies or hangs, and the `Reaper` then frees the claim.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Any, TypeVar

from peewee import ModelSelect, Query, fn

from core.store import Topic, announce
from models import scopes
from models.base import database, new_id
from models.delivery import Inbox, Outbox, Queued
from models.memory import Capture
from models.prepared import Prepared
from models.schedule import Run

PENDING = "pending"
_TOPICS: dict[type[Queued], Topic] = {
    Inbox: Topic.INBOX,
    Outbox: Topic.OUTBOX,
    Run: Topic.RUNS,
    Capture: Topic.CAPTURES,
}
TABLES = tuple(_TOPICS)
Q = TypeVar("Q", bound=Queued)


class LeaseLostError(Exception):
    """Someone else has the row now, or it is gone."""


def join(row: Queued, now: datetime, *, position: int | None = None) -> None:
    """Put a row in its lane, by default at the back. The caller saves it."""
    _hold_lane(row)
    last = _last_position.scalar(type(row), row.lane)
    row.position = (last or 0) + 1 if position is None else position
    row.state = PENDING
    row.ready_at = now if last is None else None
    _announce(row)


def ready(table: type[Q], channel: str, now: datetime, most: int) -> list[Q]:
    """On a shared database these rows are now the caller's alone, so it should ask for no more than it will claim."""
    return _own(_ready.rows(table, channel, now, most))


def ready_to_send(channel: str, now: datetime, most: int, *, is_bulk: bool) -> list[Outbox]:
    return _own(_ready_to_send.rows(channel, now, most, is_bulk))


def claim(row: Queued, until: datetime) -> None:
    row.change(claim=f"{database.process}:{new_id()}", ready_at=until, attempts=row.attempts + 1)


def next_ready(table: type[Queued], channel: str, now: datetime) -> datetime | None:
    moment: datetime | None = table.ready_at.python_value(_next_ready.scalar(table, channel, now))
    return moment


def check(claimed: Queued) -> None:
    """Raise unless the claim on a row still stands, and so the row is still as it was read."""
    _hold_lane(claimed)
    if _claim_on.scalar(type(claimed), claimed.id) != claimed.claim:
        raise LeaseLostError
    scopes.own(claimed.id)


def hold(claimed: Q) -> Q:
    """A copy of a claimed row to change. The original stays true if the transaction fails."""
    check(claimed)
    return claimed.copy()


def postpone(row: Queued, until: datetime) -> None:
    row.change(claim=None, ready_at=until)
    _announce(row)


def leave(row: Queued, state: str, now: datetime) -> None:
    """Take a row out of its lane. If it was the head, the next moves up."""
    was_head = row.ready_at is not None
    row.change(state=state, claim=None, ready_at=None)
    if was_head and (successor := _first_in_lane.first(type(row), row.lane)):
        postpone(successor, now)


def hurry(table: type[Queued], now: datetime) -> None:
    """End every wait between attempts."""
    table.update(ready_at=now).where(table.state == PENDING, table.claim.is_null(), table.ready_at > now).execute()


def mend(table: type[Queued], now: datetime) -> None:
    """Give a head to any lane that has lost its own to a deletion."""
    waiting = table.select(table.lane).where(table.state == PENDING).group_by(table.lane)
    for headless in list(waiting.having(fn.COUNT(table.ready_at) == 0)):
        postpone(_first_in_lane.first(table, headless.lane), now)


def sweep(now: datetime) -> None:
    """A row that went with a person, a chat or an agent may have been the head of its lane."""
    for table in TABLES:
        mend(table, now)


def has_work(table: type[Queued], channel: str, by: datetime) -> bool:
    """Whether a row is being worked on, or will be ready `by` then."""
    at_hand = table.claim.is_null(False) | (table.ready_at <= by)
    return bool(table.select().where(table.channel == channel, table.ready_at.is_null(False), at_hand).exists())


def release(table: type[Queued], now: datetime, living: Collection[str]) -> None:
    """Free every claim but those of these processes."""
    _free(table, now, *(~_claimed_by(table, process) for process in living))


def release_own(table: type[Queued], now: datetime, in_hand: Collection[str]) -> None:
    """Free this process's claims on all rows but these. The database left them so, and they count as one try."""
    _free(table, now, _claimed_by(table, database.process), table.id.not_in(in_hand), attempts=1)


def _free(table: type[Queued], now: datetime, *conditions: Any, **changes: Any) -> None:
    claimed = (table.state == PENDING) & table.claim.is_null(False)
    if table.update(claim=None, ready_at=now, **changes).where(claimed, *conditions).execute():
        announce(_TOPICS[table])


def _claimed_by(table: type[Queued], process: str) -> Any:
    return table.claim.startswith(f"{process}:")


def _own(rows: list[Q]) -> list[Q]:
    scopes.own(*(row.id for row in rows))
    return rows


def _heads(table: type[Queued], channel: str, now: datetime, most: int) -> "ModelSelect[Any]":
    heads = table.select().where(table.channel == channel, table.ready_at <= now).order_by(table.ready_at).limit(most)
    return heads.where(table.claim.is_null()).for_update(skip_locked=True) if database.is_shared else heads


def _hold_lane(row: Queued) -> None:
    if row.scope is not None:
        scopes.hold(row.scope)


def _announce(row: Queued) -> None:
    announce(_TOPICS[type(row)])


@Prepared
def _last_position(table: type[Queued], lane: str) -> Query:
    return table.select(fn.MAX(table.position)).where(table.lane == lane, table.state == PENDING)


@Prepared
def _first_in_lane(table: type[Queued], lane: str) -> Query:
    return table.select().where(table.lane == lane, table.state == PENDING).order_by(table.position).limit(1)


@Prepared
def _ready(table: type[Queued], channel: str, now: datetime, most: int) -> Query:
    return _heads(table, channel, now, most)


@Prepared
def _ready_to_send(channel: str, now: datetime, most: int, is_bulk: bool) -> Query:
    return _heads(Outbox, channel, now, most).where(Outbox.is_bulk == is_bulk)


@Prepared
def _next_ready(table: type[Queued], channel: str, now: datetime) -> Query:
    return table.select(fn.MIN(table.ready_at)).where(table.channel == channel, table.ready_at > now)


@Prepared
def _claim_on(table: type[Queued], row_id: str) -> Query:
    return table.select(table.claim).where(table.id == row_id)
