"""What can stand in a task's way without its owner pausing it. It is checked when the task falls due."""

from datetime import datetime
from enum import Enum, auto

from peewee import Expression

from core.agent.agents import COORDINATOR
from core.errors import Refusal
from core.people import roles
from core.people.roles import Caller, Role
from core.schedule import tasks
from core.schedule.tasks import Kind, State
from models.people import Person
from models.schedule import Task, Trust


class Hold(Enum):
    NOT_ACCEPTED = auto()  # its recipient has not said yes to its sender
    SINGLE_ASSISTANT = auto()  # it is another agent's, and its owner uses only the coordinator
    NO_AGENT = auto()  # its agent was deleted


def on(task: Task) -> Hold | None:
    if task.recipient_id is not None:
        sender = task.person
        if sender is None or sender.role == Role.GUEST or not accepts(task.recipient_id, sender.id):
            return Hold.NOT_ACCEPTED
    if task.kind == Kind.WORK and task.agent_id is None:
        return Hold.NO_AGENT
    if task.kind == Kind.WORK and task.agent_id != COORDINATOR and task.person and task.person.single_assistant:
        return Hold.SINGLE_ASSISTANT
    return None


def release(task: Task, now: datetime) -> None:
    if task.state == State.HELD and on(task) is None:
        tasks.resume(task, now, catching_up=task.kind == Kind.REMINDER)


def set_single_assistant(person: Person, single: bool, now: datetime) -> list[Task]:
    """Returns the tasks that this pauses or restores."""
    person.change(single_assistant=single)
    others = Task.select().where(
        Task.person == person, Task.agent != COORDINATOR, Task.state.in_([State.ACTIVE, State.HELD])
    )
    affected = list(others.order_by(Task.number))
    for task in affected:
        release(task, now)
    return affected


def accepts(recipient: str, sender: str | None) -> bool | None:
    """None if they have not answered."""
    answers = Trust.select().where(Trust.recipient == recipient, Trust.sender == sender)
    return min((trust.accepted for trust in answers), default=None)  # after a merge, a no prevails


def from_others(caller: Caller) -> list[Task]:
    """The reminders that other people have set for the caller, and may send."""
    to_come = (Task.state == State.ACTIVE) | Task.insist_at.is_null(False)
    theirs = Task.select().where(_is_accepted_by(caller.person), to_come)
    return [] if caller.in_group else list(theirs.order_by(Task.next_at))


def accepted_by(recipient: Person) -> list[Task]:
    """As `from_others`, with those that are paused or over."""
    is_kept = Task.state.not_in([State.DELETED, State.DAMAGED])
    return list(Task.select().where(_is_accepted_by(recipient), is_kept).order_by(Task.id))


def _is_accepted_by(recipient: Person) -> Expression:
    senders = Trust.select(Trust.sender).where(Trust.recipient == recipient, Trust.accepted)
    return (Task.recipient == recipient) & Task.person.in_(senders)


def sent_to(recipient: Person) -> list[Task]:
    return list(Task.select().where(Task.recipient == recipient, Task.state.in_(tasks.LIVE)))


def may_remind(sender: Person, opening: str | None = None) -> list[Person]:
    """Members can remind one another. Guests remind nobody, and do not learn who is here.

    With `opening`, most of those whose name doesn't begin with the same word are left out.
    """
    members = Person.select().where(Person.role != Role.GUEST)
    if opening is not None:
        members = members.where(Person.name_bucket == Person.bucket_of(opening))
    return list(members) if roles.outranks(sender, Role.GUEST) else []


def must_ask(recipient: Person, sender: Person) -> bool:
    """Whether someone has yet to be asked about a sender. Refuses if they have said no."""
    accepted = accepts(recipient.id, sender.id)
    if accepted is None and recipient.role == Role.GUEST:  # they came to this business, and can still say stop
        accepted = Trust.create(recipient=recipient, sender=sender, accepted=True).accepted
    if accepted is False:
        raise Refusal(f"{recipient.name} isn't taking reminders from you, so nothing was set.")
    return accepted is None


def answer(recipient: Person, sender: Person, accepted: bool, now: datetime) -> int:
    """A yes lets the sender's reminders through, and a no deletes them. Returns how many there were."""
    Trust.delete().where(Trust.recipient == recipient, Trust.sender == sender).execute()
    Trust.create(recipient=recipient, sender=sender, accepted=accepted)
    sent = list(Task.select().where(Task.recipient == recipient, Task.person == sender, Task.state != State.DELETED))
    to_come = sum(task.state in tasks.LIVE for task in sent)
    for task in sent:
        (release if accepted else tasks.delete)(task, now)
    return to_come
