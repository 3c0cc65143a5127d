"""Works through the queue of runs. A run belongs to the process that serves the channel where it was set."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime, timedelta

from peewee import OperationalError

from core import events
from core.agent.model import Json
from core.clock import Clock
from core.delivery import lanes
from core.delivery.channel import Channel
from core.delivery.lane_worker import LaneWorker, Lease
from core.store import Store, Topic
from models.schedule import Run

log = logging.getLogger(__name__)
LONGEST_STEP = timedelta(minutes=15)


@dataclass(frozen=True)
class Shift(Lease[Run]):
    """The right to take a run one step further."""

    def current(self) -> Run:
        return Run.get_by_id(self.row.id)

    def record(self, step: int, entry: Json) -> None:
        """A run is not resumed in mid-step. All that must outlast a crash is whether it has acted."""
        if entry["acted"]:
            self.current().change(acted=True)


class Runner(LaneWorker[Run, None]):
    topic = Topic.RUNS
    table = Run
    lease = LONGEST_STEP + timedelta(minutes=1)
    width = 32

    def __init__(
        self,
        store: Store,
        clock: Clock,
        channels: Mapping[str, Channel],
        advance: Callable[[Shift], Awaitable[None]],
        on_error: Callable[[Run, datetime], None],
    ) -> None:
        super().__init__(store, clock, channels)
        self._advance = advance
        self._on_error = on_error

    def unseal(self, row: Run, now: datetime) -> None:
        """Each step reads its run afresh."""

    async def work(self, row: Run, content: Future[None]) -> None:
        shift = Shift(row, self.store, self.clock)
        try:
            async with asyncio.timeout(LONGEST_STEP.total_seconds()):
                await self._advance(shift)
        except (lanes.LeaseLostError, OperationalError):
            raise
        except Exception:
            log.exception("a run failed")
            self.failures += 1
            await shift.run(lambda now: self._on_error(shift.current(), now))
        events.note(events.Kind.STEP, task=row.origin)
