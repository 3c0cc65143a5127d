"""What is remembered of a person. Every read names its owner, and a group is nobody's audience."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from peewee import Query

from core.errors import Refusal
from core.memory import consent, quotes, reading, schemas
from core.memory.fields import Field, Type
from core.people.roles import Caller
from core.signals import Signal
from core.store import Topic, announce
from core.sweeper import some
from models.agent import Agent
from models.keys import keyring
from models.memory import Value
from models.people import Person
from models.prepared import Prepared

KEY = "memory"  # the purpose of the key that seals them
MOST_ITEMS = 100  # in a list; the oldest give way
expiring = Signal[[Value]]()  # it is about to be deleted


class Origin(StrEnum):
    SAID = "said"  # picked out of a message
    CONFIRMED = "confirmed"  # and then confirmed
    ENTERED = "entered"  # typed in as a value, or as a correction


@dataclass(frozen=True)
class Statement:
    """A value with its evidence. It is plain data, so that a card can hold it."""

    key: str
    value: str
    quote: str
    channel: str  # where it was said, as people write it
    origin: str = Origin.SAID


@dataclass(frozen=True)
class Memory:
    id: str
    agent: Agent
    field: Field
    statement: Statement
    said_at: datetime
    expires_at: datetime

    @property
    def shown(self) -> str:
        return reading.shown(self.field, self.statement.value)


def of(caller: Caller, now: datetime) -> list[Memory]:
    """All of it, for the person themselves, whether or not it is in use."""
    if caller.in_group:
        return []
    return read(Value.select().where(Value.person == caller.person, Value.expires_at > now).order_by(-Value.said_at))


def get(caller: Caller, memory_id: str, now: datetime) -> Memory:
    found = next((memory for memory in of(caller, now) if memory.id == memory_id), None)
    if found is None:
        raise Refusal("That is no longer remembered.")
    return found


def in_use(caller: Caller, agent: Agent, fields: Sequence[Field], now: datetime) -> dict[Field, list[str]]:
    """Each of these fields that is filled, with its newest value first."""
    by_key = {field.key: field for field in fields}
    found: dict[Field, list[str]] = {}
    for row in _live.rows(caller.person.id, agent.id, now) if fields and not caller.in_group else ():
        if field := by_key.get((content := row.content)["key"]):
            found.setdefault(field, []).append(content["value"])
    return found


def keep(person: Person, agent: Agent, statement: Statement, said_at: datetime) -> Memory | None:
    """A new value replaces the old; in a list, only its like. None if it may not be kept, or is out of date."""
    allowed = consent.allowed(person, agent, schemas.in_force(agent, person))
    field = next((one for one in allowed if one.key == statement.key), None)
    if field is None or not _fits(field, statement.value):
        return None
    rows = _in_slot(person, agent.id, field.key)
    rivals = [row for row in rows if field.type is not Type.LIST or _same(row.content["value"], statement.value)]
    if any(row.said_at > said_at for row in rivals):
        return None
    _make_way([*rivals, *[row for row in rows if row not in rivals][MOST_ITEMS - 1 :]], statement)
    return _store(person, agent, field, statement, said_at)


def correct(caller: Caller, memory: Memory, statement: Statement, now: datetime) -> Memory:
    """Putting right what is already held needs no consent, and works while paused."""
    if not memory.field.correctable:
        raise Refusal(f"{memory.field.label} can't be corrected here, but you can have it forgotten.")
    rows = _in_slot(caller.person, memory.agent.id, memory.field.key)
    _make_way([row for row in rows if row.id == memory.id or _same(row.content["value"], statement.value)], statement)
    return _store(caller.person, memory.agent, memory.field, statement, now)


def delete(person: Person, ids: Collection[str]) -> None:
    quotes.delete_values(Value.select().where(Value.person == person, Value.id.in_(ids)))


def read(rows: Iterable[Value]) -> list[Memory]:
    """By agent, and then with the prominent and the important first."""
    rows = list(rows)
    known = {agent.id: agent for agent in Agent.select().where(Agent.id.in_({row.agent_id for row in rows}))}
    fields: dict[tuple[str, str], Field | None] = {}
    found = []
    for row in rows:
        statement, agent = Statement(**row.content), known[row.agent_id]
        if (agent.id, statement.key) not in fields:
            fields[agent.id, statement.key] = schemas.definition(agent, statement.key)
        if field := fields[agent.id, statement.key]:
            found.append(Memory(row.id, agent, field, statement, row.said_at, row.expires_at))
    return sorted(found, key=lambda one: (one.agent.id, not one.field.prominent, -one.field.priority, one.field.key))


def after_merge(person: Person) -> None:
    """Where both had a value for one field, the later stands."""
    seen = set()
    for memory in read(Value.select().where(Value.person == person).order_by(-Value.said_at)):
        item = memory.statement.value.casefold() if memory.field.type is Type.LIST else None
        if (memory.agent.id, memory.field.key, item) in seen:
            delete(person, [memory.id])
        seen.add((memory.agent.id, memory.field.key, item))


def sweep(now: datetime) -> None:
    rows = some(Value.select().where(Value.expires_at <= now))
    for row in rows:
        expiring.send(row)
    quotes.delete_values(rows)


def _store(person: Person, agent: Agent, field: Field, statement: Statement, said_at: datetime) -> Memory:
    row = Value.create(
        key=keyring.key_for(person.id, KEY),
        person=person,
        agent=agent,
        slot=schemas.slot(agent.id, field.key),
        content=vars(statement),
        said_at=said_at,
        expires_at=said_at + timedelta(days=field.retention),
    )
    return Memory(row.id, agent, field, statement, said_at, row.expires_at)


def _in_slot(person: Person, agent_id: str, key: str) -> list[Value]:
    rows = Value.select().where(Value.person == person, Value.slot == schemas.slot(agent_id, key))
    return list(rows.order_by(-Value.said_at))


def _make_way(rows: Sequence[Value], new: Statement) -> None:
    """A value that is only said again has not gone, so the other quotes may keep it."""
    repeated = [row for row in rows if _same(row.content["value"], new.value)]
    for row in repeated:
        row.delete_instance()
        announce(Topic.ERASED)
    quotes.delete_values(row for row in rows if row not in repeated)


def _fits(field: Field, value: str) -> bool:
    """The field may have changed since the value was picked out."""
    try:
        return reading.value_of(field, value) == value
    except Refusal:
        return False


def _same(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


@Prepared
def _live(person: str, agent: str, now: datetime) -> Query:
    rows = Value.select().where(Value.person == person, Value.agent == agent, Value.expires_at > now)
    return rows.order_by(Value.said_at.desc())
