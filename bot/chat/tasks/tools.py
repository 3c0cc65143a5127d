"""The model's way to reminders and tasks, for requests that the grammar cannot read."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from bot.chat.capability import Capability, Context
from bot.chat.tasks import addressing, changing, drafting, moving, others, setting, wording
from bot.chat.turn import Turn
from core.agent import agents
from core.agent.claims import Fact
from core.agent.tools import Result
from core.errors import Refusal
from core.schedule import grammar, search, tasks, timing
from core.schedule.grammar import Choice, Plan, Question
from core.schedule.tasks import Draft, Kind, State
from core.text import shorten
from models.agent import Agent
from models.schedule import Task

capability = Capability()
_IN_PROMPT = 10
_IN_LIST = 50
_ASKED = Result("Not done yet: the person has been shown buttons to choose with. Add nothing.", acted=True)
_WHEN = 'Local time as YYYY-MM-DDTHH:MM, or English such as "in 20 minutes" or "every weekday at 9am"'
_UNREADABLE = 'I cannot read that time. Use YYYY-MM-DDTHH:MM, five-field cron, or words such as "every Monday at 9am".'
_TASK = "Its number, or words from its text"


@capability.context
def _upcoming(turn: Turn, _: Agent) -> Context:
    found = tasks.soonest(turn.caller, _IN_PROMPT + 1)
    if not found:
        return Context("No reminders or tasks are set.")
    more = "\nThere are more: see list_tasks." if len(found) > _IN_PROMPT else ""
    found = found[:_IN_PROMPT]
    return Context(f"What is set (the highest number is the newest):\n{_lines(turn, found)}{more}", _facts(turn, found))


@capability.tool(
    "Set a reminder.",
    acts=True,
    adds=["text"],
    for_guests=True,
    text="What to remind them of, in their own words, without the time",
    when=_WHEN,
    person="Only if it is for someone else: their name",
)
def set_reminder(turn: Turn, text: str, when: str, person: str = "") -> Result:
    tasks.check_title(text)
    other = addressing.recipient_called(turn, person)
    recipient = other.id if other and other.id != turn.person.id else None
    return _set(turn, drafting.from_message(turn, grammar.title_of(text), recipient=recipient), when)


@capability.tool(
    "Have an agent do work later or on a schedule, and send the person the result.",
    acts=True,
    prompt="The work, without the time",
    when=_WHEN,
    agent="Only if the person names one",
)
def schedule_task(turn: Turn, prompt: str, when: str, agent: str = "") -> Result:
    tasks.check_title(prompt)
    draft = drafting.work(turn, prompt)
    if agent and draft.kind == Kind.WORK:
        named = agents.named(turn.person, agent)
        if named is None:
            raise Refusal(f"The agents are: {', '.join(one.name for one in agents.everyone(turn.person))}.")
        draft = replace(draft, agent=named.id)
    return _set(turn, draft, when)


@capability.tool(
    "Move a reminder or task, or skip one time (when: “skip Friday”).",
    acts=True,
    for_guests=True,
    task=_TASK,
    when=_WHEN,
)
def change_task(turn: Turn, task: str, when: str) -> Result:
    found = _find(turn, task)
    if len(found) > 1:
        raise Refusal(f"Several match. Give the number:\n{_lines(turn, found)}")
    match grammar.read_change(
        when, turn.asked_at, tasks.schedule_of(found[0]), which=search.time_words(found[0], task)
    ):
        case Plan(schedule=schedule):
            moving.revise(turn, found[0].id, found[0].title, timing.dump(schedule))
            moved = tasks.get(turn.caller, found[0].id)
            return Result(f"Moved: {_lines(turn, [moved])}", [_fact(turn, moved, "changed")], acted=True)
        case Choice(options=options):
            moving.offer_times(turn, found[0], options)
            return _ASKED
        case Question(text=question):
            raise Refusal(question)
    raise Refusal(_UNREADABLE)


@capability.tool("Delete a reminder or task.", acts=True, for_guests=True, task=_TASK)
def delete_task(turn: Turn, task: str) -> Result:
    found = _find(turn, task)
    # A second deletion in one turn is deleting in bulk, which waits for the person's own tap.
    names_a_time = tasks.schedule_of(found[0]).repeats and search.time_words(found[0], task)
    if len(found) > 1 or names_a_time or any(fact.deed == "deleted" for fact in turn.done):
        changing.ask_first(turn, "delete", found)
        return _ASKED
    changing.delete(turn, found[0].id)
    return Result(f"Deleted #{found[0].number}.", [_fact(turn, found[0], "deleted")], acted=True)


@capability.tool("List the reminders and tasks that are set.", acts=False, for_guests=True)
def list_tasks(turn: Turn) -> Result:
    listed = tasks.listed(turn.caller)
    found = list(listed.limit(_IN_LIST))
    return Result(f"{len(found)} of {listed.count()}, soonest first:\n{_lines(turn, found)}", _facts(turn, found))


def _set(turn: Turn, draft: Draft, when: str) -> Result:
    match grammar.read_time(when, turn.asked_at):
        case Plan(schedule=schedule) if draft.recipient:  # writing to others waits for the person's own tap
            others.confirm(turn, draft, setting.pick("Set it", draft, schedule), wording.option(turn, schedule))
            return _ASKED
        case Plan(schedule=schedule):
            task = setting.create(turn, draft, schedule)
            return Result(f"Set: {_lines(turn, [task])}", [_fact(turn, task, "set")], acted=True)
        case Choice() as choice:
            setting.follow(turn, draft, choice)
            return _ASKED
        case Question(text=question):
            raise Refusal(question)
    raise Refusal(_UNREADABLE)


def _find(turn: Turn, name: str) -> list[Task]:
    found = search.by_name(turn.caller, name, turn.now)
    if not found:
        raise Refusal("Nothing that is set matches.")
    return found


def _lines(turn: Turn, found: Iterable[Task]) -> str:
    lines = []
    for task in found:
        state = "" if task.state == State.ACTIVE else task.state
        details = [f"{task.next_at.astimezone(turn.zone):%a %Y-%m-%d %H:%M}", _repeat(task), state]
        lines.append(f"#{task.number} {task.kind} “{shorten(task.title, 80)}”: {', '.join(filter(None, details))}")
    return "\n".join(lines)


def _facts(turn: Turn, found: Iterable[Task]) -> list[Fact]:
    """What is paused will not go off, so it backs no promise."""
    return [_fact(turn, task) for task in found if task.state == State.ACTIVE]


def _fact(turn: Turn, task: Task, deed: Literal["set", "changed", "deleted"] | None = None) -> Fact:
    return Fact(task.title, task.next_at.astimezone(turn.zone), _repeat(task), deed)


def _repeat(task: Task) -> str:
    return tasks.schedule_of(task).describe()
