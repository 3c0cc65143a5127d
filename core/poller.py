"""A worker for rows that each have a time to be looked at, where looking is slow: a watch, a lead, a calendar."""

import asyncio
import logging
from abc import abstractmethod
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from peewee import OperationalError, Query, fn

from core import events
from core.clock import Clock
from core.store import Store, savepoint
from core.worker import Worker
from models import scopes
from models.prepared import Prepared
from models.sealed import Polled

log = logging.getLogger(__name__)
P = TypeVar("P", bound=Polled)
J = TypeVar("J")
_AFTER_DAMAGE = timedelta(minutes=10)


class Poller(Worker, Generic[P, J]):
    """`J` is what the work needs from a row, whose sealed columns can be read only in a transaction."""

    table: type[P]

    def __init__(self, store: Store, clock: Clock) -> None:
        super().__init__(store, clock)
        self._more_waiting = False

    @abstractmethod
    def begin(self, row: P, now: datetime) -> J | None:
        """Move `next_at` on, or clear it. That is the claim: if Troth dies, the row is next looked at then."""

    @abstractmethod
    async def work(self, job: J) -> None:
        """The row may have changed or gone by the time that this has something to record."""

    async def step(self) -> datetime | None:
        busy = set(self.running)
        jobs, self._more_waiting, next_at = await self.store.run(lambda: self._claim(busy), durable=False, beside=True)
        if self._more_waiting and busy - set(self.running):
            self.wake()  # what stood in its way has ended meanwhile
        for row_id, job in jobs.items():
            self.running[row_id] = asyncio.create_task(self._see_through(row_id, job))
        return next_at

    def _claim(self, busy: set[str]) -> tuple[dict[str, J], bool, datetime | None]:
        """Also returns whether a row that is due was left, and when to look again."""
        now, jobs = self.clock.now(), {}
        due = _due.rows(self.table, now, self.width + 1)
        taken = [row for row in due if row.id not in busy][: self.width - len(busy)]
        for row in taken:
            scopes.require_solitude()
            try:
                with savepoint():
                    if (job := self.begin(row, now)) is not None:
                        jobs[row.id] = job
            except OperationalError:
                raise
            except Exception:
                log.exception("%s %s could not be begun", self.table.__name__, row.id)
                self.failures += 1
                self.table.update(next_at=now + _AFTER_DAMAGE).where(self.table.id == row.id).execute()
        is_left = len(due) > len(taken)
        if is_left and len(jobs) < len(taken):  # some needed no work, and left their places free
            return jobs, True, now
        return jobs, is_left, self.table.next_at.python_value(_next.scalar(self.table, now))

    async def _see_through(self, row_id: str, job: J) -> None:
        events.working_on(**{self.table._meta.table_name: row_id})
        try:
            await self.work(job)
        except Exception:
            log.exception("%s failed at a row", self.name)
            self.failures += 1
        finally:
            del self.running[row_id]
            if self._more_waiting:
                self.wake()


@Prepared
def _due(table: type[Polled], now: datetime, most: int) -> Query:
    return table.select().where(table.next_at <= now).order_by(table.next_at).limit(most)


@Prepared
def _next(table: type[Polled], now: datetime) -> Query:
    return table.select(fn.MIN(table.next_at)).where(table.next_at > now)
