"""Which memory someone means by a name, or by "that"."""

import re
from collections.abc import Sequence

from bot.chat.turn import Turn
from core.agent import agents, history
from core.delivery import cards
from core.memory import rights, values
from core.memory.fields import Field
from core.memory.values import Memory
from models.delivery import Card

LEARNED = "learned:"  # how the matter of a card about a learned fact begins
CONVERSATION = re.compile(r"(?i)(?:our |the |this )?(?:conversation|chat)")
_FILLER = {
    "my",
    "the",
    "about",
    "that",
    "i",
    "im",
    "m",
    "am",
    "is",
    "are",
    "a",
    "an",
    "to",
    "in",
    "of",
    "what",
    "where",
}


def named(turn: Turn, name: str) -> list[Memory]:
    """By a field's name, else by a value, else by part of a field's name, else by words of the quote."""
    wanted, everything = _words(name), values.of(turn.caller, turn.now)
    tests = (
        lambda one: wanted in _names(one.field),
        lambda one: set() < _words(one.shown) <= wanted or wanted <= _words(one.shown),
        lambda one: any(wanted <= known for known in _names(one.field)),
        lambda one: wanted <= _words(one.statement.quote) | _words(one.field.label),
    )
    return next((found for test in tests if wanted and (found := list(filter(test, everything)))), [])


def field_named(fields: Sequence[Field], name: str) -> Field | None:
    wanted = _words(name)
    found = [one for one in fields if wanted in _names(one)] or [
        one for one in fields if wanted and any(wanted <= known for known in _names(one))
    ]
    return found[0] if len(found) == 1 else None


def is_whole_name(field: Field | None, name: str) -> bool:
    """Give or take a word such as "preferred"."""
    plain = {"preferred", "favourite", "home", "usual", "best", "for"}
    return field is not None and _words(name) - plain in [known - plain for known in _names(field)]


def that(turn: Turn) -> list[Memory]:
    """Those in the message replied to, or else in the last thing that Troth said."""
    everything = values.of(turn.caller, turn.now)
    if not everything:
        return []
    text = last_said(turn)
    if isinstance(text, Card):
        subject = text.subject or ""
        if not subject.startswith(rights.subject(turn.person)) or subject.startswith(
            rights.subject(turn.person, LEARNED)
        ):
            return []
        face = cards.face_of(text)
        shown = {one for each in (face.buttons if face else ()) for one in each.args.get("memories", ())}
        return [one for one in everything if one.id in shown] or everything
    said = _words(text)
    found = [
        one
        for one in everything
        if set() < _words(one.shown) - {"yes", "no"} <= said or _words(one.field.label) <= said
    ]
    return found or (everything if re.search(r"(?i)you(?:'ve| have)? (?:told me|mentioned)", text) else [])


def last_said(turn: Turn) -> Card | str:
    """The message replied to, or else Troth's last. A card, unless the talk has moved on since."""
    if turn.replied_to and (turn.replied_to.subject or "").startswith(rights.subject(turn.person, LEARNED)):
        return turn.replied_to
    if turn.said and turn.said.quote and turn.said.quote.text:
        return turn.said.quote.text
    latest = cards.latest(turn.follows_on, turn.person, turn.asked_at)
    if latest and not latest[0].passed:
        return latest[0]
    past = history.recall(turn.caller, agents.current(turn.person).id, turn.now)
    return past[-1]["content"] if past else ""


def _names(field: Field) -> list[set[str]]:
    return [_words(field.label), _words(field.key)]


def _words(text: str) -> set[str]:
    words = set(re.findall(r"[^\W_]+", text.casefold().replace("favorite", "favourite"))) - _FILLER
    return {re.sub(r"(?<=\w{3})(?:ies|y|s)$", "", word) for word in words}
