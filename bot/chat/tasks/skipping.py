"""Leaving out some times of a repeat: "skip tomorrow", "pause it until Monday", "cancel my 8pm reminder"."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.chat.buttons import Option, pick
from bot.chat.capability import Capability, button
from bot.chat.tasks import moving, pointing, wording
from bot.chat.tasks.drafting import PARSING
from bot.chat.tasks.pointing import NOUN
from bot.chat.turn import Turn
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import grammar, insisting, search, tasks, timing
from core.schedule.tasks import State
from core.schedule.timing import Schedule
from core.schedule.timing.compounds import amended, gaps_of, series_of
from models.schedule import Task

capability = Capability()
_IT = r"(?:it|that|this)(?: one)?"
_POINTING = re.compile(rf"(?i)^{_IT} (?!week|weekend|month|morning|afternoon|evening|\w+day)|\b{NOUN}s?\b")


class _Way(NamedTuple):
    option: Option
    is_plain: bool = True


def act_on(turn: Turn, verb: str, found: Sequence[Task], name: str = "", which: str = "") -> None:
    """Delete, pause or skip as much of a task as its name and `which` say. Of several readings, ask which."""
    if verb == "skip" and len(found) == 1 and found[0].state == State.PAUSED:
        raise Refusal("That one is paused until you resume it. Say “resume it” first, and then what to leave out.")
    named = [(task, f"{search.time_words(task, name)} {which}".strip()) for task in found]
    ways = [way for task, words in named for way in _ways(turn, verb, task, words)]
    if len(ways) == 1 and ways[0].is_plain:
        _, chosen = ways[0].option
        turn.install.face.actions[chosen.action](turn, **chosen.args)
    elif ways:
        pick(turn, verb, [way.option for way in ways])
    elif len(found) == 1 and found[0].insist_at is not None and "today" in f"{name}{which}".lower():
        stop_insisting(turn, found[0])
    else:
        raise Refusal("Nothing more is due then, so nothing was changed. /tasks shows what is set.")


def stop_insisting(turn: Turn, task: Task) -> None:
    insisting.stop(task, turn.now)
    wording.receipt(turn, "Stopped for now", task, button("Delete", "task.delete", task=task.id))


@capability.action("task.skip")
def _skip_next(turn: Turn, task: str) -> None:
    act_on(turn, "skip", [tasks.get(turn.caller, task)])


@capability.phrase(
    r"(?P<verb>pause|cancel|delete|remove|stop) "
    rf"(?:{_IT}|(?:(?:my|the) )?(?P<name>.+?)(?: {NOUN}s?|(?<=briefing))) (?P<which>.+)"
)
def _leave_out(turn: Turn, verb: str, name: str, which: str) -> bool:
    """After "stop it", "on Friday" or "tomorrow" may say when the repeat is to end."""
    if not PARSING.get() or grammar.portion_in(which, turn.asked_at, skipping=True) is None:
        return False
    found, certain = (search.by_name(turn.caller, name, turn.now), True) if name else _that(turn)
    repeats = [task for task in found if tasks.schedule_of(task).repeats]
    if not repeats or not certain or (verb.lower() == "stop" and not which.lower().startswith(("until", "for"))):
        return False
    act_on(turn, "skip", repeats, name, which)
    return True


@capability.phrase(r"skip (?P<words>.+)")
def _skip(turn: Turn, words: str) -> bool:
    """Unless a repeat fits, what is to be skipped may be anything."""
    words = " ".join(_POINTING.sub("", words).split())
    if not PARSING.get():
        return False
    if grammar.portion_in(words, turn.asked_at, skipping=True) is None:
        if found := _repeats(search.by_name(turn.caller, words, turn.now)):
            act_on(turn, "skip", found, words)
        return bool(found)
    found, certain = _that(turn)
    found = _repeats(found) if certain else []
    if not (found and (found[0].insist_at or _ways(turn, "skip", found[0], words))):
        going = _repeats(tasks.in_state(turn.caller, State.ACTIVE).order_by(Task.next_at))
        if options := [way.option for task in going for way in _ways(turn, "skip", task, words)]:
            pick(turn, "skip", options)
            return True
    if found:
        act_on(turn, "skip", found, which=words)
    return bool(found)


@capability.phrase(r"(?:don't skip|do not skip|unskip)(?: (?:it|that))?(?: (?P<which>.+))?")
def _unskip(turn: Turn, which: str) -> bool:
    found, certain = _that(turn) if PARSING.get() else ([], False)
    return certain and bring_back(turn, found[0], which)


def bring_back(turn: Turn, task: Task, which: str = "") -> bool:
    """False if no such time is skipped."""
    schedule = tasks.schedule_of(task)
    whole = grammar.unskipped(schedule, turn.asked_at, which)
    is_skipped = whole != amended(series_of(schedule), gaps_of(schedule), turn.asked_at)
    if is_skipped:
        moving.revise(turn, task.id, task.title, timing.dump(whole))
    return is_skipped


def _ways(turn: Turn, verb: str, task: Task, which: str) -> list[_Way]:
    schedule, skips = tasks.schedule_of(task), verb == "skip"
    if skips and not schedule.repeats:
        raise Refusal(f"That one doesn't repeat. /tasks delete {task.number} deletes it.")
    ways = []
    for left in grammar.read_removal(which or "next" * skips, turn.asked_at, schedule, skipping=skips):
        if left is None:
            ways.append(_Way(_whole(turn, verb, task), is_plain=not skips))
        elif verb == "pause" and series_of(left) != series_of(schedule):  # a part can't be paused
            ways.append(_Way(_whole(turn, verb, task), is_plain=False))
        else:
            ways.append(_Way(_leaving(turn, task, left)))
    return ways


def _whole(turn: Turn, verb: str, task: Task) -> Option:
    if verb != "skip":
        return wording.offer(turn, task, button(task.title, f"task.{verb}", task=task.id))
    line, act = _whole(turn, "delete", task)
    return f"{line}. That leaves nothing, so it would be deleted", act


def _leaving(turn: Turn, task: Task, left: Schedule) -> Option:
    what = wording.outlook_of(turn).left_out(tasks.schedule_of(task), left)
    return f"{wording.title(task, 80)}: {escape(what)}", moving.revision(task.title, task, task.title, left)


def _that(turn: Turn) -> tuple[list[Task], bool]:
    task, certain = pointing.that(turn)
    return ([task], certain) if task and task.state != State.DELETED else ([], False)


def _repeats(found: Iterable[Task]) -> list[Task]:
    return [task for task in found if tasks.schedule_of(task).repeats]
