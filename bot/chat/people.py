"""/people: inviting, approving, changing and removing. All of it is private."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from bot.chat.buttons import UNDO, confirm, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.handoff import Deferred
from bot.chat.paging import Page
from bot.chat.tasks import others
from bot.chat.turn import Turn, name_of, tell
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, codes, roles, roster
from core.people.roles import Role
from core.recall import choices, report, scrubbing
from core.text import shorten
from models.people import Account, Person

capability = Capability()
_USAGE = """\
/people invite (or invite guest)
/people approve NAME
/people role NAME admin (or guest, member, contributor)
/people remove NAME"""


def a_role(role: str) -> str:
    return {Role.OWNER: "the owner", Role.ADMIN: "an admin"}.get(Role(role), f"a {role}")


def welcome(person: Person) -> str:
    if person.role == Role.GUEST:
        return "Welcome. You're in as a guest. Ask me anything, or see /help."
    opening = f"Welcome. You're in as {a_role(person.role)}. Try “remind me in 10 minutes to stretch”, or /help."
    where = "" if person.zone else "\n\nFirst tell me where you are, such as /timezone Lisbon."
    return f"{opening} {history_note(person)}{where}"


def history_note(person: Person) -> str:
    return f"{report.period(choices.days_kept(person))} /recall keep changes that."


def announce_request(account: Account, now: datetime) -> None:
    buttons = [
        button("Approve", "people.approve", account=account.id),
        button("Turn away", "people.turn_away", account=account.id).declining(),
    ]
    text = f"Someone I don't know has written: **{escape(account.name)}** ({_id_of(account)}). Let them in as a member?"
    tell(accounts.owner(), Message(text, Face(account.name, buttons, guarded=True), once=f"request:{account.id}"), now)


@capability.command(
    "people",
    "Invite, approve and remove people",
    usage=_USAGE,
    role=Role.ADMIN,
    bare=r"(?:list|invite|approve|role|remove)\b.*",
)
def people(turn: Turn, rest: str) -> None:
    roles.require_admin(turn.person)
    turn = turn.step_aside()
    verb, *words = rest.split() or ["list"]
    match verb.lower(), words:
        case "list", []:
            _list(turn)
        case "invite", [] | [_]:
            invite(turn, _role(words[0]) if words else Role.MEMBER)
        case "approve", [*name, role] if name and role.lower() in list(Role):
            approve(turn, _find_request(turn, name).id, role.lower())
        case "approve", _:
            approve(turn, _find_request(turn, words).id)
        case "role", [_, *_, role]:
            set_role(turn, roster.named(" ".join(words[:-1])).id, _role(role))
        case "remove", [_, *_]:
            _ask_to_remove(turn, roster.named(" ".join(words)))
        case _:
            misused(turn, "people")


@capability.phrase(
    r"who (?:has access|can use (?:you|this|troth)|is in)|(?:list|show)(?: me)?(?: the)? (?:people|users|members)"
)
def _who(turn: Turn) -> None:
    people(turn, "")


@capability.phrase(
    r"invite (?:someone|somebody|an? (?:new )?"
    r"(?:person|friend|(?P<role>guest|member|contributor|admin)))"
)
def _invite_someone(turn: Turn, role: str) -> None:
    people(turn, f"invite {role}")


@capability.phrase(r"(?P<verb>approve|remove) (?P<name>.+?)(?:'s access)?")
def _by_name(turn: Turn, verb: str, name: str) -> bool:
    """Only for an exact name: "remove the second paragraph" is for the model."""
    if not roles.is_admin(turn.person):
        return False
    known: Sequence[Person | Account] = (
        roster.waiting(turn.person) if verb.lower() == "approve" else roster.everyone(turn.person)
    )
    if name.casefold() not in [someone.name.casefold() for someone in known]:
        return False
    people(turn, f"{verb} {name}")
    return True


@capability.action("people.invite")
def invite(turn: Turn, role: str) -> None:
    code = codes.invite(turn.person, Role(role), turn.now)
    links = [link for channel in turn.install.channels.values() if (link := channel.invitation(code))]
    text = f"Invitation for {a_role(role)}: `{code}`"
    text += "\nThey send me this code in a direct message. It works once, for 24 hours."
    text += "".join(f"\nOr they open {escape(link)}" for link in links)
    turn.say(text, Face("the invitation", [button(UNDO, "people.revoke", code=code)]))


@capability.action("people.revoke")
def _revoke(turn: Turn, code: str) -> None:
    revoked = codes.revoke(turn.person, code)
    turn.say(
        "That invitation no longer works." if revoked else "That invitation has already been used, or has expired."
    )


@capability.action("people.approve")
def approve(turn: Turn, account: str, role: str = Role.MEMBER) -> None:
    person = roster.approve(turn.person, roster.request(turn.person, account), Role(role), turn.now)
    tell(person, Message(welcome(person)), turn.now)
    turn.say(f"{name_of(person)} is in, as {a_role(role)}.")


@capability.action("people.turn_away")
def _turn_away(turn: Turn, account: str) -> None:
    roster.turn_away(turn.person, roster.request(turn.person, account))
    turn.say("Turned away. I won't ask about them again; an invitation would still let them in.")


@capability.action("people.role")
def set_role(turn: Turn, person: str, role: str) -> None:
    someone = roster.person(turn.person, person)
    undo = button(UNDO, "people.role", person=person, role=someone.role)
    roster.set_role(turn.person, someone, Role(role))
    turn.say(f"{name_of(someone)} is now {a_role(role)}.", Face(someone.name, [undo], subject=person))


@capability.action("people.remove")
def _remove(turn: Turn, person: str) -> None:
    someone = roster.person(turn.person, person)
    roles.require_authority(turn.person, over=someone.role)
    if scrubbing.is_long(someone):
        raise Deferred(partial(scrubbing.clear, turn.install.store, someone.id))
    name = name_of(someone)
    others.warn_senders(turn, someone)
    roster.remove(turn.person, someone)
    turn.say(f"{name} is removed, with their reminders, memory and conversations.")


def _ask_to_remove(turn: Turn, person: Person) -> None:
    roles.require_authority(turn.person, over=person.role)
    question = f"Remove {name_of(person)}? Their reminders, memory and conversations are deleted."
    confirm(turn, question, button("Remove", "people.remove", person=person.id), person.name)


@capability.action("people.list")
def _list(turn: Turn, page: int = 1) -> None:
    """Those who are asking come first, and the latest of them first, as they wait for an answer."""
    turn.only_looked = True
    everyone: list[Account | Person] = [*reversed(roster.waiting(turn.person)), *roster.everyone(turn.person)]
    paging = Page(len(everyone), page)
    lines, buttons = [], [button("Invite", "people.invite", role=Role.MEMBER)]
    for one in everyone[paging.rows]:
        if isinstance(one, Account):
            lines.append(f"- {escape(one.name)}, **asking to join** ({_id_of(one)})")
            label = f"Approve {shorten(one.name, 20)} ({one.external_id})"
            buttons.append(button(label, "people.approve", account=one.id))
        else:
            lines.append(f"- {escape(one.name)}, {one.role} ({', '.join(map(_id_of, accounts.of(one)))})")
    text = "\n".join([f"**People**{paging.label}", *lines, "", more_in_help("people")])
    turn.say(text, menu("people", [*buttons, *paging.buttons("people.list")], "people"))


def _role(word: str) -> Role:
    if word.lower() not in list(Role):
        raise Refusal(f"“{shorten(word, 40)}” isn't a role. The roles are guest, member, contributor and admin.")
    return Role(word.lower())


def _find_request(turn: Turn, words: list[str]) -> Account:
    """By account id, else by whole name, else by part of one. Anyone can choose their name, so an id goes first."""
    waiting, wanted = roster.waiting(turn.person), " ".join(words).casefold()
    if not words:
        raise Refusal("Say whom, such as /people approve NAME. /people shows who is asking.")
    found = (
        [one for one in waiting if one.external_id.casefold() == wanted]
        or [one for one in waiting if one.name.casefold() == wanted]
        or [one for one in waiting if wanted in one.name.casefold().split()]
    )
    if len(found) == 1:
        return found[0]
    who = "More than one person" if found else "Nobody"
    raise Refusal(
        f"{who} who is asking to join goes by “{shorten(' '.join(words), 40)}”. Use the id that /people shows."
    )


def _id_of(account: Account) -> str:
    return escape(f"{account.channel} {account.external_id}")
