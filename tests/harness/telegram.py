"""The far end of the Bot API, holding Troth to Telegram's rules."""

import asyncio
import contextlib
import itertools
import json
import mimetypes
from dataclasses import dataclass, field
from datetime import datetime

from aiohttp import web

from tests.harness.stand_in import Upload

BOT = {"id": 777, "is_bot": True, "first_name": "Troth", "username": "troth_bot"}
TOKEN = "777:" + "s3cr3t" * 6
SENDS = ("sendMessage", "sendVoice", "sendDocument")


@dataclass
class Post:
    """A message of the bot's, as it reads after its latest edit."""

    id: int
    chat: int
    thread: int | None
    at: datetime
    text: str = ""
    entities: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)  # label -> callback data
    reply_to: int | None = None
    file: Upload | None = None

    def styled(self, kind):
        units = self.text.encode("utf-16-le")
        spans = [(e["offset"] * 2, (e["offset"] + e["length"]) * 2) for e in self.entities if e["type"] == kind]
        return [units[start:end].decode("utf-16-le") for start, end in spans]


def refuse(status, description="no", **parameters):
    body = {"ok": False, "error_code": status, "description": description, "parameters": parameters}
    return web.json_response(body, status=status)


def chat_json(chat):
    return {"id": chat, "type": "private" if chat > 0 else "supergroup"}


def user_json(user):
    return {"id": user, "is_bot": False, "first_name": f"P{user}"}


def _upload(args):
    """A file comes as a part of the form, which its field may only point to."""
    field = args.get("voice") or args.get("document")
    if field is None:
        return None
    part = args[field.removeprefix("attach://")] if isinstance(field, str) else field
    media_type = mimetypes.MimeTypes().guess_type(part.filename)[0] or "application/octet-stream"
    if part.filename.endswith(".ogg"):  # which older Pythons don't know
        media_type = "audio/ogg"
    with part.file:
        return Upload(part.filename, media_type, part.file.read(), is_voice="voice" in args)


