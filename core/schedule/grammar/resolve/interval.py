"""Resolves a repeat in elapsed time, such as "every 20 minutes until 5"."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.schedule.grammar.parts import When
from core.schedule.grammar.resolve.hours import DAY, Lean
from core.schedule.grammar.resolve.one_off import one_off, zone_of
from core.schedule.grammar.resolve.outcomes import BOUNDS, AskError, Options, UnclearError, allow_only, the_date
from core.schedule.timing import Interval, Once
from core.schedule.timing.schedules import END_OF_DAY
from core.schedule.timing.wall import instant, utc, wall_time

_WHICH_HOURS = "Between which times of day?"


def interval(when: When, step: timedelta, now: datetime, lean: Lean) -> Options:
    zone = zone_of(when, now)
    if when.habitual or when.skipped or when.within or (when.dayparts and not when.clocks):
        raise AskError(question=_WHICH_HOURS)
    allow_only(when, *BOUNDS, "clocks", "dayparts", "delay", "past_hour", "end_clock")
    days = (when.start,) if when.start else when.days
    last = when.end or (when.days[0] if when.days and not when.clocks else None)
    if when.clocks or when.delay:
        beginning = replace(when.only({"clocks", "dayparts", "delay", "zone"}), days=days)
        starts = _starts(beginning, step, now, lean)
    elif any(day.dates != (now.date(),) for day in days):
        raise AskError(question="From what time?" if when.start else _WHICH_HOURS)
    elif when.past_hour is not None:
        wall = wall_time(now, zone)
        this_hour = wall.replace(minute=when.past_hour, second=0, microsecond=0)
        starts = [utc(now) + ((this_hour - wall) % timedelta(hours=1) or timedelta(hours=1))]
    else:
        starts = [utc(now).replace(microsecond=0) + step]

    options: Options = []
    for start in starts:
        ends = []
        if last and not when.end_clock:
            ends.append(instant(datetime.combine(the_date(last), END_OF_DAY), zone))
        if when.end_clock:
            ending = When(clocks=(when.end_clock,), days=(last,) if last else (), zone=when.zone)
            ends.append(_starts(ending, None, now, Lean())[0])
        if when.lasting:
            began = start if when.clocks or when.delay else utc(now)
            ends.append(began + timedelta(seconds=when.lasting.seconds))
        if when.count:
            ends.append(start + step * (when.count - 1))
        options.append(Interval(step, start, zone, min(ends, default=None)))
    return options


def _starts(when: When, step: timedelta | None, now: datetime, lean: Lean) -> list[datetime]:
    """When a run of intervals may begin. "From 8am", said at noon, could be this morning's or tomorrow's."""
    options = one_off(when, now, lean)
    starts = [option.at for option in options if isinstance(option, Once)]
    if len(starts) < len(options):
        raise UnclearError
    if step and when.clocks and not when.days and wall_time(starts[0], options[0].zone).date() > now.date():
        earlier_today = starts[0] - DAY
        if earlier_today + ((utc(now) - earlier_today) // step + 1) * step < starts[0]:
            starts.insert(0, earlier_today)
    return starts
