"""Getting a message to a person: where they prefer, else wherever works, else when they next write."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from peewee import Query

from core.delivery import lanes, outbox
from core.delivery.channel import Channel
from core.delivery.chats import Place
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts
from core.people.roles import Caller
from models.delivery import Outbox
from models.people import Chat, Person
from models.prepared import Prepared

EVERYWHERE = "all"
PATIENCE = 5  # failures, about fifteen seconds' worth, before another chat is tried
Channels = Mapping[str, Channel]


def linked_channels(person: Person) -> list[str]:
    return list(dict.fromkeys(account.channel for account in accounts.of(person)))


def prefer(person: Person, delivery: str | None) -> None:
    linked = linked_channels(person)
    if delivery not in (None, EVERYWHERE, *linked):
        raise Refusal(f"You have no account there. Choose from: here, all, {', '.join(linked)}.")
    person.change(delivery=delivery)


def has_access(person: Person, channels: Channels) -> bool:
    """False for someone who was let in only by a list in the settings, and is on it no longer."""
    return any(
        account.standing != accounts.Standing.LISTED
        or account.channel not in channels
        or account.external_id in channels[account.channel].members
        for account in accounts.of(person)
    )


def can_hear(caller: Caller) -> bool:
    """False once Troth has been blocked everywhere that a message for the caller could go."""
    places = [caller.place] if caller.in_group else accounts.direct_places(caller.person)
    return not all(place.chat.unreachable for place in places)


def send(person: Person, asked_in: Place | None, message: Message, channels: Channels, now: datetime) -> None:
    """`asked_in` is where the person asked for this, if they did."""
    places = accounts.direct_places(person)[::-1]  # the newest account first, and so the terminal last
    if asked_in is not None:
        places = [asked_in, *(place for place in places if place.chat.id != asked_in.chat.id)]
    places.sort(key=lambda place: place.chat.channel != person.delivery)
    working = [place for place in places if _works(place.chat, channels)]
    if person.delivery == EVERYWHERE and len(working) > 1:
        for place in working:
            outbox.post(
                place, replace(message, once=message.once and f"{message.once}:{place.chat.id}"), now, person=person
            )
    else:
        outbox.post((working or places)[0], message, now, person=person, tried=[])


def try_elsewhere(row: Outbox, channels: Channels, now: datetime) -> bool:
    """Move a failing message to another chat of its recipient's, if there is one that works."""
    if row.recipient is None or (row.state == lanes.PENDING and row.failures < PATIENCE):
        return False
    for place in accounts.direct_places(row.recipient)[::-1]:
        if place.chat.id not in (row.chat_id, *row.tried.split()) and _works(place.chat, channels):
            outbox.redirect(row, place, now)
            return True
    return False


def gather(person: Person, here: Place, channels: Channels, now: datetime) -> None:
    """The person has written from `here`, so bring over what is not getting through elsewhere."""
    for row in _waiting_elsewhere.rows(person.id, here.chat.id):
        if row.failures or not _works(row.chat, channels):
            outbox.redirect(row, here, now)


def _works(chat: Chat, channels: Channels) -> bool:
    return chat.channel in channels and channels[chat.channel].can_send and not chat.unreachable


@Prepared
def _waiting_elsewhere(person: str, chat: str) -> Query:
    waiting = Outbox.select().where(Outbox.recipient == person, Outbox.chat != chat, Outbox.claim.is_null())
    return waiting.order_by(Outbox.created_at)
