"""Puts new time words in place of some of a schedule's own: "3pm", "Monday", "daily", "an hour later"."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from core.schedule.grammar.engine import Parser
from core.schedule.grammar.parts import DAILY, DAY_FIELDS, TOO_FAR, Clock, Day, Span, Unit, When
from core.schedule.grammar.readings import Plan, Question
from core.schedule.grammar.replies import Reply, corrected, decided, only_a_time, options_in, read_time, reply_of
from core.schedule.grammar.requests import PAUSES
from core.schedule.grammar.resolve import Lean
from core.schedule.grammar.resolve.hours import HOUR
from core.schedule.grammar.resolve.one_off import zone_of
from core.schedule.grammar.rules import CHANGE
from core.schedule.grammar.tokens import readable, tokenize
from core.schedule.grammar.verdicts import verdict
from core.schedule.timing import Days, Interval, Monthly, MonthlyByWeekday, Once, Repeat, Schedule, Several, Weekly
from core.schedule.timing.schedules import even_run
from core.schedule.timing.wall import utc, wall_time

_WEEKLY = Span(1, Unit.WEEK)
_LONG_AGO = timedelta(days=366)
_ENDS = {"end", "end_clock", "lasting", "count"}


def rewritten(text: str, now: datetime, current: Schedule, known: str = "") -> Reply:
    """What is not said is kept from `current`. None if the text is not just a time."""
    following = current.after(now)
    if following is None:
        return read_time(text, now)
    old = _as_said(current, wall_time(following, current.zone), now)
    if shift := _shift(text, now):
        return _shifted(current, old, shift, now)
    whens = only_a_time(text, now, limits=current.repeats)
    if not whens:
        return None
    if old is None or len(whens) > 1:
        return (
            read_time(text, now) if whens[0].timed and (whens[0].repeats or whens[0].days or whens[0].delay) else None
        )
    [earlier, *_] = only_a_time(known, now, limits=True) or [When()]
    new = corrected(earlier, whens[0])
    reply = changed(current, new, now)
    if isinstance(reply, Question):  # "make it monthly" is not over until the day is given
        return replace(reply, known=f"{known} {text}".strip() if new.repeats else "")
    return reply


def changed(current: Schedule, new: When, now: datetime) -> Reply:
    """None for a schedule that is over, or that no phrase can say."""
    wall = (following := current.after(now)) and wall_time(following, current.zone)
    if wall is None or (old := _as_said(current, wall, now)) is None:
        return None
    if new.said == {"count"} and (current.after(utc(now) - _LONG_AGO) or now) < now:
        return Question("", "That may count those that have come already. Until which day should it go on?")
    lean = Lean(max(timedelta(), wall.hour * HOUR - 5 * HOUR), firm=True)
    readings = _readings(old.only(old.said - _ENDS) if new.said & _ENDS else old, new, wall.date(), now)
    reply = decided(verdict([[when] for when in readings], now, lean))
    if isinstance(current, Interval) and not new.said & _ENDS:  # words hold only the day of its end
        kept = (replace(one, until=current.until) if isinstance(one, Interval) else one for one in options_in(reply))
        return reply_of(one for one in kept if one.after(now)) or reply
    return reply


def _readings(old: When, new: When, next_day: date, now: datetime) -> list[When]:
    """The likely readings of `new` in place of some of `old`."""
    if new.delay and old.repeats and not new.repeats and not new.delay.too_long:
        return [new, _repeating_after(old, new.delay, now)]
    if new.said & {"delay", "stamp", "cron"} or new.said == {"vague"}:
        return [new]
    if new.is_interval:
        return [new.over(_hours_kept(old, new))]
    if old.is_interval and not (new.timed or new.period) and (new.habitual or new.skipped or new.window):
        return [new.over(old.only({"period", "end", "zone"}))]
    if new.window and (run := _run_in(old)):
        return [new.over(run)]
    kept = set(old.said - {"clocks"} if new.timed else old.said)
    if new.repeats:
        is_sparse = old.period and old.period.amount > 1 and not new.period and _names_days_alike(old, new)
        as_seldom = [new.over(old.only(kept - {"start"}))] if is_sparse else []  # "Tuesdays", for every other Monday
        return [*as_seldom, _repeating(old, new, kept, next_day)]
    if new.said & DAY_FIELDS:
        return _on_other_days(old, new, kept, next_day)
    return [new.over(old.only(kept - {"start"} if old.is_interval and new.timed else kept))]


def _hours_kept(old: When, new: When) -> When:
    """A new interval keeps to the hours and days of the old one."""
    run = None if new.clocks else _run_in(old)
    return run.only(run.said - {"period"}) if run else old.only({"end"} if old.is_interval else ())


def _run_in(old: When) -> When | None:
    """Evenly spaced times of day, as "every hour from 9 to 5" says them."""
    run = even_run(tuple(time(*clock[:3]) for clock in old.clocks)) if old.period in (DAILY, _WEEKLY) else None
    if run is None:
        return None
    step, *ends = run
    said = When(period=Span(int(step.total_seconds()), Unit.SECOND), window=(clock_of(ends[0]), clock_of(ends[1])))
    return replace(said, habitual=True).over(old.only({"days", "end", "zone"}))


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
        return [replace(new, days=days).over(old.only(kept)) for days in _near(next_day, new)]
    if _names_days_alike(old, new) and not new.within:
        return [new.over(old.only(kept - {"start"}))]
    # One date for a repeat: only then, or from then on?
    once = new.over(old.only(kept & {"clocks", "zone"}))
    if len(new.days) != 1 or new.within:
        return [once]
    kept -= {"days"} if len(old.days) == 1 else set()
    return [once, replace(new, days=(), start=new.days[0]).over(old.only(kept))]


def _near(old: date, new: When) -> list[tuple[Day, ...]]:
    """For what is set on 20 March, "the 21st" is in March. Where the next 21st is as likely, both are given."""
    if new.within or len(new.days) != 1 or not (day := new.days[0]).dates:
        return [new.days]
    soonest = day.dates[-1]
    try:
        if day.weekday is not None:
            beside = old + timedelta(days=day.weekday - old.weekday())
        elif day.monthday and day.year is None:
            beside = old.replace(month=day.month or old.month, day=day.monthday)
        else:
            return [new.days]
    except ValueError:  # that month has no such day
        return [new.days]
    if beside <= soonest or (day.weekday is not None and old - soonest < timedelta(weeks=1)):
        return [new.days]
    is_plain = day.weekday is None and abs(beside - old) < abs(soonest - old)
    return [(Day((beside,)),), *[new.days] * (not is_plain)]


def _repeating(old: When, new: When, kept: set[str], next_day: date) -> When:
    kept &= {"clocks", "zone", "end"}
    if new.period and not new.days and not new.start:
        is_fewer = new.period == old.period and len(old.days) > 1  # "weekly", of what comes on every weekday
        if old.period and old.period.unit is new.period.unit and old.days and not is_fewer:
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
    said = When(clocks=(clock_of(wall.time()),), zone=named_zone)
    day = Day((wall.date(),))
    match schedule:
        case Once():
            return replace(said, days=(day,))
        case Several(moments, zone):
            walls = [wall_time(at, zone) for at in moments if at > utc(now)]
            dates, times = sorted({at.date() for at in walls}), sorted({at.time() for at in walls})
            if len(dates) * len(times) == len(walls):
                return replace(said, days=tuple(Day((each,)) for each in dates), clocks=tuple(map(clock_of, times)))
        case Interval(every, _, zone, until):
            said = replace(said, period=Span(int(every.total_seconds()), Unit.SECOND), start=day)
            return replace(said, end=Day((wall_time(until, zone).date(),))) if until else said
        case Repeat(days, times, first, _, until):
            end = Day((until.date(),)) if until else None
            # The first day matters only while it is to come, or when it sets which weeks are the off ones.
            start = day if days.every > 1 or first > now.date() else None
            said = replace(said, clocks=tuple(map(clock_of, times)), start=start, end=end)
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


def clock_of(clock: time) -> Clock:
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
