"""The WhatsApp channel. A webhook is checked, stored and only then answered; Twilio's log has any that is missed."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import quote

from aiohttp import web

from channels.background import BackgroundChannel
from channels.whatsapp import catching_up, events, hooks, layout
from channels.whatsapp.api import MESSAGING, SANDBOX, Api
from channels.whatsapp.hooks import Hooks
from channels.whatsapp.quick_replies import QuickReplies
from channels.whatsapp.sending import Sending
from core.clock import Clock
from core.delivery.channel import Port
from core.delivery.errors import MisconfiguredError, RejectedError, SendError, ThrottledError
from core.delivery.messages import Address, Event, Incoming, Outgoing, Report, Said, Sent
from core.delivery.pacing import Limit, Pace

log = logging.getLogger(__name__)
ROUND = 60  # seconds between looks at Twilio's log
_NO_REPLY = '<?xml version="1.0" encoding="UTF-8"?><Response></Response>'
_SANDBOX_PACE = Pace(overall=[Limit(1, 3)])
_CATCH_UP_TIMEOUT = 5
_CLOSE_TIMEOUT = 1
_TYPING_SHOWS_FOR = 20
_MOST_CHATS_TYPED_IN = 1000


class WhatsApp(BackgroundChannel):
    name = events.CHANNEL
    title = "WhatsApp"
    pace = Pace(overall=[Limit(80, 1)])
    window = timedelta(hours=24) - timedelta(minutes=10)  # for the time that a message spends in queues

    def __init__(self, api: Api, hooks: Hooks, clock: Clock, members: Collection[str], template: str | None) -> None:
        super().__init__(clock)
        self.members = frozenset(members)
        self.reaches_past_window = template is not None
        self._api = api
        self._hooks = hooks
        self._quick_replies = QuickReplies(api, clock)
        self._sending = Sending(api, hooks, self._quick_replies, clock, template)
        self._caught_up = asyncio.Event()
        self._answering: dict[str, tuple[str, float]] = {}  # by chat: its latest message, and when to show typing

    @property
    def routes(self) -> list[web.RouteDef]:
        return [web.post(hooks.PATH, self._receive), web.get(hooks.FILE_PATH, self._serve_file)]

    async def start(self, port: Port) -> None:
        self.port = port
        missed = catching_up.Missed(self._api, port, self.clock)
        await missed.begin()
        self.spawn(self.persist(lambda: self._sweep(missed)))
        asking = partial(self._every_round, catching_up.Unanswered(self._api, port, self.clock).ask)
        self.spawn(port.solely(f"{self.name} fates", asking, lambda: None))
        self.spawn(self._every_round(self._quick_replies.tidy))

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):  # the next start finds what is left
            await asyncio.wait_for(self._quick_replies.delete_all(), _CLOSE_TIMEOUT)
        await self._api.close()

    async def read(self, payload: bytes, received_at: datetime) -> Event | None:
        event = await events.read(self._api, self.port, payload, received_at)
        if isinstance(event, Incoming):
            self._note_answering(event)
        elif isinstance(event, Report) and event.error is not None:
            await self._learn_from(event.error)
        return event

    async def send(self, message: Outgoing, part: int) -> Sent:
        try:
            return await self._sending.send(message, part)
        except SendError as error:
            await self._learn_from(error)
            raise

    async def show_progress(self, address: Address, turn: str, text: str) -> None:
        """Only that Troth is typing, which is free. WhatsApp has no drafts."""
        sid, show_at = self._answering.get(address.chat, ("", 0))
        if sid and self.clock.monotonic() >= show_at:
            self._answering[address.chat] = sid, self.clock.monotonic() + _TYPING_SHOWS_FOR
            typing = {"messageId": sid, "channel": "whatsapp"}
            await self._api.call("POST", f"{MESSAGING}/Indicators/Typing.json", data=typing)

    def shows_numbers(self, labels: Sequence[str]) -> bool:
        return not layout.fit_quick_replies(labels)

    def invitation(self, code: str) -> str | None:
        return f"https://wa.me/{self._api.sender.removeprefix('+')}?text={quote(code)}"

    async def _receive(self, request: web.Request) -> web.Response:
        form = await self._hooks.verified(request)
        with contextlib.suppress(TimeoutError):  # what was said while Troth was down comes first
            await asyncio.wait_for(self._caught_up.wait(), _CATCH_UP_TIMEOUT)
        try:
            arrival = events.arrival(form, dict(request.query), self.clock.now())
        except ValueError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        await self.port.accept(self.name, [arrival])
        return web.Response(text=_NO_REPLY, content_type="text/xml")

    async def _serve_file(self, request: web.Request) -> web.Response:
        file = await self.port.file(self.name, self._hooks.message_asked_for(request))
        if file is None:
            raise web.HTTPNotFound(text="This file is no longer kept. Ask for it again.")
        return hooks.file_response(file)

    async def _sweep(self, missed: catching_up.Missed) -> None:
        """Every process looks once, as its webhooks wait for that. One goes on looking."""

        async def look() -> None:
            try:
                await missed.sweep()
            except RejectedError as error:
                log.warning("Twilio's log can't be read, so a missed webhook stays missed: %s", error)
            finally:
                self._caught_up.set()
            self.recovered()

        async def keep_looking() -> None:
            await missed.begin()  # from where the last one got to
            while True:
                await self.clock.sleep(ROUND)
                await look()

        await look()
        await self.solely(keep_looking)

    async def _every_round(self, chore: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await chore()
            except SendError as error:  # the sweep meets the same outage, and tells of it
                log.debug("%s waits for the next round: %s", chore.__qualname__, error)
            except Exception:
                log.exception("%s failed, and will try again", chore.__qualname__)
            await self.clock.sleep(ROUND)

    async def _learn_from(self, error: SendError) -> None:
        if isinstance(error, MisconfiguredError):
            with contextlib.suppress(Exception):  # a full disk must not change what becomes of the message
                await self.port.report(self.name, f"{error}.")
        elif isinstance(error, ThrottledError) and self._api.sender == SANDBOX:
            self.pace = _SANDBOX_PACE

    def _note_answering(self, incoming: Incoming) -> None:
        self._answering.pop(incoming.address.chat, None)
        if isinstance(incoming.content, Said):
            self._answering[incoming.address.chat] = incoming.ref, 0
        if len(self._answering) > _MOST_CHATS_TYPED_IN:
            del self._answering[next(iter(self._answering))]
