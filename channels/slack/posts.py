"""From Troth's messages to Slack's. Each part is marked, so that it can be found if its answer is lost."""

import asyncio
import contextlib
from collections.abc import Collection
from dataclasses import dataclass, replace

from channels.markup import Styled
from channels.slack import blocks
from channels.slack.api import NOT_SLACK, Api, Json, RefusedError, is_astray, messages
from channels.slack.directory import Directory
from channels.slack.mrkdwn import escape
from channels.slack.places import CHANNEL, Places
from channels.slack.reading import FROM_OUTSIDE
from channels.slack.stamps import SKEW, moment, ts_of
from core.clock import Clock
from core.delivery.errors import MisconfiguredError, SendError, UnreachableError
from core.delivery.messages import Address, File, Outgoing, Sent

_MARK = "troth_message"
# Or "remind this channel" would seem to have worked.
_NOT_THERE = "\n\n_I'm not in that channel, so this is only for you. To bring me in, type /invite @Troth there._"
_MOST_SEARCHED = 4_000  # messages; past that, a reminder twice is better than none
_LEAST_SEARCHED = 100  # whatever their dates, as Troth's clock may be ahead
_RETIRE_TIMEOUT = 5
_BAD_BLOCKS = {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_blocks_too_many"}
_NO_THREAD = {
    "thread_not_found",
    "invalid_thread_ts",
    "cannot_reply_to_message",
    "restricted_action_thread_locked",
    "restricted_action_non_threadable_channel",
}
_NO_WAY_IN = {
    "channel_not_found",
    "not_in_channel",
    "is_archived",
    "user_not_found",
    "user_disabled",
    "cannot_dm_bot",
    "no_permission",
    "access_denied",
    "ekm_access_denied",
    "restricted_action",
    "restricted_action_read_only_channel",
    "restricted_action_thread_only_channel",
}
_FIXES = {
    "missing_scope": "The Slack app may not post. Give it the scope chat:write, and reinstall it",
    "messages_tab_disabled": "The Slack app's Messages tab is off. Turn it on, on the app's App Home page",
}


@dataclass(frozen=True)
class _Part:
    message: Outgoing
    number: int
    styled: Styled
    block: Json

    @property
    def mark(self) -> Json:
        return {"event_type": _MARK, "event_payload": {"id": self.message.id, "part": self.number}}

    def is_shown_by(self, posted: Json) -> bool:
        """A file can carry no metadata, so its caption's block has the message's id."""
        if self.message.file:
            return any(block.get("block_id") == self.message.id for block in posted.get("blocks") or ())
        payload = (posted.get("metadata") or {}).get("event_payload") or {}
        return (payload.get("id"), str(payload.get("part"))) == (self.message.id, str(self.number))

    def layouts(self) -> list[Json]:
        """The best first, and then what to try if Slack refuses that. In the last, buttons can only be typed."""
        text, buttons = blocks.fallback(self.styled), blocks.actions(self.message.buttons)
        labels = " / ".join(escape(label) for label, _ in self.message.buttons)
        return [
            {"text": text, "blocks": [self.block, *buttons]},
            {"text": text, "blocks": [blocks.unformatted(self.styled), *buttons]},
            {"text": f"{text}\n\nYou can answer: {labels}" if labels else text},
        ]


@dataclass(frozen=True)
class Poster:
    api: Api
    directory: Directory
    places: Places
    clock: Clock
    commands: Collection[str]

    async def send(self, message: Outgoing, number: int) -> Sent:
        markdown = blocks.respell(message.text, self.commands)
        markdown += _NOT_THERE if message.envelope == FROM_OUTSIDE else ""
        parts = blocks.parts_of(markdown)
        is_last, index = number >= len(parts) - 1, min(number, len(parts) - 1)
        if not is_last:
            message = replace(message, buttons=(), retires=None, file=None)
        if number > 0:
            message = replace(message, replaces=None)
        part = _Part(message, number, parts[index], blocks.formatted(markdown, parts, index))
        return Sent(await self._deliver(part, message.address), is_last)

    async def _deliver(self, part: _Part, address: Address) -> str:
        message = part.message
        chat = address.chat if address.is_group else await self.directory.direct_chat(address.chat)
        if message.replaces and await self._update(part, chat, message.replaces):
            return message.replaces
        if message.retires:
            await self._retire(chat, address.thread, message.retires)
        try:
            return await self._post_once(part, chat, address.thread)
        except RefusedError as error:
            if address.thread and error.code in _NO_THREAD:
                return await self._deliver(part, replace(address, thread=""))
            if address.is_group and message.envelope and error.code in _NO_WAY_IN:
                # The answer to a command. Its buttons would work only in the channel.
                aside = replace(part, message=replace(message, buttons=()))
                return await self._deliver(aside, Address(CHANNEL, message.envelope))
            raise _explain(error, has_file=message.file is not None) from None

    async def _post_once(self, part: _Part, chat: str, thread: str) -> str:
        if found := await self._find(part, chat, thread):
            return found
        if thread:  # first, so that no reply can come before Troth knows the thread for its own
            await self.places.note_thread(chat, thread, self.clock.now())
        if part.message.file:
            return await self._upload(part, part.message.file, chat, thread)
        return await self._write(
            "chat.postMessage",
            part,
            channel=chat,
            thread_ts=thread or None,
            metadata=part.mark,
            mrkdwn=False,
            # Slack fetches a link to unfurl it, which would let a model's made-up address carry words out of the chat.
            unfurl_links=False,
            unfurl_media=False,
        )

    async def _find(self, part: _Part, chat: str, thread: str) -> str | None:
        """What an earlier attempt posted. If Slack will never say, the message is sent again."""
        if part.message.retry is None:
            return None
        since, searched = part.message.retry.since - SKEW, 0
        bound = {"oldest": ts_of(since)} if thread else {}  # a thread comes oldest first, and a chat newest first
        with contextlib.suppress(RefusedError):
            async for posted in messages(self.api.call, chat, thread, include_all_metadata=True, **bound):
                if part.is_shown_by(posted):
                    return str(posted["ts"])
                searched += 1
                if searched >= _MOST_SEARCHED or (searched >= _LEAST_SEARCHED and moment(posted["ts"]) < since):
                    break
        return None

    async def _write(self, method: str, part: _Part, **arguments: object) -> str:
        *better, last = part.layouts()
        for layout in better:
            try:
                return str((await self.api.call(method, parse="none", **layout, **arguments))["ts"])
            except RefusedError as error:
                if error.code not in _BAD_BLOCKS:
                    raise
        return str((await self.api.call(method, parse="none", **last, **arguments))["ts"])

    async def _update(self, part: _Part, chat: str, card: str) -> bool:
        """False if the card is gone or can no longer be edited. It keeps the mark that it was posted with."""
        try:
            await self._write("chat.update", part, channel=chat, ts=card)
        except RefusedError:
            return False
        return True

    async def _retire(self, chat: str, thread: str, card: str) -> None:
        """Slack takes only whole messages, so the card is read back. If its buttons stay, they do nothing."""
        with contextlib.suppress(SendError, TimeoutError):
            async with asyncio.timeout(_RETIRE_TIMEOUT):
                async for shown in messages(self.api.call, chat, thread, oldest=card, latest=card, inclusive=True):
                    if shown["ts"] == card and shown.get("text"):
                        kept = [block for block in shown.get("blocks") or () if block["type"] != "actions"]
                        await self.api.call(
                            "chat.update", channel=chat, ts=card, text=shown["text"], blocks=kept, parse="none"
                        )

    async def _upload(self, part: _Part, file: File, chat: str, thread: str) -> str:
        caption = blocks.rich_text(part.styled if part.message.text.strip() else Styled(file.name))
        shared = await self.api.call(
            "files.upload_v2",
            filename=file.name,
            file=file.data,
            channel=chat,
            thread_ts=thread or None,
            blocks=[caption | {"block_id": part.message.id}],
        )
        return str(shared["files"][0]["id"])


def _explain(error: RefusedError, *, has_file: bool) -> SendError:
    if error.code in _NO_WAY_IN:
        return UnreachableError(str(error))
    if has_file:  # waiting for a scope that only files need would hold up the reminders behind it
        return error
    if error.code in _FIXES or is_astray(error):
        return MisconfiguredError(_FIXES.get(error.code, NOT_SLACK))
    return error
