"""Works out which days a repeat falls on, from how often it comes and which days were named."""

from collections.abc import Container

from core.schedule.grammar.parts import MONTHS_IN, Day, Span, Unit, When
from core.schedule.grammar.resolve.outcomes import AskError, UnclearError, the_date
from core.schedule.timing import Daily, Days, Monthly, MonthlyByWeekday, Weekly
from core.schedule.timing.days import WORKING_DAYS

_EVERY_DAY = range(7)
_EVERY_MONTH = range(1, 13)


def patterns_of(when: When, times_a_day: int) -> list[Days]:
    """The likely patterns: two for "every second Tuesday", else one."""
    periods = [when.period] if when.period else _implied_periods(when)
    if when.per_period is not None:
        if periods[0].unit is Unit.DAY and when.per_period != times_a_day:
            raise AskError(question="At what times?")
        if periods[0].unit is not Unit.DAY and when.per_period > 1 and when.per_period != len(when.days):
            raise AskError(question="On which days?")
    return [_by_month(when, period) if period.unit in MONTHS_IN else _by_week(when, period) for period in periods]


def is_yearly(when: When) -> bool:
    if when.period:
        return when.period.unit is Unit.YEAR
    return any(day.month or (when.within and (day.places or day.monthday)) for day in when.days)


def months_of(when: When) -> Container[int]:
    """The months that a repeat may begin in."""
    if is_yearly(when):
        if not (months := _months_named(when)) and not when.start:
            raise UnclearError
        return months or _EVERY_MONTH
    if when.period and when.period.unit is Unit.QUARTER and when.days and not when.start:
        place = when.days[0].monthday or when.days[0].places[0]
        return _EVERY_MONTH[2::3] if place < 0 else _EVERY_MONTH[::3] if place == 1 else _EVERY_MONTH
    return _EVERY_MONTH


def a_day_later(days: Days) -> Days:
    if not isinstance(days, Weekly) or (days.every > 1 and len(days.weekdays) > 1):
        raise UnclearError
    return Weekly(tuple((weekday + 1) % 7 for weekday in days.weekdays), every=days.every)


def _months_named(when: When) -> list[int]:
    months = {*when.months, *(day.month for day in when.days if day.month)}
    return sorted(months | ({when.within.first.month, when.within.last.month} if when.within else set()))


def _months_apart(when: When, period: Span) -> int:
    """A repeat has one step, so it can hold January and July, but not January and March."""
    months = _months_named(when) if is_yearly(when) else []
    if len(months) < 2:
        return period.amount * MONTHS_IN[period.unit]
    step = MONTHS_IN[Unit.YEAR] // len(months)
    each_has_its_own_day = len({(day.monthday, day.places) for day in when.days if day.month}) > 1
    if (
        when.within
        or period.amount > 1
        or each_has_its_own_day
        or months != list(range(months[0], months[0] + 12, step))
    ):
        raise UnclearError
    return step


def _implied_periods(when: When) -> list[Span]:
    if not when.days:
        if not (when.dayparts or when.window):
            raise AskError(question="How often?")
        return [Span(1, Unit.DAY)]
    if is_yearly(when):
        return [Span(1, Unit.YEAR)]
    day = when.days[0]
    if day.weekday is None:
        return [Span(1, Unit.MONTH)]
    return [Span(day.places[0], Unit.WEEK), Span(1, Unit.MONTH)] if day.places else [Span(1, Unit.WEEK)]


def _by_week(when: When, period: Span) -> Days:
    named = [day.weekday for day in when.days if day.weekday is not None]
    if len(named) < len(when.days):
        raise UnclearError
    if period.unit is Unit.WEEK:
        if not named and not when.start:
            raise AskError(question="On which day of the week?")
        weekdays, every = named or [the_date(when.start or Day()).weekday()], period.amount
    elif period.amount == 1:
        weekdays, every = named or list(_EVERY_DAY if period.unit is Unit.DAY else WORKING_DAYS), 1
    elif period.unit is Unit.DAY and not named and not when.skipped:
        return Daily(every=period.amount)
    else:
        raise UnclearError
    if not (kept := set(weekdays) - set(when.skipped)):
        raise AskError("That leaves no day of the week.")
    return Daily() if len(kept) == 7 and every == 1 else Weekly(tuple(kept), every=every)


def _by_month(when: When, period: Span) -> Days:
    every, days = _months_apart(when, period), when.days
    if when.skipped:
        raise UnclearError
    if not days:
        if not when.start:
            wants_a_month = is_yearly(when) and not when.months
            raise AskError(question="On which date?" if wants_a_month else "On which day of the month?")
        return Monthly((when.start.monthday or the_date(when.start).day,), every=every)
    if all(day.monthday for day in days):
        return Monthly(tuple(day.monthday for day in days if day.monthday), every=every)
    if all(day.places and day.among == days[0].among for day in days):
        return MonthlyByWeekday(tuple(place for day in days for place in day.places), days[0].among, every=every)
    raise UnclearError
