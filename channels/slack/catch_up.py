"""Reads from history what was posted while Troth wasn't listening. Slack itself gives up after about six minutes.

It reads more than it needs to, and leaves it to the inbox to know what it has seen.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Coroutine
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from channels.slack.api import Api, Call, Json, RefusedError, listed, messages
from channels.slack.arrivals import Arrivals, Post
from channels.slack.places import CHANNEL
from channels.slack.stamps import SKEW, moment, ts_of
from core.clock import Clock
from core.delivery import inbox
from core.delivery.channel import Port
from core.delivery.errors import SendError, ThrottledError
from core.delivery.messages import Arrival
from core.delivery.pacing import Limit, Pacer

log = logging.getLogger(__name__)
HORIZON = inbox.KEPT - timedelta(hours=2)  # further back, a message that was handled would pass for new
_PACE = [Limit(45, 60)]  # of the 50 a minute that Slack allows each method; live replies need the rest
_HURRY = 1  # seconds, of the three that Slack gives for an acknowledgement
_LONGEST_WAIT = 60
_KINDS = ("im", "mpim", "private_channel", "public_channel")  # asked for one by one, as each needs its own scope


class CatchUp:
    def __init__(self, api: Api, arrivals: Arrivals, port: Port, clock: Clock) -> None:
        self._api, self._arrivals, self._port, self._clock = api, arrivals, port, clock
        self._places = arrivals.places
        self._pacer = Pacer(clock)
        self._done: set[str] | None = None  # the chats read since the last gap; None once all are
        self._gap_ended = clock.now()
        self._newest = self._places.caught_up  # of the messages seen, by Slack's clock
        self._hurrying = asyncio.Lock()

    def begin(self, spawn: Callable[[Coroutine[None, None, None]], None]) -> None:
        """Call it once events are flowing again, so that no gap is left between history and them."""
        if self._done is None:
            spawn(self._run())
        self._done, self._gap_ended = set(), self._clock.now()

    async def hurry(self, chat: str, *, is_direct: bool) -> None:
        """A new message has come, so try to put what was missed in its chat ahead of it."""
        if self._done is None:
            return
        with contextlib.suppress(Exception):  # the round will meet it too, and the new message must not suffer
            async with asyncio.timeout(_HURRY), self._hurrying:
                if (done := self._done) is not None:
                    await self._read(self._api.call, chat, is_direct, done)

    async def _run(self) -> None:
        for failures in count():
            try:
                while (done := self._done) is not None:
                    await self._round(done, self._gap_ended)
            except Exception as error:
                why = error if isinstance(error, SendError) else type(error).__name__
                log.warning("catching up with Slack must wait: %s", why)
                await self._clock.sleep(min(2 ** min(failures, 6), _LONGEST_WAIT))
            else:
                return

    async def _round(self, done: set[str], gap_ended: datetime) -> None:
        """One chat's trouble holds up no other, but the bookmark moves only when all are read.

        Troth's clock may be ahead, so the bookmark goes no further than a time that Slack has given.
        """
        await self._places.load(self._port, self._clock.now())  # other processes have been places too
        trouble: Exception | None = None
        chats = {chat: bool(user) for chat, user in self._places.chats.items()}
        for kind in _KINDS:
            try:
                async for found in listed(self._patiently, "users.conversations", "channels", types=kind):
                    chats[found["id"]] = bool(found.get("is_im")) or found["id"].startswith("D")
            except RefusedError as error:
                log.warning("Slack won't list Troth's chats of the kind %s: %s", kind, error)
            except SendError as error:
                trouble = error
        for chat, is_direct in chats.items():
            try:
                await self._read(self._patiently, chat, is_direct, done)
            except Exception as error:
                trouble = error
        if trouble:
            raise trouble
        await self._places.note_caught_up(min(gap_ended, self._newest), gap_ended)
        if done is self._done:  # otherwise there has been another gap meanwhile
            self._done = None

    async def _read(self, call: Call, chat: str, is_direct: bool, done: set[str]) -> None:
        if chat in done:
            return
        try:
            posts = await self._missed(call, chat, is_direct)
        except RefusedError as error:
            log.warning("what was missed in Slack chat %s can't be read: %s", chat, error)
            if error.code in ("channel_not_found", "not_in_channel"):
                await self._places.forget_chat(chat)
        else:
            if posts:
                await self._port.accept(CHANNEL, posts)
        done.add(chat)

    async def _missed(self, call: Call, chat: str, is_direct: bool) -> list[Arrival]:
        earliest = max(self._places.first_start, self._clock.now() - HORIZON)
        since = max(earliest, self._places.caught_up - SKEW)
        found: list[Arrival] = []

        def take(message: Json) -> None:
            self._newest = max(self._newest, moment(message["ts"]))
            if post := Post.of(chat, is_direct, message, self._arrivals.me):
                found.extend(self._arrivals.of_history(post, since))

        # History leaves replies out, but a root says when its last one was. So it is read from well before the gap.
        threads = self._places.threads(chat)
        async for message in messages(call, chat, "", oldest=ts_of(earliest)):
            take(message)
            if "latest_reply" in message and moment(message["latest_reply"]) <= since:
                threads.discard(message["ts"])
            elif message.get("reply_count"):
                threads.add(message["ts"])
        for thread in sorted(threads):
            with contextlib.suppress(RefusedError):  # it has been deleted
                async for message in messages(call, chat, thread, oldest=ts_of(since)):
                    take(message)
        return found

    async def _patiently(self, method: str, **arguments: Any) -> AsyncSlackResponse:
        while True:
            await self._pacer.wait(method, _PACE)
            try:
                return await self._api.call(method, **arguments)
            except ThrottledError as error:
                await self._clock.sleep(error.seconds)
