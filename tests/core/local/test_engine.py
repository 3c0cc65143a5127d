import asyncio
import json
import sys
from asyncio.subprocess import PIPE
from contextlib import aclosing, suppress

import psutil
import pytest

from core.local import Engine, LocalError, Piece, Prompt
from tests.core.local.stand_ins import children, closing
from tests.harness.world import until


def prompt(text):
    return Prompt([{"role": "user", "content": text}], most_tokens=1000)


async def ask(engine, text):
    async with aclosing(engine.stream(prompt(text))) as pieces:
        return "".join([piece.text async for piece in pieces])


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
async def engine(gguf):
    async with closing(Engine(gguf(), 512)) as engine:
        yield engine
    assert children() == []


async def test_an_answer_comes_in_pieces(engine):
    pieces = [piece async for piece in engine.stream(prompt("héllo\nthere"))]
    assert pieces == [Piece("héllo\nth"), Piece("ere"), Piece("", "stop")]


async def test_one_child_answers_everyone_in_turn(engine):
    texts = [f"the words of person {number} " * 20 for number in range(5)]
    first, *answers, last = await asyncio.gather(*(ask(engine, text) for text in ["pid", *texts, "pid"]))
    assert (answers, last) == (texts, first)


@pytest.mark.parametrize(
    ("text", "message"),
    [("crash", "crashed"), ("overflow", "can't take in that much"), ("raise my secret", "couldn't answer")],
)
async def test_a_fault_is_explained_and_the_next_prompt_is_answered(engine, text, message):
    with pytest.raises(LocalError, match=message) as raised:
        await ask(engine, text)
    assert "secret" not in str(raised.value)
    assert await ask(engine, "again") == "again"


async def test_a_cancelled_prompt_ends_its_child_and_leaves_nothing_for_the_next(engine):
    pid, begun = int(await ask(engine, "pid")), asyncio.Event()

    async def hang():
        async with aclosing(engine.stream(prompt("one person's words, then hang"))) as pieces:
            async for _ in pieces:
                begun.set()

    hanging = asyncio.create_task(hang())
    await begun.wait()
    waiting = asyncio.create_task(ask(engine, "another's"))
    hanging.cancel()
    assert await waiting == "another's"
    assert has_ended(pid)


async def test_closing_fails_the_prompts_in_hand(engine):
    asking = asyncio.gather(ask(engine, "hang"), ask(engine, "hang"), return_exceptions=True)
    await until(children)
    await engine.close()
    assert [type(outcome) for outcome in await asking] == [LocalError, LocalError]


async def test_an_answer_left_half_read_does_not_show_in_the_next(engine):
    async with aclosing(engine.stream(prompt("private " * 900))) as pieces:
        assert await anext(pieces) == Piece("private ")
    assert await ask(engine, "next") == "next"


async def test_a_child_that_died_while_idle_is_replaced(engine):
    pid = int(await ask(engine, "pid"))
    psutil.Process(pid).kill()
    await until(lambda: engine._child.returncode)
    assert int(await ask(engine, "pid")) != pid


async def test_an_idle_child_ends_and_the_next_prompt_starts_another(gguf):
    async with closing(Engine(gguf(), 512, idle_seconds=0)) as engine:
        pid = int(await ask(engine, "pid"))
        await until(lambda: has_ended(pid))
        assert await ask(engine, "again") == "again"


async def test_the_child_gets_no_secrets(engine, monkeypatch):
    for name in ("TROTH_TELEGRAM_TOKEN", "OPENAI_API_KEY", "HF_TOKEN"):
        monkeypatch.setenv(name, "hunter2")
    environment = json.loads(await ask(engine, "environment"))
    assert "PYTHONPATH" in environment
    assert "hunter2" not in environment.values()


async def test_what_the_library_prints_goes_nowhere(engine, capfd):
    assert await ask(engine, "my secret") == "my secret"
    assert capfd.readouterr() == ("", "")


async def test_a_damaged_model_is_explained(gguf):
    async with closing(Engine(gguf("damaged"), 512)) as engine:
        with pytest.raises(LocalError, match="couldn't be loaded"):
            await ask(engine, "hello")


PARENT = """
import asyncio, sys
from core.local import Engine, Prompt
async def main():
    async for piece in Engine(sys.argv[1], 512).stream(Prompt([{"role": "user", "content": "hang"}], 9)):
        print(piece.text, flush=True)
asyncio.run(main())
"""


async def test_a_busy_child_ends_when_its_parent_is_killed(gguf):
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", PARENT, gguf(), stdout=PIPE)
    assert await parent.stdout.readline() == b"hang\n"
    (child,) = psutil.Process(parent.pid).children()
    parent.kill()
    await parent.communicate()
    await until(lambda: has_ended(child.pid))
