"""The parts that a time phrase is made of, each with the preposition that brings it in."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import DAILY, Clock, Day, Daypart, Span, Stretch, Unit, When
from core.schedule.grammar.rules import limits, zones  # noqa: F401 (their symbols are named in patterns)
from core.schedule.grammar.rules.clocks import AFTERNOON, END_OF_WORK, EVENING, MORNING, NIGHT
from core.schedule.grammar.rules.dates import calendar_day, month_day
from core.schedule.grammar.rules.days import days_from_now, week_day
from core.schedule.grammar.tokens import Kind

STAMP = Symbol[When]("stamp")
PART = Symbol[When]("part")
BARE_PART = Symbol[When]("bare_part")
"""Parts only where nothing but a time could stand: "5" in answer to a question, "10 minutes" for a timer."""
PLACE_PART = Symbol[When]("place_part")
"""A part only after a clock time."""
CHANGE = Symbol[Span]("change")
"""How far to move something that is already set."""

_AT = "(when it ('s|is)|when its|[at] (around|exactly|~)|at [about|like]|by|(starting|beginning) [at|from]|from)"
_SHARP = "[sharp|exactly|on the dot|[-] ish|or so]"


@STAMP.token(Kind.STAMP)
def _iso_8601(word: str) -> When:
    try:
        stamp = datetime.fromisoformat(word.upper())
    except ValueError:
        return When(days=(Day(fault=f"{word.upper()} isn't a date and time."),))
    if stamp.tzinfo:
        return When(stamp=stamp)
    return When(days=(Day((stamp.date(),)),), clocks=(Clock(stamp.hour, stamp.minute, stamp.second, sure=True),))


PART.includes("<repeat>", "<limit>", "[at|on] <stamp>")
PART.means({"later [on]|soon|sometime|some time|at some point|in a (bit|while|little while|moment)": When(vague=True)})


@PART.rule(
    "[starting] (in|after|within) [about|around|another|exactly|like|~] <span> [['|'s] time] [from now|or so]",
    "[for] <span> (from [right] now|later|hence)",
    "+ <span>",
)
def _delay(span: Span) -> When | None:
    return When(delay=span) if span.elapsed else None


@PART.rule(f"{_AT} [both] <clocks> {_SHARP}")
def _at(clocks: tuple[Clock, ...]) -> When:
    return When(clocks=clocks)


@PART.rule(f"[both] [<before:clocks> (,|[,] and)] <plain> [(,|[,] and) [at] <after:clocks>] {_SHARP}")
def _plain_clocks(plain: Clock, before: tuple[Clock, ...] = (), after: tuple[Clock, ...] = ()) -> When:
    return When(clocks=(*before, plain, *after))


@PART.rule(
    "[on] [the] <nths> [,] and [the] <nth> [of] <month> [<year>]", "[on] <month> <nths> [,] and [the] <nth> [<year>]"
)
def _days_of_one_month(nths: tuple[int, ...], nth: int, month: int, today: date, year: int | None = None) -> When:
    return When(days=tuple(calendar_day(today, month, each, year) for each in (*nths, nth)))


@PART.rule("[on|at|over|by] <days>")
def _days(days: tuple[Day, ...]) -> When:
    return When(days=days)


@PART.rule("[on] <weekday> <weekday_row> [and <last:weekday>]")
def _days_in_a_row(weekday: int, weekday_row: tuple[int, ...], today: date, last: int | None = None) -> When:
    return When(days=tuple(week_day(each, today) for each in (weekday, *weekday_row, last) if each is not None))


@PART.rule("[at|by] [the] end of [the] (<day:near>|<day:named>)")
def _end_of_day(day: Day) -> When:
    return When(days=(day,), dayparts=(END_OF_WORK,))


@PART.rule("[on] the <daypart> before <day>", "[on] the eve of <day>")
def _evening_before(day: Day, daypart: Daypart = EVENING) -> When:
    return When(days=(day.moved(DAILY.back()),), dayparts=(daypart,))


@PART.rule("[on] the <daypart> after <day>")
def _morning_after(day: Day, daypart: Daypart) -> When:
    return When(days=(day.moved(DAILY),), dayparts=(daypart,))


@PART.rule("[on|in] the <daypart> of <day>")
def _morning_of(daypart: Daypart, day: Day) -> When:
    return When(days=(day,), dayparts=(daypart,))


@PART.rule("[on] [the] <nth> of [the] <stretch>")
def _nth_of(nth: int, stretch: Stretch, today: date) -> When | None:
    is_a_month = stretch.first.day == 1 and stretch.last.month == stretch.first.month and stretch.last.day > 7
    return When(days=(month_day(today, nth),), within=stretch) if is_a_month else None


@PART.rule("[on] <stretch> 's <day:named>")
def _next_weeks(stretch: Stretch, day: Day) -> When:
    return When(days=(day,), within=stretch)


@PART.rule("[in|of|during|for] <stretch>", "(in|of|during|throughout) [the month of] <stretch:whole_month>")
def _within(stretch: Stretch) -> When:
    return When(within=stretch)


@PART.rule("[in the|at|during the|in|around|by] <dayparts>", "(at|around) lunch")
def _dayparts(dayparts: tuple[Daypart, ...] = (Daypart(12, 11, 14),)) -> When:
    return When(dayparts=dayparts)


@PART.rule("[starting|from|by] (this <daypart>|tonight)")
def _this_evening(today: date, daypart: Daypart = NIGHT) -> When:
    return When(days=(Day((today,)),), dayparts=(daypart,))


@PART.rule("[on] (<day:near>|<day:named>) [in the] <meridiem>", "this <meridiem>")
def _tomorrow_am(meridiem: int, today: date, day: Day | None = None) -> When | None:
    """Not after a date, whose number would be the hour: "in May 5 pm"."""
    is_numbered = day is not None and day.monthday is not None
    return None if is_numbered else When(days=(day or Day((today,)),), dayparts=(AFTERNOON if meridiem else MORNING,))


@PART.rule("last night")
def _last_night(today: date) -> When:
    return When(days=(Day((today - timedelta(days=1),)),), dayparts=(NIGHT,))


@PART.rule("[at] (this|the same|same) time")
def _this_time(now: datetime) -> When:
    return When(clocks=(Clock(now.hour, now.minute, sure=True),))


@PART.rule("[at] (this|[the] same) time next <unit>")
def _this_time_next(unit: Span, today: date) -> When | None:
    return None if unit.elapsed else When(days=(Day((unit.after(today),), keeps_clock=True),))


@PLACE_PART.rule("<zone:place_zone>")
@PART.rule("[in] <zone>")
def _zone(zone: ZoneInfo) -> When:
    return When(zone=zone)


@PART.rule(
    "(<span>|the <span:unit>) (before|beforehand|prior [to]|ahead [of]|earlier|in advance [of])", ", <span> early"
)
def _ahead_of(span: Span) -> When:
    return When(offset=span.back())


@PART.rule("<span> after")
def _after(span: Span) -> When:
    return When(offset=span)


@BARE_PART.rule("<span>")
def _bare_span(span: Span, today: date) -> When:
    day = days_from_now(span, today)
    return When(days=(day,)) if day else When(delay=span)


@BARE_PART.rule("in <number>")
def _in_five(number: int) -> When | None:
    return When(delay=Span(number, Unit.MINUTE)) if number <= 90 else None


@BARE_PART.rule("on <digits>")
def _on_fifteen(digits: str, today: date) -> When | None:
    """Up to 12 it is as likely an hour: "an alarm on 7"."""
    return When(days=(month_day(today, int(digits)),)) if len(digits) == 2 and int(digits) > 12 else None


BARE_PART.rule(f"<clocks> {_SHARP}")(_at)

CHANGE.includes("[by] <span> (later|after|afterwards)", "later by <span>", "(by|+|another) <span>", "back [by] <span>")
CHANGE.rule("[by] <span> (earlier|sooner|before|early)", "(earlier|sooner) by <span>")(lambda span: span.back())
