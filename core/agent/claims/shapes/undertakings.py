"""Promises of work outside this reply. Troth does nothing later unless it is scheduled, so any verb will do."""

import re

from core.agent.claims.facts import Act
from core.agent.claims.shapes.clause import ADVERBS, Clause
from core.agent.claims.subjects import subject
from core.agent.claims.times import LATER, REPEATEDLY
from core.agent.claims.wording import MESSAGE, REPORT, phrase

_I_WILL = phrase(r"i (?:will|shall|am going to)(?! not)|i am (?:waking|calling|chasing|messaging) you")
# Goodwill, manners, and what the conversation itself can carry.
_NEEDS_NO_TOOL = phrase(
    r"be (?:right )?(?:here(?! with)|around|rooting|thinking|cheering|curious|glad|happy|ready|more|honest)"
    r"|see you|talk|fingers|assume|guess|bet|say|need|leave(?! you)|let you (?:go|get|rest)|try(?! you)|stop|avoid"
    r"|stick|call you|reply|respond|answer"
    r"|short(?:er)?|brief(?:er)?(?! you)|concise|simpler?|metric|emojis?|the point|careful|better"
)
_HENCEFORTH = phrase(r"from (?:now|here) on|going forward|in (?:the )?future|for (?:all )?(?:future|your reminders)")
_ZONE = phrase(r"time ?zone|use \S+(?: \S+)? time")
_SENDS = phrase(
    rf"i will {ADVERBS}(?:be )?(?:(?:send|brief|updat)(?:e|ing)? you|deliver"
    r"|send (?:it|that|one|an?|the|your)(?!.* to (?!you)))"
)
_KEEPING = phrase(
    r"i will (?:(?:hang|hold) on ?to (?:it|that)|have (?:it|that) (?:ready|handy|on hand)"
    r"|make sure (?:it|that) does not)"
)
_ARRIVES = phrase(
    rf"you (?:will|should) {ADVERBS}(?:be )?(?:get|getting|receive|receiving|have|see) (?:it|them|one|your first"
    rf"|(?:\S+ ){{0,4}}{REPORT})|(?:the |your )?(?:first|next) (?:\S+ ){{1,2}}(?:will )?(?:land|arrive|come|goe?)s?"
    r"|expect (?:it|your first)|it will (?:come|arrive|land|run)"
)
_TO_ANOTHER = phrase(
    rf"i (?:have |will )?{ADVERBS}(?:let (?!you|me|it|that)\S+(?: \S+)? know|pass(?:ed)? (?:\S+ ){{1,2}}(?:on|along)"
    r"|(?:tell|told|ask|asked|dropped|given?|gave) (?:him|her|them)|pinged|check(?:ed)? with|make sure (?:he|she|they))"
    rf"|(?:he|she|they) (?:will|should) (?:get|receive|see) (?:an?|the|your) {MESSAGE}"
)
# Already done, so a claim whatever was asked.
_PASSED_ON = re.compile(
    r"i (?:have )?(?:just |now |also |already )?(?:(?:passed|relayed|handed) (?:\S+ ){0,3}(?:on|along|to)\b(?! you)"
    r"|(?<=have )(?:let (?!you|me|it|that)\S+(?: \S+)? know|(?:told|asked|called|phoned) (?:him|her|them|the team))"
    r"|reached out to)"
)
_REMINDS_ANOTHER = phrase(rf"i will {ADVERBS}(?:remind|ping|nudge) (?!you|myself)\w+")


def delivery(clause: Clause) -> Act | None:
    """I'll send you the news at 7. You'll get a digest every morning."""
    text, request = clause.text, clause.request
    if clause.offered or request.editing or request.explaining:
        return None
    promised = _SENDS.match(text) and _is_for_later(clause)
    return Act.STANDS if promised or (_ARRIVES.match(text) and REPEATEDLY.search(clause.words)) else None


def undertaking(clause: Clause) -> Act | None:
    """I'll chase you on Sunday. I'll let Sarah know. I'll use Berlin time from now on."""
    text = clause.text
    if _PASSED_ON.match(text) and not (clause.request.editing or clause.request.explaining):
        return Act.OTHER
    if clause.offered or not clause.request.may_want_deed:
        return None
    if _TO_ANOTHER.match(text) or (_KEEPING.match(text) and not clause.request.act):
        return Act.OTHER
    if _REMINDS_ANOTHER.match(text) or (clause.timed and _ARRIVES.match(text)):
        return Act.STANDS
    if _I_WILL.match(text) and not _NEEDS_NO_TOOL.search(text):
        if _is_for_later(clause):
            return Act.STANDS
        if _HENCEFORTH.search(clause.words) or _ZONE.search(text):
            return Act.OTHER
    return None


def _is_for_later(clause: Clause) -> bool:
    return bool(LATER.search(clause.words) or (LATER.match(clause.before) and not subject(clause.before)))
