"""Where Troth has been, and how far it has read. Kept as bookmarks, so that a restart knows where to look."""

from datetime import datetime, timedelta
from typing import Any

from channels.slack.stamps import moment, ts_of
from core.delivery.channel import Port

CHANNEL = "slack"
THREADS_KEPT = timedelta(days=30)  # after Troth last wrote there
_RENEWED_AFTER = timedelta(days=1)  # so that most posts cost no commit here


class Places:
    first_start: datetime
    caught_up: datetime  # everything posted before this has been taken in
    _port: Port

    def __init__(self) -> None:
        self.chats: dict[str, str] = {}  # each direct chat's user, and "" for each channel
        self._direct: dict[str, str] = {}  # the other way round
        self._threads: dict[str, dict[str, str]] = {}  # by chat and root: when Troth last wrote there

    async def load(self, port: Port, now: datetime) -> None:
        self._port = port
        marks = await port.bookmarks(CHANNEL)
        if "first_start" not in marks:
            marks |= {"first_start": ts_of(now), "caught_up": ts_of(now)}
            await self._keep(marks)
        self.first_start, self.caught_up = moment(marks["first_start"]), moment(marks["caught_up"])
        for name, value in marks.items():
            match name.split():
                case ["chat", chat]:
                    self._add_chat(chat, value)
                case ["thread", chat, root]:
                    self._threads.setdefault(chat, {})[root] = value

    def direct_chat(self, user: str) -> str | None:
        return self._direct.get(user)

    def threads(self, chat: str) -> set[str]:
        return set(self._threads.get(chat, ()))

    def has_thread(self, chat: str, root: str) -> bool:
        return root in self._threads.get(chat, ())

    async def recall_thread(self, chat: str, root: str) -> None:
        """Another process may have written there."""
        if not self.has_thread(chat, root) and (written := await self._port.bookmark(CHANNEL, f"thread {chat} {root}")):
            self._threads.setdefault(chat, {})[root] = written

    async def note_caught_up(self, at: datetime, now: datetime) -> None:
        """Old threads go now, as they have just been read for the last time."""
        old = [
            (chat, root)
            for chat, roots in self._threads.items()
            for root, written in roots.items()
            if moment(written) < now - THREADS_KEPT
        ]
        for chat, root in old:
            del self._threads[chat][root]
        await self._keep({"caught_up": ts_of(at)} | {f"thread {chat} {root}": None for chat, root in old})
        self.caught_up = at

    async def note_chat(self, chat: str, user: str = "") -> None:
        if chat not in self.chats:
            await self._keep({f"chat {chat}": user})
            self._add_chat(chat, user)

    async def forget_chat(self, chat: str) -> None:
        if chat in self.chats:
            self._direct.pop(self.chats.pop(chat), None)
            await self._keep({f"chat {chat}": None})

    async def note_thread(self, chat: str, root: str, now: datetime) -> None:
        written = self._threads.get(chat, {}).get(root)
        if written is None or moment(written) < now - _RENEWED_AFTER:
            await self._keep({f"thread {chat} {root}": ts_of(now)})
            self._threads.setdefault(chat, {})[root] = ts_of(now)

    def _add_chat(self, chat: str, user: str) -> None:
        self.chats[chat] = user
        if user:
            self._direct[user] = chat

    async def _keep(self, marks: dict[str, Any]) -> None:
        await self._port.accept(CHANNEL, [], marks)
