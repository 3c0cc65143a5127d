"""Changing when a task is due, what it says, or how insistent it is."""

import re
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from bot.chat.buttons import LEAVE, UNDO, backs_out, pick
from bot.chat.capability import Capability, button
from bot.chat.tasks import pointing, wording
from bot.chat.tasks.drafting import PARSING
from bot.chat.tasks.pointing import THAT
from bot.chat.turn import Turn
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import control, grammar, insisting, outlook, search, tasks, timing
from core.schedule.grammar import Choice, Plan, Question, Reading
from core.schedule.tasks import Kind, State
from core.schedule.timing import Schedule
from core.schedule.timing.compounds import gaps_of
from models.schedule import Task

capability = Capability()
_STRAIGHT_AFTER = timedelta(minutes=10)
_MOVE = r"(?P<verb>make|change|move|set|reschedule|push|switch|postpone|delay)"
_BARE_LENGTH = re.compile(r"(?i)^(?:for )?(?=\w+ (?:min|hour|day|week|month))(?!to |by |next |until )")
_JUST_COME = timedelta(hours=1)
_CLEARLY_A_TIME = re.compile(r"(?i)\d ?[ap]m|\d:\d|\bat \w|day\b|tomorrow|tonight|noon")
_CORRECTION = re.compile(
    r"(?i)(?P<opening>(?:(?:no|nope|sorry|oops|wait|actually|i mean|i meant)[,.!]? )*(?:not [^,]{1,30}, (?:but )?)?)"
    r"(?P<when>.+?)(?P<closing>,? instead)?(?:,? please)?(?:[.!]|(?<=instead)\?)?"
)


@capability.action("task.revise")
def revise(turn: Turn, task: str, title: str, schedule: dict[str, Any]) -> None:
    found = tasks.get(turn.caller, task)
    undo = revision(UNDO, found, found.title, tasks.schedule_of(found))
    if found.state == State.FINISHED:
        undo = wording.undo("task.delete", found)
    control.revise(turn.caller, found, title, timing.load(schedule), turn.asked_at, turn.now)
    wording.receipt(turn, f"{wording.noun(found)} changed", found, undo)


def revision(label: str, task: Task, title: str, schedule: Schedule) -> Button:
    return button(label, "task.revise", task=task.id, title=title, schedule=timing.dump(schedule))


@capability.action("task.move")
def _take_time(turn: Turn, text: str, task: str, which: str = "", known: str = "") -> bool:
    return _still_there(turn, task) and move(turn, text, task, which=which, known=known)


def move(turn: Turn, text: str, task: str, *, certain: bool = True, which: str = "", known: str = "") -> bool:
    """False if the text is not a time."""
    found = tasks.get(turn.caller, task)
    reading = grammar.read_change(
        text, turn.asked_at, tasks.schedule_of(found), which=which, known=known, in_mind=_in_mind(turn, found)
    )
    return _follow(turn, found, reading, certain=certain, which=which)


@capability.action("task.move_to")
def _take_pick(turn: Turn, text: str, task: str, options: list[dict[str, Any]]) -> bool:
    if not _still_there(turn, task):
        return False
    found, offered = tasks.get(turn.caller, task), [timing.load(option) for option in options]
    if (current := tasks.schedule_of(found)).repeats:
        return _follow(turn, found, grammar.read_scope(text, turn.asked_at, offered, current))
    return _follow(turn, found, grammar.read_pick(text, turn.asked_at, offered))


def _in_mind(turn: Turn, task: Task) -> datetime | None:
    """The occurrence that has just been moved, or has just come."""
    moved = [gap.instead for gap in gaps_of(tasks.schedule_of(task)) if gap.instead and gap.instead > turn.now]
    if moved and _is_fresh(turn, task):
        return min(moved)
    return task.insist_for if task.insist_for and turn.now - task.insist_for < _JUST_COME else None


def _follow(turn: Turn, found: Task, reading: Reading | None, *, certain: bool = True, which: str = "") -> bool:
    match reading:
        case Plan(schedule=schedule) if schedule == tasks.schedule_of(found) and found.state in tasks.LIVE:
            wording.receipt(turn, "Already set", found)
        case Plan(schedule=schedule) if certain:
            revise(turn, found.id, found.title, timing.dump(schedule))
        case Plan(schedule=schedule):
            offer_times(turn, found, (schedule,))
        case Choice(options=options):
            offer_times(turn, found, options)
        case Question(text=question, known=known):
            awaits = button("", "task.move", task=found.id, which=which, known=known)
            text = f"{escape(outlook.question(question, found.kind))} For now, {wording.title(found, 60)} is unchanged."
            turn.say(text, Face(found.title, subject=found.id, asks=True, awaits=awaits))
        case _:
            return False
    return True


@capability.action("task.reword")
def _take_words(turn: Turn, text: str, task: str, until: float) -> bool:
    """Almost any text would do as an answer, so the question lapses soon, and yields to a request."""
    if turn.asked_at.timestamp() > until or not _still_there(turn, task) or grammar.read(text, turn.asked_at):
        return False
    if backs_out(text, or_no=True):
        turn.say("Nothing was changed.")
        return True
    return reword(turn, text, task)


def _still_there(turn: Turn, task: str) -> bool:
    found = tasks.find(turn.caller, task)
    return found is not None and found.state != State.DELETED


def reword(turn: Turn, text: str, task: str) -> bool:
    revise(turn, task, text, tasks.get(turn.caller, task).timing)
    return True


