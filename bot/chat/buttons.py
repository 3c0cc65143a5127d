"""Answering a card: by a tap, by typing a label or a number, or in free words."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.chat import assent
from bot.chat.capability import Capability, button
from bot.chat.handoff import answering
from bot.chat.turn import Turn, quoted
from core.delivery import cards
from core.delivery.cards import Button, Face, Press
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people.roles import Role
from core.schedule.timing.words import MONTHS, WEEKDAYS
from core.text import shorten
from models.delivery import Card

Option = tuple[str, Button]
UNDO = "Undo"
_DECLINE = "decline"
FINAL = "This can't be undone."
_MOST_CHOICES = 8
_BACKING_OUT = {"never mind", "nevermind", "nvm", "cancel", "cancel that", "forget it"}

capability = Capability()


def decline(label: str, answer: str) -> Button:
    """A button that changes nothing."""
    return button(label, _DECLINE, answer=answer).declining()


LEAVE = decline("Leave it", "Nothing was changed.")


def menu(about: str, buttons: Sequence[Button], subject: str, undo: Button | None = None) -> Face:
    """After a change it is the receipt too, whose Undo a later look at the same thing must not outdate."""
    return Face(about, [*buttons, undo] if undo else buttons, subject + ":changed" * bool(undo), menu=True)


def confirm(turn: Turn, question: str, agree: Button, about: str, subject: str | None = None) -> None:
    """Ask before what has no Undo."""
    turn.only_looked = True
    turn.say(f"{question} {FINAL}", Face(about, [agree, LEAVE], subject, asks=True, guarded=True))


def pick(turn: Turn, verb: str, options: Sequence[Option]) -> None:
    """Ask which of these to act on. Each is a line, and a button that is labelled with its name.

    The lines are numbered as the buttons are, so a typed number means the same on every channel.
    """
    turn.only_looked = True
    shown = list(enumerate(options[:_MOST_CHOICES], start=1))
    lines = [f"Which one shall I {verb}?", *(f"{n}. {line}" for n, (line, _) in shown)]
    buttons = [replace(one, label=f"{n}. {shorten(one.label, 30)}") for n, (_, one) in shown]
    if len(options) == 1:
        lines, buttons = [f"{verb.title()} this one?", options[0][0]], [replace(options[0][1], label=verb.title())]
    elif unshown := len(options) - len(shown):
        lines.append(f"\n{unshown:,} more fit. For one of those, give more of its words, or its number from the list.")
    awaits = button("", "pick", lines=[line for _, (line, _) in shown]) if len(options) > 1 else None
    turn.say("\n".join(lines), Face(verb, [*buttons, LEAVE], asks=True, awaits=awaits))


@capability.action("pick")
def _pick_by_words(turn: Turn, text: str, lines: list[str]) -> bool:
    """ "The Monday one", or "call the bank", if only one line has those words."""
    card, wanted = turn.answering, _words(text) - {"the", "one", "my", "on", "please"}
    fitting = [index for index, line in enumerate(lines) if wanted and wanted <= _words(line)]
    if card is None or card.passed or len(fitting) != 1 or text.endswith("?") or "".join(wanted).isdecimal():
        return False
    tap(turn, cards.button_id(card.id, fitting[0]))
    return True


def _words(text: str) -> set[str]:
    return {word[:3] if word.title() in WEEKDAYS + MONTHS else word for word in re.findall(r"\w+", text.casefold())}


def backs_out(text: str, *, or_no: bool = False) -> bool:
    """Whether this, in answer to a question, withdraws it. Where "no" may be an answer, it doesn't."""
    return text.casefold().strip(" .!") in _BACKING_OUT | ({"no", "stop"} if or_no else set())


def tap(turn: Turn, button_id: str) -> None:
    found = cards.find(turn.place, button_id)
    if found is None:
        raise Refusal("That button has expired. /tasks shows what is set.")
    card, index = found
    face = cards.face_of(card)
    if face is None or index >= len(face.buttons) or not cards.may_use(card, turn.person):
        return  # a second tap, or someone else's, needs no answer
    if face.asks and card.superseded:
        raise Refusal("That question is out of date: there is a newer one below it.")
    carry_out(turn, Press(card, face, face.buttons[index]))


def hear(turn: Turn, text: str, *, labels_only: bool = False) -> bool:
    """Take typed text as the answer to a card, if it is one."""
    candidates, replied = within_reach(turn), turn.replied_to is not None
    if turn.said and turn.said.may_be_tap and _asks_which_was_tapped(turn, candidates):
        return True
    presses = _distinct(
        cards.typed(candidates, _as_item(turn, text, candidates) or _as_label(text, candidates), replied=replied)
    )
    if text.casefold().strip(" .!") == "undo":  # as a wish it means the last change, however many could be undone
        presses = presses[:1]
    # "3" after "When?" is a time, whichever older cards have a third button.
    question = None if labels_only else cards.open_question(candidates, turn.now, replied=replied)
    if question and question.card.passed and text.isdecimal() and not replied:
        question = None  # after an aside, a number more likely answers that
    if question and all(press.card is not question.card for press in presses):
        turn.answering = question.card
        with answering(question.card):
            is_answer = turn.install.face.actions[question.button.action](turn, text=text, **question.button.args)
        if is_answer:
            cards.close(question.card)
            return True
        turn.answering = None
    if not presses and (meant := _yes_or_no(text, candidates)) and _is_a_request(meant.face):
        if replied:
            carry_out(turn, meant)
        else:
            _ask_which(turn, [meant])
        return True
    if len(presses) == 1 and not _is_doubtful(turn, presses[0], text):
        carry_out(turn, presses[0])
    elif presses:
        _ask_which(turn, presses)
    return bool(presses)


