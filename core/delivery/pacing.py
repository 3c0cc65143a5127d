"""Keeping under a platform's rate limits, so that it has no need to refuse."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from core.clock import Clock


@dataclass(frozen=True)
class Limit:
    """At most `count` messages in any stretch of `seconds`."""

    count: int
    seconds: float


@dataclass(frozen=True)
class Pace:
    direct: Sequence[Limit] = ()  # for each direct chat
    group: Sequence[Limit] = ()  # for each group
    overall: Sequence[Limit] = ()


class Pacer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._slots: dict[str, deque[float]] = {}
        self._tidy_at = 0.0

    async def wait(self, name: str, limits: Sequence[Limit]) -> None:
        """Take the next free slot under `name`, and wait for it."""
        if not limits:
            return
        now = self._clock.monotonic()
        self._tidy(now)
        taken = self._slots.setdefault(name, deque(maxlen=max(limit.count for limit in limits)))
        slot = max([now, *(taken[-limit.count] + limit.seconds for limit in limits if len(taken) >= limit.count)])
        taken.append(slot)
        if slot > now:
            await self._clock.sleep(slot - now)

    def _tidy(self, now: float) -> None:
        if now >= self._tidy_at:
            self._slots = {name: taken for name, taken in self._slots.items() if taken[-1] > now - 3600}
            self._tidy_at = now + 3600
