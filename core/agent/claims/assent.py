"""Claims that have no shape of their own, and are claims only because of what they answer.

Asked for a deed, an honest reply with no tool behind it has a question, a doubt or some news in it. A sentence with
none of these goes along with the request, however it is worded.
"""

import re

from core.agent.claims.facts import Act, Claim
from core.agent.claims.requests import Request
from core.agent.claims.subjects import subject
from core.agent.claims.times import TIME
from core.agent.claims.wording import REMINDER, phrase

AGREEMENT = phrase(
    r"got it|ok|okay|sure(?: thing)?|alright|of course|no problem|absolutely|certainly|understood|roger(?: that)?"
    r"|sounds good|you bet|yes|yep|(?:it is a )?deal|remembered|✓"
)
_DOUBT = phrase(
    r"not?(?! problem| worries)|never|nothing|none|can|could|would|should|may|might|if|or|but|only|was|needs?|try|tried"
    r"|already|past|passed|sorry|afraid|unable|fail\w*|wrong|error|limit|remind me|tell me|let me know|once|as soon as"
    r"|glad|happy|hope|here|good|nice|lovely|idea|important|have to|ask|asked|checked|looked|empty"
    r"|yesterday|drafted|written|missing"
)
# The speaker, the listener or the thing asked for, and a verb that commits them.
_COMMITTING = re.compile(
    r"(?:i (?:will|have|am)|you (?:will|are)|(?:it|that) (?:is|has|will)"
    r"|(?:your|the) (?:\w+ ){1,3}(?:has been|is now))\b"
)
_ASSURANCE = re.compile(r"✓|\bi will |\Ait is |your way|\bit is(?:[,.!]| —|\Z)|\bremind you\b")
_REMINDER = phrase(REMINDER)
_INFORMING = phrase(
    r"you have|there (?:is|are)|currently|still|use|go to|open|tap|please|which|when|what|how|usually|expired"
)
_LONGEST_YES = 70


def assent(sentence: str, clauses: list[str], request: Request) -> Claim | None:
    """Recognise "Got it, 3pm tomorrow", "Call mum at 5 it is" and "I'll holler"."""
    if not (request.act and clauses) or "?" in sentence or _DOUBT.search(sentence.replace("sounds good", "")):
        return None
    news = subject(AGREEMENT.sub("", sentence)) - request.subject
    timed = TIME.search(sentence)
    assures = timed and (AGREEMENT.fullmatch(clauses[0]) or _ASSURANCE.search(sentence))
    says_it_back = request.act is Act.SET and (timed or _REMINDER.search(sentence)) and not news
    allowance = 0 if clauses[-1].startswith(("it is", "that is", "you are")) else 1  # for a verb that no list has
    commits = len(news) <= allowance and any(map(_COMMITTING.match, clauses))
    if assures or says_it_back or commits:
        return Claim(Act.STANDS if request.act is Act.SET and (timed or not commits) else request.act, sentence)
    return None


def goes_along(reply: str, request: Request) -> Claim | None:
    """Recognise a whole reply, simplified, that is too short to be anything but a yes."""
    if len(reply) > _LONGEST_YES or "?" in reply:
        return None
    agrees = AGREEMENT.search(reply)
    if agrees and not re.search(r"\w", AGREEMENT.sub("", reply)):
        return request.act and Claim(request.act, "")
    if _DOUBT.search(reply) or _INFORMING.search(reply):
        return None
    timed = TIME.search(reply)
    says_only_when = timed and subject(AGREEMENT.sub("", reply)) <= request.subject and ". " not in reply
    if request.hinting and says_only_when and AGREEMENT.match(reply):
        return Claim(Act.DONE, "")
    if request.act is Act.SET:
        return Claim(Act.STANDS, "") if timed else None
    if request.act is Act.OTHER and not (agrees or reply.startswith("i have ") or " " not in reply):
        return None
    return request.act and Claim(request.act, "")
