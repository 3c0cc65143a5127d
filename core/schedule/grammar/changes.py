"""Reads a change to something that is already set, and how much of a repeat it is meant for.

No time is dropped from a repeat unless the words leave no doubt. Otherwise the person is given the choice.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice, takewhile

from core.schedule.grammar.parts import Day, When
from core.schedule.grammar.portions import Portion, first_in, portion_in, whole_days, widened
from core.schedule.grammar.readings import Question
from core.schedule.grammar.replies import Reply, only_a_time, options_in, reply_of
from core.schedule.grammar.resolve.outcomes import MOST_OPTIONS
from core.schedule.grammar.rewriting import clock_of, rewritten
from core.schedule.timing import Gap, Joined, Once, Repeat, Schedule
from core.schedule.timing.compounds import amended, gaps_of, joined, parts_of, series_of, weekdays_of
from core.schedule.timing.wall import utc, wall_time

_SKIP = re.compile(r"(?i)(?:skip|not)(?: (?P<which>.+))?")
_MINUTES_A_DAY = 1440


def read_change(text: str, now: datetime, current: Schedule, *, which: str = "", known: str = "") -> Reply:
    """What is not said is kept from `current`. None if the text is not just a time.

    `which` is what it was called by, such as "tomorrow's" or "8pm". `known` is from a question that this answers.
    """
    if not current.repeats or current.after(now) is None:
        return rewritten(text, now, series_of(current), known)
    if (skip := _SKIP.fullmatch(text)) and (portion := portion_in(skip["which"] or "next", now, skipping=True)):
        left = [one for one in _without(portion, current, now) if one is not None]
        return reply_of(left) or Question("", "Nothing is due then. Which should I skip?")
    portion = portion_in(which, now)
    once = list(_moved_once(portion, text, current, now)) if portion and portion.just_once else []
    if once and portion and not portion.for_good:
        return reply_of(once)
    split = portion.split(current) if portion and portion.for_good else None
    if split and split.named and split.rest:
        reply = _each_rewritten(split.named, split.rest, text, now, known)
        options = [_keeping_on(option, current, now)[0] for option in options_in(reply)]
    else:
        reply = _all_rewritten(text, now, series_of(current), known)
        options = [*_in_part(text, now, current, options_in(reply)), *_for_all(options_in(reply), current, now)]
    return reply_of([*once, *options]) or reply


def read_removal(which: str, now: datetime, current: Schedule, *, skipping: bool = False) -> list[Schedule | None]:
    """Each reading of what is left without the times that `which` names. None stands for nothing at all."""
    portion = portion_in(which, now, skipping=skipping) if current.repeats else None
    return list(dict.fromkeys(_without(portion, current, now))) if portion else [] if skipping else [None]


def _without(portion: Portion, current: Schedule, now: datetime) -> Iterator[Schedule | None]:
    for gaps in portion.gaps(current, now) if portion.just_once else ():
        left = amended(current, gaps, now)
        yield left if left.after(now) else None
    if portion.for_good and (split := portion.split(current)).named:
        yield amended(joined(split.rest, now), gaps_of(current), now) if split.rest else None
    elif portion.for_good and not portion.just_once:  # an interval or a cron rule has no parts to take out
        yield from _without(portion._replace(just_once=True, for_good=False), current, now)
        yield from [None] * (not portion.when.habitual)


def _moved_once(portion: Portion, text: str, current: Schedule, now: datetime) -> Iterator[Schedule]:
    """Today's may have come already. Then it comes once more."""
    due = [at for gaps in portion.gaps(current, now) for gap in gaps for at in _occurrences(current, gap, now)]
    today = whole_days(current, wall_time(now, current.zone).date())
    if portion.when.days and portion.when.days[0].dates == (wall_time(now, current.zone).date(),):
        due = due or _occurrences(current, today, today.first - timedelta(seconds=1))[-1:]
    for at in due[:MOST_OPTIONS]:
        reply = rewritten(text, now, Once(at, current.zone, current.pinned))
        yield from (_moving(current, at, to.at, now) for to in options_in(reply) if isinstance(to, Once))


def _occurrences(schedule: Schedule, gap: Gap, since: datetime) -> list[datetime]:
    first = first_in(schedule, gap, since)
    return [first, *takewhile(gap.covers, islice(schedule.upcoming(first), _MINUTES_A_DAY))] if first else []


