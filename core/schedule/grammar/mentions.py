"""The time phrases inside a subject, and what each is doing there."""

from collections.abc import Iterator, Sequence
from datetime import time
from enum import Enum, auto
from typing import NamedTuple

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import ANY_MOMENT, Parser
from core.schedule.grammar.parts import LIMIT_FIELDS, When
from core.schedule.grammar.phrases import Part, Phrase, phrase_at, whens_of
from core.schedule.grammar.resolve import Lean, UnclearError, times_of
from core.schedule.grammar.tokens import Kind, Token, readable, tokenize


class Role(Enum):
    ADVERB = auto()
    """Says when: "call Mum *tomorrow*"."""
    DEADLINE = auto()
    """Says when, if nothing else does: "pay *by Friday*", "pay the rent *the 23rd*"."""
    LABEL = auto()
    """Says which: "cancel *Friday's* meeting", "book the *7pm* table", "pack for *Monday*"."""
    DOUBTFUL = auto()
    """May be no time at all: "*at 12* Oak Street", "*on the 3rd* floor"."""


class Mention(NamedTuple):
    phrase: Phrase
    role: Role

    @property
    def when(self) -> When:
        return (whens_of(self.phrase) or [When()])[0]


AUXILIARY_FIELDS = LIMIT_FIELDS | {"zone", "vague"}
"""Fields that are no time by themselves."""

_LABELLING = (lexicon.DETERMINERS - {"that", "this"}) | lexicon.words("for to about of from good happy merry")
_TAKE_A_DAY = frozenset(["plan", "review"])
"""As verbs, these have a day for their object: "to plan tomorrow"."""
_OWN_PREPOSITIONS = frozenset(["at", "on", "in", "every", "around", "after", "within", "starting", "between", "until"])
_ADVERBS = frozenset(["today", "tomorrow", "tonight", "everyday", "this", "next"])
_NOT_NOUNS = (
    lexicon.FUNCTION_WORDS | lexicon.CONDITIONS | lexicon.QUALIFIERS | {"only", "thank", "ok", "okay", "cheers"}
)
_CITING = lexicon.words("read reread study memorise memorize recite psalm psalms chapter verse ratio scale mix dilute")
_FIXING = lexicon.words("set keep hold cap fix sell bid price")
_GAUGES = lexicon.words("thermostat temperature temp heating heater ac aircon volume dial pressure speed shares stock")
_NUMERIC = (Kind.NUMBER, Kind.ORDINAL, Kind.DECIMAL)


def mentions_in(parser: Parser, span: range) -> Iterator[Mention]:
    at = span.start
    while at < span.stop:
        phrase = phrase_at(parser, at, span.stop)
        if not phrase or _is_someone_elses_preposition(parser.tokens, at):
            at += 1
            continue
        if (role := _role(parser.tokens, phrase, span)) is Role.LABEL and len(phrase) > 1:
            # In "the Monday report tomorrow" the label is plain, but in "pack for Monday at 5" it may be all of it.
            phrase = phrase[:1] if _stands_apart(parser.tokens, phrase) else phrase
        if role:
            yield Mention(phrase, role)
        at = phrase[-1].end if role else at + 1


def clock_mentioned(text: str) -> time | None:
    """The one time of day that some text names, on the speaker's own clock. None if it names none, or several."""
    parser = Parser(tokenize(readable(text)), ANY_MOMENT)
    mentions = [
        mention for mention in mentions_in(parser, range(len(parser.tokens))) if mention.role is not Role.DOUBTFUL
    ]
    whens = [when for mention in mentions for when in whens_of(mention.phrase) or () if when.clocks]
    if any(when.zone or when.offset or any(clock.fault for clock in when.clocks) for when in whens):
        return None
    midnight = ANY_MOMENT.replace(hour=0)
    try:
        times = {(midnight + since).time() for when in whens for since in times_of(when, Lean())}
    except UnclearError:
        return None
    return times.pop() if len(times) == 1 else None


def _stands_apart(tokens: Sequence[Token], phrase: Phrase) -> bool:
    after_a_preposition = tokens[phrase[0].start - 1].word in lexicon.PREPOSITIONS
    openings = _ADVERBS | ({"every"} if after_a_preposition else _OWN_PREPOSITIONS)
    return tokens[phrase[1].start].word in openings or not phrase[0].when.said - AUXILIARY_FIELDS


def _is_someone_elses_preposition(tokens: Sequence[Token], at: int) -> bool:
    """As in "turn the heating on tomorrow"."""
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    return tokens[at].word in ("on", "over", "at") and following in ("today", "tomorrow", "tonight", "every")


