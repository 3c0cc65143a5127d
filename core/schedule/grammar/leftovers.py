"""Looks for time words that no rule has explained.

Reading part of a phrase and answering anyway is how a parser comes to be confidently wrong: "Friday or Saturday",
"at 5 Narnia time", "every day except holidays". So when in doubt the request is handed on as unclear.
"""

from collections.abc import Sequence
from itertools import pairwise

from core.schedule.grammar import lexicon
from core.schedule.grammar.division import Division
from core.schedule.grammar.mentions import AUXILIARY_FIELDS, Role
from core.schedule.grammar.requests import PAUSES, Request
from core.schedule.grammar.spelling import resembles_a_date
from core.schedule.grammar.tokens import Kind, Token

_FIGURES = (Kind.NUMBER, Kind.DECIMAL, Kind.ORDINAL, Kind.CLOCK, Kind.DATE, Kind.STAMP, Kind.CRON, Kind.ZONE)
_ALWAYS_TIMES = (Kind.CLOCK, Kind.STAMP, Kind.CRON)
_SOFT_ONCE_TIMED = frozenset(["before", "after", "since"])
_SOME = frozenset(["few", "several", "some", "next", "one"])
_ADDING = frozenset(["and", "then", "also"])
_PARTS_OF_DAY = frozenset(["morning", "afternoon", "evening", "night", "day"])
_BEFORE_A_DATE = frozenset(["on", "of", "next", "this", "every", "by", "until", "in"])
_NEEDING = frozenset(["need", "needs", "have", "has", "want", "got", "ought"])
_HEDGES = lexicon.words("maybe perhaps possibly else even whichever whatever please at in on ( )")
_NEARBY = 6


