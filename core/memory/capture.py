"""The queue of messages that may hold a detail. A person's are read in order, and off the way of the reply."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from core.agent.history import KEPT_BRIEFLY
from core.delivery import lanes
from core.people.roles import Caller
from core.sweeper import some
from models.agent import Agent
from models.memory import Capture
from models.people import Person

AWAITING_CONSENT = "awaiting consent"  # it is kept as the conversation is, and no longer
MOST_AWAITING = 5


@dataclass(frozen=True)
class Passage:
    message: str  # the person's own words, and nothing quoted or forwarded
    asked: str  # what the agent had just asked them
    keys: list[str]  # of the fields that it may be read for
    announce: bool  # the person expects to hear whether it was kept
    envelope: str = ""


def queue(caller: Caller, agent: Agent, passage: Passage, said_at: datetime, now: datetime, *, consented: bool) -> None:
    place = caller.place
    row = Capture(
        key=place.key,
        person=caller.person,
        agent=agent,
        chat=place.chat,
        thread=place.thread,
        channel=place.chat.channel,
        lane=caller.person.id,
        position=0,
        state=AWAITING_CONSENT,
        content=asdict(passage),
        created_at=said_at,
    )
    if consented:
        lanes.join(row, now)
    row.save(force_insert=True)
    for surplus in _awaiting(caller.person, agent)[:-MOST_AWAITING]:
        surplus.delete_instance()


def passage_of(row: Capture) -> Passage:
    return Passage(**row.content)


def release(person: Person, agent: Agent, now: datetime) -> None:
    """They have said yes, so read what they were asked about, and tell them what came of it."""
    for row in _awaiting(person, agent):
        lanes.join(row, now)
        row.change(content=asdict(replace(passage_of(row), announce=True)))


def drop_awaiting(person: Person, agent: Agent) -> None:
    for row in _awaiting(person, agent):
        row.delete_instance()


def drop_all(person: Person) -> None:
    Capture.delete().where(Capture.person == person).execute()


def bar(person: Person, keys: Collection[str]) -> None:
    """What is still to be read must not bring back what has just been forgotten or put right."""
    for row in list(Capture.select().where(Capture.person == person)):
        passage = passage_of(row)
        row.change(content=asdict(replace(passage, keys=[key for key in passage.keys if key not in keys])))


def finish(row: Capture, now: datetime) -> None:
    lanes.leave(row, "done", now)
    row.delete_instance()


def sweep(now: datetime) -> None:
    waiting = Capture.state.in_([lanes.PENDING, AWAITING_CONSENT])
    for row in some(Capture.select().where(waiting, Capture.created_at <= now - KEPT_BRIEFLY)):
        finish(row, now)


def _awaiting(person: Person, agent: Agent) -> list[Capture]:
    rows = Capture.select().where(Capture.person == person, Capture.agent == agent, Capture.state == AWAITING_CONSENT)
    return list(rows.order_by(Capture.created_at))
