"""The model's way to reminders, for requests that the grammar cannot read."""

from collections.abc import Iterable
from typing import Literal

from bot.chat.capability import Capability, Context
from bot.chat.tasks import changing, setting
from bot.chat.turn import Turn, shorten
from core.agent.claims import Fact
from core.agent.tools import Result
from core.errors import Refusal
from core.schedule import grammar, tasks
from core.schedule.grammar import Choice, Plan, Question
from core.schedule.tasks import State
from models.schedule import Task

capability = Capability()
_IN_PROMPT = 10
_IN_LIST = 50
_ASKED = Result("Not done yet: the person has been shown buttons to choose with. Add nothing.", acted=True)


@capability.context
def _upcoming(turn: Turn) -> Context:
    found = tasks.soonest(turn.caller, _IN_PROMPT + 1)
    if not found:
        return Context("No reminders are set.")
    more = "\nThere are more: see list_tasks." if len(found) > _IN_PROMPT else ""
    found = found[:_IN_PROMPT]
    return Context(f"Reminders that are set:\n{_lines(turn, found)}{more}", _facts(turn, found))


@capability.tool(
    "Set a reminder.",
    acts=True,
    text="What to remind them of, in their own words, without the time",
    when='Local time as YYYY-MM-DDTHH:MM, or English such as "in 20 minutes" or "every weekday at 9am"',
)
def set_reminder(turn: Turn, text: str, when: str) -> Result:
    tasks.check_title(text)
    title, source = grammar.title_of(text) or text, setting.source_of(turn)
    match grammar.read_time(when, turn.asked_at):
        case Plan(schedule=schedule):
            task = setting.set_reminder(turn, title, schedule, source)
            return Result(f"Set: {_lines(turn, [task])}", [_fact(turn, task, "set")], acted=True)
        case Choice(options=options):
            setting.offer_choice(turn, Choice(title, options), source)
            return _ASKED
        case Question(text=question):
            raise Refusal(question)
    raise Refusal('I cannot read that time. Use YYYY-MM-DDTHH:MM, or a repeat such as "every Monday at 9am".')


@capability.tool("Delete a reminder.", acts=True, task="Its number, or words from its text")
def delete_task(turn: Turn, task: str) -> Result:
    found = tasks.search(turn.caller, task, turn.now)
    if not found:
        raise Refusal("No reminder matches.")
    # A second deletion in one turn is deleting in bulk, which waits for the person's own tap.
    if len(found) > 1 or any(fact.deed == "deleted" for fact in turn.done):
        changing.ask_first(turn, "delete", found)
        return _ASKED
    changing.delete(turn, found[0].id)
    return Result(f"Deleted #{found[0].number}.", [_fact(turn, found[0], "deleted")], acted=True)


@capability.tool("List the reminders that are set.", acts=False)
def list_tasks(turn: Turn) -> Result:
    listed = tasks.listed(turn.caller)
    found = list(listed.limit(_IN_LIST))
    return Result(f"{len(found)} of {listed.count()}, soonest first:\n{_lines(turn, found)}", _facts(turn, found))


def _lines(turn: Turn, found: Iterable[Task]) -> str:
    lines = []
    for task in found:
        state = "" if task.state == State.ACTIVE else task.state
        details = [f"{task.next_at.astimezone(turn.zone):%a %Y-%m-%d %H:%M}", _repeat(task), state]
        lines.append(f"#{task.number} “{shorten(task.title, 80)}”: {', '.join(filter(None, details))}")
    return "\n".join(lines)


def _facts(turn: Turn, found: Iterable[Task]) -> list[Fact]:
    """A paused reminder will not go off, so it backs no promise."""
    return [_fact(turn, task) for task in found if task.state == State.ACTIVE]


def _fact(turn: Turn, task: Task, deed: Literal["set", "deleted"] | None = None) -> Fact:
    return Fact(task.title, task.next_at.astimezone(turn.zone), _repeat(task), deed)


def _repeat(task: Task) -> str:
    return tasks.schedule_of(task).describe()
