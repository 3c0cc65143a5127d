"""Shows that a slow answer is on its way."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable

from core.delivery.channel import Channel
from core.delivery.messages import Address

log = logging.getLogger(__name__)
FIRST_AFTER = 0.3  # a quick answer costs no extra call
EVERY = 1.0
RENEW_EVERY = 4  # beats; platforms hide the sign after about five seconds


@contextlib.asynccontextmanager
async def showing_progress(
    channel: Channel, address: Address, turn: str, text_so_far: Callable[[], str]
) -> AsyncIterator[None]:
    async def show() -> None:
        await asyncio.sleep(FIRST_AFTER)
        shown, beats_since = None, 0
        while True:
            try:
                text = text_so_far()
                if text != shown or beats_since >= RENEW_EVERY:
                    shown, beats_since = text, 0
                    await channel.show_progress(address, turn, text)
            except Exception as error:
                log.debug("progress of %s was not shown: %s", turn, type(error).__name__)
            await asyncio.sleep(EVERY)
            beats_since += 1

    task = asyncio.create_task(show())
    try:
        yield
    finally:
        task.cancel()
