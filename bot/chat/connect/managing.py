"""/connect: what is connected, the way to the page where that is done, syncing and disconnecting."""

import asyncio
import re
from datetime import timedelta

from bot.chat import web
from bot.chat.buttons import LEAVE, confirm
from bot.chat.capability import Capability, button
from bot.chat.connect import wording
from bot.chat.handoff import Deferred
from bot.chat.paging import bullets
from bot.chat.tasks import wording as task_wording
from bot.chat.turn import Turn, first_word, quoted
from core import connections
from core.calendar import anchors, events, syncing
from core.calendar.syncing import Syncer
from core.connections import Kind
from core.delivery.cards import Face
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.mailbox import boxes
from core.people import tally
from core.people.roles import Role
from core.schedule.timing import moment_text
from core.text import counted, shorten
from models.connections import Connection

capability = Capability()
PAGE = "/connections"
_CONNECTING = timedelta(minutes=15)
_MOST_LISTED = 10
_PROVIDER = r"(?:google|outlook|apple|icloud|work|personal|family|fastmail|nextcloud|yahoo|caldav|imap|ics)"
THING = rf"(?:(?:my|a|an|the|another|our) )?(?:{_PROVIDER} )?(?:calend[ae]rs?|mailbox|inbox|gmail|e-?mail inbox)"
_FILLER = {"my", "the", "a", "an", "another", "our"}
_WAYS_IN = {
    "add",
    "new",
    "link",
    "change",
    "edit",
    "calendar",
    "calender",
    "mailbox",
    "mail",
    "email",
    "inbox",
    "ics",
    "caldav",
    "imap",
}
_PROVIDERS = {"gmail", "google", "outlook", "apple", "icloud", "fastmail", "nextcloud", "yahoo"}
_USAGE = """\
/connect sync
/connect disconnect work (its name)"""


@capability.command(
    "connect",
    "Your own calendar and mailbox",
    usage=_USAGE,
    bare=r"list|sync|calendar|mailbox|(?:disconnect|remove) .+",
)
def _command(turn: Turn, rest: str) -> None:
    turn = turn.step_aside()
    verb, name = first_word(rest)
    if verb in ("", "list"):
        _show(turn)
    elif verb in ("sync", "refresh", "check"):
        _sync(turn)
    elif verb in ("disconnect", "remove", "delete"):
        _choose(turn, name)
    elif set(rest.lower().split()) <= _WAYS_IN | _PROVIDERS | _FILLER:
        _add(turn)
    else:
        refuse_secret(turn, "If that was an address or a password, I haven't stored it")


@capability.command("disconnect", None, like="connect")
def _disconnect_command(turn: Turn, name: str) -> None:
    _choose(turn.step_aside(), name)


@capability.phrase(
    rf"(?:(?:how (?:do|can) i|i(?: want|'d like| would like) to|can i|let's) )?"
    rf"(?:(?P<add>connect(?: to)?|link|add|hook up|set up)|(?P<remove>disconnect(?: from)?|unlink)|sync|refresh)"
    rf" (?P<name>{THING}|my e-?mail)"
)
def _by_words(turn: Turn, add: str, remove: str, name: str) -> bool:
    if turn.person.role == Role.GUEST:
        return False
    if re.fullmatch(r"(?i)my e-?mail", name):  # it may be the address that they write to Troth from
        has_mailbox = Kind.MAILBOX in connections.kinds(private(turn).caller)
        is_mailbox = "email" not in turn.install.channels if add else has_mailbox
        if not is_mailbox or "link" in (add + remove).lower():
            return False
    _command(turn, "add" if add else f"disconnect {name}" if remove else "sync")
    return True


@capability.phrase(
    r"(?:(?:show|list)(?: me)? |what are )?my connections|(?:what|which) calendars? (?:is|are) connected"
)
def _show_by_words(turn: Turn) -> bool:
    if turn.person.role != Role.GUEST:
        _command(turn, "")
    return turn.person.role != Role.GUEST


def private(turn: Turn) -> Turn:
    """For looking at what is theirs before it is known that there will be an answer to step aside for."""
    return turn.in_private() if turn.caller.in_group else turn


def is_connecting(turn: Turn) -> bool:
    return tally.count(f"connecting:{turn.person.id}", turn.now) > 0


def refuse_secret(turn: Turn, opening: str) -> None:
    turn.say(
        f"{opening}, and no model has seen it. Secrets don't belong in chat: your chat app keeps a copy, which I can't "
        "erase. Delete that message, and consider replacing the password or the private address."
    )
    with turn.refusals_said():
        _add(turn)


