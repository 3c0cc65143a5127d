"""The wiring: storage, the workers and the channels, started and stopped together."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from peewee import OperationalError

from bot.chat import overview, router, trouble
from bot.chat.face import FACE
from bot.chat.memory.capturing import Capturer
from bot.chat.runs import running as runs
from bot.chat.speaking import Speaker
from bot.chat.turn import Install
from bot.chat.voice import Voice
from bot.settings import Settings
from channels.terminal.channel import OWNER, Terminal
from core import events
from core.agent import agents, history, spending
from core.agent.pool import Pool
from core.clock import Clock
from core.delivery import bookmarks as marks
from core.delivery import cards, chats, inbox, lanes, outbox
from core.delivery.channel import Channel
from core.delivery.dispatcher import Dispatcher
from core.delivery.lane_worker import LaneWorker
from core.delivery.messages import Arrival, Author, File, Unconfirmed
from core.delivery.outcomes import Outcomes
from core.delivery.reaper import Reaper, free_claims
from core.delivery.sender import Sender
from core.health import Health
from core.memory import access, capture, rights, values
from core.outside import addresses
from core.outside.fetcher import Fetcher
from core.people import accounts, codes, groups, guests, tally
from core.schedule import friction, ticker, upkeep
from core.schedule import runs as ledger
from core.schedule.planner import Planner
from core.schedule.runner import Runner
from core.schedule.ticker import Ticker
from core.store import Store
from core.sweeper import Sweeper
from models.delivery import Inbox, Outbox
from models.files import StorageError
from models.memory import Capture
from models.opening import open_database
from models.schedule import Run

DRAIN = 8.0  # seconds; within the ten that service managers commonly allow
_SWEPT = (
    *(inbox, outbox, cards, upkeep, ledger, friction, history, spending),
    *(values, capture, rights, access),
    *(accounts, guests, groups, chats, codes, tally, lanes),
)
SWEEPS = [*(module.sweep for module in _SWEPT), rights.sweep_guests, cards.sweep_unsent]


class Gateway:
    """A running Troth, and its channels' `Port`."""

    def __init__(self, install: Install) -> None:
        store, clock, channels = install.store, install.clock, install.channels
        self.store, self.clock, self.install, self.channels = store, clock, install, channels
        self.health = install.health
        self.ticker = Ticker(store, clock, channels, Voice(install))
        self.dispatcher = Dispatcher(store, clock, channels, partial(router.handle, install), trouble.event_parked)
        self.runner = Runner(store, clock, channels, partial(runs.advance, install), partial(runs.break_off, install))
        self.sender = Sender(store, clock, Outcomes(channels, trouble.message_undelivered))
        self.capturer = Capturer(store, clock, install)
        self.queues: list[LaneWorker[Any, Any]] = [self.sender, self.capturer, self.runner, self.dispatcher]
        sweeper = Sweeper(store, clock, [*install.face.sweeps, *SWEEPS, self.health.look])
        self._drained = [self.ticker, *self.queues, Speaker(store, clock, install), sweeper]
        install.crew.extend(hire(install) for hire in install.face.workers)
        self.workers = [*self._drained, *install.crew, *([Reaper(store, clock)] if store.is_shared else [])]
        self.health.workers.extend(self.workers)
        self.grace = DRAIN  # how long stopping waits for work in hand
        for worker in self.workers:
            if worker.topic is not None:
                store.listen(worker.topic, worker.wake)

    async def accept(self, channel: str, arrivals: Sequence[Arrival], bookmarks: Mapping[str, Any] = {}) -> None:
        def store_both() -> list[str]:
            stored = inbox.accept(channel, arrivals, self.clock.now())
            marks.keep(channel, bookmarks)
            return stored

        try:
            stored = await self.store.run(store_both, beside=True)
        except OperationalError:
            self.health.note_intake(is_stored=False)
            raise
        for row_id in stored:
            self.health.note_intake(is_stored=True)
            events.note(events.Kind.RECEIVED, inbox=row_id, channel=channel)

    async def bookmarks(self, channel: str) -> dict[str, Any]:
        return await self.store.run(lambda: marks.of(channel), durable=False)

    async def bookmark(self, channel: str, name: str) -> Any:
        return await self.store.run(lambda: marks.get(channel, name), durable=False, beside=True)

    async def solely(self, role: str, work: Callable[[], Awaitable[None]], on_standby: Callable[[], None]) -> None:
        await self.store.peers.solely(role, work, on_standby)

    async def unconfirmed(self, channel: str) -> list[Unconfirmed]:
        return await self.store.run(lambda: outbox.unconfirmed(channel), durable=False)

    async def file(self, channel: str, message: str) -> File | None:
        return await self.store.run(lambda: outbox.file_on_its_way(channel, message), durable=False, beside=True)

    async def overview(self, channel: str, author: Author) -> str:
        return await self.store.run(lambda: overview.compose(self.install, channel, author, self.clock.now()))

    async def knows(self, channel: str, account: str) -> bool:
        return await self.store.run(lambda: accounts.find_someones(channel, account) is not None, durable=False)

    async def report(self, channel: str, problem: str) -> None:
        await self.store.run(lambda: trouble.channel_down(channel, problem, self.clock.now()))

    async def is_quiet(self, channel: str) -> bool:
        def look() -> bool:
            now = self.clock.now()
            soon = now + timedelta(seconds=2)  # a retry that is near counts; a routine's wait doesn't
            return not (
                ticker.any_due(now)
                or any(lanes.has_work(table, channel, soon) for table in (Inbox, Run, Capture, Outbox))
            )

        return await self.store.run(look, durable=False)

    def wake(self) -> None:
        self.sender.wake()

    @property
    def idle(self) -> bool:
        return all(worker.idle for worker in self._drained) and not any(queue.running for queue in self.queues)

    async def drain(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self.grace):
                while not self.idle:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)