def _role(tokens: Sequence[Token], phrase: Phrase, span: range) -> Role | None:
    """None for words that only look like a time."""
    start, end = phrase[0].start, phrase[-1].end
    first, last = tokens[start], tokens[end - 1]
    before = tokens[start - 1].word if start else ""
    after = tokens[end] if end < span.stop else None
    noun_follows = after is not None and after.kind is Kind.WORD and after.word not in _NOT_NOUNS
    alone = phrase[0].when if len(phrase) == 1 else None

    if alone and first.word not in _OWN_PREPOSITIONS and _only_looks_like_a_time(alone, tokens[start:end]):
        ends_on_a_date = (
            first.word == "the" and last.kind is Kind.ORDINAL and (after is None or after.kind is Kind.MARK)
        )
        return Role.DEADLINE if ends_on_a_date and before not in _LABELLING else None
    if end - start == 1 and first.text.lower() in lexicon.HOMONYMS and (noun_follows or before in _LABELLING):
        return None
    if (after and after.word == "'s") or last.word in ("todays", "tomorrows"):
        return Role.LABEL
    if _is_a_citation(tokens, phrase[0]) or _is_a_level(tokens, phrase[0], span):
        return Role.DOUBTFUL
    if _is_an_amount(tokens, phrase[0]) or (noun_follows and _may_count_what_follows(phrase[-1].when, last)):
        return Role.DOUBTFUL
    if first.word == "by":
        return Role.DEADLINE
    if first.word == "for":  # "for three days" and "for the rest of the week", but not "plan for next week"
        return Role.LABEL if phrase[0].when.within and tokens[start + 1].word != "the" else Role.ADVERB
    if first.word in _OWN_PREPOSITIONS:
        return Role.ADVERB
    is_an_object = before in _TAKE_A_DAY and (start - 1 == span.start or tokens[start - 2].word in ("to", "and"))
    if before in _LABELLING or is_an_object or (noun_follows and first.word not in _ADVERBS):
        return Role.LABEL
    return Role.ADVERB


def _only_looks_like_a_time(when: When, tokens: Sequence[Token]) -> bool:
    """A lone "first", "the 3", "1/2" or "night" in a subject is seldom a time."""
    if when.said == {"dayparts"}:
        return tokens[0].word not in ("first", "early", "late")
    if when.said != {"days"} or tokens[-1].word == "month" or tokens[0].word == "by":
        return False
    day = when.days[0]
    is_fraction = len(tokens) == 1 and tokens[0].kind is Kind.DATE and len(tokens[0].text) == 3
    return is_fraction or (day.month is None and (day.monthday is not None or day.fault.startswith("No month")))


def _is_a_citation(tokens: Sequence[Token], part: Part) -> bool:
    """Figures with no "at" or "pm" may be a verse or a ratio: "read John 3:16", "mix it 1:10"."""
    figures = tokens[part.start]
    if part.end - part.start > 1 or figures.kind is not Kind.CLOCK:
        return False
    before = [token.word for token in tokens[max(0, part.start - 4) : part.start]]
    follows_a_word = (
        bool(before)
        and before[-1] not in lexicon.FUNCTION_WORDS
        and before[-1].isalpha()
        and before[-1] not in lexicon.TIME_WORDS
    )
    usual = ("00", "15", "30", "45") if follows_a_word and tokens[part.start - 1].text.istitle() else ("0", "5")
    return (follows_a_word and not figures.text.endswith(usual)) or not _CITING.isdisjoint(before)


def _is_a_level(tokens: Sequence[Token], part: Part, span: range) -> bool:
    """As in "set the thermostat at 19" and "sell at 21", but not "set the table at 6"."""
    figure = tokens[part.end - 1]
    if not part.when.clocks or part.end - part.start != 2 or figure.kind not in (Kind.NUMBER, Kind.DECIMAL):
        return False
    before = {token.word for token in tokens[max(span.start, part.start - 5) : part.start]}
    signs = [not before.isdisjoint(_FIXING), not before.isdisjoint(_GAUGES), part.when.clocks[0].hour > 12]
    return sum(signs) > 1


def _is_an_amount(tokens: Sequence[Token], part: Part) -> bool:
    """People write "at 730" for a time, but "at 200" is more likely an oven or a price."""
    figure = tokens[part.end - 1]
    is_loose = bool(part.when.clocks) and not part.when.clocks[-1].sure and figure.kind is Kind.NUMBER
    return is_loose and len(figure.text) > 2 and not figure.text.endswith(("15", "30", "45"))


def _may_count_what_follows(when: When, last: Token) -> bool:
    if when.clocks:
        return last.kind in _NUMERIC or not (when.clocks[-1].sure or last.kind is Kind.CLOCK or last.word == "oclock")
    return bool(when.days) and when.days[-1].monthday is not None and when.days[-1].month is None
