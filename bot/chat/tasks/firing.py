"""The reminder as it arrives, with Done and Snooze."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.chat import buttons
from bot.chat.capability import Capability, button
from bot.chat.tasks import wording
from bot.chat.tasks.moving import revision
from bot.chat.turn import Turn, name_of, quoted
from core.delivery import cards
from core.delivery.cards import Button
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.errors import Refusal
from core.schedule import control, grammar, holds, insisting, tasks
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
    r"(?i)(?P<excuse>[^,.!]{1,40}[,.!] (?=snooze|remind me))?(?:(?P<plain>snooze(?: (?:it|that|this))?|remind me again)"
    r"|(?P<remind>remind me(?: (?:about|of) (?:it|that|this))?))?"
    r" ?(?:(?:for )?another |for |(?P<until>until|till) )?(?P<when>.*?)(?:,? please)?[.!]?"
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
    until = until or _usual_snooze(turn)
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
    undo = wording.undo("task.delete", found)
    if found.id != task:
        undo = wording.undo("task.unsnooze", found, of=task, due=due)
    _say_snoozed(turn, found, undo, title=title, due=due, sender=sender)


@capability.action("task.snooze_more")
def _snooze_more(turn: Turn, task: str, until: Schedule | None, **about: object) -> None:
    found = tasks.get(turn.caller, task)
    undo = revision(buttons.UNDO, found, found.title, tasks.schedule_of(found))
    control.revise(turn.caller, found, found.title, until or _usual_snooze(turn), turn.asked_at, turn.now)
    _say_snoozed(turn, found, undo, **about)


def _usual_snooze(turn: Turn) -> Schedule:
    return Once(turn.asked_at.astimezone(UTC) + SNOOZE, turn.zone, pinned=True)


def _say_snoozed(turn: Turn, task: Task, undo: Button, **about: object) -> None:
    wording.receipt(turn, "Snoozed", task, undo, button("Done", "task.done_early", task=task.id, **about))


@capability.action("task.unsnooze")
def _unsnooze(turn: Turn, task: str, of: str, due: float) -> None:
    found, original = tasks.get(turn.caller, task), tasks.find(turn.caller, of)
    control.delete(turn.caller, found, turn.now)
    if original and original.state == State.ACTIVE and original.insist_every and original.insist_for is None:
        insisting.begin(original, datetime.fromtimestamp(due, UTC), turn.now)  # it still has no Done
        original.save()
    turn.say(f"The snooze of {wording.title(found)} is off. Its usual times are unchanged.")


@capability.action("task.done_early")
def _done_early(turn: Turn, task: str, title: str, due: float, sender: str | None) -> None:
    tasks.delete(tasks.get(turn.caller, task), turn.now)
    _done(turn, task, title, due, sender)


@capability.listener
def _snooze_by_words(turn: Turn, text: str) -> bool:
    """ "Snooze 30 minutes"; "remind me tomorrow" just after a reminder; a bare time in reply to one."""
    said = _SNOOZE.fullmatch(text) if len(text) <= 100 else None
    if said is None or not (said["plain"] or said["remind"] or turn.replied_to):
        return False
    reachable = buttons.within_reach(turn)
    presses = cards.typed(reachable, "Snooze")
    if not presses and said["plain"]:
        snoozed = [one for one in cards.typed(reachable[:1], "Done") if one.button.action == "task.done_early"]
        presses = [replace(one, button=replace(one.button, action="task.snooze_more")) for one in snoozed]
    if not presses or not (said["plain"] or turn.replied_to or _has_just_come(turn, presses[0].card, reachable[0])):
        return False
    if said["excuse"] and any(one.title != grammar.title_of("") for one in grammar.read(text, turn.asked_at)):
        return False  # "I have a call at 3, remind me in an hour"
    when, until = _when_in(said), None
    if when or not said["plain"]:
        plan = grammar.read_time(when, turn.asked_at)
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


def _when_in(said: re.Match[str]) -> str:
    """A lone number is minutes, but "until 3" is by the clock."""
    when = said["when"]
    return when if not when.isdecimal() else f"at {when}" if said["until"] else f"{when} minutes"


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
