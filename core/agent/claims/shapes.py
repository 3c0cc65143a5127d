"""The shapes that a claim takes in English.

Each shape reads one simplified clause from its first word. That alone sets aside most of what only resembles a claim:
"shall I set", "if I set", "I could not set" and "you said I set" all begin with something else.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from core.agent.claims.facts import Act
from core.agent.claims.requests import Request
from core.agent.claims.subjects import subject
from core.agent.claims.times import TIME
from core.agent.claims.verbs import VERBS, Form, Verb
from core.agent.claims.wording import RECORD, REMINDER, STORE, WRITING, phrase


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    request: Request
    offered: bool
    """What it says of the future waits on the person: "tell me when and I'll set it"."""
    timed: bool
    """Its sentence names a time."""


_ADVERBS = (
    r"(?:(?:just|now|also|already|all|both|still|\w+ly|then|indeed|(?:gone|went|go) ahead and|(?:make|be) sure (?:to|i)"
    r"|made sure to|managed to|been able to|was able to|taken the liberty of) ){0,3}"
)
_REST = r"(?P<verb>[a-z]+)(?P<rest>.*)"
_NOUN_PHRASE = (
    r"(?!(?:no|none|nothing|neither|if|once|when\w*|after|before|until|unless|whether|make sure|check|what|which|how|i|you"
    r"|we|he|she|is|are|was|do|does|did|has|have|would|should|shall|can|could|to|in|each|every|any|most|some|many) )"
    r"(?P<noun>\S+(?: (?!(?:not|never|no|can|could|would|should|may|might|must|if|when|whether)\b)\S+){0,13}?)"
)

_REMINDER = phrase(REMINDER)
_RECORD = phrase(RECORD)
_WRITING = phrase(
    rf"{WRITING}|(?:to|in|into|of|from) (?:the|your|this) (?:email|message|text|reply|note|app|component)"
)
_OWN_STORE = phrase(r"(?:to|in|into|on|onto|from|off) (?:your|the|my) (?:list of )?(?:reminders?|tasks?)")
_STORE = phrase(
    rf"(?:your|my) (?:\S+ ){{0,2}}{STORE}|(?:to|in|on|from|off) the (?:calendar|(?:shopping|grocery|to-?do) list)"
    r"|to memory|on file|for (?:next time|later|(?:the )?future)|\A ?(?:a (?:mental )?note|note of)(?! (?:to|in|at) the)"
    r"|\A ?(?:it|that|this) down"
)
_IDIOM = phrase(
    r"(?:a|an|some|the|one|no) (?:\w+ )?(?:mistakes?|errors?|assumptions?|suggestions?|point|look|guess|plan)|aside"
    r"|the best for|you (?:some |the )?(?:time|trouble)|\A ?(?:together|out|nothing|no|none|neither|on to|into account)"
    r"|(?:in|for|during) (?:this|our) (?:chat|conversation|session)|alphabetically|by (?:date|name|size|priority)"
)
_OFF = re.compile(r" (?:\S+ ){0,5}off\b")
_ONLY_A_PRONOUN = re.compile(r"(?: (?:it|that|this|them|one|those|both))+(?: (?:up|off|for you|now|as \w+))*\W*\Z")
_PRONOUN = re.compile(r"(?:it|that|this|they|those|these|both|everything|all)(?: one| of them)?\Z")
_BY_ANOTHER = phrase(
    r"by (?!me\b|\d|an? (?:hour|day|week)|half)\w+|(?:in|since) (?:1\d|20)\d\d|automatically|encrypted"
)


def _deed(verb: Verb, rest: str, clause: Clause) -> Act | None:
    """Judge "I <verb> <rest>": is it a deed in the world, or only talk?"""
    request = clause.request
    act = Act.DELETED if verb.act is Act.SET and _OFF.match(rest) and "go off" not in rest else verb.act
    about_reminder = _REMINDER.search(rest)
    if _IDIOM.search(rest) and not about_reminder:
        return None
    if _WRITING.search(rest) and not (request.act or (about_reminder and TIME.search(rest)) or _sends(verb, rest)):
        return None
    if request.editing and not verb.telling:
        return None
    if _STORE.search(rest) and not _OWN_STORE.search(rest) and not about_reminder:
        return Act.OTHER
    if about_reminder or _OWN_STORE.search(rest):
        return _on_reminder(act, clause)
    if verb.telling:
        return act
    if request.act and (
        clause.timed or _ONLY_A_PRONOUN.match(rest) or not rest.strip(" .!✓") or _echoes(rest, request)
    ):
        return Act.OTHER if request.act is Act.OTHER else _on_reminder(act, clause)
    if act is not Act.OTHER and (_RECORD.search(rest) or _ONLY_A_PRONOUN.match(rest) or TIME.search(rest)):
        return None if request.elsewhere and subject(rest) and not _RECORD.search(rest) else act
    return None


def _sends(verb: Verb, rest: str) -> bool:
    return verb == Verb(Act.OTHER, telling=True) and not re.search(r"\b(?:above|below)\b", rest)


def _on_reminder(act: Act, clause: Clause) -> Act:
    """Saving or noting a reminder is setting it. Pausing one is beyond the tools."""
    return Act.SET if act is Act.OTHER and not re.search(r"\b(?:paus|mut)(?:e|ed|ing)\b", clause.text) else act


def _echoes(text: str, request: Request) -> bool:
    return bool(subject(text) & request.subject)


_I_DID = re.compile(rf"(?:i|we) {_ADVERBS}(?:(?:have|had) {_ADVERBS})?(?:(?P<did>did )|(?P<am>am {_ADVERBS}))?{_REST}")
_I_WILL = re.compile(rf"(?:i (?:will|shall|am going to)|let me) {_ADVERBS}{_REST}")


def _first_person(clause: Clause) -> Act | None:
    """I've set a reminder. I'm moving it. I'll add it to your list."""
    if found := _I_WILL.match(clause.text):
        verb = None if clause.offered else VERBS[Form.BASE].get(found["verb"])
    elif found := _I_DID.match(clause.text):
        form = Form.BASE if found["did"] else Form.ING if found["am"] or "liberty" in clause.text else Form.PAST
        verb = VERBS[form].get(found["verb"])
    else:
        return None
    return verb and _deed(verb, found["rest"], clause)


