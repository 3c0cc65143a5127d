"""One task up close: its coming runs, its history, running it now, and editing it."""

from bot.chat.agents import agent_called
from bot.chat.buttons import LEAVE
from bot.chat.capability import Capability, button
from bot.chat.runs import ledger
from bot.chat.tasks import changing, moving, pointing, wording
from bot.chat.tasks.pointing import NAMED, THAT
from bot.chat.turn import Turn, first_word
from core.agent import agents
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import control, outlook, tasks
from core.schedule.tasks import Kind, State
from core.schedule.timing import zone_text
from core.text import shorten
from models.schedule import Task

capability = Capability()
_USAGE = (
    "After /tasks edit and the number, give a time or five-field cron, or one of: text NEW WORDS, agent NAME, "
    "missed skip, missed run, results chat, results ledger."
)
_SWITCHES: dict[tuple[str, str], tuple[control.Switch, bool]] = {
    ("missed", "skip"): ("catches_up", False),
    ("missed", "run"): ("catches_up", True),
    ("results", "chat"): ("ledger_only", False),
    ("results", "ledger"): ("ledger_only", True),
}


@capability.action("task.show")
def _look_at(turn: Turn, task: str) -> None:
    turn.only_looked = True
    show(turn, task)


def show(turn: Turn, task: str, undo: Button | None = None) -> None:
    found = tasks.get(turn.caller, task)
    lines = [f"**#{found.number}** {escape(found.title)}", wording.status(turn, found)]
    if found.kind != Kind.REMINDER:
        lines.append(f"A missed run is {'made up for, once' if found.catches_up else 'listed and skipped'}")
    if found.approved:
        lines.append(f"May use without asking: {escape(outlook.approvals(found))}")
    if coming := wording.outlook_of(turn).upcoming(found):
        zone = zone_text(tasks.schedule_of(found).zone)
        lines += ["", f"**Upcoming** ({escape(zone)})", *(f"- {moment}" for moment in coming)]
    turn.say("\n".join(lines), Face(found.title, [*_controls(found), *filter(None, [undo])], found.id, menu=not undo))


@capability.action("task.run")
def _run(turn: Turn, task: str) -> None:
    found = tasks.get(turn.caller, task)
    control.run_now(turn.caller, found, turn.now)
    turn.say(f"Running {wording.title(found, 80)} now.")


@capability.action("task.history")
def _history(turn: Turn, task: str) -> None:
    ledger.show(turn, origin=task)


@capability.phrase(rf"run (?:(?P<that>{THAT})|{NAMED})(?: now| again)?")
def _run_by_words(turn: Turn, that: str, **name: str) -> bool:
    if not that:
        changing.act_on(turn, "run", pointing.named(turn, "".join(name.values())))
        return True
    task, certain = pointing.that(turn)
    if task is not None and certain and task.kind != Kind.REMINDER:
        _run(turn, task.id)
        return True
    return False


def edit(turn: Turn, found: list[Task], change: str) -> None:
    if len(found) > 1:
        raise Refusal("More than one fits. Use its number.")
    task, (field, value) = found[0], first_word(change)
    if not change:
        _look_at(turn, task.id)
    elif field in ("text", "prompt", "words") and value:
        moving.reword(turn, value, task.id)
    elif field == "agent" and value:
        _give_to(turn, task.id, agent_called(turn, value).id)
    elif (field, value.lower()) in _SWITCHES:
        _switch(turn, task.id, field, value.lower())
    elif not moving.move(turn, value if field in ("when", "time", "cron", "schedule") else change, task.id):
        raise Refusal(f"I couldn't read “{shorten(change, 60)}”, so nothing was changed. {_USAGE}")


@capability.action("task.switch")
def _switch(turn: Turn, task: str, field: str, value: str) -> None:
    name, on = _SWITCHES[field, value]
    found = tasks.get(turn.caller, task)
    before = next(words[1] for words, switch in _SWITCHES.items() if switch == (name, getattr(found, name)))
    control.switch(turn.caller, found, name, on=on)
    show(turn, task, wording.undo("task.switch", found, field=field, value=before))


@capability.action("task.revoke")
def _revoke(turn: Turn, task: str) -> None:
    control.revoke_approvals(tasks.get(turn.caller, task))
    show(turn, task)


@capability.action("task.ask_change")
def _ask_for_change(turn: Turn, task: str, what: str) -> None:
    found = tasks.get(turn.caller, task)
    if what == "time":
        question = f"When should {wording.title(found, 60)} be? Words or five-field cron will do."
        awaits = button("", "task.move", task=task)
    else:
        question = f"What should it say instead of {wording.title(found, 60)}?"
        awaits = button("", "task.reword", task=task, until=turn.now.timestamp() + 600)
    turn.say(question, Face(found.title, [LEAVE], task, asks=True, awaits=awaits))


@capability.action("task.give_to")
def _give_to(turn: Turn, task: str, agent: str) -> None:
    found = tasks.get(turn.caller, task)
    before = found.agent_id
    control.give_to(turn.caller, found, agents.existing(agent), turn.now)
    show(turn, task, wording.undo("task.give_to", found, agent=before) if before else None)


def _controls(task: Task) -> list[Button]:
    def control(label: str, action: str, **args: object) -> Button:
        return button(label, f"task.{action}", task=task.id, **args)

    controls = [control("Change time", "ask_change", what="time")]
    if task.kind in (Kind.REMINDER, Kind.WORK):
        controls.append(control("Change words", "ask_change", what="words"))
    controls += [
        control("Resume", "resume") if task.state == State.PAUSED else control("Pause", "pause"),
        control("Delete", "delete"),
    ]
    controls += [control("Skip next", "skip")] * (task.state == State.ACTIVE and tasks.schedule_of(task).repeats)
    if task.kind == Kind.REMINDER:
        return controls
    missed = ("Skip missed", "skip") if task.catches_up else ("Make up missed", "run")
    results = ("Send results", "chat") if task.ledger_only else ("Ledger only", "ledger")
    return [
        control("Run now", "run").kept(),
        control("History", "history").kept(),
        *controls,
        control(missed[0], "switch", field="missed", value=missed[1]),
        control(results[0], "switch", field="results", value=results[1]),
        *([control("Revoke approval", "revoke")] if task.approved else []),
    ]
