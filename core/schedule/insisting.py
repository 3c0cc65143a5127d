"""Reminders that come again until someone taps Done."""

from datetime import datetime, timedelta

from core.delivery import outbox
from core.errors import Refusal
from core.store import Topic, announce
from models.schedule import Task

MOST_TIMES = 50


def check(every: int, times: int) -> None:
    if not (60 <= every <= 86_400 and 1 <= times <= MOST_TIMES):
        raise Refusal(f"I can repeat a reminder from once a minute to once a day, up to {MOST_TIMES} times.")


def set_rule(task: Task, every: int | None, times: int, now: datetime) -> None:
    """It applies at once to an occurrence that has just gone out and has no Done yet."""
    if every is not None:
        check(every, times)
    task.change(insist_every=every, insist_times=times)
    if (task.insist_for is not None and now - task.insist_for < timedelta(hours=1)) or task.insist_at is not None:
        plan_next(task, now)


def begin(task: Task, occurrence: datetime, now: datetime) -> None:
    """An occurrence has gone out. If the task insists, wait for its Done. The caller saves it."""
    task.insist_for, task.insist_count = occurrence, 0
    if task.insist_every is not None or task.insist_at is not None:
        plan_next(task, now)


def plan_next(task: Task, now: datetime) -> None:
    """The gap counts from now, so that downtime is not followed by a volley."""
    if task.insist_every is not None and task.insist_count < task.insist_times:
        task.change(insist_at=now.replace(microsecond=0) + timedelta(seconds=task.insist_every))
        announce(Topic.SCHEDULE)
    else:
        task.change(insist_at=None)


def settle(task_id: str, occurrence: float, now: datetime) -> None:
    """Someone has answered an occurrence. Answering yesterday's does not silence today's."""
    task = Task.get_or_none(Task.id == task_id)
    if task is not None and task.insist_for is not None and task.insist_for.timestamp() == occurrence:
        stop(task, now)


def stop(task: Task, now: datetime) -> None:
    """Ask no more for the present occurrence."""
    outbox.withdraw(task.id, now)
    task.change(insist_for=None, insist_at=None)
