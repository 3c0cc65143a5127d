"""Keeping the table of tasks in order."""

from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from cryptography.exceptions import InvalidTag

from core.delivery import chats, outbox
from core.delivery.chats import Place
from core.people import guests
from core.people.roles import owned_by
from core.schedule import holds, routines, tasks
from core.schedule.tasks import State
from core.signals import Signal
from core.store import Topic, announce
from core.sweeper import some
from models.delivery import Card, Outbox
from models.people import Account, Chat, Handover, Person
from models.schedule import Routine, Run, Task

UNDO_WITHIN = timedelta(days=1)  # how long a deleted task can be brought back
FINISHED_KEPT = timedelta(days=7)
merged = Signal[[Person | Chat, datetime]]()  # the rows of two owners are now this one's
left = Signal[[Chat, Chat]]()  # what was set in the first chat goes on in the second, outside any thread
renewed = Signal[[Chat, Chat]]()  # the first chat is about to be erased, and the second stands in its place


def after_merge(owner: Person | Chat, now: datetime) -> None:
    """Two people, or two records of a group, have become one. Sort out what now clashes."""
    renumber(Task, owner)
    for serial, run in enumerate(list(Run.select().where(owned_by(Run, owner)).order_by(Run.created_at)), start=1):
        run.change(serial=serial)
    if isinstance(owner, Person):
        routines.tell_apart(owner)
        for task in list(Task.select().where(Task.person == owner, Task.recipient == owner)):
            task.change(recipient=None)
            holds.release(task, now)
    merged.send(owner, now)


def rehome(old: Chat, new: Chat) -> None:
    """What was set in a chat that its person is leaving goes on in another of theirs."""
    for table in (Task, Routine):
        table.update(chat=new, thread="").where(table.chat == old).execute()
    Run.update(chat=new, thread="", channel=new.channel).where(Run.chat == old).execute()
    left.send(old, new)
    announce(Topic.RUNS)


def renew_chat(old: Chat, person: Person, now: datetime) -> None:
    """Erase a person's direct chat and its keys, all but what is set there and reminders that are on their way."""
    new = chats.succeed(old)
    for table in (Account, Handover, Task, Routine, Run):
        table.update(chat=new).where(table.chat == old).execute()
    reminders = Outbox.select().where(Outbox.chat == old, Outbox.series.is_null(False), Outbox.state.in_(outbox.UNSENT))
    for row in list(reminders.order_by(Outbox.position)):
        row.recipient = person
        outbox.redirect(row, Place(new, row.thread), now)
    guests.follow_staff_chat(old, new)
    renewed.send(old, new)
    chats.erase(old)


def renumber(table: Any, owner: Person | Chat) -> None:
    """Of an owner's rows that share a number, the one that was changed first keeps it."""
    rows = list(table.select().where(owned_by(table, owner)).order_by(table.number, table.changed_at))
    clashing = [row for before, row in pairwise(rows) if row.number == before.number]
    for number, row in enumerate(clashing, start=rows[-1].number + 1 if rows else 1):
        row.change(number=number)


def set_aside_damaged(chat: Chat) -> list[Task]:
    damaged = []
    for task in list(Task.select().where(Task.chat == chat, Task.state != State.DAMAGED)):
        try:
            _ = task.title, task.timing
        except (InvalidTag, ValueError):
            set_aside(task)
            damaged.append(task)
    return damaged


def set_aside(task: Task) -> None:
    Task.update(state=State.DAMAGED, insist_at=None).where(Task.id == task.id).execute()


def sweep(now: datetime) -> None:
    deleted = (Task.state == State.DELETED) & (Task.changed_at < now - UNDO_WITHIN)
    old = (Task.next_at < now - FINISHED_KEPT) & (Task.changed_at < now - FINISHED_KEPT)  # the first has the index
    finished = (Task.state == State.FINISHED) & old & ~tasks.unsettled()
    for task in some(Task.select(Task.id).where(deleted | finished)):
        outbox.withdraw(task.id, now)
        Card.delete().where(Card.subject == task.id).execute()
        task.delete_instance()
