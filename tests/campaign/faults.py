"""What goes wrong. A kill is over at once. Any other fault lasts for its block, and then until it has had an effect."""

import asyncio
import contextlib
from datetime import timedelta

from tests.campaign import crowd
from tests.campaign.record import APOLOGY


async def kill(stage, worker):
    await stage.until(lambda: worker.is_alive, f"{worker.name} to start")
    name = "kills while serving" if worker.url else "kills during start-up"
    stage.record.faults[name] += 1
    stage.record.log("fault", f"kill -9 {worker.name}")
    with stage.cutting("a kill"):
        worker.kill()
        await stage.until(lambda: worker.is_alive, f"{worker.name} to start")
        await asyncio.sleep(0.02)  # a stand-in may not yet have read what was sent last


@contextlib.asynccontextmanager
async def full_disk(stage):
    """Under SQLite, there may be room for a few more pages. PostgreSQL stops when it can't write its log."""
    if stage.server is None:
        [worker], since = stage.workers, stage.record.complaints
        worker.limit_files((stage.home / "troth.db-wal").stat().st_size + stage.dice.randrange(200_000))
        yield
        worker.limit_files(0)
        await _until_troth_complains(stage, since)
        worker.limit_files(None)
        return
    with stage.cutting("a database crash"):
        since = stage.record.complaints
        await asyncio.to_thread(stage.server.fill_disk)
        yield
        await _until_troth_complains(stage, since)
        with contextlib.suppress(AssertionError):  # it has most likely stopped by itself
            await asyncio.to_thread(stage.server.stop)
        await asyncio.to_thread(stage.server.start)


@contextlib.asynccontextmanager
async def database_restart(stage, mode):
    with stage.cutting("a database crash" if mode == "immediate" else "a database restart"):
        await asyncio.to_thread(stage.server.stop, mode)
        yield
        await asyncio.to_thread(stage.server.start)


@contextlib.asynccontextmanager
async def long_sleep(stage):
    stage.clock.leap(timedelta(minutes=stage.dice.randint(10, 120)))
    yield


@contextlib.asynccontextmanager
async def wrong_clock(stage, sign):
    """It jumps away from the platforms' time, and later back to it. All must go on in between."""

    def set_error(error):
        stage.record.set_backs.append((stage.record.now(), stage.clock.machine()))
        stage.clock.set_error(error)

    set_error(sign * timedelta(minutes=stage.dice.randint(180, 300)))
    yield
    set_error(timedelta())


@contextlib.asynccontextmanager
async def platform_outage(stage):
    since = stage.record.complaints
    async with contextlib.AsyncExitStack() as outages:
        for service in stage.services:
            await outages.enter_async_context(service.outage())
        yield
        await _until_troth_complains(stage, since)


@contextlib.asynccontextmanager
async def bad_connections(stage):
    """Each service refuses a send, asks for a pause, and takes a send without answering."""
    with contextlib.ExitStack() as cuts:
        for service in stage.services:
            cuts.enter_context(stage.cutting("a cut connection", service.name))
            service.far.faults += stage.dice.sample(["down", "busy", "unanswered"], 3)
        yield
        for service in stage.services:
            for _ in service.far.faults:
                stage.crowd.write_one(stage.crowd.people[service.name, service.people[0]], crowd.note)
        await stage.until_none(lambda: [service.name for service in stage.services if service.far.faults])


@contextlib.asynccontextmanager
async def model_outage(stage):
    stage.crowd.model_fault, before = stage.dice.choice([429, 500, 503]), stage.crowd.shown[APOLOGY]
    yield
    stage.crowd.write(1, crowd.talk)
    await stage.until(lambda: stage.crowd.shown[APOLOGY] > before, "an apology")
    stage.crowd.model_fault = None


async def _until_troth_complains(stage, since):
    stage.crowd.write(1)
    await stage.until(lambda: stage.record.complaints > since, "a complaint in the log")
