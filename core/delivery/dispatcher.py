"""Takes events from the inbox, translates them and gives each a turn."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from peewee import OperationalError

from core import events
from core.clock import Clock
from core.delivery import inbox, lanes
from core.delivery.channel import Channel
from core.delivery.errors import ThrottledError, UnavailableError, UnclearError
from core.delivery.lane_worker import LaneWorker, Lease
from core.delivery.messages import Event
from core.store import Store, Topic
from models.delivery import Inbox, Journal

log = logging.getLogger(__name__)
T = TypeVar("T")
LONGEST_TURN = timedelta(minutes=15)
READ_TIMEOUT = 45
MOST_ATTEMPTS = 10  # an event that Troth has died on this often is probably why


@dataclass(frozen=True)
class Ticket(Lease[Inbox]):
    """The right to handle one event."""

    channel: Channel

    async def run(self, work: Callable[[datetime], T], *, beside: bool = True) -> T:
        """As after a crash, a turn's transaction may be undone and run again. `Store.run` says what that asks of it."""
        return await super().run(work, beside=beside)

    def finish(self, now: datetime) -> None:
        """Call this in the same transaction as the last of the turn's effects."""
        inbox.finish(lanes.hold(self.row), now)

    def record(self, step: int, entry: dict[str, Any]) -> None:
        Journal.delete().where(Journal.inbox == self.row.id, Journal.step == step).execute()
        Journal.create(key=self.row.key_id, inbox=self.row.id, step=step, entry=entry)

    def recorded(self) -> list[dict[str, Any]]:
        """What earlier attempts at this event got done."""
        return [line.entry for line in Journal.select().where(Journal.inbox == self.row.id).order_by(Journal.step)]


Handler = Callable[[Event, Ticket], Awaitable[None]]


class Dispatcher(LaneWorker[Inbox, bytes]):
    topic = Topic.INBOX
    table = Inbox
    lease = LONGEST_TURN + timedelta(minutes=1)
    width = 256
    waits_only_to_retry = True

    def __init__(
        self,
        store: Store,
        clock: Clock,
        channels: Mapping[str, Channel],
        handle: Handler,
        on_parked: Callable[[Event | None, datetime], None],
    ) -> None:
        super().__init__(store, clock, channels)
        self._handle = handle
        self._on_parked = on_parked

    def unseal(self, row: Inbox, now: datetime) -> bytes:
        return row.payload or b""

    async def work(self, row: Inbox, content: Future[bytes]) -> None:
        waited, began = (self.clock.now() - row.created_at).total_seconds(), self.clock.monotonic()
        outcome = await self._give_turn(row, content)
        level = logging.WARNING if outcome in ("parked", "put_off") else logging.INFO
        seconds = round(self.clock.monotonic() - began, 3)
        events.note(events.Kind.TURN, level, outcome=outcome, waited=round(max(waited, 0), 3), seconds=seconds)

    async def _give_turn(self, row: Inbox, content: Future[bytes]) -> str:
        ticket = Ticket(row, self.store, self.clock, self.channels[row.channel])
        event = None
        try:
            try:
                async with asyncio.timeout(READ_TIMEOUT):
                    event = await ticket.channel.read(content.result(), row.created_at)
            except (UnavailableError, UnclearError, ThrottledError, TimeoutError) as error:
                await ticket.run(partial(_put_off, row, error))
                return "put_off"
            if event is None:
                await ticket.run(ticket.finish)
                return "ignored"
            if row.attempts <= MOST_ATTEMPTS:
                async with asyncio.timeout(LONGEST_TURN.total_seconds()):
                    await self._handle(event, ticket)
                return "handled"
        except (lanes.LeaseLostError, OperationalError):
            raise  # no fault of the event's
        except Exception:
            log.exception("a turn failed")
            self.failures += 1
        await ticket.run(lambda now: inbox.park(lanes.hold(row), event, now))
        await self.store.run(lambda: self._on_parked(event, self.clock.now()))
        return "parked"


def _put_off(claimed: Inbox, error: Exception, now: datetime) -> None:
    """The platform is not there to say more about the event, which is no fault of the event's."""
    row = lanes.hold(claimed)
    waited = (now - row.created_at).total_seconds()
    row.attempts -= 1
    seconds = error.seconds if isinstance(error, ThrottledError) else min(max(waited, 1), 60)
    lanes.postpone(row, now + timedelta(seconds=seconds))
