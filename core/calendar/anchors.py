"""Reminders that follow an event. The reminder is an ordinary one, and goes off whatever becomes of its anchor."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, time, timedelta
from enum import Enum, auto
from typing import Any
from zoneinfo import ZoneInfo

from peewee import fn

from core import connections
from core.calendar.events import Event
from core.errors import Refusal
from core.people.roles import Caller
from core.schedule import tasks
from core.schedule.tasks import Draft, State
from core.schedule.timing import Once, clock_time, date_text
from models.connections import Anchor, Connection, Occurrence
from models.schedule import Task

DAY_BEGINS = time(9)  # for an all-day event
_NEARBY = timedelta(days=7)
_LAST_LOOK = timedelta(minutes=1)


@dataclass(frozen=True)
class Lead:
    """How long before an event's start, or after its end."""

    days: int = 0  # on the calendar, whatever the clocks do meanwhile
    seconds: int = 0
    is_after: bool = False
    hour: int | None = None  # as in "the evening before"

    def applied_to(self, moment: datetime, zone: ZoneInfo) -> datetime:
        sign = 1 if self.is_after else -1
        local = moment.astimezone(zone) + sign * timedelta(days=self.days)
        if self.hour is not None:
            at_hour = local.replace(hour=self.hour, minute=0, second=0).astimezone(UTC)
            return min(at_hour, moment - timedelta(hours=1))  # "the morning of" an early flight
        return local.astimezone(UTC) + sign * timedelta(seconds=self.seconds)

    def moment_of(self, event: Event, zone: ZoneInfo) -> datetime:
        if event.days:
            return datetime.combine(event.days[self.is_after], DAY_BEGINS, zone).astimezone(UTC)
        return event.ends_at if self.is_after else event.starts_at

    def due_for(self, event: Event, zone: ZoneInfo) -> datetime:
        return self.applied_to(self.moment_of(event, zone), zone)


class Fate(Enum):
    MOVED = auto()
    BACK = auto()  # it had been lost
    PASSED = auto()  # it was moved to a time that is over
    LOST = auto()


@dataclass(frozen=True)
class News:
    fate: Fate
    task: Task
    title: str
    event: Event | None = None


def create(caller: Caller, draft: Draft, event: Event, lead: Lead, now: datetime) -> tuple[Task, bool]:
    """`now` is in the person's zone, and "{when}" in the title stands for the event's time. Also whether it is new."""
    zone = now.tzinfo
    assert isinstance(zone, ZoneInfo)
    calendar, due_at, stamp = (
        connections.get(caller, event.connection),
        lead.due_for(event, zone),
        _stamp(event, lead, zone),
    )
    if due_at <= now:
        raise Refusal("It's too late for that, so nothing was set.")
    draft, schedule = replace(draft, title=draft.title.replace("{when}", stamp)), Once(due_at, zone, pinned=True)
    twin = tasks.twin(caller, draft, schedule, now)
    task = twin or tasks.create(caller, draft, schedule, now, now)
    Anchor.delete().where(Anchor.task == task).execute()
    known = _known(event, stamp) | {"lead": asdict(lead), "due_at": due_at, "checked_at": now}
    Anchor.create(key=calendar.key_id, task=task, connection=calendar, **known)
    return task, twin is None


def following(calendar: Connection) -> list[Task]:
    """The reminders that are still to come, and would move with an event."""
    return [one.task for one in _holding(calendar) if one.task.state in tasks.LIVE and not one.is_lost]


def last_look(calendar: Connection, now: datetime) -> datetime | None:
    """When to read the calendar so that the next such reminder goes by the latest."""
    return min((at for task in following(calendar) if (at := task.next_at - _LAST_LOOK) > now), default=None)


