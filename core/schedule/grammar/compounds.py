"""Splits one frame that holds two requests: "remind me at 5 to call Mum and at 7 to cook"."""

from collections.abc import Iterator
from dataclasses import replace

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import Parser
from core.schedule.grammar.mentions import AUXILIARY_FIELDS, Role, mentions_in
from core.schedule.grammar.requests import PAUSES, Request, after_frame

_LINKS = frozenset(["and", "then", "also", ",", ";", "\n"])
_SUBJECT_OPENINGS = lexicon.VERBS | {"to", "about", "that"}


def split(parser: Parser, request: Request) -> Iterator[Request]:
    """A link divides them only if there is a time on each side, so "buy salt and pepper at 5" stays whole."""
    tokens, stop = parser.tokens, request.subject.stop
    times = [
        range(mention.phrase[0].start, mention.phrase[-1].end)
        for mention in mentions_in(parser, request.subject)
        if mention.role is Role.ADVERB and mention.when.said - AUXILIARY_FIELDS
    ]
    inside, ends = {at for span in times for at in span}, {span.stop for span in times}
    at = request.subject.start
    for link in range(at + 1, times[-1].start if times else 0):
        is_link = tokens[link].word in _LINKS and link not in inside and link > max(at, request.subject.start)
        if not is_link or not (request.anchored or link in ends):
            continue
        at = link + 1
        while tokens[at].word in _LINKS:
            at += 1
        following = after_frame(parser, request.frame, (), at, start=link)
        opening = following.subject.start
        word, at = tokens[opening].word if opening < stop else "", opening
        if following.anchored:
            divides = word in _SUBJECT_OPENINGS and tokens[request.subject.start].word not in lexicon.CORRECTIONS
        else:
            divides = word in ("to", "about") or (not request.anchored and word not in PAUSES | lexicon.CORRECTIONS)
        if divides:
            yield replace(request, subject=range(request.subject.start, link))
            request = replace(following, subject=range(opening, stop), continues=True)
    yield request
