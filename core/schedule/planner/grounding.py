"""Holds a model's reading against the message: it must have every day and time that the message has, and no other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.schedule.grammar import Plan, lexicon, read
from core.schedule.grammar.parts import Clock, Day, Span, Unit, When
from core.schedule.grammar.replies import only_a_time
from core.schedule.grammar.verdicts import lean_of, verdict
from core.schedule.planner.clues import Clues, clues_in
from core.schedule.planner.doubts import is_doubtful
from core.schedule.planner.form import Form

LONGEST = 400  # characters: a small model loses its way in more, and takes long about it
_ON_THE_FORM = {"days", "clocks", "dayparts", "delay", "period", "habitual"}
_ADDING = lexicon.words("and also plus again well")
_CORRECTING = lexicon.words("no wait actually sorry rather oops mean")
_LINK_WORDS = 6


@dataclass(frozen=True)
class Grounds:
    """What a message says, with no model."""

    when: When
    title: str
    task: bool
    words: Sequence[str]

    def plan(self, form: Form, now: datetime) -> Plan | None:
        """None if the message doesn't bear the form out, or the time is past, impossible or open to two readings."""
        whens = only_a_time(form.phrase, now) or []
        if len(whens) != 1 or not _agree(self.when, whens[0]):
            return None
        # Whether "at 3" is am or pm is for the grammar's conventions, not the model's guess.
        when = replace(whens[0], clocks=self.when.clocks, dayparts=self.when.dayparts)
        reading = verdict([[when]], now, lean_of(self.words), title=self.title, task=self.task)
        return reading if isinstance(reading, Plan) else None


def grounds_of(text: str, now: datetime) -> Grounds | None:
    """None if no form could be right, so that the model need not be asked."""
    readings = () if len(text) > LONGEST else read(text, now) or read(text, now, command=True)
    if len(readings) != 1:
        return None
    clues = clues_in(text, readings[0].title, now)
    when = _gathered(clues)
    if when is None or not when.said or not when.said <= _ON_THE_FORM or is_doubtful(clues, when):
        return None
    # The form has one list of times for all its days, which "Monday at 9 and Tuesday at 5" would be wrong in.
    paired = len(when.clocks) > 1 and sum(bool(part.when.days) for part in clues.parts) > 1
    if paired or len(when.dayparts) > 1:
        return None
    words = [token.word for token in clues.parser.tokens]
    return Grounds(when, clues.title or readings[0].title, readings[0].task, words)


def _gathered(clues: Clues) -> When | None:
    """All the parts as one. A second day or time adds to the first or corrects it; None if it does neither."""
    when = When()
    ends: dict[str, int] = {}
    for part in clues.parts:
        new = part.when
        for field in new.said & when.said:
            old_value, new_value = getattr(when, field), getattr(new, field)
            link = _link([token.word for token in clues.parser.tokens[ends[field] : part.start]])
            if link in _ADDING and field in ("days", "clocks"):
                new = replace(new, **{field: old_value + new_value})
            elif link not in _CORRECTING and old_value != new_value:
                return None
        when = new.over(when)
        ends |= dict.fromkeys(new.said, part.end)
    return when


def _link(between: Sequence[str]) -> str | None:
    return next((word for word in reversed(between[-_LINK_WORDS:]) if word in _ADDING | _CORRECTING), None)


def _agree(said: When, answered: When) -> bool:
    return (
        {_identity(day, said) for day in said.days} == {_identity(day, answered) for day in answered.days}
        and _same_clocks(said, answered)
        and (said.delay and said.delay.seconds) == (answered.delay and answered.delay.seconds)
        and _period(said) == _period(answered)
    )


def _identity(day: Day, when: When) -> object:
    """Just once, "Friday" and "the 8th" may be the same day. As a repeat they are not."""
    return day if when.repeats else day.dates


def _same_clocks(said: When, answered: When) -> bool:
    settled = [next(filter(None, (part.settle(clock) for part in said.dayparts)), clock) for clock in said.clocks]
    ours, theirs = list(map(_times_of_day, settled)), list(map(_times_of_day, answered.clocks))
    return all(any(one & other for other in theirs) for one in ours) and all(
        any(one & other for other in ours) for one in theirs
    )


def _times_of_day(clock: Clock) -> set[timedelta]:
    return {offset % timedelta(days=1) for offset in clock.candidates()}


def _period(when: When) -> int | None:
    """In seconds. "Every Monday" is weekly without saying so."""
    if not when.repeats:
        return None
    day = when.days[0] if when.days else Day()
    implied = Unit.YEAR if day.month else Unit.MONTH if day.monthday else Unit.WEEK if when.days else Unit.DAY
    return (when.period or Span(1, implied)).seconds
