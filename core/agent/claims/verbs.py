"""English verbs of doing, in every form."""

from enum import Enum, auto
from typing import NamedTuple

from core.agent.claims.facts import Act


class Verb(NamedTuple):
    act: Act
    """What it claims when its object is a reminder."""
    telling: bool
    """Whether it tells of a deed outside the conversation whatever its object: "scheduled" does, "added" does not."""


class Form(Enum):
    BASE = auto()
    PAST = auto()
    ING = auto()


_VERBS = {
    Verb(Act.SET, telling=True): "schedule snooze",
    Verb(Act.SET, telling=False): (
        "set create add make put enter program queue arrange pencil lock pop place activate enable configure mark slot"
        " stick plan confirm reset resume restore block line turn flag"
        " reactivate reinstate unpause"
    ),
    Verb(Act.CHANGED, telling=True): "reschedule postpone",
    Verb(Act.CHANGED, telling=False): (
        "move change update push shift adjust switch bump delay edit modify rename correct fix bring amend swap"
        " pause mute suspend skip hold tweak"
    ),
    Verb(Act.STARTED, telling=False): "start run launch trigger kick",
    Verb(Act.DELETED, telling=True): "cancel unschedule",
    Verb(Act.DELETED, telling=False): (
        "delete remove clear stop disable deactivate drop scrap erase dismiss kill wipe take ditch discard axe nix"
        " cross silence end tick purge archive complete retire"
    ),
    Verb(Act.OTHER, telling=True): (
        "save store memorize memorise jot send email text message book order pay reserve forward contact notify invite"
        " submit transfer purchase buy subscribe unsubscribe inform deliver"
    ),
    Verb(
        Act.OTHER, telling=False
    ): "note log record register write file commit ping call post share tell forget shoot fire",
}
_IRREGULAR_PAST = {
    "set": "set",
    "reset": "reset",
    "put": "put",
    "hold": "held",
    "run": "ran run",
    "make": "made",
    "stick": "stuck",
    "bring": "brought",
    "take": "took taken",
    "send": "sent",
    "pay": "paid",
    "buy": "bought",
    "write": "wrote written",
    "tell": "told",
    "shoot": "shot",
    "forget": "forgotten",
    "notify": "notified",
    "modify": "modified",
}


def _inflect(base: str, ending: str) -> list[str]:
    """Spell it both with and without a doubled consonant. A spelling that does not exist does no harm."""
    return [base.removesuffix("e") + ending, base + base[-1] + ending]


def _spellings(base: str, form: Form) -> list[str]:
    match form:
        case Form.BASE:
            return [base]
        case Form.PAST:
            return _IRREGULAR_PAST.get(base, "").split() or _inflect(base, "ed")
        case Form.ING:
            return _inflect(base, "ing")


VERBS = {
    form: {word: verb for verb, bases in _VERBS.items() for base in bases.split() for word in _spellings(base, form)}
    for form in Form
}
