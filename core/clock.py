"""Time. Everything that waits goes through a `Clock`, so that tests can move it."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Protocol

from apscheduler.schedulers.asyncio import AsyncIOScheduler

_BEAT = 5  # seconds
_WOBBLE = timedelta(seconds=1)  # a smaller step back is not worth acting on


class Clock(Protocol):
    def now(self) -> datetime: ...

    def monotonic(self) -> float: ...

    async def sleep(self, seconds: float) -> None: ...

    def set_alarm(self, name: str, at: datetime, ring: Callable[[], None]) -> None:
        """Call `ring` once the wall clock reaches `at`. Replaces any alarm of the same name."""

    def on_set_back(self, notice: Callable[[], None]) -> None:
        """Call `notice` soon after the wall clock is put back, which makes every wait that much longer."""


class SystemClock:
    """Real time. APScheduler only rings alarms: what is due is always read from the database."""

    def __init__(self) -> None:
        # By default APScheduler drops a job that it finds more than a second overdue.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._notices: list[Callable[[], None]] = []
        self._latest = datetime.now(UTC)  # of the readings since the last beat

    def __enter__(self) -> "SystemClock":
        self._scheduler.start()
        self._beating = asyncio.create_task(self._beat())
        return self

    def __exit__(self, *_: object) -> None:
        self._beating.cancel()
        self._scheduler.shutdown(wait=False)

    def now(self) -> datetime:
        now = datetime.now(UTC)
        self._latest = max(self._latest, now)
        return now

    def monotonic(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def set_alarm(self, name: str, at: datetime, ring: Callable[[], None]) -> None:
        self._scheduler.add_job(_call, "date", run_date=at, args=[ring], id=name, replace_existing=True)

    def on_set_back(self, notice: Callable[[], None]) -> None:
        self._notices.append(notice)

    async def _beat(self) -> None:
        """Timers stand still while the machine sleeps, and know nothing of a clock that is set. So keep looking."""
        while True:
            await self.sleep(_BEAT)
            self._scheduler.wakeup()
            latest, self._latest = self._latest, datetime.now(UTC)
            if self._latest < latest - _WOBBLE:
                for notice in self._notices:
                    notice()


async def _call(function: Callable[[], None]) -> None:
    """APScheduler runs a coroutine on the event loop, and anything else on a thread."""
    function()
