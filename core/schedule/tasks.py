"""Keeping reminders. Commands, buttons and model tools all come through here, and see only what the caller may."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from cryptography.exceptions import InvalidTag
from peewee import ModelSelect, Query, fn

from core.delivery import outbox
from core.errors import Refusal
from core.people.roles import Caller, Role
from core.schedule import timing
from core.schedule.timing import Schedule
from core.store import Topic, announce
from models.delivery import Card, Outbox
from models.keys import keyring
from models.people import Chat, Person
from models.prepared import Prepared
from models.schedule import Task

MOST = 1_000  # for each person or group
MOST_FOR_GUESTS = 25
LONGEST_TITLE = 2_000
UNDO_WITHIN = timedelta(days=1)  # how long a deleted reminder can be brought back
FINISHED_KEPT = timedelta(days=7)


class State(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    FINISHED = "finished"
    DELETED = "deleted"
    DAMAGED = "damaged"  # it cannot be read; the row is left for whoever wants to look


@dataclass(frozen=True)
class Source:
    """The message that asked for a reminder."""

    ref: str
    text: str


def schedule_of(task: Task) -> Schedule:
    return timing.load(task.timing)


def create(
    caller: Caller, title: str, schedule: Schedule, asked_at: datetime, now: datetime, source: Source | None = None
) -> Task:
    """Set a reminder. It counts from `asked_at`, so one asked for while Troth was down may be due at once."""
    check_title(title)
    _check_room(caller)
    owner = None if caller.in_group else caller.person
    announce(Topic.SCHEDULE)
    return Task.create(
        key=caller.place.key if owner is None else keyring.key_for(owner.id, "schedules"),
        person=owner,
        chat=caller.place.chat,
        thread=caller.place.thread,
        number=(Task.select(fn.MAX(Task.number)).where(_visible(caller)).scalar() or 0) + 1,
        title=title,
        timing=timing.dump(schedule),
        state=State.ACTIVE,
        next_at=_first(schedule, asked_at),
        source_ref=source and source.ref,
        source_digest=source and keyring.digest(source.text),
        changed_at=now,
    )


def twin(caller: Caller, title: str, schedule: Schedule, asked_at: datetime) -> Task | None:
    """A reminder that already does exactly this, here."""
    place = caller.place
    same_time = _select(caller, State.ACTIVE).where(
        Task.next_at == _first(schedule, asked_at), Task.chat == place.chat, Task.thread == place.thread
    )
    return next((r for r in same_time if r.title.casefold() == title.casefold() and schedule_of(r) == schedule), None)


def find(caller: Caller, task_id: str | None) -> Task | None:
    return Task.get_or_none(Task.id == task_id, Task.state != State.DAMAGED, _visible(caller))


def get(caller: Caller, task_id: str) -> Task:
    task = find(caller, task_id)
    if task is None or task.state == State.DELETED:
        raise Refusal("That reminder is gone. /tasks shows what is set.")
    return task


def listed(caller: Caller) -> "ModelSelect[Task]":
    """What is still to come, soonest first. That includes what fell due and has not been delivered."""
    return _to_come(_visible(caller))


def soonest(caller: Caller, most: int) -> list[Task]:
    """The first few of `listed`, quickly enough for every model turn."""
    if caller.in_group:
        return _soonest_of_group.rows(caller.place.chat, most)
    return _soonest_of_person.rows(caller.person, most)


def search(caller: Caller, text: str, now: datetime) -> list[Task]:
    """The listed reminders that a number, words from the title, or a day and time could mean."""
    if number := re.fullmatch(r"#?([0-9]{1,9})", text.strip()):
        return list(listed(caller).where(Task.number == int(number[1])))
    wanted = _words(text)
    titled = [(task, _words(task.title)) for task in listed(caller)] if wanted else []
    return (
        [task for task, words in titled if wanted == words]
        or [task for task, words in titled if wanted <= words]
        or [task for task, words in titled if wanted <= words | _time_words(task, now)]
    )


def has_source(caller: Caller, ref: str) -> bool:
    return bool(Task.select().where(Task.chat == caller.place.chat, Task.source_ref == ref).exists())


def edited(caller: Caller, source: Source) -> list[Task]:
    """The reminders that a message set, if its text is not what it was. Each edit is reported once."""
    digest = keyring.digest(source.text)
    found = list(
        listed(caller).where(
            Task.chat == caller.place.chat, Task.source_ref == source.ref, Task.source_digest != digest
        )
    )
    for task in found:
        task.change(source_digest=digest)
    return sorted(found, key=lambda task: task.number)


def revise(task: Task, title: str, schedule: Schedule, asked_at: datetime, now: datetime) -> None:
    check_title(title)
    outbox.withdraw(task.id, now)
    task.title, task.timing, task.next_at = title, timing.dump(schedule), _first(schedule, asked_at)
    _enter(task, State.PAUSED if task.state == State.PAUSED else State.ACTIVE, now)


def pause(task: Task, now: datetime) -> None:
    if task.state == State.FINISHED:
        raise Refusal("That reminder has already gone off, so there is nothing to pause.")
    _stop(task, State.PAUSED, now)


def delete(task: Task, now: datetime) -> None:
    _stop(task, State.DELETED, now)


def resume(task: Task, now: datetime) -> None:
    """Start a paused or deleted reminder again. A repeat skips what it missed; a one-off that is overdue goes off."""
    if task.state in (State.PAUSED, State.DELETED):
        task.next_at = schedule_of(task).after(now) or task.next_at
        _enter(task, State.ACTIVE, now)


def restore(caller: Caller, task_id: str, state: State, now: datetime) -> Task:
    """Undo a deletion. `state` is what the reminder was before it."""
    task = find(caller, task_id)
    if task is None:
        raise Refusal("It's too late to undo that: a deleted reminder is erased after a day.")
    if task.state == State.DELETED:
        _check_room(caller)
        if state == State.PAUSED:
            _enter(task, state, now)
        else:
            resume(task, now)
    return task


def movable(caller: Caller, zone: ZoneInfo, now: datetime) -> list[tuple[Task, Schedule]]:
    """The reminders whose time would change if they kept their clock times in `zone`, each with its new schedule."""
    moves = []
    for task in _select(caller, State.ACTIVE, State.PAUSED).order_by(Task.next_at):
        schedule = schedule_of(task)
        moved = schedule.in_zone(zone)
        if moved.zone != schedule.zone and moved.after(now) is not None:
            moves.append((task, moved))
    return moves


def renumber(owner: Person | Chat) -> None:
    """After two owners' reminders were merged, give a number of its own to each that shares one."""
    tasks = list(Task.select().where(_owned_by(owner)).order_by(Task.number, Task.changed_at))
    highest, previous = tasks[-1].number if tasks else 0, None
    for task in tasks:
        if task.number == previous:
            highest += 1
            task.change(number=highest)
        else:
            previous = task.number


