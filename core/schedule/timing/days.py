"""Which days a repeat falls on. This is calendar arithmetic alone: no times of day and no zones.

"Every second week" needs a week to count from, so each pattern is asked along with the series' first day.
"""

from abc import ABC, abstractmethod
from calendar import monthrange
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from core.schedule.timing import words
from core.text import listed

WORKING_DAYS = (0, 1, 2, 3, 4)
WEEKEND = (5, 6)

# The calendar repeats after 400 years, so a pattern that has had no day by then never will.
_MONTHS_IN_CYCLE = 400 * 12
_LAST_DAY = date.max.toordinal()
_PLACES = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", -1: "last", -2: "second to last"}


@dataclass(frozen=True, kw_only=True)
class Days(ABC):
    every: int = 1

    def __post_init__(self) -> None:
        if self.every < 1:
            raise ValueError(f"a repeat can't come every {self.every} periods")

    @abstractmethod
    def since(self, day: date, first: date) -> Iterator[date]:
        """In order, the days from `day` on of a series that began on `first`, which is no later than `day`."""

    @abstractmethod
    def describe(self, first: date) -> str: ...

    def _normalise(self, field: str, allowed: Iterable[int]) -> None:
        """Sort a field, so that equal patterns compare equal, and refuse what no calendar holds."""
        values = set(getattr(self, field))
        if not values or not values.issubset(allowed):
            raise ValueError(f"impossible {field}: {sorted(values)}")
        object.__setattr__(self, field, tuple(sorted(values, key=lambda value: (value < 0, value))))


@dataclass(frozen=True)
class Daily(Days):
    def since(self, day: date, first: date) -> Iterator[date]:
        start = day.toordinal() + (first - day).days % self.every
        return map(date.fromordinal, range(start, _LAST_DAY, self.every))

    def describe(self, first: date) -> str:
        return words.every(self.every, "day")


@dataclass(frozen=True)
class Weekly(Days):
    weekdays: tuple[int, ...]
    """Monday is 0, and begins the week."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._normalise("weekdays", range(7))

    def since(self, day: date, first: date) -> Iterator[date]:
        step = 7 * self.every
        into_cycle = ((day - first).days + first.weekday()) % step
        for monday in range(day.toordinal() - into_cycle, _LAST_DAY - 7, step):
            days = (date.fromordinal(monday + weekday) for weekday in self.weekdays)
            yield from (found for found in days if found >= day)

    def describe(self, first: date) -> str:
        names = listed(words.WEEKDAYS[weekday] for weekday in self.weekdays)
        if self.every > 1:
            return f"{words.every(self.every, 'week')} on {names}"
        if len(self.weekdays) == 6:
            (day_off,) = set(range(7)) - set(self.weekdays)
            return f"every day except {words.WEEKDAYS[day_off]}"
        return "every weekday" if self.weekdays == WORKING_DAYS else f"every {names}"


class _ByMonth(Days):
    """A yearly repeat is one of these, every twelve months."""

    @abstractmethod
    def within(self, year: int, month: int) -> list[date]:
        """The pattern's days in one month, in order."""

    def since(self, day: date, first: date) -> Iterator[date]:
        start = _month_number(day) + (_month_number(first) - _month_number(day)) % self.every
        for number in range(start, _month_number(date.max), self.every)[:_MONTHS_IN_CYCLE]:
            yield from (found for found in self.within(number // 12, number % 12 + 1) if found >= day)

    def _describe(self, days: str, first: date) -> str:
        if self.every % 12:
            return f"{words.every(self.every, 'month')} on the {days}"
        return f"{words.every(self.every // 12, 'year')} on the {days} of {words.MONTHS[first.month - 1]}"


@dataclass(frozen=True)
class Monthly(_ByMonth):
    days: tuple[int, ...]
    """Days of the month, where -1 is the last. A month too short for one uses its last day."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._normalise("days", (*range(-28, 0), *range(1, 32)))

    def within(self, year: int, month: int) -> list[date]:
        length = monthrange(year, month)[1]
        return sorted({date(year, month, min(day, length) if day > 0 else length + 1 + day) for day in self.days})

    def describe(self, first: date) -> str:
        text = self._describe(
            listed(words.ordinal(day) if day > 0 else f"{_place(day)} day" for day in self.days), first
        )
        if self.every % 12:
            return f"{text} (the last day in shorter months)" if max(self.days) > 28 else text
        return f"{text} (the 28th outside leap years)" if first.month == 2 and max(self.days) > 28 else text


@dataclass(frozen=True)
class MonthlyByWeekday(_ByMonth):
    """Such as the last Friday, or the first working day. A month with no fifth Friday is passed over."""

    places: tuple[int, ...]
    """Counted among the month's days that fall on one of `weekdays`, where -1 is the last."""
    weekdays: tuple[int, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        self._normalise("weekdays", range(7))
        most = 5 if len(self.weekdays) == 1 else 4 * len(self.weekdays)
        self._normalise("places", (*range(-most, 0), *range(1, most + 1)))

    def within(self, year: int, month: int) -> list[date]:
        days = (date(year, month, day + 1) for day in range(monthrange(year, month)[1]))
        pool = [day for day in days if day.weekday() in self.weekdays]
        return sorted({pool[place - 1 if place > 0 else place] for place in self.places if abs(place) <= len(pool)})

    def describe(self, first: date) -> str:
        names = " or ".join(words.WEEKDAYS[weekday] for weekday in self.weekdays)
        kind = "weekday" if self.weekdays == WORKING_DAYS else names
        return self._describe(f"{listed(map(_place, self.places))} {kind}", first)


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def _place(place: int) -> str:
    return _PLACES.get(place) or (words.ordinal(place) if place > 0 else f"{words.ordinal(-place)} to last")
