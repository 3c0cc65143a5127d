"""The stretch of the past that a question names. The schedule's grammar looks ahead; this looks back."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # their first months, in the north
_NUMBERS = {"a": 1, "an": 1, "couple of": 2, "few": 3} | {
    word: number
    for number, word in enumerate("one two three four five six seven eight nine ten".split(), start=1)  # noqa: SIM905
}
_AS_MATCHED = str.maketrans("İıſ", "iis")  # a pattern that ignores case takes them so, and `lower` does not
_YEARS_BACK = 20  # for a date without one
_PARTS = {
    "MONTH": rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(name[:3] for name in MONTHS)}|sept)\b\.?)",
    "DAY": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "YEAR": r"(?P<year>(?:19|20)\d\d|(?:last|this) year)",
    "COUNT": rf"(?:a )?(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)})",
    "UNIT": r"(?P<unit>day|week|month|year)",
    "SEASON": rf"(?P<season>{'|'.join(_SEASONS)})",
    "WEEKDAY": rf"(?P<weekday>{'|'.join(WEEKDAYS)})",
}
_SIDE = re.compile(r"(?i)\b(?P<near>(?:day|night|week|weekend)s? )?(?P<side>before|until|since|after) (?:the )?\Z")

Span = tuple[date, date]  # the first day, and the day after the last
_Rule = Callable[..., list[Span]]
_RULES: list[tuple[re.Pattern[str], _Rule]] = []


@dataclass(frozen=True)
class Period:
    spans: list[Span]  # the likeliest first
    words: slice  # where in the question it is named


def find(question: str, today: date) -> Period | None:
    question = question.translate(_AS_MATCHED)
    for pattern, rule in _RULES:
        for match in pattern.finditer(question):
            try:
                spans = rule(today, **{name: text.lower() for name, text in match.groupdict("").items()})
            except ValueError:  # there is no such day
                continue
            side = _SIDE.search(question, 0, match.start())
            if spans and side and not side["near"]:
                start, end = spans[0]
                spans = [
                    {"before": (date.min, start), "until": (date.min, end)}.get(side[2].lower(), (start, date.max))
                ]
            if spans:
                return Period(spans, slice(*match.span()))
    return None


def _rule(*patterns: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        for pattern in patterns:
            whole = re.sub("|".join(sorted(_PARTS, key=len, reverse=True)), lambda part: _PARTS[part[0]], pattern)
            _RULES.append((re.compile(rf"\b(?:{whole})(?!\w)", re.IGNORECASE), rule))
        return rule

    return register


@_rule(r"YEAR-(?P<month>\d\d)-DAY", r"DAY (?:of )?MONTH(?:,? ?YEAR)?", r"MONTH (?:the )?DAY(?:(?:, ?| )YEAR)?")
def _day(today: date, day: str, month: str, year: str) -> list[Span]:
    firsts = (date(one, _month(month), 1) for one in _years(today, year))
    days = [one for first in firsts if (one := first + timedelta(int(day) - 1)).day == int(day)]
    return [_span(one, "day") for one in days if year or one <= today]


@_rule(
    r"MONTH,? (?:of )?YEAR",
    r"(?P<which>last|this) MONTH",
    r"(?:(?<=\bin )|(?<=\bof )|(?<=since )|(?<=during )|(?<=before )|(?<=after )|(?<=until ))MONTH",
    r"(?=[a-z]{6})MONTH",  # alone, the shorter ones may be names or verbs
)
def _whole_month(today: date, month: str, year: str = "", which: str = "") -> list[Span]:
    return _pick(today, [_span(date(one, _month(month), 1), "month") for one in _years(today, year)], year, which)


@_rule(r"SEASON,? (?:of )?YEAR", r"(?P<which>last|this|in|in the|over the|during the) SEASON")
def _season(today: date, season: str, year: str = "", which: str = "") -> list[Span]:
    starts = (date(one, _SEASONS[season], 1) for one in _years(today, year))
    return _pick(today, [(start, start + relativedelta(months=3)) for start in starts], year, which)


@_rule(r"COUNT UNITs? (?:ago|back)")
def _ago(today: date, count: str, unit: str) -> list[Span]:
    return [_span(today - _length(unit, count), unit)]


@_rule(r"(?:last|past) COUNT UNITs", r"(?:past|(?<=the )last) UNIT(?! of)")
def _lately(today: date, unit: str, count: str = "1") -> list[Span]:
    return [(today - _length(unit, count), today + timedelta(1))]


@_rule(r"(?P<which>last|this) weekend")
def _weekend(today: date, which: str) -> list[Span]:
    saturday = today - timedelta((today.weekday() - 5) % 7)
    saturday -= timedelta(7 if which == "last" and today.weekday() >= 5 else 0)
    return [(saturday, saturday + timedelta(2))]


@_rule(r"(?P<which>last|this) UNIT(?! of)")
def _this_or_last(today: date, which: str, unit: str) -> list[Span]:
    return [_span(today - _length(unit, "1" if which == "last" else "0"), unit)]


@_rule(r"(?P<word>day before yesterday|yesterday|last night|today|tonight|this (?:morning|afternoon|evening))")
def _near_day(today: date, word: str) -> list[Span]:
    back = {"day before yesterday": 2, "yesterday": 1, "last night": 1}.get(word, 0)
    return [_span(today - timedelta(back), "day")]


@_rule(r"(?:last|on|(?<=since )) ?WEEKDAY")
def _weekday(today: date, weekday: str) -> list[Span]:
    return [_span(today - timedelta((today.weekday() - WEEKDAYS.index(weekday)) % 7 or 7), "day")]


@_rule(r"(?:(?<=\bin )|(?<=\bof )|(?<=since )|(?<=during )|(?<=before )|(?<=after )|(?<=until ))YEAR")
def _whole_year(today: date, year: str) -> list[Span]:
    return [_span(date(one, 1, 1), "year") for one in _years(today, year)]


def _pick(today: date, spans: list[Span], year: str, which: str) -> list[Span]:
    """ "Last March" is the latest that is over. "In March" may be any."""
    begun = [span for span in spans if year or span[which == "last"] <= today]
    return begun[:1] if which in ("last", "this") else begun


def _years(today: date, year: str) -> Iterator[int]:
    if year:
        yield int(year) if year.isdecimal() else today.year - year.startswith("last")
    else:
        yield from range(today.year, today.year - _YEARS_BACK, -1)


def _month(name: str) -> int:
    return int(name) if name.isdecimal() else [month[:3] for month in MONTHS].index(name[:3]) + 1


def _length(unit: str, count: str) -> relativedelta:
    one = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "month": relativedelta(months=1)}
    return one.get(unit, relativedelta(years=1)) * (int(count) if count.isdecimal() else _NUMBERS[count])


def _span(day: date, unit: str) -> Span:
    """The day, week, month or year that it falls in."""
    starts = {"week": day - timedelta(day.weekday()), "month": day.replace(day=1), "year": date(day.year, 1, 1)}
    start = starts.get(unit, day)
    return start, start + _length(unit, "1")
