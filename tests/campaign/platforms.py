"""Each channel's stand-in, with many people on it, and with Troth's processes dying under it."""

import asyncio
import contextlib
from pathlib import Path

import aiohttp

from tests.harness import slack
from tests.harness.email_stand_in import Email
from tests.harness.slack_stand_in import Slack
from tests.harness.telegram import refuse
from tests.harness.telegram_stand_in import Telegram
from tests.harness.terminal_stand_in import Terminal
from tests.harness.whatsapp_stand_in import WhatsApp


class Platform:
    """`write` and `tap` say whether the message is now in Troth's hands, or in a queue that Troth reads in order."""

    stand_in = None

    def __init__(self, far, count, show):
        """`show` takes a person and what they see, each time that Troth sends or rewrites a message."""
        self.far, self.name = far, far.name
        self.people = [self.address(number) for number in range(100, 100 + count)]
        self.settings = far.settings | {f"{far.name.upper()}_ALLOW": ",".join(self.people)}
        self._latest = {}
        self.watch(show)

    async def write(self, person, text):
        self._latest[person] = await self.far.write(text, person)
        return True

    async def tap(self, seen, label):
        await self.far.press(seen, label)
        return True

    async def redeliver(self, person):
        await self.far.repeat(self._latest[person])


class OnTelegram(Platform):
    stand_in, address = Telegram, str

    def watch(self, show):
        self.far.api.on_show = lambda post: show(str(post.chat), post)

    @contextlib.asynccontextmanager
    async def outage(self):
        usual, self.far.api.refusal = self.far.api.refusal, lambda *_: refuse(502)
        yield
        self.far.api.refusal = usual


class OnSlack(Platform):
    """An event that is not acknowledged is not sent again, as when the trouble outlasts Slack's retries."""

    stand_in, address = Slack, "U{}".format
    _METHODS = ("auth.test", "apps.connections.open", "conversations.history", "chat.postMessage", "chat.update")

    def watch(self, show):
        self.far.api.on_show = lambda post: show(post.to, post)
        for person in self.people:
            self.far.api.add_user(person)

    async def write(self, person, text):
        self._latest[person] = self.far.compose(text, person)
        return await self._offer("events_api", self.far.callback(self._latest[person]))

    async def tap(self, seen, label):
        """Slack shows an error for a tap that Troth missed, and its person taps again."""
        while not await self._offer("interactive", self.far.tap_body(seen, label)):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        return True

    async def redeliver(self, person):
        await self._offer("events_api", self.far.callback(self._latest[person]))

    @contextlib.asynccontextmanager
    async def outage(self):
        self.far.api.always |= dict.fromkeys(self._METHODS, 503)
        if self.far.socket is not None:
            await self.far.socket.close()
        yield
        self.far.api.always.clear()

    async def _offer(self, kind, body):
        socket = self.far.socket
        with contextlib.suppress(ConnectionError, TimeoutError):
            if self.far.is_connected:
                async with asyncio.timeout(slack.ACKNOWLEDGED_WITHIN):
                    envelope = await self.far.send(kind, body)
                    while not (envelope in self.far.acknowledged or socket.closed):  # noqa: ASYNC110
                        await asyncio.sleep(0.005)
                    return envelope in self.far.acknowledged
        return False


class OnWhatsApp(Platform):
    stand_in, address = WhatsApp, "+15551230{}".format
    _is_down = False

    def watch(self, show):
        self.far.api.on_show = lambda shown: show(shown.to, shown)
        self.far.api.page = 1000

    async def write(self, person, text, **fields):
        self._latest[person] = self.far.api.take_in(person, text, **fields)
        return await self.redeliver(person)

    async def tap(self, seen, label):
        return await self.write(seen.to, label, **self.far.tap_fields(seen, label))

    async def redeliver(self, person):
        with contextlib.suppress(aiohttp.ClientError):
            return not self._is_down and (await self.far.api.post(self._latest[person]) or [None])[0] == 200
        return False

    @contextlib.asynccontextmanager
    async def outage(self):
        api = self.far.api
        api.broken, api.calls_back, self._is_down = dict.fromkeys(("create", "list", "fetch"), 503), False, True
        yield
        api.broken, api.calls_back, self._is_down = {}, True, False


class ByEmail(Platform):
    stand_in, address = Email, "p{}@example.com".format

    def watch(self, show):
        async def on_mail(seen):
            show(seen.to, seen)

        self.far.on_mail = on_mail

    @contextlib.asynccontextmanager
    async def outage(self):
        self.far.imap.is_down, self.far.faults[:] = True, ["down"] * 100_000
        await self.far.imap.hang_up()
        yield
        self.far.imap.is_down, self.far.faults[:] = False, []


class InTheTerminal(Platform):
    """The owner's console, on the first process's socket. It repeats by itself what was not confirmed as stored."""

    stand_in = Terminal

    def __init__(self, far, _, show):
        self.far, self.name, self.people, self.settings = far, far.name, [far.member], {}
        far.on_show = lambda seen: show(far.member, seen)
        Path(far.world.home).mkdir()

    async def write(self, person, text):
        await self.far.write(text)
        return True

    async def redeliver(self, person):
        pass


SERVICES = (OnTelegram, OnSlack, OnWhatsApp, ByEmail)
