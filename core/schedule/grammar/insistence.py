"""Takes "keep reminding me until I tap Done" out of a message, which leaves an ordinary request."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple, TypeVar

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import ANY_MOMENT, Parser, Symbol, wording
from core.schedule.grammar.frames import FRAME_CUES
from core.schedule.grammar.parts import Span
from core.schedule.grammar.tokens import Kind, readable, tokenize

T = TypeVar("T")


@dataclass(frozen=True)
class Insistence:
    """How often a reminder is said again while nobody has marked it done, and how many times at most."""

    every: timedelta = timedelta(minutes=15)
    times: int = 8


class _Pace(NamedTuple):
    every: timedelta | None = None
    times: int | None = None


wording("done", "done|complete|completed|finished|\"done\"|“done”|' done '|‘ done ’")
NAGGING = wording(
    "nagging",
    "(keep [on]|continue|dont stop) (reminding|nagging|bugging|pinging|pestering|nudging|alerting)",
    "nag|pester|bug|hound|badger",
)
NAG = wording("nag", "<nagging> <audience>")
NAG_ABOUT_IT = wording("nag_about_it", "<nag> [about (it|that|this)]")
AGAIN = wording("nag_again", "<nag_about_it>", "repeat [it|that]|keep (going|repeating [it])|dont stop")
UNTIL_TAPPED = wording(
    "until_tapped",
    "until (i|we|ive|i have) (tap|press|hit|click|say|tapped|pressed|clicked|said) "
    "[on] [the|im|its|it 's|it is] <done> [button]",
    "until (someone|somebody) (taps|presses|hits|clicks|says) <done>",
    "until (i|we|ive|i have) (mark|marked) [it|that|this|them] [as] <done>",
)
UNTIL_DONE = wording(
    "until_done",
    "<until_tapped>",
    "until [its|im|i am|theyre|(it|that) ('s|is|gets)] [marked [as]] (<done>|confirmed|acknowledged)",
    "until (i|we) (confirm|acknowledge|respond|reply|answer|dismiss|do) [it|them|that]",
    "until (ive|i have|weve|we have) (done|taken|finished|confirmed) [it|them|that]",
)
"""Unlike a tap, these may be the subject's own: "stir the sauce until it's done"."""

PACE = Symbol[_Pace]("pace")
PACE.rule("[up to|at most|no more than|[a] (max|maximum) [of]] <number> [more] times [at most|max|maximum]")(
    lambda number: _Pace(times=number)
)


@PACE.rule("[again] every <span>", "[again] every <span:unit>")
def _every(span: Span) -> _Pace | None:
    return _Pace(every=timedelta(seconds=span.seconds)) if span.elapsed and not span.too_long else None


_CUE = re.compile(r"\b(?:untill?|till?|keep|continue|stop|nag|pester|bug|hound|badger)\b", re.IGNORECASE)
_LINKS = lexicon.words(", ; . ! ? - ( ) and then but also just please thanks")
_POLITE = lexicon.words("can could would will you please hey ok okay i want need id like to")
_REQUESTS = lexicon.words("remind reminder alarm timer wake")
_NOT_AN_ORDER = lexicon.NEGATIONS | lexicon.PRONOUNS | lexicon.AUXILIARIES | lexicon.REPORTING | {"to"}


