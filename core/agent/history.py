"""The recent past of a conversation, as the model gets to see it."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from peewee import Query, fn

from core.agent.model import Json
from core.people.roles import Caller, Role
from core.signals import Signal
from core.sweeper import purge
from models.agent import Exchange
from models.people import Person
from models.prepared import Prepared

MOST_EXCHANGES = 12
MOST_CHARACTERS = 12_000
KEPT = timedelta(days=7)
KEPT_BRIEFLY = timedelta(hours=24)  # for guests, and with an agent whose policy is to keep only declared fields
FILES_LAST = 3  # exchanges for which the latest files are shown again, so that they can be asked about
_LONGEST_MESSAGE = 4_000  # so that one long answer does not push out everything else
# Only for what need not be kept briefly: who, with which agent, the turn's messages, when, and whether files came.
remembered = Signal[[Caller, str, list[Json], datetime, bool]]()
shortened = Signal[[str]]()  # this agent now keeps conversation only briefly


def recall(caller: Caller, agent: str, now: datetime) -> list[Json]:
    """Whole exchanges from this conversation and agent alone: agents may use different providers."""
    messages: list[Json] = []
    room = MOST_CHARACTERS
    has_material = False
    for age, exchange in enumerate(_newest_first.rows(caller.place.chat.id, caller.place.thread, agent, now)):
        said = exchange.messages
        room -= len(json.dumps(said, ensure_ascii=False))
        if room < 0:
            break
        if not has_material and age < FILES_LAST and (material := exchange.material):
            said[0], has_material = with_material(said[0], material), True
        messages[:0] = said
    return messages


def remember(
    caller: Caller, agent: str, messages: list[Json], now: datetime, material: str = "", *, briefly: bool
) -> None:
    here = caller.place.chat.id, caller.place.thread, agent
    serial = (_last_serial.scalar(*here) or 0) + 1
    Exchange.create(
        key=caller.place.key,
        chat=caller.place.chat,
        thread=caller.place.thread,
        agent=agent,
        person=caller.person,
        serial=serial,
        messages=[_shortened(message) for message in messages],
        material=material or None,
        expires_at=now + (KEPT_BRIEFLY if briefly or caller.person.role == Role.GUEST else KEPT),
    )
    _forget_up_to.run(*here, serial - MOST_EXCHANGES)
    if not briefly:
        remembered.send(caller, agent, messages, now, bool(material))


def with_material(message: Json, files: str, photos: Sequence[Json] = ()) -> Json:
    text = message["content"] + files
    return message | {"content": [{"type": "text", "text": text}, *photos] if photos else text}


def count(person: Person, now: datetime) -> int:
    return int(Exchange.select().where(Exchange.person == person, Exchange.expires_at > now).count())


def keep_briefly(agent: str) -> None:
    """Bring the expiry of what was to be kept for longer into line."""
    members = Person.select(Person.id).where(Person.role != Role.GUEST)
    for exchange in list(Exchange.select().where(Exchange.agent == agent, Exchange.person.in_(members))):
        exchange.change(expires_at=exchange.expires_at - KEPT + KEPT_BRIEFLY)
    shortened.send(agent)


def sweep(now: datetime) -> None:
    purge(Exchange, Exchange.expires_at <= now)


@Prepared
def _newest_first(chat: str, thread: str, agent: str, now: datetime) -> Query:
    return (
        Exchange.select().where(_here(chat, thread, agent), Exchange.expires_at > now).order_by(Exchange.serial.desc())
    )


@Prepared
def _last_serial(chat: str, thread: str, agent: str) -> Query:
    return Exchange.select(fn.MAX(Exchange.serial)).where(_here(chat, thread, agent))


@Prepared
def _forget_up_to(chat: str, thread: str, agent: str, serial: int) -> Query:
    return Exchange.delete().where(_here(chat, thread, agent), Exchange.serial <= serial)


def _here(chat: str, thread: str, agent: str) -> Any:
    return (Exchange.chat == chat) & (Exchange.thread == thread) & (Exchange.agent == agent)


def _shortened(message: Json) -> Json:
    text = message["content"] or ""
    return message | {"content": text[:_LONGEST_MESSAGE] + " […]"} if len(text) > _LONGEST_MESSAGE else message
