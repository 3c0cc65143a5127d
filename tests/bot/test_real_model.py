"""Talks to a real model, if given one: TROTH_TEST_GGUF=model.gguf uv run pytest tests/bot/test_real_model.py

The smallest chat model will do. Some tests need llama.cpp's `llama-server` on the PATH, and the others the local extra.
"""

import asyncio
import json
import os
import shutil
from asyncio.subprocess import DEVNULL
from datetime import datetime
from importlib.util import find_spec
from zoneinfo import ZoneInfo

import aiohttp
import pytest

from core.local import Engine, LocalError, Prompt, calls
from core.schedule.planner import Planner, Runtime, RuntimeKind
from tests.core.local.stand_ins import closing
from tests.harness.world import ONE, free_port, until

GGUF = os.environ.get("TROTH_TEST_GGUF")
pytestmark = pytest.mark.skipif(not GGUF, reason="TROTH_TEST_GGUF names no model")
needs_the_extra = pytest.mark.skipif(not find_spec("llama_cpp"), reason="the local extra isn't installed")
NOW = datetime(2027, 1, 5, 10, tzinfo=ZoneInfo("UTC"))


@pytest.fixture
async def llama():
    if not shutil.which("llama-server"):
        pytest.skip("llama-server isn't on the PATH")
    port = free_port()
    options = [
        "--model",
        GGUF,
        "--alias",
        "local",
        "--port",
        str(port),
        "--jinja",
        "--temp",
        "0",
        "--n-predict",
        "80",
        "--ctx-size",
        "4096",
    ]
    server = await asyncio.create_subprocess_exec("llama-server", *options, stdout=DEVNULL, stderr=DEVNULL)
    try:
        async with asyncio.timeout(120), aiohttp.ClientSession() as web:
            while not await _is_up(web, port):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        await server.wait()


async def _is_up(web, port):
    try:
        async with web.get(f"http://127.0.0.1:{port}/health") as response:
            return response.ok
    except aiohttp.ClientError:
        return False


async def say(world, text):
    before = len(world.telegram.posts)
    world.telegram.say(ONE, text)
    await until(lambda: world.telegram.posts[before:] and world.troth.idle, 180)
    said = "\n".join(post.text for post in world.telegram.posts[before:])
    print(f"> {text}\n{said}")
    return said


async def test_a_real_model_answers_and_is_held_to_the_truth(unstarted, llama):
    await unstarted.start(MODEL="openai/local", MODEL_API_BASE=llama)
    await converse(unstarted)


@needs_the_extra
async def test_the_local_extra_serves_as_the_chat_model(unstarted):
    await unstarted.start(MODEL=f"local/{GGUF}", MODEL_API_BASE="")
    await converse(unstarted)


async def converse(world):
    answer = await say(world, "What is the capital of France?")
    assert ("Paris" in answer, "UTC]" in answer) == (True, False)

    # A small model may call the tool, or only say that it has. Either way the person must hear what happened.
    answer = await say(world, "remind me to feed the cat when I get home")
    is_set = "#1" in await say(world, "/tasks")
    assert ("Reminder set:" in answer) == is_set
    assert is_set or "haven't set" in answer or "Nothing has been set" in answer


@needs_the_extra
async def test_the_built_in_runtime_makes_a_proposal():
    await propose(Runtime(RuntimeKind.BUILT_IN, GGUF))


async def test_a_hosted_runtime_makes_a_proposal(llama):
    await propose(Runtime(RuntimeKind.LM_STUDIO, "local", llama))


async def propose(runtime):
    async with closing(Planner(time_limit=120)) as planner:
        await planner.prepare(runtime)
        plan = await planner.propose("remind me on bin day, Thursday, at 7pm to put the bins out", NOW, runtime)
    assert (plan.title, plan.schedule.at) == ("put the bins out", NOW.replace(day=7, hour=19))


@needs_the_extra
async def test_a_tool_call_is_held_to_its_schema_and_a_long_prompt_is_explained():
    parameters = {"type": "object", "properties": {"item": {"enum": ["milk"]}}, "required": ["item"]}
    tools = [{"function": {"name": "buy", "description": "Buy an item.", "parameters": parameters}}]
    shown = [{"role": "user", "content": "Buy tea"}, {"role": "assistant", "content": '{"name": "buy"}'}] * 3

    async def answer(text):
        messages = calls.plain_messages([*shown, {"role": "user", "content": text}], tools)
        prompt = Prompt(messages, 50, schema=calls.schema(tools), or_prose=True)
        return "".join([piece.text async for piece in engine.stream(prompt)])

    async with closing(Engine(GGUF, 512)) as engine:
        assert json.loads(await answer("Buy tea")) == {"name": "buy", "arguments": {"item": "milk"}}
        with pytest.raises(LocalError, match="that much text"):
            await answer("Buy tea. " * 500)
