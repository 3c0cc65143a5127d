"""One process on SQLite under load: turns a second, a full store beside an empty one, and reminders all due at once.

uv run python -m tests.bench.scale
"""

import argparse
import asyncio
import contextlib
import shutil
import signal
import sqlite3
import statistics
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import psutil
from peewee import chunked

from core.schedule.ticker import BATCH
from models.delivery import Outbox
from tests.bench import crowd
from tests.bench.serving import TALK, burst, cpu_of, show, stage, turn

TALKERS = range(crowd.FIRST, crowd.FIRST + 25)
ASKED = {"a model's turn": TALK, "setting a reminder": "remind me in {} days to stretch", "/tasks": "/tasks"}


async def sustained(folder, _):
    people, rounds = range(crowd.FIRST, crowd.FIRST + 100), 20
    async with stage(folder / "busy", people) as on:
        server = psutil.Process((await on.troth.start("serve")).process.pid)
        await burst(on.telegram, people, 1)
        cpu, began = cpu_of(server), time.monotonic()
        await burst(on.telegram, people, rounds)
        took, turns = time.monotonic() - began, len(people) * rounds
        figures = {"turns a second": turns / took, "CPU a turn, ms": (cpu_of(server) - cpu) / turns * 1000}
        show(f"{len(people)} people send {rounds} messages each, all at once", figures)


async def stored(folder, options):
    """The two run side by side and are asked in turn, so that the machine's moods fall on both alike."""
    homes = {"empty": folder / "empty", "full": _crowded(folder, options)}
    samples = {name: defaultdict(list) for name in homes}
    async with contextlib.AsyncExitStack() as stack:
        stages = {name: await stack.enter_async_context(stage(home, TALKERS)) for name, home in homes.items()}
        servers = {}
        for name, on in [*stages.items()] * 6:
            if name in servers:
                await servers[name].end(signal.SIGKILL)
            began = time.monotonic()
            servers[name] = await on.troth.start("serve")
            await turn(on.telegram, TALKERS[0])
            samples[name]["from kill -9 to an answer, s"].append(time.monotonic() - began)
        for on in stages.values():
            await burst(on.telegram, TALKERS, 1)
        for label, text in ASKED.items():
            for user in TALKERS:
                for name, on in stages.items():
                    samples[name][f"{label}, ms"].append(await turn(on.telegram, user, text.format(user)) * 1000)
                    await asyncio.sleep(0.05)
        processes = {name: psutil.Process(server.process.pid) for name, server in servers.items()}
        await asyncio.sleep(10)
        before = {name: cpu_of(process) for name, process in processes.items()}
        await asyncio.sleep(options.idle)
        for name, process in processes.items():
            samples[name]["idle, % of a core"].append((cpu_of(process) - before[name]) / options.idle * 100)
            samples[name]["memory, MB"].append(process.memory_info().rss / 1e6)
    for name, title in zip(
        homes, ("An empty store", f"{options.people:,} people with {options.each} each"), strict=True
    ):
        show(title, {label: statistics.median(values) for label, values in samples[name].items()})


async def due_together(folder, options):
    home = _crowded(folder, options)
    due = crowd.remind_all(home, seconds=20)
    everyone, talker = range(crowd.FIRST, crowd.FIRST + options.people), crowd.FIRST - 1
    async with stage(home, [talker, *everyone]) as on:
        server = await on.troth.start("serve")
        await turn(on.telegram, talker)
        await asyncio.sleep((due - datetime.now(UTC)).total_seconds())
        queued, answers = asyncio.create_task(_all_queued(home, options.people)), []
        while not queued.done():
            answers.append(await turn(on.telegram, talker))
            await asyncio.sleep(0.25)
        while len(on.telegram.showing("⏰")) < options.people:
            answers.append(await turn(on.telegram, talker))
            await asyncio.sleep(1)
        sent = on.telegram.showing("⏰")
        await server.end(signal.SIGTERM)
    assert sorted(post.chat for post in sent) == [*everyone]
    figures = {
        "into the outbox, a second": options.people / (queued.result() - due).total_seconds(),
        **_bare_inserts(home),
        "all sent after, s": (sent[-1].at - due).total_seconds(),
        "a turn meanwhile, median, s": statistics.median(answers),
        "a turn meanwhile, worst, s": max(answers),
    }
    show(f"{options.people:,} reminders due in the same second", figures)


async def _all_queued(home, count):
    with contextlib.closing(sqlite3.connect(f"{(home / 'troth.db').as_uri()}?mode=ro", uri=True)) as db:
        while db.execute("SELECT count(*) FROM outbox WHERE series > ''").fetchall() < [(count,)]:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return datetime.now(UTC)


def _bare_inserts(home):
    """The reminders' outbox rows again, already encrypted, with no other work, in commits as large and as durable."""
    with crowd.opened(home) as engine:
        reminders = Outbox.select().where(Outbox.series > "")
        cells, raw = list(reminders.dicts()), engine.execute(reminders).fetchall()
        columns = [field.column_name for field in Outbox._meta.sorted_fields]
        insert = f"INSERT INTO outbox ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"

        def rate(rows, write):
            Outbox.delete().execute()
            engine.scrub()
            began = time.monotonic()
            for batch in chunked(rows, BATCH):
                with engine.atomic():
                    write(batch)
            return len(rows) / (time.monotonic() - began)

        return {
            "bare inserts through peewee, a second": rate(
                cells, lambda batch: [Outbox.insert(row).execute() for row in batch]
            ),
            "bare inserts through sqlite3, a second": rate(raw, partial(engine.connection().executemany, insert)),
        }


def _crowded(folder, options):
    """A copy of the full store, which is made once."""
    original = options.keep or folder / "crowd"
    if not original.exists():
        crowd.gather(original, options.people, options.each)
    shutil.rmtree(folder / "full", ignore_errors=True)
    return shutil.copytree(original, folder / "full")


if __name__ == "__main__":
    parts = {"sustained": sustained, "stored": stored, "due": due_together}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--people", type=int, default=10_000)
    parser.add_argument("--each", type=int, default=100, help="reminders for each person")
    parser.add_argument("--idle", type=int, default=180, metavar="SECONDS")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where the full store is kept between runs")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in chosen.only:
            asyncio.run(parts[part](Path(scratch), chosen))
