"""Days named from today: "tomorrow", "next Friday", "the last Monday", "two weeks before Christmas"."""

from datetime import date, datetime, timedelta

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import Day, Span, Stretch, Unit
from core.schedule.grammar.rules import holidays, spans, stretches  # noqa: F401 (their symbols are named in patterns)
from core.schedule.grammar.rules.dates import month_day
from core.schedule.grammar.rules.numbers import counted
from core.schedule.timing import MonthlyByWeekday
from core.schedule.timing.days import WORKING_DAYS
from core.schedule.timing.words import WEEKDAYS

WEEKDAY = Symbol[int]("weekday")
PLURAL = Symbol[int]("plural")
PLACE = Symbol[int]("place")
AMONG = Symbol[tuple[int, ...]]("among")
NEAR = Symbol[Day]("near")
NAMED = Symbol[Day]("named")
COUNTED = Symbol[Day]("counted")
DAY = Symbol[Day]("day")

SMALL_HOURS = 4
"""Before this hour, someone who has not yet slept may mean the same date by "tomorrow"."""

_FRIDAY, _SATURDAY, _SUNDAY = 4, 5, 6

WEEKDAY.means(counted(" ".join(WEEKDAYS).lower(), 0))
PLURAL.means(counted(" ".join(f"{name}s" for name in WEEKDAYS).lower(), 0))
PLACE.includes("<ordinal>")
PLACE.means({"last|final": -1, "penultimate|next [-] to [-] last|last but one": -2})
PLACE.rule("<ordinal> [-] [to|from] [-] [the] last")(lambda ordinal: -ordinal)
PLACE.listed("places", separator="(,|[,] and|/) [the]")
AMONG.rule("<weekday>", "<weekday:plural>")(lambda weekday: (weekday,))
AMONG.means({"weekday|workday|(business|working|work) day": WORKING_DAYS})


def coming(weekday: int, today: date) -> date:
    """Never today: "Friday", said on a Friday, is next week's."""
    return today + timedelta(days=(weekday - today.weekday() - 1) % 7 + 1)


@NEAR.rule("today|todays")
def _today(today: date) -> Day:
    return Day((today,))


@NEAR.rule("tomorrow|tomorrows|[the] next day|the following day")
def _tomorrow(now: datetime, today: date) -> Day:
    tomorrow = today + timedelta(days=1)
    return Day((today, tomorrow) if now.hour < SMALL_HOURS else (tomorrow,))


@NEAR.rule("yesterday")
def _yesterday(today: date) -> Day:
    return Day((today - timedelta(days=1),))


@NAMED.rule("<weekday>")
def _weekday(weekday: int, now: datetime, today: date) -> Day:
    day = week_day(weekday, today)
    just_begun = weekday == today.weekday() and now.hour < SMALL_HOURS
    return Day((today, *day.dates), weekday=weekday) if just_begun else day


@NAMED.rule("[this|the] (coming|upcoming) <weekday>")
def week_day(weekday: int, today: date) -> Day:
    return Day((coming(weekday, today),), weekday=weekday)


@NAMED.rule("this <weekday>")
def _this_weekday(weekday: int, today: date) -> Day:
    return Day((coming(weekday, today - timedelta(days=1)),))


@NAMED.rule("[this|the] (next|following) <weekday>", "<weekday> next")
def _next_weekday(weekday: int, today: date) -> Day:
    """While this week's is still to come, people disagree on which is meant."""
    day = coming(weekday, today)
    return Day((day, day + timedelta(weeks=1)) if weekday > today.weekday() else (day,))


@NAMED.rule("[the] <weekday> after next")
def _weekday_after_next(weekday: int, today: date) -> Day:
    return _next_weekday(weekday, today).moved(Span(1, Unit.WEEK))


@NAMED.rule("last <weekday>", "this past <weekday>")
def _last_weekday(weekday: int, today: date) -> Day:
    """In the past, unless a month follows: "last Friday of March"."""
    return Day((coming(weekday, today - timedelta(days=8)),), places=(-1,), among=(weekday,))


@NAMED.rule("[the] <places> <among> [(of|in) the month]")
def placed(places: tuple[int, ...], among: tuple[int, ...], today: date) -> Day | None:
    try:
        pattern = MonthlyByWeekday(places, among)
    except ValueError:  # "the 13th Friday" is a date and its weekday
        return None
    return Day((next(pattern.since(today, today)),), places=places, among=among)


@NAMED.rule("[the] next (weekday|workday|(business|working|work) day)")
def _next_working_day(today: date) -> Day:
    return Day((Span(1, Unit.WORKING_DAY).after(today),))


@NAMED.rule("[the] <place> day [of the month]", "[the] <place> of the month")
def _day_by_place(place: int, today: date) -> Day:
    return month_day(today, place)


@NAMED.rule("[the] end of [the] month|month [-] end|eom")
def _end_of_month(today: date) -> Day:
    return month_day(today, -1)


@NAMED.rule("[the] (start|beginning) of [the] month")
def _start_of_month(today: date) -> Day:
    return month_day(today, 1)


