"""Turns a second from one process and from two on PostgreSQL, and where the CPU goes, with the model answering at once.

uv run python -m tests.bench.postgres
"""

import argparse
import asyncio
import base64
import os
import tempfile
import time
from pathlib import Path

import psutil

from tests.bench.serving import burst, cpu_of, show, stage
from tests.harness import postgres
from tests.harness.world import free_port, until


async def measure(server, count, folder, options):
    people, key = range(100, 100 + options.people), base64.urlsafe_b64encode(os.urandom(32)).decode()
    async with stage(folder, people, TROTH_DATABASE_URL=server.new_database(), TROTH_SECRET_KEY=key) as on:
        workers = [
            await on.troth.start("serve", TROTH_HOME=str(folder / str(number)), TROTH_WEB_PORT=str(free_port()))
            for number in range(count)
        ]
        await until(lambda: all("health at" in worker.output for worker in workers), 120)
        await burst(on.telegram, people, 1)

        parts = {f"process {n + 1}": psutil.Process(one.process.pid) for n, one in enumerate(workers)}
        parts["PostgreSQL"] = psutil.Process(server.pid)

        def cpu():
            return {name: cpu_of(part) for name, part in parts.items()} | {"the stand-ins": time.process_time()}

        psutil.cpu_percent()
        before, began = cpu(), time.monotonic()
        await burst(on.telegram, people, options.rounds)
        took, after, turns = time.monotonic() - began, cpu(), len(people) * options.rounds
        spent = {name: after[name] - before[name] for name in after}
        return {
            "turns a second": turns / took,
            **{f"CPU a turn in {name}, ms": seconds / turns * 1000 for name, seconds in spent.items()},
            "cores that these used": sum(spent.values()) / took,
            f"cores busy, of {psutil.cpu_count()}": psutil.cpu_percent() / 100 * psutil.cpu_count(),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--processes", type=int, nargs="+", default=[1, 2])
    chosen = parser.parse_args()
    with postgres.server(durable=True) as own:
        for processes in chosen.processes:
            with tempfile.TemporaryDirectory() as scratch:
                show(f"{processes} serving", asyncio.run(measure(own, processes, Path(scratch), chosen)))
