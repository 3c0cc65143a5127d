import json
import threading

import pytest

from core.agent.model import ModelError, Reply
from core.local import LocalRoute, files
from tests.core.local.stand_ins import closing
from tests.harness.model import call

PARAMETERS = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}
TOOLS = [{"type": "function", "function": {"name": "note", "description": "Keep a note.", "parameters": PARAMETERS}}]
CALL = '{"name": "note", "arguments": {"title": "milk"}}'


async def reply(route, text, before=(), **more):
    reply = Reply()
    async for chunk in route.stream({"messages": [*before, {"role": "user", "content": text}], **more}):
        reply.add(chunk)
    return reply


@pytest.fixture
async def route(gguf):
    async with closing(LocalRoute(str(gguf()))) as route:
        yield route


@pytest.mark.parametrize(("text", "tools"), [("Hello there, {you}.", TOOLS), (CALL, [])])
async def test_prose_is_streamed(route, text, tools):
    assert (await reply(route, text, tools=tools)).message == {"role": "assistant", "content": text}


async def test_a_json_answer_is_a_tool_call(route):
    message = (await reply(route, CALL, tools=TOOLS)).message
    assert message["content"] is None
    assert [each["function"] for each in message["tool_calls"]] == [{"name": "note", "arguments": '{"title": "milk"}'}]


async def test_a_call_that_is_cut_short_is_neither_made_nor_shown(route):
    answer = await reply(route, CALL.replace("milk", "milk" * 9000), tools=TOOLS)
    assert (answer.cut_short, answer.message) == (True, {"role": "assistant", "content": None})


async def test_tools_and_their_results_reach_the_model_as_plain_turns(route):
    before = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Note milk"},
        {"role": "assistant", "content": None, "tool_calls": [call("note", title="milk")]},
        {"role": "tool", "tool_call_id": "1", "content": "Noted."},
        {"role": "assistant", "content": "Done."},
    ]
    (system, *turns), grammar = json.loads((await reply(route, "prompt", before, tools=TOOLS)).text)
    assert [(turn["role"], turn["content"]) for turn in turns] == [
        ("user", "Note milk"),
        ("assistant", CALL),
        ("user", "The tool's result: Noted."),
        ("assistant", "Done."),
        ("user", "prompt"),
    ]
    assert system["content"].startswith("Be brief.")
    assert "Keep a note." in system["content"]
    assert '{"const": "note"}' in grammar


async def test_without_the_extra_it_gives_the_command(no_extra):
    with pytest.raises(ModelError, match="uv sync --extra local"):
        await reply(LocalRoute("acme/tiny"), "hello")


async def test_a_missing_file_is_looked_for_again(gguf, tmp_path):
    async with closing(LocalRoute(str(tmp_path / "model.gguf"))) as route:
        with pytest.raises(ModelError, match="wasn't found"):
            await reply(route, "hello")
        gguf()
        assert (await reply(route, "hello")).text == "hello"


async def test_a_long_download_is_reported_and_carries_on(gguf, monkeypatch):
    arrived, fetched = threading.Event(), []
    monkeypatch.setattr(files, "fetch", lambda name: fetched.append(name) or (arrived.wait() and gguf()))
    async with closing(LocalRoute("acme/tiny")) as route:
        with monkeypatch.context() as patch:
            patch.setattr("core.local.route._PATIENCE", 0)
            with pytest.raises(ModelError, match="still being downloaded"):
                await reply(route, "hello")
        arrived.set()
        assert (await reply(route, "hello")).text == "hello"
    assert fetched == ["acme/tiny"]
