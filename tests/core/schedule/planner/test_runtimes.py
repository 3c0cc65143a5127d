import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest
from aiohttp import web

from core.schedule.planner import Planner, PlannerError, Runtime, RuntimeKind
from tests.core.local.stand_ins import children, closing
from tests.core.schedule.planner.conftest import NOW, form
from tests.harness.world import free_port

TEXT = "remind me on Friday at erm 3pm to see the midwife"


def built_in(model):
    return Runtime(RuntimeKind.BUILT_IN, str(model))


def test_importing_it_loads_no_model_library():
    code = "import sys, core.schedule.planner; print({'openai', 'llama_cpp', 'huggingface_hub'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


async def test_a_host_is_sent_the_message_and_a_schema_but_no_key(planner, host, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    assert (await planner.propose(TEXT, NOW, host.runtime)).title == "see the midwife"
    (request,) = host.requests
    assert (request["model"], request["messages"][-1]["content"], host.keys) == ("qwen2.5:1.5b", TEXT, ["Bearer none"])
    assert request["response_format"]["json_schema"]["schema"]["required"] == ["repeats", "duration", "days", "times"]


@pytest.mark.parametrize(
    "answer",
    [
        '{"days": ["midwife"',
        "See the midwife at 3pm",
        "[]",
        form("Friday or whenever the midwife can", "3pm"),
        form("Friday", "3pm", repeats="no"),
        lambda: web.json_response({"error": "midwife"}, status=500),
        lambda: web.json_response({"choices": []}),
        lambda: web.Response(text="<p>midwife</p>"),
        lambda: web.Response(status=307, headers={"Location": "/v1/chat/completions"}),
    ],
)
async def test_a_broken_answer_is_logged_without_words_and_not_retried(planner, host, caplog, answer):
    host.answer = answer() if callable(answer) else answer
    assert await planner.propose(TEXT, NOW, host.runtime) is None
    assert len(host.requests) == 1
    assert "the plan model failed" in caplog.text
    assert "midwife" not in caplog.text


async def test_a_silent_host_is_given_up_on(host, caplog):
    host.answer = None
    async with closing(Planner(time_limit=0.05)) as planner:
        assert await asyncio.gather(*(planner.propose(TEXT, NOW, host.runtime) for _ in range(3))) == [None] * 3
    assert caplog.text.count("TimeoutError") == 3


@pytest.mark.parametrize("address", ["http://{}", "{}", "http://{}/v1/"])
async def test_a_host_that_has_the_model_is_tried(planner, host, address):
    address = address.format(host.runtime.address.removeprefix("http://"))
    await planner.prepare(Runtime(RuntimeKind.LM_STUDIO, "tiny", address))
    assert [request["model"] for request in host.requests] == ["tiny"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _: {"model": "huge"}, "no model named huge. Run: ollama pull huge"),
        (lambda _: {"address": f"127.0.0.1:{free_port()}"}, "isn't answering.*ollama serve"),
        (lambda address: {"address": f"{address}/elsewhere"}, "HTTP 404"),
        (lambda _: {"address": "ftp://127.0.0.1"}, "isn't an address"),
        (lambda _: {"address": "127.0.0.1:port"}, "isn't an address"),
    ],
)
async def test_a_host_that_will_not_do_is_explained(planner, host, change, message):
    with pytest.raises(PlannerError, match=message):
        await planner.prepare(replace(host.runtime, **change(host.runtime.address)))


async def test_a_host_that_ignores_the_schema_is_refused(planner, host):
    host.answer = "Sure! Friday at 3pm."
    with pytest.raises(PlannerError, match="didn't follow the JSON schema"):
        await planner.prepare(host.runtime)


async def test_the_runtime_can_change_between_requests(planner, host, gguf):
    local = built_in(gguf(form("Friday", "3pm")))
    await planner.prepare(local)
    (child,) = children()
    plan = await planner.propose(TEXT, NOW, local)
    assert (plan.title, children()) == ("see the midwife", [child])
    assert await planner.propose(TEXT, NOW, host.runtime) == plan
    assert (len(host.requests), children()) == (1, [])


async def test_a_crash_costs_one_proposal(planner, gguf, caplog):
    local = built_in(gguf(form("Friday", "3pm")))
    assert await planner.propose(f"{TEXT} about the crash", NOW, local) is None
    assert "the plan model crashed" in caplog.text
    assert (await planner.propose(TEXT, NOW, local)).title == "see the midwife"


async def test_a_child_that_hangs_is_ended(gguf):
    async with closing(Planner(time_limit=0.2)) as planner:
        assert await planner.propose(f"{TEXT} and hang", NOW, built_in(gguf(form("Friday", "3pm")))) is None
        assert children() == []


async def test_a_proposal_never_downloads(planner, gguf, monkeypatch, caplog):
    monkeypatch.delattr("core.local.files.fetch")
    assert await planner.propose(TEXT, NOW, built_in("acme/tiny")) is None
    assert "troth download" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"), [(None, "wasn't found"), ("<html>", "isn't a GGUF"), ("GGUFdamaged", "couldn't be loaded")]
)
async def test_a_file_that_will_not_do_is_explained(planner, gguf, tmp_path, content, message):
    if content:
        (tmp_path / "model.gguf").write_text(content)
    with pytest.raises(PlannerError, match=message):
        await planner.prepare(built_in(tmp_path / "model.gguf"))
    assert children() == []


async def test_without_the_extra_the_command_is_given(planner, no_extra):
    with pytest.raises(PlannerError, match="uv sync --extra local"):
        await planner.prepare(Runtime(RuntimeKind.BUILT_IN))
    assert await planner.propose(TEXT, NOW, Runtime(RuntimeKind.BUILT_IN)) is None
