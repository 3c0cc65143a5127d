"""The life of a run, from the queue to the ledger."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from peewee import ModelSelect, fn

from core import events
from core.agent import agents
from core.delivery import lanes
from core.delivery.chats import Place
from core.errors import Refusal
from core.people.roles import Caller, owned_by
from core.redaction import without_secrets
from core.schedule.tasks import Kind, State
from core.signals import Signal
from core.store import after_commit
from core.sweeper import purge
from models.base import new_id
from models.people import Person
from models.schedule import Routine, Run, Task

MOST_TRIES = 3
BETWEEN_TRIES = timedelta(seconds=30)
FRESH_FOR = timedelta(minutes=15)  # a scheduled run that could not start by then is missed
MOST_WAITING = 10  # runs of one task or routine that were asked for and have not ended
LONGEST_OUTCOME = 16_000
KEPT = 5_000  # entries, for each person or group
KEPT_FOR = timedelta(days=365)
SHOWN, SHOWN_FOR = 200, timedelta(days=30)
TOO_LATE = "Its time passed while Troth couldn't run it."
BUILT_IN = "Troth"  # the runner of what needs no agent
ended = Signal[[Run, datetime]]()


class Status(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    MISSED = "missed"
    SKIPPED = "skipped"
    STOPPED = "stopped"


class Trigger(StrEnum):
    SCHEDULE = "schedule"
    PERSON = "person"
    WEBHOOK = "webhook"
    TEST = "test"
    WATCH = "watch"


class TooManyRunsError(Refusal):
    def __init__(self) -> None:
        super().__init__(f"{MOST_WAITING} runs of that are already under way. /runs shows them.")


def of_task(task: Task, due_at: datetime, now: datetime, *, asked_by: Person | None = None) -> Run:
    """Queue a run. A task's runs share a lane, so they never overlap."""
    if asked_by is not None:
        _check_room(task.id)
    run = _of(task, Trigger.PERSON if asked_by else Trigger.SCHEDULE, asked_by)
    run.once = None if asked_by else _occurrence(task, due_at)
    return _queue(run, Place(task.chat, task.thread), due_at, now)


def of_watch(task: Task, material: str, now: datetime) -> Run:
    _check_room(task.id)
    run = _of(task, Trigger.WATCH)
    run.material = without_secrets(material)
    return _queue(run, Place(task.chat, task.thread), now, now)


def of_routine(routine: Routine, place: Place, trigger: Trigger, now: datetime, once: str | None = None) -> Run:
    _check_room(routine.id)
    run = Run(
        key=routine.key_id,
        person=routine.person,
        starter=routine.person,
        origin=routine.id,
        lane=new_id(),
        trigger=trigger,
        once=once,
        title=routine.name,
        runner=BUILT_IN,
        steps=routine.steps,
    )
    return _queue(run, place, now, now)


def is_known(task: Task, due_at: datetime) -> bool:
    return exists(_occurrence(task, due_at))


def exists(once: str) -> bool:
    return bool(Run.select().where(Run.once == once).exists())


def end(run: Run, status: Status, outcome: str, now: datetime) -> None:
    note(run, outcome)
    run.steps, run.material, run.working = None, None, False
    lanes.leave(run, status, now)
    after_commit(lambda: events.note(events.Kind.RUN, run=run.id, task=run.origin, outcome=status))
    # One that was interrupted and carried on has not ended yet.
    if (
        status != Status.INTERRUPTED
        or not Run.select().where(Run.lane == run.lane, Run.state == lanes.PENDING).exists()
    ):
        ended.send(run, now)


def note(run: Run, outcome: str) -> None:
    """Add to what the ledger will show."""
    whole = "\n\n".join(filter(None, [run.outcome, outcome]))
    run.change(outcome=whole[:LONGEST_OUTCOME], is_excerpt=run.is_excerpt or len(whole) > LONGEST_OUTCOME)


