"""Fires reminders. One transaction queues and advances each, so a crash can neither lose nor repeat it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from peewee import OperationalError

from core.clock import Clock
from core.delivery import outbox
from core.delivery.chats import Place
from core.delivery.outbox import Message, Occurrence
from core.schedule.tasks import State, schedule_of
from core.schedule.timing import Schedule
from core.store import Store, savepoint
from core.worker import Worker
from models.schedule import Task

log = logging.getLogger(__name__)
ON_TIME = timedelta(seconds=30)
MOST_COUNTED = 100
_BATCH = 100  # so that chat gets its turns while a great many fall due together


@dataclass(frozen=True)
class Firing:
    task: Task
    due_at: datetime  # of the oldest occurrence that the person has not had
    times: int  # how many occurrences this one message stands for, counted up to MOST_COUNTED


class Ticker(Worker):
    def __init__(
        self,
        store: Store,
        clock: Clock,
        compose: Callable[[Firing, datetime], tuple[Message, str]],
        on_damaged: Callable[[Task, datetime], None],
    ) -> None:
        """`compose` words a reminder, and the note that it carries if it turns out to be late."""
        super().__init__(store, clock)
        self._compose = compose
        self._on_damaged = on_damaged
        self._started_at = clock.now()

    async def step(self) -> datetime | None:
        return await self.store.run(lambda: self._fire_due(self.clock.now()))

    def _fire_due(self, now: datetime) -> datetime | None:
        active = Task.select().where(Task.state == State.ACTIVE).order_by(Task.next_at)
        for task in list(active.where(Task.next_at <= now).limit(_BATCH)):
            try:
                with savepoint():
                    self._fire(task, now)
            except OperationalError:
                raise
            except Exception:
                log.exception("reminder %s cannot be fired, and is set aside", task.id)
                Task.update(state=State.DAMAGED).where(Task.id == task.id).execute()
                self._on_damaged(task, now)
        soonest = active.get_or_none()
        return soonest.next_at if soonest else None

    def _fire(self, task: Task, now: datetime) -> None:
        schedule = schedule_of(task)
        # An earlier occurrence that is still waiting to be sent gives way, so that an outage ends in one message.
        due_at = outbox.withdraw(task.id, now) or task.next_at
        message, late_note = self._compose(Firing(task, due_at, _count(schedule, due_at, now)), now)
        missed_while_down = due_at < self._started_at
        occurrence = Occurrence(task.id, due_at, due_at if missed_while_down else due_at + ON_TIME, late_note)
        once = f"{task.id}:{task.next_at.isoformat()}"
        message = replace(message, once=once, occurrence=occurrence)
        outbox.post(Place(task.chat, task.thread), message, now, person=task.person)
        if following := schedule.after(now):
            task.change(next_at=following)
        else:
            task.change(state=State.FINISHED, changed_at=now)


def _count(schedule: Schedule, first: datetime, now: datetime) -> int:
    times, moment = 1, schedule.after(first)
    while moment is not None and moment <= now and times < MOST_COUNTED:
        times, moment = times + 1, schedule.after(moment)
    return times
