"""From what was said to what is meant: turns a `When` into schedules, given the moment it was said."""

from collections.abc import Sequence
from datetime import datetime
from itertools import product

from core.schedule.grammar.parts import TOO_FAR, When
from core.schedule.grammar.resolve.hours import Lean, either_half, times_of
from core.schedule.grammar.resolve.one_off import one_off
from core.schedule.grammar.resolve.outcomes import MOST_OPTIONS, AskError, Options, UnclearError
from core.schedule.grammar.resolve.recurring import recurring
from core.schedule.timing import Once, Schedule, Several

__all__ = ["AskError", "Lean", "Options", "UnclearError", "resolve", "times_of"]


def resolve(whens: Sequence[When], now: datetime, lean: Lean) -> Options:
    """The likely readings of one repeat, or of any number of one-off times.

    Raises AskError if the person must say more, and UnclearError if the parts don't add up to anything.
    """
    for when in whens:
        _check(when)
    try:
        if len(whens) == 1:
            options = _alone(whens[0], now, lean)
        elif any(when.repeats for when in whens):
            raise UnclearError
        else:
            options = _together([one_off(when, now, lean) for when in whens])
    except OverflowError:
        raise AskError(TOO_FAR) from None
    options = list(dict.fromkeys(options))
    if len(options) > MOST_OPTIONS:
        raise UnclearError
    return options


def _check(when: When) -> None:
    for part in (*when.days, when.start, when.end, *when.clocks, *(when.window or ()), when.end_clock):
        if part and part.fault:
            raise AskError(part.fault)
    if any(span and span.too_long for span in (when.delay, when.offset, when.period, when.lasting)):
        raise AskError(TOO_FAR)


def _alone(when: When, now: datetime, lean: Lean) -> Options:
    """Of am and pm, one may have passed."""
    options: Options = []
    asks: list[AskError] = []
    for half in either_half(when, lean):
        try:
            options += (recurring if when.repeats else one_off)(half, now, lean)
        except AskError as ask:
            asks.append(ask)
    if not options:
        raise asks[0]
    return options


def _together(each: list[Options]) -> Options:
    if sum(len(options) > 1 for options in each) > 1:
        raise UnclearError
    return [_joined(schedules) for schedules in product(*each)]


def _joined(schedules: Sequence[Schedule]) -> Schedule:
    moments: list[datetime] = []
    for schedule in schedules:
        assert isinstance(schedule, Once | Several)
        moments += [schedule.at] if isinstance(schedule, Once) else schedule.moments
    joined = Several(tuple(moments), schedules[0].zone, any(schedule.pinned for schedule in schedules))
    return joined if len(joined.moments) > 1 else Once(joined.moments[0], joined.zone, joined.pinned)
