"""Setting a reminder or a task by plain words or by command, with no model."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from bot.chat.buttons import backs_out, decline
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred, Unanswered
from bot.chat.tasks import drafting, others, wording
from bot.chat.tasks.drafting import PARSING, PLANNER, Request
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people.roles import Role
from core.schedule import control, grammar, outlook, tasks, timing
from core.schedule.grammar import Choice, Plan, Question, Reading, Unclear
from core.schedule.tasks import Draft, Kind
from core.schedule.timing import Schedule
from models.schedule import Task

capability = Capability()
_NOT_UNDERSTOOD = "I couldn't work out when, so nothing is set yet. Give me a time such as “tomorrow at 9”."
_SAYS_REMINDER = re.compile(r"(?i)rem[ie]?nd|alarm|timer|wake|forget|nudge|ping|nag|alert|notif")
_HEADINGS = {
    Kind.REMINDER: "Reminder set",
    Kind.WORK: "Task set",
    Kind.BRIEFING: "Briefing set",
    Kind.ROUTINE: "Routine scheduled",
}
_USAGE = """\
/remind tomorrow at 9 to call the bank
/remind every weekday at 8 to pack lunch
/remind 30 7 * * 1-5 stretch (five-field cron)"""


@capability.command("remind", "Set a reminder", usage=_USAGE, addressed=".*", role=Role.GUEST)
def _command(turn: Turn, rest: str) -> None:
    if not take(turn, drafting.read(turn, rest, command=True)):
        raise Refusal("Tell me what and when, such as /remind tomorrow at 9 to call the bank.")


@capability.listener
def _listen(turn: Turn, text: str) -> bool:
    return PARSING.get() and take(turn, drafting.read(turn, text))


def take(turn: Turn, requests: Sequence[Request]) -> bool:
    """Act on what the grammar read. What it could not goes to the planner, then the model, then back to the person."""
    unclear = [draft for draft, reading in requests if isinstance(reading, Unclear)]
    if not unclear:
        follow_all(turn, requests)
        return bool(requests)
    runtime = drafting.runtime_of(PLANNER.get()) if PARSING.get() and len(requests) == 1 else None
    if runtime is not None and turn.said is not None:
        propose = partial(turn.install.planner.propose, turn.said.text, turn.asked_at, runtime)
        raise Deferred(propose, partial(_after_planner, requests))
    _after_planner(requests, turn, None)
    return True


def follow_all(turn: Turn, requests: Sequence[Request]) -> None:
    for draft, reading in requests:
        follow(turn, draft, reading)


def follow(turn: Turn, draft: Draft, reading: Reading) -> None:
    tasks.check_title(draft.title)
    turn = _where(turn, draft)
    match reading:
        case Plan(schedule=schedule):
            create(turn, draft, schedule, may_be_work=_may_be_work(turn, draft))
        case Choice(options=options):
            buttons = [pick(wording.option(turn, option), draft, option) for option in options]
            awaits = button("", "task.choose", draft=asdict(draft), options=[timing.dump(option) for option in options])
            text = f"Which do you mean for {quoted(draft.title)}? Nothing is set yet."
            turn.say(text, Face(draft.title, buttons, asks=True, awaits=awaits))
        case Question(text=text):
            awaits = button("", "task.answer", draft=asdict(draft), question=asdict(reading))
            turn.say(
                escape(outlook.question(text, draft.kind, draft.recipient)), Face(draft.title, asks=True, awaits=awaits)
            )
        case Unclear():
            follow(turn, draft, Question(draft.title, _NOT_UNDERSTOOD))


def create(turn: Turn, draft: Draft, schedule: Schedule, *, may_be_work: bool = False) -> Task:
    turn = _where(turn, draft)
    if task := tasks.twin(turn.caller, draft, schedule, turn.asked_at):
        wording.receipt(turn, "Already set", task, button("Delete", "task.delete", task=task.id))
        return task
    task = tasks.create(turn.caller, draft, schedule, turn.asked_at, turn.now)
    if task.recipient is not None:
        others.ask_if_new(turn, task.recipient)
    buttons = [wording.undo("task.delete", task)]
    if task.kind == Kind.WORK:
        buttons.append(button("Just remind me", "task.make_reminder", task=task.id))
    elif task.kind == Kind.REMINDER and may_be_work:
        buttons.append(button("Do it for me", "task.make_work", task=task.id))
    wording.receipt(turn, _HEADINGS[Kind(task.kind)], task, *buttons)
    return task


def pick(label: str, draft: Draft, schedule: Schedule) -> Button:
    """A button that sets it."""
    return button(label, "task.pick", draft=asdict(draft), schedule=timing.dump(schedule))


@capability.action("task.pick")
def _pick(turn: Turn, draft: dict[str, Any], schedule: dict[str, Any]) -> None:
    create(turn, Draft(**draft), timing.load(schedule))


@capability.action("task.make_reminder")
def _make_reminder(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    found.change(kind=Kind.REMINDER, agent=None)
    wording.receipt(turn, _HEADINGS[Kind.REMINDER], found, wording.undo("task.delete", found))


@capability.action("task.make_work")
def _make_work(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    control.make_work(turn.caller, found)
    wording.receipt(turn, _HEADINGS[Kind.WORK], found, wording.undo("task.make_reminder", found))


def _where(turn: Turn, draft: Draft) -> Turn:
    """A reminder for someone else is the sender's own, wherever they asked for it."""
    return turn if draft.recipient is None else turn.step_aside()


def _may_be_work(turn: Turn, draft: Draft) -> bool:
    """ "Every Sunday plan my meals" does not say who is to do it."""
    says_who = not draft.source_text or _SAYS_REMINDER.search(draft.source_text)
    return not says_who and turn.install.models.default is not None and turn.person.role != Role.GUEST


@capability.action("task.answer")
def _answer(turn: Turn, text: str, draft: dict[str, Any], question: dict[str, Any]) -> bool:
    return _take_answer(turn, text, Draft(**draft), grammar.read_answer(text, turn.asked_at, Question(**question)))


@capability.action("task.choose")
def _choose(turn: Turn, text: str, draft: dict[str, Any], options: list[dict[str, Any]]) -> bool:
    reading = grammar.read_pick(text, turn.asked_at, [timing.load(option) for option in options])
    return _take_answer(turn, text, Draft(**draft), reading)


def _take_answer(turn: Turn, text: str, draft: Draft, reading: Reading | None) -> bool:
    if backs_out(text, or_no=True):
        turn.say("All right, nothing is set.")
        return True
    if reading is not None:
        follow(turn, draft, reading)
    return reading is not None


def _after_planner(requests: Sequence[Request], turn: Turn, plan: Plan | None) -> None:
    """A small model's reading is only ever a proposal."""
    if plan is not None:
        [(draft, _)] = requests
        if draft.kind == Kind.REMINDER and not (draft.recipient or draft.insist_every):
            draft = replace(draft, title=plan.title)  # the planner knows better which words were the time
        buttons = [pick("Set it", draft, plan.schedule), decline("No", "All right, nothing is set.")]
        awaits = button("", "task.choose", draft=asdict(draft), options=[timing.dump(plan.schedule)])
        text = f"I think you mean {quoted(draft.title)}, {escape(wording.option(turn, plan.schedule))}. Set it?"
        turn.say(text, Face(draft.title, buttons, asks=True, awaits=awaits))
    elif any(draft.recipient or draft.insist_every or draft.delivery for draft, _ in requests):
        follow_all(turn, requests)  # the model's tools would lose these
    else:
        raise Unanswered(partial(follow_all, requests=requests), wants_action=True)
