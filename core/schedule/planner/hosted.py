"""The plan model in Ollama or LM Studio, through their OpenAI-compatible endpoints."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit

import openai

from core.agent.model import Json
from core.schedule.planner.runtimes import PlannerError, Runtime, RuntimeKind

_PRODUCTS = {  # its name, how to start it, and how to give it a model
    RuntimeKind.OLLAMA: ("Ollama", "ollama serve", "ollama pull"),
    RuntimeKind.LM_STUDIO: ("LM Studio", "lms server start", "lms get"),
}
_LISTING_SECONDS = 10


class Hosted:
    def __init__(self, runtime: Runtime) -> None:
        self._model, self._address = runtime.model, runtime.address
        self._name, self._start, self._pull = _PRODUCTS[runtime.kind]
        self._client = openai.AsyncOpenAI(
            base_url=_endpoint(runtime.address),
            api_key="none",  # or the client would send OPENAI_API_KEY
            max_retries=0,
            # People's words go to the address that the admin gave: not through a proxy, nor on to another.
            http_client=openai.DefaultAsyncHttpxClient(trust_env=False, follow_redirects=False),
        )

    async def prepare(self) -> None:
        """LM Studio answers for a model that it lacks with whichever is loaded, so only its list tells."""
        with self._explained():
            listing = await self._client.get("/models", cast_to=Json, options={"timeout": _LISTING_SECONDS})
            models = {model["id"] for model in listing["data"] or []}
        if models.isdisjoint([self._model, f"{self._model}:latest"]):
            raise PlannerError(f"{self._name} has no model named {self._model}. Run: {self._pull} {self._model}")

    async def complete(self, messages: Sequence[Json], schema: Json, most_tokens: int) -> str:
        request = {
            "model": self._model,
            "messages": messages,
            "response_format": {"type": "json_schema", "json_schema": {"name": "when", "schema": schema}},
            "temperature": 0,
            "max_tokens": most_tokens,
        }
        with self._explained():
            answer = await self._client.post("/chat/completions", content=json.dumps(request).encode(), cast_to=Json)
            return str(answer["choices"][0]["message"]["content"])

    async def close(self) -> None:
        await self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A server's own message may quote the request, so it is never passed on."""
        where = f"{self._name} at {self._address}"
        try:
            yield
        except openai.APIConnectionError as error:
            raise PlannerError(f"{where} isn't answering. Check the address, or run: {self._start}") from error
        except openai.APIStatusError as error:
            raise PlannerError(
                f"{where} refused the request (HTTP {error.status_code}). Check the address, and look in its log."
            ) from error
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise PlannerError(f"What answers at {self._address} isn't {self._name}. Check the address.") from error


def _endpoint(address: str) -> str:
    """People give an address with or without its "http://" and its "/v1"."""
    url = (address if "://" in address else f"http://{address}").rstrip("/").removesuffix("/v1")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{url}/v1"
    except ValueError:
        pass
    raise PlannerError(f"{address} isn't an address. Give one such as http://localhost:11434")
