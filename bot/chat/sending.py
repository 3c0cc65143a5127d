"""Sending something elsewhere: at once to the person's own accounts, and to anyone else only on their say-so."""

import re
from datetime import timedelta

from bot import connectors
from bot.chat.buttons import decline
from bot.chat.capability import Capability, button
from bot.chat.turn import Turn, first_word, name_of, quoted
from channels.terminal.channel import Terminal
from core.agent.claims import Fact
from core.agent.tools import Result
from core.delivery import chats, outbox
from core.delivery.cards import Face
from core.delivery.chats import Place
from core.delivery.markdown import escape
from core.delivery.messages import LONGEST_MESSAGE, Address
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, reach, tally
from core.people.roles import Role
from core.text import shorten

capability = Capability()
TO_OTHERS_A_DAY = 20
_BEFORE_WHERE = re.compile(r"(?i)\A(?:(?:this|that|it|to|me|my|on|by|via) +)+")


def _has_somewhere(turn: Turn) -> bool:
    """With a single chat app there is nowhere else, and the prompt is the smaller without the tool."""
    channels = turn.install.channels
    others = channels.keys() - {Terminal.name, turn.place.chat.channel}
    return bool(others) or any(channel.outside_chat("someone@example.org") for channel in channels.values())


def _approval(turn: Turn, to: str, **_: str) -> str | None:
    return None if _own(turn, to) else _outside(turn, to).chat


@capability.tool(
    "Send text to the person on another of their channels, or to an email address.",
    acts=True,
    applies=_has_somewhere,
    approval=_approval,
    to='For the person themselves a channel, such as "email" or "slack"; otherwise the address',
    text="The whole message. Its first line is the subject",
)
def send_message(turn: Turn, to: str, text: str) -> Result:
    if _send(turn, to, text):
        return Result(f"Sent by {to}.", [Fact(to, None, deed="sent")], acted=True)
    return Result("Not sent yet: the person has been asked to approve it. Add nothing.", acted=True)


@capability.command(
    "send",
    "Send something to your other accounts",
    usage="/send email the gate code is 4711 (or in reply to a message, just /send email)",
    addressed=rf"(?:{'|'.join(connectors.NAMES)}|\S+@\S+)\b.*",
)
def _command(turn: Turn, rest: str) -> None:
    to, text = first_word(_BEFORE_WHERE.sub("", rest))
    to = to.rstrip(",")
    text = text or (turn.said.quote.text if turn.said and turn.said.quote else "")
    if not (to and text):
        raise Refusal(
            "Say where and what, such as /send email the gate code is 4711. Or reply to a message: /send email"
        )
    _send(turn, to, escape(text))


@capability.phrase(
    r"(?P<verb>e-?mail) (?:this|that|it) to me|(?:send|forward) (?:this|that|it) to (?:me (?:on|by|via)|my) (?P<to>\w+)"
)
def _by_words(turn: Turn, verb: str, to: str) -> bool:
    """Without a reply, only the model knows what "it" is."""
    to = "email" if verb else to.lower()
    if not (turn.said and turn.said.quote and turn.said.quote.text and to in turn.install.channels):
        return False
    _command(turn, to)
    return True


def _send(turn: Turn, to: str, markdown: str) -> bool:
    """False if it waits for approval."""
    if turn.person.role == Role.GUEST:
        raise Refusal("That is for members.")
    if len(markdown) > 4 * LONGEST_MESSAGE:
        raise Refusal("That is too long to send.")
    if place := _own(turn, to):
        outbox.post(place, Message(markdown), turn.now, person=turn.person, tried=[])
        title = turn.install.title_of(place.chat.channel)
        if reach.works(place.chat, turn.install.channels, turn.now):
            turn.say(f"On its way to you by {title}.")
        else:
            turn.say(f"{title} can't take a message for you just now, so it comes by another way, or when you write.")
        return True
    address = _outside(turn, to)
    if turn.is_approved:
        _send_outside(turn, address.chat, markdown)
        return True
    buttons = [button("Send", "send.outside", to=address.chat, markdown=markdown), decline("No", "Nothing was sent.")]
    turn.step_aside().say(
        f"Send this to **{escape(address.chat)}**? Nothing has been sent yet.\n\n{markdown}",
        Face(f"sending to {address.chat}", buttons, asks=True, guarded=True),
    )
    return False


@capability.action("send.outside")
def _send_outside(turn: Turn, to: str, markdown: str) -> None:
    if turn.person.role == Role.GUEST:
        raise Refusal("That is for members.")
    if tally.add(f"outside:{turn.person.id}", timedelta(days=1), turn.now) > TO_OTHERS_A_DAY:
        raise Refusal(f"I write to others at most {TO_OTHERS_A_DAY} times a day for one person, so that wasn't sent.")
    signature = f"_Sent for {name_of(turn.person)} by their assistant. Replies to this address don't reach them._"
    reach.post_for(turn.person, chats.enter(_outside(turn, to)), Message(f"{markdown}\n\n{signature}"), turn.now)
    turn.say(f"On its way to {quoted(to)}. I'll tell you if it comes back.")


def _own(turn: Turn, to: str) -> Place | None:
    wanted = to.casefold().removeprefix("my ").replace("e-mail", "email")
    for account in reversed(accounts.of(turn.person)):
        if wanted in (account.channel, account.external_id.casefold()):
            return Place(account.chat)
    return None


def _outside(turn: Turn, to: str) -> Address:
    for channel in turn.install.channels.values():
        if chat := channel.outside_chat(to):
            return Address(channel.name, chat)
    linked = ", ".join(reach.linked_channels(turn.person))
    raise Refusal(f"I can't send to “{shorten(to, 60)}”, so nothing was sent. You are on: {linked}. /link adds more.")
