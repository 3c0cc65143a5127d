import json
import logging
import re

import pytest

from bot import logs
from tests.harness.world import OWNER


@pytest.fixture
def lines(caplog):
    """Written as they happen, as their ids are those of the work at hand."""
    caplog.set_level(logging.DEBUG, logger="core")
    caplog.handler.setFormatter(logs.Lines(as_json=True))
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def only(lines, event, **fields):
    [found] = [line for line in lines() if line["event"] == event and fields.items() <= line.items()]
    return found


async def test_a_reminder_can_be_followed_from_arrival_to_delivery(world, lines):
    await world.ask("remind me in 1 minute to feed the quokka")
    world.telegram.faults = [500]
    await world.advance(minutes=2)

    turn = only(lines, "turn", inbox=only(lines, "received", channel="telegram")["inbox"], outcome="handled")
    only(lines, "send", outbox=turn["outbox"], outcome="sent")
    failed = only(lines, "send", task=turn["task"], level="warning")
    assert only(lines, "send", task=turn["task"], outbox=failed["outbox"], outcome="sent")["late"] == 1
    assert "quokka" not in str(lines())


async def test_so_can_a_run(world, lines):
    await world.with_owner()
    await world.tell("every day at 11:00 summarise the quokka news", OWNER)
    [(task,)] = world.sql("SELECT id FROM task")
    await world.advance(hours=1)

    run = only(lines, "run", task=task, outcome="succeeded")["run"]
    only(lines, "model", run=run, outcome="answered")
    only(lines, "send", outbox=only(lines, "step", run=run)["outbox"], outcome="sent")
    assert "quokka" not in str(lines())


async def test_a_failure_has_the_ids_and_the_place_but_not_the_words(world, lines, monkeypatch):
    async def read(*_):
        raise KeyError("quokka")

    monkeypatch.setattr(world.troth.channels["telegram"], "read", read)
    await world.tell("hello")
    logging.getLogger("aiohttp").error("quokka")

    failure = only(lines, "a turn failed", inbox=only(lines, "turn", outcome="parked")["inbox"], error="KeyError")
    assert re.match(r"operation/test_logs.py:\d+ read < delivery/dispatcher.py", failure["trace"])
    assert "quokka" not in str(lines())


def test_no_value_can_break_a_line_of_text(caplog):
    caplog.handler.setFormatter(logs.Lines(as_json=False))
    logs.events.note(logs.events.Kind.SEND, logging.WARNING, task=None, late=1.5, problem='no\nway a="b"')
    logging.getLogger("core.any").warning("two\nlines")
    assert [line.partition("Z ")[2] for line in caplog.text.splitlines()] == [
        r'WARNING send late=1.5 problem="no\nway a=\"b\""',
        "WARNING two lines logger=core.any",
    ]
