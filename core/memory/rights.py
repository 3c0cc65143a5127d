"""A person's say over what is remembered of them. None of it needs a model."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from peewee import fn

from core.delivery import outbox
from core.errors import Refusal
from core.memory import capture, quotes, reading, spellings, values
from core.memory.values import Memory, Origin, Statement
from core.people.roles import Caller, Role
from core.signals import Signal
from core.store import Topic, announce
from core.sweeper import hourly, purge
from models.agent import Exchange
from models.delivery import Card, Outbox
from models.people import Chat, Person
from models.schedule import Proposal, Run

CARDS_KEPT = timedelta(days=1)
_SUBJECT = "memory:"
forgotten = Signal[[Person, re.Pattern[str]]]()  # whatever of theirs this finds must go
conversation_forgotten = Signal[[Person, datetime]]()


def subject(person: Person, matter: str = "") -> str:
    """For any card that holds or shows a value, so that it can go when the value does."""
    return f"{_SUBJECT}{person.id}:{matter}"


def pause(person: Person, *, paused: bool) -> None:
    person.change(memory_paused=paused)
    capture.drop_all(person)


def correct(caller: Caller, memory_id: str, typed: str, channel: str, now: datetime) -> Memory:
    old = values.get(caller, memory_id, now)
    statement = Statement(old.field.key, reading.value_of(old.field, typed), typed.strip(), channel, Origin.ENTERED)
    new = values.correct(caller, old, statement, now)
    capture.bar(caller.person, [old.field.key])
    blot_out(caller.person, _spellings([old]))  # or the agent would go on from the old one
    return new


def forget(caller: Caller, memory_ids: Sequence[str], now: datetime) -> list[Memory]:
    """The conversation goes too, since a model may have put the value in other words."""
    person, gone = caller.person, [memory for memory in values.of(caller, now) if memory.id in memory_ids]
    if not gone:
        raise Refusal("That is no longer remembered.")
    values.delete(person, memory_ids)
    capture.bar(person, {memory.field.key for memory in gone})
    clear_conversation(person, now)
    blot_out(person, _spellings(gone))
    return gone


def blot_out(person: Person, unwanted: re.Pattern[str]) -> None:
    """Take it out of all that is kept of theirs."""
    forgotten.send(person, unwanted)
    quotes.cut(person.id, unwanted)
    for exchange in list(Exchange.select().where(Exchange.person == person)):
        if any(unwanted.search(message["content"] or "") for message in exchange.messages):
            exchange.delete_instance()
    for run in list(Run.select().where(Run.person == person)):
        if unwanted.search(run.outcome):
            run.change(outcome=unwanted.sub("…", run.outcome))
    announce(Topic.ERASED)


def forget_conversation(person: Person, now: datetime) -> None:
    """At the person's wish, and so along with what was noted from it."""
    conversation_forgotten.send(person, now)
    clear_conversation(person, now)


def clear_conversation(person: Person, now: datetime) -> None:
    direct = Exchange.chat.in_(Chat.select(Chat.id).where(~Chat.is_group))
    Exchange.delete().where(Exchange.person == person, direct).execute()
    Proposal.delete().where(Proposal.person == person, Proposal.is_open).execute()
    showing = Card.select(Card.id).where(Card.subject.between(subject(person), subject(person, "\uffff")))
    for row in list(Outbox.select().where(Outbox.card.in_(showing) | (Outbox.about == person))):
        outbox.discard(row, now)
    Card.delete().where(Card.id.in_(showing)).execute()
    person.change(forgettings=person.forgettings + 1)
    announce(Topic.ERASED)


def sweep(now: datetime) -> None:
    """Cards can hold what was said, so these go as a guest's conversation does."""
    of_memory = Card.subject.between(_SUBJECT, f"{_SUBJECT}~")  # unlike LIKE, a range can use the index
    purge(Card, of_memory, Card.shown_at < now - CARDS_KEPT)


@hourly
def sweep_guests(now: datetime) -> None:
    """An hour early, so that none is kept for longer than was said."""
    of_guests = Card.person.in_(Person.select(Person.id).where(Person.role == Role.GUEST))
    is_old = Card.shown_at < now - CARDS_KEPT + timedelta(hours=1)
    purge(Card, of_guests, fn.COALESCE(Card.subject, "") == "", is_old)  # by the index of people, not of subjects


def _spellings(memories: Sequence[Memory]) -> re.Pattern[str]:
    return spellings.of(text for one in memories for text in (one.statement.quote, one.statement.value, one.shown))
