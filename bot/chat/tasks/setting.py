"""Setting a reminder by plain words or /remind, with no model."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from bot.chat.capability import Capability, button
from bot.chat.talk import Unanswered
from bot.chat.tasks import wording
from bot.chat.turn import Turn, shorten
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import grammar, tasks, timing
from core.schedule.grammar import Choice, Plan, Question, Reading, Unclear
from core.schedule.tasks import Source
from core.schedule.timing import Schedule
from models.schedule import Task

capability = Capability(
    examples=[
        "remind me Friday at 3pm to call the bank",
        "remind me every weekday at 8 to take my tablets",
        "actually make it 4pm",
        "cancel that",
        "what are my reminders?",
    ]
)
NEVER_MIND = {"never mind", "nevermind", "nvm", "cancel", "cancel that", "forget it", "no", "stop"}
_POINTERS = {"", "this", "that", "it", "this message", "reminder"}
_NO_TASKS = "Nothing is set: I can remind you of something at a time (say “remind me…”), but not do work then."
_NOT_UNDERSTOOD = "I couldn't work out when, so nothing is set yet. Give me a time such as “tomorrow at 9”."


@capability.command("remind", "Set a reminder")
def remind(turn: Turn, rest: str) -> None:
    if not _take(turn, grammar.read(rest, turn.asked_at, command=True) if rest else ()):
        raise Refusal("Tell me what and when, such as /remind tomorrow at 9 to call the bank.")


@capability.listener
def listen(turn: Turn, text: str) -> bool:
    return _take(turn, grammar.read(text, turn.asked_at))


def set_reminder(turn: Turn, title: str, schedule: Schedule, source: Source | None) -> Task:
    if task := tasks.twin(turn.caller, title, schedule, turn.asked_at):
        wording.receipt(turn, "Already set", task, button("Delete", "task.delete", task=task.id))
    else:
        task = tasks.create(turn.caller, title, schedule, turn.asked_at, turn.now, source)
        wording.receipt(turn, "Reminder set", task, wording.undo("task.unset", task))
    return task


def offer_choice(turn: Turn, choice: Choice, source: Source | None) -> None:
    buttons = [pick(wording.option(turn, option), choice.title, option, source) for option in choice.options]
    face = Face(choice.title, buttons, asks=True, awaits=_awaiting(Question(choice.title, ""), source))
    turn.say(f"Which do you mean for “{escape(choice.title)}”? Nothing is set yet.", face)


def pick(label: str, title: str, schedule: Schedule, source: Source | None) -> Button:
    """A button that sets a reminder."""
    return button(label, "task.pick", title=title, schedule=timing.dump(schedule), source=source and asdict(source))


def source_of(turn: Turn) -> Source | None:
    return Source(turn.incoming.ref, turn.said.text) if turn.said else None


@capability.action("task.pick")
def _pick(turn: Turn, title: str, schedule: dict[str, Any], source: dict[str, str] | None) -> None:
    set_reminder(turn, title, timing.load(schedule), Source(**source) if source else None)


@capability.action("task.answer")
def _answer(turn: Turn, text: str, question: dict[str, Any], source: dict[str, str] | None) -> bool:
    if text.casefold().strip(" .!") in NEVER_MIND:
        turn.say("All right, nothing is set.")
        return True
    reading = grammar.read_answer(text, turn.asked_at, Question(**question))
    if reading is not None:
        _follow(turn, reading, Source(**source) if source else None)
    return reading is not None


def _take(turn: Turn, readings: tuple[Reading, ...]) -> bool:
    if any(reading.task for reading in readings):
        raise Unanswered(lambda turn: turn.say(_NO_TASKS), wants_action=True)
    readings = tuple(_point_at_quote(turn, reading) for reading in readings)
    if any(isinstance(reading, Unclear) for reading in readings):
        raise Unanswered(partial(_follow_all, readings=readings), wants_action=True)
    _follow_all(turn, readings)
    return bool(readings)


def _follow_all(turn: Turn, readings: tuple[Reading, ...]) -> None:
    for reading in readings:
        _follow(turn, reading, source_of(turn))


def _follow(turn: Turn, reading: Reading, source: Source | None) -> None:
    match reading:
        case Plan(title, schedule):
            set_reminder(turn, title, schedule, source)
        case Choice():
            offer_choice(turn, reading, source)
        case Question():
            turn.say(escape(reading.text), Face(reading.title, asks=True, awaits=_awaiting(reading, source)))
        case Unclear(title):
            tasks.check_title(title)
            _follow(turn, Question(title, _NOT_UNDERSTOOD), source)


def _awaiting(question: Question, source: Source | None) -> Button:
    return button("", "task.answer", question=asdict(question), source=source and asdict(source))


def _point_at_quote(turn: Turn, reading: Reading) -> Reading:
    """ "Remind me about this tomorrow", as a reply, is about the message replied to."""
    quote = turn.said and turn.said.quote
    if quote and quote.text and reading.title.casefold().removeprefix("about ") in _POINTERS:
        return replace(reading, title=shorten(quote.text, 500))
    return reading
