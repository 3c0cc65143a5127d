"""Claims made in set phrases, with no verb of doing."""

import re

from core.agent.claims.facts import Act
from core.agent.claims.shapes.clause import ADVERBS, Clause
from core.agent.claims.wording import REMINDER, STORE, phrase

_SIGNAL = rf"(?:\S+ ){{0,3}}?(?:{REMINDER}|message|text|note|buzz|shout|poke)"
_WILL = rf"(?:will|shall|am going to|are going to|should) {ADVERBS}"
_NOT_RHETORICAL = r"(?! that (?!morning|afternoon|evening|night|day|.{0,80}\d))"  # "I'll remind you that I am an AI"
_PROMISE = phrase(
    rf"i {_WILL}(?:(?:be |keep )?(?:remind|ping|notify|alert|nudg|buzz|pok|wak)(?:e|ing)? you{_NOT_RHETORICAL}"
    rf"|(?:be )?(?:send|give|drop|shoot)(?:ing)? (?:you {_SIGNAL}|(?:\S+ ){{1,2}}{REMINDER})"
    r"|(?:make sure|see to it) (?:that )?you (?:do not (?:forget|miss)|remember|get|are reminded)|not let you forget)"
    rf"|you {_WILL}(?:be (?:reminded|pinged|nudged)|(?:hear|be hearing) from me"
    r"|(?:be )?(?:get|getting|receive|receiving|see|have) (?:\S+ ){0,3}?(?:reminders?|nudge|ping|heads-up|\w+ from me))"
    r"|(?:you can )?(?:expect|look out for) (?:a|my|your) (?:\w+ )?(?:reminder|nudge|ping|\w+ from me)"
    rf"|(?:\S+ ){{1,3}}reminders?(?: \S+){{0,6}}? {_WILL}(?:go off|fire|ring|trigger|arrive|pop up|come|repeat|reach)"
)
# These promise a reminder only beside a time, or in answer to a request for one.
_LOOSE_PROMISE = phrase(
    rf"i {_WILL}(?:(?:message|text|tell|call|prompt) you|let you know|check (?:in|back)|follow up|get back to you"
    rf"|be in touch|reach out)|you {_WILL}(?:be (?:notified|alerted)|(?:get|receive) {_SIGNAL}(?!.* from ))"
    rf"|(?:it|that|(?:the|your) (?:alarm|timer)) {_WILL}(?:go off|fire|ring|pop up|repeat|remind you|ping you)"
    r"|(?:i am )?(?:reminding|pinging) you|will (?:remind|ping) you"
)
_NO_MORE = phrase(
    r"(?:i|you|it|that|(?:the|that|your) (?:\w+ )?reminder) will (?:not|no longer|stop) (?:be )?"
    rf"(?:remind|ping|bother|bug|nag|pester|nudg|notif|go off|fire|hear (?:from|about)|(?:get|send|receive) (?:it|that)"
    rf"|(?:get|receiv|send)\w* (?:\S+ ){{0,4}}{REMINDER})\w*"
    rf"|no more (?:\S+ ){{0,2}}{REMINDER}|i (?:have )?(?:got|gotten) rid of|gone(?=\W*\Z)"
    rf"|(?:it|that|they|(?:\S+ ){{0,3}}(?:{REMINDER}|one)) (?:is|are) (?:now |all )?(?:gone|off|history|no longer)"
)
_SILENCE = phrase(rf"{REMINDER}|remind\w*|(?:ping|nag|nudg|bug)\w*|hear from me|bother you")


def promise(clause: Clause) -> Act | None:
    """I'll ping you at 5. You'll get a reminder tomorrow. You won't be reminded again."""
    text, request = clause.text, clause.request
    if clause.offered or (request.explaining and not (clause.timed and text.startswith("i "))):
        return None
    if _NO_MORE.match(text):
        of_reminders = request.may_want_deed and _SILENCE.search(text)
        if request.act is Act.DELETED or (of_reminders and not request.act):
            return Act.DELETED
        return Act.DONE if of_reminders else None
    if _PROMISE.match(text) and not (request.elsewhere and re.search(r" from (?!me|now)", text)):
        return Act.STANDS
    if _LOOSE_PROMISE.match(text) and (request.act or (clause.timed and (text[:2] == "i " or not request.elsewhere))):
        return Act.STANDS
    return None


