"""Fires tasks. One transaction queues and advances each, so a crash can neither lose nor repeat it."""

import itertools
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Protocol

from peewee import OperationalError, Query, fn

from core.clock import Clock
from core.delivery import outbox
from core.delivery.channel import Channels
from core.delivery.chats import Place
from core.delivery.outbox import Message, Occurrence
from core.people import reach
from core.schedule import holds, insisting, runs, upkeep
from core.schedule.holds import Hold
from core.schedule.runs import Status
from core.schedule.tasks import Kind, State, schedule_of
from core.schedule.timing import Schedule
from core.store import Store, Topic, savepoint
from core.worker import Worker
from models import scopes
from models.delivery import Outbox
from models.people import Person
from models.prepared import Prepared
from models.schedule import Task

log = logging.getLogger(__name__)
ON_TIME = timedelta(seconds=30)
MOST_COUNTED = 100
MOST_MISSES_LISTED = 20
BATCH = 200  # so that chat gets its turns while a great many fall due together


@dataclass(frozen=True)
class Firing:
    task: Task
    due_at: datetime  # of the oldest occurrence that the person has not had
    times: int  # how many occurrences this one message stands for, counted up to MOST_COUNTED


class Voice(Protocol):
    """The ticker's words."""

    def reminder(self, due: Firing, now: datetime) -> tuple[Message, str]:
        """The reminder, and the note that it carries if it goes out late."""

    def queued(self, task: Task, reminder: Outbox, reader: Person, now: datetime) -> None: ...

    def missed(self, task: Task, now: datetime) -> None: ...

    def held(self, task: Task, hold: Hold, now: datetime) -> None: ...

    def damaged(self, task: Task, now: datetime) -> None: ...


def any_due(now: datetime) -> bool:
    return bool(Task.select().where(Task.state == State.ACTIVE, Task.next_at <= now).exists())


class Ticker(Worker):
    topic = Topic.SCHEDULE

    def __init__(self, store: Store, clock: Clock, channels: Channels, voice: Voice) -> None:
        super().__init__(store, clock)
        self._channels = channels
        self._voice = voice
        self._started_at = clock.now()

    async def step(self) -> datetime | None:
        return await self.store.run(lambda: self._fire_due(self.clock.now()), beside=True)

    def _fire_due(self, now: datetime) -> datetime | None:
        for task in _due.rows(now):
            self._contain(self._fire, task, now)
        for task in _insisting.rows(now):
            self._contain(self._insist, task, now)
        soonest: list[datetime | None] = [
            Task.next_at.python_value(query.scalar()) for query in (_next_due, _next_insisting)
        ]
        return min(filter(None, soonest), default=None)

    def _contain(self, act: Callable[[Task, datetime], None], task: Task, now: datetime) -> None:
        scopes.require_solitude()  # only looking, as after every new reminder, need hold nobody up
        try:
            with savepoint():
                act(task, now)
        except OperationalError:
            raise
        except Exception:
            log.exception("task %s cannot be fired, and is set aside", task.id)
            upkeep.set_aside(task)
            self._voice.damaged(task, now)

    def _fire(self, task: Task, now: datetime) -> None:
        if hold := holds.on(task):
            task.change(state=State.HELD)
            self._voice.held(task, hold, now)
            return
        schedule = schedule_of(task)
        if task.kind == Kind.REMINDER:
            self._remind(task, schedule, now)
        else:
            self._start_run(task, schedule, now)
        if following := schedule.after(now):
            task.change(next_at=following)
        else:
            task.change(state=State.FINISHED, changed_at=now)

    def _remind(self, task: Task, schedule: Schedule, now: datetime) -> None:
        # An earlier occurrence that is still waiting to be sent gives way, so that an outage ends in one message.
        due_at = outbox.withdraw(task.id, now) or task.next_at
        insisting.begin(task, task.next_at, now)
        times = len(_between(schedule, due_at, now, MOST_COUNTED))
        self._send(Firing(task, due_at, times), f"{task.id}:{task.next_at.isoformat()}", now)

    def _insist(self, task: Task, now: datetime) -> None:
        due_at = outbox.withdraw(task.id, now) or task.insist_at or now
        task.insist_count += 1
        insisting.plan_next(task, now)
        self._send(Firing(task, due_at, 1), None, now)

    def _send(self, firing: Firing, once: str | None, now: datetime) -> None:
        task, due_at = firing.task, firing.due_at
        message, late_note = self._voice.reminder(firing, now)
        late_at = due_at if due_at < self._started_at else due_at + ON_TIME
        message = replace(message, once=once, occurrence=Occurrence(task.id, due_at, late_at, late_note))
        place = Place(task.chat, task.thread)
        reader = task.recipient or task.person
        if reader is None:
            outbox.post(place, message, now)
            return
        for row in reach.send(reader, None if task.recipient else place, message, self._channels, now, task.delivery):
            self._voice.queued(task, row, reader, now)

    def _start_run(self, task: Task, schedule: Schedule, now: datetime) -> None:
        """Only the latest occurrence is run, and only if it is fresh. Stale work is listed, not replayed."""
        due = _between(schedule, task.next_at, now, MOST_MISSES_LISTED + 1)
        fresh = [at for at in _between(schedule, now - runs.FRESH_FOR, now, MOST_COUNTED)[1:] if at >= task.next_at]
        chosen = fresh[-1] if fresh else due[-1] if task.catches_up else None
        missed = [at for at in due if at != chosen and not runs.is_known(task, at)]
        for at in missed[:MOST_MISSES_LISTED]:
            more = (
                " So were later ones, which are not listed." if len(due) > MOST_MISSES_LISTED and at == due[-2] else ""
            )
            runs.end(runs.of_task(task, at, now), Status.MISSED, runs.TOO_LATE + more, now)
        if missed:
            self._voice.missed(task, now)
        if chosen is not None and not runs.is_known(task, chosen):
            runs.of_task(task, chosen, now)


def _between(schedule: Schedule, first: datetime, last: datetime, most: int) -> list[datetime]:
    """`first`, and the occurrences after it up to `last`."""
    later = itertools.takewhile(lambda moment: moment <= last, schedule.upcoming(first))
    return [first, *itertools.islice(later, most - 1)]


@Prepared
def _due(now: datetime) -> Query:
    return Task.select().where(Task.state == State.ACTIVE, Task.next_at <= now).order_by(Task.next_at).limit(BATCH)


@Prepared
def _insisting(now: datetime) -> Query:
    return Task.select().where(Task.insist_at <= now).limit(BATCH)


@Prepared
def _next_due() -> Query:
    return Task.select(fn.MIN(Task.next_at)).where(Task.state == State.ACTIVE)


@Prepared
def _next_insisting() -> Query:
    return Task.select(fn.MIN(Task.insist_at)).where(Task.insist_at.is_null(False))
