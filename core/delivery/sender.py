"""Takes messages from the outbox and sends them: paces, retries, and gives up only out loud."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from datetime import datetime, timedelta

from peewee import OperationalError

from core.clock import Clock
from core.delivery import chats, lanes, outbox
from core.delivery.channel import (
    Channel,
    MovedError,
    RejectedError,
    SendError,
    ThrottledError,
    UnclearError,
    UnreachableError,
)
from core.delivery.lane_worker import LaneWorker
from core.delivery.messages import Address, Outgoing, Sent
from core.delivery.pacing import Pacer
from core.people import reach
from core.store import Store
from models.delivery import Outbox

log = logging.getLogger(__name__)
SEND_TIMEOUT = 45
LONGEST_WAIT = 60  # seconds between attempts, and so the most that a message lags behind the end of an outage
GIVE_UP = 3 * 24 * 60  # failures, about three days' worth, after which the message is held and its lane moves on


class Sender(LaneWorker[Outbox, Outgoing]):
    table = Outbox
    lease = timedelta(minutes=3)
    width = 128

    def __init__(
        self,
        store: Store,
        clock: Clock,
        channels: Mapping[str, Channel],
        on_trouble: Callable[[Outbox, datetime], None],
    ) -> None:
        super().__init__(store, clock, channels)
        self._on_trouble = on_trouble
        self._pacer = Pacer(clock)

    def serves(self, channel: Channel) -> bool:
        return channel.can_send

    def unseal(self, row: Outbox, now: datetime) -> Outgoing:
        return outbox.outgoing(row, now)

    async def work(self, row: Outbox, content: Future[Outgoing]) -> None:
        try:
            sent = await self._send(row, content.result())
        except SendError as error:
            log.warning("message %s was not sent: %s", row.id, error)
            await self._record(row, error)
        except Exception:
            log.exception("message %s cannot be sent", row.id)
            await self._record(row, RejectedError("Troth could not prepare the message; see the log"))
        else:
            await self._record(row, sent)

    async def _send(self, row: Outbox, message: Outgoing) -> Sent:
        channel = self.channels[row.channel]
        await self._wait_for_slot(channel, message.address)
        try:
            async with asyncio.timeout(SEND_TIMEOUT):
                return await channel.send(message, row.parts_sent)
        except TimeoutError:
            raise UnclearError("the platform did not answer in time") from None

    async def _wait_for_slot(self, channel: Channel, address: Address) -> None:
        pace = channel.pace
        await self._pacer.wait(f"{channel.name}:{address.chat}", pace.group if address.is_group else pace.direct)
        await self._pacer.wait(channel.name, pace.overall)

    async def _record(self, row: Outbox, outcome: Sent | SendError) -> None:
        """Keep at it while the disk is full: dropping the outcome would mean sending the message again."""
        while True:
            try:
                return await self.store.run(lambda: self._settle(lanes.hold(row), outcome, self.clock.now()))
            except OperationalError:
                log.exception("the outcome of message %s could not be stored", row.id)
                await self.clock.sleep(5)

    def _settle(self, row: Outbox, outcome: Sent | SendError, now: datetime) -> None:
        match outcome:
            case Sent(ref, is_last=True):
                outbox.mark_delivered(row, ref, now)
            case Sent():
                row.change(parts_sent=row.parts_sent + 1, failures=0)
                lanes.postpone(row, now)
            case ThrottledError(seconds=seconds):
                lanes.postpone(row, now + timedelta(seconds=seconds))
            case MovedError(address=address) if address != row.chat.address:
                chats.move(row.chat, address)
                lanes.postpone(row, now)
            case _:
                self._count_failure(row, outcome, now)

    def _count_failure(self, row: Outbox, error: SendError, now: datetime) -> None:
        row.change(failures=row.failures + 1, problem=str(error))
        if isinstance(error, RejectedError):
            lanes.leave(row, outbox.FAILED, now)
        elif isinstance(error, UnreachableError) or row.failures >= GIVE_UP:
            row.chat.change(unreachable=True)
            lanes.leave(row, outbox.HELD, now)
        else:
            # An unclear send is repeated too: a reminder twice is better than none.
            lanes.postpone(row, now + timedelta(seconds=min(2 ** (row.failures - 1), LONGEST_WAIT)))
        if not reach.try_elsewhere(row, self.channels, now) and (
            row.state != lanes.PENDING or outbox.is_stuck(row, now)
        ):
            self._on_trouble(row, now)
