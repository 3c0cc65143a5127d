"""Time phrases: a request, and then an answer or a change. A blank line parts them."""

import json
import zlib
from datetime import UTC, datetime
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

from core.recall import periods
from core.schedule import grammar
from core.schedule.grammar import Choice, Plan, Question
from core.schedule.timing import dump, load, moment_text
from tests.fuzz.inputs import as_text

LONGEST = grammar.MAX_LENGTH
SOURCE = ["core/schedule/grammar/**/*.py", "core/schedule/timing/*.py", "core/recall/periods.py"]
EXAMPLES = ["tests/core/schedule/grammar/*.py"]
STARTS = [
    "remind me Friday at 3pm to call the bank\n\nan hour later",
    "remind me every 2 weeks on Monday at 9 and 17:30 until 1 June to water the ferns\n\nThursday",
    "remind me on the last Friday of every month to pay rent\n\n8am Tokyo time",
    "every 90 minutes from 9 to 5 remind me to stretch, and keep reminding me until I tap Done\n\nin 20 minutes",
    "remind me to ring Ada\n\n2027-03-28T02:30",
    "remind me 0 9 * * 1-5 to stand up\n\n@daily",
    "what did I say since last summer, or a few weeks ago, about 3 March 2026?",
]
FOUND = ["sıx days ago", "LAST WİNTER"]
_MOMENTS = [
    datetime(2027, 1, 12, 10, tzinfo=ZoneInfo("UTC")),
    datetime(2027, 3, 28, 1, 59, 30, tzinfo=ZoneInfo("Europe/Berlin")),  # the clocks are about to go forward,
    datetime(2027, 11, 7, 1, 30, fold=1, tzinfo=ZoneInfo("America/New_York")),  # and have just gone back
    datetime(2027, 9, 4, 23, 45, tzinfo=ZoneInfo("America/Santiago")),  # tomorrow has no midnight
    datetime(2028, 2, 29, 23, 59, 59, tzinfo=ZoneInfo("Pacific/Chatham")),
    datetime(2027, 12, 31, 0, 0, tzinfo=ZoneInfo("Australia/Lord_Howe")),
]


def check(data):
    """The grammar refuses nothing, so nothing may be raised."""
    request, _, reply = as_text(data).partition("\n\n")
    now = _MOMENTS[zlib.crc32(data) % len(_MOMENTS)]
    assert grammar.title_of(request)
    grammar.clock_mentioned(request)
    if period := periods.find(request, now.date()):
        assert all(first < after_last for first, after_last in period.spans)
    request, _ = grammar.split_insistence(request)
    readings = grammar.read(request, now) or grammar.read(request, now, command=True)
    for reading in (*readings[:2], grammar.read_time(request, now)):
        for schedule in _checked(reading, now)[:1]:
            which, _, change = (reply or request).rpartition("\n")
            _checked(grammar.read_change(change, now, schedule, which=which), now)
            assert all(left is None or left.after(now) for left in grammar.read_removal(which or change, now, schedule))
        if isinstance(reading, Choice):
            _checked(grammar.read_pick(reply or request, now, reading.options), now)
        if isinstance(reading, Question):
            assert reading.text
            _checked(grammar.read_answer(reply or request, now, reading), now)


def check_schedule(schedule, now):
    firings = list(islice(schedule.upcoming(now), 4))
    assert firings, f"{schedule} never falls due"
    assert all(one < following for one, following in pairwise([now.astimezone(UTC), *firings]))
    assert load(json.loads(json.dumps(dump(schedule)))) == schedule
    assert bool(schedule.describe()) == schedule.repeats
    assert moment_text(firings[0], schedule.zone, now)
    schedule.in_zone(ZoneInfo("Pacific/Kiritimati")).after(now)


def _checked(reading, now):
    schedules = [reading.schedule] if isinstance(reading, Plan) else []
    if isinstance(reading, Choice):
        schedules = list(reading.options)
        assert 2 <= len(set(schedules)) == len(schedules) <= 3
    for schedule in schedules:
        check_schedule(schedule, now)
    return schedules