def set_aside_damaged(chat: Chat) -> list[Task]:
    damaged = []
    for task in list(Task.select().where(Task.chat == chat, Task.state != State.DAMAGED)):
        try:
            _ = task.title, task.timing
        except (InvalidTag, ValueError):
            task.change(state=State.DAMAGED)
            damaged.append(task)
    return damaged


def any_due(now: datetime) -> bool:
    return bool(Task.select().where(Task.state == State.ACTIVE, Task.next_at <= now).exists())


def sweep(now: datetime) -> None:
    deleted = (Task.state == State.DELETED) & (Task.changed_at < now - UNDO_WITHIN)
    finished = (Task.state == State.FINISHED) & (Task.changed_at < now - FINISHED_KEPT) & ~_undelivered()
    for task in list(Task.select(Task.id).where(deleted | finished)):
        outbox.withdraw(task.id, now)
        Card.delete().where(Card.subject == task.id).execute()
        task.delete_instance()


def _visible(caller: Caller) -> Any:
    """In a group, the group's reminders and nobody's own; elsewhere the person's own and no group's."""
    return _owned_by(caller.place.chat if caller.in_group else caller.person)


def _owned_by(owner: Person | Chat) -> Any:
    return Task.chat == owner if isinstance(owner, Chat) else Task.person == owner


def _to_come(whose: Any) -> "ModelSelect[Task]":
    to_come = Task.state.in_([State.ACTIVE, State.PAUSED]) | ((Task.state == State.FINISHED) & _undelivered())
    return Task.select().where(whose, to_come).order_by(Task.next_at, Task.number)


@Prepared
def _soonest_of_group(chat: Chat, most: int) -> Query:
    return _to_come(Task.chat == chat).limit(most)


@Prepared
def _soonest_of_person(person: Person, most: int) -> Query:
    return _to_come(Task.person == person).limit(most)


def _select(caller: Caller, *states: State) -> "ModelSelect[Task]":
    return Task.select().where(_visible(caller), Task.state.in_(states))


def _undelivered() -> Any:
    return fn.EXISTS(Outbox.select(Outbox.id).where(Outbox.series == Task.id, Outbox.state.in_(outbox.UNDELIVERED)))


def _stop(task: Task, state: State, now: datetime) -> None:
    outbox.withdraw(task.id, now)
    _enter(task, state, now)


def _enter(task: Task, state: State, now: datetime) -> None:
    task.change(state=state, changed_at=now)
    announce(Topic.SCHEDULE)


def _first(schedule: Schedule, asked_at: datetime) -> datetime:
    first = schedule.after(asked_at)
    if first is None:
        raise Refusal("That time has passed, so nothing was changed.")
    return first


def check_title(title: str) -> None:
    if len(title) > LONGEST_TITLE:
        raise Refusal(f"A reminder can be at most {LONGEST_TITLE:,} characters long, so nothing was set.")


def _check_room(caller: Caller) -> None:
    most = MOST_FOR_GUESTS if caller.person.role == Role.GUEST else MOST
    if _select(caller, State.ACTIVE, State.PAUSED).count() >= most:
        raise Refusal(f"{most:,} reminders is the most I keep, so nothing was set. Delete some with /tasks.")


def _words(text: str) -> set[str]:
    joined = re.sub(r"(?<=\d) (?=[ap]m\b)|['’]s\b", "", text.casefold())
    return set(re.findall(r"\d+:\d+\w*|\w+", joined)) - {"a", "an", "the", "my", "to", "about", "for", "at", "on"}


def _time_words(task: Task, now: datetime) -> set[str]:
    """What someone might call a reminder by its next time: "my 3pm reminder", "Friday's reminder"."""
    zone = schedule_of(task).zone
    at = task.next_at.astimezone(zone)
    clock = f"{at.hour % 12 or 12}:{at:%M}".removesuffix(":00")
    day = {0: "today", 1: "tomorrow"}.get((at.date() - now.astimezone(zone).date()).days, "")
    return _words(f"{day} {at:%A %H:%M} {at.hour}:{at:%M} {clock} {clock}{at:%p}")
