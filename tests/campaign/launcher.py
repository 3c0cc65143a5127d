"""`troth serve` on the campaign's clock and without pacing."""

import asyncio
import os
import sys
import time
from datetime import datetime, timedelta


def serve(env, clocks, output):
    """Runs in a process of its own."""
    from bot.cli import main

    for stream in (sys.stdout, sys.stderr):
        os.dup2(output.fileno(), stream.fileno())
    for name in [name for name in os.environ if name.startswith("TROTH_")]:
        del os.environ[name]
    os.environ.update(env)
    _use(clocks)
    _lift_pacing()
    sys.exit(main(["serve"]))


def _use(clocks):
    """Troth keeps its real clock and scheduler. Only what they read the time from, and wait with, is replaced."""
    from apscheduler.schedulers import base
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

    from core import clock, sweeper

    class Shifted(datetime):
        @classmethod
        def now(cls, tz):
            return clocks.machine().astimezone(tz)

    start_timer = AsyncIOScheduler._start_timer
    clock.datetime = base.datetime = Shifted
    clock.SystemClock.monotonic = lambda _: time.monotonic() * clocks.speed
    clock.SystemClock.sleep = lambda _, seconds: asyncio.sleep(seconds / clocks.speed)
    AsyncIOScheduler._start_timer = lambda self, seconds: start_timer(self, seconds and seconds / clocks.speed)
    sweeper._MINUTE = timedelta(seconds=10) * clocks.speed  # at the fast clock's pace it would leave time for no more


def _lift_pacing():
    from core.delivery.pacing import Pacer

    Pacer.wait = lambda *_: asyncio.sleep(0)