def split_insistence(text: str) -> tuple[str, Insistence | None]:
    """The message without its insisting, which is "" if that was all of it, and what the insisting asked for."""
    if not _CUE.search(text) or readable(text) != text:
        return text, None
    parser = Parser(tokenize(text), ANY_MOMENT)
    words = [token.word for token in parser.tokens]
    until = next((span for span, _ in _found(parser, UNTIL_DONE)), None)
    if words[0] in lexicon.QUESTION_WORDS:
        return text, None

    paces = dict(_found(parser, PACE))
    if until is None:
        return _split_at_the_end(text, parser, paces)
    clause = _with_neighbours(until, words, list(paces))
    again = next((span for span, _ in _found(parser, AGAIN) if span.stop == clause.start), None)
    nag = next((span for span, _ in _found(parser, NAG) if span.start < until.start), None)
    if nag and not _is_an_order(words, nag.start):
        return text, None

    if again and _stands_alone(words, range(again.start, clause.stop)):
        # The request is elsewhere, and a repeat in it is its own: "every 2 hours…, and keep reminding me until…".
        clause = _with_neighbours(range(again.start, clause.stop), words, [])
        paces = {span: pace for span, pace in paces.items() if span.start in clause}
    elif not nag and not _needs_no_nag(parser, until, clause, paced=any(span.start in clause for span in paces)):
        return text, None

    edits = {span: "" for span in paces if span.start not in clause} | {clause: ""}
    if nag and nag.start not in clause:
        edits[range(nag.start, max(parser.matches(NAGGING, nag.start)))] = "remind"
    return _edited(text, parser, edits), _at_the_pace(paces.values())


def _split_at_the_end(text: str, parser: Parser, paces: dict[range, _Pace]) -> tuple[str, Insistence | None]:
    """With no "until", the insisting must close a request, or be all that was said."""
    words = [token.word for token in parser.tokens]
    for nag, _ in _found(parser, NAG_ABOUT_IT):
        clause = _with_neighbours(nag, words, [span for span in paces if span.start >= nag.stop])
        before = words[: clause.start]
        own_paces = [pace for span, pace in paces.items() if span.start in clause]
        closes_a_request = clause.start < nag.start and not _REQUESTS.isdisjoint(before)
        if clause.stop == len(words) and (closes_a_request or (_POLITE.issuperset(before) and not own_paces)):
            return _edited(text, parser, {clause: ""}), _at_the_pace(own_paces)
    return text, None


def _at_the_pace(paces: Iterable[_Pace]) -> Insistence:
    insistence = Insistence()
    for pace in paces:
        insistence = replace(insistence, **{name: said for name, said in pace._asdict().items() if said is not None})
    return insistence


def _found(parser: Parser, symbol: Symbol[T]) -> Iterator[tuple[range, T]]:
    at = 0
    while at < len(parser.tokens):
        if match := parser.longest(symbol, at):
            yield range(at, match[0]), match[1]
        at = match[0] if match else at + 1


def _with_neighbours(clause: range, words: list[str], paces: list[range]) -> range:
    """A clause, with the paces and linking words that touch it."""
    joined = {at for span in paces for at in span} | {at for at, word in enumerate(words) if word in _LINKS}
    start, stop = clause.start, clause.stop
    while start - 1 in joined:
        start -= 1
    while stop in joined:
        stop += 1
    return range(start, stop)


def _is_an_order(words: list[str], at: int) -> bool:
    """As "can you keep reminding me" is, and "they keep reminding me" isn't."""
    return _POLITE.issuperset(words[:at]) or words[at - 1] not in _NOT_AN_ORDER


def _stands_alone(words: list[str], clause: range) -> bool:
    """It doesn't in "keep reminding me until I tap Done *to take my pills*"."""
    return clause.stop == len(words) or not FRAME_CUES.isdisjoint(words[: clause.start] + words[clause.stop :])


def _needs_no_nag(parser: Parser, until: range, clause: range, *, paced: bool) -> bool:
    words = [token.word for token in parser.tokens]
    is_plain = paced or parser.longest(UNTIL_TAPPED, until.start) is not None
    return is_plain and (len(clause) == len(words) or not _REQUESTS.isdisjoint(words))


def _edited(text: str, parser: Parser, edits: dict[range, str]) -> str:
    tokens = parser.tokens
    kept = [token for at, token in enumerate(tokens) if not any(at in span and not edits[span] for span in edits)]
    if all(token.word in _POLITE or token.kind is Kind.MARK for token in kept):
        return ""
    for span in sorted(edits, key=lambda span: -span.start):
        before, after = text[: tokens[span.start].start], text[tokens[span.stop - 1].end :]
        text = " ".join(piece for piece in (before.rstrip(), edits[span], after.lstrip()) if piece)
    return text
