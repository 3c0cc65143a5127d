"""The inbox: every event is stored before it is acknowledged, and stays until it has been handled."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from peewee import Query

from core.delivery import lanes
from core.delivery.messages import Arrival, Event, Incoming
from core.sweeper import purge
from models import scopes
from models.delivery import Inbox, Journal
from models.keys import INSTALL, keyring
from models.prepared import Prepared

HANDLED = "handled"
PARKED = "parked"
KEPT = timedelta(days=7)  # longer than any platform goes on redelivering


def accept(channel: str, arrivals: Sequence[Arrival], now: datetime) -> list[str]:
    """Store the events that are new, and return their rows' ids."""
    stored = []
    scopes.hold(*sorted({f"{channel}:{arrival.lane}" for arrival in arrivals}))
    for arrival in sorted(arrivals, key=lambda arrival: arrival.position or 0):
        external_id = f"{channel}:{arrival.id}"
        if _known.scalar(external_id):
            continue
        row = Inbox(
            key=keyring.key_for(INSTALL, "intake"),
            external_id=external_id,
            channel=channel,
            lane=f"{channel}:{arrival.lane}",
            payload=arrival.payload,
            created_at=now,
        )
        lanes.join(row, now, position=arrival.position)
        row.save(force_insert=True)
        stored.append(row.id)
    return stored


def finish(row: Inbox, now: datetime) -> None:
    """Keep only the id, by which a repeat is known."""
    _clear_journal.run(row.id)
    row.payload = None
    lanes.leave(row, HANDLED, now)


def fingerprint(channel: str, author: str) -> str:
    return keyring.digest(f"author:{channel}:{author}")


def park(row: Inbox, event: Event | None, now: datetime) -> None:
    """Set aside an event that cannot be handled, so that its lane moves on."""
    row.author = fingerprint(row.channel, event.author.id) if isinstance(event, Incoming) else None
    lanes.leave(row, PARKED, now)


def retry_parked(now: datetime) -> int:
    rows = list(Inbox.select().where(Inbox.state == PARKED).order_by(Inbox.created_at, Inbox.position))
    for row in rows:
        lanes.join(row, now)
        row.change(attempts=0)
    return len(rows)


def count(state: str) -> int:
    return int(Inbox.select().where(Inbox.state == state).count())


def sweep(now: datetime) -> None:
    purge(Inbox, Inbox.state.in_([HANDLED, PARKED]), Inbox.created_at < now - KEPT)


@Prepared
def _known(external_id: str) -> Query:
    return Inbox.select(Inbox.id).where(Inbox.external_id == external_id)


@Prepared
def _clear_journal(row_id: str) -> Query:
    return Journal.delete().where(Journal.inbox == row_id)