def _moving(current: Schedule, at: datetime, to: datetime, now: datetime) -> Schedule:
    is_moved = any(gap.instead == at for gap in gaps_of(current))
    gap = Gap(at, at, to)
    return amended(current, [gap if is_moved else widened(current, gap)], now)


def _all_rewritten(text: str, now: datetime, series: Schedule, known: str) -> Reply:
    if not isinstance(series, Joined):
        return rewritten(text, now, series, known)
    return _each_rewritten(series.parts, [], text, now, known)


def _each_rewritten(parts: Sequence[Repeat], rest: Sequence[Repeat], text: str, now: datetime, known: str) -> Reply:
    """The first reading of each part goes with the first of the others, and so on."""
    replies = [rewritten(text, now, part, known) for part in parts if part.after(now)] or [None]
    options: list[Schedule] = []
    for each in zip(*map(options_in, replies), strict=False):
        repeats = [one for one in each if isinstance(one, Repeat)]
        zones = {one.zone for one in (*each, *rest)}
        if len(repeats) == len(each) and len(zones) == 1:
            options.append(joined([*rest, *repeats], now))
        elif not (rest and each[0].repeats):
            options.append(min(each, key=lambda one: one.after(now) or now))
    return reply_of(options) or next((reply for reply in replies if isinstance(reply, Question)), None)


def _for_all(options: Sequence[Schedule], current: Schedule, now: datetime) -> list[Schedule]:
    """What would end the repeat comes last."""
    each = [one for option in options for one in _keeping_on(option, current, now)]
    return sorted(each, key=lambda option: not option.repeats)


def _keeping_on(option: Schedule, current: Schedule, now: datetime) -> list[Schedule]:
    """A single time for a repeat most likely stands in for the occurrence that is nearest to it."""
    if not isinstance(option, Once):
        return [amended(option, gaps_of(current), now)]
    nearest = _nearest(current, option.at, now)
    return [option] if nearest == option.at else [_moving(current, nearest, option.at, now), option]


def _nearest(schedule: Schedule, moment: datetime, now: datetime) -> datetime:
    """One on the same day counts first, even if it is over."""
    day = whole_days(schedule, wall_time(moment, schedule.zone).date())
    later = schedule.after(moment - timedelta(seconds=1))
    floor, reach, earlier = min(utc(now), day.first - timedelta(seconds=1)), timedelta(minutes=1), None
    while earlier is None and moment - reach / 2 > floor:
        within = Gap(max(floor, moment - reach), moment)
        earlier, reach = max(_occurrences(schedule, within, floor), default=None), reach * 2
    found = [at for at in (earlier, later) if at] or [moment]
    return min(found, key=lambda at: (not day.covers(at), abs(at - moment)))


def _in_part(text: str, now: datetime, current: Schedule, options: Sequence[Schedule]) -> Iterator[Schedule]:
    """For "9am on weekends", or "9pm" for what comes at 8am and 8pm: the reading that keeps the other times."""
    [said, *_] = only_a_time(text, now) or [When()]
    for option in options:
        if isinstance(option, Repeat) and (replaced := _replaced(said, option, parts_of(current))):
            named, rest = Portion(replaced, just_once=False, for_good=True).split(current)
            kept = options_in(_each_rewritten(named, rest, text, now, "")) if rest else ()
            yield from (amended(one, gaps_of(current), now) for one in kept if one.repeats)


def _replaced(said: When, new: Repeat, parts: Sequence[Repeat]) -> When | None:
    """Which of the old times the new ones may stand in for."""
    times, weekdays = {at for one in parts for at in one.times}, {day for one in parts for day in weekdays_of(one.days)}
    new_days = set(weekdays_of(new.days))
    if said.timed and said.days and new_days < weekdays and set(new.times) != times:
        return When(days=tuple(Day(weekday=day) for day in new_days))
    if said.timed and not (said.days or said.repeats) and len(new.times) == 1 and new.times[0] not in times and times:
        minutes = new.times[0].hour * 60 + new.times[0].minute
        return When(clocks=(clock_of(min(times, key=lambda at: abs(at.hour * 60 + at.minute - minutes))),))
    if said.said == {"days"} and len(new_days) == 1 and weekdays and not new_days <= weekdays:
        [day] = new_days
        return When(days=(Day(weekday=min(weekdays, key=lambda old: min((old - day) % 7, (day - old) % 7))),))
    return None
