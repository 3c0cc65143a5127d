"""Tells work for the assistant ("clean up my downloads") from a person's own chore ("clean the fridge")."""

from collections.abc import Sequence
from itertools import pairwise

from core.schedule.grammar import lexicon
from core.schedule.grammar.tokens import Kind, Token

_PRODUCTS = lexicon.words("summary summaries digest briefing recap roundup rundown overview snapshot backup forecast")
_MATERIALS = _PRODUCTS | lexicon.words(
    """
    agenda agent alerts analyst analytics api archive articles arxiv assistant backups branch branches bucket build
    builds cache calendar certificate certificates certs changelog ci cluster coder commits container containers
    coordinator cpu crypto csv dashboard data database databases db dependencies deploy deployment directory disk dns
    docker docs domain downloads email emails endpoint errors expenses feed feeds file files fixtures folder folders
    github headlines horoscope inbox index invoices issues jira job jobs logs markets memory metrics nas news newsletter
    photos pipeline poem portfolio posts price prices production prs queue quote rate rates releases repo report reports
    repos repository researcher results rss sales scores script server servers service site slack spam spreadsheet ssl
    staging statistics stats status stock stocks storage temp tests tickets traffic transactions tweets updates uptime
    usage weather web webhook website
    """
)
"""What only a computer handles, or what a person would ask one for."""
_HOMELY = lexicon.words("branch branches bucket container containers feed photos posts stock storage temp tickets")
"""Materials that a house has too, so that one alone proves nothing."""
_SOLID = lexicon.words(
    "bag bags basket bin bins board box boxes cabinet cupboard desk drawer pan pot room shed shelf shelves station tray"
)
"""Before one of these, a material only says which: "the server *room*", "the file *cabinet*"."""
_MAKING = lexicon.words("make do take put")
_SERVING = lexicon.words("make read pick plan")
_DESK_PHRASES = frozenset(["back up", "look up", "roll up", "round up", "sum up", "total up", "find out"])
_DELEGATING = lexicon.words("have let")


def is_for_the_assistant(order: Sequence[Token], *, technical: bool = False) -> bool:
    """`technical` is for an order with other signs of being a machine's, such as a cron expression."""
    verb, *rest = (token.word for token in order)
    if verb in lexicon.PERSONAL_VERBS:  # "make me a playlist", "take a snapshot"
        return (verb in _SERVING and "me" in rest) or (verb in _MAKING and not _PRODUCTS.isdisjoint(rest))
    if verb in lexicon.DESK_VERBS or rest[:1] == ["us"] or " ".join([verb, *rest[:1]]) in _DESK_PHRASES:
        return True
    if verb in _DELEGATING and rest[:1] != ["a"] and not lexicon.ASSISTANT_VERBS.isdisjoint(rest[1:4]):
        return True  # "have the researcher look for flights"
    answers_back = not {"me", "whether"}.isdisjoint(rest)
    return technical or answers_back or _names_a_material(order[1:]) or any(t.kind is Kind.LINK for t in order)


def _names_a_material(tokens: Sequence[Token]) -> bool:
    words = [token.word for token in tokens]
    named = {word for word, following in pairwise([*words, ""]) if word in _MATERIALS and following not in _SOLID}
    has_a_name = any(one.text[0].isupper() and other.word in named for one, other in pairwise(tokens))  # "Acme stock"
    return bool(named - _HOMELY) or len(named) > 1 or has_a_name
