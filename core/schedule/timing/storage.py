"""The stored form of a schedule.

Rows written today must load for ever. So each key is spelled out here rather than taken from a field's name,
and a change may add a kind or an optional key but never alter what an existing one means.
"""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from core.schedule.timing.compounds import Amended, Gap, Joined, parts_of
from core.schedule.timing.days import Daily, Days, Monthly, MonthlyByWeekday, Weekly
from core.schedule.timing.schedules import Cron, Interval, Once, Repeat, Schedule, Several

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def dump(schedule: Schedule) -> dict[str, Any]:
    data: dict[str, Any]
    match schedule:
        case Once(at):
            data = {"kind": "once", "at": at.isoformat()}
        case Several(moments):
            data = {"kind": "several", "at": [at.isoformat() for at in moments]}
        case Interval(every, start, _, until):
            data = {
                "kind": "interval",
                "seconds": int(every.total_seconds()),
                "start": start.isoformat(),
                "until": until and until.isoformat(),
            }
        case Repeat(days, times, first, _, until):
            data = {
                "kind": "repeat",
                "days": _dump_days(days),
                "times": [clock.isoformat() for clock in times],
                "first": first.isoformat(),
                "until": until and until.isoformat(),
            }
        case Cron(expression):
            data = {"kind": "cron", "expression": expression}
        case Joined(parts):
            data = {"kind": "joined", "parts": [dump(part) for part in parts]}
        case Amended(series, gaps):
            data = {"kind": "amended", "series": dump(series), "gaps": [_dump_gap(gap) for gap in gaps]}
        case _:
            raise TypeError(f"{type(schedule).__name__} has no stored form")
    return {**data, "zone": schedule.zone.key, "pinned": schedule.pinned}


def load(data: Mapping[str, Any]) -> Schedule:
    """The schedule that `dump` stored. Raises ValueError for anything else."""
    try:
        return _load(data)
    except (LookupError, TypeError, ValueError) as error:
        raise ValueError(f"not a stored schedule: {error!r}") from error


def _load(data: Mapping[str, Any]) -> Schedule:
    zone, pinned = ZoneInfo(data["zone"]), data["pinned"]
    until = datetime.fromisoformat(data["until"]) if data.get("until") else None
    match data["kind"]:
        case "once":
            return Once(datetime.fromisoformat(data["at"]), zone, pinned)
        case "several":
            return Several(tuple(map(datetime.fromisoformat, data["at"])), zone, pinned)
        case "interval":
            return Interval(timedelta(seconds=data["seconds"]), datetime.fromisoformat(data["start"]), zone, until)
        case "repeat":
            times = tuple(map(time.fromisoformat, data["times"]))
            return Repeat(_load_days(data["days"]), times, date.fromisoformat(data["first"]), zone, until, pinned)
        case "cron":
            return Cron(data["expression"], zone, pinned)
        case "joined":
            return Joined(tuple(part for stored in data["parts"] for part in parts_of(_load(stored))))
        case "amended":
            return Amended(_load(data["series"]), tuple(map(_load_gap, data["gaps"])))
    raise ValueError(f"unknown kind {data['kind']!r}")


def _dump_gap(gap: Gap) -> dict[str, Any]:
    instead = gap.instead and gap.instead.isoformat()
    return {"first": gap.first.isoformat(), "last": gap.last.isoformat(), "instead": instead}


def _load_gap(data: Mapping[str, Any]) -> Gap:
    instead = datetime.fromisoformat(data["instead"]) if data["instead"] else None
    return Gap(datetime.fromisoformat(data["first"]), datetime.fromisoformat(data["last"]), instead)


def _dump_days(days: Days) -> dict[str, Any]:
    data: dict[str, Any]
    match days:
        case Daily():
            data = {"kind": "daily"}
        case Weekly(weekdays):
            data = {"kind": "weekly", "weekdays": [_WEEKDAYS[day] for day in weekdays]}
        case Monthly(monthdays):
            data = {"kind": "monthly", "days": list(monthdays)}
        case MonthlyByWeekday(places, weekdays):
            names = [_WEEKDAYS[day] for day in weekdays]
            data = {"kind": "monthly_by_weekday", "places": list(places), "weekdays": names}
        case _:
            raise TypeError(f"{type(days).__name__} has no stored form")
    return {**data, "every": days.every}


def _load_days(data: Mapping[str, Any]) -> Days:
    every = data["every"]
    weekdays = tuple(map(_WEEKDAYS.index, data["weekdays"])) if "weekdays" in data else ()
    match data["kind"]:
        case "daily":
            return Daily(every=every)
        case "weekly":
            return Weekly(weekdays, every=every)
        case "monthly":
            return Monthly(tuple(data["days"]), every=every)
        case "monthly_by_weekday":
            return MonthlyByWeekday(tuple(data["places"]), weekdays, every=every)
    raise ValueError(f"unknown kind of days {data['kind']!r}")
