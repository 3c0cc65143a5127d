import json
import time as host
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from core.schedule.timing import (
    Amended,
    Cron,
    Daily,
    Gap,
    Interval,
    Joined,
    Monthly,
    MonthlyByWeekday,
    Once,
    Repeat,
    Several,
    Weekly,
    clock_time,
    dump,
    load,
    moment_text,
)

BERLIN, NEW_YORK, TOKYO = map(ZoneInfo, ("Europe/Berlin", "America/New_York", "Asia/Tokyo"))
WEEKDAYS = Weekly((0, 1, 2, 3, 4))


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def repeat(days, *times, first="2026-01-01", zone=NEW_YORK, **more):
    return Repeat(days, tuple(map(time.fromisoformat, times or ["09:00"])), date.fromisoformat(first), zone, **more)


def firings(schedule, after, count):
    return [f"{at:%Y-%m-%d %H:%M}" for at in islice(schedule.upcoming(utc(after)), count)]


def days(schedule, after, count):
    return [firing[:10] for firing in firings(schedule, after, count)]


@pytest.mark.parametrize("schedule", [repeat(WEEKDAYS, zone=BERLIN), Cron("0 9 * * 1-5", BERLIN)])
def test_nine_oclock_stays_nine_across_both_clock_changes(schedule):
    assert schedule.after(utc("2026-10-23 07:00")) == utc("2026-10-26 08:00")
    assert schedule.after(utc("2027-03-26 08:00")) == utc("2027-03-29 07:00")


@pytest.mark.parametrize("schedule", [repeat(Daily(), "02:30"), Cron("30 2 * * *", NEW_YORK)])
def test_a_skipped_time_fires_once_as_the_gap_ends(schedule):
    assert firings(schedule, "2027-03-13 12:00", 2) == ["2027-03-14 07:00", "2027-03-15 06:30"]


@pytest.mark.parametrize("schedule", [repeat(Daily(), "01:30"), Cron("30 1 * * *", NEW_YORK)])
def test_a_repeated_time_fires_once_on_its_first_pass(schedule):
    assert firings(schedule, "2027-11-06 12:00", 2) == ["2027-11-07 05:30", "2027-11-08 06:30"]
    during_the_second_pass = utc("2027-11-07 06:10").astimezone(NEW_YORK)
    assert schedule.after(during_the_second_pass) == utc("2027-11-08 06:30")


def test_a_day_that_a_zone_skips_altogether_fires_once():
    samoa = repeat(Daily(), first="2011-01-01", zone=ZoneInfo("Pacific/Apia"))
    assert firings(samoa, "2011-12-29 00:00", 3) == ["2011-12-29 19:00", "2011-12-30 10:00", "2011-12-30 19:00"]


