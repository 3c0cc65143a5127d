"""How long history is kept."""

import re
from datetime import datetime, timedelta

from peewee import Query

from core.agent import history as recent
from core.errors import Refusal
from core.memory import rights, values
from core.people.roles import Caller
from core.recall import choices, history, scrubbing
from core.recall.cache import cache
from core.recall.scrubbing import END_OF_TIME, LONG_AGO
from core.schedule import upkeep
from models.agent import Exchange
from models.memory import Value
from models.people import Chat, Person
from models.prepared import Prepared
from models.recall import Passage

LONGEST_DAYS = 3_650
_ANYTHING = re.compile("")
_SAID_WITHIN = timedelta(days=1)  # of when a message is kept


def lost_by_keeping(caller: Caller, days: int, now: datetime) -> int:
    choices.require_own(caller)
    if not 0 <= days <= LONGEST_DAYS:
        raise Refusal(f"History can be kept for up to {LONGEST_DAYS // 365} years.")
    return int(Passage.select().where(Passage.person == caller.person, Passage.kept_at < _limit(days, now)).count())


def keep_for(caller: Caller, days: int, now: datetime) -> None:
    """It holds for what is already kept, too. With 0, there is none."""
    lost_by_keeping(caller, days, now)
    choices.record(caller.person, kept_for=days, is_told=True)
    _apply_period(caller.person, now)


def clear(caller: Caller, now: datetime) -> None:
    choices.require_own(caller)
    scrubbing.begin(caller.person, _ANYTHING)
    rights.forget_conversation(caller.person, now)


def sweep(now: datetime) -> None:
    """An import expires all at once. It is out of every search from then on, and is deleted a part at a time."""
    history.remove(_expired.rows(now))


@values.expiring.connect
def _remove_source_of(value: Value) -> None:
    """A detail is kept until a day that the person was told, so the message that gave it goes then too."""
    quote, at = re.compile(re.escape(value.content["quote"].strip("… ")), re.IGNORECASE), value.said_at
    then = Passage.kept_at.between(at - _SAID_WITHIN, at + _SAID_WITHIN) & Passage.agent.is_null(False)
    rows = Passage.select().where(Passage.person == value.person_id, then)
    like = [row for row in rows if quote.pattern and history.mentions(row, quote)]
    history.remove(sorted(like, key=lambda row: abs(row.kept_at - at))[:1])


@rights.conversation_forgotten.connect
def _remove_recent(person: Person, _: datetime) -> None:
    """The same exchanges as are about to leave the recent conversation."""
    exchanges = Exchange.select(Exchange.expires_at).where(Exchange.person == person)
    if times := {exchange.expires_at - recent.KEPT for exchange in exchanges}:
        rows = Passage.select().where(Passage.person == person, Passage.kept_at >= min(times))
        history.remove([row for row in rows if row.agent and datetime.fromisoformat(row.content["at"]) in times])


@recent.shortened.connect
def _drop_agent(agent: str) -> None:
    Passage.update(expires_at=LONG_AGO).where(Passage.agent == agent).execute()
    cache.drop(source=history.SOURCE.name)
    sweep(LONG_AGO)


@upkeep.merged.connect
def _after_merge(owner: Person | Chat, now: datetime) -> None:
    if isinstance(owner, Person):
        _apply_period(owner, now)
        cache.drop()  # the index of the person who is no more can't be told from others'


def _apply_period(person: Person, now: datetime) -> None:
    days = choices.days_kept(person)
    scrubbing.begin(person, _ANYTHING, limit := _limit(days, now))
    staying = (Passage.person == person) & (Passage.kept_at >= limit) & (Passage.expires_at > now)
    Passage.update(expires_at=Passage.kept_at + days * history.DAY).where(staying).execute()


def _limit(days: int, now: datetime) -> datetime:
    return now - timedelta(days=days) if days else END_OF_TIME


@Prepared
def _expired(now: datetime) -> Query:
    return Passage.select().where(Passage.expires_at <= now).limit(scrubbing.AT_ONCE)
