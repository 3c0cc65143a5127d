"""/link: one person on several channels. A code is sent from the other account, and confirmed on the first."""

import re
from datetime import datetime, timedelta
from typing import Any

from bot.chat.buttons import LEAVE, decline
from bot.chat.capability import Capability, button
from bot.chat.turn import Install, Turn, first_word, name_of, quoted
from channels.terminal.channel import Terminal
from core.delivery import cards, outbox
from core.delivery.cards import Face
from core.delivery.chats import Place
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, codes, linking, roles
from core.people.roles import Caller, Role
from core.schedule import tasks
from core.text import counted
from models.people import Account, Chat, Person

capability = Capability()
CONFIRM_WITHIN = timedelta(hours=1)
_ACCOUNT = r"(?: (?:accounts?|address|number))?"
_GONE = "That request has expired, or was taken back. /link gives a new code."


@capability.command(
    "link",
    "Use Troth from another account too",
    usage="/unlink slack (to part one again)",
    bare=r"remove\b.*",
    role=Role.GUEST,
)
def _command(turn: Turn, rest: str) -> None:
    verb, which = first_word(rest)
    if verb in ("remove", "unlink", "delete"):
        return _unlink_command(turn, which)
    if any(map(str.isdigit, rest)) and not re.search(r"@|\+\d", rest):  # an address or a number is no try at a code
        raise Refusal("That isn't a whole link code. Send it just as it was given, in a direct message.")
    turn = turn.step_aside()
    turn.only_looked = True
    code = codes.for_linking(turn.caller, turn.now)
    minutes = codes.LINK_CODE_LASTS // timedelta(minutes=1)
    text = (
        f"Send me `LINK-{code}` from your other account, in a direct message, within {minutes} minutes. "
        "I'll ask you here to confirm. The two then share your reminders, memory and settings."
    )
    linked = accounts.of(turn.person)
    if len(linked) > 1:
        text += "\n\nLinked now:\n" + "\n".join(f"- {describe(turn.install, account)}" for account in linked)
    return turn.say(text, _unlink_menu(turn, linked) if len(linked) > 1 else None)


@capability.phrase(
    r"(?:(?:how )?(?:do|can) i |i(?: want|'d like) to )?(?:link|connect|add) (?:my |an?other |a second |this )"
    rf"(?:other )?(?P<where>[\w-]+){_ACCOUNT}(?:,? (?:\S+@\S+|\+[\d ()-]+))?"
    r"|(?:what|which) accounts (?:are linked|have i linked)"
)
def _by_words(turn: Turn, where: str) -> bool:
    if where.lower().replace("-", "") not in ("", "account", "accounts", *turn.install.channels):
        return False
    _command(turn, "")
    return True


@capability.command("unlink", None, like="link", bare=r"\S+", role=Role.GUEST)
def _unlink_command(turn: Turn, which: str) -> None:
    turn = turn.step_aside()
    linked, wanted = accounts.of(turn.person), which.casefold().replace("e-mail", "email")
    if len(linked) == 1:
        raise Refusal("You have no other account linked.")
    found = [
        account
        for account in linked
        if wanted in (account.channel, account.external_id.casefold())
        or (wanted in ("this", "here") and account.chat_id == turn.place.chat.id)
    ]
    if len(found) == 1:
        _ask_to_unlink(turn, found[0].id)
    else:
        unknown = f"No account of yours goes by {quoted(which, 40)}. " if which and not found else ""
        turn.say(f"{unknown}Which account do you want to unlink?", _unlink_menu(turn, found or linked))


@capability.phrase(rf"unlink(?: (?:my |the |an )?(?:accounts?|(?P<which>\S+?){_ACCOUNT}))?")
def _unlink_by_words(turn: Turn, which: str) -> None:
    _unlink_command(turn, which)


@capability.phrase(rf"disconnect (?:from )?(?:my )?(?P<channel>[\w-]+){_ACCOUNT}")
def _disconnect(turn: Turn, channel: str) -> bool:
    if channel.lower().replace("-", "") not in turn.install.channels:
        return False
    _unlink_command(turn, channel)
    return True


def describe(install: Install, account: Account) -> str:
    title = install.title_of(account.channel)
    named = "" if account.name == account.external_id else f"{account.name}, "
    return title if account.channel == Terminal.name else escape(f"{title} ({named}{account.external_id})")


