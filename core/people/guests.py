"""Guests: channels that are open to anyone, and handing a guest's conversation to staff."""

from datetime import datetime, timedelta

from peewee import ModelSelect, Query, fn

from core.delivery import chats
from core.delivery.channel import Channels
from core.delivery.chats import Place
from core.errors import Refusal
from core.options import Setting
from core.people import accounts, reach, roles
from core.people.accounts import Standing
from core.people.admission import OPEN
from core.people.roles import Caller, Role
from core.sweeper import WITH_KEYS, hourly, some
from models.agent import Agent
from models.keys import keyring
from models.memory import Consent, Value
from models.people import Account, Chat, Handover, Person
from models.prepared import Prepared
from models.schedule import Task

KEPT = timedelta(days=90)  # after a guest last wrote, if nothing is set for them or remembered of them
_STAFF_CHAT: Setting[list[str] | None] = Setting("guests.staff", None)  # a chat's id, and a thread


def open_channel(owner: Person, channel: str, agent: Agent) -> None:
    roles.require_owner(owner)
    OPEN.set(owner, OPEN.get() | {channel: agent.id})


def close_channel(owner: Person, channel: str) -> None:
    roles.require_owner(owner)
    OPEN.set(owner, {name: agent for name, agent in OPEN.get().items() if name != channel})


def choose_staff_chat(admin: Person, place: Place | None) -> None:
    _STAFF_CHAT.set(admin, [place.chat.id, place.thread] if place else None)


def follow_staff_chat(old: Chat, new: Chat) -> None:
    chat_id, thread = _STAFF_CHAT.get() or ("", "")
    if chat_id == old.id:
        _STAFF_CHAT.set(accounts.owner(), [new.id, thread])


def staff_chat() -> Place | None:
    chat_id, thread = _STAFF_CHAT.get() or ("", "")
    chat = Chat.get_or_none(Chat.id == chat_id)
    reader = accounts.person_in(chat) if chat else None
    return Place(chat, thread) if chat and (chat.is_group or (reader and roles.is_admin(reader))) else None


def staff_place(channels: Channels, now: datetime) -> Place:
    """Where a guest's words go: the staff chat, or the owner if there is none that works."""
    chosen = staff_chat()
    return chosen if chosen and reach.works(chosen.chat, channels, now) else reach.best(accounts.owner(), channels, now)


def is_staff(caller: Caller) -> bool:
    """Admins are, and so is every member while they are in the staff chat."""
    chosen = staff_chat()
    if chosen and chosen.chat.id == caller.place.chat.id:
        return caller.person.role != Role.GUEST
    return roles.is_admin(caller.person) and not caller.in_group


def everyone(staff: Caller) -> "ModelSelect[Person]":
    if not is_staff(staff):
        raise Refusal("That is for admins in a direct chat, and for members in the staff chat.")
    return Person.select().where(Person.role == Role.GUEST)


def get(staff: Caller, guest_id: str) -> Person:
    guest = everyone(staff).where(Person.id == guest_id).get_or_none()
    if guest is None:
        raise Refusal("That guest is no longer here.")
    return guest


def with_id(staff: Caller, external_id: str) -> list[Person]:
    return list(everyone(staff).join(Account).where(fn.LOWER(Account.external_id) == external_id.lower()).distinct())


def waiting(staff: Caller) -> list[Person]:
    return list(everyone(staff).join(Handover).order_by(Handover.since))


def handover_of(person: Person) -> Handover | None:
    handover: Handover | None = _handover.first(person.id) if person.role == Role.GUEST else None
    return handover


def hand_over(guest: Caller, now: datetime) -> None:
    release(guest.person)
    Handover.create(person=guest.person, chat=guest.place.chat, thread=guest.place.thread, since=now)


def release(guest: Person) -> None:
    Handover.delete().where(Handover.person == guest).execute()


@hourly
def sweep(now: datetime) -> None:
    lately = Account.select(Account.person).join(Chat).where(Chat.heard_at > now - KEPT, Account.person.is_null(False))
    has_tasks = Task.select().where((Task.person == Person.id) | (Task.recipient == Person.id))
    has_memory = Value.select().where(Value.person == Person.id)
    said_no = Consent.select().where(Consent.person == Person.id, ~Consent.answer)
    walked_in = Person.select().join(Account).where(Account.standing == Standing.WALK_IN, Account.seen_at < now - KEPT)
    gone = walked_in.where(Person.id.not_in(lately), *(~fn.EXISTS(rows) for rows in (has_tasks, has_memory, said_no)))
    for guest in some(gone.distinct(), WITH_KEYS):
        for account in accounts.of(guest):
            account.delete_instance()
            chats.empty(account.chat)
        guest.delete_instance()
        keyring.destroy(guest.id)


@Prepared
def _handover(person: str) -> Query:
    return Handover.select().where(Handover.person == person)
