"""Slack as its users meet it. It delivers by Socket Mode, or by signed HTTP, and never while Troth is away."""

import hashlib
import hmac
import json
import time
from urllib.parse import urlencode
from xml.sax.saxutils import escape

import aiohttp
from aiohttp import web

from tests.harness.slack import APP_TOKEN, BOT, BOT_TOKEN, CHANNEL, ONE, SECRET, STRANGER, TEAM, TWO, FakeSlack, direct
from tests.harness.stand_in import StandIn
from tests.harness.world import until


def signed(body, secret=SECRET, age=0):
    at = str(int(time.time()) - age)
    signature = hmac.new(secret.encode(), f"v0:{at}:".encode() + body, hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": at, "X-Slack-Signature": f"v0={signature}"}


class Slack(StandIn):
    name, member, other, stranger = "slack", ONE, TWO, STRANGER

    def __init__(self, world):
        super().__init__(world)
        self.api = FakeSlack(world.clock.now)
        self.seen, self.faults = self.api.posts, self.api.faults
        self.socket = None
        self.acknowledged = set()
        self._greeting = None

    async def __aenter__(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_route("*", "/api/{method}", self.api.handle)
        app.router.add_get("/files/{file}", self.api.download)
        app.router.add_post("/upload/{file}", self.api.upload)
        app.router.add_get("/link", self._link)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.api.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.settings = {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "SLACK_API_URL": f"{self.api.url}/api/",
            "SLACK_ALLOW": f"{ONE},{TWO}",
        }
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        assert self.api.broken == []

    @property
    def is_connected(self):
        return self.socket is not None and not self.socket.closed and self._greeting in self.acknowledged

    def is_quiet(self):
        tasks = getattr(self.world.troth.channels.get(self.name), "tasks", ())
        return sum(not self.world.clock.holds(task) for task in tasks) == self.is_connected

    async def write(self, text, user=None, *, file=None):
        files = {"subtype": "file_share", "files": [self.api.share(file)]} if file else {}
        return await self.post(escape(text), user, **files)

    async def repeat(self, message):
        await self.event(message, retry=1)

    async def press(self, seen, label, user=None):
        await self.deliver("interactive", body := self.tap_body(seen, label, user))
        return body

    def tap_body(self, seen, label, user=None):
        return {
            "type": "block_actions",
            "user": {"id": user or seen.to, "team_id": TEAM},
            "team": {"id": TEAM},
            "channel": {"id": seen.chat},
            "container": {"type": "message", "message_ts": seen.ts, "channel_id": seen.chat},
            "message": seen.message,
            "trigger_id": self.api.stamp(),
            "actions": [seen.buttons[label] | {"block_id": "b", "action_ts": self.api.stamp()}],
        }

    async def forge(self, text):
        event = {"type": "message", "channel": direct(ONE), "user": ONE, "text": text, "ts": self.api.stamp()}
        body = json.dumps(self.callback(event)).encode()
        for headers in ({}, signed(body, "guess"), signed(body, ""), signed(body, age=600)):
            assert (await self.request(body, headers))[0] == 401

    def compose(self, text, user=None, chat=None, thread=None, **more):
        """Put a message, in Slack's own markup, in a chat. Returns the event for it, undelivered."""
        chat = chat or direct(user or self.member)
        message = self.api.add(chat, thread, user=user or self.member, text=text, **more)
        return message | {"channel": chat, "channel_type": "im" if chat[0] == "D" else "channel"}

    async def post(self, text, user=None, chat=None, thread=None, **more):
        event = self.compose(text, user, chat, thread, **more)
        await self.event(event)
        if f"<@{BOT}>" in text and event["channel_type"] != "im":
            await self.event(as_mention(event))
        return event

    async def answers(self, doing):
        """All that Troth sends when this is done."""
        before = len(self.seen)
        await doing
        await self.world.settle()
        return self.seen[before:]

    async def say(self, *arguments, **options):
        return await self.answers(self.post(*arguments, **options))

    async def mention(self, text, user=None, chat=CHANNEL, thread=None):
        return await self.say(f"<@{BOT}> {text}", user, chat, thread)

    async def edit(self, event, text):
        message = self.api.find(event["channel"], event["ts"])
        before, at = dict(message), self.api.stamp()
        message |= {"text": text, "edited": {"user": event["user"], "ts": at}}
        where = {key: event[key] for key in ("type", "channel", "channel_type")}
        await self.event(
            where | {"subtype": "message_changed", "ts": at, "message": message, "previous_message": before}
        )
        if f"<@{BOT}>" in text:
            await self.event(as_mention(where | message))

    def command_body(self, text, user=None, chat=None):
        user = user or self.member
        where = {"team_id": TEAM, "user_id": user, "channel_id": chat or direct(user)}
        return where | {"command": "/troth", "text": text, "trigger_id": self.api.stamp()}

    async def command(self, *arguments, **options):
        return await self.answers(self.deliver("slash_commands", self.command_body(*arguments, **options)))

    def callback(self, event):
        return {"type": "event_callback", "team_id": TEAM, "event_id": f"Ev{next(self.api.ids)}", "event": event}

    async def event(self, event, retry=0):
        await self.deliver("events_api", self.callback(event), retry)

    async def deliver(self, kind, body, retry=0):
        """Returns once Troth has acknowledged it."""
        if self.is_connected:
            envelope = await self.send(kind, body, retry)
            await until(lambda: envelope in self.acknowledged)

    async def send(self, kind, body, retry=0):
        envelope = f"e{next(self.api.ids)}"
        await self.socket.send_json({"type": kind, "envelope_id": envelope, "payload": body, "retry_attempt": retry})
        return envelope

    async def hang_up(self, reason=None):
        socket = self.socket
        await (socket.send_json({"type": "disconnect", "reason": reason}) if reason else socket.close())
        await until(lambda: socket.closed)

    async def request(self, body, headers):
        url = f"{self.world.web}/hooks/slack"
        async with aiohttp.ClientSession() as session, session.post(url, data=body, headers=headers) as answer:
            return answer.status, await answer.text()

    async def _link(self, request):
        self.socket = socket = web.WebSocketResponse()
        self._greeting = None
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": 1})
        # Once this is acknowledged, Troth has done whatever it does on connecting.
        self._greeting = await self.send("events_api", self.callback({"type": "emoji_changed"}))
        async for frame in socket:
            if frame.type is aiohttp.WSMsgType.TEXT:
                self.acknowledged.add(frame.json()["envelope_id"])
        return socket


class SlackByHttp(Slack):
    async def __aenter__(self):
        await super().__aenter__()
        self.settings |= {"SLACK_APP_TOKEN": "", "SLACK_SIGNING_SECRET": SECRET, "SLACK_API_URL": f"{self.api.url}/api"}
        return self

    async def deliver(self, kind, body, retry=0):
        if self.world.troth:
            assert await self.send(kind, body, retry) == 200

    async def send(self, kind, body, retry=0):
        headers = {"Content-Type": "application/x-www-form-urlencoded"} | ({"X-Slack-Retry-Num": "1"} if retry else {})
        if kind == "events_api":
            data, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        else:
            data = urlencode({"payload": json.dumps(body)} if kind == "interactive" else body).encode()
        return (await self.request(data, headers | signed(data)))[0]


def as_mention(event):
    """The copy of a message that comes because it mentions the bot."""
    return {key: event[key] for key in event if key not in ("channel_type", "subtype")} | {"type": "app_mention"}