@pytest.mark.parametrize("host_zone", ["UTC", "Asia/Tokyo"])
@pytest.mark.skipif(not hasattr(host, "tzset"), reason="the host's zone can't be changed here")
def test_the_hosts_zone_plays_no_part(host_zone):
    schedule = repeat(Daily(), "08:30", zone=ZoneInfo("America/Los_Angeles"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", host_zone)
        host.tzset()
        following = load(dump(schedule)).after(utc("2027-01-12 08:00"))
    host.tzset()
    assert following == utc("2027-01-12 16:30")


def test_an_interval_keeps_its_grid_however_long_runs_take():
    began, quarter = utc("2027-03-14 00:00"), timedelta(minutes=15)
    schedule = Interval(quarter, began + quarter, NEW_YORK)
    runs, now = [], began
    while (due := schedule.after(now)) <= began + timedelta(hours=24):
        runs.append(due)
        run_by_hand = timedelta(minutes=5) if len(runs) == 48 else timedelta()
        now = due + timedelta(seconds=90) + run_by_hand
    assert runs == [began + quarter * step for step in range(1, 97)]


@pytest.mark.parametrize(
    ("pattern", "first", "expected"),
    [
        (Monthly((20,)), "2027-02-20", "2027-02-20 2027-03-20 2027-04-20"),
        (Monthly((31,)), "2027-01-31", "2027-01-31 2027-02-28 2027-03-31 2027-04-30 2027-05-31"),
        (Monthly((30, 31)), "2028-02-01", "2028-02-29 2028-03-30 2028-03-31"),
        (Monthly((15, -1)), "2027-02-01", "2027-02-15 2027-02-28 2027-03-15"),
        (Monthly((29,), every=12), "2028-02-29", "2028-02-29 2029-02-28"),
        (Monthly((1,), every=3), "2027-11-01", "2027-11-01 2028-02-01"),
        (MonthlyByWeekday((-1,), (4,)), "2027-01-01", "2027-01-29 2027-02-26 2027-03-26"),
        (MonthlyByWeekday((5,), (4,)), "2027-01-01", "2027-01-29 2027-04-30"),
        (MonthlyByWeekday((1,), (0, 1, 2, 3, 4)), "2027-04-02", "2027-05-03 2027-06-01"),
        (Weekly((0, 3), every=2), "2027-03-04", "2027-03-04 2027-03-15 2027-03-18"),
        (Daily(every=3), "2027-02-27", "2027-02-27 2027-03-02"),
    ],
)
def test_calendar_patterns(pattern, first, expected):
    assert days(repeat(pattern, first=first), "2026-01-01", len(expected.split())) == expected.split()


def test_a_series_begun_long_ago_keeps_its_phase():
    assert days(repeat(Weekly((0,), every=2), first="1900-01-01"), "2027-03-01", 1) == ["2027-03-08"]
    minutely = Interval(timedelta(minutes=1), utc("1900-01-01 00:00:30"), NEW_YORK)
    assert minutely.after(utc("2027-03-01 12:00")) == utc("2027-03-01 12:00:30")


def test_a_series_ends():
    last = datetime.combine(date(2027, 3, 2), time(9))
    assert days(repeat(Daily(), until=last), "2027-03-01", 9) == ["2027-03-01", "2027-03-02"]
    hourly = Interval(timedelta(hours=1), utc("2027-03-01 10:00"), NEW_YORK, until=utc("2027-03-01 11:00"))
    assert firings(hourly, "2027-03-01", 9) == ["2027-03-01 10:00", "2027-03-01 11:00"]
    assert Once(utc("2027-03-01"), NEW_YORK).after(utc("2027-03-01")) is None


def test_cron_counts_weekdays_from_sunday_and_takes_either_kind_of_day():
    assert days(Cron("0 9 * * 0", NEW_YORK), "2027-03-01", 1) == days(Cron("0 9 * * 7", NEW_YORK), "2027-03-01", 1)
    assert days(Cron("0 9 3 * 5", NEW_YORK), "2027-03-01", 2) == ["2027-03-03", "2027-03-05"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Cron("* * * * * *", NEW_YORK),
        lambda: Cron("0 0 30 2 *", NEW_YORK),
        lambda: Interval(timedelta(seconds=59), utc("2027-01-01"), NEW_YORK),
        lambda: Once(utc("2027-01-01").replace(tzinfo=None), NEW_YORK),
        lambda: Monthly((32,)),
        lambda: Weekly(()),
        lambda: Daily(every=0),
        lambda: Several((), NEW_YORK),
        lambda: load({"kind": "lunar", "zone": "UTC", "pinned": False}),
        lambda: load({}),
    ],
)
def test_impossible_schedules_are_refused(make):
    with pytest.raises(ValueError, match=r"\w"):
        make()


def test_moving_to_another_zone_keeps_the_wall_time():
    assert Once(utc("2027-03-01 14:00"), NEW_YORK).in_zone(TOKYO) == Once(utc("2027-03-01 00:00"), TOKYO)
    assert Several((utc("2027-03-01 14:00"),), NEW_YORK).in_zone(TOKYO).moments == (utc("2027-03-01 00:00"),)
    assert repeat(Daily()).in_zone(TOKYO) == repeat(Daily(), zone=TOKYO)
    assert Cron("0 9 * * *", NEW_YORK).in_zone(TOKYO).zone is TOKYO


def test_elapsed_time_and_named_zones_do_not_move():
    at = utc("2027-03-01 14:00")
    for schedule in (
        Once(at, BERLIN, pinned=True),
        Interval(timedelta(hours=1), at, BERLIN),
        repeat(Daily(), pinned=True),
    ):
        assert schedule.in_zone(TOKYO) is schedule


@pytest.mark.parametrize(
    ("schedule", "words"),
    [
        (Once(utc("2027-03-01"), NEW_YORK), ""),
        (repeat(WEEKDAYS), "every weekday at 09:00"),
        (repeat(Weekly((0, 1, 2, 3, 4, 5))), "every day except Sunday at 09:00"),
        (repeat(Weekly((3, 0), every=2), "20:00", "08:00"), "every 2 weeks on Monday and Thursday at 08:00 and 20:00"),
        (repeat(Monthly((31,))), "every month on the 31st (the last day in shorter months) at 09:00"),
        (repeat(Monthly((-1, 15))), "every month on the 15th and last day at 09:00"),
        (repeat(Monthly((1,), every=12)), "every year on the 1st of January at 09:00"),
        (repeat(MonthlyByWeekday((-1,), (4,))), "every month on the last Friday at 09:00"),
        (repeat(Daily(), "22:00", "23:00", "00:00", "01:00"), "every day, every hour from 22:00 to 01:00"),
        (repeat(Daily(), "00:00", "06:00", "12:00", "18:00"), "every day, every 6 hours from 00:00 to 18:00"),
        (repeat(Daily(), "08:00", "09:00", "12:00", "13:00"), "every day at 08:00, 09:00, 12:00 and 13:00"),
        (repeat(Daily(), zone=ZoneInfo("Etc/GMT-2"), pinned=True), "every day at 09:00 (UTC+2)"),
        (Interval(timedelta(minutes=90), utc("2027-03-01"), NEW_YORK), "every 90 minutes"),
    ],
)
def test_descriptions(schedule, words):
    assert schedule.describe() == words


@pytest.mark.parametrize(
    ("moment", "words"),
    [
        ("2026-12-31 14:00", "today, Thu 31 Dec at 15:00"),
        ("2026-12-31 23:00:05", "tomorrow, Fri 1 Jan 2027 at 00:00:05"),
        ("2027-03-03 08:00", "Wed 3 Mar 2027 at 09:00"),
        ("2026-12-30 08:00", "yesterday, Wed 30 Dec at 09:00"),
    ],
)
def test_moments_in_words(moment, words):
    assert moment_text(utc(moment), BERLIN, utc("2026-12-31 10:00")) == words
    assert words.endswith(f" {clock_time(utc(moment), BERLIN)}")


# These are rows in people's databases: add to them, but never change one.
@pytest.mark.parametrize(
    ("schedule", "stored"),
    [
        (Once(utc("2027-03-01 14:00"), TOKYO), '{"kind": "once", "at": "2027-03-01T14:00:00+00:00"'),
        (Several((utc("2027-03-01"),), TOKYO), '{"kind": "several", "at": ["2027-03-01T00:00:00+00:00"]'),
        (Cron("0 9 * * 1", TOKYO), '{"kind": "cron", "expression": "0 9 * * 1"'),
        (
            Interval(timedelta(minutes=15), utc("2027-03-01"), TOKYO),
            '{"kind": "interval", "seconds": 900, "start": "2027-03-01T00:00:00+00:00", "until": null',
        ),
        (
            Amended(
                Joined((repeat(Daily(), zone=TOKYO),)), (Gap(utc("2027-03-01"), utc("2027-03-02"), utc("2027-03-03")),)
            ),
            '{"kind": "amended", "series": {"kind": "joined", "zone": "Asia/Tokyo", "pinned": false, "parts": [{'
            '"kind": "repeat", "days": {"kind": "daily", "every": 1}, "times": ["09:00:00"], "first": "2026-01-01", '
            '"until": null, "zone": "Asia/Tokyo", "pinned": false}]}, "gaps": [{"first": "2027-03-01T00:00:00+00:00", '
            '"last": "2027-03-02T00:00:00+00:00", "instead": "2027-03-03T00:00:00+00:00"}]',
        ),
        *(
            (
                repeat(pattern, zone=TOKYO, until=datetime.combine(date(2028, 1, 1), time(9))),
                f'{{"kind": "repeat", "days": {days}, "times": ["09:00:00"], "first": "2026-01-01", '
                '"until": "2028-01-01T09:00:00"',
            )
            for pattern, days in [
                (Daily(every=2), '{"kind": "daily", "every": 2}'),
                (Weekly((0, 6)), '{"kind": "weekly", "weekdays": ["mon", "sun"], "every": 1}'),
                (Monthly((1, -1)), '{"kind": "monthly", "days": [1, -1], "every": 1}'),
                (
                    MonthlyByWeekday((-1,), (4,)),
                    '{"kind": "monthly_by_weekday", "places": [-1], "weekdays": ["fri"], "every": 1}',
                ),
            ]
        ),
    ],
)
def test_the_stored_form(schedule, stored):
    data = json.loads(stored + "}") | {"zone": "Asia/Tokyo", "pinned": isinstance(schedule, Interval)}
    assert load(data) == schedule
    assert dump(schedule) == data
