"""Resolves a phrase that repeats."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.schedule.grammar.parts import When
from core.schedule.grammar.resolve.calendar_repeat import on_the_calendar
from core.schedule.grammar.resolve.hours import DAY, Lean, in_order, times_of
from core.schedule.grammar.resolve.interval import interval
from core.schedule.grammar.resolve.one_off import on, zone_of
from core.schedule.grammar.resolve.outcomes import BOUNDS, AskError, Options, UnclearError, allow_only, the_date
from core.schedule.timing import Cron, Interval
from core.schedule.timing.schedules import SHORTEST_INTERVAL
from core.schedule.timing.wall import instant

MOST_TIMES = 1000


def recurring(when: When, now: datetime, lean: Lean) -> Options:
    if when.count is not None and not 1 <= when.count <= MOST_TIMES:
        raise AskError(f"I can count from 1 to {MOST_TIMES:,} times.")
    if when.period and timedelta(seconds=when.period.seconds) < SHORTEST_INTERVAL:
        raise AskError("I can't repeat more often than once a minute.", "How often should it be?")
    if when.cron:
        options = _cron(when, when.cron, now)
    elif when.period and when.period.elapsed:
        options = _through_the_day(when, timedelta(seconds=when.period.seconds), now, lean)
    else:
        allow_only(when, *BOUNDS, "clocks", "dayparts", "skipped", "offset", "months")
        options = on_the_calendar(when, _times(when, lean), now)
    if not (options := [option for option in options if option.after(now)]):
        raise AskError("That has no time still to come.")
    return options


def _cron(when: When, expression: str, now: datetime) -> Options:
    allow_only(when, "cron")
    try:
        return [Cron(expression, zone_of(when, now), pinned=when.zone is not None)]
    except ValueError as error:
        raise AskError(f"I can't use that cron expression: {error}.") from None


def _times(when: When, lean: Lean) -> list[timedelta]:
    times = times_of(when, lean)
    if not when.offset:
        return times
    if not (when.offset.elapsed and when.clocks):
        raise UnclearError
    times = [at + timedelta(seconds=when.offset.seconds) for at in times]
    if not all(timedelta() <= at < DAY for at in times):
        raise UnclearError
    return times


def _through_the_day(when: When, step: timedelta, now: datetime, lean: Lean) -> Options:
    """Every so many minutes or hours: wall times if it keeps to certain hours, else elapsed time."""
    if len(when.clocks) == 1 and when.end_clock and not when.window:
        when = replace(when, window=(when.clocks[0], when.end_clock), clocks=(), end_clock=None)
    if not when.window:
        return interval(when, step, now, lean)
    allow_only(when, *BOUNDS, "window", "skipped", "past_hour", "dayparts")
    if when.dayparts:
        opens, closes = times_of(When(clocks=when.window, dayparts=when.dayparts), lean)
    else:
        opens, closes = in_order(when.window, lean)
    if closes <= opens:
        closes += DAY if when.window[1].sure else DAY / 2
    if opens >= DAY:
        opens, closes = opens - DAY, closes - DAY
    if when.past_hour is not None:
        opens += (timedelta(minutes=when.past_hour) - opens) % timedelta(hours=1)
    if closes < opens:
        raise UnclearError
    times = [opens + step * index for index in range((closes - opens) // step + 1)]
    if not when.habitual and len(when.days) == 1:
        day = the_date(when.days[0])
        allow_only(when, "window", "period", "days", "past_hour", "dayparts")
        zone = zone_of(when, now)
        return [Interval(step, instant(on(day, times[0]), zone), zone, instant(on(day, times[-1]), zone))]
    if when.days and not when.habitual:
        raise UnclearError
    return on_the_calendar(replace(when, period=None, per_period=None, habitual=True), times, now)
