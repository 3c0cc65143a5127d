"""Twilio's APIs and the WhatsApp behind them, on loopback, with their documented limits."""

import asyncio
import base64
import contextlib
import hmac
import itertools
import json
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email.utils import format_datetime
from urllib.parse import urlencode

import aiohttp
from aiohttp import web
from yarl import URL

from tests.harness.stand_in import Seen, Upload

ACCOUNT, TOKEN, SENDER, TEMPLATE = "AC" + "1" * 32, "f" * 32, "+15550009999", "HX" + "7" * 32
PUBLIC_URL = "https://troth.example.org/bot"  # as if behind a proxy, which `post` and `get` play
HOOK = f"{PUBLIC_URL}/hooks/whatsapp"
TEMPLATE_TEXT = "You asked to be told: {{1}} Reply STOP to end these."
_API = f"/2010-04-01/Accounts/{ACCOUNT}"
_MEDIA = ("image/jpeg", "image/png", "audio/ogg", "audio/mpeg", "application/pdf")
_PAGE = 20


@dataclass
class Shown(Seen):
    """Its text keeps WhatsApp's marks, as a copy of it would."""

    sid: str = ""
    payloads: list | None = None  # of its quick replies
    is_template: bool = False


@dataclass
class Logged:
    sid: str
    author: str
    to: str
    body: str
    at: datetime
    status: str
    code: int | None = None
    form: dict = field(default_factory=dict)  # what it was created with, or what its webhook holds
    file: Upload | None = None

    def json(self):
        return {
            "sid": self.sid,
            "from": self.author,
            "to": self.to,
            "body": self.body,
            "status": self.status,
            "error_code": self.code,
            "direction": "inbound" if self.status == "received" else "outbound-api",
            "num_media": "1" if self.file else "0",
            "date_created": format_datetime(self.at),
            "date_sent": None if self.status == "queued" else format_datetime(self.at),
        }


def signature(url, form, secret=TOKEN, digest="sha1"):
    text = url + "".join(name + form[name] for name in sorted(form))
    return base64.b64encode(hmac.digest(secret.encode(), text.encode(), digest)).decode()


def refuse(status, code, **headers):
    return web.json_response({"code": code, "message": "quokka", "status": status}, status=status, headers=headers)


def _units(text):
    return len(text.encode("utf-16-le")) // 2


