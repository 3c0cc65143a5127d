"""When a person edits a message. An edit is never run as a fresh request: at most it leads to an offer."""

from bot.chat.capability import Capability, button
from bot.chat.reminders import setting, wording
from bot.chat.reminders.changing import LEAVE, revision
from bot.chat.turn import Turn
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.schedule import grammar, reminders
from core.schedule.grammar import Plan, Question, Reading
from core.schedule.reminders import Source
from models.schedule import Reminder

capability = Capability()


@capability.on_edit
def _edited(turn: Turn, text: str) -> None:
    source, request = Source(turn.incoming.ref, text), text.removeprefix("/remind")
    readings = grammar.read(request, turn.asked_at, command=request != text)
    if not reminders.has_source(turn.caller, source.ref):
        for reading in readings:
            _offer_to_set(turn, reading, source)
        return
    edited = reminders.edited(turn.caller, source)
    for index, reminder in enumerate(edited):
        _offer_to_update(turn, reminder, readings[index] if len(readings) == len(edited) else None)


def _offer_to_set(turn: Turn, reading: Reading, source: Source) -> None:
    if isinstance(reading, Plan) and not reading.task and reading.schedule.after(turn.now):
        accept = setting.pick("Set it", reading.title, reading.schedule, source)
        _offer(turn, "Nothing is set from it yet. Set", reading, accept)


def _offer_to_update(turn: Turn, reminder: Reminder, reading: Reading | None) -> None:
    schedule = reminders.schedule_of(reminder)
    current = f"{wording.title(reminder)} is set for {wording.when(turn, reminder)}"
    if isinstance(reading, Question) and reading.title != reminder.title:
        reading = Plan(reading.title, schedule)  # new words, and no new time
    if not isinstance(reading, Plan):
        delete = button("Delete", "reminder.delete", reminder=reminder.id)
        turn.say(f"I couldn't read a new time in your edit, so {current} as before.", wording.face(reminder, delete))
    elif (reading.title, reading.schedule) != (reminder.title, schedule):
        _offer(turn, f"{current}. Update it to", reading, revision("Update", reminder, reading.title, reading.schedule))


def _offer(turn: Turn, question: str, plan: Plan, accept: Button) -> None:
    offer = f"“{escape(plan.title)}”, {escape(wording.option(turn, plan.schedule))}"
    face = Face(plan.title, [accept, LEAVE], subject=f"edit:{turn.place.chat.id}:{turn.incoming.ref}", asks=True)
    turn.say(f"You edited your message. {question} {offer}?", face)
