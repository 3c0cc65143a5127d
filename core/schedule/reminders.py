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
from models.schedule import Reminder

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


def schedule_of(reminder: Reminder) -> Schedule:
    return timing.load(reminder.timing)


def create(
    caller: Caller, title: str, schedule: Schedule, asked_at: datetime, now: datetime, source: Source | None = None
) -> Reminder:
    """Set a reminder. It counts from `asked_at`, so one asked for while Troth was down may be due at once."""
    check_title(title)
    _check_room(caller)
    owner = None if caller.in_group else caller.person
    announce(Topic.SCHEDULE)
    return Reminder.create(
        key=caller.place.key if owner is None else keyring.key_for(owner.id, "schedules"),
        person=owner,
        chat=caller.place.chat,
        thread=caller.place.thread,
        number=(Reminder.select(fn.MAX(Reminder.number)).where(_visible(caller)).scalar() or 0) + 1,
        title=title,
        timing=timing.dump(schedule),
        state=State.ACTIVE,
        next_at=_first(schedule, asked_at),
        source_ref=source and source.ref,
        source_digest=source and keyring.digest(source.text),
        changed_at=now,
    )


def twin(caller: Caller, title: str, schedule: Schedule, asked_at: datetime) -> Reminder | None:
    """A reminder that already does exactly this, here."""
    place = caller.place
    same_time = _select(caller, State.ACTIVE).where(
        Reminder.next_at == _first(schedule, asked_at), Reminder.chat == place.chat, Reminder.thread == place.thread
    )
    return next((r for r in same_time if r.title.casefold() == title.casefold() and schedule_of(r) == schedule), None)


def find(caller: Caller, reminder_id: str | None) -> Reminder | None:
    return Reminder.get_or_none(Reminder.id == reminder_id, Reminder.state != State.DAMAGED, _visible(caller))


def get(caller: Caller, reminder_id: str) -> Reminder:
    reminder = find(caller, reminder_id)
    if reminder is None or reminder.state == State.DELETED:
        raise Refusal("That reminder is gone. /tasks shows what is set.")
    return reminder


def listed(caller: Caller) -> "ModelSelect[Reminder]":
    """What is still to come, soonest first. That includes what fell due and has not been delivered."""
    return _to_come(_visible(caller))


def soonest(caller: Caller, most: int) -> list[Reminder]:
    """The first few of `listed`, quickly enough for every model turn."""
    if caller.in_group:
        return _soonest_of_group.rows(caller.place.chat, most)
    return _soonest_of_person.rows(caller.person, most)


def search(caller: Caller, text: str, now: datetime) -> list[Reminder]:
    """The listed reminders that a number, words from the title, or a day and time could mean."""
    if number := re.fullmatch(r"#?([0-9]{1,9})", text.strip()):
        return list(listed(caller).where(Reminder.number == int(number[1])))
    wanted = _words(text)
    titled = [(reminder, _words(reminder.title)) for reminder in listed(caller)] if wanted else []
    return (
        [reminder for reminder, words in titled if wanted == words]
        or [reminder for reminder, words in titled if wanted <= words]
        or [reminder for reminder, words in titled if wanted <= words | _time_words(reminder, now)]
    )


def has_source(caller: Caller, ref: str) -> bool:
    return bool(Reminder.select().where(Reminder.chat == caller.place.chat, Reminder.source_ref == ref).exists())


def edited(caller: Caller, source: Source) -> list[Reminder]:
    """The reminders that a message set, if its text is not what it was. Each edit is reported once."""
    digest = keyring.digest(source.text)
    found = list(
        listed(caller).where(
            Reminder.chat == caller.place.chat, Reminder.source_ref == source.ref, Reminder.source_digest != digest
        )
    )
    for reminder in found:
        reminder.change(source_digest=digest)
    return sorted(found, key=lambda reminder: reminder.number)


def revise(reminder: Reminder, title: str, schedule: Schedule, asked_at: datetime, now: datetime) -> None:
    check_title(title)
    outbox.withdraw(reminder.id, now)
    reminder.title, reminder.timing, reminder.next_at = title, timing.dump(schedule), _first(schedule, asked_at)
    _enter(reminder, State.PAUSED if reminder.state == State.PAUSED else State.ACTIVE, now)


def pause(reminder: Reminder, now: datetime) -> None:
    if reminder.state == State.FINISHED:
        raise Refusal("That reminder has already gone off, so there is nothing to pause.")
    _stop(reminder, State.PAUSED, now)


def delete(reminder: Reminder, now: datetime) -> None:
    _stop(reminder, State.DELETED, now)


def resume(reminder: Reminder, now: datetime) -> None:
    """Start a paused or deleted reminder again. A repeat skips what it missed; a one-off that is overdue goes off."""
    if reminder.state in (State.PAUSED, State.DELETED):
        reminder.next_at = schedule_of(reminder).after(now) or reminder.next_at
        _enter(reminder, State.ACTIVE, now)