class FakeTelegram:
    def __init__(self, now):
        self.now = now
        self.pending = []
        self.posts = []
        self.calls = []
        self.files = {}  # by id: the bytes, or a status for the download to fail with
        self.faults = []  # for the next sends: a status, "drop" (taken, but not answered), or None (no fault)
        self.refusal = lambda method, args: None  # may return a response to give in place of the usual one
        self.on_show = lambda post: None  # as it is posted or edited
        self.polling = False
        self.ids = itertools.count(1000)
        self._arrived = asyncio.Event()

    def message(self, user, text, chat=None, thread=None, reply_to=None, file=None, **extra):
        message = {
            "message_id": next(self.ids),
            "date": int(self.now().timestamp()),
            "from": user_json(user),
            "chat": chat_json(chat or user),
        }
        if file:
            message |= self.attach(file) | ({"caption": text} if text else {})
        elif text is not None:
            message["text"] = text
        if thread:
            message |= {"message_thread_id": thread, "is_topic_message": True}
        if reply_to:
            message["reply_to_message"] = self.as_json(reply_to) if isinstance(reply_to, Post) else reply_to
        return message | extra

    def keep(self, data):
        file_id = f"file{len(self.files)}"
        self.files[file_id] = data
        return {"file_id": file_id, "file_unique_id": f"u{file_id}", "file_size": len(data)}

    def attach(self, upload):
        """As Telegram's apps do: a JPEG goes as a photo, which has no name, and any other picture as a document."""
        file = self.keep(upload.data)
        if upload.is_voice:
            return {"voice": file | {"duration": 1, "mime_type": upload.media_type}}
        if upload.media_type == "image/jpeg":
            return {"photo": [self.keep(b"thumb") | {"width": 90, "height": 60}, file | {"width": 900, "height": 600}]}
        about = {"file_name": upload.name, "mime_type": upload.media_type}
        return {"document": file | {name: value for name, value in about.items() if value}}

    def as_json(self, post):
        message = {"message_id": post.id, "date": int(post.at.timestamp()), "chat": chat_json(post.chat), "from": BOT}
        topic = {"message_thread_id": post.thread, "is_topic_message": True} if post.thread else {}
        return message | topic | (self.attach(post.file) | {"caption": post.text} if post.file else {"text": post.text})

    def push(self, **update):
        update = {"update_id": next(self.ids)} | update
        self.pending.append(update)
        self._arrived.set()
        return update

    def say(self, *args, **options):
        return self.push(message=self.message(*args, **options))["message"]

    def tap(self, user, post, data):
        query = {"id": str(next(self.ids)), "from": user_json(user), "chat_instance": "1", "data": data}
        self.push(callback_query=query | {"message": self.as_json(post)})

    def called(self, method):
        return [args for name, args in self.calls if name == method]

    def showing(self, words):
        return [post for post in self.posts if words in post.text]

    async def handle(self, request):
        method = request.match_info["method"]
        args = dict(await request.json() if request.content_type == "application/json" else await request.post())
        self.calls.append((method, args))
        if request.match_info["token"] != TOKEN:
            return refuse(401, "Unauthorized")
        if (refusal := self.refusal(method, args)) is not None:
            return refusal
        result = True
        if method in (*SENDS, "editMessageText"):
            return self._write(request, args, _upload(args))
        if method == "getFile":
            return self._locate(args["file_id"])
        if method == "getUpdates":
            result = await self._updates(args)
        elif method == "getMe":
            result = BOT
        elif method == "editMessageReplyMarkup":
            self._find(args).buttons = {}
        return web.json_response({"ok": True, "result": result})

    async def download(self, request):
        file = self.files.get(request.match_info["file"], 404) if request.match_info["token"] == TOKEN else 404
        return refuse(file) if isinstance(file, int) else web.Response(body=file)

    def _locate(self, file_id):
        if file_id not in self.files:
            return refuse(400, "Bad Request: invalid file_id")
        if isinstance(self.files[file_id], bytes) and len(self.files[file_id]) > 20 * 1024 * 1024:
            return refuse(400, "Bad Request: file is too big")
        file = {"file_id": file_id, "file_unique_id": f"u{file_id}", "file_path": f"files/{file_id}"}
        return web.json_response({"ok": True, "result": file})

    async def _updates(self, args):
        self.pending = [update for update in self.pending if update["update_id"] >= args.get("offset", 0)]
        if not self.pending:
            self._arrived.clear()
            self.polling = True
            try:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._arrived.wait(), args["timeout"])
            finally:
                self.polling = False
        return self.pending[:100]

    def _find(self, args):
        return next((post for post in self.posts if post.id == int(args["message_id"])), None)

    def _write(self, request, args, file):
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, int):
            return refuse(fault, **({"retry_after": 7} if fault == 429 else {}))
        text = args.get("caption", "") if file else args["text"]
        entities = json.loads(args.get("caption_entities" if file else "entities", "[]"))
        rows = json.loads(args.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        length = len(text.encode("utf-16-le")) // 2
        assert "parse_mode" not in args
        assert file.data if file else text.strip()
        assert length <= (1024 if file else 4096)
        assert len(entities) <= 100
        assert all(entity["offset"] + entity["length"] <= length for entity in entities)
        assert all(len(data.encode()) <= 64 for data in buttons.values())
        if "message_id" not in args:
            post = Post(next(self.ids), int(args["chat_id"]), int(args.get("message_thread_id", 0)) or None, self.now())
            post.reply_to = json.loads(args.get("reply_parameters", "{}")).get("message_id")
            post.file = file
            self.posts.append(post)
        elif (post := self._find(args)) is None:
            return refuse(400, "Bad Request: message to edit not found")
        elif post.file:
            return refuse(400, "Bad Request: there is no text in the message to edit")
        elif (post.text, post.buttons) == (text, buttons):
            return refuse(400, "Bad Request: message is not modified")
        post.text, post.entities, post.buttons = text, entities, buttons
        self.on_show(post)
        if fault == "drop":
            request.transport.abort()
        return web.json_response({"ok": True, "result": self.as_json(post)})
