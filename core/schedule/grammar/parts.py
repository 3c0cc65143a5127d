"""What the rules yield: the things that a time phrase can say, and `When`, which gathers them."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import date, datetime, timedelta
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple, Self
from zoneinfo import ZoneInfo

from core.schedule.timing.days import WORKING_DAYS
from core.schedule.timing.words import MONTHS, WEEKDAYS

FURTHEST_YEARS = 100
TOO_FAR = "That is too far away."


class Unit(Enum):
    """Each with its length in seconds, which from a day upwards is good only for comparing."""

    SECOND = 1
    MINUTE = 60
    HOUR = 3600
    DAY = 86_400
    WORKING_DAY = 120_960
    WEEK = 604_800
    MONTH = 2_629_800
    QUARTER = 7_889_400
    YEAR = 31_557_600


MONTHS_IN = {Unit.MONTH: 1, Unit.QUARTER: 3, Unit.YEAR: 12}


class Span(NamedTuple):
    """A length of time. Up to hours it is elapsed time; from days on it is counted on the calendar."""

    amount: int
    unit: Unit

    @property
    def seconds(self) -> int:
        return self.amount * self.unit.value

    @property
    def elapsed(self) -> bool:
        return self.unit.value < Unit.DAY.value

    @property
    def too_long(self) -> bool:
        return abs(self.seconds) > FURTHEST_YEARS * Unit.YEAR.value

    def back(self) -> "Span":
        return Span(-self.amount, self.unit)

    def after(self, day: date) -> date:
        if self.unit in MONTHS_IN:
            year, month = divmod(day.year * 12 + day.month - 1 + self.amount * MONTHS_IN[self.unit], 12)
            return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
        if self.unit is Unit.WORKING_DAY and self.amount:
            sign = 1 if self.amount > 0 else -1
            weeks, rest = divmod(abs(self.amount) - 1, len(WORKING_DAYS))
            ahead = (day + timedelta(days=sign * (7 * weeks + step)) for step in range(1, 8))
            return [found for found in ahead if found.weekday() in WORKING_DAYS][rest]
        return day + timedelta(seconds=self.seconds)


DAILY = Span(1, Unit.DAY)


class Clock(NamedTuple):
    """A time of day. An hour from 24 on is in the night that follows, and "ten to five" has minute -10."""

    hour: int
    minute: int = 0
    second: int = 0
    sure: bool = False
    """False while it could be either am or pm."""
    fault: str = ""

    def candidates(self) -> list[timedelta]:
        """How long after the start of the day it may be, up to the end of the next morning."""
        return [timedelta(hours=hour, minutes=self.minute, seconds=self.second) for hour in self.hours()]

    def hours(self) -> list[int]:
        return [self.hour, self.hour + 24] if self.sure else [self.hour % 12 + half for half in (0, 12, 24)]


class Daypart(NamedTuple):
    """In hours from the start of the day: the time it stands for, and the stretch that it can refer to."""

    usual: float
    earliest: int
    latest: int

    def settle(self, clock: Clock) -> Clock | None:
        """The clock time as it falls in this part of the day, if it can."""
        hour = next((hour for hour in clock.hours() if self.earliest <= hour <= self.latest), None)
        return None if hour is None else clock._replace(hour=hour, sure=True)

    def holds(self, hour: int) -> bool:
        return self.settle(Clock(hour, sure=True)) is not None


class Stretch(NamedTuple):
    """A run of days, such as next week or July."""

    first: date
    last: date


@dataclass(frozen=True)
class Day:
    """A day, with how it was named, since "the 31st" and "Friday" mean more to a repeat than their next date."""

    dates: tuple[date, ...] = ()
    """Its likely readings: usually one, and none when there is a fault."""
    weekday: int | None = None
    monthday: int | None = None
    month: int | None = None
    year: int | None = None
    places: tuple[int, ...] = ()
    among: tuple[int, ...] = ()
    """With `places`: "the last Friday" is place -1 among the Fridays of a month."""
    keeps_clock: bool = False
    """Whether it was counted from this moment ("in two days"), and so has this moment's time of day."""
    fault: str = ""

    @property
    def dated(self) -> bool:
        """Whether it is one date, rather than something that every week or month has."""
        return self.month is not None or (self.weekday is None and self.monthday is None and not self.places)

    def moved(self, span: Span) -> "Day":
        if span.too_long:
            return Day(fault=TOO_FAR)
        return Day(tuple(map(span.after, self.dates)), fault=self.fault)

    def agreed_with(self, other: "Day") -> "Day | None":
        """The day that both name, as in "Monday the 24th" or "tomorrow, 3 March"."""
        if self.fault or other.fault:
            return Day(fault=self.fault or other.fault)
        if (self.weekday is None) == (other.weekday is None):
            both = tuple(day for day in self.dates if day in other.dates)
            return Day(both) if both else None
        named, dated = (other, self) if self.weekday is None else (self, other)
        if both := tuple(day for day in dated.dates if day.weekday() == named.weekday):
            return Day(both)
        day, said = dated.dates[0], WEEKDAYS[named.weekday or 0]
        return Day(fault=f"{day.day} {MONTHS[day.month - 1]} is a {WEEKDAYS[day.weekday()]}, not a {said}.")