@contextlib.asynccontextmanager
async def running(
    settings: Settings, clock: Clock, channels: Sequence[Channel], faults: Mapping[str, str] = {}
) -> AsyncIterator[Gateway]:
    """Run until the block ends, then finish what is in hand. On SQLite it needs the `WriterLock`."""
    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(_explaining_storage())
        for channel in channels:
            stack.push_async_callback(channel.close)
        zone, model, web_url = settings.zone, settings.model, settings.web_url
        speech = settings.speech()
        stack.push_async_callback(speech.close)
        store = Store(open_database(settings.home, settings.get("SECRET_KEY"), settings.get("DATABASE_URL")))
        stack.push_async_callback(store.close)
        await store.join(rank=len(channels))
        stack.push_async_callback(store.peers.leave)
        named = {channel.name: channel for channel in channels}
        fetcher = Fetcher(lambda: store.run(addresses.ALLOWED.get, durable=False, beside=True))
        stack.push_async_callback(fetcher.close)
        health = Health(store, clock, settings.home, named, faults)
        stack.push_async_callback(health.close)
        install = Install(
            FACE, settings, store, clock, zone, named, Pool(model), speech, Planner(), fetcher, web_url, faults, health
        )
        stack.push_async_callback(install.models.close)
        stack.push_async_callback(install.planner.close)
        await store.run(lambda: _recover(clock.now()))

        gateway = Gateway(install)
        async with contextlib.AsyncExitStack() as listening:
            for channel in channels:  # before the workers, as work for them may be waiting
                await channel.start(gateway)
                listening.push_async_callback(channel.stop_listening)
            for worker in gateway.workers:
                stack.push_async_callback(worker.abandon)
            for worker in gateway.workers:
                stack.push_async_callback(_cancel, asyncio.create_task(worker.run()))
            stack.push_async_callback(gateway.drain)
            for title, fault in faults.items():
                await gateway.report(title, f"{title} did not start. {fault}")
            yield gateway


@contextlib.contextmanager
def _explaining_storage() -> Iterator[None]:
    """Once they run, the workers wait for the database. Starting doesn't."""
    try:
        yield
    except OperationalError:
        raise StorageError(
            "Can't write to the database. Check that its disk has room, and that its server runs if it has one."
        ) from None


def _recover(now: datetime) -> None:
    free_claims(now, starting=True)
    for table in (Inbox, Outbox):  # a restart often follows the mending of whatever held messages up, such as the clock
        lanes.hurry(table, now)
    agents.ensure_coordinator()
    accounts.ensure_owner(Terminal.name, OWNER, now)


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
