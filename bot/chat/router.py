"""Gives each event its turn: a button, a command, a known phrase, or else the model.

Unless a handler hands off, a turn is one transaction, so it happens wholly or not at all.
"""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from bot.chat import attachments, buttons, door, headings, lapsed, trouble
from bot.chat.agent import talk
from bot.chat.agent.talk import Talk
from bot.chat.capability import Command
from bot.chat.face import RIGHTS
from bot.chat.guests import handover
from bot.chat.handoff import Deferred, Unanswered, outcome_unknown
from bot.chat.learning import shortcuts
from bot.chat.turn import Install, Turn, first_word
from core.delivery import cards, chats, outbox
from core.delivery.dispatcher import Ticket
from core.delivery.messages import (
    LONGEST_MESSAGE,
    ChatMoved,
    ChatReopened,
    Edited,
    Event,
    Incoming,
    Report,
    Said,
    Tapped,
)
from core.delivery.outcomes import Outcomes
from core.errors import Refusal
from core.people import guests, reach
from core.people.roles import Role
from core.schedule import upkeep

_COMMAND = re.compile(r"/(\w{1,32})(?:\s+(.*))?", re.DOTALL)


@dataclass(frozen=True)
class _Waiting:
    turn: Turn
    on: Deferred


_Next = Talk | _Waiting | None


async def handle(install: Install, event: Event, ticket: Ticket) -> None:
    def take(step: Callable[[datetime], _Next], now: datetime) -> _Next:
        following = step(now)
        if following is None:
            ticket.finish(now)
        return following

    following = await ticket.run(partial(take, partial(_route, install, event, ticket)))
    while isinstance(following, _Waiting):
        then = await following.on.wait(again=_dispatch)
        following = await ticket.run(partial(take, partial(_resume, following, then, ticket)))
    if following is not None:
        await following.run()


def _route(install: Install, event: Event, ticket: Ticket, now: datetime) -> _Next:
    match event:
        case ChatMoved(old, new) if chat := chats.find(old):
            chats.move(chat, new)
            upkeep.after_merge(chat, now)
        case ChatReopened(address) if chat := chats.find(address):
            outbox.reopen(chat, now)
        case Report():
            Outcomes(install.channels, trouble.message_undelivered).hear(ticket.channel.name, event, now)
        case Incoming() if turn := door.let_in(install, event, ticket, now):
            outbox.reopen(turn.place.chat, now)
            if turn.is_lapsed:
                return _attempt(_dispatch, lapsed.confine(turn), ticket)
            if not turn.caller.in_group:
                reach.gather(turn.person, turn.place, install.channels, now)
            # A turn that has begun with the model ends with it, whatever has changed since.
            recorded = ticket.recorded() if ticket.row.attempts > 1 else []
            if recorded and "started" in recorded[0]:
                turn.say(outcome_unknown(recorded[0]["started"]))
                return None
            handler = _carry_on if recorded else _dispatch
            if _is_with_staff(turn):
                return _attempt(handler, turn, ticket)
            return _attempt(partial(attachments.transcribe_first, then=handler), turn, ticket)
    return None


def _resume(waiting: _Waiting, then: Callable[[Turn], None], ticket: Ticket, now: datetime) -> _Next:
    turn = waiting.turn.later(now)
    if turn is None:
        return None
    turn.meter.charge(waiting.on.spends)
    return _attempt(then, turn, ticket)


def _attempt(handler: Callable[[Turn], None], turn: Turn, ticket: Ticket) -> _Next:
    try:
        with turn.refusals_said():
            before = cards.last_serial(turn.place)
            handler(turn)
            if not turn.only_looked:
                cards.overtake(turn.place, turn.person, before)
    except Unanswered as unanswered:
        turn.answering = None
        _alert(turn)
        if turn.is_lapsed:
            unanswered.explain(turn, lapsed.NOTICE)
            return None
        if work := attachments.opening(turn, unanswered):
            return _Waiting(turn, work)
        return talk.begin(turn, ticket, unanswered)
    except Deferred as deferred:
        if deferred.once:
            ticket.record(0, {"started": deferred.once})
            deferred.redo(turn)  # so that its card can't be pressed again meanwhile
        return _Waiting(turn, deferred)
    _alert(turn)
    return None


