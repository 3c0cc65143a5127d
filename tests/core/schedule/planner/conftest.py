import asyncio
import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from aiohttp import web

from core.schedule.planner import Planner, Runtime, RuntimeKind
from tests.core.local.stand_ins import closing, gguf, no_extra

__all__ = ["gguf", "no_extra"]

NOW = datetime(2027, 1, 5, 10, tzinfo=ZoneInfo("Europe/London"))  # a Tuesday


def form(days="", times="", duration="", repeats=False):
    lists = {"duration": duration, "days": days, "times": times}
    return json.dumps({"repeats": repeats} | {name: text.split(", ") if text else [] for name, text in lists.items()})


class Host:
    """Stands in for Ollama. Its `answer` is the model's text, a whole response, or None for no answer at all."""

    def __init__(self):
        self.models = ["qwen2.5:1.5b", "tiny:latest"]
        self.answer = form("Friday", "3pm")
        self.requests = []
        self.keys = []

    async def listing(self, _):
        return web.json_response({"data": [{"id": model} for model in self.models]})

    async def complete(self, request):
        self.requests.append(await request.json())
        self.keys.append(request.headers["Authorization"])
        if self.answer is None:
            await asyncio.Event().wait()
        if isinstance(self.answer, str):
            return web.json_response({"choices": [{"message": {"content": self.answer}}]})
        return self.answer


@pytest.fixture
async def host():
    host, app = Host(), web.Application()
    app.add_routes([web.get("/v1/models", host.listing), web.post("/v1/chat/completions", host.complete)])
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    host.runtime = Runtime(RuntimeKind.OLLAMA, address=f"http://127.0.0.1:{runner.addresses[0][1]}")
    yield host
    await runner.cleanup()


@pytest.fixture
async def planner():
    async with closing(Planner()) as planner:
        yield planner
