"""How a task reads. Everything here is made from the stored row, never from what was asked for."""

from bot.chat.buttons import UNDO, Option
from bot.chat.capability import button
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.schedule.outlook import Outlook, is_paused
from core.schedule.tasks import Kind
from core.schedule.timing import Schedule, moment_text
from core.text import shorten
from models.schedule import Task


def title(task: Task, longest: int | None = None) -> str:
    return quoted(task.title, longest)


def noun(task: Task) -> str:
    return task.kind.capitalize()


def next_time(turn: Turn, task: Task) -> str:
    return moment_text(task.next_at, turn.zone, turn.now)


def outlook_of(turn: Turn) -> Outlook:
    install = turn.install
    return Outlook(turn.caller, turn.zone, turn.now, install.channels, install.models, install.title_of)


def when(turn: Turn, task: Task) -> str:
    """The exact time, on the reader's own clock."""
    return escape(outlook_of(turn).when(task))


def option(turn: Turn, schedule: Schedule) -> str:
    """A schedule that is not set yet, for a button or an offer."""
    return outlook_of(turn).option(schedule, turn.asked_at)


def offer(turn: Turn, task: Task, act: Button) -> Option:
    """A task as one of several to pick from."""
    return f"{title(task, 80)}: {when(turn, task)}", act


def status(turn: Turn, task: Task) -> str:
    """When it is due, and on further lines whatever else bears on what will happen."""
    text, notes = when(turn, task), outlook_of(turn).notes(task)
    return "\n".join([f"Paused: {text}" if is_paused(task) else text[0].upper() + text[1:], *map(prose, notes)])


def receipt(turn: Turn, heading: str, task: Task, *buttons: Button) -> None:
    subject = "" if task.kind == Kind.BRIEFING else f": {title(task)}"
    turn.say(f"{heading}{subject}\n{status(turn, task)}", face(task, *buttons))


def face(task: Task, *buttons: Button) -> Face:
    return Face(shorten(task.title, 60), buttons, subject=task.id)


def undo(action: str, task: Task, **args: object) -> Button:
    return button(UNDO, action, task=task.id, **args)
