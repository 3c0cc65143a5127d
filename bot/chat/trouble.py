"""Failures, told to whoever can act on them. The owner hears that a message failed, never what it said."""

from datetime import datetime

from bot.chat.capability import Capability, button
from bot.chat.turn import Turn, name_of, tell
from core.delivery import chats, inbox, lanes, outbox
from core.delivery.cards import Face
from core.delivery.chats import Place
from core.delivery.markdown import escape
from core.delivery.messages import Event, Incoming
from core.delivery.outbox import Message
from core.people import accounts, roles
from core.schedule import upkeep
from models.delivery import Outbox
from models.people import Person
from models.schedule import Task

capability = Capability()


def event_parked(event: Event | None, now: datetime) -> None:
    if isinstance(event, Incoming) and (chat := chats.find(event.address)):
        text = "Something went wrong and I couldn't finish with that message. /tasks shows what is set."
        outbox.post(Place(chat, event.address.thread), Message(text, envelope=event.envelope), now)
        for task in upkeep.set_aside_damaged(chat):  # or it would spoil every later turn too
            task_damaged(task, now)
    _tell_owner("parked", "I set aside a message that I couldn't handle. See /status, and the log for why.", now)


def message_undelivered(row: Outbox, now: datetime) -> None:
    chat, problem = row.chat, escape(row.problem or "")
    person = accounts.person_in(chat)
    if row.author is not None and row.state != lanes.PENDING:
        _tell_author(row, row.author, has_account=person is not None or chat.is_group, now=now)
    if (person is None and not chat.is_group) or chat.opted_out:
        return  # a stranger who did not wait for the answer, or someone who wants none
    whom = name_of(person) if person else "a group"
    if row.state == lanes.PENDING:
        _tell_owner(
            f"stuck:{chat.channel}", f"Messages on {chat.channel} were held up: {problem}. I keep trying them.", now
        )
    elif row.state == outbox.HELD:
        text = f"I can't reach {whom} on {chat.channel}: {problem}. Their reminders wait until I hear from them."
        _tell_owner(f"unreachable:{chat.id}", text, now)
    else:
        _tell_owner(f"rejected:{chat.id}", f"A message to {whom} on {chat.channel} was refused: {problem}.", now)
        text = "One of my messages to you was refused, and didn't arrive. If it was a reminder, /tasks shows it."
        outbox.post(Place(chat, row.thread), Message(text, once=f"rejected:{chat.id}:{now:%Y%m%d%H}"), now)


def _tell_author(row: Outbox, author: Person, *, has_account: bool, now: datetime) -> None:
    """Nobody without an account is ever heard from, so nothing is held for them."""
    to = "staff" if author.role == roles.Role.GUEST else "the staff chat" if row.chat.is_group else row.chat.address
    waits = has_account and row.state == outbox.HELD
    text = (
        f"Your message to {escape(to)} {'is held up' if waits else 'was not delivered'}: {escape(row.problem or '')}."
    )
    tell(author, Message(text, once=f"undelivered:{row.id}"), now)
    if not has_account:
        outbox.discard(row, now)


def task_damaged(task: Task, now: datetime) -> None:
    text = f"The record of reminder #{task.number} is damaged, and I can't read it. Please set it again."
    outbox.post(Place(task.chat, task.thread), Message(text), now)
    _tell_owner("damaged", "A reminder's record is damaged. Check the disk, and see the log.", now)


def channel_down(channel: str, problem: str, now: datetime) -> None:
    _tell_owner(f"down:{channel}:{problem}", escape(problem), now)


@capability.command("status", "Check channels and queues", role=roles.Role.ADMIN)
def status(turn: Turn, _: str) -> None:
    roles.require_admin(turn.person)
    turn = turn.step_aside()
    turn.only_looked = True
    parked, health = inbox.count(inbox.PARKED), turn.install.health
    health.look(turn.now)
    lines = [
        *(f"⚠️ {escape(problem[0].upper() + problem[1:])}." for problem in health.of_the_work()),
        *(f"{channel.title}: {escape(channel.problem or 'working')}" for channel in turn.install.channels.values()),
        *(f"{title}: not started. {escape(fault)}" for title, fault in turn.install.faults.items()),
        f"Model: {escape(turn.install.models.name_for(None) or 'none')}",
        f"Waiting to be sent (to a closed terminal too): {outbox.count(lanes.PENDING)}",
        f"Held for chats that I can't reach: {outbox.count(outbox.HELD)}",
        f"Refused by the platform: {outbox.count(outbox.FAILED)}",
        f"Received and set aside: {parked}",
    ]
    face = Face("set aside", [button("Try those again", "trouble.retry")]) if parked else None
    turn.say("\n".join(f"- {line}" for line in lines), face)


@capability.action("trouble.retry")
def _retry(turn: Turn) -> None:
    roles.require_admin(turn.person)
    turn.say(f"Back in the queue: {inbox.retry_parked(turn.now)}.")


def _tell_owner(matter: str, text: str, now: datetime) -> None:
    """Once a day for each matter, which also ends the loop when it is the notice that fails."""
    tell(accounts.owner(), Message(f"⚠️ {text}", once=f"{matter}:{now:%Y%m%d}"), now)
