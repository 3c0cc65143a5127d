"""Time zones that people name: "Pacific", "CEST", "UTC+2", "Tokyo time", "Australia/Sydney"."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.lexicon import words
from core.schedule.grammar.parts import Clock
from core.schedule.grammar.rules import clocks  # noqa: F401 (its symbols are named in patterns)
from core.schedule.grammar.tokens import Kind

WORD = Symbol[str]("word")
SIGN = Symbol[int]("sign")
REGION = Symbol[str]("region")
ZONE = Symbol[ZoneInfo]("zone")
PLACE_ZONE = Symbol[ZoneInfo]("place_zone")
"""Names a zone only straight after a clock time: "3pm in London"."""

# People write "EST" all year round for the time in New York, so a short name stands for a place, not an offset.
_SHORT_NAMES = {
    "UTC": "utc gmt zulu",
    "America/New_York": "et est edt",
    "America/Chicago": "ct cst cdt",
    "America/Denver": "mt mst mdt",
    "America/Los_Angeles": "pt pst pdt",
    "America/Anchorage": "akst akdt",
    "America/Sao_Paulo": "brt",
    "Pacific/Honolulu": "hst",
    "Europe/London": "bst",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst acdt",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt nzt",
}
# Places that the zone database doesn't list under these names.
_PLACES = {
    "America/New_York": "ny nyc boston miami atlanta dc east_coast",
    "America/Chicago": "dallas houston austin texas",
    "America/Los_Angeles": "la sf san_francisco seattle california west_coast",
    "America/Phoenix": "arizona",
    "Europe/London": "uk british england",
    "Europe/Dublin": "irish ireland",
    "Europe/Berlin": "german germany munich central_european",
    "Europe/Paris": "french france",
    "Europe/Madrid": "spain spanish barcelona",
    "Europe/Rome": "italy italian milan",
    "Asia/Kolkata": "india indian delhi new_delhi mumbai bangalore",
    "Asia/Shanghai": "china beijing",
    "Asia/Seoul": "korea korean",
    "Pacific/Auckland": "new_zealand wellington",
}
# The zone database has places by these names too.
_ORDINARY_WORDS = words(
    "general east west north south central eastern mountain pacific atlantic continental center christmas easter "
    "midway oral reunion troll turkey universal wake factory"
)
# The zone database has fixed offsets only in whole hours. These places keep theirs all year.
_PART_HOURS = {210: "Asia/Tehran", 270: "Asia/Kabul", 330: "Asia/Kolkata", 345: "Asia/Kathmandu", 390: "Asia/Yangon"}
_BY_SHORT_NAME = {name: key for key, names in _SHORT_NAMES.items() for name in names.split()}

WORD.token(Kind.WORD)(lambda word: word)
SIGN.means({"+": 1, "-|−": -1})
REGION.means(
    {
        "eastern": "America/New_York",
        "central": "America/Chicago",
        "mountain": "America/Denver",
        "pacific": "America/Los_Angeles",
    }
)


@cache
def _by_name() -> dict[str, str]:
    """Zones by their full name and by their city. Listing them reads the disk, so it waits until one is named."""
    keys = sorted(key for key in available_timezones() if key != "localtime" and not key.startswith("Etc/"))
    return {
        **{key.rpartition("/")[2].lower(): key for key in keys},
        **{key.lower(): key for key in keys},
        **{name: key for key, names in _PLACES.items() for name in names.split()},
    }


@ZONE.rule("[us] <region> [standard|daylight] [time [zone]|timezone]")
def _region(region: str) -> ZoneInfo:
    return ZoneInfo(region)


@ZONE.rule("<word> [time]")
def _short_name(word: str, now: datetime) -> ZoneInfo | None:
    if word not in _BY_SHORT_NAME:
        return None
    # Several places share "IST" and "CST". Whoever lives in one of them means their own.
    is_own = word != "gmt" and word.upper() == now.tzname()
    return ZoneInfo(str(now.tzinfo) if is_own else _BY_SHORT_NAME[word])


@ZONE.rule("(utc|gmt) <sign> (<hours:hour>|<hours:figures>|<hours:loose>)")
def _offset(sign: int, hours: Clock) -> ZoneInfo | None:
    if hours.minute:
        key = _PART_HOURS.get(sign * (hours.hour * 60 + hours.minute))
        return ZoneInfo(key) if key else None
    return ZoneInfo(f"Etc/GMT{-sign * hours.hour:+}") if not hours.fault and -12 <= sign * hours.hour <= 14 else None


@ZONE.token(Kind.ZONE)
@ZONE.rule("[<first:word>] <word> [standard] (time [zone]|timezone)")
def _place(word: str, first: str = "") -> ZoneInfo | None:
    key = _by_name().get(f"{first}_{word}" if first else word)
    return ZoneInfo(key) if key else None


@PLACE_ZONE.rule("in [the] [<first:word>] <word>")
def _in_a_place(word: str, first: str = "") -> ZoneInfo | None:
    return None if word in _ORDINARY_WORDS and not first else _place(word, first)


@ZONE.rule("(my|our|local|my local) time")
def _own(now: datetime) -> ZoneInfo:
    return ZoneInfo(str(now.tzinfo))
