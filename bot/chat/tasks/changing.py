"""Deleting, pausing and resuming, and undoing any of those."""

from bot.chat.buttons import LEAVE, UNDO, pick
from bot.chat.capability import Capability, button
from bot.chat.tasks import others, pointing, skipping, wording
from bot.chat.tasks.drafting import PARSING
from bot.chat.tasks.pointing import NAMED, THAT
from bot.chat.turn import Turn
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import control, search, tasks
from core.schedule.tasks import State
from core.schedule.timing.compounds import gaps_of
from core.text import counted
from models.schedule import Task

capability = Capability()
VERBS = dict.fromkeys(["cancel", "delete", "remove", "scrap", "stop"], "delete") | {
    "pause": "pause",
    "disable": "pause",
    "resume": "resume",
    "unpause": "resume",
    "enable": "resume",
}
_CHANGES = {"delete": control.delete, "pause": control.pause, "resume": control.resume}
_VERB = f"(?P<verb>{'|'.join(VERBS)})"


@capability.action("task.delete")
def delete(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    undo = wording.undo("task.restore", found, state=found.state)
    control.delete(turn.caller, found, turn.now)
    repeat = tasks.schedule_of(found).describe()
    turn.say(
        f"Deleted: {wording.title(found)}" + f"\nIt was {escape(repeat)}" * bool(repeat), wording.face(found, undo)
    )


@capability.action("task.restore")
def _restore(turn: Turn, task: str, state: str) -> None:
    found = control.restore(turn.caller, task, State(state), turn.now)
    wording.receipt(turn, "Restored", found, wording.undo("task.delete", found))


@capability.action("task.pause")
def _pause(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    control.pause(turn.caller, found, turn.now)
    turn.say(f"Paused: {wording.title(found)}", wording.face(found, wording.undo("task.resume", found)))


@capability.action("task.resume")
def _resume(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    if found.state == State.ACTIVE and skipping.bring_back(turn, found):
        return
    control.resume(turn.caller, found, turn.now)
    wording.receipt(turn, "Resumed", found, wording.undo("task.pause", found))


def act_on(turn: Turn, verb: str, found: list[Task], name: str = "") -> None:
    """Do `verb`, which names a `task.` action, to the one task that `name` found; of several, ask which."""
    if verb in ("delete", "pause", "skip"):
        skipping.act_on(turn, verb, found, name)
    elif len(found) == 1:
        turn.install.face.actions[f"task.{verb}"](turn, found[0].id)
    else:
        ask_first(turn, verb, found)


def ask_first(turn: Turn, verb: str, found: list[Task]) -> None:
    pick(turn, verb, [wording.offer(turn, task, button(task.title, f"task.{verb}", task=task.id)) for task in found])


@capability.phrase(
    rf"(?:{_VERB}|scratch|forget|never ?mind) (?:{THAT})|(?P<plea>stop reminding me)(?: about (?:it|that|this))?"
    r"|(?P<bare>cancel|stop|never ?mind)"
)
def _act_on_that(turn: Turn, verb: str, plea: str, bare: str) -> bool:
    if plea and others.quieten(turn):
        return True
    task, certain = pointing.that(turn) if PARSING.get() else (None, False)
    if task is None or not (certain or verb or plea):
        return False
    if task.state == State.DELETED:
        raise Refusal("That one is already deleted.")
    if plea and task.insist_at is not None and task.state == State.ACTIVE:
        skipping.stop_insisting(turn, task)
        return True
    may_mean_the_skip = verb.lower() in ("cancel", "") and gaps_of(tasks.schedule_of(task))
    act = act_on if certain and not bare and not may_mean_the_skip else ask_first
    act(turn, VERBS.get(verb.lower(), "delete"), [task])
    return True


@capability.phrase(rf"{_VERB} all(?: of)?(?: my| the)? (?P<kind>reminders|tasks|alarms)")
def act_on_all(turn: Turn, verb: str, kind: str = "tasks") -> None:
    found = [task for task in tasks.listed(turn.caller) if kind.lower() == "tasks" or task.kind == tasks.Kind.REMINDER]
    if not found:
        raise Refusal("There are none here.")
    action = VERBS[verb.lower()]
    confirm = button(f"{action.title()} all", "task.all", verb=action, ids=[task.id for task in found])
    turn.only_looked = True
    turn.say(f"{action.title()} {_how_many(found)}?", Face(action, [confirm, LEAVE], asks=True))


@capability.action("task.all")
def _all(turn: Turn, verb: str, ids: list[str]) -> None:
    """Only those that the question counted: one that was set since stays."""
    applies_to = {"pause": [State.ACTIVE, State.HELD], "resume": [State.PAUSED]}.get(verb, list(State))
    asked_about = set(ids)
    found = [task for task in tasks.listed(turn.caller) if task.id in asked_about and task.state in applies_to]
    undo = apply(turn, verb, found)
    turn.say(f"{verb.title()}d {_how_many(found)}.", Face(_how_many(found), [undo]) if found else None)


def apply(turn: Turn, verb: str, found: list[Task]) -> Button:
    """With no receipt. Returns the Undo for one."""
    opposite = {"pause": "resume", "resume": "pause"}.get(verb)
    match found:
        case [task] if opposite:
            undo = wording.undo(f"task.{opposite}", task)
        case [task]:
            undo = wording.undo("task.restore", task, state=task.state)
        case _ if opposite:
            undo = button(UNDO, "task.all", verb=opposite, ids=[task.id for task in found])
        case _:
            undo = button(UNDO, "task.restore_all", states={task.id: task.state for task in found})
    for task in found:
        _CHANGES[verb](turn.caller, task, turn.now)
    return undo


@capability.action("task.restore_all")
def _restore_all(turn: Turn, states: dict[str, str]) -> None:
    found = [control.restore(turn.caller, task, State(state), turn.now) for task, state in states.items()]
    undo = button(UNDO, "task.all", verb="delete", ids=list(states))
    turn.say(f"Restored {_how_many(found)}.", Face(_how_many(found), [undo]))


@capability.phrase(
    rf"{_VERB} (?:{NAMED})|(?:stop reminding|don't remind) me (?:to|about|of) (?P<topic>.+?)(?: any ?more)?"
)
def _act_on_named(turn: Turn, verb: str, **name: str) -> bool:
    if not PARSING.get():
        return False
    called = "".join(name.values())
    act_on(turn, VERBS.get(verb.lower(), "delete"), pointing.named(turn, called), called)
    return True


@capability.phrase(rf"{_VERB} (?:the|my|that) (?:one (?:about|for|to|at) (?P<after>.+?)|(?P<before>.+?) one)")
def _act_on_one(turn: Turn, verb: str, after: str, before: str) -> bool:
    """Unless a task fits, "the blue one" may be anything."""
    found = search.by_name(turn.caller, after or before, turn.now) if PARSING.get() else []
    if found:
        act_on(turn, VERBS[verb.lower()], found, after or before)
    return bool(found)


def _how_many(found: list[Task]) -> str:
    reminders = sum(task.kind == tasks.Kind.REMINDER for task in found)
    others = len(found) - reminders
    return " and ".join(
        [counted(reminders, "reminder")] * (reminders > 0 or not others) + [counted(others, "task")] * (others > 0)
    )
