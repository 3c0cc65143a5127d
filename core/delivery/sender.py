"""Takes messages from the outbox and sends them, at each platform's pace."""

import asyncio
import logging
from collections.abc import Collection
from concurrent.futures import Future
from datetime import datetime, timedelta

from peewee import OperationalError

from core import events
from core.clock import Clock
from core.delivery import lanes, outbox
from core.delivery.channel import Channel
from core.delivery.errors import RejectedError, SendError, UnclearError
from core.delivery.lane_worker import LaneWorker
from core.delivery.messages import Address, Outgoing, Sent
from core.delivery.outcomes import Outcomes
from core.delivery.pacing import Pacer
from core.store import Store, Topic
from models.delivery import Outbox

log = logging.getLogger(__name__)
SEND_TIMEOUT = 45
BULK_WIDTH = 16  # for each channel: enough to keep up with its pace, and so few that an answer soon has its turn


class Sender(LaneWorker[Outbox, Outgoing]):
    topic = Topic.OUTBOX
    table = Outbox
    lease = timedelta(minutes=3)
    width = 128
    waits_only_to_retry = True
    acts_outside = True

    def __init__(self, store: Store, clock: Clock, outcomes: Outcomes) -> None:
        super().__init__(store, clock, outcomes.channels)
        self.sent_at: dict[str, datetime] = {}  # when each channel last took a message
        self._outcomes = outcomes
        self._pacer = Pacer(clock, store.peers if store.is_shared else None)

    def serves(self, channel: Channel) -> bool:
        return channel.can_send

    def find(self, channel: str, now: datetime, most: int, in_hand: Collection[Outbox]) -> tuple[list[Outbox], bool]:
        """Answers don't queue behind a thousand reminders, nor reminders behind a thousand answers."""
        share = BULK_WIDTH - sum(row.is_bulk and row.channel == channel for row in in_hand)
        bulk = lanes.ready_to_send(channel, now, min(most, share), is_bulk=True)
        return bulk + lanes.ready_to_send(channel, now, most - len(bulk), is_bulk=False), len(bulk) == share

    def unseal(self, row: Outbox, now: datetime) -> Outgoing:
        return outbox.outgoing(row, self.channels[row.channel], now)

    async def work(self, row: Outbox, content: Future[Outgoing]) -> None:
        outcome: Sent | SendError
        try:
            outcome = await self._send(row, content.result())
        except SendError as error:
            outcome = error
        except Exception:
            log.exception("a message cannot be sent")
            self.failures += 1
            outcome = RejectedError("Troth could not prepare the message; see the log")
        self._note(row, outcome, self.clock.now())
        await self._record(row, outcome)

    def _note(self, row: Outbox, outcome: Sent | SendError, now: datetime) -> None:
        if isinstance(outcome, SendError):
            kind = type(outcome).__name__.removesuffix("Error").lower()
            events.note(events.Kind.SEND, logging.WARNING, task=row.series, outcome=kind, problem=str(outcome))
        else:
            self.sent_at[row.channel] = now
            late = round(max((now - row.due_at).total_seconds(), 0), 3) if row.due_at and outcome.is_last else None
            events.note(events.Kind.SEND, task=row.series, outcome="sent", part=row.parts_sent or None, late=late)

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
                return await self.store.run(
                    lambda: self._outcomes.settle(lanes.hold(row), outcome, self.clock.now()), beside=True
                )
            except OperationalError:
                log.exception("the outcome of a send could not be stored")
                self.failures += 1
                await self.clock.sleep(5)