@dataclass(frozen=True)
class When:
    """All that has been said about a time. Each rule for a part fills a field or two; the rest stay empty."""

    days: tuple[Day, ...] = ()
    within: Stretch | None = None
    clocks: tuple[Clock, ...] = ()
    dayparts: tuple[Daypart, ...] = ()
    delay: Span | None = None
    stamp: datetime | None = None
    zone: ZoneInfo | None = None
    offset: Span | None = None
    """From the time said: negative in "30 minutes before"."""
    vague: Literal[True] | None = None
    """Such as "later", which needs no explaining and settles nothing."""

    period: Span | None = None
    habitual: Literal[True] | None = None
    """It repeats, and the days say how often: "Mondays", "every 15th"."""
    months: tuple[int, ...] = ()
    """Of a yearly repeat: "every January and July"."""
    per_period: int | None = None
    past_hour: int | None = None
    """The minute of "every hour at ten past"."""
    cron: str | None = None
    window: tuple[Clock, Clock] | None = None
    skipped: tuple[int, ...] = ()
    start: Day | None = None
    end: Day | None = None
    end_clock: Clock | None = None
    lasting: Span | None = None
    count: int | None = None

    @cached_property
    def said(self) -> frozenset[str]:
        return frozenset(name for name in _FIELDS if getattr(self, name) not in (None, ()))

    @property
    def repeats(self) -> bool:
        return bool(self.period or self.habitual or self.cron)

    @property
    def is_interval(self) -> bool:
        """Whether it repeats in elapsed time: every so many minutes or hours."""
        return self.period is not None and self.period.elapsed

    @property
    def timed(self) -> bool:
        """Whether it says what time of day."""
        return bool(self.said & TIME_FIELDS) or self.is_interval

    @property
    def exact(self) -> bool:
        """Whether there is no room left for a clock time, as there is after "in the morning"."""
        return self.timed and (not self.dayparts or bool(self.clocks))

    def only(self, names: Iterable[str]) -> "When":
        return When(**{name: getattr(self, name) for name in names})

    def over(self, older: "When") -> Self:
        """This, with whatever it leaves unsaid taken from `older`."""
        return replace(self, **{name: getattr(older, name) for name in older.said - self.said})

    def merged(self, other: "When") -> "When | None":
        """Both together, or None if they disagree."""
        if not self.said:
            return other
        clashes = {name for name in self.said & other.said if getattr(self, name) != getattr(other, name)}
        if clashes == {"days"} and len(self.days) == len(other.days) == 1:
            day = self.days[0].agreed_with(other.days[0])
            return replace(other.over(self), days=(day,)) if day else None
        if clashes == {"period"} and (self.is_interval or other.is_interval) and DAILY in (self.period, other.period):
            period = self.period if self.is_interval else other.period  # "every hour from 9 to 5, every day"
            return replace(other.over(self), period=period, habitual=True)
        return None if clashes else other.over(self)


_FIELDS = tuple(field.name for field in fields(When))
TIME_FIELDS = {"clocks", "dayparts", "delay", "stamp", "cron"}
DAY_FIELDS = {"days", "within"}
LIMIT_FIELDS = {"window", "skipped", "start", "end", "end_clock", "lasting", "count", "past_hour"}
"""These shape a repeat, and mean nothing without one."""
