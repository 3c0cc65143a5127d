"""Keeping the table of tasks in order."""

from datetime import datetime, timedelta

from cryptography.exceptions import InvalidTag

from core.delivery import outbox
from core.people.roles import owned_by
from core.schedule import tasks
from core.schedule.tasks import State
from models.delivery import Card
from models.people import Chat, Person
from models.schedule import Task

UNDO_WITHIN = timedelta(days=1)  # how long a deleted task can be brought back
FINISHED_KEPT = timedelta(days=7)


def renumber(owner: Person | Chat) -> None:
    """After two owners' tasks were merged, give a number of its own to each that shares one."""
    merged = list(Task.select().where(owned_by(Task, owner)).order_by(Task.number, Task.changed_at))
    highest, previous = merged[-1].number if merged else 0, None
    for task in merged:
        if task.number == previous:
            highest += 1
            task.change(number=highest)
        else:
            previous = task.number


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
    finished = (Task.state == State.FINISHED) & (Task.changed_at < now - FINISHED_KEPT) & ~tasks.unsettled()
    for task in list(Task.select(Task.id).where(deleted | finished)):
        outbox.withdraw(task.id, now)
        Card.delete().where(Card.subject == task.id).execute()
        task.delete_instance()
