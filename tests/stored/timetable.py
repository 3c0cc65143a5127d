"""When each stored task is due, as the version that runs this reads it."""

from datetime import timedelta
from itertools import islice

from core.schedule.tasks import schedule_of
from models.schedule import Task


def timetable(now):
    since = now - timedelta(days=1)
    return {
        task.id: " ".join(f"{at.timestamp():.0f}" for at in islice(schedule_of(task).upcoming(since), 6))
        for task in Task.select().order_by(Task.id)
    }
