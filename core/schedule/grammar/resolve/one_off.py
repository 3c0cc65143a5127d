"""Resolves a phrase that doesn't repeat."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import product
from zoneinfo import ZoneInfo

from core.schedule.grammar.parts import Day, Stretch, When
from core.schedule.grammar.resolve.hours import DAY, HOUR, Lean, times_of
from core.schedule.grammar.resolve.outcomes import AskError, Options, UnclearError, allow_only
from core.schedule.grammar.rules.days import SMALL_HOURS
from core.schedule.timing import MonthlyByWeekday, Once, Several
from core.schedule.timing.wall import instant, passes, utc, wall_time
from core.schedule.timing.words import date_text, time_text

_HALF_HOUR = HOUR / 2
_SOON = 3 * HOUR


def one_off(when: When, now: datetime, lean: Lean) -> Options:
    zone = zone_of(When() if when.delay else when, now)
    if when.stamp:
        allow_only(when, "stamp")
        return [Once(_ahead(utc(when.stamp), now, zone), zone, pinned=True)]
    if when.delay:
        # "Today in two hours" says nothing more; "tomorrow in two hours" does.
        allow_only(when, "delay", *(["days"] if when.days == (Day((now.date(),)),) else []))
        return [Once(_ahead(utc(now) + timedelta(seconds=when.delay.seconds), now, zone), zone, pinned=True)]
    allow_only(when, "days", "within", "clocks", "dayparts", "offset")
    if when.offset and not (when.clocks if when.offset.elapsed else when.days):
        raise UnclearError
    if not when.days and (when.within or not when.timed):
        raise AskError(question="Which day?" if when.within else "")

    readings = list(_on_days(when, now, lean)) if when.days else _next_to_come(when, now, lean)
    each = [sorted({_instant(wall, when, zone, now) for wall in walls}) for walls in readings]
    ahead = [moments for moments in each if moments[0] > utc(now)]
    if not ahead:
        if not when.timed and readings[-1][0].date() == now.date():
            raise AskError(question="What time today?")
        _ahead(each[-1][0], now, zone)
    pinned = when.zone is not None
    return [Several(tuple(at), zone, pinned) if len(at) > 1 else Once(at[0], zone, pinned) for at in ahead]


def zone_of(when: When, now: datetime) -> ZoneInfo:
    if when.zone:
        return when.zone
    return now.tzinfo if isinstance(now.tzinfo, ZoneInfo) else ZoneInfo(str(now.tzinfo))


def on(day: date, at: timedelta) -> datetime:
    return datetime.combine(day, time()) + at


def _ahead(moment: datetime, now: datetime, zone: ZoneInfo) -> datetime:
    if moment > utc(now):
        return moment
    wall, today = wall_time(moment, zone), wall_time(now, zone).date()
    if wall.date() == today:
        raise AskError(f"{time_text(wall.time().replace(second=0))} today has already passed.")
    raise AskError(f"{date_text(wall.date())} has already passed.")


def _instant(wall: datetime, when: When, zone: ZoneInfo, now: datetime) -> datetime:
    if when.offset is None:
        # Said during a repeated hour, a time whose first pass is over has its second to come.
        return next((at for at in passes(wall, zone) if at > utc(now)), instant(wall, zone))
    if when.offset.elapsed:
        return instant(wall, zone) + timedelta(seconds=when.offset.seconds)
    return instant(datetime.combine(when.offset.after(wall.date()), wall.time()), zone)


def _next_to_come(when: When, now: datetime, lean: Lean) -> list[list[datetime]]:
    """The wall times of each reading when no day is named: each time's next occurrence."""
    wall = wall_time(now, zone_of(when, now))
    times = times_of(when, lean)
    if _open_to_either_half(when, lean):
        # The sooner of am and pm, but not in the dead of night unless that is nearly here.
        either = [_following(at, wall) for at in when.clocks[0].candidates()]
        sooner = min(at for at in either if at.hour * HOUR >= lean.earliest or at - wall <= _SOON)
        leaning = _following(times[0], wall)
        return [[sooner], [leaning]] if lean.torn and leaning.hour < 10 and sooner - wall > HOUR else [[sooner]]
    if len(when.dayparts) == 1 and not when.clocks and when.dayparts[0].earliest > 12:
        # "In the evening", said during one, is this one. "In the morning" never is.
        today = _later_today(times[0], when, wall, wall.date(), lean)
        return [[today if today > wall else today + DAY]]
    if len(times) > 1 and not (lean.firm or lean.torn or when.dayparts or any(clock.sure for clock in when.clocks)):
        times = _afternoon_if_morning_is_over(times, wall)
    return [[_following(at, wall) for at in times]]


