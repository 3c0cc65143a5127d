"""A worker that runs the heads of many lanes side by side."""

import asyncio
import logging
import random
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import ClassVar, Generic, TypeVar

from peewee import OperationalError

from core import events
from core.clock import Clock
from core.delivery import lanes
from core.delivery.channel import Channel
from core.delivery.lanes import Q
from core.store import Store
from core.worker import RETRY, Worker
from models.base import database

log = logging.getLogger(__name__)
T = TypeVar("T")
_MOST_COUNTED = 4  # of the attempts that the database spoiled
_HELPING = 16  # rows claimed at a time from a shared queue, so that a burst goes to whoever comes back soonest


@dataclass(frozen=True)
class Lease(Generic[Q]):
    """The right to work on one row, for as long as the claim on it stands."""

    row: Q
    store: Store
    clock: Clock

    async def run(self, work: Callable[[datetime], T], *, beside: bool = False) -> T:
        """A transaction that commits only while the claim stands."""

        def fenced() -> T:
            lanes.check(self.row)
            return work(self.clock.now())

        return await self.store.run(partial(copy_context().run, fenced), beside=beside)  # with the log's ids


class LaneWorker(Worker, Generic[Q, T]):
    """`T` is what the work needs from a row's sealed columns, which can be read only in a transaction."""

    is_everywhere = True
    table: type[Q]
    lease: ClassVar[timedelta]
    waits_only_to_retry: ClassVar[bool] = False  # and never for a time that someone chose
    acts_outside: ClassVar[bool] = False  # before it commits anything more than its claim

    def __init__(self, store: Store, clock: Clock, channels: Mapping[str, Channel]) -> None:
        super().__init__(store, clock)
        self.channels = channels
        self._in_hand: dict[str, Q] = {}
        self._more_waiting = False
        self._has_strays = False  # claims of this process's that nothing is working on
        self._must_hurry = False

    @abstractmethod
    def unseal(self, row: Q, now: datetime) -> T: ...

    @abstractmethod
    async def work(self, row: Q, content: Future[T]) -> None:
        """See a claimed row out of its lane, or postpone it. `content.result()` raises if the row is damaged."""

    def serves(self, channel: Channel) -> bool:
        return True

    def find(self, channel: str, now: datetime, most: int, in_hand: Collection[Q]) -> tuple[list[Q], bool]:
        """Rows to claim, and whether others must wait for some of those in hand to end."""
        return lanes.ready(self.table, channel, now, most), False

    async def step(self) -> datetime | None:
        if self._must_hurry:
            await self.store.run(lambda: lanes.hurry(self.table, self.clock.now()), durable=False)
            self._must_hurry = False
        names = [name for name, channel in self.channels.items() if self.serves(channel)]
        if self.store.is_shared:
            random.shuffle(names)  # or one channel's backlog would fill every helping
        busy = dict(self._in_hand)
        has_strays, self._has_strays = self._has_strays, False
        # A process outlives a crash of its server. If its claim didn't, another would do the same, unawares.
        durable = self.acts_outside and self.store.is_shared
        try:
            claimed, self._more_waiting, next_at = await self.store.run(
                lambda: self._claim(names, busy, has_strays=has_strays), durable=durable, beside=True
            )
        except OperationalError:
            self._has_strays = True  # it may have been committed all the same
            raise
        if self._more_waiting and (busy.keys() - self.running or (claimed and self.store.is_shared)):
            self.wake()  # what stood in its way has ended meanwhile, or it may have another helping
        for row, content in claimed:
            self._in_hand[row.id] = row
            self.running[row.id] = asyncio.create_task(self._see_through(row, content))
        return next_at

    def _reckon_again(self) -> None:
        self._must_hurry = self.waits_only_to_retry
        self.wake()

    def _claim(
        self, channels: list[str], busy: Mapping[str, Q], *, has_strays: bool
    ) -> tuple[list[tuple[Q, Future[T]]], bool, datetime | None]:
        """Also returns whether a ready row may have been left, and when the next will be ready."""
        now, room = self.clock.now(), self.width - len(busy)
        if has_strays:
            lanes.release_own(self.table, now, list(busy))
        ready: list[Q] = []
        any_left = False
        most = min(room, _HELPING) if self.store.is_shared else (self.width + 1) * len(channels)
        for channel in channels:
            if len(ready) < most:
                found, left = self.find(channel, now, min(most - len(ready), self.width + 1), busy.values())
                ready, any_left = ready + found, any_left or left
        # Rows that are running here are left out, so that a jump of the clock cannot start one twice.
        claimed = [(row, self._take(row, now)) for row in [row for row in ready if row.id not in busy][:room]]
        next_at = min(filter(None, (lanes.next_ready(self.table, name, now) for name in channels)), default=None)
        return claimed, any_left or len(ready) > len(claimed) or len(ready) == most, next_at

    def _take(self, row: Q, now: datetime) -> Future[T]:
        lanes.claim(row, now + self.lease)
        content: Future[T] = Future()
        try:
            content.set_result(self.unseal(row, now))
        except OperationalError:
            raise
        except Exception as error:
            content.set_exception(error)
        return content

    async def _see_through(self, row: Q, content: Future[T]) -> None:
        events.working_on(**{self.table._meta.table_name: row.id}, channel=row.channel)
        try:
            await self.work(row, content)
        except lanes.LeaseLostError:
            log.info("a row was taken away")
        except Exception as error:
            log.exception("work on a row could not be recorded, and will be tried again")
            self.failures += 1
            await self._give_back(row, error)
        finally:
            del self.running[row.id], self._in_hand[row.id]
            if self._more_waiting:
                self.wake()

    async def _give_back(self, claimed: Q, error: Exception) -> None:
        def postpone() -> None:
            row, wait = lanes.hold(claimed), RETRY
            if database.is_own_trouble(error):  # no reason ever to give up on the row, but each try may cost
                row.attempts = min(row.attempts, _MOST_COUNTED)
                wait *= 2 ** (row.attempts - 1)
            lanes.postpone(row, self.clock.now() + wait)

        try:
            await self.store.run(postpone)
        except Exception:
            log.warning("a row waits until the database can be written")
            self._has_strays = True
            self.wake()
