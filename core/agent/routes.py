"""The ways to a model. litellm reaches any provider but is heavy, so it loads only for one that needs it."""

import importlib
import json
import logging
import os
from collections.abc import AsyncGenerator

import openai

from core.agent.model import Json, KeyRefusedError, ModelError, ModelSettings, Route, TooSlowError
from core.local import LocalRoute

# litellm's names for servers that speak OpenAI's protocol at an address of the owner's.
_SELF_HOSTED = {"hosted_vllm", "llamafile", "lm_studio", "openai_like"}
_STREAM: Json = {"stream": True, "stream_options": {"include_usage": True}}


def choose(settings: ModelSettings) -> Route:
    provider, _, name = settings.name.partition("/")
    if provider == "local":
        return LocalRoute(name)
    speaks_openai = provider == "openai" or (provider in _SELF_HOSTED and settings.api_base)
    if speaks_openai and name and not name.startswith("responses/"):
        return OpenAIRoute(name, settings)
    return LiteLLMRoute(settings)


class OpenAIRoute:
    def __init__(self, name: str, settings: ModelSettings) -> None:
        self._name = name
        # OpenAI's own key must not go to another address.
        key = settings.api_key or (None if settings.api_base else os.environ.get("OPENAI_API_KEY")) or "none"
        transport = openai.DefaultAioHttpClient()  # lighter than its usual one, above all for many requests at once
        self._client = openai.AsyncOpenAI(
            api_key=key, base_url=settings.api_base, max_retries=0, timeout=None, http_client=transport
        )

    async def stream(self, request: Json) -> AsyncGenerator[Json, None]:
        # `chat.completions.create` would walk the request and every chunk through its type annotations, for nothing.
        try:
            chunks = await self._client.post(
                "/chat/completions",
                content=json.dumps(request | _STREAM | {"model": self._name}).encode(),
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
        except openai.APITimeoutError as error:  # this client has no time limit: it means a refused connection
            raise openai.APIConnectionError(request=error.request) from None
        async with chunks:
            async for chunk in chunks:
                if isinstance(chunk, dict):
                    yield chunk

    async def close(self) -> None:
        await self._client.close()


class LiteLLMRoute:
    def __init__(self, settings: ModelSettings) -> None:
        # Otherwise its import fetches a price list, and loads any .env file in a folder above it.
        os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION")
        self._litellm = importlib.import_module("litellm")
        vars(self._litellm).update(suppress_debug_info=True)
        for name in logging.root.manager.loggerDict:
            if name.startswith("LiteLLM"):
                logging.getLogger(name).handlers.clear()  # they print requests; ours does not
        self._settings = settings

    async def stream(self, request: Json) -> AsyncGenerator[Json, None]:
        settings = self._settings
        chunks = await self._litellm.acompletion(
            model=settings.name,
            api_base=settings.api_base,
            api_key=settings.api_key,
            timeout=settings.timeout,
            num_retries=0,
            **_STREAM,
            **request,
        )
        try:
            async for chunk in chunks:
                yield chunk.model_dump(warnings=False)
        finally:
            await chunks.aclose()

    async def close(self) -> None:
        await self._litellm.close_litellm_async_clients()


def explain(error: Exception) -> ModelError:
    """litellm's errors extend openai's, so one reading serves both routes."""
    if isinstance(error, ModelError):
        return error
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return TooSlowError()
    if isinstance(error, openai.APIConnectionError):
        return ModelError("can't be reached", passing=True)
    match getattr(error, "status_code", None):
        case 401 | 403:
            return KeyRefusedError("refused Troth's key (check TROTH_MODEL_API_KEY)")
        case 402:
            return ModelError("is out of credit")
        case 404:
            return ModelError("wasn't found (check TROTH_MODEL and TROTH_MODEL_API_BASE)")
        case 429:
            return ModelError("is over its rate limit or quota", passing=True)
        case int(status) if status >= 500:
            return ModelError("is down", passing=True)
        case int():
            return ModelError("refused the request (check that TROTH_MODEL is provider/name, and can use tools)")
    return ModelError("sent an answer that Troth can't read", passing=True)
