"""The Telegram channel: long polling, or a webhook. Either way an update is stored before Telegram is told so."""

import asyncio
import contextlib
import hmac
import json
import logging
from collections.abc import Collection, Coroutine, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from aiogram.methods import AnswerCallbackQuery, DeleteWebhook, SetMyCommands, SetWebhook
from aiogram.types import BotCommand, User
from aiohttp import web

from channels.telegram import posts, updates
from channels.telegram.api import UPDATE_KINDS, Api, MisconfiguredError
from core.clock import Clock
from core.delivery.channel import Channel, Port, RejectedError, SendError, ThrottledError
from core.delivery.messages import Address, Event, Outgoing, Sent
from core.delivery.pacing import Limit, Pace

log = logging.getLogger(__name__)
_LONGEST_WAIT = 30
_BODY_TIMEOUT = 10


@dataclass(frozen=True)
class Webhook:
    url: str
    secret: str


class Telegram(Channel):
    name = updates.CHANNEL
    pace = Pace(direct=[Limit(3, 3)], group=[Limit(3, 3), Limit(20, 60)], overall=[Limit(30, 1)])
    _port: Port

    def __init__(
        self,
        api: Api,
        clock: Clock,
        members: Collection[str],
        menu: Sequence[tuple[str, str]],
        webhook: Webhook | None,
    ) -> None:
        self.members = frozenset(members)
        self._api = api
        self._clock = clock
        self._menu = menu
        self._webhook = webhook
        self._me: User | None = None
        self._known = asyncio.Event()  # set once Telegram has said who the bot is
        self._failures = 0
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self, port: Port) -> None:
        self._port = port
        self._spawn(self._listen())

    async def stop_listening(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def close(self) -> None:
        await self._api.close()

    def read(self, payload: bytes, received_at: datetime) -> Event | None:
        return updates.read(payload, received_at)

    async def send(self, message: Outgoing, part: int) -> Sent:
        return await posts.send(self._api, message, part)

    async def show_progress(self, address: Address, turn: str, text: str) -> None:
        await posts.show_progress(self._api, address, turn, text)

    def invitation(self, code: str) -> str | None:
        return f"https://t.me/{self._me.username}?start={code}" if self._me else None

    async def receive(self, request: web.Request) -> web.Response:
        """The webhook. Any answer but 200 makes Telegram deliver the update again."""
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "").encode(errors="replace")
        if self._webhook is None or not hmac.compare_digest(given, self._webhook.secret.encode()):
            raise web.HTTPForbidden
        if (request.content_length or 0) > updates.LARGEST_UPDATE:
            raise web.HTTPRequestEntityTooLarge(updates.LARGEST_UPDATE, request.content_length or 0)
        try:
            async with asyncio.timeout(_BODY_TIMEOUT):
                update = json.loads(await request.read())
                await self._known.wait()
        except (ValueError, RecursionError):
            raise web.HTTPBadRequest(text="The body is not JSON.") from None
        except TimeoutError:
            raise web.HTTPServiceUnavailable from None
        assert self._me is not None
        await self._accept([update], self._me)
        return web.Response()

    async def _listen(self) -> None:
        while True:
            try:
                me = self._me or await self._introduce()
                if self._webhook is not None:
                    return await self._register(self._webhook)
                await self._poll(me)
            except ThrottledError as error:
                await self._clock.sleep(error.seconds)
            except Exception as error:
                await self._back_off(error)

    async def _introduce(self) -> User:
        me = await self._api.who_am_i()
        if self._webhook is None:
            await self._api.call(DeleteWebhook())  # one left from an earlier set-up would block polling
        self._me = me
        self._known.set()
        commands = [BotCommand(command=name, description=summary) for name, summary in self._menu]
        self._spawn(self._try(SetMyCommands(commands=commands)))
        return me

    async def _register(self, webhook: Webhook) -> None:
        try:
            # With one connection, Telegram delivers in order.
            await self._api.call(
                SetWebhook(
                    url=webhook.url, secret_token=webhook.secret, allowed_updates=UPDATE_KINDS, max_connections=1
                )
            )
        except RejectedError as error:
            raise MisconfiguredError(f"Telegram refuses the webhook ({error}). Check TROTH_PUBLIC_URL") from None
        self.problem = None

    async def _poll(self, me: User) -> None:
        offset = None
        while True:
            began = self._clock.monotonic()
            batch = await self._api.fetch_updates(offset)
            self.problem, self._failures = None, 0
            await self._accept(batch, me)
            # An offset confirms all below it, so it is sent once: after a quiet week Telegram may start again lower.
            offset = max((n + 1 for update in batch if (n := updates.update_id(update)) is not None), default=None)
            if offset is None and self._clock.monotonic() - began < 0.05:
                await asyncio.sleep(0.05)  # a server that does not hold the poll open

    async def _accept(self, batch: Sequence[Any], me: User) -> None:
        if batch:
            await self._port.accept(self.name, [updates.arrival(update, me) for update in batch])
        for tap in filter(None, map(updates.tap_id, batch)):
            self._spawn(self._try(AnswerCallbackQuery(callback_query_id=tap)))

    async def _back_off(self, error: Exception) -> None:
        if isinstance(error, SendError):
            problem = str(error)
        else:
            log.error("updates could not be taken in", exc_info=error)
            problem = "Troth can't store updates (is the disk full?), so they wait at Telegram"
        if problem != self.problem:
            log.warning("%s", problem)
            if isinstance(error, MisconfiguredError):
                self._spawn(self._port.report(self.name, f"{problem}."))
        self.problem = problem
        self._failures += 1
        await self._clock.sleep(min(2 ** (self._failures - 2), _LONGEST_WAIT))

    async def _try(self, method: AnswerCallbackQuery | SetMyCommands) -> None:
        with contextlib.suppress(SendError):
            await self._api.call(method)

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
