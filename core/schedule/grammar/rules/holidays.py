"""Named days. Those that fall differently from one country to the next are read only where we know how."""

from collections.abc import Callable
from datetime import date, datetime, timedelta

from dateutil.easter import easter

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import FURTHEST_YEARS, TOO_FAR, Day
from core.schedule.grammar.rules import dates  # noqa: F401 (its symbols are named in patterns)
from core.schedule.timing import MonthlyByWeekday

InYear = Callable[[int], Day]

FEAST = Symbol[InYear]("feast")
US_FEAST = Symbol[InYear]("us_feast")
HOLIDAY = Symbol[Day]("holiday")

_MONDAY, _THURSDAY, _SUNDAY = 0, 3, 6
_US_ZONES = (
    *("US/", "America/New_York", "America/Detroit", "America/Indiana", "America/Chicago", "America/Denver"),
    *("America/Boise", "America/Phoenix", "America/Los_Angeles", "America/Anchorage", "Pacific/Honolulu"),
)


def _fixed(month: int, day: int) -> InYear:
    return lambda year: Day((date(year, month, day),), monthday=day, month=month)


def _placed(month: int, place: int, weekday: int) -> InYear:
    pattern = MonthlyByWeekday((place,), (weekday,))
    return lambda year: Day(tuple(pattern.within(year, month)), month=month, places=(place,), among=(weekday,))


def _from(other: Callable[[int], date], days: int) -> InYear:
    return lambda year: Day((other(year) + timedelta(days=days),))


_THANKSGIVING = _placed(11, 4, _THURSDAY)

FEAST.means(
    {
        "[the] new (year ['s]|years) [day]": _fixed(1, 1),
        "[saint] (valentine ['s]|valentines) [day]": _fixed(2, 14),
        "[international] (women 's|womens) day": _fixed(3, 8),
        "saint (patrick ['s]|patricks|paddy 's) [day]": _fixed(3, 17),
        "april (fool ['s]|fools [']) [day]": _fixed(4, 1),
        "earth day": _fixed(4, 22),
        "may day|international (workers [']|worker 's) day": _fixed(5, 1),
        "cinco de mayo": _fixed(5, 5),
        "juneteenth": _fixed(6, 19),
        "canada day": _fixed(7, 1),
        "bastille day": _fixed(7, 14),
        "halloween": _fixed(10, 31),
        "all saints ['] day": _fixed(11, 1),
        "(bonfire|guy fawkes) (night|day)": _fixed(11, 5),
        "(veterans|remembrance|armistice) ['] day": _fixed(11, 11),
        "christmas eve": _fixed(12, 24),
        "christmas [day]": _fixed(12, 25),
        "boxing day": _fixed(12, 26),
        "new (year ['s]|years) eve|nye": _fixed(12, 31),
        "(shrove tuesday|pancake day|mardi gras)": _from(easter, -47),
        "ash wednesday": _from(easter, -46),
        "palm sunday": _from(easter, -7),
        "good friday": _from(easter, -2),
        "easter [sunday|day]": _from(easter, 0),
        "easter monday": _from(easter, 1),
        "black friday": _from(lambda year: _THANKSGIVING(year).dates[0], 1),
        "cyber monday": _from(lambda year: _THANKSGIVING(year).dates[0], 4),
    }
)
US_FEAST.means(
    {
        "(mlk|martin luther king [jr [.]]) day": _placed(1, 3, _MONDAY),
        "(presidents [']|president 's) day": _placed(2, 3, _MONDAY),
        "(mother 's|mothers) day": _placed(5, 2, _SUNDAY),
        "memorial day": _placed(5, -1, _MONDAY),
        "(father 's|fathers) day": _placed(6, 3, _SUNDAY),
        "independence day": _fixed(7, 4),
        "labor day": _placed(9, 1, _MONDAY),
        "columbus day": _placed(10, 2, _MONDAY),
        "thanksgiving [day]": _THANKSGIVING,
    }
)


@HOLIDAY.rule("<feast> [<year>]")
def _holiday(feast: InYear, today: date, year: int | None = None) -> Day:
    if year is not None:
        return feast(year) if year <= today.year + FURTHEST_YEARS else Day(fault=TOO_FAR)
    this_year = feast(today.year)
    return this_year if this_year.dates[0] >= today else feast(today.year + 1)


@HOLIDAY.rule("<feast:us_feast> [<year>]")
def _us_holiday(feast: InYear, now: datetime, year: int | None = None) -> Day | None:
    return _holiday(feast, now.date(), year) if str(now.tzinfo).startswith(_US_ZONES) else None
