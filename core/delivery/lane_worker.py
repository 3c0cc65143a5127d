"""A worker that runs the heads of many lanes side by side."""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar, Generic, TypeVar

from core.clock import Clock
from core.delivery import lanes
from core.delivery.channel import Channel
from core.delivery.lanes import Q
from core.store import Store
from core.worker import RETRY, Worker

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(frozen=True)
class Lease(Generic[Q]):
    """The right to work on one row, for as long as the claim on it stands."""

    row: Q
    store: Store
    clock: Clock

    async def run(self, work: Callable[[datetime], T]) -> T:
        """A transaction that commits only while the claim stands."""

        def fenced() -> T:
            lanes.check(self.row)
            return work(self.clock.now())

        return await self.store.run(fenced)


class LaneWorker(Worker, Generic[Q]):
    table: type[Q]
    lease: ClassVar[timedelta]
    width: ClassVar[int]  # how many rows at once

    def __init__(self, store: Store, clock: Clock, channels: Mapping[str, Channel]) -> None:
        super().__init__(store, clock)
        self.channels = channels
        self.running: dict[str, asyncio.Task[None]] = {}

    @abstractmethod
    async def work(self, row: Q) -> None:
        """See a claimed row out of its lane, or postpone it."""

    def serves(self, channel: Channel) -> bool:
        return True

    async def step(self) -> datetime | None:
        if len(self.running) >= self.width:
            return None
        names = [name for name, channel in self.channels.items() if self.serves(channel)]
        # Rows that are running here are left out, so that a jump of the clock cannot start one twice.
        busy = set(self.running)
        rows, next_at = await self.store.run(lambda: self._claim(names, busy), durable=False)
        for row in rows:
            self.running[row.id] = asyncio.create_task(self._see_through(row))
        return next_at

    def _claim(self, channels: list[str], busy: set[str]) -> tuple[list[Q], datetime | None]:
        now = self.clock.now()
        rows: list[Q] = []
        for channel in channels:
            rows += lanes.claim(self.table, channel, busy, self.width - len(busy) - len(rows), now, self.lease)
        return rows, min(filter(None, (lanes.next_ready(self.table, name, now) for name in channels)), default=None)

    async def abandon(self) -> None:
        """Stop whatever is still running. Its rows stay in the queue for the next start."""
        tasks = list(self.running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _see_through(self, row: Q) -> None:
        try:
            await self.work(row)
        except lanes.LeaseLostError:
            log.info("%s %s was taken away", self.table.__name__, row.id)
        except Exception:
            log.exception("%s %s could not be recorded, and will be tried again", self.table.__name__, row.id)
            await self._give_back(row)
        finally:
            del self.running[row.id]
            self.wake()

    async def _give_back(self, row: Q) -> None:
        try:
            await self.store.run(lambda: lanes.postpone(lanes.hold(row), self.clock.now() + RETRY))
        except Exception:
            log.warning("%s %s waits for its lease to run out", self.table.__name__, row.id)