class FakeTwilio:
    """`faults` answer the next sends, and `returns` are the codes with which the next accepted messages then fail."""

    def __init__(self, now, troth_url):
        self.now, self._troth_url = now, troth_url
        self.sender = SENDER
        self.log, self.seen, self.calls, self.typing = [], [], [], []
        self.faults, self.returns = [], []
        self.broken = {}  # handler's name: the status that it answers with
        self.heard_at = {}
        self.page = _PAGE  # of the log
        self.on_show = lambda shown: None
        self.calls_back = True
        self.phone_is_on = True
        self.contents = {
            TEMPLATE: {"friendly_name": "troth_reminder", "types": {"twilio/text": {"body": TEMPLATE_TEXT}}}
        }
        self.approval = {"status": "approved", "category": "UTILITY"}
        self.senders = [{"sender_id": f"whatsapp:{SENDER}", "status": "ONLINE", "webhook": {"callback_url": HOOK}}]
        self.file_host_saw = []  # each request's Authorization header
        self.busy = set()
        self._numbers = itertools.count(1)

    @contextlib.asynccontextmanager
    async def serving(self):
        api = web.Application(middlewares=[self._admit])
        api.add_routes(
            [
                web.post(f"{_API}/Messages.json", self.create),
                web.get(f"{_API}/Messages.json", self.list),
                web.get(_API + "/Messages/{sid}.json", self.fetch),
                web.get(_API + "/Messages/{sid}/Media.json", self.list_media),
                web.get(_API + "/Messages/{sid}/Media/ME1", self.media),
                web.post("/v1/Content", self.store_content),
                web.get("/v1/Content", self.list_contents),
                web.delete("/v1/Content/{sid}", self.delete_content),
                web.get("/v1/Content/{sid}/ApprovalRequests", self.show_approval),
                web.get("/v2/Channels/Senders", self.list_senders),
                web.post("/v2/Indicators/Typing.json", self.show_typing),
            ]
        )
        files = web.Application()
        files.add_routes([web.get("/{sid}", self._hosted_file)])
        self._web = aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True))
        async with self._web, _listening(api) as self.url, _listening(files) as self.file_host:
            yield self
            await asyncio.gather(*self.busy)

    @property
    def settings(self):
        return {
            "WHATSAPP_ACCOUNT_SID": ACCOUNT,
            "WHATSAPP_AUTH_TOKEN": TOKEN,
            "WHATSAPP_FROM": SENDER,
            "WHATSAPP_API_URL": self.url,
            "PUBLIC_URL": PUBLIC_URL,
        }

    @property
    def sent(self):
        return [message for message in self.log if message.status != "received"]

    def take_in(self, user, text, file=None, **fields):
        """Someone writes. Returns the form for the webhook."""
        sid, ends = self._sid("MM" if file else "SM"), (f"whatsapp:{user}", f"whatsapp:{self.sender}")
        form = {"MessageSid": sid, "SmsStatus": "received", "From": ends[0], "To": ends[1], "Body": text}
        form |= {"AccountSid": ACCOUNT, "ProfileName": f"P{user[-2:]}", "NumMedia": "0", "ReferralBody": ""}
        if file:
            url = f"https://api.twilio.com{_API}/Messages/{sid}/Media/ME1"
            form |= {"NumMedia": "1", "MediaUrl0": url, "MediaContentType0": file.media_type}
        self.log.append(Logged(sid, *ends, text, self.now(), "received", form=form | fields, file=file))
        self.heard_at[ends[0]] = self.now()
        return form | fields

    async def post(self, form, url=HOOK, headers=None):
        """Returns Troth's status and answer, or None if it is down."""
        headers = {"X-Twilio-Signature": signature(url, form)} if headers is None else headers
        with contextlib.suppress(aiohttp.ClientConnectionError):
            async with self._web.post(self._proxied(url), data=form, headers=headers) as answer:
                return answer.status, await answer.text()

    async def get(self, url):
        """The file at one of Troth's addresses, or None."""
        with contextlib.suppress(aiohttp.ClientConnectionError):
            async with self._web.get(self._proxied(url)) as answer:
                if answer.ok:
                    kind = answer.content_type
                    return Upload(answer.content_disposition.filename, kind, await answer.read(), "audio" in kind)
        return None

    async def call_back(self, message, status, code=None):
        form = {"MessageSid": message.sid, "MessageStatus": status, "To": message.to, "From": message.author}
        return await self.post(form | ({"ErrorCode": str(code)} if code else {}), message.form["StatusCallback"])

    async def create(self, request):
        form, fault = dict(await request.post()), self.faults.pop(0) if self.faults else None
        match fault:
            case "down":
                return refuse(503, 20503)
            case "busy":
                return refuse(429, 20429, **{"Retry-After": "7"})
            case "refused" | int():
                return refuse(400, 21610 if fault == "refused" else fault)
        if code := self._objection(form):
            return refuse(400, code)
        shown = self._rendered(form)
        message = Logged(self._sid("SM"), form["From"], form["To"], shown.text, self.now(), "queued", form=form)
        self.log.append(message)
        answer = web.json_response(message.json(), status=201)
        delivery = asyncio.create_task(self._deliver(message, shown, is_silent=fault == "unanswered"))
        self.busy.add(delivery)
        delivery.add_done_callback(self.busy.discard)
        if fault == "unanswered":
            request.transport.abort()
        return answer

    async def list(self, request):
        query, page = request.query, int(request.query.get("Page", 0))
        since = datetime.fromisoformat(query["DateSent>"]) if "DateSent>" in query else None
        found = [
            message
            for message in reversed(self.log)
            if (query.get("To", message.to), query.get("From", message.author)) == (message.to, message.author)
            and (since is None or (message.status != "queued" and message.at >= since))
        ]
        found = found[page * self.page :]
        following = f"{request.path}?{urlencode({**query, 'Page': page + 1})}" if found[self.page :] else None
        return web.json_response({"messages": [one.json() for one in found[: self.page]], "next_page_uri": following})

    async def fetch(self, request):
        message = self._asked_for(request)
        return web.json_response(message.json()) if message else refuse(404, 20404)

    async def list_media(self, request):
        message = self._asked_for(request)
        uri = f"{_API}/Messages/{message.sid}/Media/ME1.json"
        return web.json_response({"media_list": [{"sid": "ME1", "uri": uri, "content_type": message.file.media_type}]})

    async def media(self, request):
        raise web.HTTPTemporaryRedirect(f"{self.file_host}/{request.match_info['sid']}")

    async def store_content(self, request):
        content = await request.json() if request.content_type == "application/json" else {}
        card = content["types"]["twilio/quick-reply"]
        titles = [action["title"] for action in card["actions"]]
        if _units(card["body"]) > 1024 or not 0 < len(set(titles)) == len(titles) <= 3 or max(map(len, titles)) > 20:
            return refuse(400, 20001)
        self.contents[sid := self._sid("HX")] = content
        return web.json_response(content | {"sid": sid}, status=201)

    async def list_contents(self, request):
        found, page = (
            [content | {"sid": sid} for sid, content in self.contents.items()],
            int(request.query.get("Page", 0)),
        )
        following = f"https://content.twilio.com/v1/Content?Page={page + 1}" if found[(page + 1) * _PAGE :] else None
        return web.json_response({"contents": found[page * _PAGE :][:_PAGE], "meta": {"next_page_url": following}})

    async def delete_content(self, request):
        return web.Response(status=204) if self.contents.pop(request.match_info["sid"], None) else refuse(404, 20404)

    async def show_approval(self, _):
        return web.json_response({"whatsapp": self.approval})

    async def list_senders(self, _):
        return web.json_response({"senders": self.senders, "meta": {"next_page_url": None}})

    async def show_typing(self, request):
        self.typing.append((await request.post())["messageId"])
        return web.json_response({"success": True})

    @web.middleware
    async def _admit(self, request, handler):
        name = getattr(request.match_info.handler, "__name__", "")
        self.calls.append(name)
        if request.headers.get("Authorization") != "Basic " + base64.b64encode(f"{ACCOUNT}:{TOKEN}".encode()).decode():
            return refuse(401, 20003)
        return refuse(self.broken[name], 20000 + self.broken[name]) if name in self.broken else await handler(request)

    async def _hosted_file(self, request):
        self.file_host_saw.append(request.headers.get("Authorization"))
        return web.Response(body=self._asked_for(request).file.data)

    def _objection(self, form):
        values = json.loads(form.get("ContentVariables", "{}")).values()
        objections = {
            63007: form["From"] != f"whatsapp:{self.sender}",
            21910: not form["To"].startswith("whatsapp:"),
            21602: not (form.get("Body", "").strip() or "ContentSid" in form or "MediaUrl" in form),
            21617: _units(form.get("Body", "")) > 1600,
            21655: form.get("ContentSid", TEMPLATE) not in (TEMPLATE, *self.contents),
            21656: any(not value or re.search(r"[\n\t]| {5}", value) for value in values),
        }
        return next((code for code, applies in objections.items() if applies), None)

    def _rendered(self, form):
        shown = Shown(form["To"].removeprefix("whatsapp:"), form.get("Body", ""))
        if "ContentSid" in form:
            [content] = self.contents[form["ContentSid"]]["types"].values()
            values = json.loads(form.get("ContentVariables", "{}"))
            shown.text = re.sub(r"\{\{(\w+)\}\}", lambda found: values.get(found[1], ""), content["body"])
            shown.is_template = form["ContentSid"] == TEMPLATE
            if actions := content.get("actions"):
                shown.buttons, shown.payloads = [one["title"] for one in actions], [one["id"] for one in actions]
        return shown

    async def _deliver(self, message, shown, is_silent):
        shown.sid, code = message.sid, self.returns.pop(0) if self.returns else None
        if not shown.is_template and not self._is_open(message.to):
            code = code or 63016
        if shown.is_template and _units(shown.text) > 1024:
            code = code or 63005
        if url := message.form.get("MediaUrl"):
            shown.file = await self.get(url)
            code = code or (63019 if shown.file is None else None if shown.file.media_type in _MEDIA else 63021)
            shown.text = shown.text if shown.file and shown.file.media_type.startswith("image/") else ""
        text, _, choices = shown.text.partition("Reply with a number:\n")
        if choices:
            shown.text, shown.buttons = text.rstrip(), re.findall(r"(?m)^\d+\. (.*)", choices)
        statuses = ["undelivered"] if code else ["sent", "delivered"] if self.phone_is_on else ["sent"]
        message.status, message.code = statuses[-1], code
        if message.status == "delivered":
            self.seen.append(shown)
            self.on_show(shown)
            if link := re.search(rf"{re.escape(HOOK)}/\S+", shown.text):
                shown.file = await self.get(link[0])
        for status in statuses if self.calls_back and not is_silent else []:
            await self.call_back(message, status, code)

    def _is_open(self, user):
        return user in self.heard_at and self.now() < self.heard_at[user] + timedelta(hours=24)

    def _asked_for(self, request):
        return next((message for message in reversed(self.log) if message.sid == request.match_info["sid"]), None)

    def _proxied(self, url):
        assert url.startswith(PUBLIC_URL)
        return URL(self._troth_url() + url.removeprefix(PUBLIC_URL), encoded=True)

    def _sid(self, kind):
        return f"{kind}{next(self._numbers):032x}"


@contextlib.asynccontextmanager
async def _listening(app):
    runner = web.AppRunner(app, shutdown_timeout=0.01, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
