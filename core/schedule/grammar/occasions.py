"""Skipping or moving single occurrences of a repeat, and taking a part of it out."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice, takewhile

from core.schedule.grammar.parts import When
from core.schedule.grammar.portions import Portion, day_of, holds, portion_in, widened
from core.schedule.grammar.replies import Reply, only_a_time, options_in, reply_of
from core.schedule.grammar.resolve.hours import DAY
from core.schedule.grammar.rewriting import rewritten
from core.schedule.timing import Gap, Once, Schedule
from core.schedule.timing.compounds import TICK, amended, gaps_of, joined, series_of
from core.schedule.timing.wall import utc, wall_time

_MINUTES_A_DAY = 1440
_FEW = 13  # times in a day, for each to be told from the others
_EVENING, _DAWN = 17, 5


def read_removal(which: str, now: datetime, current: Schedule, *, skipping: bool = False) -> list[Schedule | None]:
    """Each reading of what is left without the times that `which` names. None stands for nothing at all."""
    portion = portion_in(which, now, skipping=skipping) if current.repeats else None
    return list(dict.fromkeys(_without(portion, current, now))) if portion else [] if skipping else [None]


def unskipped(current: Schedule, now: datetime, which: str = "") -> Schedule:
    """With the skipped times back that `which` names. With no name: the break that is on, or else all of them."""
    series, skips = series_of(current), [gap for gap in gaps_of(current) if gap.instead is None]
    portion = portion_in(which or "next", now, skipping=True)
    spans = [span for reading in portion.gaps(series, now) for span in reading] if portion else []
    named = [gap for gap in skips if any(span.first <= gap.last and gap.first <= span.last for span in spans)]
    ending = named if named or which else skips
    return amended(series, [gap for gap in gaps_of(current) if gap not in ending], now)


def moved_once(at: datetime, text: str, now: datetime, current: Schedule) -> Reply:
    """The occurrence at `at` may have come already. Then it comes once more."""
    one = Once(max(at, utc(now) + timedelta(microseconds=1)), current.zone, current.pinned)
    reply = rewritten(text, now, one)
    [said, *_] = only_a_time(text, now) or [When()]
    if said.said == {"clocks"} and wall_time(one.at, current.zone).hour >= _EVENING:  # "tonight's, to 1am"
        next_day = options_in(rewritten(text, now, replace(one, at=one.at + DAY)))
        reply = reply_of(to for to in next_day if isinstance(to, Once) and _is_small_hours(to)) or reply
    moments = [to.at.replace(microsecond=0) for to in options_in(reply) if isinstance(to, Once)]
    return reply_of(moving(current, at, to, now) for to in moments) or (None if options_in(reply) else reply)


def moving(current: Schedule, at: datetime, to: datetime, now: datetime) -> Schedule:
    series, others = series_of(current), [gap for gap in gaps_of(current) if gap.instead != at]
    gap = next((gap for gap in gaps_of(current) if gap.instead == at), widened(current, Gap(at, at)))
    is_back = occurrences(series, gap, now) == [to]
    return amended(series, others if is_back else [gap._replace(instead=to), *others], now)


def carried_over(current: Schedule, series: Schedule, now: datetime) -> Schedule:
    """`series`, with what `current` skips or moves. If tonight's is moved, it stays so when its usual hour changes."""
    return amended(series, [_following(gap, series_of(current), series, now) for gap in gaps_of(current)], now)


def _following(gap: Gap, old: Schedule, new: Schedule, now: datetime) -> Gap:
    day = day_of(old, gap.first)
    before, after = (
        list(takewhile(day.covers, islice(one.upcoming(max(day.first - TICK, now)), _FEW))) for one in (old, new)
    )
    places = [index for index, at in enumerate(before) if gap.covers(at)]
    follows = places and gap[:2] != day[:2] and gap.last <= day.last and len(before) == len(after) < _FEW
    return gap._replace(first=after[places[0]], last=after[places[-1]]) if follows else gap


def occurrences(schedule: Schedule, gap: Gap, since: datetime) -> list[datetime]:
    first = gap.first_of(schedule, since)
    return [first, *takewhile(gap.covers, islice(schedule.upcoming(first), _MINUTES_A_DAY))] if first else []


def latest(schedule: Schedule, floor: datetime, moment: datetime) -> datetime | None:
    """The last occurrence after `floor` and up to `moment`. A schedule only looks ahead, so this looks ever wider."""
    reach = timedelta(minutes=1)
    while moment - reach / 2 > floor:
        if found := occurrences(schedule, Gap(moment - reach, moment), floor):
            return found[-1]
        reach *= 2
    return None


def nearest(schedule: Schedule, moment: datetime, now: datetime) -> datetime:
    """One on the same day counts first, even if it is over."""
    day = day_of(schedule, moment)
    found = [latest(schedule, min(utc(now), day.first - TICK), moment), schedule.after(moment)]
    return min(filter(None, found), key=lambda at: (not day.covers(at), abs(at - moment)), default=moment)


def _without(portion: Portion, current: Schedule, now: datetime) -> Iterator[Schedule | None]:
    base = current
    if portion.is_a_break_from_now:  # it takes the place of one that is on
        is_on = [gap for gap in gaps_of(current) if gap.instead is None and gap.covers(utc(now))]
        base = amended(series_of(current), [gap for gap in gaps_of(current) if gap not in is_on], now)
    for gaps in portion.gaps(base, now) if portion.just_once else ():
        left = _skipping(base, gaps, now)
        yield left if left.after(now) else None
    if portion.for_good and (split := portion.split(current)).named:
        left = amended(joined(split.rest, now), gaps_of(current), now) if split.rest else current
        yield left if split.rest and left.after(now) else None
    elif portion.for_good and not portion.just_once:  # an interval or a cron rule has no parts to take out
        yield from _without(portion._replace(just_once=True, for_good=False), current, now)
        yield from [None] * (not portion.when.habitual)


def _skipping(current: Schedule, new: list[Gap], now: datetime) -> Schedule:
    """What had been moved into a new gap is skipped too."""
    series = series_of(current)
    old = [
        gap._replace(instead=None) if gap.instead and any(one.covers(gap.instead) for one in new) else gap
        for gap in gaps_of(current)
    ]
    old = [gap for gap in old if gap.instead or not any(one.covers(gap.first) and one.covers(gap.last) for one in new)]
    return amended(series, [*old, *(gap for gap in new if holds(series, gap, now))], now)


def _is_small_hours(once: Once) -> bool:
    return wall_time(once.at, once.zone).hour < _DAWN