def follow(calendar: Connection, zone: ZoneInfo, now: datetime) -> list[News]:
    """Call it when the mirror is whole and current. One that has gone off is set again if its event is put back."""
    finished = Task.select(Task.id).where(Task.id == Anchor.task, Task.state == State.FINISHED)
    Anchor.delete().where(Anchor.connection == calendar, Anchor.ends_at < now, fn.EXISTS(finished)).execute()
    news = [_follow(anchor, zone, now) for anchor in _holding(calendar)]
    return list(filter(None, news))


def _holding(calendar: Connection) -> Iterator[Anchor]:
    """The others are kept, as a deletion or a move by hand can be undone."""
    held = Anchor.select(Anchor, Task).join(Task).where(Anchor.connection == calendar)
    for anchor in list(held.where(Task.state.in_([*tasks.LIVE, State.FINISHED])).order_by(Anchor.due_at)):
        schedule = tasks.schedule_of(anchor.task)
        if isinstance(schedule, Once) and schedule.at == anchor.due_at:
            yield anchor


def _follow(anchor: Anchor, zone: ZoneInfo, now: datetime) -> News | None:
    row = Occurrence.get_or_none(Occurrence.id == anchor.event) or _successor(anchor)
    task, lead, was_lost = anchor.task, Lead(**anchor.lead), anchor.is_lost
    if row is None:
        anchor.change(is_lost=True, checked_at=now)
        is_history = anchor.ends_at < now and not lead.is_after  # some calendars drop what is over
        return None if was_lost or is_history else News(Fate.LOST, task, anchor.title)
    event = Event.of(row)
    has_moved = (event.ends_at != anchor.ends_at) if lead.is_after else (event.starts_at != anchor.starts_at)
    has_moved |= bool(event.days) != anchor.is_all_day
    stamp, due_at = _stamp(event, lead, zone), lead.due_for(event, zone)
    title = task.title.replace(anchor.stamp, stamp)[: tasks.LONGEST_TITLE]
    anchor.change(**_known(event, stamp if has_moved else anchor.stamp), is_lost=False, checked_at=now)
    if not has_moved:
        return News(Fate.BACK, task, event.title, event) if was_lost else None
    if due_at <= now and task.state != State.FINISHED and event.ends_at > now:
        due_at = now  # brought forward so far that there is no time to lose
    if due_at >= now:
        tasks.revise(task, title, Once(due_at, zone, pinned=True), due_at - timedelta(seconds=1), now)
        anchor.change(due_at=due_at)
    else:
        task.change(title=title)
    return News(Fate.MOVED if event.ends_at > now or due_at >= now else Fate.PASSED, task, event.title, event)


def _successor(anchor: Anchor) -> Occurrence | None:
    """Programs often move an event by putting a new one in its place, above all when a whole series changes day."""
    nearby = Occurrence.select().where(
        Occurrence.connection == anchor.connection,
        Occurrence.added_at > anchor.checked_at,
        Occurrence.starts_at > anchor.starts_at - _NEARBY,
        Occurrence.starts_at < anchor.starts_at + _NEARBY,
    )
    alike = [one for one in nearby if one.series == anchor.series or one.details["title"] == anchor.title]
    return min(alike, key=lambda one: abs(one.starts_at - anchor.starts_at), default=None)


def _known(event: Event, stamp: str) -> dict[str, Any]:
    times = {"starts_at": event.starts_at, "ends_at": event.ends_at, "is_all_day": bool(event.days)}
    return times | {"event": event.id, "series": event.series, "title": event.title, "stamp": stamp}


def _stamp(event: Event, lead: Lead, zone: ZoneInfo) -> str:
    """The event's time, as it is best read when the reminder comes."""
    day = event.days[0] if event.days else event.starts_at.astimezone(zone).date()
    on_day, at_time = f"on {date_text(day, with_year=False)}", f"at {clock_time(event.starts_at, zone)}"
    if event.days:
        return on_day
    return at_time if lead.due_for(event, zone).astimezone(zone).date() == day else f"{on_day} {at_time}"
