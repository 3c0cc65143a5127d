"""One model, and one call to it. There is no second provider to fall back on: what people say goes only here."""

import asyncio
import logging
import re
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any, Protocol

from models.base import new_id

log = logging.getLogger(__name__)
Json = dict[str, Any]
LONGEST_REPLY = 32_000  # characters, tool calls included
_RETRY_AFTER = 0.5
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class ModelSettings:
    name: str  # as litellm has it, such as "anthropic/claude-sonnet-4-5"
    api_base: str | None = None
    api_key: str | None = field(default=None, repr=False)
    timeout: float = 120


class ModelError(Exception):
    """Its message completes "The model ..." and holds nothing that the provider or anyone else wrote."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing


class Route(Protocol):
    """A way to reach providers."""

    def stream(self, request: Json) -> AsyncGenerator[Json, None]:
        """The chunks of a chat completion, in OpenAI's format."""

    async def close(self) -> None: ...


@dataclass
class Reply:
    """A reply as it streams in."""

    _pieces: list[str] = field(default_factory=list)
    _calls: list[Json] = field(default_factory=list)
    _by_index: dict[int, Json] = field(default_factory=dict)
    size: int = 0
    cut_short: bool = False

    @property
    def text(self) -> str:
        return _THINKING.sub("", "".join(self._pieces)).strip()

    @property
    def message(self) -> Json:
        calls = {"tool_calls": self._calls} if self._calls and not self.cut_short else {}
        return {"role": "assistant", "content": self.text or None} | calls

    def add(self, chunk: Json) -> None:
        self.size += 1  # so that even a stream of empty chunks ends
        for choice in chunk.get("choices") or []:
            delta = choice.get("delta") or {}
            self._pieces.append(delta.get("content") or "")
            self.size += len(self._pieces[-1])
            for piece in delta.get("tool_calls") or []:
                self._add_to_call(piece)
            self.cut_short |= choice.get("finish_reason") == "length"
        self.cut_short |= self.size > LONGEST_REPLY

    def _add_to_call(self, piece: Json) -> None:
        index, function = piece.get("index") or 0, piece.get("function") or {}
        call = self._by_index.get(index)
        # Some servers give every call the same index, and only a new id tells them apart.
        if call is None or (function.get("name") and piece.get("id") not in (None, call["id"])):
            call = {"id": piece.get("id") or new_id(), "type": "function", "function": {"name": "", "arguments": ""}}
            self._by_index[index] = call
            self._calls.append(call)
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        call["function"]["arguments"] += function.get("arguments") or ""
        self.size += len(function.get("arguments") or "")
        # Signatures that a provider wants to see again with the call's result.
        call.update({name: piece[name] for name in ("extra_content", "provider_specific_fields") if piece.get(name)})


class Model:
    def __init__(self, settings: ModelSettings) -> None:
        """This imports the route's library, which takes a while. Do it before serving."""
        from core.agent import routes

        self.settings = settings
        self._route = routes.choose(settings)
        self._explain = routes.explain

    async def reply(
        self, messages: Sequence[Json], tools: Sequence[Json] = (), watch: Callable[[Reply], None] = lambda _: None
    ) -> Reply:
        """Ask, and once more after a passing fault. `watch` is handed each reply before it fills."""
        request: Json = {"messages": messages} | ({"tools": tools} if tools else {})
        try:
            return await self._ask(request, watch)
        except ModelError as error:
            if not error.passing:
                raise
        await asyncio.sleep(_RETRY_AFTER)
        return await self._ask(request, watch)

    async def close(self) -> None:
        await self._route.close()

    async def _ask(self, request: Json, watch: Callable[[Reply], None]) -> Reply:
        reply = Reply()
        watch(reply)
        try:
            async with asyncio.timeout(self.settings.timeout), aclosing(self._route.stream(request)) as chunks:
                async for chunk in chunks:
                    reply.add(chunk)
                    if reply.size > LONGEST_REPLY:
                        break
        except Exception as error:
            explained = self._explain(error)
            log.warning("the model %s (%s)", explained, type(error).__name__)
            raise explained from None
        return reply
