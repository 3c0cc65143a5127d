"""About you: what is known of a person, how surely, and on what evidence."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from peewee import Query

from core.errors import Refusal
from core.learning import lines, observations, switches
from core.learning.observations import Seen
from core.learning.stated import Polarity
from core.learning.stated.categories import category_of
from core.learning.wording import Relation
from core.memory.values import KEY
from core.people.roles import Caller
from core.schedule import upkeep
from core.signals import Signal
from core.sweeper import some
from models.keys import keyring
from models.learning import LearnedFact
from models.people import Chat, Person
from models.prepared import Prepared

MOST_CONFIRMED, MOST_INFERRED = 200, 50
HALF_LIFE = timedelta(days=30)
STALE = 0.2  # the confidence at which a guess goes
MOST_CITED = 12
changed = Signal[[Person, datetime]]()  # one that was confirmed may no longer hold


@dataclass(frozen=True)
class Line:
    """What a row holds under seal."""

    text: str
    category: str
    polarity: str
    subject: str = ""  # what is liked or disliked
    quote: str = ""  # the person's own words
    channel: str = ""  # that those came by
    skill: str = ""  # that it was looked up with
    evidence: Sequence[str] = ()  # the latest occasions

    @classmethod
    def of(cls, text: str, **more: Any) -> "Line":
        return cls(text, category_of(text), lines.polarity(text), lines.taste_in(text) or "", **more)


@dataclass(frozen=True)
class Fact:
    row: LearnedFact
    line: Line
    rival: Line | None
    now: datetime

    @property
    def id(self) -> str:
        return self.row.id

    @property
    def is_confirmed(self) -> bool:
        return self.row.is_confirmed

    @property
    def confidence(self) -> float:
        age = (self.now - self.row.seen_at) / HALF_LIFE
        return 1.0 if self.is_confirmed else _strength(self.row.count) * math.pow(0.5, age)

    @property
    def sureness(self) -> str:
        levels = ((1, "certain"), (0.7, "fairly sure"), (0.4, "likely"), (0, "only a hunch"))
        return next(words for least, words in levels if self.confidence >= least)


def of(caller: Caller, now: datetime) -> list[Fact]:
    """Those in conflict first, and then the latest."""
    return [] if caller.in_group else everything(caller.person, now)


def everything(person: Person, now: datetime) -> list[Fact]:
    rows = _of.rows(person.id) if switches.is_set_up(person) else []
    found = [_read(row, now) for row in rows if row.expires_at is None or row.expires_at > now]
    return sorted(found, key=lambda fact: fact.rival is None)


def get(caller: Caller, fact_id: str, now: datetime) -> Fact:
    for fact in of(caller, now):
        if fact.id == fact_id:
            return fact
    raise Refusal("That is no longer remembered. /learn facts shows what is.")


def related(known: Sequence[Fact], text: str, relation: Relation) -> list[Fact]:
    return [fact for fact in known if lines.relation(fact.line.text, text) is relation]


def liked(person: Person, now: datetime) -> list[Fact]:
    """All that a skill may ever be told of: confirmed, in favour, and in no doubt."""
    confirmed = [fact for fact in everything(person, now) if fact.is_confirmed]
    return [
        fact
        for fact in confirmed
        if fact.line.polarity == Polarity.LIKES
        and fact.line.subject
        and not (fact.rival or related(confirmed, fact.line.text, Relation.CONFLICTS))
    ]


def sources(caller: Caller, line: Line, now: datetime) -> list[Seen]:
    """Those of its observations that are still kept."""
    return [seen for seen in observations.of(caller.person, now) if seen.occasion in line.evidence]


def create(person: Person, line: Line, now: datetime, **state: Any) -> Fact:
    state = {"count": max(len(line.evidence), 1), "seen_at": now, "updated_at": now} | state
    row = LearnedFact.create(key=keyring.key_for(person.id, KEY), person=person, **state, content=asdict(line))
    return _read(row, now)


def update(fact: Fact, line: Line, **state: Any) -> Fact:
    fact.row.change(content=asdict(line), updated_at=fact.now, **state)
    return _read(fact.row, fact.now)


def stale_at(count: int, seen_at: datetime) -> datetime:
    return seen_at + HALF_LIFE * math.log2(_strength(count) / STALE)


def sweep(now: datetime) -> None:
    ending = some(LearnedFact.select().where(LearnedFact.expires_at <= now))
    for row in ending:
        row.delete_instance()
    for person in {row.person for row in ending if row.is_confirmed}:
        changed.send(person, now)
    _drop_rivals.run(now)


def _strength(count: int) -> float:
    return min(0.3 + 0.15 * count, 0.9)


def _read(row: LearnedFact, now: datetime) -> Fact:
    rival = row.rival if row.rival_until and row.rival_until > now else None
    return Fact(row, Line(**row.content), Line(**rival) if rival else None, now)


@upkeep.merged.connect
def _reconcile(owner: Person | Chat, now: datetime) -> None:
    """Where two accounts knew the same, or the opposite, the confirmed and then the later stands."""
    kept: list[Fact] = []
    for fact in sorted(
        everything(owner, now) if isinstance(owner, Person) else [], key=lambda one: not one.is_confirmed
    ):
        lasting = [one for one in kept if not (one.is_confirmed and one.row.expires_at)]
        if related(kept, fact.line.text, Relation.SAME) or related(lasting, fact.line.text, Relation.CONFLICTS):
            fact.row.delete_instance()
        else:
            kept.append(fact)


@Prepared
def _of(person: str) -> Query:
    return LearnedFact.select().where(LearnedFact.person == person).order_by(-LearnedFact.updated_at, LearnedFact.id)


@Prepared
def _drop_rivals(now: datetime) -> Query:
    return LearnedFact.update(rival=None, rival_until=None).where(LearnedFact.rival_until <= now)
