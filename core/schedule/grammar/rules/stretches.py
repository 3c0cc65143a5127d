"""Runs of days: "next week", "this month", "July"."""

from datetime import date, timedelta

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import FURTHEST_YEARS, Span, Stretch, Unit
from core.schedule.grammar.rules import dates  # noqa: F401 (its symbols are named in patterns)

AHEAD = Symbol[int]("ahead")
STRETCH = Symbol[Stretch]("stretch")
WHOLE_MONTH = Symbol[Stretch]("whole_month")

AHEAD.means({"last": -1, "this|[the] rest of (the|this)|the current": 0, "next|[the] (following|coming)": 1})


def _from(first: date, unit: Unit, ahead: int = 0) -> Stretch:
    return Stretch(Span(ahead, unit).after(first), Span(ahead + 1, unit).after(first) - timedelta(days=1))


@STRETCH.rule("<ahead> week", "the week after next")
def _week(today: date, ahead: int = 2) -> Stretch:
    return _from(today - timedelta(days=today.weekday()), Unit.WEEK, ahead)


@STRETCH.rule("<ahead> month", "the month after next")
def _month(today: date, ahead: int = 2) -> Stretch:
    return _from(today.replace(day=1), Unit.MONTH, ahead)


@STRETCH.rule("<ahead> year")
def _year(today: date, ahead: int) -> Stretch:
    return _from(date(today.year, 1, 1), Unit.YEAR, ahead)


@WHOLE_MONTH.rule("[this] <month> [<year>]")
def _named_month(month: int, today: date, year: int | None = None) -> Stretch | None:
    year = year or today.year + (month < today.month)
    return _from(date(year, month, 1), Unit.MONTH) if year <= today.year + FURTHEST_YEARS else None


@STRETCH.rule("next <month>")
def _next_named_month(month: int, today: date) -> Stretch | None:
    return _named_month(month, today, today.year + 1) if month <= today.month else None
