"""From an account on a platform to a person, or to a stranger at the door."""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import StrEnum

from peewee import Query

from core.delivery import chats
from core.delivery.chats import Place
from core.delivery.messages import Address, Author
from core.people import tally
from core.people.roles import Role
from models.base import new_id
from models.keys import INSTALL, keyring
from models.people import Account, Chat, Person
from models.prepared import Prepared

STRANGERS_AN_HOUR = 20  # more than this are not answered, so that nobody can flood the owner or the disk
STRANGERS_KEPT = timedelta(days=7)
LONGEST_NAME = 64


class Standing(StrEnum):
    ADMITTED = "admitted"  # by a code or by approval
    LISTED = "listed"  # by the settings, for as long as they list it
    WAITING = "waiting"  # a stranger who has asked
    BARRED = "barred"  # removed or turned away; the settings' list does not undo this


def find(channel: str, external_id: str) -> Account | None:
    account: Account | None = _by_external_id.first(channel, external_id)
    return account


def identify(channel: str, author: Author, listed: Collection[str], now: datetime) -> Person | None:
    """The person behind an account, or None for a stranger."""
    account = find(channel, author.id)
    if author.id in listed and (account is None or account.standing == Standing.WAITING):
        return admit(account or open_account(channel, author, now), Role.MEMBER, now, Standing.LISTED)
    if account is None or (account.standing == Standing.LISTED and author.id not in listed):
        return None
    person: Person | None = _person.first(account.person_id)
    return person


def open_account(channel: str, author: Author, now: datetime) -> Account:
    return Account.create(
        key=keyring.key_for(INSTALL, "accounts"),
        channel=channel,
        external_id=author.id,
        name=" ".join(author.name.split())[:LONGEST_NAME] or author.id,
        chat=chats.enter(Address(channel, author.direct_chat)).chat,
        standing=Standing.WAITING,
        seen_at=now,
    )


def knock(channel: str, author: Author, now: datetime) -> Account | None:
    """Note a stranger who has written for the first time. None if too many have."""
    if tally.add("strangers", timedelta(hours=1), now) > STRANGERS_AN_HOUR:
        return None
    return open_account(channel, author, now)


def admit(account: Account, role: Role, now: datetime, standing: Standing = Standing.ADMITTED) -> Person:
    person = account.person
    if person is None:
        person_id = new_id()
        key = keyring.key_for(person_id, "profile")
        person = Person.create(id=person_id, key=key, name=account.name, role=role, joined_at=now)
    person.change(role=role)
    account.change(person=person, standing=standing)
    return person


def attach(account: Account, person: Person) -> None:
    """Make an account `person`'s. If it was a person of its own, everything of theirs comes along."""
    former = account.person
    if former is not None and former.id != person.id:
        former.hand_over_to(person)
        keyring.hand_over(former.id, person.id)
        person.change(zone=person.zone or former.zone)
        former.delete_instance()
    account.change(person=person, standing=Standing.ADMITTED)


def ensure_owner(channel: str, author: Author, now: datetime) -> None:
    if find(channel, author.id) is None:
        admit(open_account(channel, author, now), Role.OWNER, now)


def owner() -> Person:
    return Person.get(Person.role == Role.OWNER)


def of(person: Person) -> list[Account]:
    return list(Account.select().where(Account.person == person).order_by(Account.seen_at))


def person_in(chat: Chat) -> Person | None:
    """Whose direct chat this is."""
    account = Account.get_or_none(Account.chat == chat)
    return account.person if account else None


def direct_places(person: Person) -> list[Place]:
    return [Place(account.chat) for account in of(person)]


def sweep(now: datetime) -> None:
    waiting = Account.select().where(Account.standing == Standing.WAITING, Account.seen_at < now - STRANGERS_KEPT)
    for account in list(waiting):
        chat = account.chat
        account.delete_instance()
        chats.erase(chat)


@Prepared
def _by_external_id(channel: str, external_id: str) -> Query:
    return Account.select().where(Account.channel == channel, Account.external_id == external_id)


@Prepared
def _person(person_id: str | None) -> Query:
    return Person.select().where(Person.id == person_id)
