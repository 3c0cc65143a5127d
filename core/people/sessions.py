"""Signing in to the web page: a one-time link from a direct chat, exchanged for a session.

Both hang on the account that asked, so they end when it is unlinked, barred or no longer let in.
"""

import re
import secrets
from datetime import datetime, timedelta

from core.delivery.channel import Channels
from core.delivery.chats import Place
from core.delivery.messages import Author
from core.errors import Refusal
from core.people import admission
from core.people.accounts import Standing
from core.people.roles import Caller
from core.sweeper import purge
from models.keys import keyring
from models.people import Account, Person
from models.web import Login

LINK_LASTS = timedelta(minutes=10)
SESSION_LASTS = timedelta(hours=12)
MOST_SESSIONS = 10  # of one person's; the oldest gives way
_SECRET = re.compile("[0-9a-f]{40}")  # nothing that a chat app takes for markup, or leaves out of a link


def link(caller: Caller, now: datetime) -> str:
    """The secret of a link. Any earlier one of theirs stops working."""
    account = Account.get_or_none(Account.person == caller.person, Account.chat == caller.place.chat)
    if account is None:
        raise Refusal("A link to the web page is private, so ask me in a direct chat.")
    Login.delete().where(Login.person == caller.person, ~Login.is_session).execute()
    return _issue(account, now + LINK_LASTS, is_session=False)


def is_good_link(secret: str, channels: Channels, now: datetime) -> bool:
    return _find(secret, channels, now, is_session=False) is not None


def begin(link_secret: str, channels: Channels, now: datetime) -> str | None:
    """Use a link up. Returns the secret of its session."""
    login = _find(link_secret, channels, now, is_session=False)
    if login is None:
        return None
    for spent in [login, *_sessions(login.person, now)[MOST_SESSIONS - 1 :]]:
        spent.delete_instance()
    return _issue(login.account, now + SESSION_LASTS, is_session=True)


def caller_of(secret: str, channels: Channels, now: datetime) -> Caller | None:
    """Whose session it is. Their place is the direct chat where they asked for the link."""
    login = _find(secret, channels, now, is_session=True)
    return Caller(login.person, Place(login.account.chat)) if login else None


def count(person: Person, now: datetime) -> int:
    return len(_sessions(person, now))


def end(secret: str) -> None:
    if _SECRET.fullmatch(secret):
        Login.delete().where(Login.digest == keyring.digest(secret)).execute()


def end_all(person: Person) -> None:
    Login.delete().where(Login.person == person).execute()


def sweep(now: datetime) -> None:
    purge(Login, Login.expires_at <= now)


def _issue(account: Account, expires_at: datetime, *, is_session: bool) -> str:
    secret = secrets.token_hex(20)
    digest = keyring.digest(secret)
    Login.create(digest=digest, person=account.person_id, account=account, is_session=is_session, expires_at=expires_at)
    return secret


def _sessions(person: Person, now: datetime) -> list[Login]:
    live = Login.select().where(Login.person == person, Login.is_session, Login.expires_at > now)
    return list(live.order_by(Login.expires_at.desc()))


def _find(secret: str, channels: Channels, now: datetime, *, is_session: bool) -> Login | None:
    if not _SECRET.fullmatch(secret):
        return None
    wanted = (Login.digest == keyring.digest(secret)) & (Login.is_session == is_session) & (Login.expires_at > now)
    login = Login.get_or_none(wanted)
    return login if login and _is_let_in(login.account, login.person, channels, now) else None


def _is_let_in(account: Account, person: Person, channels: Channels, now: datetime) -> bool:
    """As a message from that account would be."""
    if account.person_id != person.id or not admission.has_access(person, channels):
        return False
    if account.channel not in channels:
        return True
    is_insider = account.standing == Standing.INSIDER
    author = Author(account.external_id, account.name, account.chat.address, is_insider=is_insider)
    return admission.identify(channels, account.channel, author, now, direct=False) is not None
