"""Schedules that are made of others, as a change to only some of a repeat's times leaves them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import combinations, islice
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from core.schedule.timing.days import Daily, Days, Weekly
from core.schedule.timing.schedules import Repeat, Schedule, same_wall_time
from core.schedule.timing.wall import utc
from core.schedule.timing.words import date_text

TICK = timedelta(seconds=1)  # the finest that a schedule tells apart
_COMPARED = 60  # occurrences


class Gap(NamedTuple):
    """The occurrences from `first` to `last` are left out. One at another time may stand in for them."""

    first: datetime
    last: datetime
    instead: datetime | None = None

    def covers(self, moment: datetime) -> bool:
        return self.first <= moment <= self.last

    def first_of(self, schedule: Schedule, since: datetime) -> datetime | None:
        """The first of its occurrences in here that is after `since`."""
        found = schedule.after(max(self.first - TICK, utc(since)))
        return found if found and self.covers(found) else None


@dataclass(frozen=True)
class Amended(Schedule):
    """A series with some occurrences skipped or moved."""

    series: Schedule
    gaps: tuple[Gap, ...]
    """In order."""
    zone: ZoneInfo = field(init=False)
    pinned: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "zone", self.series.zone)
        object.__setattr__(self, "pinned", self.series.pinned)

    def after(self, moment: datetime) -> datetime | None:
        following = self.series.after(moment)
        for gap in self.gaps:
            if following and gap.covers(following):
                following = self.series.after(gap.last)
        moved = (gap.instead for gap in self.gaps if gap.instead and gap.instead > utc(moment))
        return min(filter(None, [following, *moved]), default=None)

    def describe(self) -> str:
        """The gaps pass with time, so they are worded by whoever knows what time it is."""
        return self.series.describe()

    def _moved(self, zone: ZoneInfo) -> Self:
        def there(moment: datetime) -> datetime:
            return same_wall_time(moment, self.zone, zone)

        gaps = tuple(Gap(there(first), there(last), instead and there(instead)) for first, last, instead in self.gaps)
        return replace(self, series=self.series.in_zone(zone), gaps=gaps)


@dataclass(frozen=True)
class Joined(Schedule):
    """Repeats in one zone that no one pattern holds: weekdays at 8, and weekends at 9."""

    parts: tuple[Repeat, ...]
    zone: ZoneInfo = field(init=False)
    pinned: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "zone", self.parts[0].zone)
        object.__setattr__(self, "pinned", self.parts[0].pinned)

    def after(self, moment: datetime) -> datetime | None:
        return min(filter(None, (part.after(moment) for part in self.parts)), default=None)

    def describe(self) -> str:
        ends = [part.until.date() for part in self.parts if part.until]
        return ", and ".join(
            part.describe() + f" from {date_text(part.first)}" * any(end < part.first for end in ends)
            for part in self.parts
        )

    def _moved(self, zone: ZoneInfo) -> Self:
        return replace(self, parts=tuple(part.in_zone(zone) for part in self.parts))


def series_of(schedule: Schedule) -> Schedule:
    return schedule.series if isinstance(schedule, Amended) else schedule


def gaps_of(schedule: Schedule) -> tuple[Gap, ...]:
    return schedule.gaps if isinstance(schedule, Amended) else ()


def parts_of(schedule: Schedule) -> tuple[Repeat, ...]:
    """Nothing for a schedule that is not on the calendar."""
    series = series_of(schedule)
    return series.parts if isinstance(series, Joined) else (series,) if isinstance(series, Repeat) else ()


def amended(series: Schedule, gaps: Iterable[Gap], now: datetime) -> Schedule:
    """With those of the gaps that are not over."""
    kept = sorted((gap for gap in gaps if max(gap.last, gap.instead or gap.last) > utc(now)), key=lambda gap: gap[:2])
    return Amended(series, tuple(kept)) if kept and series.repeats else series


def joined(parts: Sequence[Repeat], now: datetime) -> Schedule:
    """In as few patterns as will hold them."""
    for (index, one), (other_index, other) in combinations(enumerate(parts), 2):
        both = _merged(one, other)
        if both and _coming(both, now) == _coming(Joined((one, other)), now):
            return joined([both, *(part for at, part in enumerate(parts) if at not in (index, other_index))], now)
    return (
        parts[0]
        if len(parts) == 1
        else Joined(tuple(sorted(parts, key=lambda part: (part.until is None, weekdays_of(part.days), part.times))))
    )


def weekdays_of(days: Days) -> tuple[int, ...]:
    """Nothing for a pattern that doesn't go by the week."""
    return days.weekdays if isinstance(days, Weekly) else tuple(range(7)) if days == Daily() else ()


def on_weekdays(repeat: Repeat, weekdays: Iterable[int]) -> Repeat:
    days = Weekly(tuple(weekdays), every=repeat.days.every)
    return replace(repeat, days=Daily() if days == Weekly(tuple(range(7))) else days)


def _merged(one: Repeat, other: Repeat) -> Repeat | None:
    if (one.until, one.days.every) != (other.until, other.days.every):
        return None
    one = replace(one, first=min(one.first, other.first))
    if one.days == other.days:
        return replace(one, times=one.times + other.times)
    if one.times == other.times and weekdays_of(one.days) and weekdays_of(other.days):
        return on_weekdays(one, weekdays_of(one.days) + weekdays_of(other.days))
    return None


def _coming(schedule: Schedule, now: datetime) -> list[datetime]:
    return list(islice(schedule.upcoming(now), _COMPARED))
