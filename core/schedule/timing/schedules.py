"""The five plain kinds of schedule."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import ClassVar, Self
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from core.schedule.timing import words
from core.schedule.timing.days import Days
from core.schedule.timing.wall import instant, passes, utc, wall_time
from core.text import listed

SHORTEST_INTERVAL = timedelta(minutes=1)
END_OF_DAY = time(23, 59, 59)


class Schedule(ABC):
    """A series of instants. Every kind is an immutable value that needs no record of what has already run."""

    repeats: ClassVar[bool] = True
    zone: ZoneInfo
    pinned: bool
    """Whether it stays put when its owner changes zone: it is elapsed time, or they named the zone."""

    @abstractmethod
    def after(self, moment: datetime) -> datetime | None:
        """The first occurrence strictly after `moment`, in UTC, or None when the series has ended."""

    @abstractmethod
    def describe(self) -> str:
        """The repeat in words, for a receipt; empty if there is none."""

    def in_zone(self, zone: ZoneInfo) -> Self:
        """The same wall-clock times in another zone, unless it is pinned."""
        return self if self.pinned else self._moved(zone)

    def upcoming(self, moment: datetime) -> Iterator[datetime]:
        """Every occurrence after `moment`, perhaps without end."""
        while (following := self.after(moment)) is not None:
            yield (moment := following)

    @abstractmethod
    def _moved(self, zone: ZoneInfo) -> Self: ...

    def _zone_note(self) -> str:
        return f" ({words.zone_text(self.zone)})" if self.pinned else ""


@dataclass(frozen=True)
class Once(Schedule):
    repeats: ClassVar[bool] = False
    at: datetime
    zone: ZoneInfo
    pinned: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "at", utc(self.at))

    def after(self, moment: datetime) -> datetime | None:
        return self.at if self.at > utc(moment) else None

    def describe(self) -> str:
        return ""

    def _moved(self, zone: ZoneInfo) -> Self:
        return replace(self, at=same_wall_time(self.at, self.zone, zone), zone=zone)


@dataclass(frozen=True)
class Several(Schedule):
    """A short list of one-off times."""

    moments: tuple[datetime, ...]
    zone: ZoneInfo
    pinned: bool = False

    def __post_init__(self) -> None:
        if not self.moments:
            raise ValueError("a list of times can't be empty")
        object.__setattr__(self, "moments", tuple(sorted(set(map(utc, self.moments)))))

    def after(self, moment: datetime) -> datetime | None:
        return next((at for at in self.moments if at > utc(moment)), None)

    def describe(self) -> str:
        days: dict[date, list[str]] = {}
        for at in self.moments:
            days.setdefault(wall_time(at, self.zone).date(), []).append(words.clock_time(at, self.zone))
        each = (f"{words.date_text(day)} at {listed(times)}" for day, times in days.items())
        return f"on {listed(each)}{self._zone_note()}"

    def _moved(self, zone: ZoneInfo) -> Self:
        return replace(self, moments=tuple(same_wall_time(at, self.zone, zone) for at in self.moments), zone=zone)


@dataclass(frozen=True)
class Interval(Schedule):
    """Elapsed time on a fixed grid from `start`, whatever the clocks do and however long a run takes."""

    every: timedelta
    start: datetime
    zone: ZoneInfo
    until: datetime | None = None
    pinned = True

    def __post_init__(self) -> None:
        if self.every < SHORTEST_INTERVAL or self.every.microseconds:
            raise ValueError("an interval must be a minute or more, in whole seconds")
        object.__setattr__(self, "start", utc(self.start))
        object.__setattr__(self, "until", self.until and utc(self.until))

    def after(self, moment: datetime) -> datetime | None:
        following = self.start + max(0, (utc(moment) - self.start) // self.every + 1) * self.every
        return following if self.until is None or following <= self.until else None

    def describe(self) -> str:
        return words.every_elapsed(self.every) + _until_text(self.until and wall_time(self.until, self.zone))

    def _moved(self, zone: ZoneInfo) -> Self:
        return self


@dataclass(frozen=True)
class Repeat(Schedule):
    """The same wall-clock times on each of some days, from the day `first` to the wall time `until`."""

    days: Days
    times: tuple[time, ...]
    first: date
    zone: ZoneInfo
    until: datetime | None = None
    pinned: bool = False

    def __post_init__(self) -> None:
        if not self.times:
            raise ValueError("a repeat needs a time of day")
        if self.until and self.until.tzinfo:
            raise ValueError("a repeat ends at a wall time, which has no zone")
        object.__setattr__(self, "times", tuple(sorted(set(self.times))))

    def after(self, moment: datetime) -> datetime | None:
        for wall in self._wall_times_after(wall_time(moment, self.zone)):
            if self.until and wall > self.until:
                break
            # During the second pass of a repeated hour, a later wall time may already have had its turn.
            if (following := instant(wall, self.zone)) > utc(moment):
                return following
        return None

    def describe(self) -> str:
        return f"{self.days.describe(self.first)}{_times_text(self.times)}{self._zone_note()}{_until_text(self.until)}"

    def _wall_times_after(self, wall: datetime) -> Iterator[datetime]:
        for day in self.days.since(max(wall.date(), self.first), self.first):
            passed = bisect_right(self.times, wall.time()) if day == wall.date() else 0
            yield from (datetime.combine(day, clock) for clock in self.times[passed:])

    def _moved(self, zone: ZoneInfo) -> Self:
        return replace(self, zone=zone)


@dataclass(frozen=True)
class Cron(Schedule):
    """Five-field cron. A rule for every hour runs on through a clock change; any other is wall time."""

    expression: str
    zone: ZoneInfo
    pinned: bool = False

    def __post_init__(self) -> None:
        fields = self.expression.upper().split()
        if len(fields) != 5:  # cronsim would take a sixth as seconds
            raise ValueError("it needs five fields")
        object.__setattr__(self, "expression", " ".join(fields))
        try:
            self._wall_times_after(datetime.min)  # noqa: DTZ901
        except CronSimError as error:
            raise ValueError(str(error).lower()) from None

    def after(self, moment: datetime) -> datetime | None:
        # cronsim is given wall times only: with a zone it can answer with a time already past.
        moment, wall = utc(moment), wall_time(moment, self.zone)
        shown = passes(wall, self.zone)
        walls = self._wall_times_after(wall - (shown[-1] - shown[0]))
        hourly = len(walls.hours) == 24
        found: list[datetime] = []
        for wall in walls:
            instants = passes(wall, self.zone) if hourly else (instant(wall, self.zone),)
            found += (at for at in instants if at > moment)
            if instants and instants[0] > moment:
                break
        return min(found, default=None)

    def describe(self) -> str:
        text = self._wall_times_after(datetime.min).explain()  # noqa: DTZ901
        text = re.sub(r"(\d+)th", lambda nth: words.ordinal(int(nth[1])), text)  # cronsim has "31th"
        return f"{text[0].lower()}{text[1:]} (cron {self.expression}){self._zone_note()}"

    def _wall_times_after(self, wall: datetime) -> CronSim:
        return CronSim(self.expression, wall)

    def _moved(self, zone: ZoneInfo) -> Self:
        return replace(self, zone=zone)


def same_wall_time(moment: datetime, old: ZoneInfo, new: ZoneInfo) -> datetime:
    return moment if old.key == new.key else instant(wall_time(moment, old), new)


def _times_text(times: tuple[time, ...]) -> str:
    """A list of times, or for a long and even run of them its step and its ends."""
    if (run := even_run(times)) is None:
        return f" at {listed(map(words.time_text, times))}"
    return f", {words.every_elapsed(run[0])} from {words.time_text(run[1])} to {words.time_text(run[2])}"


def even_run(times: tuple[time, ...]) -> tuple[timedelta, time, time] | None:
    """The step, the first and the last of four or more times that are evenly spaced. They may straddle midnight."""
    on_one_day = [datetime.combine(date.min, clock) for clock in times]
    gaps = [(at - on_one_day[index - 1]) % timedelta(days=1) for index, at in enumerate(on_one_day)]
    start = max(range(len(gaps)), key=lambda index: (gaps.count(gaps[index]) == 1, -index))
    steps = set(gaps[:start] + gaps[start + 1 :])
    return None if len(times) < 4 or len(steps) > 1 else (steps.pop(), times[start], times[start - 1])


def _until_text(until: datetime | None) -> str:
    if until is None:
        return ""
    clock = "" if until.time() == END_OF_DAY else f" at {words.time_text(until.time())}"
    return f", until {words.date_text(until.date())}{clock}"