def _alert(turn: Turn) -> None:
    for alert in turn.install.face.alerts:
        alert(turn)


def _carry_on(turn: Turn) -> None:
    shortcuts.rephrase(turn)
    raise Unanswered


def _is_with_staff(turn: Turn) -> bool:
    return not turn.is_lapsed and guests.handover_of(turn.person) is not None


def _dispatch(turn: Turn) -> None:
    assert turn.incoming is not None
    match turn.incoming.content:
        case Tapped(button):
            buttons.tap(turn, button)
        case Edited(text) if len(text) <= LONGEST_MESSAGE:
            for handler in turn.install.face.edit_handlers:
                handler(turn, text)
        case Said() as said:
            _hear(turn, said)


def _hear(turn: Turn, said: Said) -> None:
    text = said.text.strip()
    if len(text) > LONGEST_MESSAGE:
        raise Refusal(f"That's too long for me: I read up to {LONGEST_MESSAGE:,} characters at a time.")
    if not (text or said.subject or said.attachments):
        raise Refusal("I didn't find any text in that. /help shows what I can do.")
    if _is_with_staff(turn) and not _COMMAND.fullmatch(text):
        return None if turn.words and _is_for_troth(turn, text) else handover.relay(turn, said)
    if not turn.words:
        raise Unanswered
    turn.replied_to = cards.shown_as(turn.place, said.quote.ref) if said.quote else None
    if _understood_with_heading(turn, said) if said.subject else _understood(turn, text):
        return None
    raise Unanswered


def _understood_with_heading(turn: Turn, said: Said) -> bool:
    def understood(reading: Said) -> bool:
        assert turn.incoming is not None
        return _understood(replace(turn, incoming=replace(turn.incoming, content=reading)), reading.text)

    if whole := headings.joined(said, turn.asked_at):
        return understood(whole) or buttons.hear(turn, said.text.strip())  # "5pm" may yet answer a question
    return _understood(turn, said.text.strip()) or understood(headings.with_text_as_topic(said, turn.asked_at))


def _is_for_troth(turn: Turn, text: str) -> bool:
    """A guest who is with staff keeps their rights, and can answer what Troth has only just asked."""
    newest = next(iter(buttons.within_reach(turn)), None)
    if newest is not None and not newest.passed and buttons.hear(turn, text):
        return True
    return any(listen(turn, text) for listen in RIGHTS.listeners)


def _understood(turn: Turn, text: str) -> bool:
    if _COMMAND.fullmatch(text):
        return _is_known(turn, text)
    # A learned phrase comes after the buttons, so that it can never press one.
    return buttons.hear(turn, text) or _is_known(turn, shortcuts.rephrase(turn) or text)


def _is_known(turn: Turn, text: str) -> bool:
    face = turn.install.face
    if command := _COMMAND.fullmatch(text):
        _command(turn, command[1].lower(), command[2] or "")
        return True
    name, rest = first_word(text)
    bare = face.commands.get(name) if turn.channel.bare_commands else None
    if bare and bare.bare.fullmatch(rest) and _is_open_to(turn, bare):
        face.run_command(turn, name, rest)
        return True
    return any(listen(turn, text) for listen in face.listeners)


def _command(turn: Turn, name: str, rest: str) -> None:
    commands = turn.install.face.commands
    if name in commands and not _is_open_to(turn, commands[name]):
        raise Refusal(f"/{name} is for members. /help shows what you can do.")
    if name in commands:
        turn.install.face.run_command(turn, name, rest)
    elif not turn.caller.in_group and not buttons.hear(turn, f"{name} {rest}", labels_only=True):  # as in /done
        # In a group it may be another bot's.
        close = difflib.get_close_matches(name, [one for one in commands if commands[one].is_for(turn.person)], n=1)
        raise Refusal(f"I don't know /{name}. " + (f"Did you mean /{close[0]}?" if close else "Try /help."))


def _is_open_to(turn: Turn, command: Command) -> bool:
    return turn.person.role != Role.GUEST or command.is_for(turn.person)
