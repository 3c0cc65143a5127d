"""Talks to a real model, if given one: TROTH_TEST_GGUF=model.gguf uv run pytest tests/bot/test_real_model.py

It needs llama.cpp's `llama-server` on the PATH. The smallest chat model will do.
"""

import asyncio
import os
from asyncio.subprocess import DEVNULL

import aiohttp
import pytest

from tests.harness.world import ONE, free_port, until

GGUF = os.environ.get("TROTH_TEST_GGUF")
pytestmark = pytest.mark.skipif(not GGUF, reason="TROTH_TEST_GGUF names no model")


@pytest.fixture
async def llama():
    port = free_port()
    options = [
        "--model",
        GGUF,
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
    world = unstarted
    await world.start(MODEL="openai/local", MODEL_API_BASE=llama)
    answer = await say(world, "What is the capital of France?")
    assert ("Paris" in answer, "UTC]" in answer) == (True, False)

    # A small model may call the tool, or only say that it has. Either way the person must hear what happened.
    answer = await say(world, "remind me to feed the cat when I get home")
    is_set = "#1" in await say(world, "/tasks")
    assert ("Reminder set:" in answer) == is_set
    assert is_set or "haven't set" in answer or "Nothing has been set" in answer
