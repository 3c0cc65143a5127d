"""Time. Everything that waits goes through a `Clock`, so that tests can move it."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Protocol

from apscheduler.schedulers.asyncio import AsyncIOScheduler


class Clock(Protocol):
    def now(self) -> datetime: ...

    def monotonic(self) -> float: ...

    async def sleep(self, seconds: float) -> None: ...

    def set_alarm(self, name: str, at: datetime, ring: Callable[[], None]) -> None:
        """Call `ring` once the wall clock reaches `at`. Replaces any alarm of the same name."""


class SystemClock:
    """Real time. APScheduler only rings alarms: what is due is always read from the database."""

    def __init__(self) -> None:
        # By default APScheduler drops a job that it finds more than a second overdue.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})

    def __enter__(self) -> "SystemClock":
        self._scheduler.start()
        # Its timer stands still while the machine sleeps. Each beat makes it look at the wall clock again.
        self._scheduler.add_job(_call, "interval", seconds=5, args=[lambda: None])
        return self

    def __exit__(self, *_: object) -> None:
        self._scheduler.shutdown(wait=False)

    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def set_alarm(self, name: str, at: datetime, ring: Callable[[], None]) -> None:
        self._scheduler.add_job(_call, "date", run_date=at, args=[ring], id=name, replace_existing=True)


async def _call(function: Callable[[], None]) -> None:
    """APScheduler runs a coroutine on the event loop, and anything else on a thread."""
    function()
