"""Resolves a repeat in wall time, given its times of day: where it begins and where it ends."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice

from core.schedule.grammar.parts import Unit, When
from core.schedule.grammar.resolve.hours import DAY
from core.schedule.grammar.resolve.one_off import on, zone_of
from core.schedule.grammar.resolve.outcomes import Options, UnclearError, the_date
from core.schedule.grammar.resolve.repeat_days import a_day_later, is_yearly, months_of, patterns_of
from core.schedule.timing import Daily, Days, Repeat, Schedule
from core.schedule.timing.schedules import END_OF_DAY
from core.schedule.timing.wall import instant, wall_time


def on_the_calendar(when: When, times: list[timedelta], now: datetime) -> Options:
    zone = zone_of(when, now)
    when = _with_start(when)
    begin = max(
        wall_time(now, zone).date(),
        the_date(when.start) if when.start else date.min,
        when.within.first if when.within else date.min,
    )
    clocks = tuple(on(date.min, at % DAY).time() for at in times)

    options: Options = []
    for days in patterns_of(when, len(times)):
        for pattern in _over_midnight(days, times, when):
            repeat = _anchored(Repeat(pattern, clocks, begin, zone, pinned=when.zone is not None), when, now)
            options.append(replace(repeat, until=_until(when, repeat, now)))
    return options


def _anchored(repeat: Repeat, when: When, now: datetime) -> Repeat:
    """Count "every third week" from the first day that fits, and a year or a quarter from a month that does."""
    if repeat.days.every == 1:
        return repeat
    months = months_of(when)
    candidates = replace(repeat, days=replace(repeat.days, every=1))
    moment = now
    while following := candidates.after(moment):
        day = wall_time(following, repeat.zone).date()
        if day.month in months:
            return replace(repeat, first=day)
        moment = instant(datetime.combine(day, END_OF_DAY), repeat.zone)
    return repeat


def _with_start(when: When) -> When:
    """In "tomorrow and then every day", the one date is where the repeat begins."""
    if len(when.days) == 1 and when.period and not when.start and not when.habitual:
        (day,) = when.days
        if (day.dated and not (is_yearly(when) and day.month)) or when.period.unit is Unit.DAY:
            return replace(when, days=(), start=day)
    return when


def _over_midnight(days: Days, times: list[timedelta], when: When) -> list[Days]:
    """Friday nights at 1 are Saturdays, and Fridays at midnight may be."""
    if max(times) < DAY or days == Daily():
        return [days]
    if min(times) < DAY:
        raise UnclearError
    return [a_day_later(days), days] if times == [DAY] and not when.dayparts else [a_day_later(days)]


def _until(when: When, repeat: Schedule, now: datetime) -> datetime | None:
    last_days = [the_date(when.end)] if when.end else []
    if when.within and not is_yearly(when):
        last_days.append(when.within.last)
    if when.lasting and (opening := repeat.after(now)):
        if when.lasting.elapsed:
            raise UnclearError
        last_days.append(when.lasting.after(wall_time(opening, repeat.zone).date()) - DAY)
    ends = [datetime.combine(day, END_OF_DAY) for day in last_days]
    if when.count:
        ends += [wall_time(at, repeat.zone) for at in list(islice(repeat.upcoming(now), when.count))[-1:]]
    return min(ends, default=None)
