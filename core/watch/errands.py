"""What an agent does when a watch fires. It is a task with no time of its own, so its runs, ledger and approvals are
those of any task."""

from datetime import datetime
from zoneinfo import ZoneInfo

from core.agent import agents
from core.people.roles import Caller
from core.schedule import runs, tasks, timing
from models.schedule import Task
from models.watch import Watch


def create(caller: Caller, prompt: str, agent: str | None, thread: str, now: datetime) -> Task:
    return Task.create(
        key=tasks.key_for(caller),
        person=None if caller.in_group else caller.person,
        chat=caller.place.chat,
        thread=thread,
        creator=caller.person,
        number=0,
        kind=tasks.Kind.WORK,
        title=prompt,
        timing=timing.dump(timing.Once(now, ZoneInfo("UTC"))),
        state=tasks.State.STANDING_BY,
        next_at=now,
        source_text="",
        changed_at=now,
        agent=agents.existing(agent) if agent else agents.current(caller.person),
    )


def prompt_of(watch: Watch) -> str:
    return watch.task.title if watch.task else ""


def start(watch: Watch, material: str, now: datetime) -> bool:
    """False if too many of its runs are waiting already."""
    assert watch.task is not None
    try:
        runs.of_watch(watch.task, material, now)
    except runs.TooManyRunsError:
        return False
    return True


def take_over(caller: Caller, watch: Watch) -> None:
    """A group's watch runs its agent at the cost of whoever last changed it."""
    if watch.task is not None and caller.in_group:
        watch.task.change(creator=caller.person)


def revoke(watch: Watch) -> None:
    if watch.task is not None:
        watch.task.change(approved="")


def set_deleted(watch: Watch, now: datetime, *, deleted: bool) -> None:
    """A run of a deleted task stops."""
    if watch.task is not None:
        watch.task.change(state=tasks.State.DELETED if deleted else tasks.State.STANDING_BY, changed_at=now)


def remove(watch: Watch) -> None:
    Task.delete().where(Task.id == watch.task_id).execute()
