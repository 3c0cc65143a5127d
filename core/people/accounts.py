"""Accounts on each platform, and whose they are."""

from datetime import datetime, timedelta
from enum import StrEnum

from peewee import Query

from core.delivery import chats
from core.delivery.chats import Place
from core.delivery.messages import Address, Author
from core.people.roles import Role
from core.sweeper import WITH_KEYS, hourly, some
from models.base import new_id
from models.keys import INSTALL, keyring
from models.people import Account, Chat, Person
from models.prepared import Prepared

UNNAMED_OWNER = "Owner"  # until they link an account that has a name
STRANGERS_KEPT = timedelta(days=7)
LONGEST_NAME = 64


class Standing(StrEnum):
    ADMITTED = "admitted"  # by a code or by approval
    LISTED = "listed"  # by the settings, for as long as they list it
    INSIDER = "insider"  # by the settings, with everyone else in the organisation
    LINKED = "linked"  # by its person, for as long as another account of theirs stands
    WALK_IN = "walk-in"  # a guest, for as long as the channel is open
    WAITING = "waiting"  # a stranger who has asked
    BARRED = "barred"  # removed or turned away; the settings' list does not undo this


def find(channel: str, external_id: str) -> Account | None:
    account: Account | None = _by_external_id.first(channel, external_id)
    return account


def find_someones(channel: str, external_id: str) -> Account | None:
    """Only an account that was let in, and has not been removed."""
    account = find(channel, external_id)
    is_out = account is None or account.person_id is None or account.standing in (Standing.WAITING, Standing.BARRED)
    return None if is_out else account


def person_of(account: Account) -> Person | None:
    return Person.by_id(account.person_id)


def open_account(channel: str, author: Author, now: datetime) -> Account:
    return Account.create(
        key=keyring.key_for(INSTALL, "accounts"),
        channel=channel,
        external_id=author.id,
        other_id=author.alias,
        name=" ".join(author.name.split())[:LONGEST_NAME] or author.id,
        chat=chats.enter(Address(channel, author.direct_chat)).chat,
        standing=Standing.WAITING,
        seen_at=now,
    )


def admit(account: Account, role: Role, now: datetime, standing: Standing = Standing.ADMITTED) -> Person:
    person = account.person
    if person is None:
        person_id = new_id()
        key = keyring.key_for(person_id, "profile")
        person = Person.create(id=person_id, key=key, name=account.name, role=role, joined_at=now)
    person.change(role=role)
    account.change(person=person, standing=standing)
    return person


def ensure_owner(channel: str, author: Author, now: datetime) -> None:
    if find(channel, author.id) is None:
        admit(open_account(channel, author, now), Role.OWNER, now)


def owner() -> Person:
    return Person.get(Person.role == Role.OWNER)


def of(person: Person | str | None) -> list[Account]:
    return _of_person.rows(person)


def person_in(chat: Chat) -> Person | None:
    """Whose direct chat this is."""
    account = Account.get_or_none(Account.chat == chat)
    return account.person if account else None


def direct_places(person: Person) -> list[Place]:
    return [Place(account.chat) for account in of(person)]


@hourly
def sweep(now: datetime) -> None:
    waiting = Account.select().where(Account.standing == Standing.WAITING, Account.seen_at < now - STRANGERS_KEPT)
    for account in some(waiting, WITH_KEYS):
        chat = account.chat
        account.delete_instance()
        chats.erase(chat)


@Prepared
def _by_external_id(channel: str, external_id: str) -> Query:
    return Account.select().where(Account.channel == channel, Account.external_id == external_id)


@Prepared
def _of_person(person: Person | str | None) -> Query:
    return Account.select().where(Account.person == person).order_by(Account.seen_at)