def has_leftovers(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    return (
        _strays_after_the_frame(tokens, request, division)
        or _took_a_count_for_the_time(tokens, request, division)
        or _adds_to_the_time(tokens, request, division)
        or _adds_a_bare_figure(tokens, request)
        or _offers_another_time(tokens, request, division)
        or _strays_beside_a_phrase(tokens, request, division)
        or _strays_in_the_subject(tokens, request, division)
        or _holds_a_garbled_date(tokens, request)
    )


def _strays_after_the_frame(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    """Between the frame and the subject there should be nothing but time."""
    rest = [tokens[at] for at in request.subject[: _NEARBY + 2] if tokens[at].word not in PAUSES]
    if len(rest) > 1 and rest[0].word == "for" and rest[1].kind in _FIGURES and not division.when.exact:
        return not division.mentions or division.mentions[0].role is Role.DOUBTFUL  # "an alarm for 67"
    if division.when.clocks and _opens_with_a_range(tokens, request, division):
        return True
    if not rest or rest[0].word in lexicon.MARKERS - {"not", "of"} or division.when.offset or request.stated:
        return False
    first, words = rest[0], [token.word for token in rest]
    if first.word != "not" and _takes_it_back(rest):
        return True
    if first.word in ("not", "of"):
        return bool(request.anchored) and words[1:2] != ["to"] and _is_timelike(rest[1:3], first.word == "not")
    if first.word == "as" or _counts_from_an_event(words):
        return words[1:2] == ["soon"] or first.word != "as"
    if first.word in lexicon.VERBS or first.word in lexicon.QUESTION_WORDS:
        return False
    if _is_timelike(rest[:1], True) or first.word in lexicon.CONDITIONS | {"at", "on", "in", "by", "around"}:
        return True
    if request.anchored and (_names_a_zone(rest) or first.word in ("and", "but")):
        return first.word != "and" or bool(division.mentions) or _is_timelike(rest[1:4], True)
    return _precedes_the_subject(words, request, division)


def _precedes_the_subject(words: Sequence[str], request: Request, division: Division) -> bool:
    """In "remind me wendsy at 2 to call" the subject begins at "to", so what comes before it is part of the time."""
    if words[0] in lexicon.PRONOUNS:  # "each night I'm away to ring", unlike "each night I need to ring"
        return division.when.repeats and "to" in words and _NEEDING.isdisjoint(words)
    return not request.frame.task and any(word == "to" and verb in lexicon.VERBS for word, verb in pairwise(words))


def _holds_a_garbled_date(tokens: Sequence[Token], request: Request) -> bool:
    """As in "on saterdy" and "the 15th of Febuery"."""
    return any(
        tokens[at - 1].word in _BEFORE_A_DATE
        and tokens[at].word not in lexicon.TIME_WORDS | lexicon.MONTHS
        and not tokens[at].word.endswith("days")
        and resembles_a_date(tokens[at].word)
        for at in request.subject
        if at
    )


def _counts_from_an_event(words: Sequence[str]) -> bool:
    """As in "the morning after my flight" and "the Friday before Lent"."""
    is_a_day = len(words) > 2 and (words[1] in _PARTS_OF_DAY or words[1].endswith("day"))
    return is_a_day and words[0] == "the" and words[2] in ("before", "after", "of")


def _opens_with_a_range(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    """In "at 3 to 4pm" the "to" brings in no subject."""
    first = division.mentions[0] if division.mentions else None
    follows_to = (
        first and first.phrase[0].start == request.subject.start + 1 and tokens[request.subject.start].word == "to"
    )
    return bool(follows_to and first and first.when.clocks and request.anchored)


def _took_a_count_for_the_time(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    """As in "a reminder for 2 people at 5pm"."""
    if not request.anchored or not request.subject or request.anchored[-1].end != request.subject.start:
        return False
    number, following = tokens[request.subject.start - 1 : request.subject.start + 1]
    may_count = number.kind is Kind.NUMBER and following.word not in lexicon.MARKERS | lexicon.VERBS | PAUSES
    rivals = (mention for mention in division.mentions if mention.role is Role.ADVERB and mention.when.clocks)
    return may_count and bool(request.anchored[-1].when.clocks) and any(rivals)


def _adds_to_the_time(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    """As in "at 9 to take my pills, and again at 5" or "at 9 to call Bob, London time"."""
    used = {*division.taken, *division.borrowed, *division.possible}
    for mention in division.mentions:
        start, end = mention.phrase[0].start, mention.phrase[-1].end
        before, first = tokens[start - 1].word if start > request.subject.start else "", tokens[start].word
        if before == "again" and request.anchored and tokens[start - 2].word in _ADDING:
            return True
        if not used.isdisjoint(mention.phrase):
            continue
        if mention.role is Role.ADVERB and {before, first} & _ADDING and mention.when.said - AUXILIARY_FIELDS:
            return True
        if mention.when.said == {"zone"} and tokens[end - 1].word == "time" and division.when.clocks:
            return end == request.subject.stop or tokens[end].word in PAUSES
    return False


def _adds_a_bare_figure(tokens: Sequence[Token], request: Request) -> bool:
    """As in "in 5 minutes to stir *and in 20 to* serve"."""
    return any(
        tokens[at].word in _ADDING
        and tokens[at + 1].word in ("in", "after")
        and tokens[at + 2].kind is Kind.NUMBER
        and tokens[at + 3].word in lexicon.MARKERS
        for at in request.subject[:-3]
    )


def _offers_another_time(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    """As in "at 3pm to call, *or 4pm*", unlike "at 9 to book a table for 7 *or 8pm*" and "to cycle *or walk* today"."""
    places = [at for at in request.subject if tokens[at].word not in PAUSES | _HEDGES]
    turn = next((index for index in reversed(range(1, len(places) - 1)) if tokens[places[index]].word == "or"), None)
    if turn is None:
        return False
    read = _mentioned(division)
    figures = {at for at in places if tokens[at].kind in _FIGURES}
    is_apart = tokens[places[turn] - 1].word in PAUSES | {"("}
    offered = read | figures if is_apart else read
    return places[turn - 1] not in read | figures and offered.issuperset(places[turn + 1 :])


def _strays_beside_a_phrase(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    used = {at for part in division.taken + division.borrowed for at in range(part.start, part.end)}
    ignored = _SOFT_ONCE_TIMED if division.when.clocks else frozenset()
    for part in division.taken:
        if part.start not in request.subject:
            continue
        before, after = part.start - 1, part.end
        if before in request.subject and before not in used and _qualifies(tokens[before], tokens[part.start]):
            return True
        following = [tokens[at] for at in range(after, min(after + 3, request.subject.stop)) if at not in used]
        if after not in used and _takes_it_back(tokens[after : min(after + _NEARBY, request.subject.stop)]):
            return True
        if after in used or not following or following[0].word in ignored:
            continue
        if _is_timelike(following[:1], True) or _names_a_zone(following):
            return True
    return False


def _strays_in_the_subject(tokens: Sequence[Token], request: Request, division: Division) -> bool:
    when = division.when
    read = _mentioned(division)
    unread = [at for at in request.subject if at not in read]
    if when.repeats and any(tokens[at].word in lexicon.EXCEPTIONS - {"skip"} for at in unread):
        return True
    if when.delay or when.stamp or when.cron:
        return False
    settled = when.timed and (bool(when.days) or when.repeats)
    if settled and request.anchored:
        return False
    if any(tokens[at].kind in _ALWAYS_TIMES or _is_time_word(tokens[at]) for at in unread):
        return True
    if when.timed:
        return False
    doubtful = any(mention.role is Role.DOUBTFUL or mention.when.window for mention in division.mentions)
    return doubtful or any(_hints_at_a_time(tokens, at, bool(when.said)) for at in unread)


def _mentioned(division: Division) -> set[int]:
    return {at for mention in division.mentions for part in mention.phrase for at in range(part.start, part.end)}


def _takes_it_back(following: Sequence[Token]) -> bool:
    """As in "at 5, no wait, 6"."""
    words = [token for token in following if token.word not in PAUSES]
    return bool(words) and words[0].word in lexicon.CORRECTIONS and _is_timelike(words[1:], True)


def _hints_at_a_time(tokens: Sequence[Token], at: int, has_a_day: bool) -> bool:
    """As in "when I get home", "after lunch" and "in a few days"."""
    word, previous = tokens[at].word, tokens[at - 1].word if at else ""
    if word in ("when", "whenever", "once", "after") or (word == "if" and not has_a_day):
        return previous not in ("look", "ask", "check", "know", "see")
    if word == "time":
        return previous in ("next", "every")
    if word in lexicon.VAGUE_TIMES:
        return previous in ("before", "during", "by", "around", "next", "this") or (previous == "at" and word != "work")
    return not has_a_day and (word in lexicon.CONDITIONS - {"if"} or (word in lexicon.UNITS and previous in _SOME))


def _is_time_word(token: Token) -> bool:
    return token.word in lexicon.TIME_WORDS and token.text.lower() not in lexicon.HOMONYMS | {"each"}


def _is_timelike(tokens: Sequence[Token], figures_too: bool) -> bool:
    return any(
        _is_time_word(token)
        or token.word in lexicon.QUALIFIERS
        or token.word in lexicon.MONTHS
        or (figures_too and token.kind in _FIGURES)
        for token in tokens
    )


def _qualifies(before: Token, first: Token) -> bool:
    """Whether the word before a phrase changes it. A phrase that opens with "at" or "every" takes no such word."""
    if first.word in ("at", "on", "in", "every", "tomorrow", "today", "tonight"):
        return before.word in ("or", "not", "before", "after", "until", "except", "than")
    return before.word in lexicon.QUALIFIERS | {"not", "than"}


def _names_a_zone(tokens: Sequence[Token]) -> bool:
    """One that the rules don't know: "Narnia time", "WAT", "+0530"."""
    first, words = tokens[0].text, [token.word for token in tokens[:3]]
    is_short_name = first.isupper() and 3 <= len(first) <= 4 and first.endswith("T") and words[0] not in lexicon.VERBS
    is_place = words[0] not in lexicon.FUNCTION_WORDS - {"his", "her", "their", "your", "in"} | lexicon.VERBS
    return (
        first == "+"
        or (is_short_name and words[0] not in lexicon.FUNCTION_WORDS)
        or (is_place and ("time" in words[1:] or "timezone" in words))
    )