def request(install: Install, issuer: Caller, account: Account, now: datetime, *, is_meant: bool) -> Message:
    """An account has sent someone's code. Returns the answer to it.

    Whoever confirms gets all that the account has. So if its holder may have taken the code for an invitation, or
    would be giving away a higher role, they are asked first.
    """
    holder, ends = account.person, (now + CONFIRM_WITHIN).timestamp()
    about = {"issuer": issuer.person.id, "chat": issuer.place.chat.id, "account": account.id, "ends": ends}
    if holder is None or (is_meant and not roles.outranks(holder, issuer.person.role)):
        return _ask_issuer(install, issuer, account, now, about)
    text = (
        f"That is a link code of {name_of(issuer.person)} on {install.title_of(issuer.place.chat.channel)}. "
        "Is that you? Whoever it is would get everything of yours, and your role."
    )
    buttons = [button("That's me", "link.pass_on", **about), decline("No", "Nothing was linked.")]
    return Message(text, Face("linking", buttons, asks=True, guarded=True), prompted=True)


@capability.action("link.pass_on")
def _pass_on(turn: Turn, **about: Any) -> None:
    issuer, chat = Person.get_or_none(Person.id == about["issuer"]), Chat.get_or_none(Chat.id == about["chat"])
    if issuer is None or chat is None:
        raise Refusal(_GONE)
    answer = _ask_issuer(turn.install, Caller(issuer, Place(chat)), _requester(turn, about), turn.now, about)
    turn.say(answer.text, answer.face)


def _ask_issuer(install: Install, issuer: Caller, account: Account, now: datetime, about: dict[str, Any]) -> Message:
    about = about | {"holder": account.person_id}
    text = f"{describe(install, account)} has sent your code. Link it? It could then see and change all that is yours."
    buttons = [button("Link", "link.confirm", **about), decline("No", "Nothing was linked.")]
    face = Face("linking", buttons, f"link:{account.id}", asks=True, guarded=True)
    outbox.post(issuer.place, Message(text, face), now, person=issuer.person)
    where = install.title_of(issuer.place.chat.channel)
    take_back = Face("linking", [button("Take it back", "link.withdraw", account=account.id)])
    return Message(f"Now confirm it on {where}, where you got the code.", take_back if account.person_id else None)


@capability.action("link.withdraw")
def _withdraw(turn: Turn, account: str) -> None:
    waiting = cards.about(f"link:{account}")
    for card in waiting:
        cards.close(card)
    turn.say("Nothing was linked." if waiting else "That has been answered already. /link shows what is linked.")


@capability.action("link.confirm")
def _confirm(turn: Turn, **about: Any) -> None:
    account = _requester(turn, about)
    if account.person_id != about["holder"]:
        raise Refusal(_GONE)
    linking.check(turn.person, account)
    linking.join(turn.person, account, turn.now)
    count = tasks.listed(turn.caller).count()
    together = f" You have {counted(count, 'reminder')} in all; see /tasks." if count else ""
    turn.say(f"Linked: {describe(turn.install, account)}.{together} /settings chooses where reminders go.")
    news = f"This account is now linked with {turn.channel.title}. /link shows your accounts.{together}"
    outbox.post(Place(account.chat), Message(news), turn.now)


def _requester(turn: Turn, about: dict[str, Any]) -> Account:
    account = Account.get_or_none(Account.id == about["account"])
    if account is None or turn.now.timestamp() > about["ends"]:
        raise Refusal(_GONE)
    return account


def _unlink_menu(turn: Turn, linked: list[Account]) -> Face:
    buttons = []
    for account in linked:
        is_alone = sum(other.channel == account.channel for other in linked) == 1
        label = f"Unlink {turn.install.title_of(account.channel) if is_alone else account.external_id}"
        if linking.may_part(turn.person, account, turn.install.channels):
            buttons.append(button(label, "link.ask_to_unlink", account=account.id).kept())
    return Face("accounts", buttons, subject="accounts", menu=True)


@capability.action("link.ask_to_unlink")
def _ask_to_unlink(turn: Turn, account: str) -> None:
    found = _own(turn, account)
    turn.say(
        f"Unlink {describe(turn.install, found)}? Your reminders, memory and settings stay with your other accounts, "
        "and it loses all of them.",
        Face("unlinking", [button("Unlink", "link.unlink", account=account), LEAVE], asks=True),
    )


@capability.action("link.unlink")
def _unlink(turn: Turn, account: str) -> None:
    found = _own(turn, account)
    news, is_here = f"Unlinked: {describe(turn.install, found)}.", found.chat_id == turn.place.chat.id
    left = linking.part(turn.person, found, turn.install.channels, turn.now)
    if is_here:
        turn.write_to(turn.person, Message(news))
        outbox.post(left, Message("This account is unlinked."), turn.now)
    else:
        turn.say(news)


def _own(turn: Turn, account_id: str) -> Account:
    account = next((one for one in accounts.of(turn.person) if one.id == account_id), None)
    if account is None:
        raise Refusal("That account is no longer linked.")
    linking.check_parting(turn.person, account, turn.install.channels)
    return account
