"""Seeded checks of what must hold for any input."""

import json
import random
from datetime import UTC, datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest

from core.schedule.grammar import (
    Choice,
    Plan,
    Question,
    read,
    read_answer,
    read_change,
    read_removal,
    read_time,
    title_of,
)
from core.schedule.grammar.replies import options_in
from core.schedule.timing import Daily, Interval, Monthly, MonthlyByWeekday, Once, Repeat, Weekly, dump, load
from core.schedule.timing.wall import instant
from tests.core.schedule.grammar.reading import NOW, only

ZONES = [ZoneInfo(key) for key in ("America/Santiago", "Europe/Berlin", "Asia/Kolkata", "Pacific/Chatham", "UTC")]
MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
SUBJECTS = ["call Zoë", "take 2 pills", "buy 12 eggs & a 5kg bag of rice", "send the weekly report"]


def some_now(rng):
    return (datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=rng.randrange(600_000))).astimezone(rng.choice(ZONES))


def some_clock(rng):
    return time(rng.randrange(24), rng.choice([0, 5, 30, 59]))


def worded(rng, day, clock):
    month, half, hour = MONTHS[day.month - 1], "pm" if clock.hour > 11 else "am", clock.hour % 12 or 12
    date = rng.choice([f"{day}", f"{day.day} {month} {day.year}", f"{month[:3]} {day.day}, {day.year}"])
    hours = rng.choice([f"{hour}:{clock:%M}{half}", f"{hour}.{clock:%M} {half.upper()}", f"{clock:%H}h{clock:%M}"])
    return rng.choice([f"on {date} at {hours}", f"at {hours} on {date}", f"{date}, at {hours}"])


def in_a_sentence(rng, phrase, subject):
    return rng.choice(["remind me {0} to {1}", "Remind me to {1} {0}.", "{0} remind me to {1}"]).format(phrase, subject)


@pytest.mark.parametrize("seed", range(5))
def test_a_moment_put_into_words_is_read_back(seed):
    rng = random.Random(seed)
    for _ in range(40):
        now, clock, subject = some_now(rng), some_clock(rng), rng.choice(SUBJECTS)
        day = now.date() + timedelta(days=rng.randint(1, 900))
        text = in_a_sentence(rng, worded(rng, day, clock), subject)
        assert only(text, now) == Plan(subject, Once(instant(datetime.combine(day, clock), now.tzinfo), now.tzinfo)), (
            text
        )


def some_repeat(rng, now):
    every, weekdays = rng.choice([1, 1, 2, 3]), tuple(rng.sample(range(7), rng.randint(1, 6)))
    if rng.random() < 0.15:
        step = timedelta(minutes=rng.choice([1, 15, 90, 120, 480]))
        return Interval(step, now.astimezone(UTC) + step, now.tzinfo)
    days = rng.choice(
        [
            Daily(every=every),
            Weekly(weekdays, every=every),
            Monthly(tuple(rng.sample([1, 2, 11, 15, 23, 28, -1, -2], rng.randint(1, 2))), every=every),
            MonthlyByWeekday(tuple(rng.sample([1, 2, 3, 4, -1], rng.randint(1, 2))), weekdays[:1], every=every),
            MonthlyByWeekday((rng.choice([1, -1]),), (0, 1, 2, 3, 4)),
        ]
    )
    times = tuple(
        time(hour, rng.choice([0, 30])) for hour in rng.sample([*range(10), *range(13, 24)], rng.randint(1, 3))
    )
    until = rng.choice([None, datetime.combine(now.date() + timedelta(days=500), time(23, 59, 59))])
    return Repeat(days, times, now.date(), now.tzinfo, until)


@pytest.mark.parametrize("seed", range(5))
def test_a_repeats_own_description_is_read_back_and_stored(seed):
    rng = random.Random(seed)
    for _ in range(40):
        now, subject = some_now(rng), rng.choice(SUBJECTS)
        made = some_repeat(rng, now)
        text = in_a_sentence(rng, made.describe(), subject)
        plan = only(text, now)
        assert isinstance(plan, Plan), text
        assert (plan.title, plan.schedule.describe()) == (subject, made.describe())
        if isinstance(made, Interval) or made.days.every == 1:  # the words don't say which weeks are the off ones
            assert list(islice(plan.schedule.upcoming(now), 8)) == list(islice(made.upcoming(now), 8)), text
        assert load(json.loads(json.dumps(dump(plan.schedule)))) == plan.schedule


