"""Phrases that say only that the thing is done, or will be."""

from core.agent.claims.facts import Act
from core.agent.claims.shapes.clause import Clause
from core.agent.claims.wording import phrase

_ENDS = r"(?=\W*\Z| (?:for|at|now|then|boss)\b)"
_IT_IS = r"(?:(?:it|that|this|everything) (?:is|has been) |(?:you|we) are |i have )"
# Claims wherever a deed may have been wanted.
_COMPLETION = phrase(
    rf"(?:{_IT_IS}?(?:all |now |already )?(?:done|set|sorted|handled|taken care of|locked in|in place|(?<= )covered)"
    r"(?: and d\w+| up)?|consider (?:it|that|yourself) \w+|i have (?:done|handled|taken care of|sorted) (?:it|that)"
    rf"|(?:i have )?got (?:it|that|you) (?:down|in|on my radar)"
    rf"|leave (?:it|that) (?:with|to) me|noted and \w+ed){_ENDS}"
)
_FOR_SOMETHING = phrase(r"for (?!you|now|the (?:day|week))\w+")
_EMPTIED = phrase(r"(?:clean slate|all gone|all cleared)(?=\W*\Z)")
# Claims only in answer to a request.
_DONE = phrase(
    rf"(?:{_IT_IS}?(?:all |now |already )?(?:(?:duly )?noted|good to go|covered|clear|done deal)"
    rf"|success|confirmed|fresh start|i have (?:done|handled|taken care of|sorted) \w+){_ENDS}"
)
_UNDERTAKEN = phrase(
    r"(?:will do|(?:i am )?on it|you got it|i will (?:do|handle|take care of|sort|get right on) (?:it|that)(?: out)?"
    r"|i (?:have )?got (?:(?:you|this|that|it) covered|you|this|your back)|(?:you can )?count on (?:me|it))" + _ENDS
)
_AFFIRMED = phrase(
    r"i (?:\w+ )?(?:did|have)(?=\W*\Z)"
    r"|(?:(?:you|i) have(?: got)?|there is) (?:one|two|three) (?:for|at|on|set|scheduled)"
)


def acknowledgement(clause: Clause) -> Act | None:
    """Done! All set. Will do."""
    text, request = clause.text, clause.request
    if request.may_want_deed and _EMPTIED.match(text) and (request.act or not request.own_doing):
        return Act.DELETED
    complete = _COMPLETION.match(text)
    if complete or _DONE.match(text):
        if request.act is Act.SET and "already" in text:
            return Act.STANDS
        if clause.offered and text.startswith(("noted", "it is", "leave")):
            return None
        if request.act:
            return request.act
        if "set" in text and (request.inquiry or (clause.timed and not request.elsewhere)):
            return None if request.explaining else Act.STANDS
        congratulates = request.own_doing and text.startswith(("you are", "it is", "that is"))
        for_something = _FOR_SOMETHING.search(text) and not clause.timed  # "You're all set for fried rice"
        return (
            Act.DONE
            if complete and request.confiding and not (congratulates or for_something or clause.offered)
            else None
        )
    if request.inquiry and _AFFIRMED.match(text):
        return Act.STANDS
    if not clause.offered and _UNDERTAKEN.match(text):
        return request.act or (Act.DONE if request.hinting else None)
    return None


def acknowledges(text: str) -> bool:
    """Say whether a clause is one of these phrases, whatever it answers."""
    return any(pattern.match(text) for pattern in (_COMPLETION, _EMPTIED, _DONE, _UNDERTAKEN))
