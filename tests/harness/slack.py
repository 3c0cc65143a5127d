"""The far end of Slack's Web API, holding Troth to Slack's rules."""

import inspect
import itertools
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from xml.sax.saxutils import unescape

from aiohttp import web

from channels.slack.manifest import SCOPES
from tests.harness.stand_in import Seen, Upload

TEAM, BOT = "T1", "UBOT"
BOT_TOKEN, APP_TOKEN, SECRET = "xoxb-1-s3cr3t", "xapp-1-s3cr3t", "5ec2e7" * 5
ONE, TWO, STRANGER, CHANNEL = "U11", "U12", "U99", "C1"
ACKNOWLEDGED_WITHIN = 3  # seconds
_FAULTS = {"down": 503, "busy": 429, "refused": "channel_not_found", "unanswered": "drop"}
_KINDS = {"D": "im", "C": "public_channel", "G": "private_channel"}


@dataclass(eq=False)
class Posted(Seen):
    """`to` is a user's id for their direct chat, or else a channel's."""

    chat: str = ""
    message: dict = field(default_factory=dict)

    @property
    def ts(self):
        return self.message["ts"]

    @property
    def thread(self):
        return self.message.get("thread_ts") if self.message.get("thread_ts") != self.ts else None

    def draw(self):
        blocks = self.message.get("blocks") or []
        self.text = shown(blocks) if blocks else unescape(self.message["text"])
        pressable = [button for block in blocks if block["type"] == "actions" for button in block["elements"]]
        self.buttons = {unescape(button["text"]["text"]): button for button in pressable}


class RefusalError(Exception):
    pass


def direct(user):
    return f"D{user[1:]}"


def shown(blocks):
    lines = []
    for block in blocks:
        if block["type"] == "rich_text":
            lines += ["".join(map(_shown_element, container["elements"])) for container in block["elements"]]
        elif block["type"] == "section":
            lines.append(unescape(block["text"]["text"]))
        elif block["type"] == "markdown":
            lines.append(block["text"])
    return "\n".join(lines)


def _shown_element(element):
    return f":{element['name']}:" if element["type"] == "emoji" else element["text"]


def check_blocks(blocks, most=50):
    """Slack's limits, and that nothing could call on anyone."""
    assert len(blocks) <= most
    assert not re.search("<[!@]", json.dumps(blocks))
    for block in blocks:
        match block["type"]:
            case "rich_text":
                assert block["elements"]
                for container in block["elements"]:
                    assert container["elements"]
                    assert all(each["type"] in ("text", "link", "emoji") for each in container["elements"])
                    assert all(map(_shown_element, container["elements"]))
            case "section":
                assert block["text"]["type"] == "plain_text"
                assert 0 < len(block["text"]["text"]) <= 3000
            case "markdown":
                assert len(block["text"]) <= 12_000
            case "actions":
                buttons = block["elements"]
                assert 0 < len(buttons) == len({button["action_id"] for button in buttons}) <= 25
                assert all(0 < len(button["text"]["text"]) <= 75 for button in buttons)
                assert all(len(button["action_id"]) <= 255 and len(button["value"]) <= 2000 for button in buttons)
            case other:
                raise AssertionError(other)


