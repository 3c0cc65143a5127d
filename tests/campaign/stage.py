"""Troth's processes, their database and all the far ends, set up together."""

import asyncio
import base64
import contextlib
import os
import random
from functools import partial

import aiohttp
import trustme

from tests.campaign import checker
from tests.campaign.clock import Clocks
from tests.campaign.crowd import Crowd
from tests.campaign.fleet import Worker, preload
from tests.campaign.platforms import SERVICES, InTheTerminal
from tests.campaign.record import Cut, Record
from tests.harness.telegram import FakeTelegram
from tests.harness.world import environment, far_end

PATIENCE = 90  # seconds in which a wait gets no nearer to its end. It only keeps a failure from hanging


class StuckError(Exception):
    pass


class Stage:
    """It is the stand-ins' `World`, too."""

    def __init__(self, folder, seed, speed, server):
        self.server = server  # PostgreSQL's, or None
        self.home = folder / "worker1"
        self.dice, self.clock, self.record = random.Random(seed), Clocks(speed), Record()
        self.crowd = Crowd(seed, self.clock, self.record)
        self.telegram = FakeTelegram(self.clock.now)
        self.services, self.workers = [], []
        self.closing = contextlib.AsyncExitStack()

    async def set_up(self, people, workers):
        """`people` are on each service."""
        preload()
        enter = self.closing.enter_async_context
        env = environment(self.home, await enter(far_end(self.telegram, self.crowd.model)))
        env |= {"TROTH_WEB_PORT": "0", "TROTH_SECRET_KEY": base64.urlsafe_b64encode(os.urandom(32)).decode()}
        env["SSL_CERT_FILE"] = str(self.home.with_name("authority.pem"))  # the real ones are slow to load
        trustme.CA().cert_pem.write_to_path(env["SSL_CERT_FILE"])
        if self.server:
            env["TROTH_DATABASE_URL"] = self.server.new_database()
        for kind in (*SERVICES, InTheTerminal):
            far = await enter(kind.stand_in(self))
            platform = kind(far, people, partial(self.crowd.show, far.name))
            env |= {f"TROTH_{name}": value for name, value in platform.settings.items()}
            self.crowd.join(platform)
            self.services += [platform] * (kind in SERVICES)
        for name in (f"worker{number}" for number in range(1, workers + 1)):
            worker = Worker(name, env | {"TROTH_HOME": str(self.home.with_name(name))}, self.clock, self.record)
            self.workers.append(worker)
            self.closing.push_async_callback(_cancel, [asyncio.create_task(worker.keep_running())])
        self.closing.push_async_callback(_cancel, self.crowd.writing)

    @property
    def web(self):
        """As a load balancer would."""
        if serving := [worker.url for worker in self.workers if worker.url]:
            return random.choice(serving)
        raise aiohttp.ClientConnectionError

    @contextlib.contextmanager
    def cutting(self, cause, channel=None):
        cut = Cut(cause, self.record.now(), channel=channel)
        self.record.cuts.append(cut)
        yield
        cut.ended = self.record.now()

    async def until(self, condition, what):
        await self.until_none(lambda: [] if condition() else [what], every=0.005)

    async def until_none(self, awaited, every=0.05):
        """Wait for a list to be empty, for as long as it keeps getting shorter."""
        fewest, since = float("inf"), None
        while left := awaited():
            if len(left) < fewest:
                fewest, since = len(left), self.record.now()
            if self.record.mishaps or self.record.now() > since + PATIENCE:
                raise StuckError(f"gave up waiting for {len(left)}, such as {left[0]}")
            await asyncio.sleep(every)

    async def serving(self):
        await self.until(lambda: all(worker.url for worker in self.workers), "every process to serve")

    async def caught_up(self, written_before=float("inf"), due_by=None):
        """Wait for the answers to messages, and for reminders if `due_by` is given."""
        if due_by:
            await self.until_none(lambda: [*self.crowd.writing])
        behind = self.record.conversations

        def owed(conversation):
            return [
                *(f"an answer to {one.token}" for one in checker.unanswered(conversation) if one.at < written_before),
                *(f"the reminder {one.token}" for one in (checker.undelivered(conversation, due_by) if due_by else ())),
            ]

        def all_owed():
            nonlocal behind
            found = [(conversation, owed(conversation)) for conversation in behind]
            behind = [conversation for conversation, items in found if items]
            return [f"{item} in {conversation}" for conversation, items in found for item in items]

        await self.until_none(all_owed)


async def _cancel(tasks):
    tasks = list(tasks)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
