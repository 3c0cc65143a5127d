"""The assents and reassurances around a claim, which would go on implying it if they were left behind."""

import re
from collections.abc import Collection, Sequence

from core.agent.claims.assent import AGREEMENT
from core.agent.claims.sentences import Sentence, Voice
from core.agent.claims.shapes import acknowledges
from core.agent.claims.wording import phrase, simplify

_REASSURANCE = phrase(
    r"no worries|(?:do not|no need to|nothing to) worry(?: about (?:it|that|a thing))?|not a problem"
    r"|rest (?:assured|easy)|great|perfect|awesome|excellent|wonderful|all good|all right|right|gotcha|easy"
    r"|there (?:you|we) go|voila|(?:happy|glad) to(?: help)?|my pleasure|(?:you can )?relax"
    r"|one less thing(?: to \w+(?: about)?)?"
    r"|(?:that way |so |now )?you will (?:not|never) (?:forget|miss)(?: it| a thing)?(?: this time| again| now)?"
    r"|(?:talk|speak|see you|talk to you) then|you are in good hands|and|so|then"
)
_CLAUSE_BREAK = re.compile(r"[,;:.!—✓]| - ")
_LONGEST = 100


def is_padding(sentence: Sentence) -> bool:
    if sentence.line.voice is not Voice.OWN or len(sentence.text) > _LONGEST or "?" in sentence.text:
        return False
    clauses = map(str.strip, _CLAUSE_BREAK.split(simplify(sentence.text)))
    return all(acknowledges(text) or not AGREEMENT.sub("", _REASSURANCE.sub("", text)).strip() for text in clauses)


def padding_around(sentences: Sequence[Sentence], claims: Collection[Sentence]) -> set[Sentence]:
    """Return the padding that leads up to any of `claims`, or follows on from one."""
    found = set()
    for direction in (sentences, reversed(sentences)):
        adjoining = False
        for sentence in direction:
            adjoining = sentence in claims or (adjoining and is_padding(sentence))
            if adjoining and sentence not in claims:
                found.add(sentence)
    return found
