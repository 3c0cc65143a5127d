"""The observation log: the only evidence that a guess or an offer may rest on."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from peewee import Query

from core.learning import switches
from core.learning.digests import Digest
from core.learning.switches import Source
from core.memory import rights
from core.memory.values import KEY
from core.store import Topic, announce
from core.sweeper import purge
from models.keys import keyring
from models.learning import Observation
from models.people import Person
from models.prepared import Prepared

MOST = 1_000  # for one person; past that the oldest go


@dataclass(frozen=True)
class Seen:
    id: str
    source: Source
    occasion: str
    digest: Digest
    at: datetime
    is_new: bool = True

    @property
    def about(self) -> str:
        """The part that says something of the person."""
        digest = self.digest
        return " ".join([digest.tool, digest.skill, *digest.terms]) if self.source is Source.TOOLS else digest.text


def occasion(*parts: object) -> str:
    return keyring.digest(f"occasion:{parts}")[:20]


def record(person: Person, source: Source, during: str, digest: Digest, now: datetime) -> None:
    if switches.is_active(person) and source in switches.SOURCES.get(person):
        Observation.create(
            key=keyring.key_for(person.id, KEY),
            person=person,
            source=source,
            occasion=during,
            content=asdict(digest),
            at=now,
            expires_at=now + timedelta(days=switches.RETENTION.get(person)),
        )
        _trim.run(person.id)


def of(person: Person, now: datetime) -> list[Seen]:
    """The oldest first."""
    rows = Observation.select().where(Observation.person == person, Observation.expires_at > now)
    return [
        Seen(row.id, Source(row.source), row.occasion, Digest(**content), row.at, row.is_new)
        for row in rows.order_by(Observation.at, Observation.occasion, Observation.source)
        if (content := row.content)
    ]


def count(person: Person, now: datetime) -> int:
    kept = Observation.content.is_null(False) & (Observation.expires_at > now)
    return int(Observation.select().where(Observation.person == person, kept).count())


def mark_seen(ids: list[str]) -> None:
    Observation.update(is_new=False).where(Observation.id.in_(ids)).execute()


def drop(person: Person, is_unwanted: Callable[[Seen], object], now: datetime) -> None:
    """All of each occasion. An event leaves an empty row, or it would be noticed afresh."""
    occasions = list({seen.occasion for seen in of(person, now) if is_unwanted(seen)})
    unwanted = (Observation.person == person) & (Observation.occasion.in_(occasions) | (Observation.expires_at <= now))
    Observation.delete().where(unwanted, Observation.source != Source.CALENDAR).execute()
    Observation.update(content=None).where(unwanted).execute()
    announce(Topic.ERASED)


def sweep(now: datetime) -> None:
    purge(Observation, Observation.expires_at <= now)


@switches.changed.connect
def _keep_as_chosen(person: Person, _: datetime) -> None:
    span = timedelta(days=switches.RETENTION.get(person)) // timedelta(microseconds=1)
    Observation.update(expires_at=Observation.at + span).where(Observation.person == person).execute()


@rights.conversation_forgotten.connect
def _forget_conversation(person: Person, now: datetime) -> None:
    drop(person, lambda seen: seen.source is not Source.CALENDAR, now)


@rights.forgotten.connect
def _forget(person: Person, spellings: re.Pattern[str]) -> None:
    for row in list(Observation.select().where(Observation.person == person, Observation.source != Source.CALENDAR)):
        if row.content and spellings.search(row.content["text"]):
            row.delete_instance()


@Prepared
def _trim(person: str) -> Query:
    newest = Observation.select(Observation.id).where(Observation.person == person).order_by(-Observation.at)
    return Observation.delete().where(Observation.person == person, Observation.id.not_in(newest.limit(MOST)))
