"""Reads a change to something that is already set: "3pm", "Monday", "daily", "an hour later"."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from core.schedule.grammar.engine import Parser
from core.schedule.grammar.parts import DAY_FIELDS, TOO_FAR, Clock, Day, Span, Unit, When
from core.schedule.grammar.readings import Plan, Question
from core.schedule.grammar.replies import Reply, decided, only_a_time, read_time
from core.schedule.grammar.requests import PAUSES
from core.schedule.grammar.resolve import Lean
from core.schedule.grammar.resolve.hours import HOUR
from core.schedule.grammar.resolve.one_off import zone_of
from core.schedule.grammar.rules import CHANGE
from core.schedule.grammar.tokens import readable, tokenize
from core.schedule.grammar.verdicts import verdict
from core.schedule.timing import Days, Interval, Monthly, MonthlyByWeekday, Once, Repeat, Schedule, Several, Weekly
from core.schedule.timing.wall import utc, wall_time


def read_change(text: str, now: datetime, current: Schedule) -> Reply:
    """What is not said is kept from `current`. None if the text is not just a time."""
    following = current.after(now)
    if following is None:
        return read_time(text, now)
    old = _as_said(current, wall_time(following, current.zone), now)
    if shift := _shift(text, now):
        return _shifted(current, old, shift, now)
    whens = only_a_time(text, now)
    if not whens:
        return None
    if old is None or len(whens) > 1:
        return (
            read_time(text, now) if whens[0].timed and (whens[0].repeats or whens[0].days or whens[0].delay) else None
        )
    return changed(current, whens[0], now)


def changed(current: Schedule, new: When, now: datetime) -> Reply:
    """None for a schedule that is over, or that no phrase can say."""
    wall = (following := current.after(now)) and wall_time(following, current.zone)
    if wall is None or (old := _as_said(current, wall, now)) is None:
        return None
    lean = Lean(max(timedelta(), wall.hour * HOUR - 5 * HOUR), firm=True)
    return decided(verdict([[when] for when in _readings(old, new, wall.date(), now)], now, lean))


def _readings(old: When, new: When, next_day: date, now: datetime) -> list[When]:
    """The likely readings of `new` in place of some of `old`."""
    if new.delay and old.repeats and not new.repeats and not new.delay.too_long:
        return [new, _repeating_after(old, new.delay, now)]
    if new.said & {"delay", "stamp", "cron"} or new.said == {"vague"}:
        return [new]
    if new.is_interval:
        return [new.over(old.only({"end", "end_clock"} if old.is_interval else ()))]
    kept = set(old.said - {"clocks"} if new.timed else old.said)
    if new.repeats:
        return [_repeating(old, new, kept, next_day)]
    if new.said & DAY_FIELDS:
        return _on_other_days(old, new, kept, next_day)
    return [new.over(old.only(kept - {"start"} if old.is_interval and new.timed else kept))]


def _repeating_after(old: When, delay: Span, now: datetime) -> When:
    """For a repeat, "in 20 minutes" may mean this once, or at that time from now on."""
    if old.is_interval:
        return replace(old, delay=delay, clocks=(), start=None)
    due = wall_time(utc(now) + timedelta(seconds=delay.seconds), zone_of(old, now))
    return replace(old, clocks=(Clock(due.hour, due.minute, sure=True),))


def _on_other_days(old: When, new: When, kept: set[str], next_day: date) -> list[When]:
    if not old.repeats:
        if not new.days:  # "next week" keeps the weekday, and "next month" the day of the month
            is_week = new.within is not None and new.within.last - new.within.first < timedelta(weeks=1)
            new = replace(new, days=(Day(weekday=next_day.weekday()) if is_week else Day(monthday=next_day.day),))
        return [new.over(old.only(kept))]
    if _names_days_alike(old, new):
        return [new.over(old.only(kept - {"start"}))]
    # One date for a repeat: only then, or from then on?
    once = new.over(old.only(kept & {"clocks", "zone"}))
    if len(new.days) != 1:
        return [once]
    kept -= {"days"} if len(old.days) == 1 else set()
    return [once, replace(new, days=(), start=new.days[0]).over(old.only(kept))]


def _repeating(old: When, new: When, kept: set[str], next_day: date) -> When:
    kept &= {"clocks", "zone", "end"}
    if new.period and not new.days and not new.start:
        if old.repeats and old.period and old.period.unit is new.period.unit and old.days:
            kept |= {"days"}
        elif not old.repeats:
            new = replace(new, start=Day((next_day,)))
    return new.over(old.only(kept))


def _names_days_alike(old: When, new: When) -> bool:
    """Whether the new days can take the place of the old: a weekday in a weekly repeat, a date in a yearly one."""
    unit = old.period.unit if old.period else None
    return bool(new.days) and all(
        (unit is Unit.WEEK and day.weekday is not None)
        or (unit is Unit.MONTH and day.weekday is None and not day.dated)
        or (unit is Unit.YEAR and day.month is not None)
        for day in new.days
    )


def _as_said(schedule: Schedule, wall: datetime, now: datetime) -> When | None:
    """A schedule in the terms of a phrase, given its next wall time, if a phrase can say it."""
    named_zone = schedule.zone if schedule.pinned and schedule.zone.key != str(now.tzinfo) else None
    said = When(clocks=(_clock(wall.time()),), zone=named_zone)
    day = Day((wall.date(),))
    match schedule:
        case Once():
            return replace(said, days=(day,))
        case Several(moments, zone):
            walls = [wall_time(at, zone) for at in moments if at > utc(now)]
            dates, times = sorted({at.date() for at in walls}), sorted({at.time() for at in walls})
            if len(dates) * len(times) == len(walls):
                return replace(said, days=tuple(Day((each,)) for each in dates), clocks=tuple(map(_clock, times)))
        case Interval(every, _, zone, until):
            said = replace(said, period=Span(int(every.total_seconds()), Unit.SECOND), start=day)
            last = until and wall_time(until, zone)
            return replace(said, end=Day((last.date(),)), end_clock=_clock(last.time())) if last else said
        case Repeat(days, times, first, _, until):
            end = Day((until.date(),)) if until else None
            # The first day matters only while it is to come, or when it sets which weeks are the off ones.
            start = day if days.every > 1 or first > now.date() else None
            said = replace(said, clocks=tuple(map(_clock, times)), start=start, end=end)
            return said.over(_days_as_said(days, first))
    return None


def _days_as_said(days: Days, first: date) -> When:
    if isinstance(days, Weekly):
        return When(period=Span(days.every, Unit.WEEK), days=tuple(Day(weekday=day) for day in days.weekdays))
    if not isinstance(days, Monthly | MonthlyByWeekday):
        return When(period=Span(days.every, Unit.DAY))
    years, months = divmod(days.every, 12)
    period, month = (Span(days.every, Unit.MONTH), None) if months else (Span(years, Unit.YEAR), first.month)
    if isinstance(days, Monthly):
        return When(period=period, days=tuple(Day(monthday=day, month=month) for day in days.days))
    return When(period=period, days=(Day(places=days.places, among=days.weekdays, month=month),))


def _clock(clock: time) -> Clock:
    return Clock(clock.hour, clock.minute, clock.second, sure=True)


def _shift(text: str, now: datetime) -> Span | None:
    parser = Parser(tokenize(readable(text)), now)
    found = parser.longest(CHANGE, 0)
    is_all = found and all(token.word in PAUSES | {"please"} for token in parser.tokens[found[0] :])
    return found[1] if found and is_all else None


def _shifted(current: Schedule, old: When | None, shift: Span, now: datetime) -> Reply:
    if shift.too_long:
        return Question("", f"{TOO_FAR} When should it be?")
    by = timedelta(seconds=shift.seconds)
    if shift.elapsed and isinstance(current, Once) and current.at + by > utc(now):
        return Plan("", replace(current, at=current.at + by))
    if shift.elapsed and isinstance(current, Interval):
        start = (current.after(now) or current.start) + by
        return Plan("", replace(current, start=start, until=current.until and current.until + by))
    return decided(verdict([[replace(old, offset=shift)]], now, Lean())) if old else None
