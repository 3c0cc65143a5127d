"""Cancelling, pausing and moving a reminder, and undoing any of those."""

from typing import Any

from bot.chat.buttons import decline
from bot.chat.capability import Capability, button
from bot.chat.talk import Unanswered
from bot.chat.tasks import wording
from bot.chat.turn import Turn, shorten
from core.delivery import cards
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import grammar, tasks, timing
from core.schedule.grammar import Choice, Plan, Question
from core.schedule.tasks import State
from core.schedule.timing import Schedule
from models.schedule import Task

capability = Capability()
VERBS = {
    "cancel": "delete",
    "delete": "delete",
    "remove": "delete",
    "scrap": "delete",
    "stop": "delete",
    "pause": "pause",
    "resume": "resume",
    "unpause": "resume",
}
_VERB = f"(?P<verb>{'|'.join(VERBS)})"
_THAT = r"(?:that|this|it)(?: one| reminder)?|(?:the|my)(?: last)? (?:reminder|alarm|timer)|the last one"
_NAMED = (
    r"(?:(?:my|the) )?(?:(?:reminder|task|alarm) (?:to |about |for |number |no\.? )?(?P<after>.+?)"
    r"|(?P<before>.+?) (?:reminder|alarm))"
)
_MOVE = r"(?:make|change|move|set|reschedule|push|switch)"
LEAVE = decline("Leave it", "Nothing was changed.")
_MOST_CHOICES = 8


