"""Reminders from one person to another, who accepts that sender once."""

from bot.chat.buttons import LEAVE
from bot.chat.capability import Capability, button
from bot.chat.turn import Turn, name_of, quoted
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.errors import Refusal
from core.schedule import holds, insisting, tasks
from core.schedule.tasks import Draft
from core.text import counted
from models.people import Person
from models.schedule import Task

capability = Capability()


def ask_if_new(turn: Turn, recipient: Person) -> None:
    """They are not shown what it says: until they agree, the sender gets no words through to them."""
    sender = turn.person
    if holds.must_ask(recipient, sender):
        buttons = [
            button("Accept", "others.answer", sender=sender.id, accepted=True),
            button("Decline", "others.answer", sender=sender.id, accepted=False).declining(),
        ]
        text = f"{name_of(sender)} would like to send you reminders. Accept them from now on?"
        once = f"trust:{recipient.id}:{sender.id}:{turn.now:%Y%m%d}"
        turn.write_to(recipient, Message(text, Face(sender.name, buttons, f"trust:{sender.id}", asks=True), once=once))


@capability.action("others.answer")
def _answer(turn: Turn, sender: str, accepted: bool) -> None:
    person = Person.get_or_none(Person.id == sender)
    if person is None:
        raise Refusal("That person is no longer here.")
    waiting = holds.answer(turn.person, person, accepted, turn.now)
    if accepted:
        turn.say(f"You'll get reminders from {name_of(person)}. To end that, say “stop reminders from” and their name.")
        news = f"{name_of(turn.person)} accepts your reminders."
    else:
        turn.say(f"You'll get no reminders from {name_of(person)}. To undo: “accept reminders from” and their name.")
        news = f"{name_of(turn.person)} isn't taking reminders from you. I've deleted {counted(waiting, 'reminder')}."
    if waiting:
        turn.write_to(person, Message(news))


def confirm(turn: Turn, draft: Draft, accept: Button, when: str) -> None:
    turn = turn.step_aside()
    text = f"Remind {name_of(Person.get_by_id(draft.recipient))} of {quoted(draft.title)}, {escape(when)}?"
    turn.say(text, Face(draft.title, [accept, LEAVE], asks=True))


def describe(task: Task) -> str:
    assert task.person is not None
    return f"From {name_of(task.person)}: {quoted(task.title, 150)}"


@capability.action("others.drop")
def _drop(turn: Turn, task: str) -> None:
    found = next((one for one in holds.from_others(turn.caller) if one.id == task), None)
    if found is None or found.person is None:
        raise Refusal("That one is gone. /tasks shows what is set.")
    tasks.delete(found, turn.now)
    turn.say(f"Stopped. {describe(found)}")
    turn.write_to(found.person, Message(f"{name_of(turn.person)} has stopped your reminder {quoted(found.title, 80)}."))


def quieten(turn: Turn) -> bool:
    """Stop the repeats of someone else's reminder, without telling them that it is done."""
    insistent = [task for task in holds.from_others(turn.caller) if task.insist_at is not None]
    for task in insistent:
        insisting.stop(task, turn.now)
        turn.say(f"Stopped for now. {describe(task)}")
    return bool(insistent)


def warn_senders(turn: Turn, leaving: Person) -> None:
    for sender in {task.person for task in holds.sent_to(leaving) if task.person}:
        turn.write_to(sender, Message(f"{name_of(leaving)} has left, so your reminders for them are deleted."))


@capability.phrase(r"(?P<verb>accept|allow|stop|block|decline) (?:all )?reminders from (?P<name>.+?)")
def _by_words(turn: Turn, verb: str, name: str) -> None:
    wanted = name.casefold()
    people = [one for one in holds.may_remind(turn.person) if one.id != turn.person.id]
    found = [one for one in people if one.name.casefold() == wanted] or [
        one for one in people if wanted in one.name.casefold().split()
    ]
    if len(found) != 1:
        raise Refusal("I can't tell whom you mean. Use their whole name, as it stands in their reminder.")
    _answer(turn.step_aside(), found[0].id, accepted=verb.lower() in ("accept", "allow"))