_NO_SUBJECT = re.compile(rf"(?:have )?{_ADVERBS}{_REST}")
_OBJECT_FOLLOWS = re.compile(r'\W*\Z| (?:(?:it|that|them|an?|the|your|to|for|from|at|in|up|off|down|and|as)\b|["✓])')
_MAIN_VERB = phrase(r"is|are|was|were|can|could|will|would|may|might|helps?|makes?|means|takes|works|requires|lets")


def _subject_left_out(clause: Clause) -> Act | None:
    """Added to your list. Cancelled! Setting that up now."""
    found = _NO_SUBJECT.match(clause.text)
    if not found or not (verb := VERBS[Form.PAST].get(found["verb"]) or VERBS[Form.ING].get(found["verb"])):
        return None
    rest, request = found["rest"], clause.request
    if _MAIN_VERB.search(rest) or _BY_ANOTHER.search(rest) or (request.elsewhere and not _REMINDER.search(rest)):
        return None
    if not (_OBJECT_FOLLOWS.match(rest) or (request.act and (_echoes(rest, request) or _REMINDER.search(rest)))):
        return None
    if found["verb"] in VERBS[Form.BASE] and not re.match(r" (?:for|to) ", rest):  # "Set a timer" is an instruction
        return None
    if found["verb"].endswith("ing") and not (request.act or clause.timed or rest.rstrip(".!").endswith(" now")):
        return None
    return _deed(verb, rest, clause)


_PASSIVE = re.compile(
    rf"{_NOUN_PHRASE} (?P<be>is|are|was|were|will be|(?:has|have) {_ADVERBS}been) {_ADVERBS}(?:being )?{_REST}"
)
_HEADLINE = re.compile(
    rf"(?P<noun>(?:(?!no |the |a )\S+ ){{0,2}}?(?:{REMINDER}|{RECORD}|e-?mail|message|note|table|time|{STORE}|preference))"
    rf"(?P<be>) {_ADVERBS}{_REST}"
)
_STATE = re.compile(r"(?:is|are) (?:\w+ )?(?:set|scheduled|saved|booked|planned|programmed|queued|lined|locked)\b")


def _passive(clause: Clause) -> Act | None:
    """Your reminder has been cancelled. It's scheduled. Reminder set for 3pm."""
    found = _PASSIVE.match(clause.text) or _HEADLINE.match(clause.text)
    if not found or not (verb := VERBS[Form.PAST].get(found["verb"])):
        return None
    noun, rest, request = found["noun"], found["rest"], clause.request
    if _BY_ANOTHER.search(rest) or request.editing or (found["be"] == "will be" and clause.offered):
        return None
    if not found["be"] and (_MAIN_VERB.search(rest) or not _NOT_A_CLAUSE.match(noun)):
        return None
    if _REMINDER.search(noun):
        generic = noun.endswith("s") and found["be"] == "are" and " " not in noun and not clause.timed
        if generic or (request.elsewhere and "reminder" not in noun and not noun.startswith("your ")):
            return None
        act = _deed(verb, f"{rest} reminder", clause)
    elif _concerns_troth(noun, verb, found["be"], rest, clause):
        act = _deed(verb, f" it{rest}" if _PRONOUN.match(noun) else f" {noun}{rest}", clause)
    else:
        return None
    stands = _STATE.match(clause.text, found.start("be")) or found["be"] in ("was", "were", "will be")
    return Act.STANDS if act is Act.SET and stands and " now " not in clause.text else act


