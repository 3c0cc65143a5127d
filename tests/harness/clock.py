"""A clock that moves only when told to."""

import asyncio
from datetime import timedelta


class MovedClock:
    def __init__(self, now):
        self._now = now
        self.alarms = {}
        self._sleepers = {}
        self._notices = []

    def now(self):
        return self._now

    def monotonic(self):
        return self._now.timestamp()

    def set_alarm(self, name, at, ring):
        self.alarms[name] = (at, ring)

    def on_set_back(self, notice):
        self._notices.append(notice)

    async def sleep(self, seconds):
        woken = asyncio.Event()
        self.set_alarm(woken, self._now + timedelta(seconds=seconds), woken.set)
        self._sleepers[asyncio.current_task()] = woken
        try:
            await woken.wait()
        finally:
            self.alarms.pop(woken, None)
            del self._sleepers[asyncio.current_task()]

    def holds(self, task):
        """Whether the task waits for the clock to move."""
        return self._sleepers.get(task) in self.alarms

    def next_alarm(self):
        """Housekeeping is left out, or a test of a week would stop at every minute of it."""
        return min((at for name, (at, _) in self.alarms.items() if name != "Sweeper"), default=None)

    def move_to(self, moment, *, sweeping=True):
        before, self._now = self._now, moment
        for notice in self._notices if moment < before else ():
            notice()
        for name, (at, ring) in list(self.alarms.items()):
            if at <= moment and (sweeping or name != "Sweeper"):
                del self.alarms[name]
                ring()