@NAMED.rule("[the] end of [the|this] week|eow")
def _end_of_week(today: date) -> Day:
    return _this_weekday(_FRIDAY, today)


@NAMED.rule("[the] end of [the] year|year [-] end")
def _end_of_year(today: date) -> Day:
    return Day((date(today.year, 12, 31),))


@NAMED.rule("[the] (end|last day) of (<stretch>|<stretch:whole_month>)")
def _end_of(stretch: Stretch) -> Day:
    """A week ends for this purpose on Friday."""
    is_week = stretch.last - stretch.first < timedelta(weeks=1)
    return Day((stretch.last - timedelta(days=_SUNDAY - _FRIDAY if is_week else 0),))


@NAMED.rule("[the] (start|beginning) of (<stretch>|<stretch:whole_month>)")
def _start_of(stretch: Stretch) -> Day:
    return Day((stretch.first,))


@NAMED.rule("(this|the|this coming) weekend")
def _weekend(today: date) -> Day:
    saturday = today + timedelta(days=_SATURDAY - today.weekday())
    return Day((max(saturday, today),))


@NAMED.rule("next weekend")
def _next_weekend(today: date) -> Day:
    return _next_weekday(_SATURDAY, today)


NAMED.includes("[next|this] <date>", "[next|this] <holiday>", "<monthday> [of the month]")


@COUNTED.rule(
    "(in|after|within) [about|around|another|exactly] <span> [['|'s] time]", "[for] <span> (from now|later|hence)"
)
def days_from_now(span: Span, today: date) -> Day | None:
    if span.elapsed:
        return None
    day = Day((today,)).moved(span)
    return Day(day.dates, keeps_clock=True, fault=day.fault)


@COUNTED.rule(
    "[in|for] <span> (after|from|on) (<day:near>|<day:named>)", "[the] <span:unit> after (<day:near>|<day:named>)"
)
def _after_day(span: Span, day: Day) -> Day | None:
    return None if span.elapsed else day.moved(span)


@COUNTED.rule("(<span>|[the] <span:unit>) (before|prior to|ahead of) (<day:near>|<day:named>)")
def _before_day(span: Span, day: Day) -> Day | None:
    return _after_day(span.back(), day)


@COUNTED.rule("the [first] <weekday> after (<day:near>|<day:named>)")
def _weekday_after(weekday: int, day: Day) -> Day:
    return Day(tuple(coming(weekday, each) for each in day.dates), fault=day.fault)


@COUNTED.rule("the [last] <weekday> before (<day:near>|<day:named>)")
def _weekday_before(weekday: int, day: Day) -> Day:
    return _weekday_after(weekday, day.moved(Span(-8, Unit.DAY)))


@COUNTED.rule("<span> ago")
def _ago(span: Span, today: date) -> Day:
    return Day(fault="That time has passed.") if span.elapsed else Day((today,)).moved(span.back())


@COUNTED.rule("<day:near> week", "a week (<day:near>|<day:named>)")
def _a_week_on(day: Day) -> Day:
    return day.moved(Span(1, Unit.WEEK))


@COUNTED.rule("[this] <weekday> week")
def _friday_week(weekday: int, today: date) -> Day:
    return _a_week_on(week_day(weekday, today))


@COUNTED.rule("[in] <number> <plural> from (now|today)", "in <number> <plural>")
def _weekdays_from_now(number: int, plural: int, today: date) -> Day:
    return week_day(plural, today).moved(Span(number - 1, Unit.WEEK))


@COUNTED.rule(
    "[on] <weekday> [,] in <span> [['|'s] time]",
    "[on] <weekday> [,] <span> from (now|today)",
    "in <span> [['|'s] time] on <weekday>",
)
def _weekday_in_weeks(weekday: int, span: Span, today: date) -> Day | None:
    this_weeks = today + timedelta(days=weekday - today.weekday())
    return Day((this_weeks,)).moved(span) if span.unit is Unit.WEEK else None


@DAY.rule("<weekday> [,] (<day:date>|<day:monthday>)", "<day:date> , <weekday>")
def _with_its_weekday(weekday: int, day: Day, today: date) -> Day | None:
    return week_day(weekday, today).agreed_with(day)


@DAY.rule("<near> , (<day:date>|<day:monthday>)")
def _with_its_date(near: Day, day: Day) -> Day:
    """Ahead of the list, which would take "tomorrow, 4 March" for two days."""
    return near.agreed_with(day) or Day(fault="Those are two different days.")


@DAY.rule("<weekday> [,] <digits>")
def _with_its_number(weekday: int, digits: str, today: date) -> Day | None:
    """If the next 21st is a Sunday, "Sunday 21" is that date. Otherwise, and up to 12, the number is an hour."""
    if len(digits) != 2 or int(digits) <= 12:
        return None
    day = _with_its_weekday(weekday, month_day(today, int(digits)), today)
    return None if not day or day.fault else day


WEEKDAY.listed("weekday_row", separator="[/]")
DAY.includes("<near>", "<named>", "<counted>")
DAY.listed("days", separator="(,|[,] and|/|+) [on|every]")