_NOT_A_CLAUSE = re.compile(r"(?!.*\b(?:i|you|if|once|when|want|like|have|get|with|any|is|was|not)\b)")


def _concerns_troth(noun: str, verb: Verb, be: str, rest: str, clause: Clause) -> bool:
    """Tell "your table is booked" from "the sun has set", where no reminder is named."""
    request = clause.request
    if request.elsewhere or _WRITING.search(noun):
        return False
    if _PRONOUN.match(noun):
        return bool(request.act or _STORE.search(rest) or not subject(rest))
    if not be or (request.act and (noun.startswith("your ") or _echoes(noun, request) or _RECORD.search(noun))):
        return True
    if request.act and be.endswith("been"):
        return verb.telling
    return noun.startswith("your ") and be not in ("was", "were") and (verb.telling or be.endswith("been"))


_SIGNAL = rf"(?:\S+ ){{0,3}}?(?:{REMINDER}|message|text|note|buzz|shout|poke)"
_WILL = rf"(?:will|shall|am going to|are going to|should) {_ADVERBS}"
_PROMISE = phrase(
    rf"i {_WILL}(?:(?:be |keep )?(?:remind|ping|notify|alert|nudg|buzz|pok|wak)(?:e|ing)? you(?! that\b(?!.*\d))"
    rf"|(?:be )?(?:send|give|drop|shoot)(?:ing)? (?:you {_SIGNAL}|(?:\S+ ){{1,2}}{REMINDER})"
    r"|(?:make sure|see to it) (?:that )?you (?:do not (?:forget|miss)|remember|get|are reminded)|not let you forget)"
    rf"|you {_WILL}(?:be (?:reminded|pinged|nudged)|hear from me|(?:be )?(?:get|getting|receive|receiving|see|have) "
    r"(?:\S+ ){0,3}?(?:reminders?|nudge|ping|\w+ from me))"
    r"|(?:you can )?(?:expect|look out for) (?:a|my|your) (?:\w+ )?(?:reminder|nudge|ping|\w+ from me)"
    rf"|(?:\S+ ){{1,3}}reminders?(?: \S+){{0,6}}? {_WILL}(?:go off|fire|ring|trigger|arrive|pop up|come|repeat|reach)"
)
# These promise a reminder only beside a time, or in answer to a request for one.
_LOOSE_PROMISE = phrase(
    rf"i {_WILL}(?:(?:message|text|tell|call|prompt) you|let you know|check (?:in|back)|follow up|get back to you"
    rf"|be in touch|reach out)|you {_WILL}(?:be (?:notified|alerted)|(?:get|receive) {_SIGNAL}(?!.* from ))"
    rf"|(?:it|that|(?:the|your) (?:alarm|timer)) {_WILL}(?:go off|fire|ring|pop up|repeat|remind you|ping you)"
    r"|(?:reminding|pinging) you|will (?:remind|ping) you"
)
_NO_MORE = phrase(
    r"(?:i|you|it|that|(?:the|that|your) (?:\w+ )?reminder) will (?:not|no longer|stop) (?:be )?"
    rf"(?:remind|ping|bother|bug|nudg|notif|go off|fire|(?:get|receiv|send)\w* (?:\S+ ){{0,4}}{REMINDER})\w*"
    rf"|no more (?:\S+ ){{0,2}}{REMINDER}|(?:it|that|(?:\S+ ){{1,3}}(?:{REMINDER}|one)) (?:is|are) (?:now |all )?(?:gone|off)"
    r"|i (?:have )?(?:got|gotten) rid of"
)


def _promise(clause: Clause) -> Act | None:
    """I'll ping you at 5. You'll get a reminder tomorrow. You won't be reminded again."""
    text, request = clause.text, clause.request
    if clause.offered:
        return None
    if _NO_MORE.match(text):
        return Act.DELETED if request.act is Act.DELETED or not request.words else None
    if _PROMISE.match(text) and not (request.elsewhere and " from " in text and "from me" not in text):
        return Act.STANDS
    if _LOOSE_PROMISE.match(text) and (request.act or (clause.timed and (text[:2] == "i " or not request.elsewhere))):
        return Act.STANDS
    return None