def restore(caller: Caller, reminder_id: str, state: State, now: datetime) -> Reminder:
    """Undo a deletion. `state` is what the reminder was before it."""
    reminder = find(caller, reminder_id)
    if reminder is None:
        raise Refusal("It's too late to undo that: a deleted reminder is erased after a day.")
    if reminder.state == State.DELETED:
        _check_room(caller)
        if state == State.PAUSED:
            _enter(reminder, state, now)
        else:
            resume(reminder, now)
    return reminder


def movable(caller: Caller, zone: ZoneInfo, now: datetime) -> list[tuple[Reminder, Schedule]]:
    """The reminders whose time would change if they kept their clock times in `zone`, each with its new schedule."""
    moves = []
    for reminder in _select(caller, State.ACTIVE, State.PAUSED).order_by(Reminder.next_at):
        schedule = schedule_of(reminder)
        moved = schedule.in_zone(zone)
        if moved.zone != schedule.zone and moved.after(now) is not None:
            moves.append((reminder, moved))
    return moves


def renumber(owner: Person | Chat) -> None:
    """After two owners' reminders were merged, give a number of its own to each that shares one."""
    reminders = list(Reminder.select().where(_owned_by(owner)).order_by(Reminder.number, Reminder.changed_at))
    highest, previous = reminders[-1].number if reminders else 0, None
    for reminder in reminders:
        if reminder.number == previous:
            highest += 1
            reminder.change(number=highest)
        else:
            previous = reminder.number


def set_aside_damaged(chat: Chat) -> list[Reminder]:
    damaged = []
    for reminder in list(Reminder.select().where(Reminder.chat == chat, Reminder.state != State.DAMAGED)):
        try:
            _ = reminder.title, reminder.timing
        except (InvalidTag, ValueError):
            reminder.change(state=State.DAMAGED)
            damaged.append(reminder)
    return damaged


def any_due(now: datetime) -> bool:
    return bool(Reminder.select().where(Reminder.state == State.ACTIVE, Reminder.next_at <= now).exists())


def sweep(now: datetime) -> None:
    deleted = (Reminder.state == State.DELETED) & (Reminder.changed_at < now - UNDO_WITHIN)
    finished = (Reminder.state == State.FINISHED) & (Reminder.changed_at < now - FINISHED_KEPT) & ~_undelivered()
    for reminder in list(Reminder.select(Reminder.id).where(deleted | finished)):
        outbox.withdraw(reminder.id, now)
        Card.delete().where(Card.subject == reminder.id).execute()
        reminder.delete_instance()


def _visible(caller: Caller) -> Any:
    """In a group, the group's reminders and nobody's own; elsewhere the person's own and no group's."""
    return _owned_by(caller.place.chat if caller.in_group else caller.person)


def _owned_by(owner: Person | Chat) -> Any:
    return Reminder.chat == owner if isinstance(owner, Chat) else Reminder.person == owner


def _to_come(whose: Any) -> "ModelSelect[Reminder]":
    to_come = Reminder.state.in_([State.ACTIVE, State.PAUSED]) | ((Reminder.state == State.FINISHED) & _undelivered())
    return Reminder.select().where(whose, to_come).order_by(Reminder.next_at, Reminder.number)


@Prepared
def _soonest_of_group(chat: Chat, most: int) -> Query:
    return _to_come(Reminder.chat == chat).limit(most)


@Prepared
def _soonest_of_person(person: Person, most: int) -> Query:
    return _to_come(Reminder.person == person).limit(most)


def _select(caller: Caller, *states: State) -> "ModelSelect[Reminder]":
    return Reminder.select().where(_visible(caller), Reminder.state.in_(states))


def _undelivered() -> Any:
    return fn.EXISTS(Outbox.select(Outbox.id).where(Outbox.series == Reminder.id, Outbox.state.in_(outbox.UNDELIVERED)))


def _stop(reminder: Reminder, state: State, now: datetime) -> None:
    outbox.withdraw(reminder.id, now)
    _enter(reminder, state, now)


def _enter(reminder: Reminder, state: State, now: datetime) -> None:
    reminder.change(state=state, changed_at=now)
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


def _time_words(reminder: Reminder, now: datetime) -> set[str]:
    """What someone might call a reminder by its next time: "my 3pm reminder", "Friday's reminder"."""
    zone = schedule_of(reminder).zone
    at = reminder.next_at.astimezone(zone)
    clock = f"{at.hour % 12 or 12}:{at:%M}".removesuffix(":00")
    day = {0: "today", 1: "tomorrow"}.get((at.date() - now.astimezone(zone).date()).days, "")
    return _words(f"{day} {at:%A %H:%M} {at.hour}:{at:%M} {clock} {clock}{at:%p}")