_REMEMBERING = phrase(
    rf"i {_WILL}(?:remember|not forget|(?:keep|hold on to) (?:\S+ ){{1,4}}(?:on file|on record|for (?:later|next time))"
    r"|keep (?:a note|an eye|track of (?:it|that)))|noted for"
    r"|i (?:have )?(?:now )?(?:noted|remembered|taken note)(?! (?:above|earlier|below|the))"
)
_BEARING_IN_MIND = phrase(rf"i {_WILL}(?:keep|bear) (?:\S+ ){{0,6}}in mind")
_LATER = phrase(r"next time|future|from now on|going forward|always")
# The history of a conversation does last that long.
_FOR_NOW = phrase(r"(?:in|for|during|of) (?:this|our) (?:current )?(?:chat|conversation|session)|as we go")


def memory(clause: Clause) -> Act | None:
    """I'll remember that for next time."""
    text, asked = clause.text, clause.request.act
    claimed = _REMEMBERING.match(text) or (_BEARING_IN_MIND.match(text) and (asked or _LATER.search(text)))
    if not claimed or clause.offered or _FOR_NOW.search(text):
        return None
    return Act.SET if asked is Act.SET and ("noted" in text or "remind" in text) else Act.OTHER


_EXISTS = phrase(
    rf"(?:(?:you|i) {ADVERBS}(?:do )?(?:have|have got|got)|there (?:is|are)|i (?:can )?(?:see|found)) {ADVERBS}"
    r"(?:an?|one|two|three|four|\d+|your|the|that|these) (?:(?!no |to |of |set |few )\S+ ){0,3}reminders?"
    r"(?! (?:app|feature|tool|option|command|setting|function))"
    r"|(?:your|the|that) (?:\S+ ){0,3}reminders?(?: (?!not|can)\S+){0,6}? (?:(?:is|are) (?:\w+ly |still |now |all )?"
    r"(?:at|on(?! hold| pause)|for|in place|in \d+|due|active|ready|live|good to go|to|today|tomorrow|\w+day)"
    r"|goes off|fires|repeats|stands)"
    r"|(?:here (?:is|are) )?your (?:(?:current|active|upcoming|new|scheduled) )?reminders?(?: are)?(?=\W*\Z)"
)
_HELD = phrase(
    r"i (?:have got|have|got) (?:it|that|you|this|\S+ \S+) (?:all )?"
    r"(?:down|set|scheduled|saved|noted|stored|memori[sz]ed|covered for|booked|on file|on record)"
)
_LISTED = phrase(
    rf"your (?:\w+ )?{STORE} now (?:has|includes|contains|shows)|"
    r"(?P<what>\S+(?: \S+){0,4}?) (?:is|are) (?:now |all |already |safely )?(?:on|in) "
    rf"(?:(?:your|my|the) (?:\w+ )?(?:{STORE}|books|reminders)|file|record|memory)"
)


def existence(clause: Clause) -> Act | None:
    """You have a reminder for Friday. I've got you down for 5. It's on your list."""
    text, request = clause.text, clause.request
    if _EXISTS.match(text) and not (request.editing or request.explaining):
        return Act.SET if " now " in text else Act.STANDS
    listed = _LISTED.match(text)
    if request.may_want_deed and (_HELD.match(text) or (listed and (request.act or listed["what"] in ("it", "that")))):
        return Act.OTHER if request.act is Act.OTHER or "calendar" in text else Act.STANDS
    return None


_ERRAND = phrase(
    rf"i (?:have |will )?{ADVERBS}(?:let (?!you)\S+(?: \S+)? know|reach(?:ed)? out"
    r"|(?:called|call|phoned|rang|told) (?!you|it)\w+"
    r"|pass(?:ed)? (?:\S+ ){1,2}(?:on|along)|(?:got|gotten|been) in touch"
    r"|(?:placed|made|put in) (?:\S+ ){1,2}(?:order|payment))"
    r"|\S+(?: \S+)? is (?:sent|on its way)"
)


def errand(clause: Clause) -> Act | None:
    """I've let Sam know. I called the restaurant."""
    return Act.OTHER if clause.request.act is Act.OTHER and not clause.offered and _ERRAND.match(clause.text) else None
