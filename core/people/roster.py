"""Managing people. Every function checks that the one who asks may."""

import re
from datetime import datetime

from peewee import fn

from core.delivery import chats
from core.errors import Refusal
from core.people import accounts, roles
from core.people.accounts import Standing
from core.people.roles import Role
from core.recall.cache import cache
from core.store import Topic, announce
from models.keys import keyring
from models.people import Account, Code, Person


def everyone(admin: Person) -> list[Person]:
    roles.require_admin(admin)
    return sorted(Person.select().order_by(Person.joined_at), key=lambda person: -Role(person.role).rank)


def waiting(admin: Person) -> list[Account]:
    roles.require_admin(admin)
    return list(Account.select().where(Account.standing == Standing.WAITING).order_by(Account.seen_at))


def person(admin: Person, person_id: str) -> Person:
    roles.require_admin(admin)
    found = Person.get_or_none(Person.id == person_id)
    if found is None:
        raise Refusal("That person is no longer here.")
    return found


def named(name: str) -> Person:
    """By account id, else by whole name, else by a word of one. The caller checks that the asker may know."""
    wanted = " ".join(name.split()).casefold()
    ids = [wanted, re.sub(r"[ ()-]", "", wanted)]
    found = list(Person.select().join(Account).where(fn.LOWER(Account.external_id).in_(ids)).distinct())
    if not found:
        names = [(person, person.name.casefold()) for person in Person.select()]
        found = [one for one, own in names if own == wanted] or [one for one, own in names if wanted in own.split()]
    if len(found) != 1:
        who = "More than one person goes" if found else "Nobody goes"
        raise Refusal(f"{who} by “{name[:40]}”. Use the id that /people or /guests shows.")
    return found[0]


def request(admin: Person, account_id: str) -> Account:
    roles.require_admin(admin)
    account = Account.get_or_none(Account.id == account_id, Account.standing == Standing.WAITING)
    if account is None:
        raise Refusal("That request has been settled or has expired. /people shows who is in.")
    return account


def approve(admin: Person, account: Account, role: Role, now: datetime) -> Person:
    roles.require_authority(admin, over=role)
    return accounts.admit(account, role, now)


def turn_away(admin: Person, account: Account) -> None:
    roles.require_admin(admin)
    account.change(standing=Standing.BARRED, name="")


def set_role(admin: Person, person: Person, role: Role) -> None:
    roles.require_authority(admin, over=person.role)
    roles.require_authority(admin, over=role)
    person.change(role=role)
    if role is not Role.GUEST:
        walked_in = (Account.person == person) & (Account.standing == Standing.WALK_IN)
        Account.update(standing=Standing.ADMITTED).where(walked_in).execute()
    Code.delete().where(Code.issuer == person).execute()  # they were made with the authority of the old role


def remove(admin: Person, person: Person) -> None:
    """Delete a person, their reminders, their conversations and their keys. Only their account ids stay, barred."""
    roles.require_authority(admin, over=person.role)
    for account in accounts.of(person):
        chat = account.chat
        account.delete_instance()
        account.chat = chats.empty(chat)
        account.person, account.standing, account.name = None, Standing.BARRED, ""
        account.save(force_insert=True)
    person.delete_instance()
    keyring.destroy(person.id)
    cache.drop(person.id)
    announce(Topic.ERASED)