def within_reach(turn: Turn) -> list[Card]:
    """The cards that typing may answer, newest first."""
    if turn.replied_to is None:
        return cards.recent(turn.follows_on, turn.person, turn.asked_at)
    return [turn.replied_to] if cards.may_use(turn.replied_to, turn.person) else []


@capability.command("undo", "Take back the last change", role=Role.GUEST)
def _undo(turn: Turn, _: str) -> None:
    own = [card for card in within_reach(turn) if card.person_id == turn.person.id or card is turn.replied_to]
    presses = cards.typed(own, UNDO)
    if not presses:
        raise Refusal("There is nothing to undo.")
    if _is_doubtful(turn, presses[0], UNDO):
        is_past_one = presses[0].card.overtaken and not turn.caller.in_group  # from a group, its Undo may be in private
        _ask_which(turn, presses[:1], "The last thing that you did has no Undo. " * is_past_one)
    else:
        carry_out(turn, presses[0])


@capability.phrase(r"undo(?: that| it| the last one)?")
def _undo_by_words(turn: Turn) -> None:
    _undo(turn, "")


@capability.action(_DECLINE)
def _decline(turn: Turn, answer: str) -> None:
    turn.only_looked = True
    turn.say(escape(answer))


@capability.action("which")
def _which(turn: Turn, meant: str) -> None:
    """Stands for a press of another card's button."""
    tap(turn, meant)
    if turn.answering is not None:
        turn.say("That one has been answered already.")


def carry_out(turn: Turn, press: Press, **more: object) -> None:
    if not press.button.keeps_card:
        cards.close(press.card)
        turn.answering = turn.answering or press.card
    with answering(None if press.button.keeps_card else press.card):
        turn.install.face.actions[press.button.action](turn, **press.button.args, **more)


def _is_doubtful(turn: Turn, press: Press, text: str) -> bool:
    if turn.replied_to is None:
        if press.card.passed and not (turn.said and turn.said.text.startswith("/")):
            return True  # the word may belong to the talk since
        if press.card.overtaken and press.button.label == UNDO:
            return True  # the last change was another, which has no Undo
    # Where buttons show no numbers, "2" may mean #2.
    unnumbered = not turn.channel.shows_numbers([one.label for one in press.face.buttons])
    is_guarded = press.face.guarded and turn.replied_to is None
    is_item = press.button.label.removeprefix("Open ").lstrip("#") == text.strip("#. ")
    return unnumbered and not is_item and (is_guarded or "#" in press.button.label) and text.strip("#. ").isdecimal()


def _asks_which_was_tapped(turn: Turn, candidates: list[Card]) -> bool:
    """Typed words are about the latest card, but a tap may be on any. The one for an Undo may even be out of reach."""
    label = turn.words.strip()
    presses = _distinct([one for card in candidates for one in cards.typed([card], label) if one.button.label == label])
    if is_unclear := len(presses) > (0 if label == UNDO else 1):
        _ask_which(turn, presses)
    return is_unclear


def _distinct(presses: list[Press]) -> list[Press]:
    """A list that is shown twice offers the same twice."""
    return [one for at, one in enumerate(presses) if all(one.button != newer.button for newer in presses[:at])]


def _as_item(turn: Turn, text: str, candidates: list[Card]) -> str | None:
    """Where buttons show no numbers, a number after a list can only mean that item."""
    number = text.strip("#. ")
    face = cards.face_of(candidates[0]) if candidates and number.isdecimal() and not candidates[0].passed else None
    labels = [one.label for one in face.buttons] if face and face.menu else []
    if not labels or (turn.channel.shows_numbers(labels) and "#" not in text):
        return None
    return next((label for label in labels if label in (f"Open {number}", f"Open #{number}")), None)


def _as_label(text: str, candidates: list[Card]) -> str:
    press = _yes_or_no(text, candidates)
    return press.button.label if press and press.face.asks else text


def _yes_or_no(text: str, candidates: list[Card]) -> Press | None:
    """Read "yes" or "no" as a button of the latest card, if that has only one way to agree or not."""
    agrees = assent.answer(text) if candidates and not candidates[0].passed else None
    face = None if agrees is None else cards.face_of(candidates[0])
    fitting = [one for one in face.buttons if one.declines != agrees and one.label != UNDO] if face else []
    return Press(candidates[0], face, fitting[0]) if face and len(fitting) == 1 else None


def _is_a_request(face: Face) -> bool:
    """A weighty question that came unasked, perhaps just as the person was answering something else."""
    return face.guarded and not face.menu and any(one.declines for one in face.buttons)


def not_an_answer(turn: Turn) -> str:
    """For "yes, but…" on its way to the model, which the person may take to have settled Troth's question."""
    latest = next(iter(within_reach(turn)), None) if assent.opens_with_one(turn.words) else None
    face = cards.face_of(latest) if latest and not latest.passed else None
    if face is None or face.awaits or not (face.asks and face.buttons):
        return ""
    labels = " or ".join(quoted(one.label) for one in face.buttons[:_MOST_CHOICES])
    return f"_I haven't taken that as your answer about {quoted(face.about, 60)}. To answer, say {labels}._"


def _ask_which(turn: Turn, presses: list[Press], opening: str = "") -> None:
    turn.only_looked = True
    choices = []
    for press in presses[:_MOST_CHOICES]:
        label = press.button.label + ("" if "#" in press.button.label else f": {shorten(press.face.about, 40)}")
        meant = cards.button_id(press.card.id, press.face.buttons.index(press.button))
        choices.append(button(label.replace("#", "no. "), "which", meant=meant))
    question = "Which do you mean?" if len(choices) > 1 else f"Do you mean “{escape(choices[0].label)}”?"
    turn.say(opening + question, Face("which", choices if len(choices) > 1 else [*choices, LEAVE], asks=True))
