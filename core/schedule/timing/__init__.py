"""When things fall due: schedules as plain values, their arithmetic, their words and their stored form.

Nothing here reads a clock. A schedule carries its zone and its anchor, so its next occurrence depends on
the moment passed in and on nothing else: not on the host's zone, nor on when the last run ended.
"""

from core.schedule.timing.compounds import Amended, Gap, Joined
from core.schedule.timing.days import Daily, Days, Monthly, MonthlyByWeekday, Weekly
from core.schedule.timing.schedules import Cron, Interval, Once, Repeat, Schedule, Several
from core.schedule.timing.storage import dump, load
from core.schedule.timing.words import clock_time, date_text, day_text, every_elapsed, moment_text, zone_text

__all__ = [
    "Amended",
    "Cron",
    "Daily",
    "Days",
    "Gap",
    "Interval",
    "Joined",
    "Monthly",
    "MonthlyByWeekday",
    "Once",
    "Repeat",
    "Schedule",
    "Several",
    "Weekly",
    "clock_time",
    "date_text",
    "day_text",
    "dump",
    "every_elapsed",
    "load",
    "moment_text",
    "zone_text",
]
