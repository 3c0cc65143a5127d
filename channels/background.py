"""What every channel that listens in the background needs: tasks with an owner, and patience with outages."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine

from core.clock import Clock
from core.delivery.channel import Channel, Port
from core.delivery.errors import MisconfiguredError, SendError, ThrottledError

log = logging.getLogger(__name__)
_LONGEST_WAIT = 30


class BackgroundChannel(Channel):
    port: Port

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.tasks: set[asyncio.Task[None]] = set()
        self._failures = 0

    async def stop_listening(self) -> None:
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        """Run something until it ends, or the channel stops listening."""
        task = asyncio.create_task(work, name=self.name)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def persist(self, attempt: Callable[[], Awaitable[None]]) -> None:
        """Repeat `attempt` until it returns. Meanwhile `problem` says what is wrong."""
        while True:
            try:
                return await attempt()
            except ThrottledError as error:
                await self.clock.sleep(error.seconds)
            except Exception as error:
                self._note(error)
                self._failures += 1
                await self.clock.sleep(min(2 ** min(self._failures - 2, 5), _LONGEST_WAIT))

    async def solely(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do `work` in one process at a time. Call it within `persist`, so that after a failure another gets to try."""
        await self.port.solely(self.name, work, self.recovered)

    def recovered(self) -> None:
        self.problem, self._failures = None, 0

    def _note(self, error: Exception) -> None:
        if isinstance(error, SendError):
            problem = str(error)
        else:
            log.error("events from %s could not be taken in", self.name, exc_info=error)
            problem = f"Troth can't store what comes from {self.title} (is the disk full, or the database locked?)"
        if problem != self.problem:
            log.warning("%s", problem)
            if isinstance(error, MisconfiguredError):
                self.spawn(self.port.report(self.name, f"{problem}."))
        self.problem = problem
