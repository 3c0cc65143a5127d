"""Keeping tasks. Commands, buttons and model tools all come through here, and see only what the caller may."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from peewee import ModelSelect, Query, fn

from core import events
from core.delivery import outbox
from core.errors import Refusal
from core.people.roles import Caller, Role, owned_by
from core.schedule import insisting, timing
from core.schedule.timing import Schedule
from core.schedule.timing.compounds import TICK, gaps_of, series_of
from core.store import Topic, announce
from models.agent import Agent
from models.delivery import Outbox
from models.keys import keyring
from models.people import Chat, Person
from models.prepared import Prepared
from models.schedule import Task

KEY = "schedules"  # the purpose of the key that seals a person's
MOST = 1_000  # for each person or group
MOST_FOR_GUESTS = 25
MOST_GAPS = 20
LONGEST_TITLE = 2_000


class Kind(StrEnum):
    REMINDER = "reminder"
    WORK = "task"  # a prompt for an agent
    BRIEFING = "briefing"
    ROUTINE = "routine"  # starts the routine that its title names


class State(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    HELD = "held"  # it fell due while something stood in its way, and goes on when that is gone
    FINISHED = "finished"
    DELETED = "deleted"
    STANDING_BY = "watched"  # it is a watch's, so no list shows it and the ticker passes over it
    DAMAGED = "damaged"  # it cannot be read; the row is left for whoever wants to look


LIVE = (State.ACTIVE, State.PAUSED, State.HELD)


@dataclass(frozen=True)
class Draft:
    """Everything about a new task but its time. It is plain data, so that a card can hold it until that is known."""

    title: str
    kind: str = Kind.REMINDER
    agent: str | None = None
    ledger_only: bool = False
    recipient: str | None = None
    delivery: str | None = None
    insist_every: int | None = None
    insist_times: int = 0
    source_ref: str | None = None  # the message that asked for it
    source_text: str = ""
    whole_chat: bool = False  # it is for the chat itself, and not for the thread that it was asked in


def schedule_of(task: Task) -> Schedule:
    return timing.load(task.timing)


def create(caller: Caller, draft: Draft, schedule: Schedule, asked_at: datetime, now: datetime) -> Task:
    """It counts from `asked_at`, so one that was asked for while Troth was down may be due at once."""
    check_title(draft.title)
    _check_room(caller)
    check_kind(caller, draft.kind)
    for table, named in ((Person, draft.recipient), (Agent, draft.agent)):  # a card can hold a draft for days
        if named is not None and not table.select().where(table.id == named).exists():
            raise Refusal(f"That {table.__name__.lower()} is no longer here, so nothing was set.")
    if draft.insist_every is not None:
        insisting.check(draft.insist_every, draft.insist_times)
    announce(Topic.SCHEDULE)
    task: Task = Task.create(
        key=key_for(caller),
        person=None if caller.in_group else caller.person,
        chat=caller.place.chat,
        thread=_thread(caller, draft),
        creator=caller.person,
        number=(Task.select(fn.MAX(Task.number)).where(visible(caller)).scalar() or 0) + 1,
        kind=draft.kind,
        title=draft.title,
        timing=timing.dump(schedule),
        state=State.ACTIVE,
        next_at=_first(schedule, asked_at),
        source_ref=draft.source_ref,
        source_text=draft.source_text,
        changed_at=now,
        recipient=draft.recipient,
        delivery=draft.delivery,
        insist_every=draft.insist_every,
        insist_times=draft.insist_times,
        agent=draft.agent,
        ledger_only=draft.ledger_only,
    )
    events.made("task", task.id)
    return task


def key_for(caller: Caller) -> str:
    return caller.place.key if caller.in_group else keyring.key_for(caller.person.id, KEY)


def twin(caller: Caller, draft: Draft, schedule: Schedule, asked_at: datetime) -> Task | None:
    """A task that already does exactly this, here."""
    same_time = in_state(caller, State.ACTIVE).where(
        Task.next_at == _first(schedule, asked_at),
        Task.chat == caller.place.chat,
        Task.thread == _thread(caller, draft),
        Task.delivery == draft.delivery,
    )
    wanted = (draft.title.casefold(), schedule, draft.kind, draft.agent, draft.recipient, draft.insist_every)
    for one in same_time:
        if (
            one.title.casefold(),
            schedule_of(one),
            one.kind,
            one.agent_id,
            one.recipient_id,
            one.insist_every,
        ) == wanted:
            return one
    return None


def find(caller: Caller, task_id: str | None) -> Task | None:
    return Task.get_or_none(Task.id == task_id, Task.state != State.DAMAGED, visible(caller))


def get(caller: Caller, task_id: str) -> Task:
    task = find(caller, task_id)
    if task is None or task.state == State.DELETED:
        raise Refusal("That one is gone. /tasks shows what is set.")
    return task


def listed(caller: Caller) -> "ModelSelect[Task]":
    """What is still to come, soonest first. That includes what fell due and is not yet delivered, or not yet Done."""
    return _to_come(visible(caller))


def soonest(caller: Caller, most: int) -> list[Task]:
    """The first few of `listed`, quickly enough for every model turn."""
    if caller.in_group:
        return _soonest_of_group.rows(caller.place.chat, most)
    return _soonest_of_person.rows(caller.person, most)


def revise(task: Task, title: str, schedule: Schedule, asked_at: datetime, now: datetime) -> None:
    """Any edit ends the approvals that the task's runs had."""
    check_title(title)
    if len(gaps_of(schedule)) > MOST_GAPS:
        raise Refusal(f"A repeat can have {MOST_GAPS} skipped or moved times ahead of it, so nothing was changed.")
    current = schedule_of(task)
    if schedule != current and series_of(schedule) == series_of(current) and task.state in LIVE:
        # Skipping tomorrow's must not silence today's, which may be waiting to fire, to be sent or for its Done.
        since = min(now, task.next_at - TICK) if task.state == State.ACTIVE else now
        task.timing, task.next_at = timing.dump(schedule), _first(schedule, since)
        _enter(task, State(task.state), now)
    elif schedule != current or task.state == State.FINISHED:
        task.timing, task.next_at = timing.dump(schedule), _first(schedule, asked_at)
        _stop(task, State.PAUSED if task.state == State.PAUSED else State.ACTIVE, now)
    if title != task.title and task.person is not None:
        task.creator = task.person  # a snoozed reminder from someone else is no longer theirs to hear of
    task.change(title=title, approved="")


