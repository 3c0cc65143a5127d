"""A local model as the chat model."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from core.agent.model import Json
from core.local import calls, files
from core.local.engine import Engine, Prompt, check_installed
from core.local.errors import LocalError

_CONTEXT = 8192
_MOST_TOKENS = 1024
_TEMPERATURE = 0.2
_PATIENCE = 20  # seconds that a person waits on a download before being told of it


class LocalRoute:
    def __init__(self, name_or_path: str) -> None:
        self._name = name_or_path
        self._fetching: asyncio.Future[Path] | None = None
        self._engine: Engine | None = None

    async def stream(self, request: Json) -> AsyncGenerator[Json, None]:
        tools = request.get("tools") or []
        messages = calls.plain_messages(request["messages"], tools)
        prompt = Prompt(messages, _MOST_TOKENS, _TEMPERATURE, calls.schema(tools) if tools else None, or_prose=True)
        answer = ""
        async with aclosing((await self._ready()).stream(prompt)) as pieces:
            async for text, end in pieces:
                answer += text
                if not (tools and answer.startswith("{")):
                    yield _chunk({"content": text}, end)
                elif end == "stop":
                    yield _chunk(calls.as_delta(answer), "tool_calls")
                elif end:
                    yield _chunk({}, end)

    async def close(self) -> None:
        if self._fetching:
            self._fetching.cancel()
        if self._engine:
            await self._engine.close()

    async def _ready(self) -> Engine:
        """A download outlives the request that began it, and one that failed is tried again by the next."""
        if self._engine:
            return self._engine
        check_installed()
        fetching = self._fetching = self._fetching or files.start_fetching(self._name)
        await asyncio.wait([fetching], timeout=_PATIENCE)
        if not fetching.done():
            raise LocalError("is still being downloaded (try again in a few minutes)")
        self._fetching = None
        self._engine = self._engine or Engine(fetching.result(), _CONTEXT)
        return self._engine


def _chunk(delta: Json, end: str | None) -> Json:
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": end}]}
