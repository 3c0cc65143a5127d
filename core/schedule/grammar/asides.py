"""Looks for an order or a question that came along with a request: "tell me a joke and remind me at 5 to go".

Setting the reminder alone would drop it in silence, so such a message is handed on whole.
"""

from collections.abc import Iterator, Sequence

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import Parser, wording
from core.schedule.grammar.frames import SIGN_OFF
from core.schedule.grammar.orders import is_an_order
from core.schedule.grammar.phrases import phrase_at
from core.schedule.grammar.requests import SENTENCE_ENDS, Request, lead_in
from core.schedule.grammar.tokens import Kind

_LINKS = frozenset(["and", "also", "then", "plus", "btw"])
_BREAKS = _LINKS | SENTENCE_ENDS | {","}
_STOPS = SENTENCE_ENDS - {"\n", ";"}
_QUESTION = wording(
    "question",
    "whats|(what|who|where|when|how|why) ('s|is|are|was|do|does|did|will|can|should)",
    "what (time|day)|how (much|many|long|far)|(is|are) (it|there)|(do|did|have|am|will|should) i",
)
_INQUIRING = lexicon.words("ask check find see tell know look")
"""After one of these a question is a part of the subject: "ask Jo where it is and what's on"."""


def has_an_aside(parser: Parser, requests: Sequence[Request]) -> bool:
    if requests[0].frame.task:  # all that it says is for the assistant anyway
        return False
    return _one_comes_first(parser, requests[0]) or any(_one_follows(parser, request) for request in requests)


def _one_comes_first(parser: Parser, request: Request) -> bool:
    """In "pay the rent on Friday, remind me" the order is the subject, but not if "and" sets it apart."""
    is_joined = any(token.word in _LINKS for token in parser.tokens[max(0, request.start - 1) : request.start + 1])
    for _, at in _clauses(parser, range(request.start), opened=True):
        clause = parser.tokens[at : request.start]
        # Without a link, it takes an object to tell an order from "Look, ..." or "Test tomorrow, ...".
        has_an_object = (
            len(clause) > 1 and clause[1].kind is not Kind.MARK and not phrase_at(parser, at + 1, request.start)
        )
        if parser.longest(_QUESTION, at) or (
            is_an_order(clause) and (is_joined or (has_an_object and not request.stated))
        ):
            return True
    return False


def _one_follows(parser: Parser, request: Request) -> bool:
    """A reminder's subject may well be several orders, so it takes a sign that one is put to the assistant."""
    if request.stated:
        return False
    words = [token.word for token in parser.tokens[: request.subject.stop]]
    for start, at in _clauses(parser, request.subject, opened=False):
        lead = set(words[start:at])
        apart = start == request.subject.start or not _STOPS.isdisjoint(lead)
        if words[start] in _STOPS and len(words[start - 1]) > 1 and _ends_as_a_question(words[at:]):
            return True
        if parser.longest(_QUESTION, at):
            if apart or _INQUIRING.isdisjoint(words[request.subject.start : start]):
                return True
        elif is_an_order(parser.tokens[at : len(words)]):
            addressed = "you" in lead or words[at + 1 : at + 2] in (["me"], ["us"])
            if addressed or (apart and (words[at] in lexicon.DESK_VERBS or not _LINKS.isdisjoint(lead))):
                return True
    return False


def _ends_as_a_question(words: Sequence[str]) -> bool:
    """Whatever its first word: "Any good pasta recipes?"."""
    end = next((at for at, word in enumerate(words) if word in SENTENCE_ENDS), 0)
    return end > 1 and words[end] == "?"


def _clauses(parser: Parser, span: range, *, opened: bool) -> Iterator[tuple[int, int]]:
    """Where each clause's link is, and where its first word of substance. With `opened`, one begins the span."""
    at = span.start
    while at < span.stop:
        if parser.tokens[at].word in _BREAKS or (opened and at == span.start):
            start, at = at, lead_in(parser, at + (parser.tokens[at].word == "plus"))[0]
            signs_off = any(end > at for place in range(start, at + 1) for end in parser.matches(SIGN_OFF, place))
            if at < span.stop and not signs_off:
                yield start, at
        at += 1
