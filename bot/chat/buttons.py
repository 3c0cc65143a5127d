"""Answering a card: by a tap, by typing a label or a number, or in free words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.chat.capability import Capability, button
from bot.chat.turn import Turn, shorten
from core.delivery import cards
from core.delivery.cards import Button, Face, Press
from core.delivery.markdown import escape
from core.errors import Refusal
from models.delivery import Card

UNDO = "Undo"
_WHICH = "which"  # handled here, as it stands for a press of another card's button
_DECLINE = "decline"
_MOST_CHOICES = 6
_YES = {"yes", "y", "yep", "yeah", "sure", "ok", "okay", "yes please", "do it", "go ahead"}
_NO = {"no", "n", "nope", "no thanks", "never mind", "nevermind"}

capability = Capability()


def decline(label: str, answer: str) -> Button:
    """A button that changes nothing. Typing "no" presses it too."""
    return button(label, _DECLINE, answer=answer)


@capability.action(_DECLINE)
def _decline(turn: Turn, answer: str) -> None:
    turn.say(escape(answer))


@dataclass(frozen=True)
class Buttons:
    actions: Mapping[str, Callable[..., bool | None]]

    def tap(self, turn: Turn, button_id: str) -> None:
        found = cards.find(turn.place, button_id)
        if found is None:
            raise Refusal("That button has expired. /tasks shows what is set.")
        card, index = found
        face = cards.face_of(card)
        # A second tap, or someone else's, needs no answer.
        if face is not None and index < len(face.buttons) and cards.may_use(card, turn.person):
            self._press(turn, Press(card, face.buttons[index]))

    def hear(self, turn: Turn, text: str) -> bool:
        """Take typed text as the answer to a card, if it is one."""
        candidates = _within_reach(turn)
        presses = cards.typed(candidates, _as_label(text, candidates), replied=turn.replied_to is not None)
        # "3" after "When?" is a time, whichever older cards have a third button.
        question = cards.open_question(candidates, replied=turn.replied_to is not None)
        if question and all(press.card is not question.card for press in presses):
            turn.answering = question.card
            if self.actions[question.button.action](turn, text=text, **question.button.args):
                cards.close(question.card)
                return True
            turn.answering = None
        if len(presses) > 1:
            _ask_which(turn, presses)
        elif presses:
            self._press(turn, presses[0])
        return bool(presses)

    def undo(self, turn: Turn) -> None:
        """Press Undo on the card replied to, or else on this person's latest that has one."""
        own = [card for card in _within_reach(turn) if card.person_id == turn.person.id or card is turn.replied_to]
        presses = cards.typed(own, UNDO)
        if not presses:
            raise Refusal("There is nothing to undo.")
        self._press(turn, presses[0])

    def _press(self, turn: Turn, press: Press) -> None:
        cards.close(press.card)
        turn.answering = turn.answering or press.card
        if press.button.action != _WHICH:
            self.actions[press.button.action](turn, **press.button.args)
            return
        self.tap(turn, press.button.args["button"])
        if turn.answering is not None:
            turn.say("That one has been answered already.")


def _within_reach(turn: Turn) -> list[Card]:
    if turn.replied_to is None:
        return cards.recent(turn.place, turn.person, turn.now)
    return [turn.replied_to] if cards.may_use(turn.replied_to, turn.person) else []


def _as_label(text: str, candidates: list[Card]) -> str:
    """Read "yes" or "no" as a button of the latest card, if that is a question with only one way to agree or not."""
    word = " ".join(text.casefold().replace(",", " ").split()).rstrip(".!")
    face = cards.face_of(candidates[0]) if candidates and word in _YES | _NO else None
    if face is None or not face.asks:
        return text
    fitting = [one for one in face.buttons if (one.action == _DECLINE) == (word in _NO) and one.label != UNDO]
    return fitting[0].label if len(fitting) == 1 else text


def _ask_which(turn: Turn, presses: list[Press]) -> None:
    choices = []
    for press in presses[:_MOST_CHOICES]:
        face = cards.face_of(press.card)
        assert face is not None
        button_id = cards.button_id(press.card.id, face.buttons.index(press.button))
        choices.append(button(f"{press.button.label}: {shorten(face.about, 40)}", _WHICH, button=button_id))
    turn.say("Which do you mean?", Face("which", choices, asks=True))
