"""The wiring: storage, the workers and the channels, started and stopped together."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from datetime import datetime

from peewee import PeeweeException

from bot.chat import trouble
from bot.chat.face import FACE
from bot.chat.router import Router
from bot.chat.tasks import firing
from bot.chat.turn import Install
from bot.settings import Settings
from channels.terminal.channel import OWNER, Terminal
from core.agent import history
from core.agent.model import Model
from core.clock import Clock
from core.delivery import cards, inbox, lanes, outbox
from core.delivery.channel import Channel
from core.delivery.dispatcher import Dispatcher
from core.delivery.messages import Arrival
from core.delivery.sender import Sender
from core.people import accounts, codes, tally
from core.schedule import tasks
from core.schedule.ticker import Ticker
from core.store import Store, Topic
from core.worker import Sweeper
from models.delivery import Inbox, Outbox
from models.opening import open_database

DRAIN = 8.0  # seconds; within the ten that service managers commonly allow
SWEEPS = [module.sweep for module in (inbox, outbox, cards, tasks, history, accounts, codes, tally)]


class Gateway:
    """A running Troth, and its channels' `Port`."""

    def __init__(self, store: Store, clock: Clock, install: Install, model: Model | None) -> None:
        self.store, self.clock, self.channels = store, clock, install.channels
        self.dispatcher = Dispatcher(
            store, clock, self.channels, Router(install, FACE, model).handle, trouble.event_parked
        )
        self.sender = Sender(store, clock, self.channels, trouble.message_undelivered)
        self.ticker = Ticker(store, clock, firing.compose, trouble.task_damaged)
        self.workers = [self.ticker, self.dispatcher, self.sender, Sweeper(store, clock, SWEEPS)]
        self.grace = DRAIN  # how long stopping waits for work in hand
        store.listen(Topic.INBOX, self.dispatcher.wake)
        store.listen(Topic.OUTBOX, self.sender.wake)
        store.listen(Topic.SCHEDULE, self.ticker.wake)

    async def accept(self, channel: str, arrivals: Sequence[Arrival]) -> None:
        await self.store.run(lambda: inbox.accept(channel, arrivals, self.clock.now()))

    async def report(self, channel: str, problem: str) -> None:
        await self.store.run(lambda: trouble.channel_down(channel, problem, self.clock.now()))

    async def is_quiet(self, channel: str) -> bool:
        def look() -> bool:
            waiting = lanes.has_work(Inbox, channel) or lanes.has_work(Outbox, channel)
            return not waiting and not tasks.any_due(self.clock.now())

        return await self.store.run(look, durable=False)

    def wake(self) -> None:
        self.sender.wake()

    async def problems(self) -> list[str]:
        """What /healthz reports. Anyone who can reach it may read this, so it says nothing of people."""
        found = [f"{name}: {channel.problem}" for name, channel in self.channels.items() if channel.problem]
        try:
            stuck = await self.store.run(lambda: outbox.any_stuck(self.clock.now()), durable=False)
        except PeeweeException:
            return [*found, "the database can't be used"]
        return [*found, "sending has been failing for ten minutes or more"] if stuck else found

    @property
    def idle(self) -> bool:
        return all(worker.idle for worker in self.workers) and not (self.dispatcher.running or self.sender.running)

    async def drain(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self.grace):
                while not self.idle:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)


@contextlib.asynccontextmanager
async def running(settings: Settings, clock: Clock, channels: Sequence[Channel]) -> AsyncIterator[Gateway]:
    """Run until the block ends, then take in nothing more and finish what is in hand. Needs the `WriterLock`."""
    async with contextlib.AsyncExitStack() as stack:
        for channel in channels:
            stack.push_async_callback(channel.close)
        install = Install(settings.zone, {channel.name: channel for channel in channels}, settings.get("MODEL") or None)
        model_settings = settings.model
        store = Store(open_database(settings.home, settings.get("SECRET_KEY")))
        stack.push_async_callback(store.close)
        model = Model(model_settings) if model_settings else None
        if model:
            stack.push_async_callback(model.close)
        await store.run(lambda: _recover(clock.now()))

        gateway = Gateway(store, clock, install, model)
        stack.push_async_callback(gateway.sender.abandon)
        stack.push_async_callback(gateway.dispatcher.abandon)
        for worker in gateway.workers:
            stack.push_async_callback(_cancel, asyncio.create_task(worker.run()))
        stack.push_async_callback(gateway.drain)
        for channel in channels:
            await channel.start(gateway)
            stack.push_async_callback(channel.stop_listening)
        yield gateway


def _recover(now: datetime) -> None:
    """This process holds the writer's lock, so whoever held a lease is dead."""
    lanes.release_all(Inbox, now)
    lanes.release_all(Outbox, now)
    accounts.ensure_owner(Terminal.name, OWNER, now)


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
