"""What shapes a repeat: "between 9 and 5", "except Wednesdays", "starting Monday", "until June", "5 times"."""

from datetime import date, timedelta

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.parts import Clock, Day, Span, Stretch, When
from core.schedule.grammar.rules import repeats  # noqa: F401 (its symbols are named in patterns)
from core.schedule.grammar.rules.dates import calendar_day

LIMIT = Symbol[When]("limit")

_STARTING = "([and] (starting|beginning|commencing|start) [from|on]|from|as of|effective)"
_UNTIL = "(until|through|up (to|until)|[and] (ending|stopping|stop) [on|at|after]|until and including)"

LIMIT.means(
    {
        "on the hour|at the top of the hour": When(past_hour=0),
        "on the half [-] hour|at half past": When(past_hour=30),
        "(during|in) (work|working|business|office) hours": When(window=(Clock(9, sure=True), Clock(17, sure=True))),
        "[starting] from now [on]|(starting|beginning) now|from then on|forever|indefinitely": When(vague=True),
    }
)


@LIMIT.rule("[at] <minutes> (past|after) the hour", "at <minutes> past", "at (:|minute) <minutes:number>")
def _past_the_hour(minutes: int) -> When | None:
    return When(past_hour=minutes) if minutes < 60 else None


@LIMIT.rule(
    "between <first:clock> (and|-|to) <last:clock>",
    "(from|starting [at|from]) <first:clock> (to|-|until|through) <last:clock>",
    "<first:clock> (to|-|until|through) <last:clock>",
)
def _window(first: Clock, last: Clock) -> When:
    return When(window=(first, last))


@LIMIT.rule("[but] (except|excluding|not|but|skip|skipping|apart from|other than) [for] [on|at] <weekdays>")
def _except(weekdays: tuple[int, ...]) -> When:
    return When(skipped=weekdays)


@LIMIT.rule(f"{_STARTING} <day> [on|onward|onwards]")
def _starting(day: Day) -> When:
    return When(start=day)


@LIMIT.rule(f"{_STARTING} [in] (<stretch>|<stretch:whole_month>)")
def _starting_in(stretch: Stretch, today: date) -> When:
    return When(start=Day((max(stretch.first, today),)))


@LIMIT.rule(
    "from <first:day> (to|-) <last:day>", "between <first:day> and <last:day>", "<first:date> (to|-) <last:date>"
)
def _from_to(first: Day, last: Day) -> When:
    return When(start=first, end=last)


@LIMIT.rule(
    "[from] <month> <first:nth> (to|-|through|until) [the] <last:nth>",
    "between <month> <first:nth> and [the] <last:nth>",
    "[from|between] [the] <first:nth> (to|-|through|until) [the] <last:nth> [of] <month>",
)
def _days_of_a_month(month: int, first: int, last: int, today: date) -> When | None:
    end = calendar_day(today, month, last)
    year = end.dates[0].year if end.dates else None
    return When(start=calendar_day(today, month, first, year), end=end) if first < last else None


@LIMIT.rule(f"{_UNTIL} <day> [inclusive]")
def _until(day: Day) -> When:
    return When(end=day)


@LIMIT.rule("until <stretch:whole_month>", "until <stretch>")
def _until_it_begins(stretch: Stretch) -> When:
    return When(end=Day((stretch.first - timedelta(days=1),)))


@LIMIT.rule("through <stretch:whole_month>", "through <stretch>")
def _through(stretch: Stretch) -> When:
    return When(end=Day((stretch.last,)))


@LIMIT.rule(f"{_UNTIL} <clock>")
def _until_clock(clock: Clock) -> When:
    return When(end_clock=clock)


@LIMIT.rule("(for|over) [the] [next|coming] <span>", "(for|over) the (next|coming) <span:unit>", "<span> in a row")
def _lasting(span: Span) -> When:
    return When(lasting=span)


@LIMIT.rule("[for|up to|[and] stop after] [a total of] <times> [in total|in all|total|only]", "x <times:number>")
@LIMIT.rule("for <times:number> (doses|occurrences|reminders|sessions)")
def _count(times: int) -> When:
    return When(count=times)
