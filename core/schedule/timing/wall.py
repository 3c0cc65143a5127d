"""Between what a wall clock shows (a naive datetime) and an instant (an aware one, in UTC).

Python compares and subtracts datetimes of one zone by their wall time, which is wrong around a clock
change. So instants are kept in UTC throughout, and every crossing between the two is made here.
"""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo


def utc(moment: datetime) -> datetime:
    if moment.utcoffset() is None:
        raise ValueError("a moment must carry its time zone")
    return moment.astimezone(UTC)


def wall_time(moment: datetime, zone: ZoneInfo) -> datetime:
    return utc(moment).astimezone(zone).replace(tzinfo=None, fold=0)


def passes(wall: datetime, zone: ZoneInfo) -> tuple[datetime, ...]:
    """The instants at which the clock shows `wall`: none if a change skips it, two if one repeats it."""
    by_old_offset, by_new_offset = _by_either_offset(wall, zone)
    return () if by_old_offset > by_new_offset else tuple(sorted({by_old_offset, by_new_offset}))


def instant(wall: datetime, zone: ZoneInfo) -> datetime:
    """The first instant at which the clock shows `wall` or later.

    That is the first pass of a repeated time, and the end of the gap for a skipped one. A later wall time
    never gives an earlier instant, which is what keeps a series from repeating or skipping.
    """
    by_old_offset, by_new_offset = _by_either_offset(wall, zone)
    if by_old_offset <= by_new_offset:
        return by_old_offset
    # zoneinfo doesn't tell when the clocks jumped, only that it was between these two.
    before_jump = by_new_offset.replace(microsecond=0)
    seconds = range(int((by_old_offset - by_new_offset).total_seconds()) + 1)
    jump = bisect_left(seconds, wall, key=lambda second: wall_time(before_jump + timedelta(seconds=second), zone))
    return before_jump + timedelta(seconds=jump)


def _by_either_offset(wall: datetime, zone: ZoneInfo) -> tuple[datetime, datetime]:
    return utc(wall.replace(tzinfo=zone, fold=0)), utc(wall.replace(tzinfo=zone, fold=1))
