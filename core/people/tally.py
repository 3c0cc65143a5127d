"""Rate limits that a restart does not reset."""

from datetime import datetime, timedelta

from core.sweeper import purge
from models import scopes
from models.people import Tally


def count(what: str, now: datetime) -> int:
    tally = Tally.get_or_none(Tally.id == what, Tally.resets_at > now)
    return tally.count if tally else 0


def add(what: str, window: timedelta, now: datetime) -> int:
    """Count one more, and return how many there have been in this window."""
    scopes.hold(what)
    tally = Tally.get_or_none(Tally.id == what)
    if tally is None:
        tally = Tally.create(id=what, count=0, resets_at=now)
    if tally.resets_at <= now:
        tally.change(count=1, resets_at=now + window)
    else:
        tally.change(count=tally.count + 1)
    return tally.count


def sweep(now: datetime) -> None:
    purge(Tally, Tally.resets_at <= now)
