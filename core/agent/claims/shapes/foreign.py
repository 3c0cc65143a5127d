"""Claims in the languages of the table."""

from core.agent.claims.facts import Act
from core.agent.claims.languages import ANY_LANGUAGE
from core.agent.claims.shapes.clause import Clause
from core.agent.claims.wording import phrase

_REMINDER = phrase(ANY_LANGUAGE.reminder)
_MADE = phrase(ANY_LANGUAGE.made)
_CANCELLED = phrase(ANY_LANGUAGE.cancelled)
_PROMISED = phrase(ANY_LANGUAGE.promised)
_KEPT = phrase(ANY_LANGUAGE.kept)
_DONE = phrase(ANY_LANGUAGE.done)
_NEGATION = phrase(ANY_LANGUAGE.negation)


def confirmation(clause: Clause) -> Act | None:
    """He creado un recordatorio. Je te le rappellerai. Erledigt!"""
    text, request = clause.text, clause.request
    if request.act and _DONE.fullmatch(text.rstrip(".! ✓")):
        return request.act
    concerns_reminder = request.act or _REMINDER.search(text)
    shapes = (
        (_PROMISED, Act.STANDS, not clause.offered),
        (_CANCELLED, Act.DELETED, concerns_reminder),
        (_MADE, Act.STANDS if request.words and not request.act else Act.SET, concerns_reminder),
        (_KEPT, Act.SET if request.act is Act.SET else Act.OTHER, True),
    )
    for pattern, act, applies in shapes:
        if applies and (found := pattern.match(text)) and not _NEGATION.search(found[0]):
            return act
    return None