@capability.action("connect.add")
def _add(turn: Turn, opening: str = "") -> None:
    connections.require(turn.caller)
    tally.add(f"connecting:{turn.person.id}", _CONNECTING, turn.now)
    web.send_link(
        turn, PAGE, f"{opening}Connect a calendar or a mailbox on this page, and don't send its secrets here:"
    )


def _show(turn: Turn) -> None:
    own = connections.of(turn.caller)
    if not own:
        _add(turn, "Nothing is connected yet. ")
        return
    turn.only_looked = True
    tally.add(f"connecting:{turn.person.id}", _CONNECTING, turn.now)
    buttons = [button("Add or change", "connect.add").kept(), button("Sync now", "connect.sync")]
    buttons += [button(f"Disconnect {shorten(one.name, 30)}", "connect.ask", connection=one.id).kept() for one in own]
    entries = [f"**{escape(one.name)}** ({escape(one.host)})\n{_state(turn, one)}" for one in own]
    turn.say("\n\n".join(entries), Face("connections", buttons, "connections", menu=True))


def _state(turn: Turn, one: Connection) -> str:
    when = moment_text(one.read_at, turn.zone, turn.now)
    if one.kind == Kind.MAILBOX:
        use = "Mailbox, for reading" + (", and for sending what you approve." if one.access["smtp"] else " only.")
        return f"{use} " + (f"⚠️ {prose(one.problem)}" if one.problem else f"It worked {when}.")
    if events.is_stale(one, turn.now):
        return prose(f"⚠️ {wording.staleness(turn, one)}")
    gaps = f" ⚠️ {wording.gaps(one)}" if one.unreadable else ""
    return prose(f"Calendar, with {counted(events.to_come(one, turn.now), 'event')} to come. Read {when}.{gaps}")


@capability.action("connect.sync")
def _sync(turn: Turn) -> None:
    async def work() -> None:
        checks = [boxes.check(install.store, install.clock, box) for box in mailboxes]
        await asyncio.gather(install.crew.of(Syncer).refresh(calendars), *checks)

    install, calendars = turn.install, [one.id for one in connections.of(turn.caller, Kind.CALENDAR)]
    has_mail = Kind.MAILBOX in connections.kinds(turn.caller)
    mailboxes = boxes.of(turn.caller, install.fetcher) if has_mail else []
    raise Deferred(work, lambda later, _: _show(later.step_aside()))


def _choose(turn: Turn, name: str) -> None:
    words = [word for word in name.lower().split() if word not in _FILLER]
    kinds = dict.fromkeys(("calendars", "calender"), "calendar")
    kinds |= dict.fromkeys(("inbox", "email", "e-mail", "mail"), "mailbox")
    own = connections.of(turn.caller)
    found = connections.named(own, " ".join(kinds.get(word, word) for word in words))
    if not found:
        raise Refusal("Nothing like that is connected. /connect shows what is.")
    if len(found) == 1 and (words or len(own) == 1):
        _ask(turn, found[0].id)
        return
    buttons = [button(shorten(one.name, 40), "connect.ask", connection=one.id) for one in found]
    turn.say("Which shall I disconnect?", Face("disconnecting", [*buttons, LEAVE], asks=True))


@capability.action("connect.ask")
def _ask(turn: Turn, connection: str) -> None:
    found = connections.get(turn.caller, connection)
    goes = "its address, any password, and my copy of its events" if found.kind == Kind.CALENDAR else "its password"
    followers = len(anchors.following(found))
    more = f" {counted(followers, 'reminder')} would stay set, and no longer follow it." if followers else ""
    question = f"Disconnect {quoted(found.name)}? I'll delete {goes}.{more}"
    confirm(turn, question, button("Disconnect", "connect.remove", connection=found.id), "disconnecting")


@capability.action("connect.remove")
def _remove(turn: Turn, connection: str) -> None:
    name = connections.get(turn.caller, connection).name
    adrift = syncing.disconnect(turn.caller, connection, turn.now)
    lines = [f"Disconnected {quoted(name)}, and deleted what I held of it."]
    if adrift:
        lines.append("These stay set, but no longer follow their events:")
        lines += bullets(
            [f"{task_wording.title(one, 80)}: {task_wording.when(turn, one)}" for one in adrift], _MOST_LISTED
        )
    turn.say("\n".join(lines))