def next_step(run: Run, at: datetime) -> None:
    run.change(step=run.step + 1, tries=0, acted=False, resume_at=at)
    lanes.postpone(run, at)


def task_of(run: Run) -> Task | None:
    """None for a routine's run, and once the task is deleted."""
    return Task.get_or_none(Task.id == run.origin, Task.state != State.DELETED)


def is_orphaned(run: Run) -> bool:
    return run.steps is None and task_of(run) is None


def is_stale(run: Run, now: datetime) -> bool:
    return run.trigger == Trigger.SCHEDULE and now - run.created_at > FRESH_FOR


def may_try_again(run: Run) -> bool:
    """Never once an action has been taken: it would be taken twice."""
    return not run.acted and run.tries < MOST_TRIES


def carry_on(run: Run, now: datetime, *, skipping: bool = False) -> None:
    """Queue the rest of a run as a new entry, so that the old one can show where it was interrupted."""
    kept = ("key", "person", "starter", "origin", "lane", "trigger", "step", "tries")
    again = Run(**{name: run.__data__[name] for name in kept}, title=run.title, runner=run.runner, steps=run.steps)
    again.material = run.material
    if skipping:
        again.step, again.tries, again.has_failed = run.step + 1, 0, True
    _queue(again, Place(run.chat, run.thread), run.due_at, now)


def ledger(caller: Caller, now: datetime, origin: str | None = None) -> list[Run]:
    """The newest entries, newest first. Whatever is still under way is among them, however old."""
    shown = _visible(caller).where((Run.created_at > now - SHOWN_FOR) | (Run.state == lanes.PENDING))
    if origin is not None:
        shown = shown.where(Run.origin == origin)
    return list(shown.order_by(Run.created_at.desc(), Run.serial.desc()).limit(SHOWN))


def get(caller: Caller, run_id: str) -> Run:
    run = _visible(caller).where(Run.id == run_id).get_or_none()
    if run is None:
        raise Refusal("That run is no longer in the ledger.")
    return run


def ended_as(caller: Caller, statuses: Sequence[Status], since: datetime) -> list[Run]:
    return list(_visible(caller).where(Run.state.in_(statuses), Run.created_at > since).order_by(Run.serial))


def sweep(now: datetime) -> None:
    purge(Run, Run.state.in_(list(Status)), Run.created_at < now - KEPT_FOR)


def _of(task: Task, trigger: Trigger, starter: Person | None = None) -> Run:
    return Run(
        key=task.key_id,
        person=task.person_id,
        starter=starter or task.person_id or task.creator_id,
        origin=task.id,
        lane=task.id,
        trigger=trigger,
        title=task.title,
        runner=agents.get(task.agent_id).name if task.kind == Kind.WORK else BUILT_IN,
    )


def _occurrence(task: Task, due_at: datetime) -> str:
    return f"{task.id}:{due_at.isoformat()}"


def _visible(caller: Caller) -> "ModelSelect[Run]":
    return Run.select().where(owned_by(Run, caller.owner))


def _queue(run: Run, place: Place, due_at: datetime, now: datetime) -> Run:
    in_ledger = owned_by(Run, run.person or place.chat)
    run.serial = (Run.select(fn.MAX(Run.serial)).where(in_ledger).scalar() or 0) + 1
    run.chat, run.thread, run.channel = place.chat, place.thread, place.chat.channel
    run.outcome, run.due_at, run.created_at = "", due_at, now
    lanes.join(run, now)
    run.save(force_insert=True)
    events.made("run", run.id)
    if run.serial > KEPT:
        Run.delete().where(in_ledger, Run.serial <= run.serial - KEPT, Run.state != lanes.PENDING).execute()
    return run


def _check_room(origin: str) -> None:
    if Run.select().where(Run.origin == origin, Run.state == lanes.PENDING).count() >= MOST_WAITING:
        raise TooManyRunsError
