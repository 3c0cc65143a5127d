"""Divides a request's words between its time and its subject.

Time words beside the frame are always the time. One inside the subject joins them only if it says when and
fills a gap, so "remind me at 5 to book the 7pm table" keeps its table.
"""

from dataclasses import dataclass, field
from itertools import islice

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import Parser
from core.schedule.grammar.frames import TIMER
from core.schedule.grammar.mentions import AUXILIARY_FIELDS, Mention, Role, mentions_in
from core.schedule.grammar.parts import DAY_FIELDS, TIME_FIELDS, Unit, When
from core.schedule.grammar.phrases import Part, Phrase, whens_of
from core.schedule.grammar.requests import Request

_TOPIC_MARKERS = frozenset(["about", "of", "for", "re", "regarding"])
_BOOKING = frozenset(["book", "reserve", "schedule", "reschedule", "arrange"])
_MOST_MENTIONS = 12
_CLAUSE_WORDS = lexicon.STATING | {"i", "im", "ill", "we", "he", "she", "they", "will", "has"}


@dataclass
class Division:
    taken: list[Part]
    """Time words, which leave the title."""
    borrowed: list[Part] = field(default_factory=list)
    """Words of the subject that give the time as well: "about *tomorrow's* meeting"."""
    possible: list[Part] = field(default_factory=list)
    """Words of the subject that may or may not."""
    mentions: list[Mention] = field(default_factory=list)
    contradictory: bool = False

    @property
    def when(self) -> When:
        return (whens_of(self.taken + self.borrowed) or [When()])[0]

    @property
    def may_come_too_late(self) -> bool:
        """Whether the hour would be a guess though the subject has one: "tomorrow, to take the *7:45* train"."""
        when = self.when
        clocks = [clock for each in self.mentions if each.role is not Role.DOUBTFUL for clock in each.when.clocks]
        if when.exact or not when.dayparts:
            return bool(clocks) and not when.exact
        return any(at and at.hour < when.dayparts[0].usual for at in map(when.dayparts[0].settle, clocks))

    def readings(self) -> list[list[When]] | None:
        sure = self.taken + self.borrowed
        each = [whens_of(parts) for parts in ([sure, sure + self.possible] if self.possible else [sure])]
        return None if self.contradictory or None in each else [whens for whens in each if whens]


def divide(parser: Parser, request: Request) -> Division:
    division = Division(
        list(request.anchored), mentions=list(islice(mentions_in(parser, request.subject), _MOST_MENTIONS + 1))
    )
    if len(division.mentions) > _MOST_MENTIONS:
        division.contradictory = True
        return division
    anchored = division.when
    opening = parser.tokens[request.subject.start].word if request.subject else ""
    if anchored.offset and not anchored.clocks:
        _borrow_the_event(division, [*division.mentions, *islice(mentions_in(parser, request.context), _MOST_MENTIONS)])
        return division

    if request.stated and anchored.said:
        _consider_context(parser, request.subject, division)
        return division

    # After "that" comes a fact with times of its own: "remind me tonight that the rent is due on Friday".
    if not (opening == "that" and anchored.said - {"vague"}):
        _take_adverbs(parser, request, division)
    if division.when.offset and not division.when.clocks:
        _borrow_the_event(division, division.mentions)
    _borrow_labels(parser, request, division, is_event=opening != "to" and opening != "not")
    _consider_context(parser, request.context, division)
    return division


