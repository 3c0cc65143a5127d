"""Which of a repeat's times some words name: "tomorrow's", "the 8pm one", "Thursdays", "until Monday"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from core.schedule.grammar.parts import DAILY, Clock, Day, Span, Unit, When
from core.schedule.grammar.replies import only_a_time
from core.schedule.grammar.resolve import AskError, UnclearError
from core.schedule.grammar.resolve.hours import DAY, HOUR
from core.schedule.grammar.resolve.one_off import dates_within, on
from core.schedule.timing import Gap, Repeat, Schedule
from core.schedule.timing.compounds import TICK, on_weekdays, parts_of, series_of, weekdays_of
from core.schedule.timing.wall import instant, wall_time

_POSSESSIVE = re.compile(r"(?i)(?<=[a-z\d])['’]s\b|(?<=\btoday)s\b|(?<=\btomorrow)s\b|(?<=\btonight)s\b")
_KIND_OF_DAY = re.compile(r"(?i)^(weekend|weekday)\b")
_NEXT = re.compile(r"(?i)(?:the )?next(?: one| time)?|once")
_UNTIL = re.compile(r"\b(until|till|til)\b(?! and including)")
_FOR_GOOD = re.compile(r"days\b|ends\b|\bevery|\beach|ings\b|nights\b")
_ENDS = {"end", "end_clock", "lasting"}
_NAMING = {"days", "within", "clocks", "dayparts", "habitual", "start", *_ENDS}
_MOST_DAYS = 366  # far more than a repeat may have gaps


class Split(NamedTuple):
    named: list[Repeat]
    rest: list[Repeat]


class Portion(NamedTuple):
    """Words may name some coming occurrences, or a standing part of a repeat, or either: "Thursday's"."""

    when: When
    just_once: bool
    for_good: bool

    @property
    def is_a_break_from_now(self) -> bool:
        """Of all of its times."""
        return bool(self.when.said & _ENDS) and not (self.when.start or self.when.timed or self.when.days)

    def gaps(self, schedule: Schedule, now: datetime, since: datetime | None = None) -> list[list[Gap]]:
        """Each reading of the occurrences that are named. All of them hold one that is to come, or is after `since`."""
        try:
            spans = list(_spans(self.when, schedule, now))
        except (AskError, UnclearError, OverflowError):
            return []
        readings = ([gap for gap in reading if holds(schedule, gap, since or now)] for reading in spans)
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
        """Today's counts even when it is over."""
        stands = self.for_good and self.split(schedule).named
        return bool(stands or self.gaps(schedule, now, day_of(schedule, now).first - TICK))


def portion_in(text: str, now: datetime, *, skipping: bool = False) -> Portion | None:
    """None if the words name no times. What is skipped is skipped once, unless it is named in the plural."""
    if _NEXT.fullmatch(text):
        return Portion(When(), just_once=True, for_good=False)
    words = _KIND_OF_DAY.sub(r"\1s", _POSSESSIVE.sub("", text)).lower()
    tries = [f"for {words}", words, f"in {words}"] if skipping else [words]  # "2 days", "tomorrow", "February"
    [when, *more] = next(filter(None, (only_a_time(one, now, limits=True) for one in tries)), [When()])
    days = [*when.days, *filter(None, [when.start, when.end])]
    if more or not when.said or when.said - _NAMING or not all(day.dates for day in days):
        return None
    if (settled := _as_a_span(when, words, now)) is None or (when.lasting and when.lasting.too_long):
        return None
    when, by_weekday = settled, all(day.weekday is not None for day in settled.days)
    if when.said & _ENDS and not by_weekday:
        return None
    if when.habitual:
        return Portion(when, just_once=False, for_good=True) if by_weekday and not when.said & _ENDS else None
    may_stand = by_weekday and when.said <= {"days", "clocks", "dayparts"} and not skipping
    return Portion(when, just_once=not may_stand or bool(when.days and _POSSESSIVE.search(text)), for_good=may_stand)


def _as_a_span(when: When, words: str, now: datetime) -> When | None:
    """With `end` as the day that it is back: "until Monday" leaves Monday alone, and "to Monday" takes it in."""
    before, until, after = (*_UNTIL.split(words, maxsplit=1), "", "")[:3]
    if when.habitual and when.days and not _FOR_GOOD.search(words):  # "Friday to Sunday"
        first = Day(when.days[0].dates[:1])
        when = replace(when, habitual=None, days=(), start=first, end=first.moved(Span(len(when.days) - 1, Unit.DAY)))
    elif len(when.days) == 1 and "weekend" in words and not when.habitual:  # to be set, it is only Saturday
        day = when.days[0].dates[0]
        days = tuple(Day((day + DAY * ahead,)) for ahead in range(7 - day.weekday()))
        return replace(when, days=days) if len(when.days[0].dates) == 1 else None
    if when.end is None:
        return None if when.start and not when.lasting else when
    [stretch, *_] = only_a_time(f"in {after}", now) or [When()]
    if not until or stretch.said == {"within"}:
        return replace(when, end=when.end.moved(DAILY))
    if when.timed and not any(one.timed for one in only_a_time(before, now, limits=True) or ()):  # "until Friday 5pm"
        back = when.clocks[0] if when.clocks else Clock(when.dayparts[0].earliest, sure=True)
        return replace(when, clocks=(), dayparts=(), end_clock=back)
    return when


