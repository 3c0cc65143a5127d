"""From croner's cron (OpenClaw) and croniter's (Hermes, nanobot) to Troth's. What has no equal is refused."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from core.errors import Refusal
from core.schedule.timing import Cron

_NICKNAMES = {
    "@YEARLY": "0 0 1 1 *",
    "@ANNUALLY": "0 0 1 1 *",
    "@MONTHLY": "0 0 1 * *",
    "@WEEKLY": "0 0 * * 0",
    "@DAILY": "0 0 * * *",
    "@MIDNIGHT": "0 0 * * *",
    "@HOURLY": "0 * * * *",
}
_WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
_WEEKS = {"1-7": 1, "8-14": 2, "15-21": 3, "22-28": 4, "29-31": 5}
_LONGEST = 400


def translate(expression: str, *, seconds_first: bool) -> tuple[str, int]:
    """Five fields, and the second of the minute that they leave out."""
    try:
        if len(expression) > _LONGEST:
            raise ValueError("it is too long")
        return _translate(expression.strip().upper(), seconds_first)
    except ValueError as error:
        raise Refusal(f"Troth has no equal of the cron “{expression[:60]}”: {error}") from None


def _translate(expression: str, seconds_first: bool) -> tuple[str, int]:
    fields = ["*" if one == "?" else one for one in _NICKNAMES.get(expression, expression).split()]
    if len(fields) == 7 and fields.pop() != "*":
        raise ValueError("it names years")
    second = fields.pop(0 if seconds_first else 5) if len(fields) == 6 else "0"
    if len(fields) != 5:
        raise ValueError("it needs five to seven fields")
    if not re.fullmatch(r"[0-5]?[0-9]", second):
        raise ValueError("it runs more often than once a minute")
    minute, hour, day, month, weekday = fields
    days = _days(day, ",".join(map(_weekday, weekday.removeprefix("+").split(","))), both=weekday.startswith("+"))
    translated = Cron(f"{minute} {hour} {days[0]} {month} {days[1]}", ZoneInfo("UTC")).expression
    if not seconds_first and "*" not in days and _drops_a_field(day, weekday, translated):
        raise ValueError("its day of the month and its weekday don't combine in the usual way")
    if days[0] == "1-31" and not weekday.startswith("+"):  # every day, yet it would be described by its weekday
        translated = f"{minute} {hour} * {month} *"
    return translated, int(second)


def _drops_a_field(day: str, weekday: str, translated: str) -> bool:
    """Whether croniter would not run on both kinds of day, as it otherwise does."""
    fields = CronSim(translated, datetime.min)  # noqa: DTZ901
    weekdays = {one % 7 for one in fields.weekdays if isinstance(one, int)}
    is_nth = "#" in weekday or "L" in weekday
    return is_nth or ("*" in day and len(weekdays) == 7) or ("*" in weekday and len(fields.days) == 31)


def _weekday(term: str) -> str:
    for number, name in enumerate(_WEEKDAYS):
        term = term.replace(name, str(number))
    if (span := re.fullmatch(r"([1-7])-([0-6])", term)) and span[1] > span[2]:  # over the weekend
        return ",".join(str(day % 7) for day in range(int(span[1]), int(span[2]) + 8))
    return re.sub(r"^L(\d)$|^(\d)#L$", r"\1\2L", term)


def _days(day: str, weekday: str, *, both: bool) -> tuple[str, str]:
    if "*" in (day, weekday):
        return day, weekday
    if not both:  # either will do for them; Troth would want both if one began with a star
        return re.sub(r"^\*", "1-31", day), re.sub(r"^\*", "0-6", weekday)
    if day.startswith("*") or weekday.startswith("*"):
        return day, weekday
    if day in _WEEKS and re.fullmatch(r"\d(?:,\d)*", weekday):
        return "*", ",".join(f"{one}#{_WEEKS[day]}" for one in weekday.split(","))
    raise ValueError("it wants a day of the month and a weekday at once")
