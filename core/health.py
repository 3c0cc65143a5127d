"""Whether this process is doing its job. Anyone who can reach /healthz may read the answer, so it names nobody.

Work that is late is no fault, as after downtime or in a burst. Work that doesn't move is. So each look notes which row
each worker should take next, and the fault is the same row, minutes later. The sweeper has a look taken every minute.
"""

import asyncio
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from core import backlog
from core.backlog import Front
from core.clock import Clock
from core.delivery import outbox
from core.delivery.channel import Channels
from core.delivery.sender import Sender
from core.store import Store
from core.worker import Crew, Worker

log = logging.getLogger(__name__)
# In seconds.
STALLED_AFTER = 5 * 60
STALLED_WITH_HANDS_FULL = 30 * 60  # longer than a turn or a step of a run may take
HUNG_AFTER = 30  # in one commit; PostgreSQL may keep one waiting 15 for a process that hangs
ANSWER_WITHIN = 2
_REFUSAL_COUNTS_FOR = 60

LEAST_FREE = 32 * 2**20
_RESTART = "See the log, and restart troth serve"


def disk_fault(home: Path) -> str | None:
    is_full = shutil.disk_usage(home).free < LEAST_FREE
    return f"the data folder's disk is full, or within {LEAST_FREE // 2**20} MB of it. Free some" if is_full else None


class Health:
    def __init__(self, store: Store, clock: Clock, home: Path, channels: Channels, faults: Mapping[str, str]) -> None:
        self.workers = Crew()
        self._store, self._clock, self._home, self._channels, self._faults = store, clock, home, channels, faults
        self._fronts: dict[Worker, tuple[Front, float]] = {}  # and when each was first seen
        self._found: list[str] = []  # by the last look
        self._refused_at: float | None = None
        self._looking: asyncio.Task[None] | None = None
        self._is_usable = True

    async def problems(self) -> list[str]:
        """It answers in time whatever the database does. If that is only busy, the last look stands."""
        if self._looking is None or self._looking.done():  # however many ask at once, the database gets one job
            self._looking = asyncio.create_task(self._ask())
        if self._store.busy_for < HUNG_AFTER and not self._store.peers.is_cut_off:
            await asyncio.wait([self._looking], timeout=ANSWER_WITHIN)
        return self.known()

    def known(self) -> list[str]:
        return [*self._of_channels(), *self.of_the_work()]

    def of_the_work(self) -> list[str]:
        return [*self.of_the_database(), *self._of_workers(), *self._found]

    def of_the_database(self) -> list[str]:
        """While there are none of these, whatever arrives can be stored."""
        if self._store.busy_for >= HUNG_AFTER:
            return [f"the database has not answered for {HUNG_AFTER} seconds. Check its disk or its server"]
        if self._store.peers.is_cut_off:
            return ["the database can't be reached. Check its server"]
        is_refusing = self._refused_at is not None and self._clock.monotonic() < self._refused_at + _REFUSAL_COUNTS_FOR
        if is_refusing or not self._is_usable:
            return [
                "the database can't be used: its disk may be full, or another program may have it locked. See the log"
            ]
        return []

    def note_intake(self, *, is_stored: bool) -> None:
        """A database with no room still answers questions, and only a write finds it out."""
        self._refused_at = None if is_stored else self._clock.monotonic()

    def look(self, now: datetime) -> None:
        """In a transaction."""
        seen, at = {worker: backlog.front(worker, now) for worker in self.workers}, self._clock.monotonic()
        self._fronts = {
            worker: (front, self._since(worker, front) or at)
            for worker, front in seen.items()
            if front and not worker.is_on_standby
        }
        found = [*self._stalled(), *self._not_sending(now)]
        with suppress(FileNotFoundError):  # an open database outlasts its folder
            found += filter(None, [disk_fault(self._home)])
        for problem in found:
            if problem not in self._found:
                log.error("%s", problem)
        self._found = found

    def waited(self, worker: Worker) -> float:
        """For how many seconds it has left the same row waiting."""
        front = self._fronts.get(worker)
        return self._clock.monotonic() - front[1] if front else 0

    async def close(self) -> None:
        if self._looking is not None:
            self._looking.cancel()
            await asyncio.wait([self._looking])

    async def _ask(self) -> None:
        try:
            await self._store.run(lambda: self.look(self._clock.now()), durable=False, beside=True)
        except Exception:
            if self._is_usable:
                log.exception("the queues can't be read")
            self._is_usable = False
        else:
            self._is_usable = True

    def _since(self, worker: Worker, front: Front) -> float | None:
        before, since = self._fronts.get(worker, (None, None))
        return since if before == front else None

    def _of_channels(self) -> Iterator[str]:
        yield from (f"{name}: {channel.problem}" for name, channel in self._channels.items() if channel.problem)
        yield from (f"{title.lower()}: {fault}" for title, fault in self._faults.items())

    def _of_workers(self) -> Iterator[str]:
        for worker in self.workers:
            if worker.has_ended:
                yield f"the worker {worker.name} has stopped. {_RESTART}"
            elif worker.keeps_failing:
                yield f"the worker {worker.name} keeps failing. See the log"

    def _stalled(self) -> Iterator[str]:
        for worker in self._fronts:
            limit = STALLED_WITH_HANDS_FULL if len(worker.running) >= worker.width else STALLED_AFTER
            if self.waited(worker) >= limit:
                yield f"the worker {worker.name} has left what is due for {limit // 60} minutes or more. {_RESTART}"

    def _not_sending(self, now: datetime) -> Iterator[str]:
        """If other messages get through, the trouble is one chat's, and the owner has been told."""
        sent_at = self.workers.of(Sender).sent_at
        silent = [name for name in self._channels if name not in sent_at or now - sent_at[name] >= outbox.STUCK_AFTER]
        for name in backlog.failing(silent, now):
            yield f"{name}: sending has been failing for ten minutes or more. The log says why"