JUNK = [
    *[
        "at",
        "on",
        "in",
        "every",
        "other",
        "next",
        "last",
        "the",
        "of",
        "and",
        "to",
        "from",
        "until",
        "except",
        "between",
        "for",
        "before",
        "after",
        "starting",
        "times",
    ],
    *[
        "today",
        "tomorrow",
        "Friday",
        "Mondays",
        "weekday",
        "March",
        "month",
        "year",
        "week",
        "hours",
        "minutes",
        "night",
        "noon",
        "midnight",
        "half",
    ],
    *[
        "0",
        "1",
        "5",
        "12",
        "31",
        "60",
        "0th",
        "2nd",
        "31st",
        "5pm",
        "0am",
        "24:00",
        "9:99",
        "0230",
        "1.5",
        "0.0001",
        "0/0",
        "04/03",
        "31/31",
        "99999",
        "1/1/0000",
        "-5",
    ],
    *["9" * 5000, "9999-12-31T23:59-12:00", "0000-00-00T00:00", "* * * * *", "*/0 1 * * 9", "UTC+99", "Europe/.."],
    *["\x00", "\ud800", "\n", "²", "٣:٣٠", "1ſt", "İ", "½", "👩‍👩‍👧", '"', "'s", ",", "(", ")", "-", "and another for"],
]


@pytest.mark.parametrize("seed", range(5))
def test_nothing_raises_and_every_schedule_is_still_to_come(seed):
    rng = random.Random(seed)
    current, question = read_time("every other Friday", NOW).schedule, Question("x", "When?")
    for _ in range(150):
        now, junk = some_now(rng), rng.choice([" ", " ", " ", ""]).join(rng.choices(JUNK, k=rng.randint(1, 5)))
        text = rng.choice(["remind me {} to go", "remind me to go {}", "set an alarm {}", "{} check it"]).format(junk)
        assert title_of(text)
        replies = read_time(junk, now), read_answer(junk, now, question), read_change(junk, now, current)
        for reading in (*read(text, now), *read(junk, now, command=True), *replies):
            if isinstance(reading, Question):
                question = reading
            elif isinstance(reading, Plan | Choice):
                for current in reading.options if isinstance(reading, Choice) else [reading.schedule]:
                    assert current.after(now) > now, text


REPEATS = [
    *["daily at 2:30am", "daily at 8am and 8pm", "weekdays at 7pm", "every other Friday", "monthly on the 31st"],
    *["every 7 hours", "hourly from 9 to 5", "0 9,17 * * 1-5", "daily at 9am for 10 days", "Friday and Sunday at 5pm"],
]
NAMES = ["", "today's", "tomorrow's", "Friday's", "Friday", "8pm", "morning", "weekend", "tomorrow morning", "next"]
CHANGES = ["9pm", "an hour later", "Saturday", "tomorrow at 6am", "10am on Fridays", "skip Friday", "in 20 minutes"]


def coming(schedule, now, until):
    return set(takewhile(lambda at: at < until, schedule.upcoming(now)))


@pytest.mark.parametrize("seed", range(5))
def test_a_skip_takes_out_that_day_alone_after_any_run_of_changes(seed):
    rng = random.Random(seed)
    for _ in range(20):
        now = some_now(rng)
        first = read_time(rng.choice(REPEATS), now)
        current = first.schedule if isinstance(first, Plan) else first.options[0]
        for _ in range(3):
            changed = options_in(read_change(rng.choice(CHANGES), now, current, which=rng.choice(NAMES)))
            options = [*changed, *filter(None, read_removal(rng.choice(NAMES), now, current))]
            assert all(option.after(now) for option in options)
            current = rng.choice([option for option in options if option.repeats] or [current])
            assert load(json.loads(json.dumps(dump(current)))) == current
        until = now + timedelta(days=70)
        before = coming(current, now, until)
        day = rng.choice(sorted(before)).astimezone(current.zone).date()
        [left] = read_removal(day.isoformat(), now, current, skipping=True)
        expected = {at for at in before if at.astimezone(current.zone).date() != day}
        assert (coming(left, now, until) if left else set()) == expected
