"""The reminder as it arrives, with Done and Snooze."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.chat import buttons
from bot.chat.capability import Capability, button
from bot.chat.tasks import wording
from bot.chat.turn import Turn, name_of, quoted
from core.delivery import cards
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.errors import Refusal
from core.schedule import grammar, holds, insisting, tasks
from core.schedule.grammar import Plan
from core.schedule.tasks import Draft, State
from core.schedule.ticker import MOST_COUNTED, Firing
from core.schedule.timing import Once, Schedule, moment_text, zone_text
from models.delivery import Card
from models.people import Person
from models.schedule import Task

capability = Capability()
SNOOZE = timedelta(minutes=10)
_SNOOZE = re.compile(
    r"(?i)(?:(?P<plain>snooze(?: (?:it|that|this))?|remind me again)"
    r"|(?P<remind>remind me(?: (?:about|of) (?:it|that|this))?))?"
    r" ?(?:(?:for|until|till) )?(?P<when>.*?)(?:,? please)?[.!]?"
)


def compose(firing: Firing, now: datetime) -> tuple[Message, str]:
    """The reminder, and the note that it carries if it goes out late."""
    task = firing.task
    assert task.insist_for is not None
    reader = task.recipient or task.person
    sender = None
    if reader and task.creator_id not in (None, reader.id) and holds.accepts(reader.id, task.creator_id):
        sender = task.creator
    about = {"task": task.id, "title": task.title, "due": task.insist_for.timestamp(), "sender": sender and sender.id}
    options = [button("Done", "task.done", **about), button("Snooze", "task.snooze", **about)]
    text = f"⏰ {escape(task.title)}"
    if sender is not None:
        text += f"\nFrom {name_of(sender)}"
        options.append(button("Stop these", "others.answer", sender=sender.id, accepted=False))
    if task.insist_count:
        text += f"\n_Again, {task.insist_count} of {task.insist_times}._"
    return Message(text, wording.face(task, *options)), _late_note(firing, reader, now)


@capability.action("task.done")
def _done(turn: Turn, task: str, title: str, due: float, sender: str | None) -> None:
    _settle(turn, task, due)
    turn.say(f"✅ Done: {escape(title)}" + (f" ({name_of(turn.person)})" if turn.caller.in_group else ""))
    if (person := Person.get_or_none(Person.id == sender)) and holds.accepts(turn.person.id, sender):
        turn.write_to(
            person, Message(f"✅ {name_of(turn.person)} marked {quoted(title)} done.", once=f"done:{task}:{due}")
        )


@capability.action("task.snooze")
def _snooze(turn: Turn, task: str, title: str, due: float, sender: str | None, until: Schedule | None = None) -> None:
    """A one-off is set again. A repeat keeps its own times, and gets a one-off beside it."""
    until = until or Once(turn.asked_at.astimezone(UTC) + SNOOZE, turn.zone, pinned=True)
    _settle(turn, task, due)
    found = tasks.find(turn.caller, task)
    if found is not None and found.state == State.FINISHED:
        tasks.revise(found, title, until, turn.asked_at, turn.now)
    else:
        original = Task.get_or_none(Task.id == task)
        insistence = (original.insist_every, original.insist_times) if original else (None, 0)
        draft = Draft(title, insist_every=insistence[0], insist_times=insistence[1])
        found = tasks.create(turn.caller, draft, until, turn.asked_at, turn.now)
        found.change(creator=Person.get_or_none(Person.id == sender) or turn.person)  # so the sender still sees Done
    wording.receipt(turn, "Snoozed", found, wording.undo("task.delete", found))


@capability.listener
def _snooze_by_words(turn: Turn, text: str) -> bool:
    """ "Snooze 30 minutes"; "remind me tomorrow" just after a reminder; a bare time in reply to one."""
    said = _SNOOZE.fullmatch(text) if len(text) <= 100 else None
    if said is None or not (said["plain"] or said["remind"] or turn.replied_to):
        return False
    reachable = buttons.within_reach(turn)
    presses = cards.typed(reachable, "Snooze")
    if not presses or not (said["plain"] or turn.replied_to or _has_just_come(turn, presses[0].card, reachable[0])):
        return False
    when, until = said["when"], None
    if when or not said["plain"]:
        plan = grammar.read_time(f"{when} minutes" if when.isdecimal() else when, turn.asked_at)
        if isinstance(plan, Plan) and not plan.schedule.repeats:
            until = plan.schedule
        elif said["plain"]:
            raise Refusal("I couldn't tell until when, so it isn't snoozed. Try “snooze 30 minutes”.")
        else:
            return False
    buttons.carry_out(turn, presses[0], until=until)
    return True


@capability.phrase(
    r"(?:all |it's |that's )?done(?: it| now)?|(?:i )?(?:did|took|have done|'ve done) (?:it|them|that)|taken"
)
def _done_by_words(turn: Turn) -> bool:
    return buttons.hear(turn, "Done", labels_only=True)


def _settle(turn: Turn, task: str, due: float) -> None:
    """One occurrence can have many cards, on several channels or from insisting. It is answered once."""
    insisting.settle(task, due, turn.now)
    for card in cards.about(task):
        face = cards.face_of(card)
        if face and face.buttons and face.buttons[0].args.get("due") == due:
            spent = [buttons.decline(one.label, f"“{face.about}” has been answered already.") for one in face.buttons]
            cards.replace_face(card, replace(face, buttons=spent))


def _has_just_come(turn: Turn, card: Card, latest: Card) -> bool:
    return (
        card is latest
        and not card.passed
        and card.shown_at is not None
        and turn.now - card.shown_at < timedelta(hours=1)
    )


def _late_note(firing: Firing, reader: Person | None, now: datetime) -> str:
    own_zone = reader.zone if reader else None
    zone = ZoneInfo(own_zone) if own_zone else tasks.schedule_of(firing.task).zone
    # No "today" or "yesterday": the note may be read days after it is written.
    due = re.sub(r"^\w+day, ", "", moment_text(firing.due_at, zone, now)) + (
        "" if own_zone else f" ({zone_text(zone)})"
    )
    note = f"Late: this was due {due}"
    if firing.times > 1:
        more = "once more" if firing.times == 2 else f"{firing.times - 1} more times"
        note += f", and {'at least ' if firing.times == MOST_COUNTED else ''}{more} since"
    return f"_{escape(note)}._"
