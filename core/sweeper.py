"""Deleting what has outlived its use, a batch at a time, so that chat gets its turns however much expires at once."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from peewee import OperationalError

from core.clock import Clock
from core.store import Store, Topic, announce, savepoint
from core.worker import Worker
from models.base import Row

log = logging.getLogger(__name__)
Sweep = Callable[[datetime], None]
BATCH = 500
WITH_KEYS = 20  # the batch for people and chats, each of which takes its keys and all its rows with it
_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_hourly: set[Sweep] = set()
_full_batches: list[int] = []  # of the sweep in hand


def hourly(sweep: Sweep) -> Sweep:
    """Marks a sweep that has to read a table through, as no index leads to what it is after."""
    _hourly.add(sweep)
    return sweep


def purge(table: type[Row], *conditions: Any) -> None:
    """Delete a batch. If it was a full one, the sweep is run again at once."""
    if table.has_rows():
        batch = table.select(table.id).where(*conditions).limit(BATCH)
        _count(table.delete().where(table.id.in_(batch)).execute(), BATCH)


def some(query: Any, most: int | None = None) -> list[Any]:
    """A batch of rows, each of which the sweep must take out of the query's reach."""
    rows = list(query.limit(most or BATCH)) if query.model.has_rows() else []
    _count(len(rows), most or BATCH)
    return rows


def _count(taken: int, most: int) -> None:
    if taken == most:
        _full_batches.append(taken)


class Sweeper(Worker):
    """Also empties the write-ahead log of what was deleted. Some sweeps are of memory."""

    def __init__(self, store: Store, clock: Clock, sweeps: Sequence[Sweep]) -> None:
        super().__init__(store, clock)
        self.sweeps = sweeps
        self._done_at: dict[Sweep, datetime] = {}
        self._broken: set[Sweep] = set()

    @property
    def keeps_failing(self) -> bool:
        return super().keeps_failing or bool(self._broken)

    async def step(self) -> datetime:
        now = self.clock.now()
        due = left = [sweep for sweep in self.sweeps if self._is_due(sweep, now)]
        while left:
            left = await self.store.run(lambda: self._sweep(left, now))  # noqa: B023
        self._done_at |= dict.fromkeys(due, now)
        return now + _MINUTE

    def _is_due(self, sweep: Sweep, now: datetime) -> bool:
        last = self._done_at.get(sweep)
        return sweep not in _hourly or sweep in self._broken or last is None or not last <= now < last + _HOUR

    def _sweep(self, sweeps: list[Sweep], now: datetime) -> list[Sweep]:
        """Returns what is still to be done: from the first that has more on, as a sweep may count on those before."""
        for place, sweep in enumerate(sweeps):
            if self._has_more(sweep, now):
                return sweeps[place:]
        announce(Topic.ERASED)
        return []

    def _has_more(self, sweep: Sweep, now: datetime) -> bool:
        """One that fails holds up no other."""
        _full_batches.clear()
        try:
            with savepoint():
                sweep(now)
        except OperationalError:
            raise
        except Exception:
            log.exception("the sweep of %s failed", sweep.__module__)
            self.failures += 1
            self._broken.add(sweep)
            return False
        self._broken.discard(sweep)
        return bool(_full_batches)
