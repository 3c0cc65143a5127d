"""A fixed moment for the grammar's tests, and readings in a form short enough for a table."""

from datetime import datetime
from zoneinfo import ZoneInfo

from core.schedule.grammar import Choice, Plan, Question, Unclear, read

NEW_YORK = ZoneInfo("America/New_York")
NOW = datetime(2027, 3, 3, 10, 15, tzinfo=NEW_YORK)
"""A Wednesday. The clocks go forward on the 14th."""


def at(text, zone=NEW_YORK):
    return datetime.fromisoformat(text).replace(tzinfo=zone)


def table(text):
    """Rows of cells, from lines with " => " between them."""
    return [tuple(cell.strip() for cell in line.split(" => ")) for line in text.strip().splitlines()]


def brief(reading, now=NOW):
    """A schedule is its repeat, if any, and its next time: "every day at 08:00; 03-04 08:00"."""
    match reading:
        case Plan(schedule=schedule):
            return _schedule(schedule, now)
        case Choice(options=options):
            return " or ".join(_schedule(option, now) for option in options)
        case Question(text=text):
            return text
        case Unclear():
            return "unclear"
    return "none"


def only(text, now=NOW, **options):
    (reading,) = read(text, now, **options)
    return reading


def _schedule(schedule, now):
    following = schedule.after(now).astimezone(now.tzinfo)
    moment = following.isoformat(" ")[:19].removeprefix(f"{now.year}-").removesuffix(":00")
    return f"{schedule.describe()}; {moment}" if schedule.repeats else moment
