"""Finds time phrases: runs of parts that stand together, as in "on Friday, at 3"."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from core.schedule.grammar.engine import Parser, Symbol
from core.schedule.grammar.lexicon import FUNCTION_WORDS, MONTHS, QUALIFIERS, TIME_WORDS, UNITS, VERBS
from core.schedule.grammar.parts import DAILY, DAY_FIELDS, LIMIT_FIELDS, TIME_FIELDS, When
from core.schedule.grammar.rules import AND_ANOTHER, BARE_PART, PART, PLACE_PART
from core.schedule.grammar.rules.days import days_from_now
from core.schedule.grammar.tokens import Kind, Token

_JOINERS = frozenset([",", "-", "(", ")", "on", "at", "for", "and", "then", "but", "only", "also", "again", "\n"])
_ADJECTIVES = frozenset(["daily", "weekly", "monthly", "quarterly", "yearly", "annual", "nightly", "hourly", "weekday"])
_NOT_NOUNS = FUNCTION_WORDS | TIME_WORDS | QUALIFIERS | {"alarm", "reminder", "remind"}
_COUNTED = UNITS | MONTHS | {"times", "pm", "am"}
_REGIONS = frozenset(["eastern", "central", "mountain", "pacific"])
_MOST_PARTS = 16
_MOST_JOINERS = 3


class Part(NamedTuple):
    """One match of a rule, from token `start` up to `end`."""

    start: int
    end: int
    when: When
    fresh: bool = False
    """Whether it follows "and" and begins another time: "today at 4 *and tomorrow* at 9"."""
    incidental: bool = False
    """Whether in a subject it may have nothing to do with the time: "meet Jo at 3 *in Paris*"."""


Phrase = tuple[Part, ...]


def phrase_at(parser: Parser, at: int, stop: int, *, bare: bool = False) -> Phrase:
    """The phrase that begins at a token, which is empty if none does. It ends where its parts would disagree.

    With `bare`, the place is one where a time is expected, so a lone number or length is taken for one.
    """
    parts: list[Part] = []
    so_far = When()
    while len(parts) < _MOST_PARTS:
        another = parser.longest(AND_ANOTHER, at) if parts else None
        part = _next_part(parser, another[0] - 1, stop, When(vague=True), True) if another else None
        if not (part := part or _next_part(parser, at, stop, so_far, bare)):
            break
        if parts and describes_what_follows(parser.tokens, part, stop, so_far):
            break
        joiners = {"and"} if another else {token.word for token in parser.tokens[at : part.start]}
        if _begins_another_time(part.when, so_far, joiners):
            part, so_far = part._replace(fresh=True), When()
        if (merged := so_far.merged(part.when)) is None:
            break
        parts.append(part)
        at, so_far = part.end, merged
    return tuple(parts)


def _begins_another_time(when: When, so_far: When, joiners: set[str]) -> bool:
    if "and" not in joiners:  # a comma will do between like and like: "Monday at 9, Tuesday at 10"
        both_weekdays = when.days and so_far.days and None not in (when.days[0].weekday, so_far.days[0].weekday)
        return bool("," in joiners and so_far.timed and both_weekdays)
    said_again = when.said & so_far.said & (DAY_FIELDS | TIME_FIELDS)
    return bool(said_again or (so_far.timed and when.said & (DAY_FIELDS | TIME_FIELDS) and not when.period))


def whens_of(parts: Iterable[Part]) -> list[When] | None:
    """Each time that the parts name, or None if they disagree.

    What one of several leaves unsaid it shares with its neighbours: "every Monday at 9 and Friday at 5".
    """
    whens = [When()]
    for part in parts:
        if part.fresh:
            whens.append(When())
        if (merged := whens[-1].merged(part.when)) is None:
            return None
        whens[-1] = merged
    for index in range(1, len(whens)):
        whens[index] = sharing(whens[index], whens[index - 1])
    for index in reversed(range(len(whens) - 1)):
        whens[index] = whens[index].over(
            whens[index + 1].only({"zone"} | (LIMIT_FIELDS if whens[index].repeats else set()))
        )
    return whens


def sharing(when: When, earlier: When) -> When:
    """A time that follows another in one message, with the day, repeat or hour that goes without saying."""
    if when.delay or when.stamp or earlier.delay or not when.said:
        return when
    shared = {"zone"} if when.timed else {"zone", "clocks", "dayparts"}
    if not when.repeats and not when.days:
        shared |= {"days", "within", "period", "habitual"} if not earlier.is_interval else set()
    elif not when.repeats and not any(day.dated for day in when.days) and earlier.days:
        shared |= {"within", "period", "habitual"}
    return when.over(earlier.only(shared))


def with_lasting_settled(when: When, today: date) -> When:
    """With no repeat named, "for ten minutes" is a timer's delay, and "at 8 for three days" is daily."""
    if when.lasting is None or when.repeats:
        return when
    if when.timed:
        return when if when.lasting.elapsed or when.days else replace(when, period=DAILY)
    if when.said != {"lasting"}:
        return when
    day = days_from_now(when.lasting, today)
    return When(days=(day,)) if day else When(delay=when.lasting)


