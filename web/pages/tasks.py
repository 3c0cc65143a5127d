"""Reminders and tasks: the list, and the editor."""

from functools import partial

from core.agent import agents
from core.delivery import outbox
from core.delivery.cards import Button
from core.errors import Refusal
from core.schedule import control, grammar, holds, outlook, runs, tasks
from core.schedule.grammar import Choice, Plan, Question, Reading
from core.schedule.outlook import Outlook
from core.schedule.tasks import Draft, Kind, State
from core.schedule.timing import Schedule
from models.schedule import Task
from web.paging import Slice
from web.part import Done, Entry, Group, Part, View, WhichError
from web.visit import Visit

part = Part()
_LATEST_RUNS = 5


@part.page("/tasks", Entry("Tasks", Group.DOING, 10))
def _list(visit: Visit, page: int = 1) -> View:
    listed = Slice(list(tasks.listed(visit.caller)), page)
    return _view(
        visit,
        "tasks/list.html",
        listed=listed,
        undelivered=outbox.undelivered([task.id for task in listed.rows]),
        from_others=holds.from_others(visit.caller),
    )


@part.section("/settings", order=35)
def _in_settings(visit: Visit) -> View:
    return View("settings/tasks.html", count=tasks.listed(visit.caller).count())


@part.page("/tasks/new")
def _blank(visit: Visit) -> View:
    return View("tasks/new.html", agents=_agents(visit))


@part.action("tasks.create")
def _create(visit: Visit, words: str, when: str, agent: str, pick: str) -> Done:
    control.check_words(words)
    draft = Draft(words, Kind.WORK, agent) if agent else Draft(words)
    schedule = _schedule(visit, grammar.read_time(when, visit.asked_at), draft.kind, pick)
    twin = tasks.twin(visit.caller, draft, schedule, visit.asked_at)
    task = twin or tasks.create(visit.caller, draft, schedule, visit.asked_at, visit.now)
    return Done(f"{'Already set' if twin else 'Set'}: {_outlook(visit).when(task)}.", to=f"/tasks/{task.id}")


@part.page("/tasks/{task}")
def _editor(visit: Visit, task: str) -> View:
    found = tasks.get(visit.caller, task)
    return _view(
        visit,
        "tasks/editor.html",
        task=found,
        zone=tasks.schedule_of(found).zone,
        undelivered=outbox.undelivered([task]),
        agents=_agents(visit),
        runs=runs.ledger(visit.caller, visit.now, task)[:_LATEST_RUNS],
    )


@part.action("tasks.save")
def _save(visit: Visit, task: str, when: str, pick: str, catches_up: bool, ledger_only: bool, agent: str) -> Done:
    """Only what differs is changed, as a new time, wording or agent ends the task's approvals."""
    caller, found = visit.caller, tasks.get(visit.caller, task)
    words, shown = visit.form.get("words").strip(), visit.form.get("shown").strip()
    # Words that were not touched must not undo a change that was made in chat since the page was opened.
    title, schedule = found.title if words == shown else words, tasks.schedule_of(found)
    if when:
        schedule = _schedule(visit, grammar.read_change(when, visit.asked_at, schedule), found.kind, pick, schedule)
    if when or title != found.title:
        control.revise(caller, found, title, schedule, visit.asked_at, visit.now)
    if agent and agent != found.agent_id:
        control.give_to(caller, found, agents.existing(agent), visit.now)
    if found.kind != Kind.REMINDER:
        control.switch(caller, found, "catches_up", on=catches_up)
        control.switch(caller, found, "ledger_only", on=ledger_only)
    return Done(f"Saved: {_outlook(visit).when(found)}.")


@part.action("tasks.pause")
def _pause(visit: Visit, task: str) -> Done:
    found = tasks.get(visit.caller, task)
    control.pause(visit.caller, found, visit.now)
    return Done(f"Paused #{found.number}.")


@part.action("tasks.resume")
def _resume(visit: Visit, task: str) -> Done:
    found = tasks.get(visit.caller, task)
    control.resume(visit.caller, found, visit.now)
    return _standing(visit, "Resumed", found)


@part.action("tasks.delete")
def _delete(visit: Visit, task: str) -> Done:
    found = tasks.get(visit.caller, task)
    undo = Button("Undo", "tasks.restore", {"task": task, "paused": found.state == State.PAUSED})
    control.delete(visit.caller, found, visit.now)
    return Done(f"Deleted #{found.number}.", to="/tasks", offer=undo)


@part.action("tasks.restore")
def _restore(visit: Visit, task: str, paused: bool) -> Done:
    found = control.restore(visit.caller, task, State.PAUSED if paused else State.ACTIVE, visit.now)
    return _standing(visit, "Restored", found)


@part.action("tasks.run")
def _run(visit: Visit, task: str) -> Done:
    found = tasks.get(visit.caller, task)
    control.run_now(visit.caller, found, visit.now)
    return Done(f"Running #{found.number} now. Its result comes in chat, and goes in the ledger.")


@part.action("tasks.revoke")
def _revoke(visit: Visit, task: str) -> Done:
    control.revoke_approvals(tasks.get(visit.caller, task))
    return Done("Its runs will ask before they act.")


def _schedule(visit: Visit, reading: Reading | None, kind: str, pick: str, old: Schedule | None = None) -> Schedule:
    match reading:
        case Plan(schedule=schedule):
            return schedule
        case Choice(options=options):
            label = partial(_outlook(visit).change, old) if old else _outlook(visit).option
            labelled = {label(option, visit.asked_at): option for option in options}
            if pick not in labelled:
                raise WhichError("Which do you mean? Nothing is saved yet.", {label: label for label in labelled})
            return labelled[pick]
        case Question(text=question):
            raise Refusal(f"{outlook.question(question, kind)} Nothing is saved yet.")
    raise Refusal("I couldn't read that time, so nothing was saved. Try “every Monday at 9am”, or five-field cron.")


def _standing(visit: Visit, deed: str, task: Task) -> Done:
    return Done(f"{deed} #{task.number}: {_outlook(visit).when(task)}.")


def _agents(visit: Visit) -> dict[str, str]:
    return {agent.id: agent.name for agent in agents.everyone(visit.person)}


def _outlook(visit: Visit) -> Outlook:
    install = visit.install
    return Outlook(visit.caller, visit.zone, visit.now, install.channels, install.models, install.title_of)


def _view(visit: Visit, template: str, **context: object) -> View:
    return View(template, reader=_outlook(visit), outlook=outlook, **context)
