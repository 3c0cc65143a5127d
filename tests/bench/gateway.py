"""Measures `troth serve` from outside, between a fake Telegram and a model that answers at once.

uv run python -m tests.bench.gateway
"""

import asyncio
import signal
import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import psutil

from tests.harness.model import FakeModel
from tests.harness.process import Launcher
from tests.harness.telegram import FakeTelegram
from tests.harness.world import environment, far_end, until

PEOPLE = range(100, 125)
ROUTES = {"openai client": "openai/scripted", "litellm": "deepseek/scripted"}


async def turn(telegram, user):
    """Seconds from a message reaching Telegram to its answer showing there."""
    began, before = datetime.now(UTC), len(telegram.posts)
    telegram.say(user, "what do you make of it?")
    [answer] = await until(lambda: [post for post in telegram.posts[before:] if post.chat == user], 60)
    return (answer.at - began).total_seconds()


async def measure(model_name, home):
    telegram, model = FakeTelegram(lambda: datetime.now(UTC)), FakeModel()
    async with far_end(telegram, model) as url:
        allow = ",".join(map(str, PEOPLE))
        settings = {"TROTH_MODEL": model_name, "TROTH_MODEL_API_KEY": "none", "TROTH_TELEGRAM_ALLOW": allow}
        troth = Launcher(environment(home, url) | settings)
        try:
            server = await troth.start("serve")
            process = psutil.Process(server.process.pid)
            for user in PEOPLE:
                await turn(telegram, user)
            await asyncio.sleep(2)

            cpu, turns = sum(process.cpu_times()[:2]), []
            for user in PEOPLE:
                turns.append(await turn(telegram, user))
                await asyncio.sleep(0.2)
            cpu = sum(process.cpu_times()[:2]) - cpu
            await asyncio.sleep(2)
            burst = max(await asyncio.gather(*(turn(telegram, user) for user in PEOPLE)))
            memory = process.memory_info().rss

            due = telegram.say(PEOPLE[0], "remind me in 5 seconds to stretch")["date"] + 5
            [reminder] = await until(lambda: telegram.showing("⏰"))

            await server.end(signal.SIGKILL)
            began = time.monotonic()
            await troth.start("serve")
            await turn(telegram, PEOPLE[1])
            return {
                "turn, ms": statistics.median(turns) * 1000,
                "CPU a turn, ms": cpu / len(PEOPLE) * 1000,
                "burst of 25, ms": burst * 1000,
                "memory, MB": memory / 1e6,
                "restart to answer, s": time.monotonic() - began,
                "reminder late, ms": (reminder.at.timestamp() - due) * 1000,
            }
        finally:
            await troth.kill_all()


if __name__ == "__main__":
    for route, name in ROUTES.items():
        with tempfile.TemporaryDirectory() as folder:
            figures = asyncio.run(measure(name, Path(folder)))
        print(route, *(f"\n  {label}: {value:.1f}" for label, value in figures.items()))
