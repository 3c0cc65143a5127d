"""Which of a repeat's times some words name: "tomorrow's", "the 8pm one", "Thursdays", "until Monday"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from core.schedule.grammar.parts import Clock, Day, When
from core.schedule.grammar.replies import only_a_time
from core.schedule.grammar.resolve import AskError, UnclearError
from core.schedule.grammar.resolve.hours import DAY, HOUR
from core.schedule.grammar.resolve.one_off import dates_within, on
from core.schedule.timing import Gap, Repeat, Schedule
from core.schedule.timing.compounds import on_weekdays, parts_of, series_of, weekdays_of
from core.schedule.timing.wall import instant, utc, wall_time

_TICK = timedelta(seconds=1)
_POSSESSIVE = re.compile(r"(?i)(?<=[a-z\d])['’]s\b|(?<=\btoday)s\b|(?<=\btomorrow)s\b|(?<=\btonight)s\b")
_KIND_OF_DAY = re.compile(r"(?i)^(weekend|weekday)\b")
_NEXT = re.compile(r"(?i)(?:the )?next(?: one| time)?|once")
_NAMING = {"days", "within", "clocks", "dayparts", "habitual", "start", "end", "end_clock", "lasting"}


class Split(NamedTuple):
    named: list[Repeat]
    rest: list[Repeat]


class Portion(NamedTuple):
    """Words may name some coming occurrences, or a standing part of a repeat, or either: "Thursday's"."""

    when: When
    just_once: bool
    for_good: bool

    def gaps(self, schedule: Schedule, now: datetime) -> list[list[Gap]]:
        """Each reading of the occurrences that are named. All of them hold one that is still to come."""
        try:
            readings = [
                [gap for gap in reading if holds(schedule, gap, now)] for reading in _spans(self.when, schedule, now)
            ]
        except (AskError, UnclearError, OverflowError):
            return []
        return [[widened(schedule, gap) for gap in reading] for reading in readings if reading]

    def split(self, schedule: Schedule) -> Split:
        split = Split([], [])
        for part in parts_of(schedule):
            weekdays, wanted = weekdays_of(part.days), {day.weekday for day in self.when.days}
            days = [day for day in weekdays if day in wanted]
            times = tuple(at for at in part.times if _fits(self.when, at))
            if not times or (wanted and not days):
                split.rest.append(part)
                continue
            if days and (others := set(weekdays) - set(days)):
                split.rest.append(on_weekdays(part, others))
                part = on_weekdays(part, days)
            if len(times) < len(part.times):
                split.rest.append(replace(part, times=tuple(at for at in part.times if at not in times)))
            split.named.append(replace(part, times=times))
        return split

    def is_in(self, schedule: Schedule, now: datetime) -> bool:
        return bool((self.for_good and self.split(schedule).named) or self.gaps(schedule, now))


def portion_in(text: str, now: datetime, *, skipping: bool = False) -> Portion | None:
    """None if the words name no times. What is skipped is skipped once, unless it is named in the plural."""
    if _NEXT.fullmatch(text):
        return Portion(When(), just_once=True, for_good=False)
    words = _KIND_OF_DAY.sub(r"\1s", _POSSESSIVE.sub("", text))
    [when, *more] = only_a_time(words, now, limits=True) or [When()]
    if len(when.days) == 1 and "weekend" in words.lower() and when.days[0].dates:  # to be set, it is only Saturday
        first = when.days[0].dates[0]
        more += [when] * (len(when.days[0].dates) > 1)
        when = replace(when, days=tuple(Day((first + DAY * ahead,)) for ahead in range(7 - first.weekday())))
    if more or not when.said or when.said - _NAMING or any(day.fault for day in when.days):
        return None
    by_weekday = all(day.weekday is not None for day in when.days)
    if when.habitual:
        return Portion(when, just_once=False, for_good=True) if by_weekday else None
    may_stand = by_weekday and when.said <= {"days", "clocks", "dayparts"} and not skipping
    return Portion(when, just_once=not may_stand or bool(when.days and _POSSESSIVE.search(text)), for_good=may_stand)


def holds(schedule: Schedule, gap: Gap, now: datetime) -> bool:
    return first_in(schedule, gap, now) is not None


def first_in(schedule: Schedule, gap: Gap, now: datetime) -> datetime | None:
    found = schedule.after(max(gap.first - _TICK, utc(now)))
    return found if found and gap.covers(found) else None


def widened(schedule: Schedule, gap: Gap) -> Gap:
    """To its whole day if that has no other occurrence, so that it still holds after a change of the hour."""
    day, series = whole_days(schedule, wall_time(gap.first, schedule.zone).date()), series_of(schedule)
    beside = (Gap(day.first, gap.first - _TICK), Gap(gap.last + _TICK, day.last))
    is_alone = gap.last <= day.last and not any(holds(series, span, day.first - _TICK) for span in beside)
    return gap._replace(first=day.first, last=day.last) if is_alone else gap


def whole_days(schedule: Schedule, first: date, last: date | None = None) -> Gap:
    return _between(schedule, on(first, timedelta()), on(last or first, DAY))


def _spans(when: When, schedule: Schedule, now: datetime) -> Iterator[list[Gap]]:
    today = wall_time(now, schedule.zone).date()
    if when.end or when.end_clock or when.lasting:
        yield from ([span] for span in _runs(when, schedule, now))
    elif when.within and not when.days:
        yield [whole_days(schedule, *when.within)]
    elif when.days:
        rivals = [_dates(day, when, schedule, now) for day in when.days]
        for dates in ([day] for day in rivals[0]) if len(rivals) == 1 else [[each[-1] for each in rivals]]:
            yield from _on_days(when, schedule, dates)
    elif when.timed:
        spans = (span for ahead in range(8) for [span] in _on_days(when, schedule, [today + ahead * DAY]))
        yield from [[span] for span in spans if holds(schedule, span, now)][:1]
    elif not when.said and (following := schedule.after(now)):
        yield [Gap(following, following)]


def _runs(when: When, schedule: Schedule, now: datetime) -> Iterator[Gap]:
    """After "until Monday" it is back on Monday. "From Friday to Monday" takes Monday in."""
    wall = wall_time(now, schedule.zone)
    start = on(when.start.dates[-1], timedelta()) if when.start and when.start.dates else wall
    if when.lasting:
        length = when.lasting
        end = start + length.seconds * _TICK if length.elapsed else datetime.combine(length.after(start), start.time())
        yield _between(schedule, start, end)
    for day in when.end.dates if when.end else [wall.date()] if when.end_clock else []:
        clocks = [*when.clocks, *filter(None, [when.end_clock])]
        ends = [on(day, at) for clock in clocks for at in clock.candidates()] or [on(day, DAY * bool(when.start))]
        yield from [_between(schedule, start, end) for end in ends if end > start][:1]


def _dates(day: Day, when: When, schedule: Schedule, now: datetime) -> tuple[date, ...]:
    """On a Tuesday, "Tuesday's" is today's for as long as that is to come."""
    if when.within:
        return dates_within(day, when.within)
    today = wall_time(now, schedule.zone).date()
    is_todays = day.weekday == today.weekday() and holds(schedule, whole_days(schedule, today), now)
    return (today,) if is_todays else day.dates


