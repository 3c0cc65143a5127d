"""The Slack channel: Socket Mode, or signed HTTP. Either way an event is stored before Slack is told so."""

import asyncio
import logging
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from channels.background import BackgroundChannel
from channels.slack import blocks, socket_mode
from channels.slack.api import Api, Json
from channels.slack.arrivals import Arrivals
from channels.slack.catch_up import CatchUp
from channels.slack.directory import Directory
from channels.slack.places import CHANNEL, Places
from channels.slack.posts import Poster
from channels.slack.reading import Commands, Reader
from channels.slack.receiver import Receiver
from core.clock import Clock
from core.delivery.channel import Port
from core.delivery.errors import SendError
from core.delivery.messages import Event, Outgoing, Sent
from core.delivery.pacing import Limit, Pace

log = logging.getLogger(__name__)
_INTRODUCTION_TIMEOUT = 2  # seconds, of the three that Slack gives for an acknowledgement
_SHORTEST_CONNECTION = 1


@dataclass(frozen=True)
class Access:
    """With an app-level token Troth connects to Slack. With a signing secret it takes Slack's requests."""

    url: str
    bot_token: str = field(repr=False)
    app_token: str | None = field(repr=False)
    signing_secret: str | None = field(repr=False)


class Slack(BackgroundChannel):
    name = CHANNEL
    title = "Slack"
    edits = True
    pace = Pace(direct=[Limit(3, 3)], group=[Limit(3, 3)], overall=[Limit(300, 60)])
    bare_commands = True
    _arrivals: Arrivals
    _catch_up: CatchUp

    def __init__(
        self, access: Access, clock: Clock, members: Collection[str], commands: Commands, *, admits_insiders: bool
    ) -> None:
        super().__init__(clock)
        self.members, self.admits_insiders = frozenset(members), admits_insiders
        self.receiver = Receiver(self._store, access.signing_secret)
        self._app_token, self._commands = access.app_token, commands
        self._api, self._places = Api(access.bot_token, access.url, clock), Places()
        self._directory = Directory(self._api, self._places, clock)
        self._reader = Reader(self._api, self._directory, commands)
        self._poster = Poster(self._api, self._directory, self._places, clock, commands)
        self._known = asyncio.Event()  # set once Slack has said who the bot is

    async def start(self, port: Port) -> None:
        self.port = port
        await self._places.load(port, self.clock.now())
        self.spawn(self.persist(self._listen))

    async def close(self) -> None:
        await self._api.close()

    async def read(self, payload: bytes, received_at: datetime) -> Event | None:
        return await self._reader.read(payload, received_at)

    async def send(self, message: Outgoing, part: int) -> Sent:
        return await self._poster.send(message, part)

    async def _listen(self) -> None:
        if not self._known.is_set():
            me, _ = await self._api.who_am_i()
            self._arrivals = Arrivals(me, self._places)
            self._catch_up = CatchUp(self._api, self._arrivals, self.port, self.clock)
            self._known.set()
        if self._app_token is None:
            return self._on_listening()
        return await self.solely(partial(self._stay_connected, self._app_token))

    async def _stay_connected(self, app_token: str) -> None:
        """One connection for all processes: Slack would deal a chat's events out among several, and so reorder them."""
        while True:
            began = self.clock.monotonic()
            await socket_mode.listen(self._api, app_token, self.receiver.from_socket, self._on_listening)
            if self.clock.monotonic() - began < _SHORTEST_CONNECTION:
                await self.clock.sleep(_SHORTEST_CONNECTION)

    def _on_listening(self) -> None:
        self.recovered()
        self._catch_up.begin(self.spawn)

    async def _store(self, body: Json) -> None:
        async with asyncio.timeout(_INTRODUCTION_TIMEOUT):
            await self._known.wait()
        try:
            await self._take_in(body)
        except Exception:
            self._catch_up.begin(self.spawn)  # the trouble may outlast Slack's retries
            raise

    async def _take_in(self, body: Json) -> None:
        event = body.get("event") or {}
        if event.get("type") == "app_home_opened" and event.get("tab") == "home":
            return self.spawn(self._show_home(event["user"]))
        if post := self._arrivals.post_in(event):
            await self._places.note_chat(post.chat, post.user if post.is_direct else "")
            if post.thread and not post.is_direct:
                await self._places.recall_thread(post.chat, post.thread)
            if arrivals := self._arrivals.of_post(event, post):
                await self._catch_up.hurry(post.chat, is_direct=post.is_direct)
        else:
            arrivals = self._arrivals.of_other(body)
        return await self.port.accept(self.name, arrivals) if arrivals else None

    async def _show_home(self, user: str) -> None:
        """Drawn afresh each time that it is opened, so a failure is mended by the next look."""
        try:
            author = await self._directory.author(user, self._arrivals.me.team)
            page = blocks.respell(await self.port.overview(self.name, author), self._commands)
            view = {"type": "home", "blocks": [blocks.rich_text(part) for part in blocks.parts_of(page)]}
            await self._api.call("views.publish", user_id=user, view=view)
        except SendError as error:
            log.warning("a Home tab was not drawn: %s", error)
        except Exception:
            log.exception("a Home tab was not drawn")