def _next_part(parser: Parser, at: int, stop: int, so_far: When, bare: bool) -> Part | None:
    joiners = _MOST_JOINERS if so_far.said else 0
    for start in range(at, min(stop, at + joiners + 1)):
        part = _longest(parser, start, stop, PART)
        if not part and so_far.clocks and (place := _longest(parser, start, stop, PLACE_PART)):
            return place._replace(incidental=True)
        may_be_bare = not so_far.exact and (
            bare or (so_far.said & {"days", "dayparts", "habitual", "period"} and start == at)
        )
        lone = _longest(parser, start, stop, BARE_PART) if may_be_bare else None
        is_longer = lone and (not part or lone.end > part.end) and (lone.when.clocks or not so_far.said)
        if lone and is_longer and _can_end_bare(parser.tokens, lone, stop, bare):
            return lone
        if part or parser.tokens[start].word not in _JOINERS:
            return part
    return None


def _longest(parser: Parser, at: int, stop: int, symbol: Symbol[When]) -> Part | None:
    """The longest match that doesn't begin or end inside a word, as the 12 of "B12" or the 5 of "at 5k" would."""
    tokens, matches = parser.tokens, parser.matches(symbol, at)
    if not matches or (at and _joined(tokens[at - 1], tokens[at])):
        return None
    ends = (end for end in matches if end == stop or (end < stop and not _joined(tokens[end - 1], tokens[end])))
    end = max(ends, key=lambda end: (not _takes_from_the_next(tokens, end), end), default=0)
    return Part(at, end, matches[end]) if end else None


def _takes_from_the_next(tokens: Sequence[Token], end: int) -> bool:
    """Whether a match ends on what belongs to the next word: the 5 of "at 9, 5 times", or "Friday *next* week"."""
    last = tokens[end - 1]
    return end < len(tokens) and (last.kind is Kind.NUMBER or last.word == "next") and tokens[end].word in _COUNTED


def _joined(left: Token, right: Token) -> bool:
    if left.end != right.start or (left.text.isalpha() and right.text[0].isdigit() and len(left.text) > 1):
        return False  # a missing space is forgiven after a word: "tomorrow5pm"
    return (left.text[-1].isalnum() or left.text in "$£€#") and (right.text[0].isalnum() or right.text in "%°")


def _can_end_bare(tokens: Sequence[Token], part: Part, stop: int, expected: bool) -> bool:
    """Whether a lone number is a time rather than a count of what follows: "tomorrow 9 call", not "tomorrow 3 eggs"."""
    if part.end == stop or tokens[part.end].kind is Kind.MARK or tokens[part.end].word in FUNCTION_WORDS - {"of"}:
        return True
    word = tokens[part.end].word
    return expected and (word in VERBS or not (word.endswith("s") or word == "of"))


def describes_what_follows(tokens: Sequence[Token], part: Part, stop: int, so_far: When) -> bool:
    """As in "at 9 *tomorrow's* meeting", "tomorrow *weekly* report" and "at 5 *Central* Park"."""
    if part.end == stop:
        return False
    following = tokens[part.end]
    is_adjective = part.end - part.start == 1 and tokens[part.start].word in _ADJECTIVES
    is_noun = following.kind is Kind.WORD and following.word not in _NOT_NOUNS
    is_verb = following.word in VERBS and not so_far.days
    is_place_name = (
        tokens[part.end - 1].word in _REGIONS and following.text.istitle() and following.word not in _NOT_NOUNS
    )
    return following.word == "'s" or is_place_name or (is_adjective and is_noun and not is_verb)
