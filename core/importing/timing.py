"""A job's schedule, reckoned anew. The next run that the other assistant stored is only ever a clue."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from cronsim import CronSim

from core.errors import Refusal
from core.importing.found import Job
from core.schedule.timing import Cron, Daily, Interval, Once, Repeat, Schedule, Several, Weekly, moment_text, zone_text
from core.schedule.timing.wall import instant, wall_time

_MOST_TIMES = 6  # in a day, for a cron to read better as plain words
_MOST_LISTED = 60
_MOST_COUNTED = 10_000
_STAGGER = timedelta(minutes=14)  # OpenClaw may start late on purpose; no two zones are this close


def zone_of(job: Job, answer: ZoneInfo | None, shown_in: ZoneInfo) -> ZoneInfo | None:
    """None if that has to be asked. `shown_in` will do for a job that no wall clock bears on."""
    if not (job.cron or (job.at and datetime.fromisoformat(job.at).tzinfo is None)):
        return shown_in
    if job.zone:
        if (own := _named(job.zone)) is None:
            raise Refusal(f"its time zone, “{job.zone[:40]}”, is not one that Troth knows")
        return own
    likely = _named(job.likely_zone)
    return likely if likely and _fits(job, likely) else answer


def schedule_of(job: Job, zone: ZoneInfo, now: datetime) -> Schedule:
    if job.at:
        at = _instant(job.at, zone)
        if at <= now:
            when = f"{moment_text(at, zone, now)} ({zone_text(zone)})"
            raise Refusal(f"it is overdue, and won't be sent. It was for {when}: “{' '.join(job.words.split())[:200]}”")
        return Once(at, zone)
    schedule: Schedule
    if job.cron:
        schedule = _in_plain_words(Cron(job.cron, zone, pinned=bool(job.zone)), now)
    else:
        schedule = Interval(timedelta(seconds=job.seconds), _instant(job.anchor, zone) if job.anchor else now, zone)
    if schedule.after(now) is None:
        raise Refusal("its schedule never falls due")
    return schedule if job.times_left is None else _limited(schedule, job.times_left, now)


def _named(name: str) -> ZoneInfo | None:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    return None


def _fits(job: Job, zone: ZoneInfo) -> bool:
    """A job without a zone ran on its host's clock, and a server's is often not its user's."""
    if not job.expected_at:
        return True
    expected = _instant(job.expected_at, zone)
    due = (Cron(job.cron, zone) if job.cron else Once(_instant(job.at, zone), zone)).after(expected - _STAGGER)
    return due is not None and due <= expected


def _instant(text: str, zone: ZoneInfo) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else instant(moment, zone)


def _in_plain_words(cron: Cron, now: datetime) -> Schedule:
    fields = CronSim(cron.expression, now)
    weekdays = {(day - 1) % 7 for day in fields.weekdays if isinstance(day, int)}
    is_weekly = cron.expression.split()[2:4] == ["*", "*"] and all(isinstance(day, int) for day in fields.weekdays)
    if not is_weekly or len(fields.hours) * len(fields.minutes) > _MOST_TIMES:
        return cron
    times = tuple(time(hour, minute) for hour in fields.hours for minute in fields.minutes)
    days = Daily() if len(weekdays) == 7 else Weekly(tuple(weekdays))
    return Repeat(days, times, wall_time(now, cron.zone).date(), cron.zone, pinned=cron.pinned)


def _limited(schedule: Schedule, left: int, now: datetime) -> Schedule:
    most = _MOST_LISTED if isinstance(schedule, Cron) else _MOST_COUNTED
    if left > most:
        raise Refusal(f"it has {left:,} runs left, and Troth can count down from {most:,} on such a schedule")
    try:
        moments = tuple(islice(schedule.upcoming(now), left))
    except OverflowError:
        return schedule  # its end is thousands of years off
    if isinstance(schedule, Interval):
        return replace(schedule, until=moments[-1])
    if isinstance(schedule, Repeat):
        return replace(schedule, until=wall_time(moments[-1], schedule.zone))
    return Several(moments, schedule.zone)
