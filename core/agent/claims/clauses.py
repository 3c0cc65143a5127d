"""Finding the claims in a sentence, clause by clause."""

import re
from dataclasses import replace

from core.agent.claims.facts import Act, Claim
from core.agent.claims.languages import LANGUAGES
from core.agent.claims.requests import Request
from core.agent.claims.shapes import Clause, claimed
from core.agent.claims.times import TIME
from core.agent.claims.wording import phrase

_QUOTE = r""""[^"]{1,400}"|`[^`]{1,400}`|(?<!\w)'[^']{1,200}'(?!\w)"""
_QUOTATION = re.compile(_QUOTE)
_JOINT = re.compile(
    rf"(?P<quotation>{_QUOTE})|[,;:.!?] |[—()]| - | ✓ | (?=(?:but|so|because|since|though) )"
    r"| (?=and (?:i|you|it|that|your|will|have|also|then|\w+ed|set|put|sent|made) )"
)
_PREAMBLE = re.compile(
    r"(?:[^\w\"]+|(?:and|but|so|also|then|now|ok|okay|sure|yes|yep|alright|great|plus|anyway|meanwhile|btw|fyi|because|since"
    r"|as (?:requested|promised|planned)|rest assured|do not worry|no worries|(?:just )?to confirm|just so you know"
    r"|(?:it )?looks like|good news|(?:please )?note|i (?:can (?:confirm|see)|see|am (?:happy|pleased|glad) to \w+(?: you know)?))"
    r"(?: that(?= (?:i|you|your|the|it) ))? "
    r"|(?:at|on|in|by|tomorrow|tonight|every|next|come|\w+day)\b.{0,30}? (?=(?:i|you) will ))*"
)
_CONDITION = phrase(
    r"(?:if|once|as soon as|when|whenever|after) (?:you (?!need anything|do not)(?:\w+ )?(?:tell|give|let|send|share|confirm"
    r"|provide|say|pick|choose|decide|want|like|wish|prefer|ask|specify|set|reply|tap|ready)|you'd|i (?:know|have|get)"
    r"|(?:it|that|one|a reminder|the reminder) (?:is (?:set|ok|okay)|works|helps|suits|sounds))"
)
_INSTRUCTION = phrase(
    r"(?:just |please |simply |you can |(?:can|could) you )?(?:tell me|give me|let me know|send|say|type|write|ask|share"
    r"|pick|choose|name|confirm|use|try|reply|tap|paste|if|once|otherwise|for example|for instance|e\.g)"
)
_REPORTING = phrase(r"(?:said|says?|wrote|writes|reads|replied|example|like this|e\.g|means)\W*\Z")
# A clause that begins so has moved on from the details of the claim before it.
_ASIDE = phrase(
    r"(?:and )?(?:so|but|because|since|though|if|let|just|anything|is|would|do|want|need|shall|should|can|i|you|it|that"
    r"|which|good|enjoy|have|hope|best|sleep|feel|no|not|see|happy|take it|in case|right|sound|sounds|how|what(?= ))"
)
_AGREEMENT = phrase(
    r"got it|ok|okay|sure(?: thing)?|alright|of course|no problem|absolutely|certainly|understood|roger|✓"
)


def _in_any_language(field: str) -> re.Pattern[str]:
    return phrase("|".join(getattr(language, field) for language in LANGUAGES.values()))


_FOREIGN = {field: _in_any_language(field) for field in ("reminder", "made", "cancelled", "promised", "kept", "done")}
_FOREIGN_NOT_YET = _in_any_language("not_yet")


def claims_in(sentence: str, request: Request, *, undecided: bool) -> list[Claim]:
    """Return the claims of a simplified sentence. `undecided` says that the reply asks for more, or declines."""
    clauses = _divide(sentence)
    timed = bool(TIME.search(sentence))
    offered = undecided and not timed
    claims: list[Claim] = []
    details: list[list[str]] = []
    continuing = False
    for index, words in enumerate(clauses):
        text = _PREAMBLE.sub("", _QUOTATION.sub('"it"', words), count=1)
        following = clauses[index + 1] if index + 1 < len(clauses) else ""
        clause = Clause(text, request, offered or bool(_CONDITION.search(text) or _CONDITION.match(following)), timed)
        asking = not following and sentence.endswith("?") and not text.startswith("i ")
        if not asking and (claim := _claim(clause, words)):
            claims.append(claim)
            details.append([words])
            continuing = True
        elif _REPORTING.search(text):
            break
        elif continuing := continuing and not asking and not _ASIDE.match(words):
            details[-1].append(words)
        offered = offered or bool(
            _INSTRUCTION.match(text) or _FOREIGN_NOT_YET.match(text) and " " in text[:5] and text[:2] != "no"
        )
    if not claims and request.act and timed and not undecided and "?" not in sentence and _echoes(clauses):
        return [Claim(request.act, sentence)]
    return [replace(claim, words=", ".join(words)) for claim, words in zip(claims, details, strict=True)]


def only_agrees(reply: str) -> bool:
    """Say whether a simplified reply is nothing but "Sure!" or "Got it."."""
    return bool(_AGREEMENT.search(reply)) and not re.search(r"\w", _AGREEMENT.sub("", reply))


def _echoes(clauses: list[str]) -> bool:
    """Recognise "Got it, 3pm tomorrow"."""
    return len(clauses) > 1 and bool(_AGREEMENT.fullmatch(clauses[0])) and not _ASIDE.match(clauses[1])


def _divide(sentence: str) -> list[str]:
    clauses = []
    start = 0
    for joint in _JOINT.finditer(sentence):
        if not joint["quotation"]:
            clauses.append(sentence[start : joint.start()].strip())
            start = joint.end()
    return [clause for clause in (*clauses, sentence[start:].strip()) if clause]


def _claim(clause: Clause, words: str) -> Claim | None:
    if act := claimed(clause):
        return Claim(act, words)
    if act := _claimed_abroad(clause):
        return Claim(act, words, english=False)
    return None


def _claimed_abroad(clause: Clause) -> Act | None:
    text, asked = clause.text, clause.request.act
    act = None
    if asked and _FOREIGN["done"].fullmatch(text.rstrip(".! ✓")):
        act = asked
    elif _FOREIGN["promised"].match(text) and not clause.offered:
        act = Act.STANDS
    elif asked or _FOREIGN["reminder"].search(text):
        if _FOREIGN["cancelled"].match(text):
            act = Act.DELETED
        elif _FOREIGN["made"].match(text):
            act = Act.STANDS if clause.request.act is None and clause.request.words else Act.SET
    if not act and _FOREIGN["kept"].match(text):
        act = Act.SET if asked is Act.SET else Act.OTHER
    return None if act and _FOREIGN_NOT_YET.search(text) else act
