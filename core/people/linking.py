"""One person on several channels: joining two accounts, and parting them again."""

from datetime import datetime

from core.agent import spending
from core.delivery import chats, outbox
from core.delivery.channel import Channels
from core.delivery.chats import Place
from core.errors import Refusal
from core.memory import consent, values
from core.people import accounts, reach, roles
from core.people.accounts import Standing
from core.people.roles import Role
from core.schedule import upkeep
from core.store import Topic, announce
from models.delivery import Outbox
from models.keys import keyring
from models.people import Account, Code, Handover, Person
from models.web import Login

MOST_ACCOUNTS = 10


def check(person: Person, account: Account) -> None:
    if account.person_id == person.id:
        raise Refusal("This account is linked already. Send the code from the other one.")
    if account.standing == Standing.BARRED or (person.role == Role.GUEST and account.person_id is None):
        raise Refusal("This account isn't let in here, so it can't be linked.")
    if len(accounts.of(person)) >= MOST_ACCOUNTS:
        raise Refusal(f"{MOST_ACCOUNTS} accounts is the most that one person can link.")


def join(person: Person, account: Account, now: datetime) -> None:
    """Make an account `person`'s. If it was a person of its own, everything of theirs comes along."""
    if person.name == accounts.UNNAMED_OWNER:
        person.change(name=account.name)
    if account.person is not None and account.person_id != person.id:
        _absorb(person, account.person, now)
    account.change(person=person)
    if person.role != Role.GUEST:
        Handover.delete().where(Handover.person == person).execute()
        came_alone = Account.standing.in_([Standing.WAITING, Standing.WALK_IN])
        Account.update(standing=Standing.LINKED).where(Account.person == person, came_alone).execute()


def check_parting(person: Person, account: Account, channels: Channels) -> None:
    others = [other for other in accounts.of(person) if other.id != account.id]
    if account.person_id != person.id:
        raise Refusal("That account isn't linked to you.")
    if (channel := channels.get(account.channel)) and channel.is_console:
        raise Refusal(f"The {channel.title.lower()} is always the owner's, and can't be unlinked.")
    if not others:
        raise Refusal("That is your only account, so there is nothing to unlink it from.")
    if account.standing != Standing.ADMITTED and all(other.standing == Standing.LINKED for other in others):
        raise Refusal("That account is what lets you in, so it has to stay. You can unlink the others.")


def may_part(person: Person, account: Account, channels: Channels) -> bool:
    try:
        check_parting(person, account, channels)
    except Refusal:
        return False
    return True


def part(person: Person, account: Account, channels: Channels, now: datetime) -> Place:
    """All that is the person's stays with their other accounts. Returns the emptied chat of the one that leaves."""
    check_parting(person, account, channels)
    chat, was_admitted = account.chat, account.standing == Standing.ADMITTED
    account.delete_instance()
    if was_admitted:
        linked = (Account.person == person) & (Account.standing == Standing.LINKED)
        Account.update(standing=Standing.ADMITTED).where(linked).execute()
    if person.delivery not in (reach.EVERYWHERE, *reach.linked_channels(person)):
        person.change(delivery=None)
    home = reach.best(person, channels, now)
    upkeep.rehome(chat, home.chat)
    theirs = Outbox.recipient.is_null(False) | Outbox.series.is_null(False)
    for row in list(Outbox.select().where(Outbox.chat == chat, Outbox.state.in_(outbox.UNSENT), theirs)):
        row.recipient = person
        outbox.redirect(row, home, now)
    announce(Topic.ERASED)
    return Place(chats.empty(chat))


def _absorb(person: Person, former: Person, now: datetime) -> None:
    """Where both have a setting, that of `person` stands."""
    Code.delete().where(Code.issuer == former).execute()
    Handover.delete().where(Handover.person == former).execute()
    Login.delete().where(Login.person == former).execute()
    former.hand_over_to(person)
    keyring.hand_over(former.id, person.id)
    spending.hand_over(former, person)
    chosen = ("zone", "delivery", "agent", "single_assistant", "wants_voice", "memory_paused")
    person.change(**{name: getattr(person, name) or getattr(former, name) for name in chosen})
    person.change(choices=(former.choices or {}) | (person.choices or {}) or None)
    if roles.outranks(former, person.role):
        person.change(role=former.role)
    former.delete_instance()
    upkeep.after_merge(person, now)
    consent.after_merge(person)
    values.after_merge(person)
