"""Dates and times in English. The names are spelled out here because `strftime` follows the locale."""

from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from core.schedule.timing.wall import wall_time

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_NEAR_DAYS = {-1: "yesterday, ", 0: "today, ", 1: "tomorrow, "}


def clock_time(moment: datetime, zone: ZoneInfo) -> str:
    """As in "15:00", with seconds only when there are some."""
    return time_text(wall_time(moment, zone).time())


def moment_text(moment: datetime, zone: ZoneInfo, now: datetime) -> str:
    """As in "tomorrow, Fri 1 Jan 2027 at 09:00". The weekday and date are there to give a misreading away."""
    day, today = wall_time(moment, zone).date(), wall_time(now, zone).date()
    near = _NEAR_DAYS.get((day - today).days, "")
    return f"{near}{date_text(day, with_year=day.year != today.year)} at {clock_time(moment, zone)}"


def day_text(moment: datetime, zone: tzinfo) -> str:
    """As in "1 Jan 2027", for when something was noted or will expire, where the hour and weekday don't matter."""
    return date_text(moment.astimezone(zone).date()).partition(" ")[2]


def time_text(clock: time) -> str:
    return clock.isoformat("seconds" if clock.second else "minutes")


def date_text(day: date, *, with_year: bool = True) -> str:
    text = f"{WEEKDAYS[day.weekday()][:3]} {day.day} {MONTHS[day.month - 1][:3]}"
    return f"{text} {day.year}" if with_year else text


def zone_text(zone: ZoneInfo) -> str:
    # The zone database signs these the POSIX way: Etc/GMT-2 is two hours ahead of UTC.
    if zone.key.startswith(("Etc/GMT+", "Etc/GMT-")):
        return f"UTC{-int(zone.key.removeprefix('Etc/GMT')):+}"
    return zone.key


def every(count: int, unit: str) -> str:
    return f"every {unit}" if count == 1 else f"every {count} {unit}s"


def every_elapsed(step: timedelta) -> str:
    seconds = int(step.total_seconds())
    unit, size = next(pair for pair in (("hour", 3600), ("minute", 60), ("second", 1)) if seconds % pair[1] == 0)
    return every(seconds // size, unit)


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
