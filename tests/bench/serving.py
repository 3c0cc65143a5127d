"""What the benchmarks share: a real `troth serve` with platform pacing lifted, and ways to time it from outside."""

import asyncio
import contextlib
import random
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

from tests.harness.model import FakeModel
from tests.harness.process import Launcher
from tests.harness.telegram import FakeTelegram
from tests.harness.world import environment, far_end, until

TALK = "what do you make of it?"
_THINGS = [f"{a}{b}{c}" for a in "bdgkmpt" for b in ("al", "or", "un") for c in ("ish", "ock", "ump")]
_DICE = random.Random(1)
_UNPACED = """
import gc, sys
gc.disable()
from bot.cli import main
from channels.telegram.channel import Pace, Telegram
Telegram.pace = Pace()
sys.exit(main())
"""


@contextlib.asynccontextmanager
async def stage(home, people, *, paced=False, **settings):
    """A fake Telegram that `people` are let in from, a model that answers at once, and a way to start Troth."""
    telegram, model = FakeTelegram(lambda: datetime.now(UTC)), FakeModel()
    async with far_end(telegram, model) as url:
        env = environment(home, url) | {"TROTH_TELEGRAM_ALLOW": ",".join(map(str, people))} | settings
        troth = Launcher(env) if paced else Launcher(env, program=(sys.executable, "-c", _UNPACED))
        try:
            yield SimpleNamespace(telegram=telegram, model=model, troth=troth)
        finally:
            await troth.kill_all()


async def turn(telegram, user, text=TALK):
    """Seconds from a message reaching Telegram to its answer showing there."""
    began, before = datetime.now(UTC), len(telegram.posts)
    telegram.say(user, text)
    answers = await until(lambda: [post for post in telegram.posts[before:] if post.chat == user], 120)
    return (answers[0].at - began).total_seconds()


async def burst(telegram, people, rounds):
    """Each message is about something else, or Troth would offer everyone to make theirs a task."""
    goal = len(telegram.posts) + len(people) * rounds
    for user in [*people] * rounds:
        telegram.say(user, f"what do you make of {' '.join(_DICE.sample(_THINGS, 3))}?")
    while len(telegram.posts) < goal:  # noqa: ASYNC110
        await asyncio.sleep(0.02)


def cpu_of(process):
    """With its children, which for PostgreSQL are the sessions."""
    return sum(sum(one.cpu_times()[:4]) for one in [process, *process.children()])


def show(title, figures):
    print(title, *(f"\n  {label}: {value:,.2f}" for label, value in figures.items()), flush=True)
