"""The ways that resolving can end."""

from datetime import date

from core.schedule.grammar.parts import Day, When
from core.schedule.timing import Schedule

Options = list[Schedule]
"""The likely readings, likeliest first."""

MOST_OPTIONS = 3
BOUNDS = ("days", "within", "start", "end", "lasting", "count", "period", "habitual", "per_period")
"""What every kind of repeat but cron makes use of."""


class AskError(Exception):
    """The person must say more. `cause` is a sentence or nothing; with no `question` they are asked when."""

    def __init__(self, cause: str = "", question: str = "") -> None:
        self.cause = cause
        self.question = question


class UnclearError(Exception):
    """Each part was read, but not what they mean together."""


def allow_only(when: When, *names: str) -> None:
    """Refuse a phrase that says more than the caller is about to use, so that no part is dropped in silence."""
    if when.said - {"vague", "zone", *names}:
        raise UnclearError


def the_date(day: Day) -> date:
    """The date of a day that must have only one reading."""
    if len(day.dates) != 1:
        raise UnclearError
    return day.dates[0]
