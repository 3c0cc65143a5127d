"""Measures `troth serve` from outside, between a fake Telegram and a model that answers at once.

uv run python -m tests.bench.gateway
"""

import asyncio
import signal
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.bench.serving import cpu_of, show, stage, turn
from tests.harness.world import until

PEOPLE = range(100, 125)
ROUTES = {"openai client": "openai/scripted", "litellm": "deepseek/scripted"}


async def measure(model_name, home):
    async with stage(home, PEOPLE, paced=True, TROTH_MODEL=model_name, TROTH_MODEL_API_KEY="none") as on:
        telegram, server = on.telegram, await on.troth.start("serve")
        process = psutil.Process(server.process.pid)
        for user in PEOPLE:
            await turn(telegram, user)
        await asyncio.sleep(2)

        cpu, turns = cpu_of(process), []
        for user in PEOPLE:
            turns.append(await turn(telegram, user))
            await asyncio.sleep(0.2)
        cpu = cpu_of(process) - cpu
        await asyncio.sleep(2)
        burst = max(await asyncio.gather(*(turn(telegram, user) for user in PEOPLE)))
        memory = process.memory_info().rss

        due = telegram.say(PEOPLE[0], "remind me in 5 seconds to stretch")["date"] + 5
        [reminder] = await until(lambda: telegram.showing("⏰"))

        await server.end(signal.SIGKILL)
        began = time.monotonic()
        await on.troth.start("serve")
        await turn(telegram, PEOPLE[1])
        return {
            "turn, ms": statistics.median(turns) * 1000,
            "CPU a turn, ms": cpu / len(PEOPLE) * 1000,
            "burst of 25, ms": burst * 1000,
            "memory, MB": memory / 1e6,
            "restart to answer, s": time.monotonic() - began,
            "reminder late, ms": (reminder.at.timestamp() - due) * 1000,
        }


if __name__ == "__main__":
    for route, name in ROUTES.items():
        with tempfile.TemporaryDirectory() as folder:
            show(route, asyncio.run(measure(name, Path(folder))))
