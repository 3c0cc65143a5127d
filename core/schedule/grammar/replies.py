"""Reads text that is only a time: the answer to a question, a tool's argument, a snooze."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from core.schedule.grammar.engine import Parser, wording
from core.schedule.grammar.frames import TIMER
from core.schedule.grammar.hints import lean_of
from core.schedule.grammar.parts import DAY_FIELDS, MONTHS_IN, TIME_FIELDS, Day, Unit, When
from core.schedule.grammar.phrases import Part, phrase_at, whens_of, with_lasting_settled
from core.schedule.grammar.readings import Choice, Plan, Question, Reading, Unclear
from core.schedule.grammar.requests import PAUSES
from core.schedule.grammar.resolve import Lean
from core.schedule.grammar.resolve.outcomes import MOST_OPTIONS
from core.schedule.grammar.rules.dates import calendar_day
from core.schedule.grammar.tokens import readable, tokenize
from core.schedule.grammar.verdicts import verdict
from core.schedule.timing import Schedule

Reply = Plan | Choice | Question | None

PADDING = wording(
    "padding",
    "ok|okay|yes|yeah|yep|sure|um|uh|hmm|oh|well|no|sorry|actually|maybe|probably|just|please|thanks|thank you",
    "(how|what) about|[lets|let 's] (say|do)|make (it|that)|i (meant|mean|guess|think)|remind me|set it|do it",
    "(is|would be|will be|sounds) (fine|good|great|ok|okay)|works|will do|then|instead|again|for|to|on|at|about",
)

_MOST_NOTES = 8
_CRON_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_BARE_CRON = re.compile(r"\d\d?(?:[,/-]\d\d?){0,30}(?: \d\d?(?:[,/-]\d\d?){0,30}){4}")


def read_time(text: str, now: datetime) -> Reply:
    """A phrase that is only a time or a repeat, or None if it is anything else."""
    whens = only_a_time(text, now)
    return decided(verdict([whens], now, Lean(), known=note(now, text))) if whens else None


def read_answer(text: str, now: datetime, question: Question) -> Reply:
    """The answer to a question, put together with what was known. None if it is not just a time."""
    known = When()
    for line in question.known.splitlines():
        known = corrected(known, _recalled(line, now))
    text = _in_full(text, known, question.title)
    whens = only_a_time(text, now)
    if not whens:
        return None
    whens = [corrected(known, _in_its_month(when, known, now.date())) for when in whens]
    notes = "\n".join([*question.known.splitlines()[-_MOST_NOTES:], note(now, text)])
    lean = lean_of([token.word for token in tokenize(readable(question.title))])
    return decided(verdict([whens], now, lean, title=question.title, task=question.task, known=notes))


def only_a_time(text: str, now: datetime, *, limits: bool = False) -> list[When] | None:
    """With `limits`, "until Friday" and "for a week" say how long something goes on, and not when it is."""
    if readable(text) != text:
        return None
    text = _CRON_MACROS.get(text.strip(), text)
    if _BARE_CRON.fullmatch(text.strip()):  # in a sentence it would need a star to be told from other numbers
        return [When(cron=text)]
    parser = Parser(tokenize(text), now)
    parts: list[Part] = []
    at, stop = 0, len(parser.tokens)
    while at < stop:
        if parser.tokens[at].word == "until" and not (parts or limits):  # "snooze until 5"
            at += 1
        elif phrase := phrase_at(parser, at, stop, bare=True):
            parts += phrase
            at = phrase[-1].end
        elif padding := parser.longest(PADDING, at):
            at = padding[0]
        elif parser.tokens[at].word in PAUSES | {"(", ")"}:
            at += 1
        else:
            return None
    whens = whens_of(parts) if parts else None
    return whens and [when if limits else with_lasting_settled(when, now.date()) for when in whens]


def options_in(reply: Reply) -> Sequence[Schedule]:
    return reply.options if isinstance(reply, Choice) else [reply.schedule] if isinstance(reply, Plan) else []


def reply_of(options: Iterable[Schedule]) -> Plan | Choice | None:
    """For readings that are given likeliest first."""
    distinct = tuple(dict.fromkeys(options))[:MOST_OPTIONS]
    return Choice("", distinct) if len(distinct) > 1 else Plan("", distinct[0]) if distinct else None


def decided(reading: Reading) -> Reply:
    return None if isinstance(reading, Unclear) else reading


def remembered(text: str, parser: Parser, parts: Iterable[Part], now: datetime) -> str:
    """What a question hands back with its answer: the time words so far, and when they were said."""
    tokens = parser.tokens
    words = [
        ("and " if part.fresh else "") + text[tokens[part.start].start : tokens[part.end - 1].end] for part in parts
    ]
    return note(now, " ".join(words)) if words else ""


def note(now: datetime, words: str) -> str:
    return " ".join([now.isoformat(), *words.split()])


def _recalled(line: str, now: datetime) -> When:
    """Read as of when it was said, so that "tomorrow" stays the same day after midnight."""
    said_at, _, words = line.partition(" ")
    try:
        then = datetime.fromisoformat(said_at).astimezone(now.tzinfo)
    except ValueError:
        return When()
    return (only_a_time(words, then) or [When()])[0]


def _in_full(text: str, known: When, title: str) -> str:
    """A short answer means what was asked for: "10" is minutes for a timer, and a date for a monthly repeat."""
    period = known.period
    if text[:1].isdigit() and period and period.seconds < Unit.MINUTE.value:
        return f"every {text}"
    if not text.strip().isdecimal():
        return text
    if title == TIMER:
        return f"{text} minutes"
    wants_a_date = not known.days and (known.within or (period and period.unit in MONTHS_IN))
    return f"the {text}" if wants_a_date else text


def _in_its_month(answer: When, known: When, today: date) -> When:
    """After "30 February doesn't exist", "the 28th" is in February."""
    match known.days, answer.days:
        case [Day(month=int(month), year=year)], [Day(monthday=int(nth), month=None)] if nth > 0 and not answer.within:
            return replace(answer, days=(calendar_day(today, month, nth, year),))
    return answer


def corrected(known: When, answer: When) -> When:
    """The answer, and as much of what was known as it doesn't replace."""
    complete = answer.said & {"delay", "stamp", "cron"}
    if (complete and not (known.is_interval and answer.delay)) or known.cron:
        return answer
    dropped = {"delay", "stamp", "vague"}
    if answer.said & (TIME_FIELDS | {"window"}):
        fits = answer.clocks and all(part.settle(clock) for part in known.dayparts for clock in answer.clocks)
        dropped |= {"clocks", "offset"} if fits else {"clocks", "offset", "dayparts"}
    if answer.said & DAY_FIELDS or (answer.repeats and not known.repeats):
        picks_from_it = known.within and answer.days and not answer.days[0].dated and not answer.repeats
        dropped |= {"days"} if picks_from_it or known.repeats else DAY_FIELDS
    if answer.period:
        dropped |= {"per_period"}
    return answer.over(known.only(known.said - dropped))