def pause(task: Task, now: datetime) -> None:
    if task.state == State.FINISHED:
        raise Refusal("That one has already gone off, so there is nothing to pause.")
    _stop(task, State.PAUSED, now)


def delete(task: Task, now: datetime) -> None:
    _stop(task, State.DELETED, now)


def resume(task: Task, now: datetime, *, catching_up: bool = False) -> None:
    """Start a task again. An overdue one-off falls due at once; a repeat skips what it missed, unless catching up."""
    if task.state in (State.PAUSED, State.HELD, State.DELETED):
        task.next_at = task.next_at if catching_up else schedule_of(task).after(now) or task.next_at
        task.key_refusals = 0
        _enter(task, State.ACTIVE, now)


def restore(caller: Caller, task_id: str, state: State, now: datetime) -> Task:
    """Undo a deletion. `state` is what the task was before it."""
    task = find(caller, task_id)
    if task is None:
        raise Refusal("It's too late to undo that: what is deleted is erased after a day.")
    if task.state == State.DELETED:
        _check_room(caller)
        if state == State.PAUSED:
            _enter(task, state, now)
        else:
            resume(task, now)
    return task


def movable(caller: Caller, zone: ZoneInfo, now: datetime) -> list[tuple[Task, Schedule]]:
    """The tasks whose time would change if they kept their clock times in `zone`, each with its new schedule."""
    moves = []
    for task in in_state(caller, *LIVE).order_by(Task.next_at):
        schedule = schedule_of(task)
        moved = schedule.in_zone(zone)
        if moved.zone != schedule.zone and moved.after(now) is not None:
            moves.append((task, moved))
    return moves


def check_kind(caller: Caller, kind: str) -> None:
    if kind != Kind.REMINDER and caller.person.role == Role.GUEST:
        raise Refusal("Guests can set reminders, but not tasks, so nothing was set.")


def check_title(title: str) -> None:
    if len(title) > LONGEST_TITLE:
        raise Refusal(f"A reminder or task can be at most {LONGEST_TITLE:,} characters long, so nothing was set.")


def visible(caller: Caller) -> Any:
    return owned_by(Task, caller.owner)


def in_state(caller: Caller, *states: State) -> "ModelSelect[Task]":
    return Task.select().where(visible(caller), Task.state.in_(states))


def unsettled() -> Any:
    """The condition for a task whose last occurrence is undelivered, or waiting for its Done."""
    undelivered = Outbox.select(Outbox.id).where(Outbox.series == Task.id, Outbox.state.in_(outbox.UNDELIVERED))
    return Task.insist_at.is_null(False) | fn.EXISTS(undelivered)


def _thread(caller: Caller, draft: Draft) -> str:
    return "" if draft.whole_chat else caller.place.thread


def _to_come(whose: Any) -> "ModelSelect[Task]":
    to_come = Task.state.in_(LIVE) | ((Task.state == State.FINISHED) & unsettled())
    return Task.select().where(whose, to_come).order_by(Task.next_at, Task.number)


@Prepared
def _soonest_of_group(chat: Chat, most: int) -> Query:
    return _to_come(Task.chat == chat).limit(most)


@Prepared
def _soonest_of_person(person: Person, most: int) -> Query:
    return _to_come(Task.person == person).limit(most)


def _stop(task: Task, state: State, now: datetime) -> None:
    outbox.withdraw(task.id, now)
    task.insist_at = task.insist_for = None
    _enter(task, state, now)


def _enter(task: Task, state: State, now: datetime) -> None:
    task.change(state=state, changed_at=now)
    announce(Topic.SCHEDULE)


def _first(schedule: Schedule, asked_at: datetime) -> datetime:
    first = schedule.after(asked_at)
    if first is None:
        raise Refusal("That time has passed, so nothing was changed.")
    return first


def _check_room(caller: Caller) -> None:
    most = MOST_FOR_GUESTS if caller.person.role == Role.GUEST else MOST
    if in_state(caller, *LIVE).count() >= most:
        raise Refusal(f"{most:,} reminders is the most I keep, so nothing was set. Delete some with /tasks.")
