"""Times of day: "3pm", "15:30", "0230", "quarter to eight", "six in the morning"."""

from core.schedule.grammar.engine import Symbol, wording
from core.schedule.grammar.parts import Clock, Daypart
from core.schedule.grammar.rules import numbers  # noqa: F401 (its symbols are named in patterns)
from core.schedule.grammar.tokens import Kind

DAYPART = Symbol[Daypart]("daypart")
MERIDIEM = Symbol[int]("meridiem")
HOUR = Symbol[Clock]("hour")
WHOLE = Symbol[Clock]("whole")
MINUTES = Symbol[int]("minutes")
FIGURES = Symbol[Clock]("figures")
LOOSE = Symbol[Clock]("loose")
"""Could as well be a mere number, unless something such as "at" vouches for it."""
DIAL = Symbol[Clock]("dial")
PLAIN = Symbol[Clock]("plain")
"""Is a time wherever it stands."""
CLOCK = Symbol[Clock]("clock")

MORNING = Daypart(9, 0, 11)
AFTERNOON = Daypart(15, 12, 19)
EVENING = Daypart(18, 15, 24)
NIGHT = Daypart(20, 17, 29)
END_OF_WORK = Daypart(17, 15, 23)
NOON = Clock(12, sure=True)
MIDNIGHT = Clock(24, sure=True)

DAYPART.means(
    {
        "morning": MORNING,
        "early [in the] morning": MORNING._replace(usual=7),
        "mid [-] morning|midmorning": MORNING._replace(usual=10),
        "late [in the] morning": MORNING._replace(usual=11),
        "lunchtime|lunch time": Daypart(12, 11, 14),
        "afternoon|mid [-] afternoon|midafternoon": AFTERNOON,
        "early [in the] afternoon": AFTERNOON._replace(usual=13),
        "late [in the] afternoon": AFTERNOON._replace(usual=17),
        "evening|eve|early [in the] evening": EVENING,
        "late [in the] evening": EVENING._replace(usual=21),
        "[the] end of [the] [work|working|business] day|eod|cob|close of (business|play)": END_OF_WORK,
        "night": NIGHT,
        "late [at] night": NIGHT._replace(usual=22),
    }
)
DAYPART.listed("dayparts", separator="(,|[,] and|/) [every|in the|at]")
MERIDIEM.means({"am|a [.] m": 0, "pm|p [.] m": 12})
MINUTES.means({"[a] quarter": 15, "half [an hour]": 30, "three quarters": 45})


def _as_written(hour: str, minute: str = "00", second: str = "00") -> Clock:
    """A leading zero, like an hour past twelve, is the sign of a 24-hour clock."""
    if (int(hour), int(minute)) > (24, 0) or int(minute) > 59 or int(second) > 59:
        return Clock(0, fault=f"{hour}:{minute} isn't a time of day.")
    return Clock(int(hour), int(minute), int(second), sure=hour.startswith("0") or int(hour) > 12)


@HOUR.rule("<hour:digits>", "<hour:spelled>")
def _hour(hour: str | int) -> Clock | None:
    return _as_written(str(hour)) if len(str(hour)) <= 2 and int(hour) <= 24 else None


@MINUTES.rule("<number> [minute|minutes]")
def _minutes(number: int) -> int | None:
    return number if 0 < number < 60 else None


@FIGURES.token(Kind.CLOCK)
def _with_colon(word: str) -> Clock:
    return _as_written(*word.split(":"))


LOOSE.includes("<hour>")
WHOLE.includes("<hour> [oclock|o ['] clock]")
WHOLE.means({"noon|midday": NOON, "midnight": MIDNIGHT})


@LOOSE.rule("<digits>")
def _run_together(digits: str) -> Clock | None:
    """As in "0230" and "730"."""
    clock = _as_written(digits[:-2], digits[-2:]) if len(digits) in (3, 4) else None
    return None if not clock or clock.fault else clock


@LOOSE.rule("<decimal>")
def _with_dot(decimal: str) -> Clock | None:
    hour, minute = decimal.split(".")
    return _as_written(hour, minute) if len(hour) <= 2 and len(minute) == 2 else None


