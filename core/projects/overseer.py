"""A worker for long jobs that can be called off: one task runs for each row that wants one, and for no other."""

import asyncio
import logging
from abc import abstractmethod
from datetime import datetime
from functools import partial

from core.store import Topic
from core.worker import Worker

log = logging.getLogger(__name__)


class Overseer(Worker):
    """It takes no lease: one process runs it, and so after a restart every job goes on at once."""

    topic = Topic.WORK

    @abstractmethod
    def wanted(self) -> list[str]:
        """In a transaction: the ids of the rows to be worked on, the most pressing first."""

    @abstractmethod
    async def work(self, row_id: str) -> None:
        """See the row out of those that are wanted. It is cancelled if the row leaves them meanwhile."""

    @abstractmethod
    def give_up(self, row_id: str, now: datetime) -> None:
        """In a transaction: take out a row that Troth itself has failed at, and that may be damaged."""

    async def step(self) -> datetime | None:
        busy = set(self.running)
        wanted = await self.store.run(self.wanted, durable=False, beside=True)
        for row_id, task in self.running.items():
            if row_id not in wanted and not task.cancelling():
                task.cancel()
        for row_id in [one for one in wanted if one not in busy][: self.width - len(self.running)]:
            self.running[row_id] = asyncio.create_task(self._see_through(row_id))
            self.running[row_id].add_done_callback(partial(self._clear, row_id))
        return None

    async def _see_through(self, row_id: str) -> None:
        try:
            await self.work(row_id)
        except Exception:
            log.exception("%s failed at %s", self.name, row_id)
            self.failures += 1
            await self.store.run(lambda: self.give_up(row_id, self.clock.now()))

    def _clear(self, row_id: str, task: asyncio.Task[None]) -> None:
        del self.running[row_id]
        if task.cancelled() or task.exception() is None:  # or the database is failing, and would be hammered
            self.wake()
