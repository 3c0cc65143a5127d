"""From an account on a platform to a person, or to a stranger at the door."""

from datetime import datetime, timedelta

from core.delivery import chats
from core.delivery.channel import Channel, Channels
from core.delivery.messages import Author
from core.options import Setting
from core.people import accounts, tally
from core.people.accounts import Standing
from core.people.roles import Role
from models.people import Account, Person

OPEN: Setting[dict[str, str]] = Setting("guests.channels", {})  # each channel that is open to guests, and its agent
STRANGERS_AN_HOUR = 20  # more than this are not answered, so that nobody can flood the owner or the disk
NEW_GUESTS_AN_HOUR = 300
_HOUR = timedelta(hours=1)


def identify(channels: Channels, channel: str, author: Author, now: datetime, *, direct: bool = True) -> Person | None:
    """The person behind an account, or None for a stranger. Only a `direct` message makes someone a guest."""
    account = _recognise(channel, author)
    if account is None or account.standing not in (Standing.ADMITTED, Standing.BARRED):
        standing = _grounds(channels, channel, author, account)
        if standing is None:
            return None
        if account is None or account.person_id is None:
            if standing is Standing.WALK_IN and not (direct and tally.add("guests", _HOUR, now) <= NEW_GUESTS_AN_HOUR):
                return None
            account = account or accounts.open_account(channel, author, now)
            accounts.admit(account, Role.GUEST if standing is Standing.WALK_IN else Role.MEMBER, now, standing)
        elif account.standing == Standing.WALK_IN != standing:
            accounts.admit(account, Role.MEMBER, now, standing)
        elif account.standing != standing:
            account.change(standing=standing)
    person = accounts.person_of(account)
    if person is not None and author.zone not in (None, account.zone):
        if person.zone in (None, account.zone):  # they have chosen no other
            person.change(zone=author.zone)
        account.change(zone=author.zone)
    return person


def lapsed(channels: Channels, channel: str, author: Author) -> Person | None:
    """For an account that `identify` turns down: its person, if a setting once let them in.

    Not if they are still let in elsewhere. They have their rights there, and this account may have changed hands.
    """
    if (account := accounts.find_someones(channel, author.id)) is None:
        return None
    others = [one for one in accounts.of(account.person_id) if one.id != account.id]
    return None if any(_stands_alone(one, channels.get(one.channel)) for one in others) else accounts.person_of(account)


def knock(channel: str, author: Author, now: datetime) -> Account | None:
    """Note a stranger who has written for the first time. None if too many have."""
    if tally.add("strangers", _HOUR, now) > STRANGERS_AN_HOUR:
        return None
    return accounts.open_account(channel, author, now)


def has_access(person: Person | str | None, channels: Channels) -> bool:
    """False for someone who was let in only by a setting, which lets them in no longer."""
    return any(_stands_alone(account, channels.get(account.channel)) for account in accounts.of(person))


def _grounds(channels: Channels, name: str, author: Author, account: Account | None) -> Standing | None:
    channel = channels[name]
    if channel.members & {author.id, author.alias, account and account.other_id}:
        return Standing.LISTED
    if author.is_insider and channel.admits_insiders:
        return Standing.INSIDER
    if account is not None and account.standing == Standing.LINKED:
        return Standing.LINKED if has_access(account.person_id, channels) else None
    may_walk_in = account is None or account.standing in (Standing.WAITING, Standing.WALK_IN)
    return Standing.WALK_IN if may_walk_in and name in OPEN.get() else None


def _stands_alone(account: Account, channel: Channel | None) -> bool:
    """A channel that is not running keeps nobody out."""
    match account.standing:
        case Standing.LISTED:
            return channel is None or bool(channel.members & {account.external_id, account.other_id})
        case Standing.INSIDER:
            return channel is None or channel.admits_insiders
        case Standing.WALK_IN:
            return account.channel in OPEN.get()
    return account.standing == Standing.ADMITTED


def _recognise(channel: str, author: Author) -> Account | None:
    """An account that comes under its other id takes that id from now on, and its chat follows."""
    account = accounts.find(channel, author.id)
    if account is None:
        same = Account.other_id.in_([author.id, author.alias]) | (Account.external_id == (author.alias or author.id))
        if account := Account.get_or_none(Account.channel == channel, same):
            account.change(external_id=author.id, other_id=account.external_id)
            chats.move(account.chat, author.direct_chat)
    if account is not None and author.alias not in (None, author.id, account.other_id):
        account.change(other_id=author.alias)
    return account