def _on_days(when: When, schedule: Schedule, dates: list[date]) -> Iterator[list[Gap]]:
    """A reading for each half of the day that "at 8" may be in."""
    if not when.timed:
        yield [whole_days(schedule, day) for day in dates]
    elif not when.clocks:
        hours = [(part.earliest * HOUR, (part.latest + 1) * HOUR) for part in when.dayparts]
        yield [_between(schedule, on(day, first), on(day, last)) for day in dates for first, last in hours]
    else:
        times = [at for clock in when.clocks for at in _times_of(clock) if _fits(when, on(dates[0], at).time())]
        for some in [times] if len(when.clocks) > 1 else [[at] for at in times]:
            yield [_between(schedule, on(day, at), on(day, at) + _TICK) for day in dates for at in some]


def _between(schedule: Schedule, start: datetime, end: datetime) -> Gap:
    first = instant(start, schedule.zone)
    return Gap(first, max(first, instant(end, schedule.zone) - _TICK))


def _times_of(clock: Clock) -> set[timedelta]:
    return {at % DAY for at in clock.candidates()}


def _fits(when: When, at: time) -> bool:
    since_midnight = timedelta(hours=at.hour, minutes=at.minute, seconds=at.second)
    on_the_clock = not when.clocks or any(since_midnight in _times_of(clock) for clock in when.clocks)
    return on_the_clock and (not when.dayparts or any(part.settle(Clock(at.hour, sure=True)) for part in when.dayparts))
