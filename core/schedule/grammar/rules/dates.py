"""Calendar dates: "3 March", "March the third 2027", "2027-03-03", "04/03", "the 31st"."""

import re
from calendar import monthrange
from datetime import date

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import FURTHEST_YEARS, TOO_FAR, Day, Span, Unit
from core.schedule.grammar.rules.numbers import counted
from core.schedule.grammar.tokens import Kind
from core.schedule.timing.words import MONTHS, ordinal

MONTH = Symbol[int]("month")
YEAR = Symbol[int]("year")
NTH = Symbol[int]("nth")
DATE = Symbol[Day]("date")
MONTHDAY = Symbol[Day]("monthday")

MONTH.means(counted(" ".join(MONTHS).lower(), 1))
MONTH.listed("months", separator="(,|[,] and|/) [in|every]")
NTH.includes("<ordinal>")
NTH.rule("<number>")(lambda number: number if number < 100 else None)
NTH.listed("nths", separator=", [the]")


@YEAR.rule("[,|of|in|-|/] <digits>")
def _year(digits: str) -> int | None:
    # Other four-figure numbers are times: "3 March 0900".
    return int(digits[:9]) if len(digits) > 4 or (len(digits) == 4 and digits >= "1990") else None


@YEAR.rule("[,] ' <digits>", "(-|/) <digits>")
def _short_year(digits: str) -> int | None:
    return 2000 + int(digits) if len(digits) == 2 else None


@YEAR.rule("[,|of|in] two thousand [and] <spelled>", "[,|of|in] twenty <tens> [-] <spelled:ones>")
def _spelled_year(spelled: int, tens: int = 0) -> int:
    return 2000 + tens + spelled


@YEAR.rule("[,|of] this year")
def _this_year(today: date) -> int:
    return today.year


@YEAR.rule("[,|of] next year")
def _next_year(today: date) -> int:
    return today.year + 1


@DATE.rule(
    "[the] <nth> [.|-|/] [day] [of] <month> [<year>]",
    "<month> [,|.|-|/] [the] <nth> [<year>]",
    "<year> [-|/|,] <month> [-|/] <nth>",
    "<year> [,] <nth> [of] <month>",
)
def calendar_day(today: date, month: int, nth: int, year: int | None = None) -> Day:
    """With no year, the next such date, today included."""
    if year is not None and not 1900 <= year <= today.year + FURTHEST_YEARS:
        return Day(fault=TOO_FAR)
    years = range(today.year, today.year + 9) if year is None else [year]  # leap days can be eight years apart
    dates = [date(each, month, nth) for each in years if 1 <= nth <= monthrange(each, month)[1]]
    if not dates:
        return Day(
            fault=f"{nth} {MONTHS[month - 1]}{f' {year}' if year else ''} doesn't exist.", month=month, year=year
        )
    return Day((next((day for day in dates if day >= today), dates[0]),), monthday=nth, month=month, year=year)


@DATE.rule("[the] <nth> <month> <digits>")
def _with_short_year(nth: int, month: int, digits: str, today: date) -> Day | None:
    """As in "18 Dec 27", where the last number is too high for an hour."""
    is_year = len(digits) == 2 and int(digits) > 24 and 0 <= 2000 + int(digits) - today.year <= 5
    return calendar_day(today, month, nth, 2000 + int(digits)) if is_year else None


@DATE.token(Kind.DATE)
def _in_figures(word: str, today: date) -> Day:
    """Day and month may come in either order, so 04/03 has two readings."""
    first, second, *rest = map(int, re.split(r"\D", word))
    if first > 99:
        year, orders = first, [(second, rest[0])]
    else:
        year, orders = (rest[0] + (2000 if rest[0] < 100 else 0) if rest else 0), [(second, first), (first, second)]
    days = [calendar_day(today, month, nth, year or None) for month, nth in dict.fromkeys(orders) if 1 <= month <= 12]
    real = [day for day in days if not day.fault]
    if len(real) == 2:
        return Day(tuple(sorted(day.dates[0] for day in real)))
    return (real or days or [Day(fault=f"{word} isn't a date.")])[0]


@DATE.rule("<digits>")
def _run_together(digits: str, today: date) -> Day | None:
    is_date = len(digits) == 8 and digits.startswith("20")
    return _in_figures(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}", today) if is_date else None


@DATE.rule("<first:digits> (/|-|.) <second:digits> (/|-|.) <third:digits>")
def _spaced_out(first: str, second: str, third: str, today: date) -> Day | None:
    is_date = sorted(map(len, (first, second, third)))[1:] in ([1, 4], [2, 4]) and len(second) <= 2
    return _in_figures(f"{first}/{second}/{third}", today) if is_date else None


@DATE.rule("on <decimal>")
def _with_a_dot(decimal: str, today: date) -> Day | None:
    """Only "on" tells 22.4 from a number, and only a real date tells it from the time 8.45."""
    day = _in_figures(decimal, today) if len(decimal) <= 5 and decimal.index(".") <= 2 else None
    return None if not day or day.fault else day


@DATE.rule("on <first:nth> - <second:nth>")
def _with_a_dash(first: int, second: int, today: date) -> Day | None:
    return _with_a_dot(f"{first}.{second}", today)


@MONTHDAY.rule("[the] <nth:ordinal> [day]", "the <nth:number>", "day <nth:number>")
def month_day(today: date, nth: int) -> Day:
    """The next day with that number; a negative one counts from the month's end."""
    if not (1 <= nth <= 31 or -28 <= nth < 0):
        return Day(fault=f"No month has a {ordinal(abs(nth))}.")
    months = (Span(ahead, Unit.MONTH).after(today.replace(day=1)) for ahead in range(3))
    lengths = ((month, monthrange(month.year, month.month)[1]) for month in months)
    dates = (month.replace(day=nth if nth > 0 else length + 1 + nth) for month, length in lengths if nth <= length)
    return Day((next(day for day in dates if day >= today),), monthday=nth)
