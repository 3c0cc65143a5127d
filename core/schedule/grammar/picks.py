"""Reads an answer in words to "which do you mean?": "pm", "the evening one", "March", "the 22nd"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from core.schedule.grammar.engine import Parser, Symbol
from core.schedule.grammar.parts import DAILY, Clock, Day, When
from core.schedule.grammar.readings import Plan
from core.schedule.grammar.replies import PADDING, Reply, only_a_time, options_in, reply_of
from core.schedule.grammar.requests import PAUSES
from core.schedule.grammar.rewriting import changed, rewritten
from core.schedule.grammar.tokens import readable, tokenize
from core.schedule.timing import Schedule
from core.schedule.timing.compounds import series_of
from core.schedule.timing.wall import wall_time

_Test = Callable[[datetime], bool]
_SIDE = Symbol[_Test]("side")
"""Words that are no time by themselves, but tell two times apart."""
_POINTING = re.compile(r"(?i)\bthe (\S+(?: \S+)?)(?<! at) one\b")  # "the 22nd one" is not at one o'clock
_ONCE = re.compile(r"(?:just |only )?(?:(?:this |the )?once|this (?:time|one))|(?:just|only) (?P<day>.+)")
_FOR_GOOD = re.compile(r"every (?:time|day|night|week|month)|always|for good|from now on|permanently|all(?: of them)?")
_PLACES = {"first": 1, "second": 2, "third": 3}


@_SIDE.rule("[in] [the] <meridiem>")
def _in_half(meridiem: int) -> _Test:
    return lambda wall: meridiem <= wall.hour < meridiem + 12


@_SIDE.rule("[in] <month>")
def _in_month(month: int) -> _Test:
    return lambda wall: wall.month == month


def read_pick(text: str, now: datetime, options: Sequence[Schedule]) -> Reply:
    """It settles only what it names: "4pm" leaves open which Friday, and "morning" keeps the hour that was said."""
    walls = {option: wall_time(at, option.zone) for option in options if (at := option.after(now))}
    text = _POINTING.sub(r"\1", text)
    if place := _PLACES.get(text.lower().strip(".! ").removeprefix("the ")):  # in the list, or in the month
        named = [option for option, wall in walls.items() if wall.day == place]
        if found := [*options[place - 1 : place], *named]:
            return reply_of(found)
    side = _side(text, now)
    if side and (named := [option for option, wall in walls.items() if side(wall)]):
        return reply_of(named)
    [when, *more] = only_a_time(text, now) or [When()]
    if not more and (named := [option for option, wall in walls.items() if _describes(when, wall)]):
        rest = _beside_the_description(when)
        if len(when.dayparts) > 1 and len(named) > 1:  # "morning and evening"
            clocks = tuple(Clock(walls[option].hour, walls[option].minute, sure=True) for option in named)
            return changed(min(named, key=walls.__getitem__), replace(rest, clocks=clocks), now)
        return _left([changed(option, rest, now) if rest.said else Plan("", option) for option in named])
    named = [option for option, wall in walls.items() if any(_is_on(day, wall) for day in when.days)]
    if named and when.said == {"days"} and len(when.days) == 1:
        return reply_of(named)
    return _left([rewritten(text, now, option) for option in named or options])


def read_scope(text: str, now: datetime, options: Sequence[Schedule], current: Schedule) -> Reply:
    """An answer to whether a change to a repeat is for once or for good. It can only pick one of the options."""
    singly = [option for option in options if series_of(option) == series_of(current)]
    for_good = [option for option in options if option.repeats and option not in singly]
    words = text.lower().strip(".! ")
    if (said := _ONCE.fullmatch(words)) and (not said["day"] or only_a_time(said["day"], now)):
        return reply_of(singly)
    return reply_of(for_good) if _FOR_GOOD.fullmatch(words) else None


def _side(text: str, now: datetime) -> _Test | None:
    parser = Parser(tokenize(readable(text)), now)
    side, at = None, 0
    while at < len(parser.tokens):
        if side is None and (found := parser.longest(_SIDE, at)):
            at, side = found
        elif padding := parser.longest(PADDING, at):
            at = padding[0]
        elif parser.tokens[at].word in PAUSES:
            at += 1
        else:
            return None
    return side


def _describes(when: When, wall: datetime) -> bool:
    """Whether it names a part of the day or a run of days, and this time is in it."""
    if when.clocks or not (when.dayparts or when.within):
        return False
    in_part = not when.dayparts or any(part.holds(wall.hour) for part in when.dayparts)
    return in_part and (when.within is None or when.within.first <= wall.date() <= when.within.last)


def _is_on(day: Day, wall: datetime) -> bool:
    """As "the 4th" is of 4 March, whichever month has the next one."""
    return not day.dated and day.monthday == wall.day


def _beside_the_description(when: When) -> When:
    rest = replace(when, dayparts=(), within=when.within if when.days else None)
    return When(period=DAILY) if rest.said == {"habitual"} else rest  # "every morning"


def _left(replies: Sequence[Reply]) -> Reply:
    """The readings that work. If none does, the first says why."""
    return reply_of(option for reply in replies for option in options_in(reply)) or replies[0]