def _afternoon_if_morning_is_over(times: list[timedelta], wall: datetime) -> list[timedelta]:
    later = [at + DAY / 2 for at in times]
    fits = max(later) <= DAY and on(wall.date(), max(times)) <= wall < on(wall.date(), min(later))
    return later if fits else times


def _following(at: timedelta, wall: datetime) -> datetime:
    today = on(wall.date(), at % DAY)
    return today if today > wall else today + DAY


def _open_to_either_half(when: When, lean: Lean) -> bool:
    return len(when.clocks) == 1 and not (when.clocks[0].sure or when.dayparts or lean.firm)


def _on_days(when: When, now: datetime, lean: Lean) -> Iterator[list[datetime]]:
    """The wall times of each reading."""
    wall = wall_time(now, zone_of(when, now))
    rivals = [dates_within(day, when.within) if when.within else day.dates for day in when.days]
    if sum(len(dates) > 1 for dates in rivals) > 1:
        raise UnclearError
    times = times_of(when, lean)
    if not when.timed and when.days[0].keeps_clock:
        times = [timedelta(hours=wall.hour, minutes=wall.minute, seconds=wall.second)]
    for dates in product(*rivals):
        if dates == (now.date(),):
            yield [_later_today(at, when, wall, dates[0], lean) for at in times]
            continue
        yield [on(day, at) for day in dates for at in times]
        if times == [DAY] and not when.dayparts and len(rivals[0]) == 1:  # "Friday at midnight": its end or its start?
            yield [on(day, timedelta()) for day in dates]


def _later_today(at: timedelta, when: When, wall: datetime, today: date, lean: Lean) -> datetime:
    """Today's reading of a time is one that is still to come, where the words allow."""
    usual = on(today, at)
    if at >= DAY and wall.hour < SMALL_HOURS and usual - DAY > wall:  # "tonight at 2", said at half past midnight
        return usual - DAY
    if usual > wall:
        return usual
    if _open_to_either_half(when, lean) and at < DAY / 2:
        return usual + DAY / 2
    if len(when.dayparts) == 1 and not when.clocks:  # "this evening", said during it
        earliest = wall + _HALF_HOUR / 2
        rounded = earliest + (usual - earliest) % _HALF_HOUR
        if rounded < on(today, min(when.dayparts[0].latest + 1, 24) * HOUR):
            return rounded
    return usual


def dates_within(day: Day, stretch: Stretch) -> tuple[date, ...]:
    """Picks out "Tuesday" of "next week", or "the last Friday" of "March"."""
    dates = [stretch.first + timedelta(days=step) for step in range((stretch.last - stretch.first).days + 1)]
    if day.month:
        dates = [found for found in dates if found.month == day.month]
    if day.places:
        pattern = MonthlyByWeekday(day.places, day.among)
        dates = [found for found in dates if found in pattern.within(found.year, found.month)]
    elif day.monthday:
        dates = [found for found in dates if day.monthday in (found.day, _from_the_end(found))]
    elif day.weekday is not None:
        dates = [found for found in dates if found.weekday() == day.weekday]
    else:
        dates = [found for found in dates if found in day.dates]
    if not dates:
        raise AskError("There is no such day then.")
    if len(dates) > 1:
        raise UnclearError
    return tuple(dates)


def _from_the_end(day: date) -> int:
    return day.day - monthrange(day.year, day.month)[1] - 1
