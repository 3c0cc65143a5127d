"""One-time codes: invitations, links, and the code that makes an account the owner's."""

import re
import secrets
from datetime import datetime, timedelta

from core.delivery.chats import Place
from core.delivery.messages import Author
from core.people import accounts, linking, roles, tally
from core.people.roles import Caller, Role
from core.sweeper import purge
from models.keys import keyring
from models.people import Account, Chat, Code, Person

OWNER_CODE_LASTS = timedelta(hours=1)
LINK = "link"  # in place of a role
LINK_CODE_LASTS = timedelta(minutes=10)
INVITATION_LASTS = timedelta(days=1)
GUESSES_AN_HOUR = 5

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # nothing that reads as something else; ten of them give 49 bits
_SHAPE = re.compile(rf"(?=.*\d)(?=.*[A-Z])([{_ALPHABET}]{{5}})[- ]?([{_ALPHABET}]{{5}})")


def parse(text: str) -> str | None:
    """The code that a text is, however it was cased or spaced."""
    shape = _SHAPE.fullmatch(text.strip(" \n.`'\"").upper()) if len(text) < 20 else None
    return shape and f"{shape[1]}-{shape[2]}"


def find_in(text: str) -> str | None:
    """A code within a short message, such as "hi, my code is …"."""
    return next(filter(None, map(parse, re.findall(r"\b\w{5}-\w{5}\b", text[:200]))), None)


def for_owner(now: datetime) -> str:
    """A code that makes its sender's account the owner's. Any earlier one stops working."""
    Code.delete().where(Code.role == Role.OWNER).execute()
    return _issue(accounts.owner(), Role.OWNER, now + OWNER_CODE_LASTS)


def for_linking(caller: Caller, now: datetime) -> str:
    Code.delete().where(Code.issuer == caller.person, Code.role == LINK).execute()
    return _issue(caller.person, LINK, now + LINK_CODE_LASTS, caller.place.chat)


def invite(issuer: Person, role: Role, now: datetime) -> str:
    roles.require_authority(issuer, over=role)
    return _issue(issuer, role, now + INVITATION_LASTS)


def revoke(issuer: Person, code: str) -> bool:
    return bool(Code.delete().where(Code.digest == keyring.digest(code), Code.issuer == issuer).execute())


def locked_out(channel: str, author: Author, now: datetime) -> bool:
    return tally.count(_guesses(channel, author), now) >= GUESSES_AN_HOUR


def look_up(text: str, channel: str, author: Author, now: datetime) -> Code | None:
    """None if it is wrong, used or old, or its sender guesses too much."""
    if locked_out(channel, author, now):
        return None
    code = Code.get_or_none(Code.digest == keyring.digest(text), Code.expires_at > now)
    if code is None:
        tally.add(_guesses(channel, author), timedelta(hours=1), now)
    return code


def redeem(code: Code, channel: str, author: Author, known_as: Person | None, now: datetime) -> Person | None:
    """Who its sender now is. None if it would give them nothing: it then stays good for whoever it was meant for."""
    role = Role(code.role)
    if known_as is not None and Role(known_as.role).rank >= role.rank:
        return None
    account = _spend(code, channel, author, now)
    if role is not Role.OWNER:
        return accounts.admit(account, role, now)
    linking.join(code.issuer, account, now)
    account.change(standing=accounts.Standing.ADMITTED)
    return code.issuer


def redeem_link(code: Code, channel: str, author: Author, now: datetime) -> tuple[Caller, Account]:
    """Who has yet to confirm the link, and the account that asks for it."""
    assert code.chat is not None
    account = _spend(code, channel, author, now)
    linking.check(code.issuer, account)
    return Caller(code.issuer, Place(code.chat)), account


def sweep(now: datetime) -> None:
    purge(Code, Code.expires_at <= now)


def _issue(issuer: Person, role: str, expires_at: datetime, chat: Chat | None = None) -> str:
    while (text := parse("".join(secrets.choice(_ALPHABET) for _ in range(10)))) is None:
        pass  # a code has a letter and a digit, so that no word or number is taken for one
    Code.create(digest=keyring.digest(text), role=role, issuer=issuer, chat=chat, expires_at=expires_at)
    return text


def _spend(code: Code, channel: str, author: Author, now: datetime) -> Account:
    code.delete_instance()
    return accounts.find(channel, author.id) or accounts.open_account(channel, author, now)


def _guesses(channel: str, author: Author) -> str:
    return f"guesses:{channel}:{author.id}"
