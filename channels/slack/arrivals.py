"""What of Slack's events is stored, and under which id. A channel's chatter goes no further than here.

A post may come as `message`, as `app_mention`, again on each retry, and from history. Its id is the same in all.
"""

import hashlib
import json
from dataclasses import asdict, dataclass
from datetime import datetime

from channels.slack import emoji, mrkdwn
from channels.slack.api import Json, Me
from channels.slack.places import Places
from channels.slack.stamps import is_ts, moment, position
from core.delivery.messages import Arrival

_WRITTEN = (None, "file_share", "thread_broadcast", "me_message")  # the subtypes that are somebody's words
_SLACKBOT = "USLACKBOT"


@dataclass(frozen=True)
class Post:
    """A person's message."""

    chat: str
    is_direct: bool
    message: Json

    @classmethod
    def of(cls, chat: object, is_direct: bool, message: object, me: Me) -> "Post | None":
        match chat, message:
            case str(), {"user": str(user), "ts": ts} if is_ts(ts) and user not in (me.user, _SLACKBOT):
                assert isinstance(message, dict)
                if message.get("subtype") in _WRITTEN and not message.get("bot_id"):
                    kept = {key: message[key] for key in message if key != "blocks"}
                    return cls(str(chat), is_direct, kept | {"text": emoji.with_characters(message)})
        return None

    @property
    def user(self) -> str:
        return str(self.message["user"])

    @property
    def ts(self) -> str:
        return str(self.message["ts"])

    @property
    def text(self) -> str:
        return str(self.message.get("text") or "")

    @property
    def thread(self) -> str:
        return thread_of(self.message)

    @property
    def edited(self) -> str | None:
        """The `ts` of its latest edit."""
        match self.message:
            case {"edited": {"ts": ts}} if is_ts(ts):
                return str(ts)
        return None


def thread_of(message: Json) -> str:
    """The thread that a message is a reply in. A root names itself once it has replies."""
    root = message.get("thread_ts")
    return str(root) if is_ts(root) and root != message.get("ts") else ""


@dataclass(frozen=True)
class Arrivals:
    me: Me
    places: Places

    def post_in(self, event: Json) -> Post | None:
        """The message that an event brings, or changes."""
        if event.get("type") not in ("message", "app_mention"):
            return None
        chat = event.get("channel")
        message = event.get("message") if event.get("subtype") == "message_changed" else event
        return Post.of(chat, event.get("channel_type") == "im" or str(chat).startswith("D"), message, self.me)

    def of_post(self, event: Json, post: Post) -> list[Arrival]:
        if event.get("subtype") != "message_changed":
            return self._edit(post, post.edited) if post.edited else self._said(post)
        before = Post.of(post.chat, post.is_direct, event.get("previous_message"), self.me)
        is_real = before.text != post.text if before else post.edited  # and not an unfurl, or a count of replies
        at = post.edited or event.get("ts")
        edit = self._edit(post, str(at)) if is_real and is_ts(at) else []
        if edit and before and not self._may_be_for_me(before):
            # History will show it with its new mention. Taking its id now keeps that from passing for a request.
            edit.append(self._wrap(f"{post.chat}:{post.ts}", post.chat, post.ts, {"kind": "chatter"}))
        return edit

    def of_history(self, post: Post, since: datetime) -> list[Arrival]:
        said = self._said(post) if moment(post.ts) > since else []
        return said + (self._edit(post, post.edited) if post.edited and moment(post.edited) > since else [])

    def of_other(self, body: Json) -> list[Arrival]:
        """A tap, a command, or news of a channel. Tokens and response addresses are left behind."""
        content: Json
        match body:
            case {
                "type": "block_actions",
                "user": {"id": str(user)},
                "actions": [{"value": str(button)}, *_],
                "channel": {"id": str(chat)},
            }:
                card = {"ts": (body.get("container") or {}).get("message_ts")} | (body.get("message") or {})
                thread = thread_of((body.get("container") or {}) | card)
                content = {"kind": "tap", "user": user, "button": button, "card": card["ts"], "thread": thread}
            case {"command": str(), "user_id": str(user), "channel_id": str(chat)}:
                thread, content = "", {"kind": "command", "user": user, "text": str(body.get("text") or "")}
            case {"event": {"type": "member_joined_channel", "user": self.me.user, "channel": str(chat)}}:
                user, thread, content = "", "", {"kind": "joined"}
            case {"event": {"type": "channel_id_changed", "old_channel_id": str(chat), "new_channel_id": str(new)}}:
                user, thread, content = "", "", {"kind": "moved", "new": new}
            case _:
                return []
        # Taps and commands have no id of their own, but each has a `trigger_id` that makes its body unique.
        event_id = body.get("event_id") or hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
        lane = f"{user if chat.startswith('D') else chat}:{thread}"
        return [self._wrap(event_id, lane, None, content | {"chat": chat})]

    def _said(self, post: Post) -> list[Arrival]:
        return self._if_for_me(post, "said", f"{post.chat}:{post.ts}", post.ts)

    def _edit(self, post: Post, at: str) -> list[Arrival]:
        return self._if_for_me(post, "edit", f"{post.chat}:{post.ts}:{at}", at)

    def _if_for_me(self, post: Post, kind: str, name: str, at: str) -> list[Arrival]:
        if not self._may_be_for_me(post):
            return []
        lane = f"{post.user}:{post.thread}" if post.is_direct else f"{post.chat}:{post.thread or post.ts}"
        return [self._wrap(name, lane, at, {"kind": kind, "post": vars(post)})]

    def _may_be_for_me(self, post: Post) -> bool:
        """Whether a reply follows Troth's own message takes a call to find out, so that is left to `reading`."""
        called = mrkdwn.mentions(post.text)
        if post.is_direct or self.me.user in called:
            return True
        opener = post.message.get("parent_user_id", self.me.user)  # a reply that is also sent to the channel has none
        in_my_thread = opener == self.me.user or self.places.has_thread(post.chat, post.thread)
        return bool(post.thread) and in_my_thread and not called

    def _wrap(self, name: str, lane: str, at: str | None, content: Json) -> Arrival:
        payload = json.dumps({"me": asdict(self.me)} | content).encode()
        return Arrival(f"{self.me.team}:{name}", lane, position(at) if at else None, payload)