def holds(schedule: Schedule, gap: Gap, now: datetime) -> bool:
    return gap.first_of(schedule, now) is not None


def widened(schedule: Schedule, gap: Gap) -> Gap:
    """To its whole day if that has no other occurrence, so that it still holds after a change of the hour."""
    day, series = day_of(schedule, gap.first), series_of(schedule)
    beside = (Gap(day.first, gap.first - TICK), Gap(gap.last + TICK, day.last))
    is_alone = gap.last <= day.last and not any(holds(series, span, day.first - TICK) for span in beside)
    return gap._replace(first=day.first, last=day.last) if is_alone else gap


def day_of(schedule: Schedule, moment: datetime) -> Gap:
    return whole_days(schedule, wall_time(moment, schedule.zone).date())


def whole_days(schedule: Schedule, first: date, last: date | None = None) -> Gap:
    return _between(schedule, on(first, timedelta()), on(last or first, DAY))


def _spans(when: When, schedule: Schedule, now: datetime) -> Iterator[list[Gap]]:
    today = wall_time(now, schedule.zone).date()
    if when.said & _ENDS or (when.within and not when.days):
        for run in _runs(when, schedule, now):
            yield from _each_day(when, schedule, run) if when.timed or when.days else [[run]]
    elif when.days:
        rivals = [_dates(day, when, schedule, now) for day in when.days]
        for dates in ([day] for day in rivals[0]) if len(rivals) == 1 else [[each[-1] for each in rivals]]:
            yield from _on_days(when, schedule, dates)
    elif when.timed:
        readings = (spans for ahead in range(8) for spans in _on_days(when, schedule, [today + ahead * DAY]))
        yield from islice((spans for spans in readings if any(holds(schedule, span, now) for span in spans)), 1)
    elif not when.said and (following := schedule.after(now)):
        yield [Gap(following, following)]


def _runs(when: When, schedule: Schedule, now: datetime) -> Iterator[Gap]:
    wall = wall_time(now, schedule.zone)
    start = on(when.start.dates[-1], timedelta()) if when.start else wall
    if length := when.lasting:
        end = start + length.seconds * TICK if length.elapsed else datetime.combine(length.after(start), start.time())
        yield _between(schedule, start, end)
    elif not when.said & _ENDS and when.within:
        yield whole_days(schedule, *when.within)
    for day in when.end.dates if when.end else [wall.date()] if when.end_clock else []:
        ends = [on(day, at) for at in (when.end_clock.candidates() if when.end_clock else [timedelta()])]
        yield from [_between(schedule, start, end) for end in ends if end > start][:1]


def _each_day(when: When, schedule: Schedule, run: Gap) -> Iterator[list[Gap]]:
    """As in "the evening one, until Friday" and "Monday's, until March"."""
    first, last = (wall_time(at, schedule.zone).date() for at in (run.first, run.last))
    dates = [first + DAY * ahead for ahead in range(min((last - first).days + 1, _MOST_DAYS))]
    dates = [day for day in dates if not when.days or day.weekday() in {one.weekday for one in when.days}]
    for spans in _on_days(when, schedule, dates) if dates else ():
        inside = (Gap(max(span.first, run.first), min(span.last, run.last)) for span in spans)
        yield [span for span in inside if span.first <= span.last]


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
            yield [_between(schedule, on(day, at), on(day, at) + TICK) for day in dates for at in some]


def _between(schedule: Schedule, start: datetime, end: datetime) -> Gap:
    first = instant(start, schedule.zone)
    return Gap(first, max(first, instant(end, schedule.zone) - TICK))


def _times_of(clock: Clock) -> set[timedelta]:
    return {at % DAY for at in clock.candidates()}


def _fits(when: When, at: time) -> bool:
    since_midnight = timedelta(hours=at.hour, minutes=at.minute, seconds=at.second)
    on_the_clock = not when.clocks or any(since_midnight in _times_of(clock) for clock in when.clocks)
    return on_the_clock and (not when.dayparts or any(part.holds(at.hour) for part in when.dayparts))
