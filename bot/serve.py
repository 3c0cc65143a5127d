"""`troth serve`: every configured channel, the clock and the web server."""

import asyncio
import contextlib
import gc
import logging
import signal
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path
from typing import cast

from bot import connectors, gateway
from bot.chat.web import served
from bot.connectors import Connection
from bot.doctor.configuration import misspelt
from bot.gateway import Gateway
from bot.settings import SettingError, Settings
from channels.terminal import wire
from channels.terminal.channel import Terminal
from core.clock import Clock, SystemClock
from core.people import accounts, codes
from models.files import StorageError, WriterLock
from web import probes, server
from web.install import Install

log = logging.getLogger(__name__)
_LOCK_WAIT = 30


async def run(settings: Settings) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with SystemClock() as clock:
        async with serving(settings, clock) as troth:
            gc.freeze()  # what the libraries made while loading is there to stay, and need not be scanned again
            gc.enable()
            await _introduce(troth)
            await stop.wait()
            log.info("stopping: finishing the work in hand")


@contextlib.asynccontextmanager
async def serving(settings: Settings, clock: Clock) -> AsyncIterator[Gateway]:
    host, port = settings.web_address
    token = settings.metrics_token
    for warning in misspelt(settings):
        log.warning("%s", warning)
    connections, faults = _connect(settings, clock)
    channels = [Terminal(settings.home), *(connection.channel for connection in connections)]
    async with contextlib.AsyncExitStack() as stack:
        served.set()  # already for the messages that have been waiting
        stack.callback(served.clear)
        if token:
            from bot.metrics import Metrics

            stack.enter_context((metrics := Metrics()).counting())
        await stack.enter_async_context(_as_writer(settings.home))
        troth = await stack.enter_async_context(gateway.running(settings, clock, channels, faults))
        routes = [*probes.of_health(troth.health), *(route for each in connections for route in each.routes)]
        if token:
            routes.append(probes.of_metrics(token, partial(metrics.read, troth)))
        try:
            web = await server.start(cast(Install, troth.install), host, port, routes)
        except OSError as error:
            raise SettingError(
                f"Can't listen on {host}:{port}: {error.strerror}. Change TROTH_WEB_HOST or TROTH_WEB_PORT."
            ) from None
        log.info("serving %s; health at http://%s:%s/healthz", ", ".join(troth.channels), *web.addresses[0][:2])
        stack.push_async_callback(web.cleanup)
        yield troth


def _connect(settings: Settings, clock: Clock) -> tuple[list[Connection], dict[str, str]]:
    """The chat services that can start, and for each of the others why not."""
    connections, faults = [], {}
    for connector in map(connectors.get, connectors.configured(settings)):
        try:
            connections.append(connector.connect(settings, clock))
        except SettingError as error:
            faults[connector.title] = str(error)
        except Exception:
            log.exception("%s failed to load", connector.title)
            faults[connector.title] = "Its library failed to load; see the log."
    if faults and not connections:
        raise SettingError("\n".join(faults.values()))
    for title, fault in faults.items():
        log.error("%s does not start: %s", title, fault)
    return connections, faults


@contextlib.asynccontextmanager
async def _as_writer(home: Path) -> AsyncIterator[None]:
    """Take the data folder. A terminal chat that holds it hands it over, and carries on as our console."""
    lock = WriterLock(home)
    try:
        async with asyncio.timeout(_LOCK_WAIT):
            while not lock.try_acquire():
                await _ask_to_yield(home)
                await asyncio.sleep(0.05)
    except TimeoutError:
        raise StorageError(f"Another Troth is using {home} and doesn't answer. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


async def _ask_to_yield(home: Path) -> None:
    if holder := await wire.connect(home):
        with contextlib.closing(holder):
            holder.send(handover=True)
            if (await holder.receive() or {}).get("yielding") is False:
                raise StorageError(
                    f"troth serve is already running on {home}. Stop it, or set another TROTH_HOME. "
                    "Processes that share a PostgreSQL database each need their own."
                )


async def _introduce(troth: Gateway) -> None:
    """Print, and not log, a code for as long as the owner has no account but the terminal."""

    def code_if_needed() -> str | None:
        return codes.for_owner(troth.clock.now()) if len(accounts.of(accounts.owner())) == 1 else None

    if len(troth.channels) == 1:
        print("No chat app is set up, so only `troth chat` can reach this. Run `troth setup` to add one.", flush=True)
    elif code := await troth.store.run(code_if_needed):
        print(
            f"\nTo become this Troth's owner, send your bot this code in a direct message:\n\n    {code}\n\n"
            "It works once, for an hour. For a new one, restart, or type /link in `troth chat`.\n",
            flush=True,
        )
