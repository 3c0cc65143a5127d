"""Reads a chat message: finds its requests, divides each into time and subject, and resolves the time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from core.schedule.grammar import lexicon
from core.schedule.grammar.asides import has_an_aside
from core.schedule.grammar.compounds import split
from core.schedule.grammar.corrections import Correction, applied, corrections_in, without
from core.schedule.grammar.division import divide
from core.schedule.grammar.engine import ANY_MOMENT, Parser
from core.schedule.grammar.frames import ALARM, FRAME_CUES, WAKE_UP, Frame, Needs
from core.schedule.grammar.hints import lean_of
from core.schedule.grammar.intents import is_meant
from core.schedule.grammar.leftovers import has_leftovers
from core.schedule.grammar.orders import unframed_request
from core.schedule.grammar.parts import When
from core.schedule.grammar.phrases import phrase_at, sharing, with_lasting_settled
from core.schedule.grammar.readings import Choice, Plan, Question, Reading, Unclear
from core.schedule.grammar.replies import note, remembered
from core.schedule.grammar.requests import Request, framed_requests
from core.schedule.grammar.rules import PART
from core.schedule.grammar.spelling import standard
from core.schedule.grammar.titles import request_title, title_from
from core.schedule.grammar.tokens import readable, tokenize
from core.schedule.grammar.verdicts import asking_the_hour, asking_when, verdict

_WORD = re.compile(r"\w+")
_CUES = FRAME_CUES | {"every", "everyday", "daily", "nightly", "hourly", "weekly", "monthly", "weekdays"}
_MOST_REQUESTS = 10
_POINTERS = frozenset(["", "it", "that", "this", "then", "do it", "do that", "do this", "do so", "something"])


def read(text: str, now: datetime, *, command: bool = False) -> tuple[Reading, ...]:
    """One reading for each request in a message, and none if it only mentions a time.

    `now` is when it was sent, in the sender's zone. With `command`, the text is what followed /remind.
    """
    head = readable(text)
    if not command and not _may_be_a_request(head):
        return ()
    parser = Parser(tokenize(head), now)
    corrections = corrections_in(head, parser)
    if corrections and head == text and (reading := _as_corrected(text, corrections, now, command)):
        return (reading,)
    requests = _requests(parser, command)
    readings = tuple(_readings(head, parser, requests[:_MOST_REQUESTS], now))
    if readings and (corrections or head != text or len(requests) > _MOST_REQUESTS or has_an_aside(parser, requests)):
        return (Unclear(readings[0].title, readings[0].task),)
    return readings


def title_of(text: str) -> str:
    """The title for some text, the same whether or not it still has its "remind me to".

    Time words go only along with such a lead-in. In a bare subject they are there on purpose.
    """
    parser = Parser(tokenize(text), ANY_MOMENT)
    requests = framed_requests(parser, command=False) if readable(text) == text else []
    if requests and not requests[0].context and _is_a_lead_in(requests[0].frame):
        request = replace(requests[0], subject=range(requests[0].subject.start, len(parser.tokens)))
        return request_title(text, parser, request, divide(parser, request))
    return title_from(text, parser, range(len(parser.tokens)), (), framed=False) or Frame().title


def _as_corrected(text: str, corrections: Sequence[Correction], now: datetime, command: bool) -> Reading | None:
    """None unless the corrections can only be of the time of one request."""
    if any(correction.when is None for correction in corrections):
        return None
    text = without(text, corrections)
    parser = Parser(tokenize(text), now)
    requests = _requests(parser, command)
    if len(requests) != 1 or has_an_aside(parser, requests):
        return None
    request, stop = requests[0], len(parser.tokens)
    taken = {at for part in divide(parser, request).taken for at in range(part.start, part.end)}
    # In "to book a table for 7, sorry, 8" it is the subject that is corrected.
    own = (at for at in request.subject if at not in taken and parser.tokens[at].start < corrections[-1].start)
    is_figure = any(correction.is_a_figure for correction in corrections)
    rivals = (phrase_at(parser, at, stop) or (is_figure and phrase_at(parser, at, at + 1, bare=True)) for at in own)
    if not taken or any(rivals):
        return None
    return next(_readings(text, parser, requests, now, corrections), None)


def _is_a_lead_in(frame: Frame) -> bool:
    """As "remind me" is. In a bare subject, "set an alarm" or "tell me" is the thing to be done."""
    return frame.is_reminder and frame.needs in (Needs.NOTHING, Needs.NO_STRAY_WORDS)


def _may_be_a_request(text: str) -> bool:
    """A glance that spares most chat the parse: a request has a cue, or begins with a time."""
    words = [standard(word) for word in _WORD.findall(text)]
    if not _CUES.isdisjoint(words) or "*" in text:
        return True
    return any((word in PART.openings and word not in ("the", "a")) or word[0].isdigit() for word in words[:2])


def _requests(parser: Parser, command: bool) -> list[Request]:
    found: list[Request] = []
    for index, framed in enumerate(framed_requests(parser, command=command)):
        request = _about_its_context(parser, framed)
        if (command and index == 0) or is_meant(parser, framed, divide(parser, request)):
            found.append(request)
        elif found and not found[-1].stated:  # it was only a part of the subject before it
            found[-1] = replace(found[-1], subject=range(found[-1].subject.start, framed.subject.stop))
    # A frame with no time of its own may be a step of a task: "at 7 check the forecast and remind me if it's wet".
    if not command and not any(request.anchored or not request.start for request in found):
        unframed = unframed_request(parser)
        found = [unframed] if unframed and (not found or (unframed.frame.task and unframed.anchored)) else found
    return [each for request in found for each in split(parser, request)]


def _about_its_context(parser: Parser, request: Request) -> Request:
    """In "I have a meeting at 3, remind me about it", the subject comes first."""
    words = [parser.tokens[at].word for at in request.subject]
    rest = " ".join(word for word in words if word.isalnum() and word not in lexicon.MARKERS | {"please", "thanks"})
    before = [parser.tokens[at].word for at in request.context if parser.tokens[at].word.isalnum()]
    said_before = len(before) > 2 or (len(before) == 2 and before[0] in lexicon.VERBS)  # more than a greeting
    if not said_before or rest not in _POINTERS or (request.anchored and request.frame.is_set):
        return request
    return replace(request, subject=request.context, context=range(0), stated=True)


def _readings(
    text: str, parser: Parser, requests: list[Request], now: datetime, corrections: Sequence[Correction] = ()
) -> Iterator[Reading]:
    earlier = When()
    for index, request in enumerate(requests):
        division = divide(parser, request)
        frame, title = request.frame, request_title(text, parser, request, division)
        if len(requests) > index + 1 and title == frame.title and not division.when.said:
            continue  # "set an alarm and wake me at 6" is one request
        readings = division.readings()
        if readings and corrections:
            amended = applied(readings[0][0], corrections) if len(readings) == len(readings[0]) == 1 else None
            readings = [[amended]] if amended else None
        if readings is None or has_leftovers(parser.tokens, request, division):
            yield Unclear(request_title(text, parser, request, None), frame.task)
            continue
        if request.continues:
            readings = [[sharing(when, earlier) for when in whens] for whens in readings]
        readings = [[with_lasting_settled(when, now.date()) for when in whens] for whens in readings]
        earlier = readings[0][-1]
        words = [parser.tokens[at].word for at in (*range(request.start, request.subject.start), *request.subject)]
        lean = lean_of([*words, *frame.title.lower().split()])
        known = remembered(text, parser, division.taken + division.borrowed, now)
        known = "\n".join([known, *(note(now, correction.words) for correction in corrections)])
        # Two repeats can't share one schedule: "every Monday at 9 and every Friday at 5".
        apart = len(readings) == 1 and any(when.repeats for when in readings[0])
        for rivals in [[[when]] for when in readings[0]] if apart else [readings]:
            if frame.title in (ALARM, WAKE_UP) and _lacks_an_hour(rivals[0][0]):
                yield Question(title, asking_when(frame.title), known)
                continue
            reading = verdict(rivals, now, lean, title=title, task=frame.task, known=known)
            is_a_guess = isinstance(reading, Plan | Choice) and not rivals[0][0].exact and not division.possible
            if is_a_guess and division.may_come_too_late:
                reading = Question(title, asking_the_hour(task=frame.task), known, frame.task)
            yield reading


def _lacks_an_hour(when: When) -> bool:
    """A reminder can go out at the usual hour, but nobody wants an alarm at a guess."""
    return not when.exact and not any(day.fault for day in when.days)
