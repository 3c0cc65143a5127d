"""The check on claims: a model's word that it did something reaches the person only if it is true.

A reply is read as `sentences`, and those as `clauses`. A clause that has one of the `shapes` of a claim, in the light
of the person's request, needs `backing`: a fact with the same deed, `subjects` and `times`. A claim with
no backing is taken out, and the `padding` around it goes too.
"""

from core.agent.claims.checking import Verdict, check
from core.agent.claims.facts import Fact

__all__ = ["Fact", "Verdict", "check"]
