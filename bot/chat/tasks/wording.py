"""How a reminder reads. Everything here is made from the stored row, never from what was asked for."""

from bot.chat.buttons import UNDO
from bot.chat.capability import button
from bot.chat.turn import Turn, shorten
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.schedule.tasks import State, schedule_of
from core.schedule.timing import Schedule, moment_text
from models.schedule import Task


def title(task: Task, longest: int | None = None) -> str:
    return f"“{escape(shorten(task.title, longest) if longest else task.title)}”"


def next_time(turn: Turn, task: Task) -> str:
    return moment_text(task.next_at, turn.zone, turn.now)


def when(turn: Turn, task: Task) -> str:
    """The exact time, on the reader's own clock."""
    schedule = schedule_of(task)
    text = next_time(turn, task)
    if turn.caller.in_group or not turn.person.zone or schedule.zone != turn.zone:
        text += f" ({turn.zone.key})"
    if schedule.repeats:
        repeat = schedule.describe() + (
            "" if schedule.pinned or schedule.zone == turn.zone else f" in {schedule.zone.key}"
        )
        text = repeat if task.state == State.PAUSED else f"{repeat}, next {text}"
    return escape(text)


def option(turn: Turn, schedule: Schedule) -> str:
    """A schedule that is not set yet, for a button or an offer."""
    first = schedule.after(turn.asked_at)
    start = moment_text(first, turn.zone, turn.now) if first else "a time that has passed"
    return f"{schedule.describe()}, from {start}" if schedule.repeats else start


def status(turn: Turn, task: Task) -> str:
    """`when`, as a line of its own."""
    text = when(turn, task)
    return f"Paused: {text}" if task.state == State.PAUSED else text[0].upper() + text[1:]


def receipt(turn: Turn, heading: str, task: Task, *buttons: Button) -> None:
    turn.say(f"{heading}: {title(task)}\n{status(turn, task)}", face(task, *buttons))


def face(task: Task, *buttons: Button) -> Face:
    return Face(shorten(task.title, 60), buttons, subject=task.id)


def undo(action: str, task: Task, **args: object) -> Button:
    return button(UNDO, action, task=task.id, **args)
