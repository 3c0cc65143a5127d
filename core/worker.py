"""A worker is a loop around one step. A commit or an alarm wakes it; it never polls."""

import asyncio
import logging
from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import ClassVar, TypeVar

from core.clock import Clock
from core.store import Store, Topic

log = logging.getLogger(__name__)
RETRY = timedelta(seconds=5)
_KEEPS_FAILING_AFTER = 30  # seconds without a step that worked


class Worker(ABC):
    topic: ClassVar[Topic | None] = None  # a commit that announces this wakes it
    # Of the processes that share a database, only one runs a worker that has a topic, unless this is set.
    is_everywhere: ClassVar[bool] = False
    width: ClassVar[int] = 1  # how many rows at once

    def __init__(self, store: Store, clock: Clock) -> None:
        self.store = store
        self.clock = clock
        self.running: dict[str, asyncio.Task[None]] = {}  # what its steps have started, by row
        self.name = type(self).__name__
        self.failures = 0
        self.is_on_standby = self.has_ended = False
        self._failing_since: float | None = None
        self._woken = asyncio.Event()
        self._resting = False
        self._alarm: datetime | None = None
        clock.on_set_back(self._reckon_again)

    @abstractmethod
    async def step(self) -> datetime | None:
        """Do what is due, and say when more will be."""

    @property
    def idle(self) -> bool:
        return self.is_on_standby or (self._resting and not self._woken.is_set())

    @property
    def keeps_failing(self) -> bool:
        return self._failing_since is not None and self.clock.monotonic() >= self._failing_since + _KEEPS_FAILING_AFTER

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        try:
            if self.is_everywhere or self.topic is None:
                await self._keep_stepping()
            else:
                await self.store.peers.solely(self.name, self._keep_stepping, self._stand_by, by_rank=True)
        except Exception:
            log.exception("%s has stopped", self.name)
        finally:
            self.has_ended = True

    def _stand_by(self) -> None:
        """What it had begun is now another process's to do."""
        self.is_on_standby, self._failing_since = True, None
        for task in self.running.values():
            task.cancel()

    async def _keep_stepping(self) -> None:
        self._resting = self.is_on_standby = False
        while True:
            self._woken.clear()
            try:
                next_at = await self.step()
            except Exception:
                log.exception("%s failed, and will try again", self.name)
                self.failures += 1
                self._failing_since = self._failing_since or self.clock.monotonic()
                next_at = self.clock.now() + RETRY
            else:
                self._failing_since = None
            if next_at is not None and next_at <= self.clock.now():
                continue
            if next_at is not None and (self._alarm is None or next_at < self._alarm):  # an early one does no harm
                self._alarm = next_at
                self.clock.set_alarm(self.name, next_at, self._ring)
            self._resting = True
            await self._woken.wait()
            self._resting = False

    async def abandon(self) -> None:
        """Stop whatever is still running, and let go of what is held. The rows stay for the next start."""
        tasks = list(self.running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _reckon_again(self) -> None:
        """The clock has been put back, and so a short wait may have become one of hours."""
        self.wake()

    def _ring(self) -> None:
        self._alarm = None
        self.wake()


W = TypeVar("W", bound=Worker)


class Crew(list[Worker]):
    """Workers, such as those that capabilities have brought."""

    def of(self, kind: type[W]) -> W:
        return next(worker for worker in self if isinstance(worker, kind))
