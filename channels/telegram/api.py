"""Calls to the Bot API, with each way that one can fail put into Troth's terms."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import aiohttp
from aiogram import Bot, exceptions, methods
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.methods import GetFile, GetMe, GetUpdates, TelegramMethod
from aiogram.types import MessageId, User

from channels import bodies
from core.delivery.errors import (
    MisconfiguredError,
    MovedError,
    RejectedError,
    SendError,
    ThrottledError,
    UnavailableError,
    UnclearError,
    UnreachableError,
)

T = TypeVar("T")
# Always sent, because Telegram otherwise keeps whatever the token's last user asked for.
UPDATE_KINDS = ["message", "edited_message", "callback_query", "my_chat_member"]
LONG_POLL = 25
_TIMEOUT = 20
_DOWNLOAD_TIMEOUT = aiohttp.ClientTimeout(total=60)
_NO_WAY_IN = ("chat not found", "user not found", "not enough rights", "have no rights", "peer_id_invalid")

# Telegram answers these with the whole message, of which only the id is needed. Checking the rest takes a validator
# that is slow to build, and one field that it rejects would have a message that was delivered sent again.
for _posting in ("SendMessage", "SendVoice", "SendDocument", "EditMessageText", "EditMessageReplyMarkup"):
    getattr(methods, _posting).__returning__ = MessageId | bool


class Api:
    def __init__(self, token: str, url: str) -> None:
        self._session = AiohttpSession(api=TelegramAPIServer.from_base(url), timeout=_TIMEOUT, limit=0)
        self.bot = Bot(token, self._session)

    async def call(self, method: TelegramMethod[T]) -> T:
        with self._explained():
            return await self.bot(method)

    async def who_am_i(self) -> User:
        return await self.call(GetMe())

    async def fetch_updates(self, offset: int | None) -> list[Any]:
        """Updates as raw JSON. Through aiogram, one that its models reject would fail its whole batch, for ever."""
        method = GetUpdates(offset=offset, timeout=LONG_POLL, allowed_updates=list(UPDATE_KINDS))
        session = await self._session.create_session()
        url = self._session.api.api_url(self.bot.token, method.__api_method__)
        timeout = aiohttp.ClientTimeout(total=LONG_POLL + 10)
        with self._explained():
            async with session.post(url, json=method.model_dump(exclude_none=True), timeout=timeout) as response:
                body = await response.text("utf-8", errors="replace")
            if response.status != 200:
                self._session.check_response(self.bot, method, response.status, body)
        try:
            return list(json.loads(body)["result"])
        except (ValueError, KeyError, TypeError):
            raise UnavailableError("Telegram's answer can't be read") from None

    async def download(self, file_id: str, most: int) -> bytes:
        """A file, or enough to show that it is longer than `most`. Its address expires, so it is asked for now."""
        path = (await self.call(GetFile(file_id=file_id))).file_path
        if not path:
            raise RejectedError("Telegram no longer has the file")
        session = await self._session.create_session()
        url = self._session.api.file_url(self.bot.token, path)
        with self._explained():
            async with session.get(url, timeout=_DOWNLOAD_TIMEOUT, allow_redirects=False) as response:
                if response.status == 200:
                    return await bodies.of_download(response, most)
        if response.status == 429 or response.status >= 500:
            raise UnavailableError("Telegram is having trouble")
        raise RejectedError("Telegram no longer has the file")

    async def close(self) -> None:
        await (await self._session.create_session()).close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.AiogramError, aiohttp.ClientError, TimeoutError) as error:
            raise _explain(error) from None  # the original may hold the URL, and so the token


def _explain(error: BaseException) -> SendError:
    match error:
        case exceptions.TelegramRetryAfter(retry_after=seconds):
            return ThrottledError(seconds)
        case exceptions.TelegramMigrateToChat(migrate_to_chat_id=chat):
            return MovedError(str(chat))
        case exceptions.TelegramUnauthorizedError() | exceptions.TelegramNotFound():
            return MisconfiguredError(
                "Telegram refuses the bot token. Get it again from @BotFather, and run troth setup "
                "or set TROTH_TELEGRAM_TOKEN"
            )
        case exceptions.TelegramConflictError():
            return MisconfiguredError(
                "Another program is using this Telegram bot token. Stop it, or give Troth a bot of its own"
            )
        case exceptions.TelegramForbiddenError():
            return UnreachableError("the bot is blocked there, or was removed")
        case exceptions.TelegramBadRequest(message=why) | exceptions.TelegramEntityTooLarge(message=why):
            why = (why or "").partition('"')[0].strip()[:120]  # what follows a quote mark is from the message
            return UnreachableError(why) if any(sign in why.lower() for sign in _NO_WAY_IN) else RejectedError(why)
        case exceptions.TelegramServerError():
            return UnavailableError("Telegram is having trouble")
    if any(isinstance(link, aiohttp.ClientConnectorError) for link in (error, error.__cause__)):
        return UnavailableError("Telegram can't be reached")
    return UnclearError("Telegram gave no clear answer")
