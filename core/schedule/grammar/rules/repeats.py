"""How often: "daily", "every other week", "weekdays", "Sunday nights", "twice a day", and cron."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import DAILY, Day, Daypart, Span, Unit, When
from core.schedule.grammar.rules.clocks import AFTERNOON, EVENING, MORNING, NIGHT
from core.schedule.grammar.rules.dates import month_day
from core.schedule.grammar.rules.days import placed, week_day
from core.schedule.grammar.tokens import Kind
from core.schedule.timing.days import WEEKEND, WORKING_DAYS

Weekdays = tuple[int, ...]

RUN = Symbol[Weekdays]("run")
"""Words that stand for some weekdays of every week."""
SOME_DAYS = Symbol[Weekdays]("some_days")
WEEKDAYS = Symbol[Weekdays]("weekdays")
DAYPARTS = Symbol[Daypart]("plural_daypart")
TIMES = Symbol[int]("times")
NTH_ONE = Symbol[int]("nth_one")
PERIOD = Symbol[Span]("period")
CRON = Symbol[str]("cron")
REPEAT = Symbol[When]("repeat")

RUN.means(
    {
        "weekday|weekdays|workday|workdays|(business|working|work|week) (day|days)": WORKING_DAYS,
        "weekends|weekend days": WEEKEND,
        "mwf": (0, 2, 4),
        "m - f": WORKING_DAYS,
    }
)
RUN.rule("<plural>")(lambda plural: (plural,))


@RUN.rule("[from] (<first:weekday>|<first:plural>) (to|through|-|until) (<last:weekday>|<last:plural>)")
def _weekday_range(first: int, last: int) -> Weekdays:
    return tuple((first + step) % 7 for step in range((last - first) % 7 + 1))


SOME_DAYS.includes("<run>")
SOME_DAYS.rule("<weekday> ['s]")(lambda weekday: (weekday,))
SOME_DAYS.means({"[the] weekend [day]": WEEKEND})
SOME_DAYS.listed("day_groups", separator="[,|[,] and|/|+] [on|every]")
WEEKDAYS.rule("<day_groups>")(lambda day_groups: tuple(dict.fromkeys(day for group in day_groups for day in group)))
DAYPARTS.means({"mornings": MORNING, "afternoons": AFTERNOON, "evenings": EVENING, "nights": NIGHT})
TIMES.means({"once": 1, "twice": 2, "thrice": 3})
TIMES.includes("<number> (times|time|x)")
NTH_ONE.includes("<ordinal>")
NTH_ONE.means({"other|alternate": 2})

REPEAT.means({"every second": When(period=Span(1, Unit.SECOND))})  # and not the 2nd of each month
REPEAT.means({"recurring|repeating": When(habitual=True)})
REPEAT.means({"[at] the (top|start) of every hour": When(period=Span(1, Unit.HOUR), past_hour=0)})
PERIOD.includes("every [single] <unit>", "every <span>")
PERIOD.means(
    {
        "hourly": Span(1, Unit.HOUR),
        "every hour and a half": Span(90, Unit.MINUTE),
        "half [-] hourly": Span(30, Unit.MINUTE),
        "daily|everyday|(7|seven) days a week|every day of the week|all week long": DAILY,
        "weekly": Span(1, Unit.WEEK),
        "fortnightly|biweekly|bi [-] weekly": Span(2, Unit.WEEK),
        "monthly": Span(1, Unit.MONTH),
        "quarterly|every quarter": Span(1, Unit.QUARTER),
        "yearly|annually|annual": Span(1, Unit.YEAR),
    }
)


@PERIOD.rule("every <nth_one> <unit>", "[on] alternate <unit>")
def _every_other(unit: Span, nth_one: int = 2) -> Span:
    return Span(nth_one * unit.amount, unit.unit)


def on_weekdays(weekdays: Weekdays, today: date) -> When:
    return When(days=tuple(week_day(weekday, today) for weekday in weekdays), habitual=True)


@REPEAT.rule("[on|once] every [single] <weekdays>", "[on|at|during] [the|all] <weekdays:run> [only]")
def _every_weekday(weekdays: Weekdays, today: date) -> When:
    return on_weekdays(weekdays, today)


@REPEAT.rule("[on] [<before:weekdays> [,|[,] and|/]] <run> [[,|[,] and|/] <after:weekdays>]")
def _list_with_a_plural(run: Weekdays, today: date, before: Weekdays = (), after: Weekdays = ()) -> When:
    return on_weekdays(before + run + after, today)


@REPEAT.rule("[on] <first:weekday> [/] <second:weekday> [/] <weekday_row>")
def _timetable(first: int, second: int, weekday_row: Weekdays, today: date) -> When | None:
    """A timetable is written "Mon Wed Fri", where "Fri Sat Sun" is as likely just the days ahead."""
    weekdays = (first, second, *weekday_row)
    has_gaps = any((later - earlier) % 7 > 1 for earlier, later in pairwise(weekdays))
    return on_weekdays(weekdays, today) if has_gaps else None


@REPEAT.rule("[on] [every] <weekdays> <daypart:plural_daypart>", "[on] (weeknights|every weeknight|week nights)")
def _sunday_nights(today: date, weekdays: Weekdays = WORKING_DAYS, daypart: Daypart = NIGHT) -> When:
    return replace(on_weekdays(weekdays, today), dayparts=(daypart,))


@REPEAT.rule("(every other|[on|every] (alternate|alternating)) <weekdays>", "every <number> <weekdays:run>")
def _every_other_weekday(weekdays: Weekdays, today: date, number: int = 2) -> When | None:
    if weekdays == WORKING_DAYS:  # every second working day is not a weekly pattern
        return None
    return replace(
        on_weekdays(weekdays[:1] if weekdays == WEEKEND else weekdays, today), period=Span(number, Unit.WEEK)
    )


@REPEAT.rule("every <ordinal> <weekday>")
def _every_second_tuesday(ordinal: int, weekday: int, today: date) -> When | None:
    """Of the month, or in turn? The day keeps both readings, for the rest of the phrase to settle."""
    day = placed((ordinal,), (weekday,), today)
    if day is None:
        return None
    return When(days=(replace(day, weekday=weekday) if ordinal > 1 else day,), habitual=True)


@REPEAT.rule("every <ordinal> day")
def _every_third_day(ordinal: int) -> When | None:
    """Ahead of the next rule, which would take it for the 3rd of each month."""
    return When(period=Span(ordinal, Unit.DAY)) if ordinal > 1 else None


@REPEAT.rule("[on] every <days>")
def _every_such_day(days: tuple[Day, ...]) -> When | None:
    return When(days=days, habitual=True) if all(day.monthday or day.places or day.fault for day in days) else None


@REPEAT.rule("[of|in] every <months>", "(every year|yearly|annually) [,] in <months>")
def _every_january(months: tuple[int, ...]) -> When:
    return When(months=tuple(sorted(set(months))), period=Span(1, Unit.YEAR))


@REPEAT.rule("[of|in|on|once] [[and] [then] (repeat|repeating|recurring) [it]|and then|then] <period> [after that]")
def _period(period: Span) -> When:
    return When(period=period)


@REPEAT.rule("every [single] <dayparts>", "nightly")
def _every_morning(dayparts: tuple[Daypart, ...] = (NIGHT,)) -> When:
    return When(dayparts=dayparts, habitual=True)


@REPEAT.rule("[in the|on] <daypart:plural_daypart>")
def _mornings(daypart: Daypart) -> When:
    return When(dayparts=(daypart,), habitual=True)


@REPEAT.rule("[for|on] the next <number> <plural>")
def _next_three_mondays(number: int, plural: int, today: date) -> When:
    return replace(on_weekdays((plural,), today), lasting=Span(number, Unit.WEEK))


@REPEAT.rule("[for|on] the next <number> <daypart:plural_daypart>")
def _next_three_mornings(number: int, daypart: Daypart) -> When:
    return replace(_mornings(daypart), lasting=Span(number, Unit.DAY))


@REPEAT.rule("every <nth_one> <daypart>")
def _every_other_morning(nth_one: int, daypart: Daypart) -> When:
    return When(dayparts=(daypart,), period=Span(nth_one, Unit.DAY))


@REPEAT.rule("<times> (a|an|per|every) <period:unit>", "<times> <period>", "<times:number> days (a|per) <period:unit>")
def _times_per(times: int, period: Span) -> When | None:
    return When(period=period, per_period=times) if times == 1 or not period.elapsed else None


@REPEAT.rule("<times> (a|per|every) week [,|:|-] [on] <weekdays>")
def _times_a_week(times: int, weekdays: Weekdays, today: date) -> When:
    return replace(on_weekdays(weekdays, today), period=Span(1, Unit.WEEK), per_period=times)


@REPEAT.rule("[at|on] [the] (start|beginning) of <period>")
def _start_of_each(period: Span, today: date) -> When | None:
    return _edge_of_each(period, month_day(today, 1), week_day(0, today))


@REPEAT.rule("[at|on] [the] end of <period>")
def _end_of_each(period: Span, today: date) -> When | None:
    return _edge_of_each(period, month_day(today, -1), week_day(WORKING_DAYS[-1], today))


def _edge_of_each(period: Span, of_month: Day, of_week: Day) -> When | None:
    day = {Unit.MONTH: of_month, Unit.QUARTER: of_month, Unit.WEEK: of_week}.get(period.unit)
    return When(days=(day,), period=period) if day else None


CRON.token(Kind.CRON)(lambda word: word)
CRON.token(Kind.QUOTE)(lambda word: word[1:-1] if re.fullmatch(Kind.CRON.value, word[1:-1], re.IGNORECASE) else None)


@REPEAT.rule("[on|at|with|using] [the] [cron|crontab] [schedule|expression] [:] <cron>")
def _cron(cron: str) -> When:
    return When(cron=cron)
