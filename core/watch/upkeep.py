"""Keeping the table of watches in step with people and chats."""

from datetime import datetime, timedelta

from core.delivery import outbox
from core.delivery.channel import Channels
from core.memory import erasure
from core.people import admission
from core.people.roles import Role
from core.schedule import upkeep as schedules
from core.store import Topic, announce
from core.watch import errands, sources
from core.watch.stored import LIVE, State
from models.delivery import Card
from models.people import Chat, Person
from models.watch import Watch

ENDED_KEPT = timedelta(days=7)


def may_run(watch: Watch, channels: Channels) -> bool:
    """Asked at every check, so a watch rests while its person has no access, and goes on if they get it back."""
    person, source = watch.person, sources.SOURCES.get(watch.source)
    if person is None:
        return not (source and source.is_private)
    if person.role == Role.OWNER:
        return True
    return not (person.role == Role.GUEST or (source and source.for_owner)) and admission.has_access(person, channels)


def remove(watch: Watch, now: datetime) -> None:
    """For good, with its messages and buttons."""
    outbox.forget(watch.id, now)
    Card.delete().where(Card.subject.in_([watch.id, f"{watch.id}:alert"])).execute()
    watch.delete_instance()
    errands.remove(watch)
    announce(Topic.ERASED)


def sweep(now: datetime) -> None:
    """One that ended stays for as long as its last alert is on its way."""
    deleted = (Watch.state == State.DELETED) & (Watch.changed_at < now - schedules.UNDO_WITHIN)
    ended = Watch.state.in_([State.ENDED, State.DAMAGED]) & (Watch.changed_at < now - ENDED_KEPT)
    for watch in list(Watch.select().where(Watch.next_at.is_null(), deleted | ended)):
        waiting = outbox.undelivered([watch.id]).get(watch.id)
        if waiting is None or waiting.state == outbox.FAILED:
            remove(watch, now)


@schedules.merged.connect
def _renumber(owner: Person | Chat, _: datetime) -> None:
    schedules.renumber(Watch, owner)


@schedules.left.connect
def _rehome(old: Chat, new: Chat) -> None:
    Watch.update(chat=new, thread="").where(Watch.chat == old).execute()


@schedules.renewed.connect
def _follow(old: Chat, new: Chat) -> None:
    Watch.update(chat=new).where(Watch.chat == old).execute()


@erasure.unscheduled.connect
def _erase(person: Person, now: datetime) -> None:
    for watch in list(Watch.select().where(Watch.person == person)):
        remove(watch, now)


def _count(person: Person) -> int:
    return int(Watch.select().where(Watch.person == person, Watch.state.in_(LIVE)).count())


erasure.COUNTS.append(_count)
