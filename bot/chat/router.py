"""Gives each event its turn: a button, a command, a known phrase, or else the model.

Everything but a model turn is one transaction, so it happens wholly or not at all.
"""

import difflib
import re
from datetime import datetime

from bot.chat import door, trouble
from bot.chat.buttons import Buttons
from bot.chat.capability import Capability
from bot.chat.talk import Talk, Unanswered
from bot.chat.turn import Install, Turn
from core.agent.model import Model
from core.delivery import cards, chats, outbox
from core.delivery.dispatcher import Ticket
from core.delivery.messages import (
    LONGEST_MESSAGE,
    ChatMoved,
    ChatReopened,
    Edited,
    Event,
    Incoming,
    Said,
    Tapped,
)
from core.errors import Refusal
from core.schedule import tasks

_COMMAND = re.compile(r"/(\w{1,32})(?:\s+(.*))?", re.DOTALL)


class Router:
    def __init__(self, install: Install, face: Capability, model: Model | None) -> None:
        self._install = install
        self._face = face
        self._model = model
        self._buttons = Buttons(face.actions)

    async def handle(self, event: Event, ticket: Ticket) -> None:
        def begin(now: datetime) -> Talk | None:
            talk = self._route(event, ticket, now)
            if talk is None:
                ticket.finish(now)
            return talk

        if talk := await ticket.run(begin):
            await talk.run()

    def _route(self, event: Event, ticket: Ticket, now: datetime) -> Talk | None:
        match event:
            case ChatMoved(old, new) if chat := chats.find(old):
                chats.move(chat, new)
                tasks.renumber(chat)
            case ChatReopened(address) if chat := chats.find(address):
                outbox.reopen(chat, now)
            case Incoming() if turn := door.let_in(self._install, event, ticket, now):
                outbox.reopen(turn.place.chat, now)
                # A turn that has begun with the model ends with it, whatever has changed since.
                if ticket.row.attempts > 1 and ticket.recorded():
                    return self._talk(turn, ticket, Unanswered())
                return self._take_turn(turn, ticket)
        return None

    def _take_turn(self, turn: Turn, ticket: Ticket) -> Talk | None:
        try:
            with turn.refusals_said():
                match turn.incoming.content:
                    case Tapped(button):
                        self._buttons.tap(turn, button)
                    case Edited(text) if len(text) <= LONGEST_MESSAGE:
                        for handler in self._face.edit_handlers:
                            handler(turn, text)
                    case Said() as said:
                        self._hear(turn, said)
        except Unanswered as unanswered:
            return self._talk(turn, ticket, unanswered)
        return None

    def _hear(self, turn: Turn, said: Said) -> None:
        text = said.text.strip()
        if len(text) > LONGEST_MESSAGE:
            raise Refusal(f"That's too long for me: I read up to {LONGEST_MESSAGE:,} characters at a time.")
        if not text:
            return trouble.nothing_to_read(turn, said)
        if said.forwarded:
            raise Unanswered
        turn.replied_to = cards.shown_as(turn.place, said.quote.ref) if said.quote else None
        if command := _COMMAND.fullmatch(text):
            return self._command(turn, command[1].lower(), command[2] or "")
        if not (self._buttons.hear(turn, text) or any(listen(turn, text) for listen in self._face.listeners)):
            raise Unanswered
        return None

    def _command(self, turn: Turn, name: str, rest: str) -> None:
        if name in self._face.commands:
            self._face.commands[name].run(turn, rest)
        elif not turn.caller.in_group:  # there it may be another bot's
            close = difflib.get_close_matches(name, self._face.commands, n=1)
            raise Refusal(f"I don't know /{name}. " + (f"Did you mean /{close[0]}?" if close else "Try /help."))

    def _talk(self, turn: Turn, ticket: Ticket, unanswered: Unanswered) -> Talk | None:
        if self._model is None:
            unanswered.explain(turn, "isn't set up (the owner can add one with troth setup)")
            return None
        return Talk(self._face, self._model, ticket, turn, unanswered)
