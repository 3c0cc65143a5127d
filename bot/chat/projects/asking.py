"""Questions that are answered in free words, so that nothing needs a command."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from bot.chat.buttons import LEAVE
from bot.chat.capability import Capability, Listener
from bot.chat.turn import Turn
from core.delivery import cards
from core.delivery.cards import Button, Face
from core.schedule import grammar
from models.delivery import Card

_WAITS = timedelta(hours=1)
_Handler = Callable[..., None]
_BACKING_OUT = re.compile(
    r"(?i)(?:oh |no,? |actually,? )*(?:cancel|undo|skip|forget it|never ?mind|not now)(?: that| it)?[.!]*"
)
_ASIDE = re.compile(r"(?i)(?:stop|help|ok(?:ay)?|yes|thanks|thank you)[.!]*")
_QUESTION = re.compile(r"(?is)(?:what|why|how|when|where|who|which|can|could|do|does|is|are|should)\b.*\?")
requests: list[Listener] = []  # the phrases of projects and goals, which are obeyed even while a question is open


def ask(turn: Turn, question: str, about: str, awaits: Button, *choices: Button) -> None:
    turn.only_looked = True
    turn.say(question, Face(about, [*choices, LEAVE], subject="projects:question", asks=True, awaits=awaits))


def answer(
    capability: Capability, name: str, fits: Callable[..., bool] = lambda *_, **__: True
) -> Callable[[_Handler], _Handler]:
    """Handle the answer to `ask`, which comes as `text`. A button of that name may bring its own.

    Words that `fits` turns down, given the handler's arguments, are taken as talk of something else.
    """

    def register(handler: _Handler) -> _Handler:
        @capability.action(name)
        def hear(turn: Turn, text: str, **args: Any) -> bool:
            card = turn.answering
            is_typed = turn.said and card and card.content
            if is_typed and _is_dealt_with(turn, text):
                return True
            if card and is_typed and not _is_an_answer(turn, card, text, partial(fits, turn, text, **args)):
                cards.close(card)
                return False
            handler(turn, text=text, **args)
            return True

        return handler

    return register


def _is_dealt_with(turn: Turn, text: str) -> bool:
    """Words such as "cancel" or "close the project" must never become the reason for a waiver."""
    if _BACKING_OUT.fullmatch(text) and not _has_lapsed(turn, turn.answering):
        turn.say("Nothing was changed.")
        return True
    if turn.replied_to is not None:
        return False
    card, turn.answering = turn.answering, None
    with turn.refusals_said():  # so that the question is closed even if the request is refused
        if not any(listen(turn, text) for listen in requests):
            turn.answering = card
            return False
    return True


def _has_lapsed(turn: Turn, card: Card | None) -> bool:
    is_behind = card is None or card.passed or card.overtaken or turn.now - (card.shown_at or turn.now) > _WAITS
    return is_behind and turn.replied_to is None


def _is_an_answer(turn: Turn, card: Card, text: str, fits: Callable[[], bool]) -> bool:
    """Any words could be one, so it has to follow the question directly, and not be a request of its own."""
    if (
        _has_lapsed(turn, card)
        or _ASIDE.fullmatch(text)
        or (turn.replied_to is None and (_QUESTION.fullmatch(text) or not fits()))
    ):
        return False
    return not ("remind" in text.lower() and grammar.read(text, turn.asked_at))
