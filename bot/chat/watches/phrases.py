"""Changes to a watch in plain words, and which watch those mean."""

import re

from bot.chat.capability import Capability
from bot.chat.handoff import Unanswered
from bot.chat.turn import Turn
from bot.chat.watches.changing import VERB, VERBS, act_on, edit, not_found
from core.delivery import cards
from core.delivery.markdown import prose
from core.watch import finding, spans
from models.watch import Watch

capability = Capability()
_NOUN = r"(?:watch|watcher|monitor)"
_THAT = rf"(?:that|this|it)(?: one| {_NOUN})?|(?:the|my)(?: last)? {_NOUN}"
_WHICH = (
    rf"(?:(?P<that>{_THAT})|(?:(?:my|the) )?(?:{_NOUN} (?:on |for |number )?(?P<after>.+?)|(?P<before>.+?) {_NOUN}))"
)
_DELIVERY = r"(?:(?:by|via|on|to) (?:e-?mail|slack|telegram|whatsapp|terminal|all channels)|everywhere|as usual)"


@capability.phrase(
    r"(?:(?:you can )?(?:stop|quit)|(?P<pause>pause)|(?P<resume>resume)) (?:watching|monitoring|tracking|following)"
    r"(?: (?:(?P<that>it|that|this)|(?P<name>.+)))?"
    r"|(?:unwatch|(?:don't|no need to) watch) (?P<other>.+?)(?: any ?more)?",
    longest=2_200,
)
def _stop_watching(turn: Turn, pause: str, resume: str, that: str, name: str, other: str) -> bool:
    action, every_one = (pause or resume or "delete").lower(), finding.listed(turn.caller)
    if not every_one:
        return False
    found = _named(turn, name or other) if name or other else _that(turn) or every_one
    act_on(turn, action, found)
    return True


@capability.phrase(rf"{VERB} {_WHICH}(?: (?P<change>(?:for|by|until|till) .+))?|(?:scratch|forget) (?P<it>that|it)")
def _by_verb(turn: Turn, verb: str, change: str, it: str, **which: str) -> bool:
    action = VERBS.get(verb.lower(), "delete")
    found = _meant(turn, **which | ({"that": it} if it else {}))
    if not found or (change and action != "extend"):
        return False
    action, args = edit(change, turn) if change else (action, {})
    act_on(turn, action, found, **args)
    return True


@capability.phrase(rf"(?:check|run|poll|make) {_WHICH} (?P<change>{spans.CADENCE})")
@capability.phrase(
    rf"(?:send|deliver) (?:the alerts (?:of|for|from) )?{_WHICH}(?:'s alerts| alerts)? (?P<change>{_DELIVERY})"
)
def _edit_by_words(turn: Turn, change: str, **which: str) -> bool:
    if found := _meant(turn, **which):
        action, args = edit(change, turn)
        act_on(turn, action, found, **args)
    return bool(found)


def _meant(turn: Turn, that: str, after: str, before: str) -> list[Watch]:
    """Nothing, if the words may well be about something other than a watch."""
    if not that:
        return finding.by_name(turn.caller, after or before) or (
            _named(turn, after) if after.strip("#").isdecimal() else []
        )
    return _that(turn) or (finding.listed(turn.caller) if re.search(_NOUN, that, re.IGNORECASE) else [])


def _that(turn: Turn) -> list[Watch]:
    """The watch of the card that was replied to, or of the one just above."""
    card = turn.replied_to or next(iter(cards.latest(turn.follows_on, turn.person, turn.asked_at)), None)
    if card is None or (turn.replied_to is None and (card.passed or (turn.said and turn.said.quote))):
        return []
    watch = finding.find(turn.caller, (card.subject or "").partition(":")[0])
    return [watch] if watch else []


def _named(turn: Turn, name: str) -> list[Watch]:
    """If no watch fits, the model may know better."""
    if found := finding.by_name(turn.caller, name):
        return found
    raise Unanswered(lambda turn: turn.say(prose(not_found(name))), wants_action=True)