@LOOSE.rule("<hour> [-] <minute:spelled>", "<hour> <minute:digits>")
def _hour_then_minute(hour: Clock, minute: int | str) -> Clock | None:
    return hour._replace(minute=int(minute)) if len(str(minute)) == 2 and int(minute) < 60 else None


@LOOSE.rule("<hour> (oh|o) <ones>")
def _oh_five(hour: Clock, ones: int) -> Clock:
    return hour._replace(minute=ones)


@LOOSE.rule("<hour> h [<minute:digits>]")
def _continental(hour: Clock, minute: str = "00") -> Clock | None:
    clock = _hour_then_minute(hour, minute)
    return clock and clock._replace(sure=True)


@LOOSE.rule("<digits> (hours|h)")
def _military(digits: str) -> Clock | None:
    clock = _run_together(digits) if len(digits) == 4 else None
    return clock and clock._replace(sure=True)


@LOOSE.rule("<minutes> (to|until|before|of) <hour:whole>")
def _to_the_hour(minutes: int, hour: Clock) -> Clock | None:
    # Only the fives are said without the word "minutes"; "3 to 4" is a range.
    return hour._replace(minute=-minutes) if minutes in (5, 10, 15, 20, 25) else None


DIAL.includes("<figures> [hours|h|oclock]", "<hour> (oclock|o ['] clock)")
DIAL.means({"[12|twelve|12:00] [oclock] (noon|noonish|midday|mid [-] day)|noon (12|twelve)": NOON})
DIAL.means({"[12|twelve|12:00] [oclock] (midnight|mid [-] night)|midnight (12|twelve)": MIDNIGHT})


@DIAL.rule("<hour> after noon")
def _after_noon(hour: Clock) -> Clock | None:
    """Ahead of the next rule, for which it would be minutes. Only the fives are said without that word."""
    if hour.hour == 5:
        return Clock(0, fault="That could be 12:05 or 17:00.")
    return AFTERNOON.settle(hour)


@DIAL.rule("<minutes> [-] (past|after) <whole>")
def _past(minutes: int, whole: Clock) -> Clock:
    return whole._replace(minute=minutes)


@DIAL.rule("half <whole>")
def _half_seven(whole: Clock) -> Clock:
    return whole._replace(minute=30)


@DIAL.rule("<number> (minute|minutes) (to|until) <whole>", "[a] quarter (to|until|before|of) <whole>")
def _minutes_to(whole: Clock, number: int = 15) -> Clock | None:
    return whole._replace(minute=-number) if 0 < number < 60 else None


PLAIN.includes("<dial>")


@PLAIN.rule("(<clock:dial>|<clock:loose>) [in the|.] <meridiem>")
def _with_meridiem(clock: Clock, meridiem: int) -> Clock:
    if clock.fault or (clock.hour > 12 and meridiem):
        return clock
    if clock.hour > 12:
        return Clock(0, fault=f"{clock.hour}am isn't a time of day.")
    return clock._replace(hour=clock.hour % 12 + meridiem, sure=True)


@PLAIN.rule("<hour> (:|.|;) <minute:digits> <meridiem>")
def _spaced_out(hour: Clock, minute: str, meridiem: int) -> Clock | None:
    clock = _hour_then_minute(hour, minute)
    return clock and _with_meridiem(clock, meridiem)


@PLAIN.rule("<digits> <meridiem>")
def _no_such_hour(digits: str, meridiem: int) -> Clock:
    return Clock(0, fault=f"{digits[:6]}{'pm' if meridiem else 'am'} isn't a time of day.")


@PLAIN.rule("(<clock:dial>|<clock:loose>) (in the|at) <daypart>")
def _in_daypart(clock: Clock, daypart: Daypart) -> Clock | None:
    return clock if clock.fault else daypart.settle(clock._replace(sure=clock.hour > 12))


PLAIN.means({"(first|1st) thing": Clock(8, sure=True)})
CLOCK.includes("<plain>", "<loose>")

_AND = "(,|[,] and|/|[,] [and] then) [then] [again|also] [at|for]"
AND_ANOTHER = wording(
    "and_another",
    "(,|[,] and) [also|then] [set|make|add] (one [more]|another|the (other|second)|a second|2nd) [one|alarm|reminder] "
    "[set] [to go off] (at|for|on)",
)
CLOCK.listed("clocks", separator=f"{_AND}|<and_another>")
