"""Claims about how things now stand, which name no deed."""

import re

from core.agent.claims.facts import Act
from core.agent.claims.shapes.clause import ADVERBS, Clause
from core.agent.claims.subjects import subject
from core.agent.claims.wording import MESSAGE, PRONOUN, REMINDER, REPORT, STORE, phrase

# What a state can be said of. Only a reminder is Troth's affair by its name alone.
_REMINDER = phrase(rf"{REMINDER}|{REPORT}|watch|tracking|monitoring|mode")
_ROUTINE = phrase("routines?")
_MESSAGE = phrase(MESSAGE)
_LIST = phrase(rf"{STORE}|reminders|slate")
_ANYTHING = re.compile("")

_IS = rf"(?:is|are|(?:has|have) been) {ADVERBS}"
_WILL = rf"(?:will|should) {ADVERBS}"
_ENDS = r"(?=\W*\Z| (?:for|again|now|and|from|until|at|on|every|starting|then)\b)"
_STATES = (
    (_REMINDER, rf"{_IS}(?:on hold|on pause|back on)|{_WILL}(?:resume|start again|pick (?:back )?up)", Act.CHANGED),
    (_REMINDER, rf"{_WILL}(?:follow|use)(?=.* time)", Act.OTHER),
    (
        _REMINDER,
        rf"{_IS}(?:locked in|in place|in the (?:books|system|queue)|on the books|(?:down|in) for"
        r"|(?:headed|coming) your way)"
        rf"|{_IS}(?:up and running|running|ticking|active|live|on|good to go|ready to go|armed){_ENDS}"
        rf"|now (?:goes off|fires|repeats|runs|covers|includes|at)|is now an? (?:\w+ )?{REMINDER}",
        Act.STANDS,
    ),
    (_REMINDER, rf"{_IS}(?:gone|off (?:your|the) \w+|history)(?=\W*\Z| from| now| for)", Act.DELETED),
    (_LIST, rf"{_IS}(?:now (?:empty|clear|clean)|(?:empty|clear|clean) now)|is now (?:empty|clear)", Act.DELETED),
    (_ROUTINE, rf"{_IS}(?:under ?way|running|in progress)|has (?:started|begun|kicked off)", Act.STARTED),
    (
        _MESSAGE,
        rf"(?:(?:has|have) {ADVERBS}gone|{ADVERBS}went) (?:out|through|to)|{_IS}(?:on (?:its|their|the) way|out\W*\Z)",
        Act.OTHER,
    ),
    (_ANYTHING, rf"{_IS}(?:on|in) (?:(?:your|my|the) (?:\w+ )?(?:calendar|diary)|my (?:notes|memory))", Act.OTHER),
    (_ANYTHING, rf"{_IS}(?:on|in) (?:your|the) (?:\w+ )?(?:list|reminders|tasks|schedule){_ENDS}", Act.STANDS),
)
_NOUN = r"(?P<noun>(?:(?!(?:not?|nothing|if|once|when|whether|make|check|sure|until|like|think|hope|glad) )\S+ ){1,6}?)"
_PATTERNS = [(kind, re.compile(rf"{_NOUN}(?:{state})(?!\w)"), act) for kind, state, act in _STATES]
_ANY_STATE = phrase("|".join(state for _, state, _ in _STATES))
_SETTING = phrase(
    r"(?:you are now|(?:all )?times (?:will be|are now)) (?:on|set to|in) \S+(?: \S+)? time"
    r"|your (?:time ?zone|name) is now"
)


def state(clause: Clause) -> Act | None:
    """Thursday is locked in. It's on your calendar. The invite has gone out."""
    text, request = clause.text, clause.request
    if not request.may_want_deed:
        return None
    if _SETTING.match(text):
        return Act.OTHER
    if not _ANY_STATE.search(text):
        return None
    for kind, pattern, act in _PATTERNS:
        if found := pattern.match(text):
            noun = found["noun"].strip()
            unnamed = PRONOUN.match(noun) or (clause.timed and not subject(noun))
            if kind is _MESSAGE and request.confiding:  # "it's on its way" may be said of anything
                unnamed = False
            if kind.search(noun) or (unnamed and not request.own_doing):
                return act
    return None


_SOME = rf"(?:\S+ ){{0,2}}(?:{REMINDER}|tasks?)"
_PLANNED = r"(?:set|scheduled|planned|coming up|due|on your (?:list|schedule))"
_DENIAL = phrase(
    rf"(?:you {ADVERBS}have(?: got)?|there (?:is|are)|i (?:see|found)) {ADVERBS}(?:no {_SOME}|nothing {_PLANNED})"
    rf"|(?:you {ADVERBS}(?:do not have|have not got)|i do not see|there (?:is|are) not) "
    rf"(?:(?:any|a) {_SOME}|anything {_PLANNED})"
    rf"|no (?:upcoming |active )?reminders(?=\W*\Z| (?:set|scheduled|for|on|this|next|today|tomorrow))"
    rf"|nothing (?:is )?(?:scheduled|planned|coming up)|your (?:reminder )?list is empty"
)
# These narrow a denial in ways that are not followed up.
_NARROWED = phrase(
    r"other|else|more|new|further|left|after|before|until|between|except|besides|apart|but|that|it|then|such|matching"
    r"|recurring|repeating|paused|overdue|past|later|earlier|yet|rest"
)


def denial(clause: Clause) -> Act | None:
    """You have no reminders this week."""
    if clause.request.editing or clause.request.explaining or clause.offered:
        return None
    return Act.ABSENT if _DENIAL.match(clause.text) and not _NARROWED.search(clause.text) else None
