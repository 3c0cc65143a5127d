"""Imported jobs. Each is an ordinary task, paused, since the other assistant may still be running it."""

import re
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any

from core.agent import agents
from core.errors import Refusal
from core.importing.found import Job
from core.people.roles import Caller
from core.schedule import control, holds, tasks
from core.schedule.tasks import Draft, Kind, State
from core.schedule.timing import Schedule
from core.sweeper import purge
from models.importing import ImportedJob
from models.keys import keyring
from models.schedule import Task

REMEMBERED = timedelta(days=365)  # that a job was imported, though its task is gone
_PLEA = re.compile(r"(?is)(?:please )?remind (?:me|the user) (?:to|that|about|of) (?=\S)")


class Pause(Enum):
    """Why one that is paused would, or would not, be resumed with the rest."""

    READY = auto()
    WAS_OFF = auto()
    OVERDUE = auto()


def earlier(peer: str, job: Job) -> ImportedJob | None:
    return ImportedJob.get_or_none(ImportedJob.id == _fingerprint(peer, job))


def is_gone(mark: ImportedJob) -> bool:
    return mark.task is None or mark.task.state not in tasks.LIVE


def bring_in(caller: Caller, peer: str, job: Job, schedule: Schedule, now: datetime) -> Task:
    agent = None if job.is_reminder else agents.current(caller.person).id
    draft = Draft(job.words, Kind.REMINDER if job.is_reminder else Kind.WORK, agent, ledger_only=job.is_quiet)
    task = tasks.create(caller, draft, schedule, now, now)
    tasks.pause(task, now)
    ImportedJob.delete().where(ImportedJob.id == _fingerprint(peer, job)).execute()
    ImportedJob.create(id=_fingerprint(peer, job), task=task, was_on=job.was_on, imported_at=now)
    return task


def paused(caller: Caller, now: datetime) -> dict[Pause, list[Task]]:
    were_off = {mark.task_id for mark in ImportedJob.select().where(~ImportedJob.was_on)}
    found: dict[Pause, list[Task]] = {why: [] for why in Pause}
    for task in _imported(caller).where(Task.state == State.PAUSED):
        is_overdue = tasks.schedule_of(task).after(now) is None
        found[Pause.OVERDUE if is_overdue else Pause.WAS_OFF if task.id in were_off else Pause.READY].append(task)
    return found


def resume_all(caller: Caller, now: datetime) -> list[Task]:
    ready = paused(caller, now)[Pause.READY]
    for task in ready:
        control.resume(caller, task, now)
    return ready


def convertible(caller: Caller) -> list[Task]:
    return list(_imported(caller).where(Task.kind == Kind.WORK))


def numbered(caller: Caller, number: int) -> Task | None:
    task: Task | None = _imported(caller).where(Task.number == number).first()
    return task


def make_reminder(caller: Caller, task_id: str, now: datetime) -> Task:
    """Its words are then sent as they are, so an opening that was meant for a model comes off."""
    task = tasks.get(caller, task_id)
    if task.kind != Kind.WORK:
        raise Refusal(f"#{task.number} is a plain reminder already.")
    plea = _PLEA.match(task.title)
    title = task.title[plea.end() :] if plea else task.title
    task.change(kind=Kind.REMINDER, title=title, agent=None, approved="", ledger_only=False, catches_up=False)
    holds.release(task, now)
    return task


def make_task_again(caller: Caller, task_id: str, title: str, *, ledger_only: bool) -> Task:
    task = tasks.get(caller, task_id)
    control.make_work(caller, task)
    task.change(title=title, ledger_only=ledger_only)
    return task


def sweep(now: datetime) -> None:
    purge(ImportedJob, ImportedJob.task.is_null(), ImportedJob.imported_at < now - REMEMBERED)


def _imported(caller: Caller) -> Any:
    marked = Task.id.in_(ImportedJob.select(ImportedJob.task))
    return tasks.in_state(caller, *tasks.LIVE).where(marked).order_by(Task.number)


def _fingerprint(peer: str, job: Job) -> str:
    return keyring.digest(f"{peer} {job.identity}")
