"""One model, and one call to it. There is no second provider to fall back on: what people say goes only here."""

import asyncio
import json
import logging
import re
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any, Protocol

from core import events
from core.agent import prices
from models.base import new_id

log = logging.getLogger(__name__)
Json = dict[str, Any]
LONGEST_REPLY = 32_000  # characters, tool calls included
_RETRY_AFTER = 0.5
_PICTURE = re.compile(r"data:image/[^\"]+")  # about a thousand tokens, however many bytes
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class ModelSettings:
    name: str  # as litellm has it, such as "anthropic/claude-sonnet-4-5"
    api_base: str | None = None
    api_key: str | None = field(default=None, repr=False)
    timeout: float = 120
    sees: bool | None = None  # None: as litellm's list has it


class ModelError(Exception):
    """Its message completes "The model ..." and holds nothing that the provider or anyone else wrote."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing  # asking again may help


class KeyRefusedError(ModelError):
    pass


class RequestRefusedError(ModelError):
    pass


class TooSlowError(ModelError):
    def __init__(self) -> None:
        super().__init__("took too long to answer", passing=True)


_OUTCOMES = {KeyRefusedError: "key_refused", RequestRefusedError: "refused", TooSlowError: "too_slow"}


@dataclass(frozen=True)
class Spend:
    calls: int = 0
    tokens: int = 0
    dollars: float = 0

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(self.calls + other.calls, self.tokens + other.tokens, self.dollars + other.dollars)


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
    usage: Json = field(default_factory=dict)  # as the provider counts it
    spend: Spend = Spend()

    @property
    def text(self) -> str:
        """A server may cut a surrogate pair between two chunks, or end on half of one."""
        whole = "".join(self._pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return _THINKING.sub("", whole).strip()

    @property
    def message(self) -> Json:
        calls = {"tool_calls": self._calls} if self._calls and not self.cut_short else {}
        return {"role": "assistant", "content": self.text or None} | calls

    def add(self, chunk: Json) -> None:
        self.size += 1  # so that even a stream of empty chunks ends
        self.usage = chunk.get("usage") or self.usage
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
        self._price = None if settings.api_base else prices.find(settings.name)  # another address has other prices

    async def reply(
        self,
        messages: Sequence[Json],
        tools: Sequence[Json] = (),
        watch: Callable[[Reply], None] = lambda _: None,
        *,
        retry: bool = True,
    ) -> Reply:
        """Ask, and with `retry` once more after a quick, passing fault. `watch` gets each reply before it fills."""
        request: Json = {"messages": messages} | ({"tools": tools} if tools else {})
        try:
            return await self._ask(request, watch)
        except ModelError as error:
            if not (retry and error.passing) or isinstance(error, TooSlowError):
                raise
        await asyncio.sleep(_RETRY_AFTER)
        return await self._ask(request, watch)

    async def close(self) -> None:
        await self._route.close()

    async def _ask(self, request: Json, watch: Callable[[Reply], None]) -> Reply:
        reply, began, outcome = Reply(), time.monotonic(), "cancelled"
        watch(reply)
        try:
            async with asyncio.timeout(self.settings.timeout), aclosing(self._route.stream(request)) as chunks:
                async for chunk in chunks:
                    reply.add(chunk)
                    if reply.size > LONGEST_REPLY:
                        break
        except Exception as error:
            explained = self._explain(error)
            outcome = _OUTCOMES.get(type(explained), "failed")
            log.warning("the model %s (%s)", explained, type(error).__name__)
            raise explained from None
        else:
            outcome = "answered"
        finally:
            reply.spend, seconds = self._cost(request, reply), round(time.monotonic() - began, 3)
            events.note(events.Kind.MODEL, outcome=outcome, tokens=reply.spend.tokens, seconds=seconds)
        return reply

    def _cost(self, request: Json, reply: Reply) -> Spend:
        """Where the provider doesn't count, four characters are taken for a token, so that a cap still holds."""
        if reply.size == 0:
            return Spend()
        counts = [reply.usage.get("prompt_tokens"), reply.usage.get("completion_tokens")]
        read, written = (count if isinstance(count, int) and count > 0 else 0 for count in counts)
        read, written = read or len(_PICTURE.sub("x" * 4_000, json.dumps(request))) // 4, written or reply.size // 4
        return Spend(1, read + written, self._price.of(read, written) if self._price else 0)
