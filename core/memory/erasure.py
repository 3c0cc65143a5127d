"""The end of all that Troth holds of a person."""

from collections.abc import Callable
from datetime import datetime

from core.delivery import outbox
from core.memory import values
from core.memory.layers import LAYERS
from core.schedule import holds, tasks
from core.signals import Signal
from core.store import Topic, announce
from models.delivery import Card
from models.keys import keyring
from models.people import Person
from models.schedule import Routine, Run, Task

OUT_OF_REACH = (
    "Out of my reach are backups made before now, the history in your chat app, anything that staff were shown, "
    "and what a model's provider has been sent."
)
WHAT_STAYS = "I keep your account, role and settings, counts of use, and the record of who looked at your memory."
# What a person has set running is asked about apart from their memory. Other capabilities add theirs here.
COUNTS: list[Callable[[Person], int]] = []
unscheduled = Signal[[Person, datetime]]()


def erase(person: Person, now: datetime) -> None:
    """Every layer but their reminders, tasks and routines. Their chats are made anew, so find any `Place` again."""
    for layer in LAYERS.values():
        if callable(layer.erase):
            layer.erase(person, now)
    keyring.destroy(person.id, values.KEY)
    person.change(forgettings=person.forgettings + 1)
    announce(Topic.ERASED)


def scheduled(person: Person) -> int:
    """How many reminders, tasks and routines erasing leaves."""
    is_live = Task.state.in_(tasks.LIVE) | ((Task.state == tasks.State.FINISHED) & tasks.unsettled())
    live = Task.select().where((Task.person == person) | (Task.recipient == person), is_live)
    return int(live.count() + Routine.select().where(Routine.person == person).count()) + sum(
        count(person) for count in COUNTS
    )


def erase_scheduled(person: Person, now: datetime) -> list[Person]:
    """Returns those who had set reminders for them, who should be told."""
    senders = list({task.person for task in holds.sent_to(person) if task.person})
    for task in list(Task.select().where((Task.person == person) | (Task.recipient == person))):
        outbox.forget(task.id, now)
        Card.delete().where(Card.subject == task.id).execute()
        task.delete_instance()
    for table in (Run, Routine):
        table.delete().where(table.person == person).execute()
    unscheduled.send(person, now)
    keyring.destroy(person.id, tasks.KEY)
    announce(Topic.ERASED)
    return senders
