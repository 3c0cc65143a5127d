"""Recurrence never repeats or skips an occurrence when the clocks change.

The oracle shares no arithmetic with the schedules. It watches a wall clock minute by minute, as a person
would, and takes its days from dateutil's rrule.
"""

import random
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo

import pytest
from dateutil import rrule

from core.schedule.timing import Cron, Daily, Interval, Monthly, MonthlyByWeekday, Repeat, Weekly

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
ZONES = [
    "America/New_York",
    "Europe/London",
    "Europe/Dublin",  # whose summer time is its standard time
    "Australia/Sydney",
    "Australia/Lord_Howe",  # by half an hour
    "Antarctica/Troll",  # by two hours
    "America/Havana",  # at midnight, like the next three
    "America/Santiago",
    "Africa/Cairo",
    "Asia/Beirut",
    "America/Nuuk",  # late in the evening
    "America/St_Johns",
    "Pacific/Chatham",  # at a quarter to the hour
    "Africa/Casablanca",  # around Ramadan
]


@cache
def watched(key):
    """For each change of a year, every minute of the days around it, with what the wall clock showed."""
    zone, noons = ZoneInfo(key), [datetime(2025, 1, 1, 12, tzinfo=UTC) + DAY * day for day in range(365)]
    changes = [a for a, b in pairwise(noons) if a.astimezone(zone).utcoffset() != b.astimezone(zone).utcoffset()]
    assert len(changes) == 2
    minutes = ([change - DAY + MINUTE * step for step in range(3 * 24 * 60)] for change in changes)
    return [[(at, at.astimezone(zone).replace(tzinfo=None)) for at in each] for each in minutes]


def first_reached(watch, walls):
    """The instants at which the clock first reaches or passes each wall time."""
    waiting, fired = sorted(wall for wall in walls if wall > watch[0][1]), []
    for at, shown in watch:
        if waiting and waiting[0] <= shown:
            fired.append(at)
            waiting = [wall for wall in waiting if wall > shown]
    return fired


def assert_fires_at(schedule, watch, expected, rng):
    assert list(takewhile(lambda at: at <= watch[-1][0], schedule.upcoming(watch[0][0]))) == expected
    # A restart can ask from any moment, in any zone, and most tellingly from within the change.
    change = next(index for index, (a, b) in enumerate(pairwise(watch)) if b[1] - a[1] != MINUTE)
    for at, _ in rng.sample(watch[change - 130 : change + 130], 8):
        moment = at + timedelta(seconds=rng.choice([0, 1, 59]))
        if following := next((due for due in expected if due > moment), None):
            assert schedule.after(moment.astimezone(schedule.zone)) == following


def some_days(rng, near):
    """A pattern that is likely to fall near a date, and the same as arguments for rrule."""
    every, weekdays = rng.choice([1, 1, 2, 3]), tuple(rng.sample(range(7), rng.randint(3, 7)))
    monthdays = tuple({min(28, (near + DAY * step).day) for step in range(3)} | {-1})
    return rng.choice(
        [
            (Daily(every=every), {"freq": rrule.DAILY}),
            (Weekly(weekdays, every=every), {"freq": rrule.WEEKLY, "byweekday": weekdays, "wkst": rrule.MO}),
            (Monthly(monthdays, every=every), {"freq": rrule.MONTHLY, "bymonthday": monthdays}),
            (
                MonthlyByWeekday((1, 2, -1), (6,), every=every),
                {"freq": rrule.MONTHLY, "byweekday": 6, "bysetpos": (1, 2, -1)},
            ),
        ]
    )


def night_times(rng):
    return tuple({time(rng.choice([22, 23, 0, 1, 2, 3]), rng.choice([0, 15, 30, 45, 59])) for _ in range(5)})


@pytest.mark.parametrize("key", ZONES)
def test_each_wall_time_fires_exactly_once(key):
    rng = random.Random(key)
    for watch in watched(key) * 12:
        pattern, rule = some_days(rng, watch[0][1].date())
        first, times = date(2024, 1, 1) + DAY * rng.randrange(360), night_times(rng)
        days = rrule.rrule(dtstart=first, interval=pattern.every, until=watch[-1][1], **rule)
        expected = first_reached(watch, [datetime.combine(day, clock) for day in days for clock in times])
        assert_fires_at(Repeat(pattern, times, first, ZoneInfo(key)), watch, expected, rng)


@pytest.mark.parametrize("key", ZONES)
def test_cron_at_set_hours_fires_exactly_once(key):
    rng = random.Random(key)
    for watch in watched(key) * 4:
        hours, minutes = rng.sample([22, 23, 0, 1, 2, 3], 3), rng.sample([0, 15, 30, 45], 2)
        days = [watch[0][1].date() + DAY * step for step in range(4)]
        walls = [datetime.combine(day, time(hour, minute)) for day in days for hour in hours for minute in minutes]
        schedule = Cron(f"{','.join(map(str, minutes))} {','.join(map(str, hours))} * * *", ZoneInfo(key))
        assert_fires_at(schedule, watch, first_reached(watch, walls), rng)


@pytest.mark.parametrize("key", ZONES)
def test_hourly_cron_and_intervals_run_straight_through(key):
    rng, zone = random.Random(key), ZoneInfo(key)
    for watch in watched(key):
        quarters = [at for at, shown in watch[1:] if shown.minute % 15 == 0]
        assert {b - a for a, b in pairwise(quarters)} == {15 * MINUTE}
        assert_fires_at(Cron("*/15 * * * *", zone), watch, quarters, rng)
        step = rng.choice([15, 90, 120])
        interval = Interval(step * MINUTE, watch[0][0].astimezone(zone), zone)
        assert_fires_at(interval, watch, [at for at, _ in watch[step::step]], rng)
