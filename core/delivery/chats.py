"""Chats, and the conversations within them."""

from dataclasses import dataclass
from datetime import datetime
from typing import cast

from peewee import Query, fn

from core.delivery.messages import Address
from core.sweeper import WITH_KEYS, hourly, some
from models import scopes
from models.delivery import Outbox
from models.keys import keyring
from models.people import Account, Chat, Person
from models.prepared import Prepared


@dataclass(frozen=True)
class Place:
    """One conversation: a chat, or a thread in it."""

    chat: Chat
    thread: str = ""

    @property
    def key(self) -> str:
        """The id of the key that seals what is said here."""
        return keyring.key_for(self.chat.id, "conversation")

    @property
    def address(self) -> Address:
        return Address(self.chat.channel, self.chat.address, self.thread, self.chat.is_group)


def find(address: Address) -> Chat | None:
    chat: Chat | None = _at_address.first(address.channel, address.chat)
    return chat


def get(chat_id: str) -> Chat:
    return cast(Chat, Chat.by_id(chat_id))


def enter(address: Address) -> Place:
    chat = find(address) or Chat.create(channel=address.channel, address=address.chat, is_group=address.is_group)
    return Place(chat, address.thread)


def occupy(place: Place, person: Person | None) -> Place:
    """Keep other processes off a chat and a person for the rest of the transaction. Returns the place as it is then."""
    has_waited = scopes.hold(*([person.id] if person else []), place.chat.id)
    return Place(get(place.chat.id), place.thread) if has_waited else place


def refresh(place: Place) -> Place | None:
    """A place as it is now, for one that was read in an earlier transaction."""
    chat = Chat.by_id(place.chat.id) or find(place.address)
    return Place(chat, place.thread) if chat else None


def move(chat: Chat, address: str) -> None:
    """Follow a chat to its new address, with its reminders, cards and queued messages."""
    early = find(Address(chat.channel, address))
    if early is not None and early.id != chat.id:  # someone wrote from the new address before the news came
        early.hand_over_to(chat)
        keyring.hand_over(early.id, chat.id)
        early.delete_instance()
    chat.change(address=address)


def note_heard(chat: Chat, at: datetime) -> None:
    if chat.heard_at is None or chat.heard_at < at:
        chat.change(heard_at=at)


def close_window(chat: Chat, unless_heard_after: datetime) -> None:
    """The platform's count of the window is the one that holds."""
    if chat.heard_at is not None and chat.heard_at <= unless_heard_after:
        chat.change(heard_at=None)


def erase(chat: Chat) -> None:
    """Delete everything said and queued in a chat, and the keys that it was sealed with."""
    chat.delete_instance()
    keyring.destroy(chat.id)


def succeed(chat: Chat) -> Chat:
    """A new chat takes this one's address, and any opt-out. The old one is left to be erased."""
    kept = {name: getattr(chat, name) for name in ("channel", "address", "is_group", "opted_out", "heard_at")}
    Chat.update(address=chat.id).where(Chat.id == chat.id).execute()
    return Chat.create(**kept)


def empty(chat: Chat) -> Chat:
    new = succeed(chat)
    erase(chat)
    return new


@hourly
def sweep(now: datetime) -> None:
    """Forget the address of someone who has no account, once nothing is on its way to them."""
    in_use = fn.EXISTS(Account.select().where(Account.chat == Chat.id)) | fn.EXISTS(
        Outbox.select().where(Outbox.chat == Chat.id)
    )
    for chat in some(Chat.select().where(~Chat.is_group, ~Chat.opted_out, ~in_use), WITH_KEYS):
        erase(chat)


@Prepared
def _at_address(channel: str, address: str) -> Query:
    return Chat.select().where(Chat.channel == channel, Chat.address == address)
