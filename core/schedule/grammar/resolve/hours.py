"""Settles the time of day: whether "at 7" is am or pm, and what "in the morning" stands for.

Times here are lengths from the start of a day, so that "tonight at 1" can be 25 hours into today.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from core.schedule.grammar.parts import DAILY, Clock, When
from core.schedule.grammar.resolve.outcomes import UnclearError
from core.schedule.timing.days import WORKING_DAYS

DAY = timedelta(days=1)
HOUR = timedelta(hours=1)
USUAL_TIME = 9 * HOUR
_DAWN_OR_DUSK = (6,)
"""The hours at which a daily habit is as likely to open the day as to close it."""


class Lean(NamedTuple):
    """Where an hour with no am or pm falls: in the twelve hours from `earliest`."""

    earliest: timedelta = 7 * HOUR
    firm: bool = False
    """Whether that holds even when the other reading comes sooner."""
    torn: bool = False
    """Whether to offer both when the other comes sooner: an alarm "for 7", set at noon."""
    open_hours: range = range(0)
    """Hours for which to offer both, whatever the day: a party "on Saturday at 10"."""


def either_half(when: When, lean: Lean) -> list[When]:
    """A phrase as it is, or its pm and am readings if nothing makes one of them much the likelier."""
    if len(when.clocks) != 1 or when.clocks[0].sure or when.dayparts or when.is_interval:
        return [when]
    (clock,) = when.clocks
    is_daily = when.repeats and (len(when.days) >= len(WORKING_DAYS) if when.days else when.period == DAILY)
    is_open = clock.hour in lean.open_hours and (when.days or when.repeats)
    if is_open or (is_daily and clock.hour in _DAWN_OR_DUSK and lean.earliest == Lean().earliest):
        return [replace(when, clocks=(clock._replace(hour=clock.hour + half, sure=True),)) for half in (12, 0)]
    return [when]


def times_of(when: When, lean: Lean) -> list[timedelta]:
    """The times of day that a phrase names, or the usual one."""
    if not when.clocks:
        return [daypart.usual * HOUR for daypart in when.dayparts] or [USUAL_TIME]
    if not when.dayparts:
        return in_order(when.clocks, lean)
    if len(when.dayparts) not in (1, len(when.clocks)):
        raise UnclearError
    dayparts = when.dayparts * (len(when.clocks) // len(when.dayparts))
    settled = [daypart.settle(clock) for daypart, clock in zip(dayparts, when.clocks, strict=True)]
    if not all(settled):
        raise UnclearError
    return [clock.candidates()[0] for clock in settled if clock]


def in_order(clocks: Sequence[Clock], lean: Lean) -> list[timedelta]:
    """People list times as they come, so one that is settled settles its neighbours: "9, 1 and 5pm"."""
    anchor = next((index for index, clock in enumerate(clocks) if clock.sure), 0)
    times = [_leaning(clocks[anchor], lean)]
    for clock in reversed(clocks[:anchor]):
        times.insert(0, max((at for at in clock.candidates() if at < times[0]), default=_leaning(clock, lean)))
    for clock in clocks[anchor + 1 :]:
        later = (at for at in clock.candidates() if times[-1] < at <= DAY and not clock.sure)
        times.append(next(later, _leaning(clock, lean)))
    return times


def _leaning(clock: Clock, lean: Lean) -> timedelta:
    candidates = clock.candidates()
    if clock.sure:
        return candidates[0]
    # The hour decides, not the minutes before it: "ten to seven" goes with seven.
    return next(at for at, hour in zip(candidates, clock.hours(), strict=True) if hour * HOUR >= lean.earliest)