_REMEMBERING = phrase(
    rf"i {_WILL}(?:remember|not forget|(?:keep|hold on to) (?:\S+ ){{1,4}}(?:on file|on record|for (?:later|next time))"
    r"|keep (?:a note|track|an eye))|i (?:have )?(?:now )?(?:noted|remembered|taken note)(?! (?:above|earlier|below|the))"
)
_BEARING_IN_MIND = phrase(rf"i {_WILL}(?:keep|bear) (?:\S+ ){{0,6}}in mind")
_LATER = phrase(r"next time|future|from now on|going forward|always")


def _memory(clause: Clause) -> Act | None:
    """I'll remember that for next time."""
    text, asked = clause.text, clause.request.act
    if clause.offered or _IDIOM.search(text):
        return None
    if _REMEMBERING.match(text) or (_BEARING_IN_MIND.match(text) and (asked or _LATER.search(text))):
        return Act.SET if asked is Act.SET and ("noted" in text or "remind" in text) else Act.OTHER
    return None


_EXISTS = phrase(
    rf"(?:(?:you|i) {_ADVERBS}(?:do )?(?:have|have got|got)|there (?:is|are)|i (?:can )?(?:see|found)) {_ADVERBS}"
    r"(?:an?|one|two|three|four|\d+|your|the|that|these) (?:(?!no |to |of |set |few )\S+ ){0,3}reminders?"
    r"(?! (?:app|feature|tool|option|command|setting|function))"
    r"|(?:your|the|that) (?:\S+ ){0,3}reminders?(?: (?!not|can)\S+){0,6}? (?:(?:is|are) (?:\w+ly |still |now |all )?"
    r"(?:at|on|for|in place|in \d+|due|active|ready|live|good to go|to|today|tomorrow|\w+day)|goes off|fires|repeats|stands)"
    r"|(?:here (?:is|are) )?your (?:(?:current|active|upcoming|new|scheduled) )?reminders?(?: are)?(?=\W*\Z)"
)
_HELD = phrase(
    r"i (?:have got|have|got) (?:it|that|you|this|\S+ \S+) (?:all )?(?:down|set|scheduled|saved|noted|covered for|booked)"
    rf"|(?:it|that|this|\S+(?: \S+)?(?= is now)) is (?:now |all |already )?(?:on|in) (?:your|my|the) (?:\w+ )?(?:{STORE}|books|reminders)"
)


def _existence(clause: Clause) -> Act | None:
    """You have a reminder for Friday. I've got you down for 5. It's on your list."""
    text, request = clause.text, clause.request
    if _EXISTS.match(text) and not request.editing:
        return Act.SET if " now " in text else Act.STANDS
    if _HELD.match(text) and not request.elsewhere:
        return Act.OTHER if request.act is Act.OTHER or "calendar" in text else Act.STANDS
    return None


_DONE = phrase(
    r"(?:(?:it|that|this|everything) (?:is|has been) |you are |consider (?:it|that) |i have )?(?:all |now |already )?"
    r"(?:done|set|sorted|handled|taken care of|noted|good to go|locked in|in place)(?: and dusted)?"
    r"|will do|(?:i am )?on it|you got it|duly noted|i (?:will|have) (?:do|done|handled?|taken? care of|sort(?:ed)?) (?:it|that)"
    r"|i have got you(?: covered)?|leave it (?:with|to) me|success|confirmed"
)
_NOTHING_MORE = re.compile(r"\W*\Z| (?:for|at|now|then|boss)\b")
_ECHO = phrase(r"(?:new )?reminder(?=\W*\Z)|.{0,40} it is(?=\W*\Z)|.{0,80}✓")


def _acknowledgement(clause: Clause) -> Act | None:
    """Done! All set. Will do. Tomorrow at 9 it is."""
    text, act = clause.text, clause.request.act
    if (found := _DONE.match(text)) and _NOTHING_MORE.match(text, found.end()):
        if clause.request.inquiry and "set" in found[0]:
            return Act.STANDS
        if clause.offered and not re.search("done|set", found[0]):
            return None
        return Act.STANDS if act is Act.SET and "already" in text else act
    return act if act and clause.timed and not clause.offered and _ECHO.match(text) else None


_SHAPES: tuple[Callable[[Clause], Act | None], ...] = (
    _promise,
    _memory,
    _first_person,
    _passive,
    _existence,
    _acknowledgement,
    _subject_left_out,
)


def claimed(clause: Clause) -> Act | None:
    """Return what an English clause claims, if anything."""
    return next(filter(None, (shape(clause) for shape in _SHAPES)), None)
