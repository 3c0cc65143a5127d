"""/healthz fails when work is stuck, and only then. /status says the same."""

import asyncio
import shutil
import threading
from datetime import timedelta
from types import SimpleNamespace

import aiohttp
import pytest
from peewee import OperationalError

from core import health, store
from core.delivery import inbox
from core.delivery.dispatcher import Dispatcher
from core.delivery.messages import Arrival
from core.schedule.ticker import Ticker
from core.watch.watcher import Watcher
from models.base import Row, database
from models.schedule import Task
from tests.harness.postgres import only_sqlite
from tests.harness.telegram import refuse
from tests.harness.world import ONE, OWNER, START, TWO, until


async def problems(world, path="healthz"):
    async with aiohttp.ClientSession() as web, web.get(f"{world.web}/{path}") as answer:
        said = await answer.json()
        assert (answer.status, said["ok"]) == ((503, False) if said["problems"] else (200, True))
        return said["problems"]


def worker(world, kind):
    return world.troth.health.workers.of(kind)


async def asleep():
    """A step that finds nothing to do, as if its alarm were lost."""


async def test_a_reminder_that_is_left_due_is_a_fault_until_it_is_taken(world, monkeypatch):
    await world.with_owner()
    await world.ask("remind me in 1 minute to take the quokka pill")
    with monkeypatch.context() as patch:
        patch.setattr(worker(world, Ticker), "step", asleep)
        await world.jump(minutes=1)
        await world.jump(minutes=4)
        assert await problems(world) == []
        await world.jump(minutes=1)
        [problem] = await problems(world)
        assert problem.startswith("the worker Ticker has left what is due for 5 minutes")
        assert problem[1:] in (await world.ask("/status", OWNER)).text
        assert await problems(world, "readyz") == []
    worker(world, Ticker).wake()
    await world.settle()
    assert await problems(world) == []
    assert "⚠️" not in (await world.ask("/status", OWNER)).text


async def test_an_inbox_that_does_not_move_is_a_fault(world, monkeypatch):
    monkeypatch.setattr(worker(world, Dispatcher), "step", asleep)
    await world.tell("hello")
    await world.jump(minutes=1)
    await world.jump(minutes=5)
    [problem] = await problems(world)
    assert "Dispatcher has left what is due" in problem


async def test_a_watch_that_is_not_checked_is_a_fault(world, monkeypatch):
    await world.with_owner()
    (path := world.home.parent / "app.log").write_text("fine")
    await world.ask(f"tell me whenever {path} has a new line with ERROR", OWNER)
    monkeypatch.setattr(worker(world, Watcher), "step", asleep)
    await world.jump(hours=2)
    assert await problems(world) == []
    await world.jump(minutes=5)
    [problem] = await problems(world)
    assert "Watcher has left what is due" in problem


async def test_a_backlog_that_moves_is_no_fault_however_late(world, monkeypatch):
    for number in range(4):
        await world.ask(f"remind me at 11:00 to do job {number}")
    monkeypatch.setattr(worker(world, Ticker), "step", asleep)
    await world.jump(days=3)
    for _ in range(3):
        await world.troth.store.run(lambda: Task.select().order_by(Task.next_at).first().delete_instance())
        await world.jump(minutes=4)
        assert await problems(world) == []


async def test_slow_turns_are_no_fault_even_when_they_keep_others_waiting(world, monkeypatch):
    monkeypatch.setattr(Dispatcher, "width", 1)
    release = world.model.hang()
    world.telegram.say(ONE, "think hard")
    await until(lambda: world.model.hanging)
    world.telegram.say(TWO, "hello")
    await until(lambda: not world.telegram.pending)
    for minutes in (0, 7, 14):
        world.clock.move_to(START + timedelta(minutes=minutes))
        assert await problems(world) == []
    assert world.troth.health.waited(world.troth.dispatcher) == 14 * 60
    release.set()
    await world.settle()
    assert len(world.telegram.posts) == 2


@pytest.mark.parametrize("status", [403, 502])
async def test_one_chats_trouble_is_no_fault(world, status):
    await world.ask("remind me in 1 minute to stretch")
    await world.ask("remind me in 10 minutes to stretch", TWO)
    world.telegram.refusal = lambda _, args: refuse(status, "Forbidden") if args.get("chat_id") == str(ONE) else None
    await world.advance(minutes=15)
    assert await problems(world) == []


async def test_a_message_that_waits_for_a_closed_terminal_is_no_fault(world):
    await world.troth.report("test", "The owner has only the terminal.")
    for _ in range(2):
        await world.jump(hours=1)
    assert (world.sql("SELECT channel, state FROM outbox"), await problems(world)) == ([("terminal", "pending")], [])


async def test_a_worker_that_keeps_failing_is_a_fault_until_a_step_works(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(worker(world, Ticker), "step", None)
        worker(world, Ticker).wake()
        await world.settle()
        assert await problems(world) == []
        await world.advance(seconds=30)
        assert await problems(world) == ["the worker Ticker keeps failing. See the log"]
    await world.advance(seconds=5)
    assert await problems(world) == []


async def test_a_worker_that_died_is_a_fault(world, monkeypatch):
    async def die():
        raise asyncio.CancelledError

    monkeypatch.setattr(worker(world, Ticker), "step", die)
    worker(world, Ticker).wake()
    await until(lambda: worker(world, Ticker).has_ended)
    [problem] = await problems(world)
    assert "Ticker has stopped" in problem


async def test_it_answers_while_the_database_thread_hangs(world, monkeypatch):
    release = threading.Event()
    hanging = asyncio.create_task(world.troth.store.run(release.wait))
    try:
        await until(lambda: world.troth.store.busy_for)
        with monkeypatch.context() as patch:
            patch.setattr(health, "ANSWER_WITHIN", 0.01)
            assert await problems(world) == []  # so far it is only busy
        monkeypatch.setattr(store.Store, "busy_for", health.HUNG_AFTER)
        for path in ("healthz", "readyz"):
            [problem] = await problems(world, path)
            assert "has not answered for 30 seconds" in problem
    finally:
        release.set()
        await hanging


async def test_a_disk_that_is_nearly_full_is_a_fault(world, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    [problem] = await problems(world)
    assert "disk is full" in problem


async def test_a_webhook_that_could_not_be_stored_is_a_fault_until_one_is(world, monkeypatch):
    def refuse_it(*_):
        raise OperationalError

    arrivals = [Arrival("1", "lane", 1, b"{}")]
    with monkeypatch.context() as patch, pytest.raises(OperationalError):  # noqa: PT012
        patch.setattr(inbox, "accept", refuse_it)
        await world.troth.accept("telegram", arrivals)
    assert "can't be used" in (await problems(world, "readyz"))[0]
    await world.ask("hello")
    assert await problems(world) == []


@only_sqlite
async def test_every_question_is_a_lookup_in_an_index(world, monkeypatch):
    monkeypatch.setattr(Row, "has_rows", lambda: True)

    def plans():
        asked = []
        database.connection().set_trace_callback(asked.append)
        world.troth.health.look(START)
        list(health.backlog.sizes(START))
        database.connection().set_trace_callback(None)
        return [f"{step}: {sql}" for sql in asked for *_, step in database.execute_sql(f"EXPLAIN QUERY PLAN {sql}")]

    steps = await world.troth.store.run(plans)
    assert len(steps) > 30
    assert [step for step in steps if "TEMP B-TREE" in step or step.startswith("SCAN t")] == []