def _take_adverbs(parser: Parser, request: Request, division: Division) -> None:
    anchored = division.when
    if request.frame.title == TIMER and not anchored.said:  # "a timer for the eggs for 7 minutes"
        lengths = [part for mention in division.mentions for part in mention.phrase if part.when.lasting]
        division.taken += lengths if len(lengths) == 1 else []
    adverbs = [mention.phrase for mention in division.mentions if _says_when(parser, request, mention)]
    limits: list[Part] = []
    for phrase in adverbs:
        limits += (part for part in phrase if not part.when.said - AUXILIARY_FIELDS)
        core = tuple(part for part in phrase if part.when.said - AUXILIARY_FIELDS)
        if not core:
            continue
        when = Mention(core, Role.ADVERB).when
        if _repeats_itself(division.when, when):
            division.taken += core
        elif not _fills_a_gap(anchored, when) or _is_the_subjects(parser, request, core):
            continue
        elif not _fills_a_gap(division.when, when):
            division.contradictory = True
        elif _could_be_the_subjects(parser, request, anchored, core):
            division.possible += core
        else:
            division.taken += core
    _take_limits(parser, limits, division)


def _take_limits(parser: Parser, limits: list[Part], division: Division) -> None:
    """Away from the rest of the time, a limit may be the subject's: "every Monday, to plan for two weeks"."""
    for part in limits:
        beside = any(part.start - taken.end in (0, 1) or part.end == taken.start for taken in division.taken)
        if not beside and part.when.start and parser.tokens[part.start].word == "from":  # "the notes from Friday"
            continue
        if part.incidental:
            is_elsewhere = parser.now.astimezone(part.when.zone).utcoffset() != parser.now.utcoffset()
            division.possible += [part] if beside and is_elsewhere else []
        elif _shapes(division.when, part.when, beside):
            in_doubt = not beside and (part.when.count or (part.when.lasting and division.when.days))
            (division.possible if in_doubt else division.taken).append(part)


def _says_when(parser: Parser, request: Request, mention: Mention) -> bool:
    if mention.role is not Role.LABEL:
        return mention.role is Role.ADVERB
    # "Set an alarm to take the cake out for 5pm."
    start, end = mention.phrase[0].start, mention.phrase[-1].end
    is_last = all(not token.text[0].isalnum() or token.word == "please" for token in parser.tokens[end : end + 2])
    return request.frame.is_set and not request.anchored and is_last and parser.tokens[start - 1].word == "for"


def _repeats_itself(so_far: When, when: When) -> bool:
    return when.over(so_far) == so_far


def _fills_a_gap(so_far: When, when: When) -> bool:
    said, adds = so_far.said - {"vague"}, when.said - {"vague"}
    if not said or (said == {"habitual"} and when.repeats):  # "a *recurring* reminder"
        return True
    if said & adds or (said | adds) & {"delay", "stamp", "cron"}:
        return False
    if so_far.is_interval:
        return when.habitual is not None or not adds & TIME_FIELDS
    if so_far.repeats and not when.repeats and when.days:  # "every month ... on the 1st"
        unit = so_far.period.unit if so_far.period else Unit.DAY
        return unit is Unit.YEAR or (unit is not Unit.DAY and not when.days[0].dated)
    if so_far.dayparts and when.clocks:
        return all(so_far.dayparts[0].settle(clock) for clock in when.clocks)
    if so_far.clocks and when.dayparts:
        return all(when.dayparts[0].settle(clock) for clock in so_far.clocks)
    return not (said & DAY_FIELDS and adds & DAY_FIELDS and so_far.days and so_far.days[0].dated)


def _is_the_subjects(parser: Parser, request: Request, phrase: Phrase) -> bool:
    """As in "to say that it is due *on Friday*", or "to eat *an hour before* the race"."""
    if _is_what_is_booked(parser, request, phrase):
        return True
    if not request.anchored:
        return False
    more_follows = any(token.word.isalnum() for token in parser.tokens[phrase[-1].end : request.subject.stop][:1])
    is_a_deeds = parser.tokens[request.subject.start].word == "to" and len(phrase) == 1
    counts_from_an_event = phrase[-1].when.offset is not None and (more_follows or is_a_deeds)
    is_timed = any(part.when.timed for part in request.anchored)
    return parser.tokens[phrase[0].start - 1].word in lexicon.STATING or (counts_from_an_event and is_timed)