class FakeSlack:
    """Each method of the API is the method here of the same name."""

    def __init__(self, now):
        self.now = now
        self.url = None
        self.users = {}
        for user in (ONE, TWO, STRANGER):
            self.add_user(user)
        self.chats = {CHANNEL: []}  # those that the bot is in
        self.posts = []
        self.homes = {}
        self.files = {}
        self.calls = []
        self.broken = []  # rules that Troth broke
        self.scopes = set(SCOPES)
        self.page = 200
        self.faults = []  # for the next posts, by the contract's names
        # For a method's next calls, and for all of them: an HTTP status, an error code, or "drop" (done, unanswered).
        self.next = defaultdict(list)
        self.always = {}
        self.on_show = lambda post: None  # as it is posted, or its text is changed
        self.ids = itertools.count(1)

    def add_user(self, user, **about):
        profile = {"display_name": "", "real_name": f"Member P{user[1:]}"}
        self.users[user] = {"id": user, "team_id": TEAM, "name": user.lower(), "profile": profile} | about

    def stamp(self):
        return f"{int(self.now().timestamp())}.{next(self.ids):06}"

    def add(self, chat, thread=None, **message):
        message = {"type": "message", "ts": self.stamp()} | message
        if root := thread and self.find(chat, thread):
            root |= {"thread_ts": thread, "reply_count": root.get("reply_count", 0) + 1, "latest_reply": message["ts"]}
            message |= {"thread_ts": thread, "parent_user_id": root["user"]}
        self.chats.setdefault(chat, []).append(message)
        return message

    def share(self, upload):
        file = f"F{next(self.ids)}"
        self.files[file] = upload
        about = {"id": file, "name": upload.name, "mimetype": upload.media_type, "size": len(upload.data)}
        voice = {"subtype": "slack_audio"} if upload.is_voice else {}
        return about | voice | {"url_private_download": f"{self.url}/files/{file}"}

    def find(self, chat, ts):
        return next((message for message in self.chats.get(chat, ()) if message["ts"] == ts), None)

    def called(self, method):
        return [arguments for name, arguments in self.calls if name == method]

    async def handle(self, request):
        method = request.match_info["method"]
        body = await request.json() if request.content_type == "application/json" else await request.post()
        arguments = {**request.query, **body}
        self.calls.append((method, arguments))
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        fault = self._fault(method) if request.headers.get("Authorization") == f"Bearer {token}" else "invalid_auth"
        if fault == 429:
            return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": "7"})
        if isinstance(fault, int):
            return web.Response(status=fault, text="<h1>no</h1>", content_type="text/html")
        try:
            if fault not in (None, "drop"):
                raise RefusalError(fault)
            answer = {"ok": True} | getattr(self, method.replace(".", "_"))(**arguments)
        except RefusalError as refusal:
            answer = {"ok": False, "error": str(refusal)}
        except Exception as error:
            self.broken.append((method, error, inspect.trace()[-1].code_context))
            raise
        if fault == "drop":
            request.transport.abort()
        return web.json_response(answer, headers={"x-oauth-scopes": ",".join(self.scopes)})

    async def download(self, request):
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or "files:read" not in self.scopes:
            return web.Response(text="Sign in", content_type="text/html")
        if "to" in request.query:
            raise web.HTTPFound(request.query["to"])
        upload = self.files[request.match_info["file"]]
        return web.Response(body=upload.data, content_type=upload.media_type)

    async def upload(self, request):
        self.files[request.match_info["file"]].data = await request.read()
        return web.Response(text="OK")

    def _fault(self, method):
        if method == "chat.postMessage" and self.faults:
            return _FAULTS[self.faults.pop(0)]
        return self.next[method].pop(0) if self.next[method] else self.always.get(method)

    def auth_test(self):
        return {"user_id": BOT, "user": "troth", "team_id": TEAM, "team": "Testing", "bot_id": "B1"}

    def apps_connections_open(self):
        return {"url": f"{self.url.replace('http', 'ws')}/link"}

    def users_info(self, user):
        if user not in self.users:
            raise RefusalError("user_not_found")
        return {"user": self.users[user]}

    def users_conversations(self, types, **paging):
        found = [{"id": chat, "is_im": chat[0] == "D"} for chat in self.chats if _KINDS[chat[0]] in types.split(",")]
        return self._page("channels", found, **paging)

    def conversations_open(self, users):
        self.chats.setdefault(direct(users), [])
        return {"channel": {"id": direct(users)}}

    def conversations_info(self, channel):
        if channel[0] != "C" and channel not in self.chats:
            raise RefusalError("channel_not_found")
        about = {"name": f"room-{channel[1:]}", "is_member": channel in self.chats, "is_private": channel[0] == "G"}
        return {"channel": about}

    def conversations_history(self, channel, **window):
        roots = [each for each in self._chat(channel) if each.get("thread_ts", each["ts"]) == each["ts"]]
        return self._window(roots[::-1], **window)

    def conversations_replies(self, channel, ts, **window):
        replies = [each for each in self._chat(channel) if each.get("thread_ts") == ts != each["ts"]]
        if not (root := self.find(channel, ts)):
            raise RefusalError("thread_not_found")
        return self._window(replies, [root], **window)

    def chat_postMessage(self, channel, text, blocks=(), thread_ts=None, metadata=None, **options):  # noqa: N802
        assert options == {"mrkdwn": False, "parse": "none", "unfurl_links": False, "unfurl_media": False}
        self._check(text, blocks)
        chat = self.conversations_open(channel)["channel"]["id"] if channel[0] == "U" else channel
        return {"channel": chat, "ts": self._post(chat, thread_ts, text=text, blocks=blocks, metadata=metadata).ts}

    def chat_update(self, channel, ts, text, parse, blocks=()):
        self._check(text, blocks)
        self._chat(channel)
        post = next((post for post in self.posts if (post.chat, post.ts) == (channel, ts)), None)
        if post is None or self.find(channel, ts) is None:
            raise RefusalError("message_not_found")
        before = post.text
        post.message |= {"text": text, "blocks": blocks}
        post.draw()
        if post.text != before:
            self.on_show(post)
        return {"channel": channel, "ts": ts}

    def files_info(self, file):
        return {"file": self.share(self.files[file])}

    def files_getUploadURLExternal(self, filename, length):  # noqa: N802
        file = self.share(Upload(filename, "", b""))["id"]
        return {"file_id": file, "upload_url": f"{self.url}/upload/{file}"}

    def files_completeUploadExternal(self, files, channel_id, blocks, thread_ts=None):  # noqa: N802
        [file], blocks = json.loads(files), json.loads(blocks)
        check_blocks(blocks)
        self._post(channel_id, thread_ts, text="", blocks=blocks, files=[file]).file = self.files[file["id"]]
        return {"files": [file]}

    def views_publish(self, user_id, view):
        assert view["type"] == "home"
        check_blocks(view["blocks"], 100)
        self.homes[user_id] = shown(view["blocks"])
        return {}

    def _chat(self, chat):
        if chat not in self.chats:
            raise RefusalError("not_in_channel" if chat[0] == "C" else "channel_not_found")
        return self.chats[chat]

    def _check(self, text, blocks):
        assert text.strip()
        assert len(text) <= 4000
        assert not re.search("[<>]|&(?!amp;|lt;|gt;)", text)
        check_blocks(blocks)

    def _post(self, chat, thread, **message):
        self._chat(chat)
        if thread and not self.find(chat, thread):
            raise RefusalError("cannot_reply_to_message")
        to = f"U{chat[1:]}" if chat[0] == "D" else chat
        post = Posted(to, "", chat=chat, message=self.add(chat, thread, user=BOT, bot_id="B1", **message))
        post.draw()
        self.posts.append(post)
        self.on_show(post)
        return post

    def _window(self, found, first=(), oldest=0, latest="inf", inclusive="0", include_all_metadata="0", **paging):
        def is_within(ts):
            return Decimal(oldest) < Decimal(ts) < Decimal(latest) or (inclusive == "1" and ts in (oldest, latest))

        found = [*first, *(message for message in found if is_within(message["ts"]))]
        if include_all_metadata != "1":
            found = [{key: message[key] for key in message if key != "metadata"} for message in found]
        return self._page("messages", found, **paging)

    def _page(self, key, found, limit, cursor=0):
        end = int(cursor) + min(int(limit), self.page)
        return {key: found[int(cursor) : end], "response_metadata": {"next_cursor": str(end) if found[end:] else ""}}
