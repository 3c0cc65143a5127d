"""When a person edits a message. An edit is never run as a fresh request: at most it leads to an offer."""

from bot.chat.capability import Capability, button
from bot.chat.tasks import setting, wording
from bot.chat.tasks.changing import LEAVE, revision
from bot.chat.turn import Turn
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.schedule import grammar, tasks
from core.schedule.grammar import Plan, Question, Reading
from core.schedule.tasks import Source
from models.schedule import Task

capability = Capability()


@capability.on_edit
def _edited(turn: Turn, text: str) -> None:
    source, request = Source(turn.incoming.ref, text), text.removeprefix("/remind")
    readings = grammar.read(request, turn.asked_at, command=request != text)
    if not tasks.has_source(turn.caller, source.ref):
        for reading in readings:
            _offer_to_set(turn, reading, source)
        return
    edited = tasks.edited(turn.caller, source)
    for index, task in enumerate(edited):
        _offer_to_update(turn, task, readings[index] if len(readings) == len(edited) else None)


def _offer_to_set(turn: Turn, reading: Reading, source: Source) -> None:
    if isinstance(reading, Plan) and not reading.task and reading.schedule.after(turn.now):
        accept = setting.pick("Set it", reading.title, reading.schedule, source)
        _offer(turn, "Nothing is set from it yet. Set", reading, accept)


def _offer_to_update(turn: Turn, task: Task, reading: Reading | None) -> None:
    schedule = tasks.schedule_of(task)
    current = f"{wording.title(task)} is set for {wording.when(turn, task)}"
    if isinstance(reading, Question) and reading.title != task.title:
        reading = Plan(reading.title, schedule)  # new words, and no new time
    if not isinstance(reading, Plan):
        delete = button("Delete", "task.delete", task=task.id)
        turn.say(f"I couldn't read a new time in your edit, so {current} as before.", wording.face(task, delete))
    elif (reading.title, reading.schedule) != (task.title, schedule):
        _offer(turn, f"{current}. Update it to", reading, revision("Update", task, reading.title, reading.schedule))


def _offer(turn: Turn, question: str, plan: Plan, accept: Button) -> None:
    offer = f"“{escape(plan.title)}”, {escape(wording.option(turn, plan.schedule))}"
    face = Face(plan.title, [accept, LEAVE], subject=f"edit:{turn.place.chat.id}:{turn.incoming.ref}", asks=True)
    turn.say(f"You edited your message. {question} {offer}?", face)
