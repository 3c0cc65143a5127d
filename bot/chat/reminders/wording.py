"""How a reminder reads. Everything here is made from the stored row, never from what was asked for."""

from bot.chat.buttons import UNDO
from bot.chat.capability import button
from bot.chat.turn import Turn, shorten
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.schedule.reminders import State, schedule_of
from core.schedule.timing import Schedule, moment_text
from models.schedule import Reminder


def title(reminder: Reminder, longest: int | None = None) -> str:
    return f"“{escape(shorten(reminder.title, longest) if longest else reminder.title)}”"


def next_time(turn: Turn, reminder: Reminder) -> str:
    return moment_text(reminder.next_at, turn.zone, turn.now)


def when(turn: Turn, reminder: Reminder) -> str:
    """The exact time, on the reader's own clock."""
    schedule = schedule_of(reminder)
    text = next_time(turn, reminder)
    if turn.caller.in_group or not turn.person.zone or schedule.zone != turn.zone:
        text += f" ({turn.zone.key})"
    if schedule.repeats:
        repeat = schedule.describe() + (
            "" if schedule.pinned or schedule.zone == turn.zone else f" in {schedule.zone.key}"
        )
        text = repeat if reminder.state == State.PAUSED else f"{repeat}, next {text}"
    return escape(text)


def option(turn: Turn, schedule: Schedule) -> str:
    """A schedule that is not set yet, for a button or an offer."""
    first = schedule.after(turn.asked_at)
    start = moment_text(first, turn.zone, turn.now) if first else "a time that has passed"
    return f"{schedule.describe()}, from {start}" if schedule.repeats else start


def status(turn: Turn, reminder: Reminder) -> str:
    """`when`, as a line of its own."""
    text = when(turn, reminder)
    return f"Paused: {text}" if reminder.state == State.PAUSED else text[0].upper() + text[1:]


def receipt(turn: Turn, heading: str, reminder: Reminder, *buttons: Button) -> None:
    turn.say(f"{heading}: {title(reminder)}\n{status(turn, reminder)}", face(reminder, *buttons))


def face(reminder: Reminder, *buttons: Button) -> Face:
    return Face(shorten(reminder.title, 60), buttons, subject=reminder.id)


def undo(action: str, reminder: Reminder, **args: object) -> Button:
    return button(UNDO, action, reminder=reminder.id, **args)