@capability.action("task.insist")
def insist(turn: Turn, task: str, every: int | None, times: int) -> None:
    found = tasks.get(turn.caller, task)
    if found.kind != Kind.REMINDER:
        raise Refusal("Only a reminder can be repeated until Done.")
    undo = wording.undo("task.insist", found, every=found.insist_every, times=found.insist_times)
    insisting.set_rule(found, every, times, turn.now)
    if found.state == State.FINISHED and found.insist_at is None and every is not None:
        raise Refusal("That one is done already.")
    wording.receipt(turn, "Reminder changed", found, undo)


def offer_times(turn: Turn, task: Task, options: tuple[Schedule, ...]) -> None:
    label = partial(wording.outlook_of(turn).change, tasks.schedule_of(task))
    buttons = [revision(label(option, turn.asked_at), task, task.title, option) for option in options]
    in_words = button("", "task.move_to", task=task.id, options=[timing.dump(option) for option in options])
    face = Face(task.title, [*buttons, LEAVE], asks=True, awaits=in_words if len(options) > 1 else None)
    turn.say(f"Move {wording.title(task, 60)} to:", face)


@capability.phrase(rf"{_MOVE} (?:{THAT}|(?P<which>the next one|\w+'s)(?: one)?) (?P<when>.+?)")
def _move_that(turn: Turn, verb: str, which: str, when: str) -> bool:
    task, certain = _that(turn)
    if task is None or (which and not (tasks.schedule_of(task).repeats and grammar.portion_in(which, turn.asked_at))):
        return False
    return move(turn, _as_shift(verb, when), task.id, certain=certain, which=which)


@capability.phrase(
    r"(?P<verb>move|change|reschedule|push|postpone|delay) (?:(?:my|the) )?"
    r"(?:(?P<name>.+?) (?:reminder|task)|(?P<briefing>briefing)|(?:reminder |task )?(?P<number>#?\d+))"
    r" (?P<when>(?:to|for|by|back|until) .+?)"
)
def _move_named(turn: Turn, verb: str, when: str, **name: str) -> bool:
    called, when = "".join(name.values()), _as_shift(verb, when)
    found = search.by_name(turn.caller, called, turn.now) if PARSING.get() else []
    if len(found) == 1:
        return move(turn, when, found[0].id, which=search.time_words(found[0], called))
    found = [task for task in found if grammar.read_change(when, turn.asked_at, tasks.schedule_of(task))]
    moves = [
        button(task.title, "task.move", task=task.id, text=when, which=search.time_words(task, called))
        for task in found
    ]
    if found:
        pick(turn, "move", [wording.offer(turn, task, one) for task, one in zip(found, moves, strict=True)])
    return bool(found)


def _as_shift(verb: str, when: str) -> str:
    """ "Postpone it an hour" counts from when it is due. "Push it until Friday" is no end for a repeat."""
    if verb.lower() not in ("push", "postpone", "delay"):
        return when.removeprefix("to ")
    return _BARE_LENGTH.sub("by ", when).removeprefix("until ")


@capability.phrase(r"remind me (?:(?:about|of) (?:it|that|this) )?(?P<when>.+?)")
def _remind_instead(turn: Turn, when: str) -> bool:
    """ "Actually remind me on Thursday", or "remind me at 4 instead"."""
    said = _CORRECTION.fullmatch(turn.words.strip())
    task, certain = _that(turn) if said and (said["opening"] or said["closing"]) else (None, False)
    if said is None or task is None or not (said["closing"] or (certain and _is_fresh(turn, task))):
        return False
    return move(turn, when, task.id, certain=certain)


@capability.listener
def _insist_on_that(turn: Turn, text: str) -> bool:
    rest, insistence = grammar.split_insistence(text)
    if insistence is None or rest:
        return False
    task, _ = pointing.that(turn)
    if task is None:
        raise Refusal("About what? Try “remind me at 8 to take my pills, and keep reminding me until I tap Done”.")
    insist(turn, task.id, int(insistence.every.total_seconds()), insistence.times)
    return True


def _correct_that(turn: Turn, text: str) -> bool:
    """What people add straight after a receipt: "no, Thursday", "30 minutes earlier", "to call the bank"."""
    said = _CORRECTION.fullmatch(text) if len(text) <= 100 else None
    if said is None:
        return False
    when = said["when"].lower()
    is_plain = bool(said["opening"] or said["closing"]) or when.endswith(("earlier", "later"))
    # "Four", "morning" and "later" are more often something else.
    may_be_time = when != "later" and (is_plain or _CLEARLY_A_TIME.search(text) is not None)
    may_be_subject = text.lower().startswith(("to ", "about ", "that "))
    task, certain = _that(turn) if may_be_time or may_be_subject else (None, False)
    if task is None or not certain or not _is_fresh(turn, task):
        return False
    if may_be_subject and task.title == grammar.title_of(""):
        return reword(turn, grammar.title_of(text), task.id)
    return may_be_time and move(turn, said["when"], task.id, certain=is_plain)


afterthoughts = Capability(listeners=[_correct_that])


def _is_fresh(turn: Turn, task: Task) -> bool:
    return task.state != State.FINISHED and turn.now - task.changed_at <= _STRAIGHT_AFTER


def _that(turn: Turn) -> tuple[Task | None, bool]:
    task, certain = pointing.that(turn, moving=True) if PARSING.get() else (None, False)
    return (None, False) if task is None or task.state == State.DELETED else (task, certain)