def _is_what_is_booked(parser: Parser, request: Request, phrase: Phrase) -> bool:
    """As in "tomorrow, to book a table *at 7*"."""
    when = Mention(phrase, Role.ADVERB).when
    opening = [token.word for token in parser.tokens[request.subject.start : phrase[0].start][:2]]
    if not when.clocks or when.repeats or opening[:1] != ["to"] or _BOOKING.isdisjoint(opening):
        return False
    return bool(request.anchored) or (bool(when.days) and not (when.clocks[0].sure or when.dayparts))


def _could_be_the_subjects(parser: Parser, request: Request, anchored: When, phrase: Phrase) -> bool:
    """Whether it may be the time of something in the subject: "remind me at 8 about the exam tomorrow"."""
    when = Mention(phrase, Role.ADVERB).when
    before = {token.word for token in parser.tokens[request.subject.start + 1 : phrase[0].start]}
    if anchored.said and not anchored.repeats and not before.isdisjoint(_CLAUSE_WORDS):  # "to say we leave on Friday"
        return True
    if when.within and (anchored.days or anchored.repeats):  # "on Friday to book the hall next week"
        return True
    if when.repeats:
        return any(day.dated for day in anchored.days)
    names_a_thing = not _TOPIC_MARKERS.isdisjoint({parser.tokens[request.subject.start].word, *before})
    return bool(anchored.clocks and when.days and not anchored.repeats and names_a_thing)


def _shapes(so_far: When, limit: When, beside: bool) -> bool:
    """Whether a limit is on the repeat. In "every day, run for 30 minutes" it is on the run."""
    if limit.said & so_far.said:
        return False
    if limit.vague or limit.zone:
        return beside or (bool(limit.vague) and not so_far.said)
    if not so_far.repeats:
        return False
    if limit.lasting:
        return limit.lasting.seconds > (so_far.period.seconds if so_far.period else Unit.DAY.value)
    return so_far.is_interval or not (limit.window or limit.end_clock or limit.past_hour is not None)


def _borrow_the_event(division: Division, mentions: list[Mention]) -> None:
    """For "an hour before my 4pm meeting", the time of the event."""
    for mention in mentions:
        if mention.role is not Role.DOUBTFUL and not set(mention.phrase) & set(division.taken):
            if _fills_a_gap(division.when, mention.when):
                division.borrowed += mention.phrase
            elif mention.when.clocks:
                division.contradictory = True


def _borrow_labels(parser: Parser, request: Request, division: Division, *, is_event: bool) -> None:
    """Someone who asks to be reminded "about tomorrow's meeting" has said which day."""
    nothing_else = not division.when.said
    for mention in sorted(division.mentions, key=lambda mention: mention.role is not Role.DEADLINE):
        when, so_far = mention.when, division.when
        if set(mention.phrase) & set(division.taken + division.borrowed) or not _fills_a_gap(so_far, when):
            continue
        if mention.role is Role.DEADLINE and not request.anchored:
            division.taken += mention.phrase
        elif mention.role is Role.LABEL and not (when.repeats or so_far.repeats or when.said & AUXILIARY_FIELDS):
            anchored_clock = any(part.when.timed for part in request.anchored)
            if is_event and not anchored_clock and (nothing_else or not when.dayparts):
                division.borrowed += mention.phrase
            elif when.days and so_far.clocks and not request.anchored:
                division.possible += mention.phrase


def _consider_context(parser: Parser, context: range, division: Division) -> None:
    """In "I fly on Friday, remind me at 6", the day may come from the sentence before."""
    for mention in mentions_in(parser, context):
        so_far = division.when
        if not so_far.said:
            division.contradictory = True
        elif so_far.timed and not so_far.repeats and not division.possible:
            days = [part for part in mention.phrase if part.when.days]
            if days and _fills_a_gap(so_far, When(days=days[0].when.days)):
                division.possible.append(days[0]._replace(when=When(days=days[0].when.days)))
