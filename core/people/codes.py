"""One-time codes: invitations, and the code that attaches an account to the owner."""

import re
import secrets
from datetime import datetime, timedelta

from core.delivery.messages import Author
from core.people import accounts, roles, tally
from core.people.roles import Role
from models.keys import keyring
from models.people import Code, Person

OWNER_CODE_LASTS = timedelta(hours=1)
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


def invite(issuer: Person, role: Role, now: datetime) -> str:
    roles.require_authority(issuer, over=role)
    return _issue(issuer, role, now + INVITATION_LASTS)


def revoke(issuer: Person, code: str) -> bool:
    return bool(Code.delete().where(Code.digest == keyring.digest(code), Code.issuer == issuer).execute())


def locked_out(channel: str, author: Author, now: datetime) -> bool:
    return tally.count(_guesses(channel, author), now) >= GUESSES_AN_HOUR


def redeem(text: str, channel: str, author: Author, known_as: Person | None, now: datetime) -> Person | None:
    """Spend a code and return who its sender now is. None if it is wrong, used or old, or they guess too much."""
    if locked_out(channel, author, now):
        return None
    code = Code.get_or_none(Code.digest == keyring.digest(text), Code.expires_at > now)
    if code is None:
        tally.add(_guesses(channel, author), timedelta(hours=1), now)
        return None
    role = Role(code.role)
    if known_as is not None and Role(known_as.role).rank >= role.rank:
        return known_as  # it would give them nothing, so it stays good for whoever it was meant for
    code.delete_instance()
    account = accounts.find(channel, author.id) or accounts.open_account(channel, author, now)
    if role is Role.OWNER:
        accounts.attach(account, code.issuer)
        code.issuer.change(name=account.name)
        return code.issuer
    return accounts.admit(account, role, now)


def sweep(now: datetime) -> None:
    Code.delete().where(Code.expires_at <= now).execute()


def _issue(issuer: Person, role: Role, expires_at: datetime) -> str:
    while (text := parse("".join(secrets.choice(_ALPHABET) for _ in range(10)))) is None:
        pass  # a code has a letter and a digit, so that no word or number is taken for one
    Code.create(digest=keyring.digest(text), role=role, issuer=issuer, expires_at=expires_at)
    return text


def _guesses(channel: str, author: Author) -> str:
    return f"guesses:{channel}:{author.id}"
