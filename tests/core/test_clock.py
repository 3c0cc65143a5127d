"""The real clock, on a machine whose time is set under it."""

import asyncio
from datetime import datetime, timedelta

import pytest
from apscheduler.schedulers import base

from core import clock
from tests.harness.world import START, until


class Wall(datetime):
    time = START

    @classmethod
    def now(cls, _):
        return cls.time


@pytest.fixture
async def real(monkeypatch):
    monkeypatch.setattr(Wall, "time", START)
    monkeypatch.setattr(clock, "_BEAT", 0.001)
    for module in (clock, base):
        monkeypatch.setattr(module, "datetime", Wall)
    with clock.SystemClock() as real:
        yield real


async def test_it_notices_being_put_back_and_still_rings_when_it_is_put_right(real):
    heard = []
    real.on_set_back(lambda: heard.append("set back"))
    real.set_alarm("tea", START + timedelta(minutes=5), lambda: heard.append("tea"))
    Wall.time = START - timedelta(hours=1)
    await until(lambda: heard)
    await asyncio.sleep(0)  # for the scheduler to settle on a wait of over an hour
    Wall.time = START + timedelta(minutes=5)
    await until(lambda: "tea" in heard)
    assert heard == ["set back", "tea"]


async def test_it_notices_a_jump_there_and_back_in_which_it_was_read(real):
    heard = []
    real.on_set_back(lambda: heard.append("set back"))
    Wall.time = START + timedelta(hours=1)
    real.now()
    Wall.time = START
    assert await until(lambda: heard) == ["set back"]
