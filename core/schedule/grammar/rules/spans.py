"""Lengths of time: "90 minutes", "an hour and a half", "1h30", "three working days"."""

from fractions import Fraction

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import Span, Unit
from core.schedule.grammar.rules import numbers  # noqa: F401 (its symbols are named in patterns)

UNIT = Symbol[Span]("unit")
LETTER = Symbol[Span]("letter")
AMOUNT = Symbol[Fraction]("amount")
LENGTH = Symbol[Span]("length")
SPAN = Symbol[Span]("span")

_HALF = Fraction(1, 2)

UNIT.means(
    {
        "second|seconds": Span(1, Unit.SECOND),
        "minute|minutes": Span(1, Unit.MINUTE),
        "hour|hours": Span(1, Unit.HOUR),
        "day|days": Span(1, Unit.DAY),
        "(business|working|work) (day|days)|workday|workdays|weekday|weekdays": Span(1, Unit.WORKING_DAY),
        "week|weeks": Span(1, Unit.WEEK),
        "fortnight|fortnights": Span(2, Unit.WEEK),
        "month|months": Span(1, Unit.MONTH),
        "year|years": Span(1, Unit.YEAR),
    }
)
LETTER.means(
    {
        "s": Span(1, Unit.SECOND),
        "m|mn": Span(1, Unit.MINUTE),
        "h": Span(1, Unit.HOUR),
        "d": Span(1, Unit.DAY),
        "w": Span(1, Unit.WEEK),
        "y": Span(1, Unit.YEAR),
    }
)
AMOUNT.means(
    {
        "a|an": Fraction(1),
        "[a] couple [of]": Fraction(2),
        "[a|one] half [-] [of] [a|an]|1/2 [a|an]|½ [a|an]": _HALF,
        "[a|one] quarter [-] [of] [a|an]": Fraction(1, 4),
        "(three|3) quarters of (a|an)": Fraction(3, 4),
    }
)
AMOUNT.rule("<number>", "<number:decimal>")(lambda number: Fraction(number))
AMOUNT.rule("<number> (and [a] half|1/2|½)")(lambda number: number + _HALF)
AMOUNT.rule("<number> and a quarter")(lambda number: number + _HALF / 2)


@LENGTH.rule("<amount> [more] [-] <unit>", "<amount:number> <unit:letter>", "<amount:decimal> <unit:letter>")
def _length(amount: Fraction | int | str, unit: Span) -> Span | None:
    """A fraction is taken in the next smaller unit that it fills exactly."""
    total = Fraction(amount) * unit.amount
    if total.denominator == 1:
        return Span(int(total), unit.unit)
    if unit.unit is Unit.YEAR:
        return _length(total * 12, Span(1, Unit.MONTH))
    if unit.elapsed or unit.unit is Unit.DAY:
        return Span(round(total * unit.unit.value), Unit.SECOND)
    return None


@LENGTH.rule("<amount> <unit> and [a] half")
def _and_a_half(amount: Fraction, unit: Span) -> Span | None:
    return _length(amount + _HALF, unit)


@LENGTH.rule("<amount> <unit> and [a] quarter")
def _and_a_quarter(amount: Fraction, unit: Span) -> Span | None:
    return _length(amount + _HALF / 2, unit)


@LENGTH.rule("<hours:number> (h|hour|hours) <minutes:digits>")
def _hours_and_minutes(hours: int, minutes: str) -> Span | None:
    return Span(hours * 60 + int(minutes), Unit.MINUTE) if len(minutes) == 2 and int(minutes) < 60 else None


LENGTH.listed("lengths", separator="[,] [and]")


@SPAN.rule("<lengths>")
def _sum(lengths: tuple[Span, ...]) -> Span | None:
    units = [length.unit for length in lengths]
    if [unit.value for unit in units] != sorted({unit.value for unit in units}, reverse=True):
        return None
    seconds = sum(length.seconds for length in lengths)
    if len(units) == 1 or units == [Unit.YEAR, Unit.MONTH] or set(units) <= _OF_FIXED_LENGTH:
        return Span(seconds // units[-1].value, units[-1])
    return None


_OF_FIXED_LENGTH = {Unit.SECOND, Unit.MINUTE, Unit.HOUR, Unit.DAY, Unit.WEEK}