@capability.action("task.delete")
def delete(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    undo = wording.undo("task.restore", found, state=found.state)
    tasks.delete(found, turn.now)
    turn.say(f"Deleted: {wording.title(found)}", wording.face(found, undo))


@capability.action("task.unset")
def _unset(turn: Turn, task: str) -> None:
    if tasks.get(turn.caller, task).state == State.FINISHED:
        turn.say("That reminder has already gone off, so there is nothing to undo.")
    else:
        delete(turn, task)


@capability.action("task.restore")
def _restore(turn: Turn, task: str, state: str) -> None:
    found = tasks.restore(turn.caller, task, State(state), turn.now)
    wording.receipt(turn, "Restored", found, wording.undo("task.delete", found))


@capability.action("task.pause")
def pause(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    tasks.pause(found, turn.now)
    turn.say(f"Paused: {wording.title(found)}", wording.face(found, wording.undo("task.resume", found)))


@capability.action("task.resume")
def resume(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    if found.state != State.PAUSED:
        raise Refusal("That reminder isn't paused.")
    tasks.resume(found, turn.now)
    wording.receipt(turn, "Resumed", found, wording.undo("task.pause", found))


@capability.action("task.revise")
def revise(turn: Turn, task: str, title: str, schedule: dict[str, Any]) -> None:
    found = tasks.get(turn.caller, task)
    undo = revision("Undo", found, found.title, tasks.schedule_of(found))
    if found.state == State.FINISHED:
        undo = wording.undo("task.unset", found)
    tasks.revise(found, title, timing.load(schedule), turn.asked_at, turn.now)
    wording.receipt(turn, "Reminder changed", found, undo)


def act_on(turn: Turn, verb: str, found: list[Task]) -> None:
    """Delete, pause or resume the one reminder found; of several, ask which."""
    if len(found) == 1:
        capability.actions[f"task.{verb}"](turn, found[0].id)
    else:
        ask_first(turn, verb, found)


def ask_first(turn: Turn, verb: str, found: list[Task]) -> None:
    buttons = [button(f"{verb.title()} #{one.number}", f"task.{verb}", task=one.id) for one in found[:_MOST_CHOICES]]
    lines = [f"\\#{one.number} {wording.title(one, 80)}: {wording.when(turn, one)}" for one in found[:_MOST_CHOICES]]
    question = f"{verb.title()} this one?" if len(found) == 1 else f"Which one shall I {verb}?"
    turn.say("\n".join([question, *lines]), Face(verb, [*buttons, LEAVE], asks=True))


@capability.phrase(rf"(?:{_VERB}|scratch|forget|never ?mind) (?:{_THAT})|(?P<bare>cancel|stop|never ?mind)")
def _act_on_that(turn: Turn, verb: str, bare: str) -> bool:
    task, certain = _that(turn)
    action = VERBS.get(verb.lower(), "delete")
    if task is None or not (certain or verb):
        return False
    certain = certain and not bare
    if task.state == State.DELETED:
        raise Refusal("That reminder is already deleted.")
    (act_on if certain else ask_first)(turn, action, [task])
    return True


@capability.phrase(rf"{_VERB} all(?: of)?(?: my| the)? (?:reminders|tasks|alarms)")
def act_on_all(turn: Turn, verb: str) -> None:
    found, action = list(tasks.listed(turn.caller)), VERBS[verb.lower()]
    if not found:
        raise Refusal("You have no reminders here.")
    confirm = button(f"{action.title()} all", "task.all", verb=action, ids=[one.id for one in found])
    warning = " This can't be undone." if action == "delete" else ""
    turn.say(f"{action.title()} all {len(found)}?{warning}", Face(action, [confirm, LEAVE], asks=True))


@capability.action("task.all")
def _all(turn: Turn, verb: str, ids: list[str]) -> None:
    """Only those that the question counted: one that was set since stays."""
    change, applies_to = {
        "delete": (tasks.delete, (State.ACTIVE, State.PAUSED, State.FINISHED)),
        "pause": (tasks.pause, (State.ACTIVE,)),
        "resume": (tasks.resume, (State.PAUSED,)),
    }[verb]
    counted = set(ids)
    found = [one for one in tasks.listed(turn.caller) if one.id in counted and one.state in applies_to]
    for task in found:
        change(task, turn.now)
    turn.say(f"{verb.title()}d {len(found)}.")


@capability.phrase(
    rf"{_VERB} (?:{_NAMED}|(?P<number>#\d+))"
    r"|(?:stop reminding|don't remind) me (?:to|about|of) (?P<topic>.+?)(?: any ?more)?"
)
def _act_on_named(turn: Turn, verb: str, **name: str) -> None:
    act_on(turn, VERBS.get(verb.lower(), "delete"), _named(turn, "".join(name.values())))


@capability.phrase(rf"{_MOVE} (?:{_THAT}) (?:to |for )?(?P<when>.+?)|i meant (?P<meant>.+?)")
def _move_that(turn: Turn, when: str, meant: str) -> bool:
    task, certain = _that(turn)
    if task is None or task.state == State.DELETED:
        return False
    return _move(turn, when or meant, task.id, certain=certain)


@capability.phrase(
    r"(?:move|change|reschedule|push) (?:(?:my|the) )?"
    r"(?:(?P<name>.+?) reminder|(?:reminder )?(?P<number>#?\d+)) (?:to|for) (?P<when>.+?)"
)
def _move_named(turn: Turn, name: str, number: str, when: str) -> bool:
    found = tasks.search(turn.caller, name or number, turn.now)
    return len(found) == 1 and _move(turn, when, found[0].id)


@capability.action("task.move")
def _move(turn: Turn, text: str, task: str, *, certain: bool = True) -> bool:
    found = tasks.get(turn.caller, task)
    match grammar.read_change(text, turn.asked_at, tasks.schedule_of(found)):
        case Plan(schedule=schedule) if certain:
            revise(turn, found.id, found.title, timing.dump(schedule))
        case Plan(schedule=schedule):
            _offer_times(turn, found, (schedule,))
        case Choice(options=options):
            _offer_times(turn, found, options)
        case Question(text=question):
            awaits = button("", "task.move", task=found.id)
            text = f"{escape(question)} For now, {wording.title(found, 60)} is unchanged."
            turn.say(text, Face(found.title, asks=True, awaits=awaits))
        case _:
            return False
    return True


def _offer_times(turn: Turn, task: Task, options: tuple[Schedule, ...]) -> None:
    buttons = [revision(wording.option(turn, option), task, task.title, option) for option in options]
    turn.say(f"Move {wording.title(task, 60)} to:", Face(task.title, [*buttons, LEAVE], asks=True))


def revision(label: str, task: Task, title: str, schedule: Schedule) -> Button:
    return button(label, "task.revise", task=task.id, title=title, schedule=timing.dump(schedule))


def _that(turn: Turn) -> tuple[Task | None, bool]:
    """The reminder last spoken of, and whether nothing has come between to make that doubtful."""
    if turn.replied_to is not None:
        return tasks.find(turn.caller, turn.replied_to.subject), True
    history = cards.latest(turn.place, turn.person)
    for card in history:
        if task := tasks.find(turn.caller, card.subject):
            lately = card.shown_at is None or turn.now - card.shown_at < cards.TYPED_WITHIN
            return task, lately and card is history[0] and not card.passed and not (turn.said and turn.said.quote)
    return None, False


def _named(turn: Turn, name: str) -> list[Task]:
    if found := tasks.search(turn.caller, name, turn.now):
        return found
    text = escape(f"I found no reminder like “{shorten(name, 60)}”, so nothing was changed. /tasks lists them.")
    raise Unanswered(lambda turn: turn.say(text), wants_action=True)
