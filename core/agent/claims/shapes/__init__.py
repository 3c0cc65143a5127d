"""The shapes that a claim takes.

Each shape reads one clause from its first word. That alone sets aside most of what only resembles a claim: "shall I
set", "if I set", "I could not set" and "you said I set" all begin with something else.
"""

from core.agent.claims.facts import Claim
from core.agent.claims.shapes import deeds, foreign, phrases
from core.agent.claims.shapes.clause import Clause

__all__ = ["Clause", "recognise"]

_ENGLISH = (
    phrases.promise,
    phrases.memory,
    deeds.first_person,
    deeds.passive,
    phrases.existence,
    phrases.errand,
    phrases.acknowledgement,
    deeds.subject_left_out,
)


def recognise(clause: Clause, words: str) -> Claim | None:
    """Return the claim that a clause makes, if any. `words` is the clause in full."""
    for shape in _ENGLISH:
        if act := shape(clause):
            return Claim(act, words)
    act = foreign.confirmation(clause)
    return act and Claim(act, words, english=False)
