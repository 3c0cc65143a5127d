"""The decision history: what was decided, in a few words and counts. It never holds what a fact says."""

from datetime import datetime, timedelta

from peewee import fn

from core.memory.values import KEY
from core.people.roles import Caller
from core.store import Topic, announce
from core.sweeper import purge
from models.keys import keyring
from models.learning import Decision
from models.people import Person

MOST = 300
KEPT = timedelta(days=365)


def record(person: Person, summary: str, now: datetime) -> None:
    serial = (Decision.select(fn.MAX(Decision.serial)).where(Decision.person == person).scalar() or 0) + 1
    Decision.create(key=keyring.key_for(person.id, KEY), person=person, serial=serial, summary=summary, at=now)
    Decision.delete().where(Decision.person == person, Decision.serial <= serial - MOST).execute()


def listed(caller: Caller) -> list[Decision]:
    theirs = Decision.select().where(Decision.person == caller.person)
    return [] if caller.in_group else list(theirs.order_by(-Decision.at, -Decision.serial))


def clear(person: Person) -> None:
    Decision.delete().where(Decision.person == person).execute()
    announce(Topic.ERASED)


def sweep(now: datetime) -> None:
    purge(Decision, Decision.at < now - KEPT)
