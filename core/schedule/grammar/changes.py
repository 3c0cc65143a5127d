"""Reads a change to something that is already set, and how much of a repeat it is meant for.

No time is dropped from a repeat unless the words leave no doubt. Otherwise the person is given the choice.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from core.schedule.grammar.occasions import carried_over, latest, moved_once, moving, nearest, occurrences, read_removal
from core.schedule.grammar.parts import Day, When
from core.schedule.grammar.portions import Portion, day_of, portion_in
from core.schedule.grammar.readings import Question
from core.schedule.grammar.replies import Reply, only_a_time, options_in, reply_of
from core.schedule.grammar.resolve.outcomes import MOST_OPTIONS
from core.schedule.grammar.rewriting import clock_of, rewritten
from core.schedule.timing import Interval, Joined, Once, Repeat, Schedule
from core.schedule.timing.compounds import TICK, joined, parts_of, series_of, weekdays_of
from core.schedule.timing.schedules import END_OF_DAY
from core.schedule.timing.wall import utc, wall_time

_SKIP = re.compile(r"(?i)(?:skip|not)(?: (?P<which>.+))?")
_YEAR = timedelta(days=366)


def read_change(
    text: str, now: datetime, current: Schedule, *, which: str = "", known: str = "", in_mind: datetime | None = None
) -> Reply:
    """What is not said is kept from `current`. None if the text is not just a time.

    `which` is what it was called by, such as "tomorrow's" or "8pm". `known` is from a question that this answers.
    `in_mind` is an occurrence that has just come or been moved, which the change may be meant for alone.
    """
    if not current.repeats or current.after(now) is None:
        return rewritten(text, now, series_of(current), known)
    if (skip := _SKIP.fullmatch(text)) and portion_in(skipped := skip["which"] or "next", now, skipping=True):
        left = filter(None, read_removal(skipped, now, current, skipping=True))
        return reply_of(left) or Question("", "Nothing is due then. Which should I skip?")
    portion = portion_in(which, now)
    named = _named(portion, current, now) if portion and portion.just_once else []
    named += [in_mind] if in_mind and not portion else []
    singly = [moved_once(at, text, now, current) for at in named[:MOST_OPTIONS]]
    once = [option for reply in singly for option in options_in(reply)]
    if portion and not portion.for_good and any(singly):
        return reply_of(once) or next(filter(None, singly))
    reply, options = _for_good(text, now, current, portion, known)
    if options and not any(option.after(now) for option in options):
        return Question("", "That leaves no time still to come. When should it be?")
    return reply_of(option for option in (*once, *options) if option.after(now)) or reply


def _named(portion: Portion, current: Schedule, now: datetime) -> list[datetime]:
    """Those that are to come, or else today's that is over."""

    def after(since: datetime) -> list[datetime]:
        gaps = (gap for reading in portion.gaps(current, now, since) for gap in reading)
        return [at for gap in gaps for at in occurrences(current, gap, since)]

    return after(now) or after(day_of(current, now).first - TICK)[-1:]


def _for_good(
    text: str, now: datetime, current: Schedule, portion: Portion | None, known: str
) -> tuple[Reply, list[Schedule]]:
    """The plain reading of the words, and the options that it makes for the whole schedule."""
    split = portion.split(current) if portion and portion.for_good else None
    if split and split.named and split.rest:
        reply = _each_rewritten(split.named, split.rest, text, now, known)
        return reply, [_keeping_on(option, current, now)[0] for option in options_in(reply)]
    series = series_of(current)
    if isinstance(series, Joined):
        reply = _each_rewritten(series.parts, [], text, now, known)
    else:
        reply = _rewritten(text, now, series, known)
    each = [one for option in options_in(reply) for one in _keeping_on(option, current, now)]
    ending_last = sorted(each, key=lambda option: not option.repeats)
    return reply, [*_in_part(text, now, current, options_in(reply)), *ending_last]


def _each_rewritten(parts: Sequence[Repeat], rest: Sequence[Repeat], text: str, now: datetime, known: str) -> Reply:
    """The first reading of each part goes with the first of the others, and so on."""
    replies = [_rewritten(text, now, part, known) for part in parts if part.after(now)] or [None]
    options: list[Schedule] = []
    for each in zip(*map(options_in, replies), strict=False):
        if all(map(parts_of, each)) and len({one.zone for one in (*each, *rest)}) == 1:
            options.append(joined([*rest, *(part for one in each for part in parts_of(one))], now))
        elif not (rest and each[0].repeats):
            options.append(min(each, key=lambda one: one.after(now) or now))
    return reply_of(options) or next((reply for reply in replies if isinstance(reply, Question)), None)


def _rewritten(text: str, now: datetime, series: Schedule, known: str) -> Reply:
    """With care for where the old times end and the new begin."""
    reply = rewritten(text, now, series, known)
    [said, *_] = only_a_time(text, now, limits=True) or [When()]
    if said.start and said.start.dates and said.said - {"start"} and options_in(reply):  # "9pm from Monday"
        eve = datetime.combine(said.start.dates[0] - timedelta(days=1), END_OF_DAY)
        if wall_time(series.after(now) or now, series.zone) > eve:
            return reply
        new = [one for one in options_in(reply) if isinstance(one, Repeat) and one.zone == series.zone]
        if not (new and isinstance(series, Repeat)):
            return Question("", "I can only change that one from now on. How should it be?")
        return reply_of(Joined((replace(series, until=min(eve, series.until or eve)), one)) for one in new)
    if (said.period and not (said.start or said.timed)) or (said.is_interval and not (said.clocks or said.delay)):
        return reply_of(one for option in options_in(reply) for one in _in_step(option, series, now)) or reply
    return reply


def _in_step(option: Schedule, series: Schedule, now: datetime) -> list[Schedule]:
    """A new interval may count from the last time that it came, so that no dose is early or late, or from now."""
    last = latest(series, utc(now) - _YEAR, utc(now))
    stepped = option
    if last and isinstance(option, Interval):
        stepped = replace(option, start=last if last + option.every > now else series.after(now) or last)
    elif last and isinstance(option, Repeat) and option.days.every > 1:
        stepped = replace(option, first=wall_time(last, option.zone).date())
    return [option] if stepped.after(now) in (None, option.after(now)) else [stepped, option]


def _keeping_on(option: Schedule, current: Schedule, now: datetime) -> list[Schedule]:
    """A single time for a repeat most likely stands in for the occurrence that is nearest to it."""
    if not isinstance(option, Once):
        return [carried_over(current, option, now)]
    at = nearest(current, option.at, now)
    return [option] if at == option.at else [moving(current, at, option.at, now), option]


def _in_part(text: str, now: datetime, current: Schedule, options: Sequence[Schedule]) -> Iterator[Schedule]:
    """For "9am on weekends", or "9pm" for what comes at 8am and 8pm: the reading that keeps the other times."""
    [said, *_] = only_a_time(text, now) or [When()]
    for new in (parts[-1] for option in options if (parts := parts_of(option))):
        if replaced := _replaced(said, new, parts_of(current)):
            named, rest = Portion(replaced, just_once=False, for_good=True).split(current)
            kept = options_in(_each_rewritten(named, rest, text, now, "")) if rest else ()
            yield from (carried_over(current, one, now) for one in kept if one.repeats)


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
