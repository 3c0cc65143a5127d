"""Each agent's published schema and its draft, which share the stored values."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from peewee import fn

from core.agent import agents, history
from core.errors import Refusal
from core.memory import quotes, reading, validation
from core.memory.fields import Field, Policy, Schema, Type
from core.store import Topic, announce
from core.text import counted
from models.agent import Agent
from models.keys import keyring
from models.memory import Consent, Value
from models.people import Person


class InvalidError(Refusal):
    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(f"Nothing was saved: {'; '.join(problems)}.")
        self.problems = problems


@dataclass
class Loss:
    """What a change would do to stored values, by field label. It holds counts, never values."""

    deleted: Counter[str] = field(default_factory=Counter)
    shortened: Counter[str] = field(default_factory=Counter)  # they would expire sooner

    @property
    def total(self) -> int:
        return self.deleted.total() + self.shortened.total()

    def lines(self) -> list[str]:
        fates = ((self.deleted, "deleted"), (self.shortened, "kept for less long"))
        return [
            f"{label}: {counted(count, 'stored value')} would be {fate}"
            for counts, fate in fates
            for label, count in counts.items()
        ]


class LossError(Refusal):
    def __init__(self, loss: Loss) -> None:
        super().__init__(f"Nothing was saved. {'. '.join(loss.lines())}.")
        self.loss = loss


def published(agent: Agent) -> Schema:
    if (stored := agent.memory) is not None:
        return Schema.load(stored)
    return Schema(policy=Policy.PERSONAL if agent.id == agents.COORDINATOR else Policy.DECLARED)


def draft(agent: Agent) -> Schema | None:
    stored = agent.memory_draft
    return None if stored is None else Schema.load(stored)


def working(editor: Person, agent: Agent) -> Schema:
    """What an edit starts from."""
    agents.require_editor(editor)
    return draft(agent) or published(agent)


def in_force(agent: Agent, person: Person) -> Schema:
    return (draft(agent) if person.trying == agent.id and agents.may_edit(person) else None) or published(agent)


def keeps_briefly(agent: Agent) -> bool:
    return published(agent).policy is Policy.DECLARED


def definition(agent: Agent, key: str) -> Field | None:
    return published(agent).field(key) or (draft(agent) or Schema()).field(key)


def slot(agent_id: str, key: str) -> str:
    return keyring.digest(f"slot:{agent_id}:{key}")


def try_draft(editor: Person, agent: Agent) -> None:
    """From now on the editor talks to the agent, and alone meets its draft. It keeps real memories of them."""
    agents.require_editor(editor)
    editor.change(trying=agent.id)
    agents.switch(editor, agent)


@dataclass(frozen=True)
class Change:
    schema: Schema
    revision: int  # of the agent's memory, when the editor last saw it
    publish: bool = False
    problems: Sequence[str] = ()  # found while reading what they typed
    accepted: int = 0  # how many values they have agreed to lose


def save(editor: Person, agent: Agent, change: Change, install_model: str | None, now: datetime) -> None:
    """Settings and fields are saved together or not at all."""
    schema, live, before = change.schema, published(agent), working(editor, agent)
    if change.revision != agent.memory_revision:
        raise Refusal("Someone has changed this agent's memory meanwhile, so nothing was saved. Look at it again.")
    if problems := [*change.problems, *validation.problems(editor, schema, [live, before], install_model)]:
        raise InvalidError(problems)
    after = [schema] if change.publish else [live, schema]
    loss, fates = _reckon(agent, after, now)
    if loss.total > change.accepted:
        raise LossError(loss)
    for row, fate in fates:
        if fate is not None:
            row.change(content=row.content | {"value": fate[0]}, expires_at=fate[1])
    quotes.delete_values(row for row, fate in fates if fate is None)
    is_live = change.publish or schema == live
    agent.change(memory_draft=None if is_live else schema.dump(), memory_revision=agent.memory_revision + 1)
    if change.publish:
        agent.change(memory=schema.dump())
    if is_live:
        Person.update(trying=None).where(Person.trying == agent.id).execute()
    if change.publish and schema.policy is Policy.DECLARED != live.policy:
        history.keep_briefly(agent.id)
    announce(Topic.ERASED)


def loss_on_publishing(agent: Agent, schema: Schema, now: datetime) -> Loss:
    return _reckon(agent, [schema], now)[0]


def loss_on_discarding(agent: Agent, now: datetime) -> Loss:
    return _reckon(agent, [published(agent)], now)[0]


def filled(editor: Person, agent: Agent, now: datetime) -> tuple[dict[str, int], int]:
    """For each field's key, how many people have a value in it; and of how many who have agreed."""
    counts: Any = Value.select(Value.slot, fn.COUNT(Value.person.distinct())).group_by(Value.slot)
    by_slot = dict(counts.where(Value.agent == agent, Value.expires_at > now).tuples())
    agreed = Consent.select().where(Consent.agent == agent, Consent.scope == "", Consent.answer).count()
    return {one.key: by_slot.get(slot(agent.id, one.key), 0) for one in working(editor, agent).fields}, agreed


def stored(agent: Agent) -> int:
    return int(Value.select().where(Value.agent == agent).count())


_Fate = tuple[str, datetime] | None  # a value as it will read, and its expiry


def _reckon(agent: Agent, after: Sequence[Schema], now: datetime) -> tuple[Loss, list[tuple[Value, _Fate]]]:
    """A value stays if the published schema or the draft has room for it. Its expiry is never put back."""
    before = [published(agent), draft(agent) or Schema()]
    loss, fates = Loss(), []
    for key, old in {one.key: one for schema in reversed(before) for one in schema.fields}.items():
        homes = [home for schema in after if (home := schema.field(key))]
        if all(schema.field(key) in (None, *homes) for schema in before):
            continue
        served: set[str] = set()
        rows = Value.select().where(Value.agent == agent, Value.slot == slot(agent.id, key), Value.expires_at > now)
        for row in list(rows.order_by(Value.said_at.desc())):
            open_to_it = [home for home in homes if home.type is Type.LIST or row.person_id not in served]
            fate = _fate(row, open_to_it, now)
            if fate is None:
                loss.deleted[old.label] += 1
            else:
                served.add(row.person_id)
                loss.shortened += Counter({old.label: int(fate[1] < row.expires_at)})
            fates.append((row, fate))
    return loss, fates


def _fate(row: Value, homes: Sequence[Field], now: datetime) -> _Fate:
    for home in homes:
        expiry = min(row.expires_at, row.said_at + timedelta(days=home.retention))
        try:
            return (reading.value_of(home, row.content["value"]), expiry) if expiry > now else None
        except Refusal:
            continue
    return None
