"""The course of a campaign: a row of episodes, each with some messages and a fault in the midst of them."""

import asyncio
import traceback
from dataclasses import dataclass
from functools import partial

from tests.campaign import checker, crowd, faults
from tests.campaign.stage import Stage, StuckError

_FURTHEST_BEHIND = 3  # episodes. Troth sets aside a message that it has died on ten times


@dataclass(frozen=True)
class Size:
    messages: int
    people: int  # on each service
    kills: int
    rounds: int  # of the other faults, each once
    speed: int  # of the clock
    longest_fault: float  # in real seconds

    def scaled(self, factor):
        counts = (self.messages, self.people, self.kills, self.rounds)
        return Size(*(max(round(count * factor), 1) for count in counts), self.speed, self.longest_fault)


FULL = Size(messages=10_000, people=40, kills=200, rounds=4, speed=20, longest_fault=4)
SHORT = Size(messages=120, people=2, kills=4, rounds=1, speed=60, longest_fault=0.3)


async def run(folder, size, seed, server=None, workers=1, on_progress=lambda _: None):
    """Returns the record and the verdict. `server` is a PostgreSQL server that may be stopped."""
    stage = Stage(folder, seed, size.speed, server)
    campaign = _Campaign(stage, size)
    async with stage.closing:
        await stage.set_up(size.people, workers)
        try:
            await campaign.run(on_progress)
        except StuckError as error:
            stage.record.mishaps.append(str(error))
        except Exception:  # the diary is still wanted
            stage.record.mishaps.append(traceback.format_exc())
    return stage.record, checker.check(stage.record, campaign.due_by)


class _Campaign:
    def __init__(self, stage, size):
        self.due_by = stage.clock.machine()
        self._stage, self._size, self._dice = stage, size, stage.dice

    async def run(self, on_progress):
        stage, people = self._stage, list(self._stage.crowd.people.values())
        await self._kill_in_start_up(stage.workers[0])  # the very first, which makes the tables
        episodes = self._plan()
        await stage.serving()
        left, beginnings = self._size.messages, []
        for number, episode in enumerate(episodes):
            beginnings.append(stage.record.now())
            count = left // (len(episodes) - number)
            left -= count
            await episode(count)
            await stage.caught_up(written_before=beginnings[-_FURTHEST_BEHIND:][0])
            on_progress((number + 1) / len(episodes))
        await self._catch_up()

        # Every reminder falls due. By then WhatsApp lets Troth write only to those who write first.
        stage.clock.leap(crowd.FAR_OFF * 1.2)
        for person in people:
            stage.crowd.write_one(person, crowd.note)
        await self._catch_up()

    def _plan(self):
        stage, size = self._stage, self._size
        lasting = {
            "full disks": faults.full_disk,
            "long sleeps": faults.long_sleep,
            "clocks ahead": partial(faults.wrong_clock, sign=1),
            "clocks behind": partial(faults.wrong_clock, sign=-1),
            "outages of every platform": faults.platform_outage,
            "spells of bad connections": faults.bad_connections,
            "model outages": faults.model_outage,
        }
        for mode in ("fast", "immediate") if stage.server else ():
            lasting[f"{mode} database restarts"] = partial(faults.database_restart, mode=mode)
        others = [*lasting.items()] * size.rounds
        # Most faults must mend with no restart to help. Some have a kill in them, and some kills a second one.
        with_kill = self._dice.sample(range(len(others)), min(len(others), size.kills) // 3)
        doubles = size.kills // 8
        singles = max(size.kills - 1 - len(with_kill) - 2 * doubles, 0)
        episodes = [partial(self._suffer, *fault, has_kill=n in with_kill) for n, fault in enumerate(others)]
        episodes += [partial(self._crash, again=n < doubles) for n in range(doubles + singles)]
        self._dice.shuffle(episodes)
        return episodes

    async def _crash(self, count, *, again):
        worker = self._dice.choice(self._stage.workers)
        await self._get_busy(count * 2 // 3)
        await faults.kill(self._stage, worker)
        self._stage.crowd.write(count - count * 2 // 3)
        if again:
            await self._kill_in_start_up(worker)

    async def _suffer(self, name, fault, count, *, has_kill):
        stage, worker, third = self._stage, self._dice.choice(self._stage.workers), count // 3
        await self._get_busy(third)
        stage.record.faults[name] += 1
        stage.record.log("fault", f"one of the {name} begins")
        async with fault(stage):
            stage.crowd.write(third)
            await asyncio.sleep(self._dice.uniform(0.3, 1) * self._size.longest_fault)
            if has_kill:
                await faults.kill(stage, worker)
            if name.startswith("clocks"):
                await self._catch_up()
            stage.crowd.write(count - 2 * third)
            await asyncio.sleep(self._dice.random() * 0.1)
        stage.record.log("fault", "it is over")
        await self._catch_up()

    async def _get_busy(self, count):
        """Returns at some moment when Troth is answering these."""
        stage = self._stage
        await stage.serving()
        goal = stage.crowd.shown.total() + self._dice.randint(1, max(count // 2, 1))
        stage.crowd.write(count)
        await stage.until(lambda: stage.crowd.shown.total() >= goal, "answers")
        await asyncio.sleep(self._dice.random() * 0.02)

    async def _kill_in_start_up(self, worker):
        await self._stage.until(lambda: worker.is_alive, f"{worker.name} to start")
        await asyncio.sleep(self._dice.random() * worker.start_up * 0.8)
        await faults.kill(self._stage, worker)

    async def _catch_up(self):
        self.due_by = self._stage.clock.machine()
        await self._stage.caught_up(due_by=self.due_by)
